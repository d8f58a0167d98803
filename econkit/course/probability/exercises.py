"""Keys for the primer on probability and statistics."""

import numpy as np
from scipy.special import ndtr

from econkit.algebra import Array, normal_density, t_critical, t_pvalue
from econkit.teach import Choice, Function, Number, exercise

# Exercises 6 and 7: a row for x = 0 and x = 1, and a column for y = 0 and y = 1.
JOINT = np.array([[0.63, 0.12], [0.07, 0.18]])


@exercise("probability.1")
def at_least_two() -> Number:
    values, p = np.array([0, 1, 2, 5]), np.array([0.5, 0.2, 0.18, 0.12])
    return Number(
        p[values >= 2].sum(),
        {
            "That is more than 2. At least 2 includes 2 itself.": p[values > 2].sum(),
            "That is exactly 2. Add the larger values.": p[values == 2].sum(),
            "That is at most 2. The question asks for 2 or more.": p[values <= 2].sum(),
            "That is the probability of fewer than 2. Subtract it from 1.": p[values < 2].sum(),
        },
        "To find the probability of several values, add their probabilities.",
    )


@exercise("probability.2")
def area_between() -> Number:
    return Number(
        ndtr(2) - ndtr(-1),
        {
            "That is all the area below 2. Take away the area below −1.": ndtr(2),
            "That is the area between 1 and 2. The lower end is −1.": ndtr(2) - ndtr(1),
            "That is the area outside the two points.": ndtr(-2) + ndtr(-1),
            "Those are heights of the density. A probability is an area: use cdf, not pdf.": (
                normal_density(2) - normal_density(-1)
            ),
        },
        "An area between two points is the difference of two areas to the left.",
    )


@exercise("probability.3")
def write_variance() -> Function:
    def variance(values: Array, p: Array) -> Array:
        return np.asarray(p @ (values - p @ values) ** 2)

    return Function(
        variance,
        lambda rng: (np.sort(rng.uniform(0, 9, 5)), rng.dirichlet(np.ones(5))),
        {
            "You gave every value the same weight. Weight each by its probability.": (
                lambda values, p: values.var()
            ),
            "That is E[x²]. Subtract the square of the mean.": lambda values, p: p @ values**2,
            "The mean needs the probabilities too: it is np.sum(p * values).": (
                lambda values, p: p @ (values - values.mean()) ** 2
            ),
            "Those are the terms, one for each value. Add them with np.sum.": (
                lambda values, p: p * (values - p @ values) ** 2
            ),
            "You subtracted the mean from E[x²]. Subtract its square.": (
                lambda values, p: p @ values**2 - p @ values
            ),
            "That is the standard deviation. The variance is its square.": (
                lambda values, p: np.sqrt(variance(values, p))
            ),
        },
        "A variance is a mean too: the mean of the squared distance from μ.",
    )


@exercise("probability.4")
def change_of_units() -> Number:
    sd, scale, shift = 5, 1.8, 32
    return Number(
        scale * sd,
        {
            "Adding 32 moves every value alike, so it adds no spread.": shift + scale * sd,
            "It is the variance that is multiplied by 1.8². The question asks for the standard "
            "deviation.": scale**2 * sd,
            "That is the variance. Take its square root.": (scale * sd) ** 2,
            "Multiply the variance by 1.8², not by 1.8, and then take the root.": scale * sd**2,
            "The variance is multiplied by 1.8², not by 1.8.": np.sqrt(scale * sd**2),
            "Multiplying by 1.8 stretches the distances between the values too.": sd,
        },
        "A standard deviation changes units as a distance does.",
    )


