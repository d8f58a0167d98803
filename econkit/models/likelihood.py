"""Logit, probit, Poisson and Tobit, by maximum likelihood.

Each model's log-likelihood is in `algebra/families.py`, and `algebra/newton.py` climbs it.
"""

from typing import TypeVar

import pandas as pd

from econkit.algebra import least_squares
from econkit.algebra.families import Family, Logit, Poisson, Probit
from econkit.algebra.maximum import maximum_likelihood
from econkit.algebra.newton import NoMaximum
from econkit.formula.sample import formula_sample
from econkit.keywords import explains_keywords
from econkit.models import obstacles
from econkit.models.safeguards import guarded
from econkit.results.nonlinear import LikelihoodFit, PoissonFit, TobitFit
from econkit.results.vcov import Vcov, read_vcov

Result = TypeVar("Result", bound=LikelihoodFit)


@explains_keywords
def logit(
    formula: str,
    data: pd.DataFrame,
    vcov: str | Vcov = "classical",
    *,
    entity: str | None = None,
    time: str | None = None,
) -> LikelihoodFit:
    """P(y = 1|x) = 1/(1 + exp(−x′β)), for a y of 0s and 1s: `ek.logit("inlf ~ educ", mroz)`.

    A coefficient is an effect on the log of the odds. `fit.margins()` gives the effects on the
    probability. The other arguments are those of `ols`.
    """
    return _fit(LikelihoodFit, Logit(), formula, data, vcov, entity, time)


@explains_keywords
def probit(
    formula: str,
    data: pd.DataFrame,
    vcov: str | Vcov = "classical",
    *,
    entity: str | None = None,
    time: str | None = None,
) -> LikelihoodFit:
    """P(y = 1|x) = Φ(x′β), for a y of 0s and 1s: `ek.probit("inlf ~ educ", mroz)`.

    `fit.margins()` gives the effects on the probability. The other arguments are those of `ols`.
    """
    return _fit(LikelihoodFit, Probit(), formula, data, vcov, entity, time)


@explains_keywords
def poisson(
    formula: str,
    data: pd.DataFrame,
    vcov: str | Vcov = "classical",
    *,
    entity: str | None = None,
    time: str | None = None,
) -> PoissonFit:
    """E[y|x] = exp(x′β), for a count: `ek.poisson("narr86 ~ pcnv", crime, vcov="HC0")`.

    Classical errors assume that the variance equals the mean. Robust ones need only the mean to
    be right, and with them y may be any amount that is not negative.
    """
    return _fit(PoissonFit, Poisson(), formula, data, vcov, entity, time)


@explains_keywords
def tobit(
    formula: str,
    data: pd.DataFrame,
    vcov: str | Vcov = "classical",
    *,
    lower: float | None = 0,
    upper: float | None = None,
    entity: str | None = None,
    time: str | None = None,
) -> TobitFit:
    """y = max(0, x′β + u) with a normal u: `ek.tobit("hours ~ educ", mroz)`.

    y piles up at `lower`, at `upper` or at both; None means no limit on that side. A coefficient
    is an effect on the latent x′β + u. `fit.margins()` gives the effects on the y that is seen.
    """
    return _fit(TobitFit, obstacles.tobit_between(lower, upper), formula, data, vcov, entity, time)


def _fit(
    result: type[Result],
    family: Family,
    formula: str,
    data: pd.DataFrame,
    vcov: str | Vcov,
    entity: str | None,
    time: str | None,
) -> Result:
    """Select the sample, climb the log-likelihood, and hand over its bread and scores."""
    vcov, method = read_vcov(vcov), type(family).__name__
    obstacles.require_supported(family, formula, data)
    sample = formula_sample(formula, data, None, vcov.groups, entity, time)
    sample = obstacles.suited(family, sample)
    ols = guarded(least_squares, sample)  # refuses collinear regressors, and gives X = QR
    try:
        top = maximum_likelihood(family, sample.X, sample.y, ols)
    except NoMaximum as error:
        raise obstacles.explained(error, family, sample) from None
    return result.of(method, sample, top, vcov, family=family)
