"""Terms in ordinary notation, labels, and the options of compare."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from matplotlib.figure import Figure

import econkit as ek


def names(table):
    return [row[0] for row in table.blocks[0] if row[0]]


def rows(table):
    return {row[0]: list(row[1:]) for block in table.blocks for row in block}


@pytest.mark.parametrize(
    ("term", "shown"),
    [
        ("I(x**2)", "x²"),
        ("I((x - 1)**12 / 100)", "(x − 1)¹²/100"),
        ("I(w**0.5)", "w^0.5"),
        ("z:x", "z:x"),
        ("z:I(x - 17)", "z × (x − 17)"),
        ("I((x > 0) & (z <= 1))", "(x > 0) and (z ≤ 1)"),
        ("I(a == 'north'):x", "(a = north) × x"),
        ("np.log(I(w + 1))", "log(w + 1)"),
        ("C(b, base='m')", "b = f"),
        ("I(`pay: net`**2)", "(pay: net)²"),
        ("log(`pay: net`)", "log(pay: net)"),
        ("`pay: net`:z", "pay: net × z"),
        ("`size [m]`", "size [m]"),
        ("`price(a-b)`", "price(a-b)"),
        ("`Intercept`", "Intercept (column)"),
        ("hour", "hour = 9:30]"),
    ],
)
def test_a_term_is_shown_in_ordinary_notation(data, term, shown):
    odd = dict.fromkeys(["pay: net", "size [m]", "price(a-b)", "Intercept"], data.w)
    fit = ek.ols(f"y ~ {term}", data.assign(**odd, hour=data.b.map({"f": "1 am", "m": "9:30]"})))
    assert names(fit.summary()) == names(ek.compare([fit])) == ["Intercept", shown]


def test_no_formula_notation_is_left_in_titles_notes_or_plots(data):
    data = data.rename(columns={"q2": "q 2", "y": "y: z"})
    two = ek.iv("I(`y: z`/10) ~ C(a) + [I(x**3) ~ I(q1**2):v + sin(`q 2`)] | firm:b", data)
    near = ek.ols("I(`y: z`/10) ~ I(x**2) + I(x**2 + z/1e4)", data)
    one = ek.ols("I(`y: z`/10) ~ I(`q 2`**2)", data)
    logit = ek.logit("I(`y: z` > 1) ~ I(`q 2`**2) + C(a)", data)
    shown = [two, near, logit.margins(), ek.bootstrap(near, 9), ek.compare([two, near, logit])]
    texts = [repr(table) for table in shown]
    for ax in (
        ek.plot.coefficients([two, near]),
        ek.plot.fitted_line(one),
        ek.plot.residuals(one),
        ek.plot.residuals(near, against="I(x**2)"),
        ek.plot.added_variable(near, "I(x**2)"),
    ):
        texts += [ax.get_xlabel(), ax.get_ylabel(), *(t.get_text() for t in ax.get_yticklabels())]
    assert not re.findall(r"`|\b[IC]\(|\[T\.|\w\*\*\d", "\n".join(texts))
    assert "Near-perfect" in texts[1] and "I(x**2)" in near.params
    assert ek.ols("`y: z` ~ x", data).summary().title == "OLS regression of y: z"


def test_a_name_copied_from_a_table_leads_to_the_real_one(data, refused):
    fit = ek.ols("y ~ x + I(x**2) + a", data)
    refused(lambda: fit.params["x²"], "'I(x**2)'")
    refused(lambda: fit.test("x² = 0"), "'I(x**2)'")
    refused(lambda: fit.summary("a = west"), "'a[T.west]'")


def test_labels_reach_every_place_where_a_variable_appears(data):
    fit = ek.ols("log(w) ~ x * b + I(x**2) + I(z ** 2)", data, vcov=ek.cluster("firm"))
    labels = {"x": "Age", "b": "Sex", "w": "Pay", "I(z**2)": "Curve", "firm": "plant", "no": "?"}
    expected = ["Intercept", "Age", "Sex = m", "Age²", "Curve", "Age × (Sex = m)"]
    for table in (ek.compare([fit], labels=labels), fit.summary(labels=labels, title="Pay")):
        assert names(table) == expected
        words = " ".join(str(table).split())
        assert all(w in words for w in ("log(Pay)", "OLS", "by plant (25", "base of Sex is f"))


def test_no_two_terms_read_alike(data):
    fit = ek.ols("y ~ x + z + I(x**2) + `x²`", data.assign(**{"x²": data.v}))
    labels = {"x": "Age", "z": "Age"}
    assert names(ek.compare([fit], ["x", "z"], labels=labels)) == ["Age (x)", "Age (z)"]
    assert names(ek.compare([fit])) == names(fit.summary()) == ["Intercept", *"xz", "x²", "x² (2)"]
    assert rows(ek.compare([fit], "x²", False))["x²"] == [f"{fit.params['x²']:.4f}"]


def test_digits_and_title(data, refused):
    fit = ek.ols("y ~ x + I(1000 * z)", data)
    table = ek.compare([fit], stars=False, digits=2, title="Results")
    cells = rows(table)
    assert cells["x"] == [f"{fit.params['x']:.2f}"] and cells["R²"] == [f"{fit.rsquared:.2f}"]
    assert cells["1000 × z"] == [f"{fit.params.iloc[2]:.4f}"]  # two decimals would show 0.00
    assert cells["Observations"] == ["120"] and str(table).startswith("Results\n")
    refused(lambda: ek.compare([fit], digits=-1), "digits")
    refused(lambda: ek.compare([fit], labels=["x"]), "labels")


def test_each_set_of_effects_has_a_row(data):
    fits = [ek.ols(f"y ~ x {effects}", data) for effects in ("", "| firm", "| a:b + firm", "| b:a")]
    cells = rows(ek.compare(fits, labels={"firm": "Firm"}))
    assert cells["Firm fixed effects"] == ["No", "Yes", "Yes", "No"]
    assert cells["b:a fixed effects"] == ["No", "No", "Yes", "Yes"]


def test_statsmodels_results_share_rows_with_ours(data):
    data = data.assign(year=1980.0 + data.firm % 3, x=data.x.shift()).rename(columns={"z": "z z"})
    ours = ek.ols("y ~ log(w) + I(x**2) + a:x + x + C(year) + `z z`", data, vcov="HC1")
    formula = "y ~ np.log(w) + I(x ** 2) + x + x:C(a) + C(year) + Q('z z')"
    theirs = smf.ols(formula, data).fit(cov_type="HC1", use_t=True)
    table = ek.compare([ours, theirs])
    assert len(names(table)) == len(ours.params)
    assert all(row[1] == row[2] for block in table.blocks for row in block)


def test_other_statsmodels_results(data, refused):
    d, X = (data.y > 1).astype(int), sm.add_constant(data[["x"]])
    fits = [ek.logit("d ~ x", data.assign(d=d)), sm.Logit(d, X).fit(disp=0)]
    table = ek.compare(fits)
    assert all(row[1] == row[2] for row in table.blocks[0])
    assert rows(table)["Pseudo-R²"][0] == rows(table)["Pseudo-R²"][1]
    assert names(ek.compare([sm.OLS(np.array(d), np.array(X)).fit()])) == ["Intercept", "x1"]
    assert "Poisson" in str(ek.compare([sm.GLM(d, X, sm.families.Poisson()).fit()]))
    with pytest.warns(Warning, match="converge"):
        assert "did not converge" in str(ek.compare([sm.Logit(d, X).fit(disp=0, maxiter=1)]))
    refused(lambda: ek.compare({"unfitted": sm.OLS(d, X)}), "unfitted", ".fit()")


def test_marginal_effects_stand_beside_a_linear_model(data):
    data = data.assign(d=data.y > 1)
    margins = ek.probit("d ~ x + a", data).margins()
    cells = rows(ek.compare([ek.ols("d ~ x + a", data), margins], stars=False, digits=3))
    assert cells["a = west"][1] == f"{margins.params['a[T.west]']:.3f}"
    assert cells["Estimator"] == ["OLS", "Probit, average marginal effects"]


@pytest.mark.parametrize(
    ("term", "shown"),
    [
        ("lag(x, 2)", "FDI (%), t−2"),
        ("lag(x,-1)", "FDI (%), t+1"),
        ("diff(x)", "Δ FDI (%)"),
        ("diff(x, 4)", "Δ₄ FDI (%)"),
        ("lag(diff(x))", "Δ FDI (%), t−1"),
        ("diff(lag(x))", "Δ FDI (%), t−1"),
        ("np.log(`g d p`)", "log GDP (US$)"),
        ("diff(log(`g d p`))", "Δ log GDP (US$)"),
        ("log(lag(`g d p`))", "log GDP (US$), t−1"),
        ("lag(log(w))", "Log pay, t−1"),
        ("lag(x + z)", "(FDI (%) + Aid), t−1"),
        ("log(w / `g d p`)", "log(w/GDP (US$))"),
        ("I(lag(x)**2)", "(FDI (%), t−1)²"),
        ("z:lag(x)", "Aid × (FDI (%), t−1)"),
        ("diff(z):diff(x)", "Δ Aid × Δ FDI (%)"),
        ("lag(z)", "Last year's aid"),
        ("lag(v, 2)", "lag(v, 2)"),
    ],
)
def test_a_labelled_lag_reads_as_people_write_it(data, term, shown):
    data = data.assign(t=range(len(data)), **{"g d p": data.w + 1})
    labels = {"x": "FDI (%)", "z": "Aid", "g d p": "GDP (US$)", "log(w)": "Log pay"}
    labels["lag(z)"] = "Last year's aid"
    fit = ek.ols(f"y ~ {term}", data, time="t")
    assert names(ek.compare([fit], labels=labels)) == ["Intercept", shown]
    ax = ek.plot.coefficients(fit, ax=Figure().subplots(), labels=labels)
    assert ax.get_yticklabels()[0].get_text() == shown


def test_labelled_lags_reach_titles_and_notes(data):
    data = data.assign(t=range(len(data)), z=data.x + data.z / 1e4)
    fit = ek.ols("diff(y) ~ lag(x) + lag(z)", data, time="t")
    text = str(fit.summary(labels={"y": "Pay", "x": "FDI", "z": "Aid"}))
    assert "of Δ Pay" in text and "Near-perfect" in text and "lag(" not in text
