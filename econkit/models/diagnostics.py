"""Tests of the assumptions behind OLS. Each runs an auxiliary regression."""

from contextlib import suppress
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from econkit import algebra
from econkit.algebra import Array
from econkit.algebra.precision import exact_products
from econkit.arguments import require_kind, whole_number
from econkit.errors import EconkitError
from econkit.formula.design import MOST_COLUMNS, MOST_DUMMY_CELLS
from econkit.formula.order import clock_for
from econkit.formula.sample import Sample
from econkit.formula.timeline import earlier
from econkit.keywords import explains_keywords
from econkit.models.ols import OLSFit, fit_ols
from econkit.results.fit import Fit
from econkit.results.hypotheses import HypothesisTest, lm_test


@explains_keywords
def breusch_pagan(fit: OLSFit) -> HypothesisTest:
    """Test for heteroskedasticity: T R² from regressing e² on a constant and the regressors.

    This is Koenker's form, which does not need normal errors.
    """
    require_ols(fit, "breusch_pagan", weights_allowed=False)
    columns = [_standardised(fit.sample.X[:, j]) for j in fit.sample.slopes]
    Z = np.array([np.ones(fit.nobs), *columns]).T
    return _variance_test(fit, Z, "Breusch-Pagan test", "the regressors")


@explains_keywords
def white(fit: OLSFit, fitted: bool = False) -> HypothesisTest:
    """Test for heteroskedasticity: T R² from e² on the regressors, their squares and products.

    With fitted=True it uses ŷ and ŷ² instead, which spends only two degrees of freedom.
    """
    require_ols(fit, "white", weights_allowed=False)
    regressors = [fit.sample.X[:, j] for j in fit.sample.slopes]
    if fitted and regressors:
        regressors = [fit.fittedvalues.to_numpy()]
    count = comb(len(regressors) + 2, 2)
    if count > MOST_COLUMNS or count * fit.nobs > MOST_DUMMY_CELLS:
        raise EconkitError(
            f"White's test would need {count:,} columns of {fit.nobs:,} rows. "
            "Use ek.white(fit, fitted=True), which needs three."
        )
    # The rounding error in a stored square would count as one more regressor.
    columns = [np.ones(fit.nobs), *map(_standardised, exact_products(regressors))]
    pairs = combinations_with_replacement(columns, 2)
    Z = np.empty((fit.nobs, count), order="F")
    for column, (a, b) in zip(Z.T, pairs, strict=True):
        np.multiply(a, b, out=column)
    on = "ŷ and ŷ²" if fitted else "the regressors, their squares and their products"
    return _variance_test(fit, Z, "White test", on)


@explains_keywords
def breusch_godfrey(fit: OLSFit, lags: int = 1) -> HypothesisTest:
    """Test for serial correlation: T R² from regressing e on the regressors and its own lags.

    The fit's `time=` and `entity=` say which rows are neighbours; without them, the rows must be
    consecutive periods, in order. A residual for a period with no row counts as zero.
    """
    require_ols(fit, "breusch_godfrey", weights_allowed=False)
    fit.require_residuals()
    clock = clock_for(fit.sample, "The Breusch-Godfrey test")
    lags = whole_number("lags", lags, 1, min(fit.df_resid - 1, MOST_COLUMNS))
    e = fit.solution.resid
    clock = np.arange(len(e)) if clock is None else clock
    lagged = [np.append(e, 0.0)[earlier(clock, lag)] for lag in range(1, lags + 1)]
    try:
        auxiliary = algebra.least_squares(np.column_stack([fit.sample.X, *lagged]), e)
    except algebra.Collinear:
        raise EconkitError("A lagged residual is zero or redundant. Use fewer lags.") from None
    null = f"the errors have no serial correlation up to lag {lags}"
    rsquared = 1 - float(auxiliary.ssr) / fit.ssr
    return lm_test("Breusch-Godfrey test", null, "they have some", fit.nobs, rsquared, lags)


