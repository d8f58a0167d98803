import numpy as np
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import econkit as ek


@pytest.fixture
def fit(data):
    return ek.ols("y ~ x * z + I(x**2) + a", data)


@pytest.mark.parametrize("kind", ["classical", "HC3"])
@pytest.mark.parametrize("null", ["x = 1", "2*x + z/3 = 1 - v", "x = 1, z = -1", "x = z = v"])
def test_wald_tests_agree_with_statsmodels(data, kind, null):
    ours = ek.ols("y ~ x + z + v", data, vcov=kind).test(null)
    cov_type = kind.replace("classical", "nonrobust")
    theirs = smf.ols("y ~ x + z + v", data).fit(cov_type=cov_type, use_t=True)
    test = theirs.t_test(null) if ours.distribution == "t" else theirs.f_test(null)
    assert_allclose([ours.statistic, ours.pvalue], np.append(test.statistic, test.pvalue))


def test_f_compares_the_two_sums_of_squares(data, fit):
    restricted = ek.ols("y ~ x + z + a", data)
    test = fit.test(["I(x**2) = 0", "x:z = 0"])
    assert test.statistic == pytest.approx((restricted.ssr - fit.ssr) / 2 / fit.sigma2)
    assert test.critical_value(0.01) == pytest.approx(stats.f.isf(0.01, 2, fit.df_resid))
    assert fit.test("`Intercept`").statistic == pytest.approx(fit.tvalues["Intercept"])
    assert "H₀: I(x**2) = 0, x:z = 0" in repr(test)
    for spelling in ["I(x ** 2), z : x", "(I(x**2)=0), (x:z==0)", "I(x**2) = x:z = 0"]:
        assert fit.test(spelling).statistic == pytest.approx(test.statistic)


@pytest.mark.parametrize("term", ["Intercept", "x", "I(x**2)", "x:z", "a[T.west]"])
def test_one_sided_tests(fit, term):
    t, law = fit.tvalues[term], stats.t(fit.df_resid)
    greater, less = (fit.test(f"{term} = 0", alternative=side) for side in ("greater", "less"))
    assert_allclose([greater.statistic, greater.pvalue, less.pvalue], [t, law.sf(t), law.cdf(t)])
    assert_allclose([less.critical_value(), greater.critical_value()], law.ppf([0.05, 0.95]))
    assert f"H₁: {term} > 0" in repr(greater)


@pytest.mark.parametrize(
    ("null", "phrase"),
    [
        ("x > 0", 'alternative="greater"'),
        ("x * z = 0", "a:b"),
        ("x**2 = 0", "I(x**2)"),
        ("x / z = 1", "fit.delta"),
        ("I(z**2) = 0", "no term 'I(z**2)'"),
        ("X = 0", "Did you mean 'x'"),
        ("2 * a = 0", "a[T.south]"),
        ("x = 0, 2*x = 0", "repeats"),
        ("x = 0, z = 0, x + z = 1", "contradicts"),
        ("x = x", "no coefficient"),
        ("", "empty"),
        (np.eye(2), "as text"),
    ],
)
def test_bad_hypotheses(fit, refused, null, phrase):
    refused(lambda: fit.test(null), phrase)


def test_tests_that_do_not_exist(small, fit, refused):
    refused(lambda: fit.test("x, z", alternative="less"), "no direction")
    refused(lambda: fit.test("x", alternative="larger"), "'greater'")
    refused(lambda: fit.with_vcov(ek.cluster("b")).test("x, z"), "2 clusters", "singular")
    refused(lambda: ek.ols("y ~ x + z", small.assign(y=small.x / 10)).test("z"), "exact")


def test_the_delta_method_against_gradients_by_hand(fit, refused):
    fit = fit.with_vcov("HC1")
    b, c = fit.params["x"], fit.params["I(x**2)"]
    V = fit.cov_params().loc[["x", "I(x**2)"], ["x", "I(x**2)"]].to_numpy()
    for function, value, g in [
        ("-x / (2 * I(x**2))", -b / (2 * c), [-1 / (2 * c), b / (2 * c**2)]),
        ("100 * (exp(x) - 1)", 100 * np.expm1(b), [100 * np.exp(b), 0]),
        ("log(x) + I(x**2)**2", np.log(b) + c**2, [1 / b, 2 * c]),
    ]:
        result = fit.delta(function)
        assert_allclose([result.estimate, result.se], [value, np.sqrt(g @ V @ g)], rtol=1e-12)
    linear = fit.delta("z", alpha=0.1)
    assert_allclose([linear.lower, linear.upper], fit.conf_int(0.1).loc["z"])
    refused(lambda: fit.delta("log(z)"), "undefined")
    refused(lambda: fit.delta("abs(z)"), "Cannot use")


@pytest.mark.parametrize("formula", ["lwage ~ educ", "lwage ~ educ + exper", "lwage ~ educ - 1"])
@pytest.mark.parametrize(("vcov", "cov_type"), [("classical", "nonrobust"), ("HC1", "HC1")])
def test_the_overall_f_is_that_of_statsmodels(formula, vcov, cov_type):
    wages = ek.load("wage1")
    ours, theirs = ek.ols(formula, wages, vcov), smf.ols(formula, wages).fit(cov_type=cov_type)
    expected = pytest.approx([theirs.fvalue, theirs.f_pvalue], rel=1e-6, abs=0)
    assert [ours.fvalue, ours.f_pvalue] == expected


@pytest.mark.parametrize(("model", "formula"), [(ek.ols, "wage ~ 1"), (ek.logit, "female ~ educ")])
def test_a_fit_with_no_overall_f_points_to_its_tests(model, formula):
    with pytest.raises(ek.EconkitError, match=r"fit\.test"):
        _ = model(formula, ek.load("wage1")).fvalue
