"""A population whose truth is known, and how samples are drawn from it, many at a time."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from econkit.algebra import Array
from econkit.arguments import require_kind, whole_number
from econkit.errors import EconkitError
from econkit.keywords import explains_keywords
from econkit.simulation.parameters import Parameters
from econkit.simulation.processes import SHAPES, autoregressive, clustered
from econkit.simulation.shocks import KEPT_REPS, Shocks

MOST_ROWS = 1_000_000
MOST_CELLS = 25_000_000  # of X, or of y, held at once


@dataclass(frozen=True, repr=False)
class Population(Parameters):
    """y = β₀ + β₁x₁ + β₂x₂ + … + u. With the defaults, every classical assumption holds.

    - `beta`: the coefficients, intercept first.
    - `sigma2`: Var(u).
    - `rho`: the correlation between any two regressors.
    - `x_mean`, `x_sd`: the mean and standard deviation of each regressor, which is normal.

    Each further option breaks one assumption, and leaves Var(u) at σ²:

    - `errors`: "normal", "skewed" (log-normal) or "heavy-tailed".
    - `error_mean`: E[u].
    - `heteroskedasticity`: the γ in Var(u|x) ∝ exp(γx̃₁), where x̃₁ is x₁ in standard units.
      At γ = 1, the slope's variance in a large simple regression is twice what OLS reports.
    - `error_ar`, `x_ar`: the φ in uₜ = φuₜ₋₁ + εₜ, and the same for each regressor.
    - `cluster_size`, `error_icc`, `x_icc`: rows come in clusters of this size, and two rows of a
      cluster have these correlations. With `x_icc=1` the regressors vary only between clusters.
    - `endogeneity`: Corr(x₁, u). The options above then shape the part of u unrelated to x₁.
    - `instrument_strength`: Corr(z, x₁), for an instrument z that is unrelated to u and to the
      other regressors. Without it there is no z.
    - `measurement_error`: the variance of noise ν in the recorded x₁. The sample's u then has
      −β₁ν added, so that y = Xβ + u still holds for the recorded X.
    """

    @explains_keywords
    def sample(self, T: int, seed: int = 0) -> pd.DataFrame:
        """One sample of T rows: the first replication of `simulate` with the same seed.

        The columns are y, x1, x2, … and u; then z, x1_true, weight and cluster, where they apply.
        """
        return self.samples(T, reps=1, seed=seed, fixed_x=False).frame(0)

    @explains_keywords
    def samples(self, T: int, reps: int = 1000, seed: int = 0, fixed_x: bool = True) -> "Samples":
        """The arrays that `simulate` draws, all at once, to give to estimators of your own."""
        reps = whole_number("reps", reps, 1, 10**8)
        return Sampler(self, T, seed, fixed_x, keep=reps <= KEPT_REPS).draw(range(reps))


@dataclass(frozen=True, eq=False)
class Samples:
    """Replications of y = Xβ + u. With fixed X, only y and u have the `reps` axis."""

    X: Array  # (reps, T, k), the constant first
    y: Array  # (reps, T)
    u: Array  # (reps, T)
    Z: Array | None  # X with z in place of x₁, if there is an instrument
    weights: Array  # (reps, T): σ²/Var(u|x), which is 1 under homoskedasticity
    clusters: NDArray[np.intp] | None  # (T,): each row's cluster, from 0
    x1_true: Array | None  # (reps, T): x₁ before measurement error, if there is any

    def frame(self, rep: int = 0) -> pd.DataFrame:
        """One replication as a DataFrame."""
        rep = whole_number("rep", rep, 0, len(self.y) - 1)
        own = rep if self.X.ndim == 3 else slice(None)
        X, weights = self.X[own], self.weights[own]
        columns = {
            "y": self.y[rep],
            **{f"x{j}": X[:, j] for j in range(1, X.shape[-1])},
            "u": self.u[rep],
            "z": None if self.Z is None else self.Z[own][:, 1],
            "x1_true": None if self.x1_true is None else self.x1_true[own],
            "weight": weights if (weights != 1).any() else None,
            "cluster": self.clusters,
        }
        return pd.DataFrame({name: cells for name, cells in columns.items() if cells is not None})


class Sampler:
    """Draws any run of replications, for one population, sample size and seed."""

    def __init__(
        self, population: Population, T: int, seed: int, fixed_x: bool, keep: bool = False
    ) -> None:
        require_kind(fixed_x, bool | np.bool_, "fixed_x", "True or False")
        if fixed_x and not population.exogenous:
            raise EconkitError(
                "With endogeneity or measurement error, x₁ moves with u from sample to sample, "
                "so it cannot be held fixed. Pass fixed_x=False."
            )
        self.population = population
        self.T = whole_number("T", T, 1, min(MOST_ROWS, MOST_CELLS // population.k))
        self._shocks = Shocks(whole_number("seed", seed, 0), keep)
        # If LL′ is a correlation matrix, L times independent shocks has those correlations.
        self._loadings = np.linalg.cholesky(population.correlations)
        # Fixed X is that of the first replication, without the `reps` axis.
        first = self._regressors(range(1)) if fixed_x else []
        self.fixed: list[Any] = [None if part is None else part[0] for part in first]
        self.cells = self.T if fixed_x else self.T * population.k  # held for each replication

    def draw(self, reps: range) -> Samples:
        """The replications with these numbers."""
        population, T = self.population, self.T
        if len(reps) * self.cells > MOST_CELLS:
            raise EconkitError(
                f"{len(reps):,} samples of {T:,} rows are too many to hold at once. Ask for reps "
                f"of {MOST_CELLS // self.cells:,} or fewer, or use simulate."
            )
        X, Z, mean_y, error_sd, shared_error = self.fixed or self._regressors(reps)

        u = self._series("u", reps)
        if error_sd is not None:
            u *= error_sd
        if shared_error is not None:
            u = shared_error + self._loadings[-1, -1] * u
        u *= np.sqrt(population.sigma2)
        if population.error_mean:
            u += population.error_mean
        y = mean_y + u

        x1_true = None
        if variance := population.measurement_error:
            x1_true = X[..., 1].copy()
            noise = self._shocks.draw("measurement", reps, T) * np.sqrt(variance)
            X[..., 1] += noise
            u -= population.beta[1] * noise

        weights = np.broadcast_to(1.0, mean_y.shape) if error_sd is None else 1 / error_sd**2
        size = population.cluster_size
        clusters = None if size is None else np.arange(T) // size
        return Samples(X, y, u, Z, weights, clusters, x1_true)

    def _regressors(self, reps: range) -> list[Any]:
        """X, Z, Xβ and, where they apply, √(Var(u|x)/σ²) and the part of u/σ that is in x₁."""
        population, k = self.population, self.population.k
        shocks = [self._series("x", reps, column) for column in range(k - 1)]
        if population.instrument_strength is not None or population.endogeneity:
            shocks.append(self._series("z", reps))

        def mix(variable: int, scale: float = 1.0) -> Array:
            pairs = zip(self._loadings[variable], shocks, strict=False)
            first, *rest = (scale * loading * shock for loading, shock in pairs if loading)
            mixed: Array = sum(rest, first)
            return mixed

        # Each column lies together in memory, which is how least squares reads it.
        X = np.empty((len(reps), k, self.T)).mT
        X[..., 0] = 1
        for j in range(1, k):
            np.add(population.x_mean, mix(j - 1, population.x_sd), out=X[..., j])

        Z = None
        if population.instrument_strength is not None:
            Z = X.copy(order="K")
            Z[..., 1] = mix(k - 1)

        # E[exp(γx̃₁ − γ²/2)] = 1, so the average variance stays at σ².
        gamma = population.heteroskedasticity
        error_sd = np.exp(gamma / 2 * shocks[0] - gamma**2 / 4) if gamma else None
        shared_error = mix(k) if population.endogeneity else None
        return [X, Z, X @ np.array(population.beta), error_sd, shared_error]

    def _series(self, purpose: str, reps: range, column: int = 0) -> Array:
        """Shocks of mean 0 and variance 1, with the shape and dependence of u, or of x and z."""
        population = self.population
        shape, phi, icc = (
            (SHAPES[population.errors], population.error_ar, population.error_icc)
            if purpose == "u"
            else (SHAPES["normal"], population.x_ar, population.x_icc)
        )
        own = shape(self._shocks.draw(purpose, reps, self.T, column))
        if icc and (size := population.cluster_size):
            G = -(-self.T // size)
            common = shape(self._shocks.draw(f"cluster {purpose}", reps, G, column))
            return clustered(own, common, min(size, self.T), icc)
        return autoregressive(own, phi) if phi else own