@exercise("probability.5")
def normal_tail() -> Number:
    gap, variance = 130 - 100, 225
    z = gap / np.sqrt(variance)
    return Number(
        ndtr(-z),
        {
            "That is the probability below 130. Subtract it from 1.": ndtr(z),
            "225 is the variance. Divide by the standard deviation.": ndtr(-gap / variance),
            "That is both tails. The question asks for the upper one.": 2 * ndtr(-z),
            "That is z. Now find the area above it.": z,
            "0.025 is the area above 1.96. Find this z's own area with stats.norm.cdf.": 0.025,
        },
        "130 is two standard deviations above the mean.",
    )


@exercise("probability.P1")
def variance_of_a_difference() -> Choice:
    return Choice(
        "c",
        {
            "a": "The means cancel, but the surprises do not. Choose x − y, and set ρ to 0.",
            "b": "That is the variance of x alone, and y brings surprises of its own. Choose "
            "x − y, and set ρ to 0.",
            "c": "Set ρ to 0, and switch between the sum and the difference.",
            "d": "Standard deviations add only for perfectly correlated variables. Choose x − y, "
            "and set ρ to 0.",
        },
    )


@exercise("probability.6")
def conditional_probability() -> Number:
    both, rain, late = JOINT[1, 1], JOINT[1].sum(), JOINT[:, 1].sum()
    return Number(
        both / rain,
        {
            "That is the probability of both. Divide by the probability of rain.": both,
            "That is the probability of rain given a late bus. Divide by the row's total.": (
                both / late
            ),
            "That is the probability of a late bus on any day. Keep only the rainy days.": late,
            "That is the probability of rain. What share of those days has a late bus?": rain,
        },
        "It differs from the 0.3 of all days, so x and y are not independent.",
    )


@exercise("probability.7")
def covariance_from_a_table() -> Number:
    both, rain, late = JOINT[1, 1], JOINT[1].sum(), JOINT[:, 1].sum()
    covariance = both - rain * late
    return Number(
        covariance,
        {
            "That is E[xy]. Subtract the product of the two means.": both,
            "That is the product of the means. Subtract it from E[xy].": rain * late,
            "That is the correlation. The covariance is not divided by anything.": (
                covariance / np.sqrt(rain * (1 - rain) * late * (1 - late))
            ),
        },
        "It is positive: rain and late buses tend to come together.",
    )


@exercise("probability.8")
def variance_of_a_combination() -> Number:
    var_x, var_y, covariance = 9, 4, 3
    return Number(
        var_x + 4 * var_y - 4 * covariance,
        {
            "You left out the covariance.": var_x + 4 * var_y,
            "Variances do not subtract. Use the boxed rule with a = 1 and b = −2.": (
                var_x - 2 * var_y
            ),
            "The weight of y is −2, so the covariance term is negative.": (
                var_x + 4 * var_y + 4 * covariance
            ),
            "The covariance term is 2ab times the covariance. You lost a factor of 2.": (
                var_x + 4 * var_y - 2 * covariance
            ),
            "Square the weight of y: its variance is multiplied by 4.": (
                var_x + 2 * var_y - 4 * covariance
            ),
            "The square of −2 is positive, so the variance of y is added.": (
                var_x - 4 * var_y - 4 * covariance
            ),
        },
        "The positive covariance makes the difference less variable.",
    )


@exercise("probability.9")
def sample_size_needed() -> Number:
    sigma, wanted = 6, 0.5
    return Number(
        (sigma / wanted) ** 2,
        {
            "That is √T. Square it.": sigma / wanted,
            "You multiplied by 0.5. From σ/√T = 0.5, √T is σ divided by 0.5.": sigma * wanted,
            "You set the variance of the mean to 0.5. It should be 0.5².": sigma**2 / wanted,
            "6 is the standard deviation, so the variance σ² is 36.": sigma / wanted**2,
        },
        "To be 12 times as precise as one observation, you need 12² of them.",
    )


