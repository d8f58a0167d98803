import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import econkit as ek

WAGES = ek.load("wage1")
pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def no_screen():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def test_the_bands_are_statsmodels_intervals():
    formula = "lwage ~ educ"
    ax = ek.plot.fitted_line(ek.ols(formula, WAGES), interval="both", alpha=0.1)
    x, y = ax.lines[1].get_data()
    expected = smf.ols(formula, WAGES).fit().get_prediction(pd.DataFrame({"educ": x}))
    expected = expected.summary_frame(0.1)
    assert y == pytest.approx(expected["mean"].to_numpy())
    for patch, column in zip(ax.patches, ["obs_ci_upper", "mean_ci_upper"], strict=True):
        assert patch.get_xy()[: len(x), 1] == pytest.approx(expected[column].to_numpy())


def test_a_transformed_regressor_is_drawn_on_its_own_scale():
    executives = ek.load("ceosal1")
    ax = ek.plot.fitted_line(ek.ols("log(salary) ~ log(sales)", executives), "confidence")
    assert ax.get_xlabel() == "log(sales)"
    assert np.polyfit(*ax.lines[1].get_data(), 1)[0] == pytest.approx(0.2567, abs=5e-5)


def test_a_quadratic_is_drawn_as_a_curve_against_its_variable():
    formula, data = "wage ~ exper + I(exper**2)", WAGES.assign(wage=WAGES.wage.shift())
    ax = ek.plot.fitted_line(ek.ols(formula, data), "confidence")
    assert ax.get_xlabel() == "exper"
    assert ax.lines[0].get_xydata() == pytest.approx(data[["exper", "wage"]].dropna().to_numpy())
    x, y = ax.lines[1].get_data()
    expected = smf.ols(formula, data).fit().get_prediction(pd.DataFrame({"exper": x}))
    assert y == pytest.approx(expected.predicted_mean)
    assert ax.patches[0].get_xy()[: len(x), 1] == pytest.approx(expected.conf_int()[:, 1])


def test_the_added_variable_cloud_has_the_multiple_regression_slope():
    ax = ek.plot.added_variable(ek.ols("lwage ~ educ + exper + tenure", WAGES), "educ")
    for drawn in ax.lines:
        assert np.polyfit(*drawn.get_data(), 1)[0] == pytest.approx(0.0920, abs=5e-5)


@pytest.mark.parametrize("against", ["fitted", "educ", "order"])
def test_residuals_go_on_the_axes_that_are_given(against):
    expected = smf.ols("wage ~ educ", WAGES).fit()
    x = {"fitted": expected.fittedvalues, "educ": WAGES["educ"], "order": WAGES.index + 1}[against]
    _, ax = plt.subplots()
    assert ek.plot.residuals(ek.ols("wage ~ educ", WAGES), ax=ax, against=against) is ax
    assert ax.lines[1].get_xydata() == pytest.approx(np.column_stack([x, expected.resid]))
    assert len(plt.get_fignums()) == 1


def test_coefficients_show_the_intervals_of_the_slopes():
    formula = "lwage ~ educ + exper"
    ax = ek.plot.coefficients(ek.ols(formula, WAGES))
    assert [label.get_text() for label in ax.get_yticklabels()] == ["educ", "exper"]
    ends = ax.lines[1].get_xdata().reshape(2, 3)[:, :2]
    assert ends == pytest.approx(smf.ols(formula, WAGES).fit().conf_int().to_numpy()[1:])


def test_the_theory_curve_is_the_exact_normal_density():
    draws = ek.simulate(ek.Population([1, 2], sigma2=4), T=20, reps=2000)
    b, density = ek.plot.distribution(draws).lines[0].get_data()
    sd = np.sqrt(4 * np.linalg.inv(draws.X.T @ draws.X)[1, 1])
    assert density == pytest.approx(stats.norm.pdf(b, 2, sd))


def test_a_name_with_dollar_signs_is_not_read_as_maths():
    data = pd.DataFrame({"y": [1, 3, 2, 5], "$_^$": [1, 2, 3, 4]})
    fit = ek.ols("y ~ `$_^$`", data)
    for plot in (ek.plot.fitted_line, ek.plot.coefficients):
        ax = plot(fit)
        ax.figure.canvas.draw()
        assert "$_^$" in ax.get_xlabel() + ax.get_yticklabels()[0].get_text()


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda: ek.plot.fitted_line(ek.ols("wage ~ educ + exper", WAGES)), "added_variable"),
        (lambda: ek.plot.fitted_line(ek.ols("wage ~ educ", WAGES, "HC1"), "both"), "not valid"),
        (lambda: ek.plot.fitted_line(ek.ols("wage ~ C(numdep)", WAGES)), "one regressor"),
        (lambda: ek.plot.residuals(ek.ols("wage ~ educ", WAGES), "educ"), "against="),
        (lambda: ek.plot.residuals(ek.ols("wage ~ educ", WAGES), against=WAGES.educ), "name of"),
        (lambda: ek.plot.residuals(WAGES), "fitted regression"),
        (lambda: ek.plot.coefficients(ek.ols("wage ~ educ", WAGES), ["edu"]), "educ"),
    ],
)
def test_a_refusal_leaves_no_empty_figure(draw, words):
    with pytest.raises(ek.EconkitError, match=words):
        draw()
    assert not plt.get_fignums()


def test_coefficients_of_several_models_share_rows():
    short = ek.ols("lwage ~ I(exper**2)", WAGES)
    long = smf.ols("lwage ~ educ + I(exper ** 2)", WAGES).fit()
    ax = ek.plot.coefficients({"_short $x^$": short, "long": long}, labels={"educ": "School"})
    ax.figure.canvas.draw()
    assert [label.get_text() for label in ax.get_yticklabels()] == ["exper²", "School"]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["_short $x^$", "long"]
    _, _, first, intervals, second = ax.lines
    assert first.get_xdata() == pytest.approx([short.params.iloc[1]])
    assert second.get_xdata() == pytest.approx(long.params.to_numpy()[:0:-1])
    ends = intervals.get_xdata().reshape(2, 3)[:, :2]
    assert ends == pytest.approx(long.conf_int().to_numpy()[:0:-1])
    assert -0.5 < first.get_ydata()[0] < second.get_ydata()[0] < 0.5


def test_the_designs_are_drawn_whole_and_in_words():
    states = ek.load("castle")
    states["first"] = states.year.where(states.post > 0).groupby(states.sid).transform("min")
    study = ek.event_study(
        "I(l_homicide/10)", states, entity="sid", time="year", treated_at="first"
    )
    assert ek.plot.coefficients(study).lines[-1].get_xdata() == pytest.approx(study.params.values)
    assert ek.plot.event_study(study).get_ylabel() == "effect on l_homicide/10"
    ax = ek.plot.rd(ek.rd("I(wage/10) ~ I(exper/10)", WAGES, cutoff=1.05, bandwidth=1))
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("exper/10", "wage/10")


def test_each_of_eight_models_has_its_own_colour_and_shape():
    fit = ek.ols("wage ~ educ", ek.load("wage1"))
    keys = ek.plot.coefficients([fit] * 8).get_legend().legend_handles
    assert len({key.get_color() for key in keys}) == len({key.get_marker() for key in keys}) == 8