@explains_keywords
def reset(fit: OLSFit) -> HypothesisTest:
    """Ramsey's test of functional form: add ŷ² and ŷ³ to the model, and test them by F."""
    require_ols(fit, "reset")
    fit.require_residuals()
    if (wider := _with_powers(fit)) is None:
        raise EconkitError(
            "RESET cannot add ŷ² and ŷ³ to this model: the fitted values take too few distinct "
            "values, as with dummies alone. It needs a continuous regressor, and T > k + 2."
        )
    k = len(fit.names)
    null, alternative = "the functional form is right", "ŷ² or ŷ³ helps to explain the outcome"
    return fit_ols(wider, fit.vcov).zero_test([k, k + 1], "RESET", null, alternative)


def require_ols(
    fit: Fit, name: str, weights_allowed: bool = True, effects_allowed: bool = False
) -> None:
    """Refuse a kind of fit that a statistic is not valid for."""
    require_kind(fit, Fit, name, "the result of ek.ols")
    if not isinstance(fit, OLSFit):
        raise EconkitError(f"{name} is valid for OLS, and not for {fit.method}. Use ek.ols.")
    if fit.effects and not effects_allowed:
        raise EconkitError(
            f"{name} is not valid after absorbed effects, since a residual then holds part of "
            "every error in its group. Cluster by group to allow for heteroskedasticity and serial "
            "correlation, and test a functional form by adding terms such as I(x**2)."
        )
    if fit.sample.weights is not None and not weights_allowed:
        raise EconkitError(
            f"{name} is not valid after weights. Give it the fit without them or, to test the "
            "weighted errors, multiply y and X by √w and fit those with ek.ols_matrix."
        )


def _with_powers(fit: OLSFit) -> Sample | None:
    """The fit's sample with ŷ² and ŷ³ added; None if they add nothing new."""
    sample, fitted = fit.sample, fit.fittedvalues.to_numpy()
    # With 1 and ŷ already in the model, shifting ŷ changes nothing but the rounding error.
    shifted = fitted if sample.constant is None else fitted - fitted.mean()
    if abs(shifted).max() <= 1e-10 * np.ptp(sample.y):
        return None
    z = shifted / abs(shifted).max()
    with suppress(EconkitError):  # for too few rows, or perfect collinearity
        wider = sample.widened(("ŷ²", "ŷ³"), np.column_stack([z * z, z * z * z]))
        # The powers of a ŷ with few distinct values are collinear, up to its rounding error.
        if algebra.least_squares(wider.X, sample.y).condition <= 1e9 * fit.solution.condition:
            return wider
    return None


def _standardised(x: Array) -> Array:
    """x centred and scaled. With a constant, that changes no R², and it keeps squares accurate."""
    centred: Array = x - x.mean()
    centred /= abs(centred).max() or 1.0
    return centred


def _variance_test(fit: OLSFit, Z: Array, name: str, on: str) -> HypothesisTest:
    fit.require_residuals()
    squares = (fit.solution.resid / np.sqrt(fit.sigma2)) ** 2
    centred = squares - squares.mean()
    if abs(centred).max() < 1e-10:
        raise EconkitError(f"The {name} is undefined, because every residual has the same size.")
    # A dummy is its own square, so some columns may repeat others. They do not count.
    ssr, rank = algebra.ssr_and_rank(Z, centred)
    if rank < 2:
        raise EconkitError(f"The {name} needs a regressor besides the constant.")
    if rank >= fit.nobs:
        raise EconkitError(
            f"The {name} needs more than T = {fit.nobs} rows to regress e² on {on}. "
            "Use more data, or ek.white(fit, fitted=True)."
        )
    null, alternative = "the errors have a constant variance", f"it depends on {on}"
    return lm_test(name, null, alternative, fit.nobs, 1 - ssr / float(centred @ centred), rank - 1)
