"""Keys for week 1: simple regression."""

import numpy as np

from econkit import ols
from econkit.algebra import Array
from econkit.course.shared.answers import regress
from econkit.data import load
from econkit.models.ols import OLSFit
from econkit.teach import Choice, Function, Number, exercise


def wage_fit() -> OLSFit:
    return ols("wage ~ educ", load("wage1"))


def variation(x: Array) -> float:
    return float(np.sum((x - x.mean()) ** 2))


def small_sample(rng: np.random.Generator) -> tuple[Array, Array]:
    x = rng.uniform(2, 10, size=rng.integers(8, 15))
    return x, rng.uniform(2, 5) + rng.uniform(1, 3) * x + rng.normal(0, 2, size=len(x))


@exercise("1.P1")
def fanning_out() -> Choice:
    return Choice(
        "c",
        {
            "a": "The size of u grows, but correlation counts its sign too. Set the fan to 1 and "
            "look above and below the line.",
            "b": "Correlation asks whether u tends to be higher or lower as x rises, not where it "
            "is smallest. Set the fan to 1 and watch it.",
            "c": "Every group's gaps average zero, whatever their spread. Confirm it with the fan.",
            "d": "The slope goes into E[y|x], and u is what is left once that is taken away. Watch "
            "the correlation as you move the fan.",
        },
    )


@exercise("1.1")
def function_of_x_is_a_constant() -> Number:
    x = 4
    mean = 2 + 3 * x
    return Number(
        x * mean + x**2,
        {
            "That is E[y|x] itself. It is one ingredient of the answer.": mean,
            "You left out x². Given x it is a constant, and its mean is itself.": x * mean,
            "You left out the x that multiplies y.": mean + x**2,
            "x multiplies all of E[y|x], so it needs brackets.": x * 2 + 3 * x + x**2,
        },
        "Given x, both x and x² come outside the expectation.",
    )


@exercise("1.2")
def conditional_variance() -> Number:
    return Number(
        34 - 5**2,
        {
            "You subtracted the mean. Rule 3 subtracts its square.": 34 - 5,
            "That is the standard deviation. The question asks for the variance.": 3,
            "The mean square is the variance only when the mean is zero.": 34,
        },
        "A variance is the mean of the square less the square of the mean.",
    )


@exercise("1.3")
def iterated_expectations() -> Number:
    return Number(
        0.3 * 20 + 0.7 * 12,
        {
            "You gave the groups equal weight, but they differ in size.": (20 + 12) / 2,
            "The shares are swapped: graduates are the smaller group.": 0.7 * 20 + 0.3 * 12,
        },
        "The overall mean is the group means, weighted by the groups' shares.",
    )


@exercise("1.P2")
def selection() -> Choice:
    return Choice(
        "a",
        {
            "a": "The comparison mixes the effect with a gap that was there already. See how "
            "little selection it takes to reverse the sign.",
            "b": "The direction is right, but nothing keeps the gap that was there already smaller "
            "than the effect. Move selection to −0.6.",
            "c": "A large sample removes chance differences between the groups, not systematic "
            "ones. Move selection below 0, then raise T.",
            "d": "Here everyone gains the same. Ask what the two groups would earn with no "
            "training at all, then move selection below 0.",
        },
    )


@exercise("1.4")
def selection_bias() -> Number:
    without, with_training = np.array([[10, 8, 9], [13, 12, 17]]), np.array([12, 11, 10])
    trained, untrained = without.mean(axis=1)
    return Number(
        trained - untrained,
        {
            "That is the observed difference, which is the effect plus the bias.": (
                with_training.mean() - untrained
            ),
            "That is the effect of training on the trained, not the bias.": (
                with_training.mean() - trained
            ),
            "That compares the groups as if everyone trained. The bias is about y(0).": (
                with_training.mean() - np.mean([14, 15, 22])
            ),
            "Compare the groups' means, not their totals.": 3 * (trained - untrained),
            "Take the trained less the untrained, not the other way round.": untrained - trained,
        },
        "The trained start so far behind that a programme which helps them all looks harmful.",
    )


