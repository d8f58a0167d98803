"""An error in two parts, vᵢₜ = aᵢ + uᵢₜ: their variances, and the GLS that follows from those."""

from dataclasses import dataclass

import numpy as np

from econkit.algebra.absorption import noise
from econkit.algebra.arrays import Array, Codes, group_sums, lengths, pieces, triangular_factor
from econkit.errors import EconkitError


@dataclass(frozen=True, eq=False)
class Components:
    """Swamy and Arora's estimates of Var(aᵢ) and Var(uᵢₜ)."""

    sigma2_a: float
    sigma2_u: float
    df_within: int  # the residual degrees of freedom of fixed effects
    entities: Codes

    @classmethod
    def of(cls, X: Array, y: Array, entities: Codes) -> "Components":
        """σ̂ᵤ² comes from the within regression, and σ̂ₐ² + σ̂ᵤ²/Tᵢ from the one on entity means."""
        periods = np.bincount(entities)
        T, N = len(y), len(periods)
        y_means = means(y[:, None], entities)[:, 0]
        ssr_within, k_within = _ssr_and_rank(varying_part(X, entities), y - y_means[entities])
        ssr_between, k_between = _ssr_and_rank(between_part(X, entities), y_means)
        if (df_within := T - N - k_within) < 1 or k_between >= N:
            raise EconkitError(
                f"Random effects needs more entities than coefficients, and entities with several "
                f"rows. There are {N:,} entities, {T:,} rows and {X.shape[1]} coefficients."
            )
        if ssr_within**0.5 < noise(y):
            raise EconkitError(
                "The outcome has no error within entities: it is constant in each, or follows the "
                "regressors exactly. Use ek.ols, with one row for each entity."
            )
        sigma2_u = ssr_within / df_within
        sigma2_a = ssr_between / (N - k_between) - sigma2_u * float(np.mean(1 / periods))
        return cls(max(sigma2_a, 0.0), sigma2_u, df_within, entities)

    @property
    def theta(self) -> Array:
        """θᵢ = 1 − √(σᵤ²/(σᵤ² + Tᵢσₐ²)) for each entity. 0 is pooled OLS, and 1 fixed effects."""
        periods = np.bincount(self.entities)
        return np.asarray(1 - np.sqrt(self.sigma2_u / (self.sigma2_u + periods * self.sigma2_a)))

    def quasi_demeaned(self, X: Array) -> Array:
        """xᵢₜ − θᵢx̄ᵢ for each column, which leaves the errors uncorrelated."""
        return X - (self.theta[:, None] * means(X, self.entities))[self.entities]


def means(X: Array, entities: Codes) -> Array:
    """x̄ᵢ: a row for each entity."""
    return group_sums(X, entities) / np.bincount(entities)[:, None]


def varying_part(X: Array, entities: Codes) -> Array:
    """Orthonormal columns that span xᵢₜ − x̄ᵢ. What never changes within an entity drops out."""
    within = X - means(X, entities)[entities]
    within -= means(within, entities)[entities]  # again, to clear rounding error
    return basis(within / [noise(x) for x in X.T], shortest=1)


def between_part(X: Array, entities: Codes) -> Array:
    """The same for x̄ᵢ. A variable whose means are zero but for rounding drops out."""
    return basis(means(X, entities) / lengths(X, axis=0), shortest=1e-12)


def basis(X: Array, shortest: float) -> Array:
    """Orthonormal columns that span X, but for the directions in which it is too short to count."""
    if not X.size:
        return X
    _, sizes, directions = np.linalg.svd(triangular_factor(pieces(X)))
    return np.asarray(X @ (directions[sizes > shortest].T / sizes[sizes > shortest]))


def _ssr_and_rank(Q: Array, y: Array) -> tuple[float, int]:
    """From regressing y on orthonormal columns."""
    e = y - Q @ (Q.T @ y)
    return float(e @ e), Q.shape[1]
