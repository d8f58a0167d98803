"""The numbers in week 6's small examples and in its questions for pen and paper."""

import numpy as np
import pytest
import statsmodels.formula.api as smf

import econkit as ek
from tests.course.printed import paragraph, row, says, text_of

PROSE, (DERIVATION, CALCULATION, JUDGEMENT) = text_of(6)


def test_the_small_examples():
    says(paragraph(PROSE, "Take a wage of 10 dollars"), 2, 10 * np.exp(0.5))
    says(paragraph(PROSE, "for half the workers"), 3, *np.exp([0.5, -0.5]), np.cosh(0.5))
    x = np.arange(7)
    steps = np.diff(2 * x - 0.2 * x**2)
    says(paragraph(PROSE, "No step adds 2"), 1, steps[0], steps[4], -steps[5])
    says(paragraph(PROSE, "The gap is $-1.5$ both"), 1, *(2 - 1.5 + 0.5 * np.array([12, 16])))
    says(paragraph(PROSE, "The base group's line"), 0, 1 - 0.25 * 12, 1 / 0.25)


def test_the_derivation_on_cells_without_noise():
    a, b, c, g, tau = np.random.default_rng(6).normal(size=5)
    d, post = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
    y = a + b * d + c * post + (g + tau) * d * post
    params = np.linalg.solve(np.column_stack([np.ones(4), d, post, d * post]), y)
    assert [params[3], y[3] - y[1], y[3] - y[2]] == pytest.approx(tau + g + np.array([0, b, c]))
    assert all(result in DERIVATION for result in (r"= \tau + g$", "is $b + g$", "is $c + g$"))


def test_the_calculation():
    fit = smf.ols("lwage ~ female * married + educ + exper + expersq", ek.load("wage1")).fit()
    (female, _), _, (both, both_se), _ = (
        row(PROSE, f"`{term}`", 3, fit.params[term], fit.bse[term])
        for term in ("female", "married", "female:married", "educ")
    )
    (linear, _), (square, _) = (
        row(PROSE, f"`{term}`", 5, fit.params[term], fit.bse[term]) for term in ("exper", "expersq")
    )
    slope = np.polynomial.Polynomial([0, linear, square]).deriv()
    says(CALCULATION, 3, female + both)
    says(CALCULATION, 4, slope(10))
    says(
        CALCULATION,
        1,
        100 * np.expm1(female + both),
        both / both_se,
        100 * slope(10),
        *slope.roots(),
    )


def test_the_hints_give_a_calculator_all_that_it_needs():
    wages, sales = ek.load("wage1"), ek.load("kielmc")
    sides = ["educ + exper + tenure", "female * (educ + exper + tenure)"]
    one, two = (round(smf.ols(f"np.log(wage) ~ {side}", wages).fit().ssr, 3) for side in sides)
    says(paragraph(PROSE, "with one equation and"), 3, one, two)
    assert ek.check("6.7", (one - two) / 4 / (two / 518)).correct
    means = np.log(sales["rprice"]).groupby([sales["nearinc"], sales["y81"]]).mean().round(4)
    says(paragraph(PROSE, "the mean log price went"), 4, *means)
    assert ek.check("6.11", 100 * np.expm1(means @ [1, -1, -1, 1])).correct