@exercise("probability.10")
def write_standard_error() -> Function:
    return Function(
        lambda x: x.std(ddof=1) / np.sqrt(len(x)),
        lambda rng: (rng.normal(10, 3, size=rng.integers(6, 15)),),
        {
            "That is s, the spread of the observations. Divide by √T.": lambda x: x.std(ddof=1),
            "Your sample variance divides by T. Divide by T − 1, which is ddof=1 in numpy.": (
                lambda x: x.std() / np.sqrt(len(x))
            ),
            "You divided s by T. Divide by its square root.": lambda x: x.std(ddof=1) / len(x),
            "That estimates the variance of the mean. Take its square root.": (
                lambda x: x.var(ddof=1) / len(x)
            ),
        },
        "One sample is enough to say how much its mean would vary across samples.",
    )


@exercise("probability.P2")
def what_becomes_normal() -> Choice:
    return Choice(
        "a",
        {
            "a": "Raise T to 100, and compare the first panel with the last.",
            "b": "A large sample looks like its population. Raise T, and watch the first panel.",
            "c": "More observations do not change the population. Raise T, and watch the left "
            "panel.",
            "d": "Averaging wears the skewness away. Raise T, and watch the last panel.",
        },
    )


@exercise("probability.11")
def chance_of_a_high_mean() -> Number:
    gap, sigma, T = 56 - 50, 40, 100
    z = gap / (sigma / np.sqrt(T))
    return Number(
        ndtr(-z),
        {
            "You used the spread of one customer. That of the mean is σ/√T.": ndtr(-gap / sigma),
            "That is the probability below 56. Subtract it from 1.": ndtr(z),
            "That is z. Now find the area above it.": z,
            "You divided by the variance of the mean. Use its square root.": (
                ndtr(-gap / (sigma**2 / T))
            ),
            "That is both tails. The question asks for the upper one.": 2 * ndtr(-z),
        },
        "You needed only the population's mean and variance, and not its shape.",
    )


@exercise("probability.12")
def interval_for_a_mean() -> Number:
    mean, s, T = 10, 6, 9
    se, critical = s / np.sqrt(T), t_critical(0.05, T - 1)

    def around(margin: Array | float) -> Array:
        return np.array([mean - margin, mean + margin])

    return Number(
        around(critical * se),
        {
            "1.96 is for a known σ, or a large sample. Use the t distribution.": around(1.96 * se),
            "Go c standard errors either side, with c from stats.t.ppf.": around(se),
            "You used s. The interval needs the standard error, s/√T.": around(critical * s),
            "The degrees of freedom are T − 1, not T.": around(t_critical(0.05, T) * se),
            "That is a 90% interval. Leave 2.5% in each tail, with ppf(0.975, df).": (
                around(t_critical(0.1, T - 1) * se)
            ),
        },
        "With so few observations, the critical value is well above 1.96.",
    )


@exercise("probability.13")
def p_value_for_a_mean() -> Number:
    gap, s, T = 485 - 500, 20, 9
    t = gap / (s / np.sqrt(T))
    p = t_pvalue(t, T - 1)
    return Number(
        p,
        {
            "That is one tail. A mean that is too high would count too, so double it.": p / 2,
            "That uses the normal distribution. With σ estimated, use t(T − 1).": 2 * ndtr(t),
            "You divided by s. Divide by the standard error, s/√T.": t_pvalue(gap / s, T - 1),
            "The degrees of freedom are T − 1, not T.": t_pvalue(t, T),
            "That is the t statistic. Now find the area in the two tails.": t,
            "You doubled the area above a negative t. Use the size of t, abs(t).": 2 - p,
        },
        "It is just above 0.05, so the test does not reject at the 5% level.",
    )


@exercise("probability.14")
def meaning_of_a_p_value() -> Choice:
    return Choice(
        "b",
        {
            "a": "The p-value is worked out by supposing that the null is true, so it cannot be "
            "the probability of the null.",
            "b": "A p-value is a statement about samples, made by supposing that the null is true.",
            "c": "Not rejecting is not proving. Many other values of μ would not be rejected.",
            "d": "A p-value is a probability, and does not measure the size of the gap.",
        },
    )