@exercise("1.5")
def ability_breaks_zero_conditional_mean() -> Choice:
    return Choice(
        "d",
        {
            "a": "SLR.2 is about how people enter the sample. They can be drawn at random even "
            "though they chose their own education.",
            "b": "SLR.3 asks only that education is not the same for everyone in the sample.",
            "c": "SLR.5 is about the spread of u at each x. The story says nothing about spread.",
            "d": "The mean of u rises with x, so the slope picks up part of ability's effect.",
        },
    )


@exercise("1.P3")
def one_moment_condition() -> Choice:
    return Choice(
        "b",
        {
            "a": "That line is one of them, but one equation cannot fix two unknowns. Try to make "
            "the sum zero with a flat line.",
            "b": "Whatever the slope, some intercept balances the residuals. Find two such lines.",
            "c": "The residuals need not each be zero: positive and negative ones can cancel. Move "
            "the intercept and watch their sum.",
            "d": "Pick any slope at all, then move the intercept and watch the sum change sign.",
        },
    )


@exercise("1.6")
def slope_from_correlation() -> Number:
    rho, sd_x, sd_y = 0.6, 8, 20
    return Number(
        rho * sd_y / sd_x,
        {
            "That is the slope of x on y: the ratio is upside down.": rho * sd_x / sd_y,
            "You used variances. The formula has standard deviations.": rho * sd_y**2 / sd_x**2,
            "That is the covariance. Divide it by the variance of x.": rho * sd_x * sd_y,
            "That is the correlation, which has no units. Rescale it.": rho,
            "That would be the slope if the correlation were 1.": sd_y / sd_x,
        },
        "The slope is the correlation, put back into the units of y and x.",
    )


@exercise("1.7")
def residual() -> Number:
    intercept, slope = wage_fit().params
    fitted = intercept + slope * 16
    return Number(
        6.25 - fitted,
        {
            "A residual is actual less fitted, not the other way round.": fitted - 6.25,
            "That is her fitted value. How far is her wage from it?": fitted,
            "You left the intercept out of the fitted value.": 6.25 - slope * 16,
            "The intercept is negative. Check its sign.": 6.25 + intercept - slope * 16,
        },
        "She earns less than the line says, so her residual is negative.",
        tolerance=0.02,  # the text rounds the slope to 54 cents
    )


@exercise("1.8")
def write_simple_ols() -> Function:
    def estimates(x: Array, y: Array) -> tuple[float, ...]:
        return tuple(regress(y, x).params)

    def line_with_slope(x: Array, y: Array, slope: float) -> tuple[float, float]:
        return y.mean() - slope * x.mean(), slope

    wage_sst_x = variation(load("wage1")["educ"].to_numpy())
    return Function(
        estimates,
        small_sample,
        {
            "Return the intercept first and the slope second.": lambda x, y: estimates(x, y)[::-1],
            "You did not subtract the means. That slope is for a line through the origin.": (
                lambda x, y: line_with_slope(x, y, x @ y / (x @ x))
            ),
            "You divided by the variation in y. The slope divides by the variation in x.": (
                lambda x, y: line_with_slope(x, y, estimates(y, x)[1])
            ),
            "sst_x belongs to the wage data. Work it out from the function's own x.": (
                lambda x, y: line_with_slope(x, y, (x - x.mean()) @ y / wage_sst_x)
            ),
            "np.cov divides by T-1 and np.var by T, so the two divisors do not cancel.": (
                lambda x, y: line_with_slope(x, y, np.cov(x, y)[0, 1] / np.var(x))
            ),
            "The slope is right. In the intercept, the slope times x̄ is subtracted, not added.": (
                lambda x, y: (y.mean() + estimates(x, y)[1] * x.mean(), estimates(x, y)[1])
            ),
        },
        "You have written your first estimator.",
    )


