"""Random effects, and Hausman's test of it against fixed effects.

The variances and θ are worked out in `algebra/components.py`. Fixed effects are `ols` with a `|`.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from econkit.algebra import Resampler, least_squares
from econkit.algebra.components import Components, basis, varying_part
from econkit.algebra.networks import is_nested
from econkit.algebra.solve import regress_each
from econkit.arguments import require_kind
from econkit.errors import EconkitError
from econkit.formula.columns import in_formula
from econkit.formula.sample import Sample, formula_sample
from econkit.keywords import explains_keywords
from econkit.models.ols import OLSFit, fit_ols
from econkit.models.safeguards import guarded
from econkit.results.fit import Fit
from econkit.results.hypotheses import HypothesisTest
from econkit.results.table import fixed as decimals
from econkit.results.table import on_scale
from econkit.results.vcov import Vcov, read_vcov


@explains_keywords
def random_effects(
    formula: str,
    data: pd.DataFrame,
    vcov: str | Vcov = "classical",
    *,
    entity: str | None = None,
    time: str | None = None,
) -> "RandomEffectsFit":
    """Random effects: `ek.random_effects("lwage ~ educ + union", panel, entity="nr")`.

    The error is aᵢ + uᵢₜ, where the entity's own aᵢ must be unrelated to the regressors. GLS is
    then OLS of yᵢₜ − θȳᵢ on xᵢₜ − θx̄ᵢ. The other arguments are those of `ols`.
    """
    vcov = read_vcov(vcov)
    sample = formula_sample(formula, data, None, vcov.groups, entity, time, by_entity=True)
    if (units := sample.timeline.entity) is None:
        raise EconkitError('Say which column holds the units of the panel, as in entity="firm".')
    guarded(least_squares, sample)  # so that collinearity is named in the data's own units
    components = Components.of(sample.X, sample.y, units.take(sample.keep, sample.index).codes())
    solution = guarded(least_squares, _quasi_demeaned(sample, components))
    return RandomEffectsFit.of("Random effects", sample, solution, vcov, components=components)


@dataclass(frozen=True, eq=False, repr=False)
class RandomEffectsFit(Fit):
    """A fit by `random_effects`. Its residuals y − Xβ̂ estimate aᵢ + uᵢₜ."""

    components: Components

    @property
    def sigma2_a(self) -> float:
        """The estimate of Var(aᵢ), the part of the error that stays with an entity."""
        return self.components.sigma2_a

    @property
    def sigma2_u(self) -> float:
        """The estimate of Var(uᵢₜ), the part that changes from period to period."""
        return self.components.sigma2_u

    @property
    def theta(self) -> float:
        """The share of its means that an entity loses; in an unbalanced panel, the median."""
        return float(np.median(self.components.theta))

    @property
    def rsquared(self) -> float:
        """The squared correlation of y with Xβ̂, which Stata calls the overall R²."""
        fitted = self.sample.X @ self.beta
        return float(np.corrcoef(self.sample.y, fitted)[0, 1] ** 2) if np.ptp(fitted) else 0.0

    def goodness(self) -> tuple[list[str], dict[str, str]]:
        a, u, theta = self.sigma2_a**0.5, self.sigma2_u**0.5, self.components.theta
        span = " to ".join(dict.fromkeys(decimals(t, 3) for t in (theta.min(), theta.max())))
        note = (
            f"{len(theta):,} entities. Standard deviation of their effects = {on_scale(a, u)}, and "
            f"of the other errors = {on_scale(u, u)}; θ = {span}. "
            f"Overall R² = {decimals(self.rsquared, 4)}."
        )
        return [note], {"Overall R²": decimals(self.rsquared, 4), "θ": span}

    def cautions(self) -> list[str]:
        pooled = "The variance of the effects is estimated as zero, so this is pooled OLS."
        return super().cautions() + [pooled] * (self.sigma2_a == 0)

    def why_no_prediction_interval(self) -> str:
        return "it needs independent errors, and the rows of an entity share its effect"

    def resampler(self) -> Resampler:
        """θ keeps its estimate, whose sampling error does not affect β̂ in large samples."""
        clusters = self.sample.clusters
        if clusters is None or not is_nested(clusters, self.components.entities):
            raise EconkitError(
                "Resampling would break up the entities. Resample them whole: bootstrap "
                f"fit.with_vcov(ek.cluster({self.sample.timeline.columns[0].name!r}))."
            )
        transformed = _quasi_demeaned(self.sample, self.components)
        return Resampler(transformed.X, transformed.y, None)


def hausman(fixed: OLSFit, random: RandomEffectsFit) -> HypothesisTest:
    """Hausman's test that the effects are unrelated to the regressors, as random effects assumes.

    It adds xᵢₜ − x̄ᵢ to the quasi-demeaned regression and tests those terms. With classical errors
    that is H = d′(V_FE − V_RE)⁻¹d, for the difference d in the estimates and one σ̂² in both
    variances, so it is never negative. If either fit has robust errors, the test uses them.
    """
    require_kind(fixed, OLSFit, "hausman", 'first a fit such as ek.ols("y ~ x | firm", data)')
    require_kind(random, RandomEffectsFit, "hausman", "second the result of ek.random_effects")
    _require_one_model(fixed, random)
    vcov = max(random.vcov, fixed.vcov, key=lambda kind: len(kind.allows))
    sample = _quasi_demeaned(random.sample, random.components).clustered_by(vcov.groups)

    # Only what is new counts. In a balanced panel, dummies for the years add nothing.
    within = varying_part(random.sample.X, random.components.entities)
    added = basis(regress_each(sample.X, within.T)[1].T, shortest=1e-6)
    if not (q := added.shape[1]):
        raise EconkitError(
            "The two estimates are the same by construction. Hausman's test needs a regressor "
            "that varies both within entities and between them."
        )
    k, names = len(sample.names), tuple(f"(within {j})" for j in range(q))
    wider = fit_ols(sample.widened(names, added), vcov)
    null = "the effects are unrelated to the regressors, so random effects is consistent"
    other = "they are related, and only fixed effects is consistent"
    test = wider.zero_test(list(range(k, k + q)), "Hausman test", null, other)
    return replace(test, distribution="χ²", df=q, statistic=q * test.statistic)


def _quasi_demeaned(sample: Sample, components: Components) -> Sample:
    y = components.quasi_demeaned(sample.y[:, None])[:, 0]
    return sample.auxiliary(sample.outcome, y, sample.names, components.quasi_demeaned(sample.X))


def _require_one_model(fixed: OLSFit, random: RandomEffectsFit) -> None:
    """Within entities the two must be the same regression, and so leave the same residuals."""
    parts, entity = random.components, random.sample.timeline.columns[0].name
    if not fixed.effects or fixed.weights is not None:
        raise EconkitError(
            f"The first fit must absorb effects, by | {in_formula(entity)}, and have no weights."
        )
    same_ssr = np.isclose(fixed.sigma2, parts.sigma2_u, rtol=1e-6, atol=0)
    if not (same_ssr and fixed.df_resid == parts.df_within):
        raise EconkitError(
            f"The fits are not of one model. They need the same outcome, rows and regressors, but "
            f"for those that the effects of {entity} absorb. For other absorbed effects, such as "
            "| year, give random_effects the dummies C(year)."
        )
