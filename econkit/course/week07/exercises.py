"""Keys for week 7: large samples."""

import numpy as np

from econkit import ols, ols_matrix
from econkit.algebra import Array, chi2_pvalue, combination_se, least_squares, t_critical, t_pvalue
from econkit.course.shared.answers import regress, related_regressors
from econkit.data import load
from econkit.models.ols import OLSFit
from econkit.simulation import bootstrap
from econkit.teach import Choice, Function, Number, exercise


def weight_fit() -> OLSFit:
    return ols("lbwght ~ cigs + lfaminc", load("bwght"))


@exercise("7.P1")
def unbiased_need_not_be_consistent() -> Choice:
    return Choice(
        "d",
        {
            "a": "That is true of OLS here, but is it true of every unbiased estimator? Choose "
            "“first 20 rows”, and raise T.",
            "b": "Nothing in unbiasedness says that the extra rows are put to use. Choose "
            "“first 20 rows”, and raise T: does the share rise at all?",
            "c": "An estimator can be right on average and usually far out. Choose “first 20 "
            "rows”, raise σ² to 9, and read the share within 0.2.",
            "d": "Find the estimator in the menu that shows it, and then raise σ².",
        },
    )


@exercise("7.1")
def inconsistency() -> Number:
    slope, sd_x, sd_u, correlation = 0.5, 2, 3, 0.2
    covariance = correlation * sd_x * sd_u
    return Number(
        slope + covariance / sd_x**2,
        {
            "That is the true slope. OLS reaches it only if x and u are uncorrelated.": slope,
            "That is the gap between the limit and the truth. Add the truth.": covariance / sd_x**2,
            "You used the correlation where the covariance belongs.": slope + correlation / sd_x**2,
            "You added the correlation itself. The formula has Cov(x, u) / Var(x).": (
                slope + correlation
            ),
            "Divide by the variance of x, not its standard deviation.": slope + covariance / sd_x,
            "The standard deviations are upside down. Divide Cov(x, u) by the variance of x.": (
                slope + correlation * sd_x / sd_u
            ),
        },
        "A huge sample would give this wrong number with a tiny standard error.",
    )


@exercise("7.2")
def biased_but_consistent() -> Choice:
    return Choice(
        "b",
        {
            "a": "Week 4 found the divisor that makes the estimator unbiased. Was it T?",
            "b": "Its bias is -kσ²/T, which fades as the sample grows.",
            "c": "Check both halves: the mean of SSR is (T-k)σ², and (T-k)/T has a limit.",
            "d": "A bias need not last. What happens to this one as T grows?",
        },
    )


@exercise("7.P2")
def what_becomes_normal() -> Choice:
    return Choice(
        "a",
        {
            "a": "Raise T, and see the two panels go their separate ways.",
            "b": "More residuals give a sharper picture of the errors, whatever their shape. Raise "
            "T and watch the first panel.",
            "c": "That theorem is about averages. Is a residual an average? Raise T.",
            "d": "CA6 is needed for an exact result, but there may be an approximate one. Raise T "
            "and watch the second panel.",
        },
    )


@exercise("7.3")
def normal_approximation() -> Number:
    sigma2, variance_x, T, margin = 9, 4, 400, 0.1
    sd = np.sqrt(sigma2 / (variance_x * T))
    outside = t_pvalue(margin / sd, np.inf)
    return Number(
        outside,
        {
            "That is one tail. The slope can miss on either side.": outside / 2,
            "That is the probability of landing within the margin.": 1 - outside,
            "You left out T. The boxed variance is that of √T times the estimation error.": (
                t_pvalue(margin / (sd * np.sqrt(T)), np.inf)
            ),
            "That is the slope's standard deviation. Now find the probability.": sd,
            "That is the margin in standard deviations. Now find the area beyond it.": margin / sd,
            "That is Chebyshev's upper bound. The normal shape gives a sharper answer.": (
                (sd / margin) ** 2
            ),
        },
        "You needed the variance of the errors, and nothing about their shape.",
        tolerance=0.015,
    )


@exercise("7.4")
def prediction_still_needs_normality() -> Choice:
    return Choice(
        "c",
        {
            "a": "The variance formula never used normality, and σ̂² is consistent.",
            "b": "That is an interval for x′β, and x′β̂ is a weighted average of a million errors.",
            "c": "One new error is not an average, so no central limit theorem reaches it.",
            "d": "The intercept was slow to become normal in the simulation, but it got there.",
        },
    )