@exercise("1.P4")
def halving_the_spread() -> Choice:
    return Choice(
        "d",
        {
            "a": "That helps, but by less than half. Double T, and watch the standard deviation.",
            "b": "That halves the slope's variance. What does it do to the standard deviation?",
            "c": "Points that are bunched together say little about a slope. Try it.",
            "d": "Now see how much more data it would take to gain as much.",
        },
    )


@exercise("1.9")
def error_variance() -> Number:
    return Number(
        90 / (12 - 2),
        {
            "You divided by T. Residuals are smaller than errors, so that is too low.": 90 / 12,
            "You divided by T-1, but two coefficients were estimated.": 90 / 11,
            "That is σ̂. The question asks for the variance.": 3,
        },
        "Each estimated coefficient costs one degree of freedom.",
    )


@exercise("1.10")
def write_standard_error() -> Function:
    def se(x: Array, y: Array) -> float:
        return float(regress(y, x).bse.iloc[1])

    def se_dividing_by(x: Array, y: Array, divisor: int) -> float:
        return float(se(x, y) * np.sqrt((len(y) - 2) / divisor))

    educ = load("wage1")["educ"].to_numpy()
    wage_df, wage_sst_x = len(educ) - 2, variation(educ)
    return Function(
        se,
        small_sample,
        {
            "You divided SSR by T, not by the degrees of freedom.": (
                lambda x, y: se_dividing_by(x, y, len(y))
            ),
            "You divided SSR by T-1, but two coefficients were estimated.": (
                lambda x, y: se_dividing_by(x, y, len(y) - 1)
            ),
            "SSR is a sum over the sample. You have not yet turned it into σ̂².": (
                lambda x, y: se_dividing_by(x, y, 1)
            ),
            "That is the slope's variance. A standard error is its square root.": (
                lambda x, y: se(x, y) ** 2
            ),
            "That is σ̂, the spread of the errors. The slope's also depends on the spread of x.": (
                lambda x, y: np.sqrt(regress(y, x).sigma2)
            ),
            "You divided by the variance of x. SSTₓ is a sum, not an average.": (
                lambda x, y: se(x, y) * np.sqrt(len(x))
            ),
            "Python reads a / b * c as (a / b) * c. Put brackets round the whole divisor.": (
                lambda x, y: se(x, y) * variation(x)
            ),
            "SSTₓ is already inside the square root, so it needs no root of its own.": (
                lambda x, y: se(x, y) * variation(x) ** 0.25
            ),
            "T belongs to the wage data. Count the function's own y.": (
                lambda x, y: se_dividing_by(x, y, wage_df)
            ),
            "sst_x belongs to the wage data. Work it out from the function's own x.": (
                lambda x, y: se(x, y) * np.sqrt(variation(x) / wage_sst_x)
            ),
            "T and sst_x belong to the wage data. Work both out from the function's own x.": (
                lambda x, y: se_dividing_by(x, y, wage_df) * np.sqrt(variation(x) / wage_sst_x)
            ),
        },
        "That is the number in the standard error column of every simple regression.",
    )


@exercise("1.11")
def variance_of_a_fitted_value() -> Number:
    T, mean, sst_x, sigma2, x0 = 20, 10, 80, 4, 16
    from_slope = sigma2 * (x0 - mean) ** 2 / sst_x
    variance = sigma2 / T + from_slope
    return Number(
        variance,
        {
            "That counts only the slope. The height of the line at x̄ is uncertain too.": from_slope,
            "That is the variance at x̄. Away from x̄ the slope adds to it.": sigma2 / T,
            "Check that you squared x₀ − x̄, and multiplied the bracket by σ².": (variance / sigma2),
            "sigma2 is σ² already, so do not square it again.": sigma2 * variance,
            "That is the variance of the slope, not of a fitted value.": sigma2 / sst_x,
            "The mean ȳ has variance σ²/T. Here σ² is known, so T-1 does not come in.": (
                sigma2 / (T - 1) + from_slope
            ),
            "The mean ȳ has variance σ²/T. The divisor T-2 is only for estimating σ².": (
                sigma2 / (T - 2) + from_slope
            ),
            "Measure x₀ from x̄, not from zero.": sigma2 * (1 / T + x0**2 / sst_x),
            "That is the standard deviation. The question asks for the variance.": variance**0.5,
        },
        "The further from x̄, the more an error in the slope matters.",
    )


