"""Keys for week 6: functional form and dummies."""

import numpy as np

from econkit import ols
from econkit.algebra import Array
from econkit.course.shared.answers import regress
from econkit.data import load
from econkit.models.ols import OLSFit
from econkit.teach import Choice, Function, Number, exercise


def exact_percentage(change_in_log: float) -> float:
    return float(100 * np.expm1(change_in_log))


def curved_sample(rng: np.random.Generator) -> tuple[Array, Array, float]:
    x = rng.uniform(0, 10, size=rng.integers(20, 30))
    return x, 1 + 3 * x - 0.2 * x**2 + rng.normal(0, 1, size=len(x)), rng.uniform(3, 6)


def two_group_sample(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    # Cells of unequal size, so that a short cut which needs balance is caught.
    cells = rng.permutation(np.repeat(np.arange(4), [5, 9, 12, 7]))
    treated, after = cells // 2, cells % 2
    y = 10 - 5 * treated + 2 * after + 3 * treated * after + rng.normal(0, 1, size=len(cells))
    return y, treated, after


@exercise("6.1")
def four_more_years() -> Number:
    slope = ols("log(wage) ~ educ + exper + tenure", load("wage1")).params["educ"]
    return Number(
        exact_percentage(4 * slope),
        {
            "That is the approximation, which is poor for so large a change.": 400 * slope,
            "The yearly rises compound, so they cannot be added.": 4 * exact_percentage(slope),
            "That is for one year, not four.": exact_percentage(slope),
            "That is the new wage as a percentage of the old. Give the change.": (
                100 + exact_percentage(4 * slope)
            ),
        },
        "Changes in the log add up, and percentage changes compound.",
    )


@exercise("6.2")
def undoing_the_log() -> Number:
    fitted, sigma = 2, 0.6
    return Number(
        np.exp(fitted + sigma**2 / 2),
        {
            "That is the median wage. The mean of exp(u) is more than 1.": np.exp(fitted),
            "The correction uses the variance, and 0.6 is σ̂.": np.exp(fitted + sigma / 2),
            "The correction has half the variance in it.": np.exp(fitted + sigma**2),
            "That is still on the scale of the log. Undo it.": fitted + sigma**2 / 2,
            "The correction multiplies; it is not added.": np.exp(fitted) + np.exp(sigma**2 / 2),
            "Add σ̂²/2 to the fitted log before you undo it.": np.exp(fitted) + sigma**2 / 2,
        },
        "The long right tail pulls the mean wage a fifth above the median.",
    )


@exercise("6.P1")
def a_line_through_a_hill() -> Choice:
    return Choice(
        "c",
        {
            "a": "The omitted x² is correlated with x, so the slope is biased. Set β₂ to −0.2 and "
            "fit a straight line.",
            "b": "That is the rise from x = 0 to 1, but the line must serve every x. Set β₂ to "
            "−0.2 and fit a straight line.",
            "c": "The rise and the fall cancel. Set β₂ to −0.2, fit a straight line, and see what "
            "it misses.",
            "d": "That is the slope at x = 10 only. Set β₂ to −0.2 and fit a straight line.",
        },
    )


@exercise("6.3")
def effect_past_the_peak() -> Number:
    b0, b1, b2 = ols("wage ~ exper + I(exper**2)", load("wage1")).params
    return Number(
        b1 + 2 * b2 * 30,
        {
            "The derivative of x² is 2x. You left out the 2.": b1 + b2 * 30,
            "That is the effect at no experience. The square changes with exper too.": b1,
            "That is the fitted wage, not its slope.": b0 + b1 * 30 + b2 * 30**2,
            "That is what all 30 years add. Differentiate first.": b1 * 30 + b2 * 30**2,
            "The coefficient of the square is negative. Keep its sign.": b1 - 2 * b2 * 30,
            "That is the change from 30 to 31 years. The question asks for the derivative.": (
                b1 + b2 * (31**2 - 30**2)
            ),
        },
        "Beyond the turning point, the square outweighs the linear term.",
        tolerance=0.01,  # a small difference of two rounded numbers
    )


@exercise("6.4")
def write_marginal_effect() -> Function:
    def quadratic(x: Array, y: Array) -> OLSFit:
        return regress(y, x, x**2)

    def combination(x: Array, y: Array, a: list[float]) -> tuple[float, float]:
        fit = quadratic(x, y)
        return float(fit.params.to_numpy() @ a), float(fit.se_of(np.array([a]))[0])

    def effect(x: Array, y: Array, x0: float) -> tuple[float, float]:
        return combination(x, y, [0, 1, 2 * x0])

    def without_covariance(x: Array, y: Array, x0: float) -> tuple[float, float]:
        _, se1, se2 = quadratic(x, y).bse
        return effect(x, y, x0)[0], np.hypot(se1, 2 * x0 * se2)

    return Function(
        effect,
        curved_sample,
        {
            "The derivative of x² is 2x. You left out the 2.": (
                lambda x, y, x0: combination(x, y, [0, 1, x0])
            ),
            "That is the fitted value at x₀, not the slope there.": (
                lambda x, y, x0: combination(x, y, [1, x0, x0**2])
            ),
            "The effect is right. Its variance also needs the covariance of the two estimates.": (
                without_covariance
            ),
            "The effect is right. That standard error is for the effect at x = 0.": (
                lambda x, y, x0: (effect(x, y, x0)[0], effect(x, y, 0)[1])
            ),
            "The effect is right. The second number is its variance, not its standard error.": (
                lambda x, y, x0: (effect(x, y, x0)[0], effect(x, y, x0)[1] ** 2)
            ),
        },
        "The same two lines work for any effect that is linear in the coefficients.",
    )


@exercise("6.5")
def change_of_base() -> Number:
    base, _, south, west = ols("wage ~ northcen + south + west", load("wage1")).params
    return Number(
        west - south,
        {
            "That is the west's gap from the north-east, which is no longer the base.": west,
            "Subtract the south's coefficient, minding its sign.": west + south,
            "That is the south less the west. The base is what you subtract.": south - west,
            "That is the west's mean wage. A dummy's coefficient is a gap.": base + west,
        },
        "The base changes which gaps you see, and nothing else.",
    )


@exercise("6.P2")
def adding_an_interaction() -> Choice:
    return Choice(
        "a",
        {
            "a": "The coefficient now answers a different question. Include the interaction, and "
            "find out which.",
            "b": "That cost is tiny, but d·x is also highly correlated with d. Include the "
            "interaction and watch the band.",
            "c": "SSR falls only a little, and it is not all that a standard error depends on. "
            "Include the interaction.",
            "d": "OLS does not know that δ₁ is zero, and has to estimate it. Include the "
            "interaction and watch the band.",
        },
    )


@exercise("6.6")
def gap_at_thirty_years() -> Number:
    b = ols("wage ~ female * exper", load("wage1")).params
    at_zero, widening = b["female"], 30 * b["female:exper"]
    return Number(
        at_zero + widening,
        {
            "That is the gap at no experience.": at_zero,
            "That is how much the gap widens. It did not start at zero.": widening,
            "The exper term is in both fitted wages, so it cancels.": (
                at_zero + widening + 30 * b["exper"]
            ),
            "The second column starts from 17 years, and 30 is only 13 more.": (
                at_zero + widening + 17 * b["female:exper"]
            ),
            "The interaction is per year of experience.": at_zero + b["female:exper"],
        },
        "With an interaction there is no single gap, but one for each level of experience.",
    )


@exercise("6.7")
def chow_test() -> Number:
    wages = load("wage1")
    separate = ols("log(wage) ~ female * (educ + exper + tenure)", wages)
    nulls = [f"{term} = 0" for term in separate.params.index if "female" in term]
    F = separate.test(nulls).statistic
    q, df = len(nulls), separate.df_resid
    shifted = ols("log(wage) ~ female + educ + exper + tenure", wages)
    in_levels = ols("wage ~ female * (educ + exper + tenure)", wages).test(nulls).statistic
    return Number(
        F,
        {
            "That is for the wage. The question is about its log.": (
                # Halfway to its three-digit form, so that the narrow tolerance takes in both.
                (in_levels + round(in_levels, 1)) / 2
            ),
            "That tests only the slopes. The null says that the intercepts are equal too.": (
                separate.test([null for null in nulls if ":" in null]).statistic
            ),
            "That tests only the intercept, with the slopes forced to be equal.": (
                shifted.test("female = 0").statistic ** 2
            ),
            "Count the restrictions again: the dummy itself is one.": F * q / (q - 1),
            "Divide the fall in SSR by the number of restrictions.": F * q,
            "Count the degrees of freedom again: k includes both groups' intercepts.": (
                F * (df + 2) / df
            ),
            "The degrees of freedom are those of the unrestricted model.": F * (df + q) / df,
            "The degrees of freedom are T-k, not T.": F * separate.nobs / df,
            "The bottom of the ratio uses the unrestricted SSR.": F / (1 + q * F / df),
        },
        "That is far beyond the 5% critical value, so the two equations differ.",
        tolerance=0.995 / df,  # one degree of freedom more or less is a mistake, not rounding
    )


@exercise("6.8")
def what_reset_can_find() -> Choice:
    return Choice(
        "d",
        {
            "a": "The bias goes into the slope and leaves no curve behind. Would RESET see it?",
            "b": "A p-value is worked out assuming the null. It is not the chance of the null.",
            "c": "Not rejecting is not proving, and here MLR.4 fails: mean ability rises with x.",
            "d": "RESET looks for curvature, and is blind to a bias that is linear in x.",
        },
    )


@exercise("6.P3")
def gaps_and_shared_trends() -> Choice:
    return Choice(
        "b",
        {
            "a": "That is the change among the treated. What do the controls do in the boom? "
            "Raise the shared trend.",
            "b": "Both cancel. Now find the slider that does move the histogram.",
            "c": "That is the gap afterwards. DiD also uses the gap before. Move the starting gap.",
            "d": "That compares the treated after with the controls before. Move both sliders, "
            "and watch the histogram.",
        },
    )


@exercise("6.9")
def allowing_for_an_earlier_trend() -> Number:
    treated, control = np.diff([[62, 66, 67], [70, 71, 73]])
    earlier, later = treated - control
    return Number(
        later - earlier,
        {
            "That is the DiD, which assumes parallel trends.": later,
            "The DiD is the effect plus the bias, so the bias is subtracted.": later + earlier,
            "That is the bias. Now use it to correct the DiD.": earlier,
            "That takes off one year of the trend, but the DiD spans two.": later - earlier / 2,
            "The earlier gain is already for two years, like the DiD.": later - 2 * earlier,
            "That is the change among the treated, with no counterfactual.": treated[1],
            "That uses only the treated. The controls' trend changed too.": treated[1] - treated[0],
        },
        "The treated were catching up, and that hid most of the policy's effect.",
    )


@exercise("6.10")
def write_did() -> Function:
    def coefficients(y: Array, *columns: Array) -> Array:
        return regress(y, *columns).solution.params

    return Function(
        lambda y, d, p: coefficients(y, d, p, d * p)[3],
        two_group_sample,
        {
            "That is the change among the treated. It still has the shared trend in it.": (
                lambda y, d, p: coefficients(y, d, p, d * p)[[2, 3]].sum()
            ),
            "That is the gap afterwards. It still has the starting gap in it.": (
                lambda y, d, p: coefficients(y, d, p, d * p)[[1, 3]].sum()
            ),
            "Zeros and ones in brackets pick rows 0 and 1. Compare first, as in treated == 1.": (
                lambda y, d, p: (y[d & p] - y[d & ~p] - y[~d & p] + y[~d & ~p]).mean()
            ),
            "Subtract the controls' whole change: put brackets round their after less before.": (
                lambda y, d, p: coefficients(y, d, p, d * p) @ [-2, 0, 0, 1]
            ),
            "That compares one cell with the other three. Keep both dummies with their product.": (
                lambda y, d, p: coefficients(y, d * p)[1]
            ),
        },
        "Four means or one regression: the number is the same.",
    )


@exercise("6.11")
def incinerator_in_logs() -> Number:
    sales = load("kielmc")
    b = ols("log(rprice) ~ y81 * nearinc", sales).params
    log_of_means = np.log(sales.groupby(["nearinc", "y81"])["rprice"].mean().to_numpy())
    effect = b["y81:nearinc"]
    return Number(
        exact_percentage(effect),
        {
            "That is the approximation. The question asks for the exact percentage.": 100 * effect,
            "That is the change in the log price. Turn it into a percentage.": effect,
            "That is the gap in 1978, before the incinerator.": exact_percentage(b["nearinc"]),
            "That uses the logs of the mean prices. The regression uses the means of the logs.": (
                exact_percentage(log_of_means @ [1, -1, -1, 1])
            ),
        },
        "Parallel trends in logs is a different assumption, and it gives a smaller effect.",
    )