@exercise("7.5")
def lm_pvalue() -> Number:
    T, k, q, rsquared = 200, 6, 3, 0.045
    lm = T * rsquared
    return Number(
        chi2_pvalue(lm, q),
        {
            "That is the statistic. Now find the area beyond it.": lm,
            "The degrees of freedom count the restrictions, not the slopes.": (
                chi2_pvalue(lm, k - 1)
            ),
            "The degrees of freedom count the restrictions, not the coefficients.": (
                chi2_pvalue(lm, k)
            ),
            "That is the area to the left. The test rejects on the right.": 1 - chi2_pvalue(lm, q),
            "Do not double it: a gap in any direction lands in the right tail.": (
                2 * chi2_pvalue(lm, q)
            ),
            "LM multiplies R² by T, not by T-k.": chi2_pvalue((T - k) * rsquared, q),
        },
        "A small R² can be strong evidence, once it is multiplied by T.",
        tolerance=0.015,  # tables give a p-value to three decimals
    )


@exercise("7.6")
def write_lm_statistic() -> Function:
    def regressors(rng: np.random.Generator) -> tuple[Array, Array, Array]:
        T = rng.integers(30, 50)
        X = related_regressors(rng, int(T), 4)
        return X @ rng.uniform(0.2, 1, 5) + rng.exponential(size=T), X[:, :3], X[:, 3:]

    def lm(y: Array, kept: Array, *auxiliary: Array) -> float:
        e = least_squares(kept, y).resid
        return len(y) * ols_matrix(e, np.column_stack(auxiliary)).rsquared

    return Function(
        lambda y, kept, out: lm(y, kept, kept, out),
        regressors,
        {
            "The auxiliary regression needs the kept regressors too, and the constant.": (
                lambda y, kept, out: lm(y, kept, out)
            ),
            "The auxiliary regression needs all the kept regressors, not just the constant.": (
                lambda y, kept, out: lm(y, kept, kept[:, 0], out)
            ),
            "That is the auxiliary R². It has still to be scaled by the sample size.": (
                lambda y, kept, out: lm(y, kept, kept, out) / len(y)
            ),
            "The auxiliary regression explains the residuals, not y.": (
                lambda y, kept, out: len(y) * ols_matrix(y, np.hstack([kept, out])).rsquared
            ),
        },
        "The same recipe will test for heteroskedasticity and for serial correlation.",
    )


@exercise("7.7")
def delta_method_for_one_coefficient() -> Number:
    fit = weight_fit()
    se, slope_se = fit.delta("100 * (exp(20 * cigs) - 1)").se, fit.bse["cigs"]
    return Number(
        se,
        {
            "The chain rule brings down the 20 from the exponent.": se / 20,
            "That is for the approximation 2000β₁. The derivative keeps the exponential.": (
                2000 * slope_se
            ),
            "You put the standard error into the function. Multiply it by the derivative.": (
                100 * np.expm1(20 * slope_se)
            ),
            "That is the variance. Take its square root.": se**2,
        },
        "The derivative converts the coefficient's uncertainty into the function's units.",
    )


@exercise("7.8")
def write_turning_point_se() -> Function:
    def estimates(rng: np.random.Generator) -> tuple[Array, Array]:
        x = rng.uniform(0, 10, 40)
        y = 1 + 3 * x - 0.25 * x**2 + rng.normal(size=len(x))
        fit = regress(y, x, x**2)
        return fit.params.to_numpy(), fit.cov_params().to_numpy()

    def se(b: Array, V: Array, first: float = 1, second: float = 1) -> float:
        """The standard error, if each derivative is multiplied by the given factor."""
        gradient = [[0, -first / (2 * b[2]), second * b[1] / (2 * b[2] ** 2)]]
        return float(combination_se(np.linalg.cholesky(V).astype(float), gradient)[0])

    return Function(
        se,
        estimates,
        {
            "One derivative has the wrong sign, so the covariance enters the wrong way.": (
                lambda b, V: se(b, V, second=-1)
            ),
            "You treated β₂ as known. The turning point depends on it too.": (
                lambda b, V: se(b, V, second=0)
            ),
            "You lost the 2 in the denominator of the turning point.": lambda b, V: 2 * se(b, V),
            "Python reads 1 / 2 * b as half of b. Put each denominator in brackets.": (
                lambda b, V: se(b, V, first=b[2] ** 2, second=b[2] ** 4)
            ),
            "Check the constant in the derivative with respect to β₂: the 2 is not squared.": (
                lambda b, V: se(b, V, second=0.5)
            ),
        },
        "Now a turning point can have a confidence interval like any other estimate.",
    )


