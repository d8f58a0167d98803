"""Monte Carlo: draw many samples from a population, and estimate each one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from econkit import algebra
from econkit.algebra import Array
from econkit.arguments import confidence, require_choice, require_kind
from econkit.errors import EconkitError
from econkit.keywords import explains_keywords
from econkit.results.labelled import TermFrame
from econkit.results.vcov import Vcov, read_vcov
from econkit.simulation.population import Population, Sampler
from econkit.simulation.progress import BATCH_CELLS, batches, replications
from econkit.simulation.shocks import GROUP
from econkit.simulation.summary import summarise
from econkit.simulation.theory import Experiment

ESTIMATORS: dict[str, Callable[[Any], algebra.Solution]] = {
    "ols": lambda s: algebra.least_squares(s.X, s.y),
    "wls": lambda s: algebra.least_squares(s.X, s.y, s.weights),
    "iv": lambda s: algebra.two_stage_least_squares(s.X, s.Z, s.y),
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Simulation(Experiment):
    """The estimates from each replication. Tables have a row for each, and a column per term."""

    df: float  # of the t distribution behind the intervals
    params: pd.DataFrame  # β̂
    bse: pd.DataFrame  # se(β̂)
    sigma2: Array  # σ̂² in each replication

    @property
    def reps(self) -> int:
        """The number of samples."""
        return len(self.params)

    @property
    def X(self) -> Array:
        """The (T, k) regressors that every replication shares, the constant first."""
        if self.fixed is None:
            raise EconkitError(
                "With fixed_x=False each replication has its own X. "
                "population.samples(T, reps, seed, fixed_x=False).X holds them all."
            )
        return self.fixed[0]

    @property
    def tvalues(self) -> pd.DataFrame:
        """(β̂ − β)/se(β̂): the t statistic for the true β, not for zero."""
        if self.population.sigma2 == 0:
            raise EconkitError(
                "With sigma2=0 there are no errors to make an estimate uncertain. "
                "Give the population a sigma2 above 0."
            )
        return TermFrame((self.params - list(self.population.beta)) / self.bse)

    @explains_keywords
    def covers(self, level: float = 0.95) -> pd.DataFrame:
        """Whether each confidence interval holds the true β. Its `.mean()` is the coverage."""
        return TermFrame(abs(self.tvalues) <= algebra.t_critical(1 - confidence(level), self.df))

    def summary(self) -> pd.DataFrame:
        """Simulation beside theory.

        `mc_error` is the standard error of the simulated figure: where theory is exact, the two
        should be within two or three of it. `basis` says how far the theory holds, or why there
        is none.
        """
        params, bse, covers = (t.to_numpy() for t in (self.params, self.bse, self.covers(0.95)))
        return summarise(self, params, bse, self.sigma2, covers)

    def __repr__(self) -> str:
        return (
            f"{self.reps:,} replications of {self.estimator.upper()} with T = {self.T:,}, "
            f"{'fixed' if self.fixed else 'random'} X and "
            f"{self.vcov.name} standard errors,\n"
            f"from {self.population}.\nSee .params, .bse and .summary()."
        )


@explains_keywords
def simulate(
    population: Population,
    T: int = 100,
    reps: int = 1000,
    seed: int = 0,
    fixed_x: bool = True,
    vcov: str | Vcov = "classical",
    estimator: str = "ols",
) -> Simulation:
    """Draw `reps` samples of T rows from the population, and estimate β in each.

    - `seed`: with one seed, the random draws stay the same whatever else changes. A larger T adds
      rows to the same samples, and a larger `reps` adds samples.
    - `fixed_x`: keep the first sample's X and redraw only u (CA2), or redraw both (MLR.2).
    - `vcov`: as in `ols`. For clustered errors, pass `cluster("cluster")`.
    - `estimator`: "ols"; "wls", with the true weights; or "iv", with z as the instrument for x₁.

    Limits: T up to a million, T × k up to 25 million, reps × k up to 30 million, and
    reps × T × k up to 10¹¹.
    """
    require_kind(population, Population, "simulate", "a Population, such as Population([1, 2])")
    sampler = Sampler(population, T, seed, fixed_x)
    T, k = sampler.T, population.k
    if k >= T:
        raise EconkitError(
            f"T is {T}, but {k} coefficients and their standard errors need T of {k + 1} or more."
        )
    reps = replications(reps, T, k)
    vcov = read_vcov(vcov)
    _require_usable(vcov, population, estimator)

    params, bse, sigma2 = np.empty((reps, k)), np.empty((reps, k)), np.empty(reps)
    size = max(BATCH_CELLS // sampler.cells, 1)
    for batch in batches(reps, size - size % GROUP if size > GROUP else size, sampler.cells):
        samples = sampler.draw(batch)
        try:
            solution = ESTIMATORS[estimator](samples)
        except algebra.Collinear:
            raise EconkitError(
                "The regressors of a sample are perfectly collinear, so MLR.3 fails and there is "
                "no estimate. Raise T or x_sd, or lower rho or x_icc."
            ) from None
        clusters = None if vcov.groups is None else samples.clusters
        rows = slice(batch.start, batch.stop)
        params[rows], sigma2[rows] = solution.params, solution.sigma2
        bse[rows] = algebra.standard_errors(vcov.root(solution, clusters))

    settings = population, T, estimator, vcov, (samples.X, samples.weights) if fixed_x else None
    b, se = (TermFrame(values, columns=population.terms, copy=False) for values in (params, bse))
    return Simulation(*settings, df=vcov.df(solution, clusters), params=b, bse=se, sigma2=sigma2)


def _require_usable(vcov: Vcov, population: Population, estimator: str) -> None:
    require_choice("estimator", estimator, ESTIMATORS)
    if estimator == "iv" and population.instrument_strength is None:
        raise EconkitError(
            "estimator='iv' needs an instrument. Give the population, say, instrument_strength=0.5."
        )
    if vcov.groups is not None and (str(vcov.groups) != "cluster" or not population.cluster_size):
        raise EconkitError(
            "Clustered errors need a population with, say, cluster_size=10. Its samples have their "
            "clusters in the column 'cluster', so pass vcov=ek.cluster('cluster')."
        )