@exercise("1.P5")
def more_data_and_r_squared() -> Choice:
    return Choice(
        "b",
        {
            "a": "More data locate the line better. Do the points get closer to it? Raise T.",
            "b": "Raise T to see it settle, and to see what does improve.",
            "c": "The residuals' sum of squares grows tenfold, but so does the total. Raise T.",
            "d": "That is the gain in the slope's precision, which is another matter. Raise T.",
        },
    )


@exercise("1.12")
def r_squared() -> Number:
    slope, sst_x, ssr = 1.5, 40, 210
    explained = slope**2 * sst_x
    total = explained + ssr
    return Number(
        explained / total,
        {
            "That is the share left unexplained.": ssr / total,
            "You divided by SSR. R² is a share of the total.": explained / ssr,
            "The slope enters SSE squared.": slope * sst_x / (slope * sst_x + ssr),
            "SSTₓ is in the units of x. The slope turns it into SSE.": sst_x / total,
        },
        "R² is the explained sum of squares as a share of the total.",
    )


@exercise("1.13")
def change_of_units() -> Number:
    slope = wage_fit().params["educ"]
    return Number(
        slope * 100 / 12,
        {
            "A month of school is worth less than a year, not more.": slope * 100 * 12,
            "That is in cents per year. Now change the units of education.": slope * 100,
            "That is in dollars per month. Now change the units of the wage.": slope / 12,
        },
        "A slope is in units of y per unit of x, so it converts like a speed.",
    )


@exercise("1.14")
def level_log() -> Number:
    slope = ols("salary ~ log(sales)", load("ceosal1")).params["log(sales)"]
    return Number(
        slope / 100 * 1000,
        {
            "That is the slope itself. A 1% rise adds only about 0.01 to log(sales).": slope,
            "That is in thousands of dollars. The question asks for dollars.": slope / 100,
            "The units are right, but that is for a rise of 1 in log(sales), not 1%.": slope * 1000,
        },
        "In a level-log model, 1% more x goes with a hundredth of the slope.",
        tolerance=0.006,  # the exact change, log(1.01) times the slope, is right too
    )


@exercise("1.15")
def which_is_causal() -> Choice:
    return Choice(
        "a",
        {
            "a": "Causality rests on SLR.4, and random assignment delivers it whatever R² is.",
            "b": "R² is a squared correlation. It would be just as high if ability drove both "
            "education and wages.",
            "c": "OLS makes the residuals uncorrelated with x in every sample. That says nothing "
            "about the errors.",
            "d": "Other things may move y a great deal. That does no harm to the slope's meaning, "
            "so long as they are unrelated to x.",
        },
    )


@exercise("1.16")
def balance_before_training() -> Number:
    training = load("jtrain2")
    before, after = ols("re75 ~ train", training), ols("re78 ~ train", training)
    return Number(
        before.tvalues["train"],
        {
            "That is the slope. Divide it by its standard error.": before.params["train"],
            "That is for 1978, after the training. Use re75.": after.tvalues["train"],
            "That is the intercept's ratio. Use the row for train.": before.tvalues["Intercept"],
        },
        "Before training, the groups differed by no more than chance would give.",
        tolerance=0.01,  # the table prints this ratio to two decimals
    )