@exercise("7.P3")
def more_resamples() -> Choice:
    return Choice(
        "d",
        {
            "a": "Each resample still has T rows, so each slope varies as much as before. Raise B.",
            "b": "That is what ten times the data would do. Are resamples new data? Raise B, and "
            "then T.",
            "c": "Every resample comes from the same sample, and shares its accidents. Raise B and "
            "compare the two standard deviations.",
            "d": "Raise B to see the histogram grow smoother, and T to see it grow narrower.",
        },
    )


@exercise("7.9")
def write_bootstrap_se() -> Function:
    def draws(rng: np.random.Generator) -> tuple[Array, Array, Array]:
        T = rng.integers(20, 30)
        x = rng.uniform(2, 10, T)
        return x, 1 + 2 * x + rng.exponential(2, T), np.asarray(rng.integers(T, size=(50, T)))

    def spread(x: Array, y: Array, term: int = 1, ddof: int = 1) -> float:
        """The standard deviation of one coefficient, over the rows of x and y."""
        x, y = np.broadcast_arrays(x, y)
        X = np.stack([np.ones_like(x), x], axis=-1)
        return float(least_squares(X, y).params[:, term].std(ddof=ddof))

    return Function(
        lambda x, y, rows: spread(x[rows], y[rows]),
        draws,
        {
            "You divided by B, as np.std does unless it is told otherwise.": (
                lambda x, y, rows: spread(x[rows], y[rows], ddof=0)
            ),
            "You divided by √B. That gives the Monte Carlo error of the slopes' mean.": (
                lambda x, y, rows: spread(x[rows], y[rows]) / np.sqrt(len(rows))
            ),
            "You resampled y and not x, which breaks up the pairs.": (
                lambda x, y, rows: spread(x, y[rows])
            ),
            "That is for the intercept. np.polyfit puts the slope first.": (
                lambda x, y, rows: spread(x[rows], y[rows], term=0)
            ),
            "That is the variance of the slopes. Take its square root.": (
                lambda x, y, rows: spread(x[rows], y[rows]) ** 2
            ),
        },
        "Change one line, and the same loop gives a standard error for another estimator.",
    )


@exercise("7.10")
def percentile_interval() -> Number:
    fit = weight_fit()
    slopes = bootstrap(fit, reps=2000, seed=1).params["cigs"].to_numpy()
    changes, ends = 100 * np.expm1(20 * slopes), [0.05, 0.95]
    change = fit.delta("100 * (exp(20 * cigs) - 1)")
    either_side = np.array([-1, 1]) * t_critical(0.1, np.inf)
    return Number(
        np.quantile(changes, ends),
        {
            "That is the 95% interval.": np.quantile(changes, [0.025, 0.975]),
            "That leaves 10% in each tail, so it holds only 80%.": np.quantile(changes, [0.1, 0.9]),
            "That is for the coefficient. Apply the function to each resample.": (
                np.quantile(slopes, ends)
            ),
            "That is for the approximation 2000β₁. Use the exact change.": (
                np.quantile(2000 * slopes, ends)
            ),
            "np.percentile counts from 0 to 100. np.quantile takes proportions.": (
                np.percentile(changes, ends)
            ),
            "That is the delta method's interval. Take quantiles of the resampled changes.": (
                change.estimate + either_side * change.se
            ),
            "That goes 1.645 bootstrap standard errors each way. Take quantiles instead.": (
                change.estimate + either_side * changes.std(ddof=1)
            ),
            "Give the lower end first.": np.quantile(changes, ends[::-1]),
        },
        "You needed no derivative and no normal table.",
        tolerance=0.01,
    )


@exercise("7.11")
def root_t_rule() -> Number:
    fit = weight_fit()
    factor = fit.bse["cigs"] / 0.0002
    return Number(
        fit.nobs * factor**2,
        {
            "Standard errors shrink like 1/√T, not like 1/T.": fit.nobs * factor,
            "The root is on the wrong side: it is √T that must grow by this factor.": (
                fit.nobs * np.sqrt(factor)
            ),
            "That is how many times larger the sample must be. How many births is it?": factor**2,
            "That is the number of extra births. Give the total.": fit.nobs * (factor**2 - 1),
        },
        "Precision is dear: each halving of a standard error takes four times the data.",
        tolerance=0.025,
    )
