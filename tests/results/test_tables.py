import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import econkit as ek
from econkit.results import comparison
from econkit.results.table import fixed, on_scale


def row(table, name):
    return next(line.split()[1:] for line in str(table).splitlines() if line.startswith(f"{name} "))


def test_a_row_shows_the_numbers_of_the_fit(small):
    # By hand: the slope is 29/21, with a standard error of 0.21274, and t(6) is 2.4469.
    fit = ek.ols("y ~ x", small)
    assert row(fit, "x") == ["1.3810", "0.2127", "6.49", "<0.001", "0.8604", "1.9015"]
    assert "R² = 0.8754" in repr(fit)
    assert "Intercept" not in str(fit.summary(terms=["x"]))


@pytest.mark.parametrize(
    ("vcov", "words"),
    [
        ("classical", "classical"),
        ("hc3", "robust (HC3)"),
        (ek.cluster("firm"), "clustered by firm (25 clusters)"),
        (ek.hac(4), "Newey-West HAC (4 lags)"),
    ],
)
def test_every_table_states_its_errors_and_dropped_rows(data, vcov, words):
    fit = ek.ols("y ~ x", data.assign(x=data.x.shift(2)), vcov=vcov)
    both = ek.compare([fit])
    for text in (repr(fit), fit._repr_html_(), str(both), both.to_html(), both.to_latex()):
        assert words in text
    assert "2 of 120 rows were dropped" in repr(fit)
    assert row(both, "Rows dropped") == ["dropped", "2"]


def test_notes(small):
    assert "Uncentred R²" in repr(ek.ols("y ~ x - 1", small))
    near = ek.ols("y ~ x + z", small.assign(z=small.x + 1e-4 * small.z))
    assert re.search(r"Near-perfect collinearity.*x\sand\sz", repr(near), re.DOTALL)
    assert "Near-perfect" in str(ek.compare([near]))
    assert "collinearity" not in repr(ek.ols("y ~ x + z", small))


def test_rounding_error_is_never_printed(data):
    def tables(frame):
        centred = frame[["y", "x", "z"]] - frame[["y", "x", "z"]].mean()
        fits = [
            ek.ols("y ~ x", centred),
            ek.ols("e ~ x + z", frame.assign(e=ek.ols("y ~ x + z", frame).resid)),
            ek.ols("exact ~ x + z", frame.assign(exact=frame.x / 3), vcov="HC1"),
            ek.ols("y ~ b", frame, vcov=ek.cluster("b")),
        ]
        return "\n".join([*map(repr, fits), str(ek.compare(fits)), repr(fits[1].test("x"))])

    text = tables(data)
    assert text == tables(data[::-1]) == tables(data.sample(frac=1, random_state=0))
    assert not re.search(r"\de-\d|-0\.0+\b|nan|inf", text)


def test_number_formats():
    assert fixed(-1e-17, 3) == "0.000"
    assert fixed(np.nextafter(0.03125, 1), 4) == fixed(np.nextafter(0.03125, 0), 4)
    assert on_scale(-0.0061299, 0.000903) == "-0.006130"
    assert on_scale(-11863.903, 7456.6) == "-11,863.90"
    assert on_scale(1.59832e-8, 2.5e-9) == "1.5983e-08"


def test_compare(data, refused):
    short, long = ek.ols("y ~ I(x**2)", data), ek.ols("y ~ I(x ** 2) + z", data)
    table = ek.compare({"short": short, "long": long})
    assert row(table, "z") == [f"{long.params['z']:.4f}***"]
    assert len(row(table, "x²")) == 2
    assert f"({long.bse['z']:.4f})" in table.to_latex()
    assert "***" not in str(ek.compare([short, long], stars=False))
    assert "Intercept" not in str(ek.compare([short, long], terms=["z"]))
    refused(lambda: ek.compare([short], terms=["z"]), "'z'")
    refused(lambda: ek.compare(short), "by name")


def test_names_stay_text(small):
    name = r"<b>R&D_$ \input{x} 5% #1 ~^"
    frame = small.assign(g=small.g.replace({"a": "!", "b": name})).rename(columns={"y": name})
    fit = ek.ols(f"`{name}` ~ g", frame)
    table = ek.compare({name: fit})
    for html in (fit._repr_html_(), table._repr_html_()):
        assert "<b>R" not in html and "&lt;b&gt;R&amp;D" in html
        assert "color" not in html
    latex = r"$<$b$>$R\&D\_\$ \textbackslash{}input\{x\} 5\% \#1 \textasciitilde{}"
    assert table.to_latex().count(latex) == 3


def test_latex_spells_out_what_pdflatex_cannot_read(data):
    fit = ek.iv("y ~ `Δz≥0` + [x ~ q1 + q2]", data.rename(columns={"z": "Δz≥0"}))
    for latex in (fit.summary().to_latex(), ek.compare([fit]).to_latex()):
        assert latex.isascii()
        assert r"$\Delta$z$\geq$0" in latex


def test_one_estimate_is_printed_alike_under_each_kind_of_standard_error():
    fit = ek.ols("price ~ lotsize + sqrft + bdrms", ek.load("hprice1"))
    table = str(ek.compare([fit, fit.with_vcov("HC3")], terms="bdrms", stars=False))
    assert table.count("13.8525") == 2


def with_t(t, T=2000):
    """A fit whose slope has exactly this t statistic."""
    x, e = np.resize([1.0, -1], T), np.resize([1.0, 1, -1, -1], T)
    return ek.ols("y ~ x", pd.DataFrame({"x": x, "y": t / np.sqrt(T - 2) * x + e}))


@pytest.mark.parametrize(("level", "stars"), [(0.1, 1), (0.05, 2), (0.01, 3)])
def test_each_star_begins_where_the_legend_says(level, stars):
    t = stats.t.isf(level / 2, 1998)
    table = ek.compare([with_t(0.999 * t), with_t(1.001 * t)])
    assert [cell.count("*") for cell in row(table, "x")] == [stars - 1, stars]
    assert f" {'*' * stars} p < {level}" in table.notes[0]


def test_the_legend_follows_the_thresholds(monkeypatch):
    monkeypatch.setattr(comparison, "STARS", (0.05, 0.001))
    assert ek.compare([with_t(3)]).notes[0].endswith(". * p < 0.05, ** p < 0.001.")


@pytest.mark.parametrize("G", [19, 20])
def test_fewer_than_twenty_clusters_are_noted_in_every_table(data, G):
    fit = ek.ols("y ~ x", data, vcov=ek.cluster(np.arange(120) % G))
    for table in (fit, ek.compare([fit]), ek.bootstrap(fit, 20)):
        assert ("fewer than 20 clusters" in repr(table)) == (G < 20)


@pytest.mark.parametrize("factor", [990, 1010])
def test_variance_inflation_over_a_thousand_is_noted(factor):
    x, other = np.resize([1.0, -1], 40), np.resize([1.0, 1, -1, -1], 40)
    frame = pd.DataFrame({"x": x, "z": np.sqrt(factor - 1) * x + other, "y": np.arange(40)})
    assert ("collinearity" in repr(ek.ols("y ~ x + z", frame))) == (factor > 1000)


def test_one_term_has_one_row_however_it_is_written(data):
    formulas = ["y ~ a * I(x**2) + z:v", "y ~ I(x ** 2) * a + v : z"]
    table = ek.compare([ek.ols(formula, data) for formula in formulas])
    assert len(table.blocks[0]) == 2 * 7 and all(all(cells[1:]) for cells in table.blocks[0])
    assert len(ek.compare([ek.ols(formulas[0], data)], terms="v:z").blocks[0]) == 2


def test_dummies_with_unlike_bases_never_share_a_row(data):
    fits = {"all": data, "some": data[data.a != "north"]}
    table = ek.compare({name: ek.ols("y ~ a * x", frame) for name, frame in fits.items()})
    filled = {name: list(map(bool, cells)) for name, *cells in table.blocks[0]}
    for term in ("a = west", "(a = west) × x"):
        assert filled[f"{term} (base north)"] == [True, False]
        assert filled[f"{term} (base south)"] == [False, True]
    assert "The base of a is north in all and south in some" in table.notes[1]
    chosen = ek.compare([ek.ols(f"y ~ {term}", data) for term in ("a", "C(a, base='west')")])
    assert "north in (1) and west in (2)" in chosen.notes[1]


def test_a_long_phrase_does_not_widen_a_column_in_the_notebook(data):
    fit = ek.ols("y ~ x", data)
    html = ek.compare([fit, fit.with_vcov(ek.cluster("firm", "a"))])._repr_html_()
    assert "clustered by firm and a (25 and 3 clusters)" in html
    assert max(map(float, re.findall(r";width:([\d.]+)em", html))) < 14


def test_many_models_scroll_so_that_none_wraps_under_another(small):
    fit = ek.ols("y ~ x", small)
    few, many = (ek.compare([fit] * n)._repr_html_() for n in (3, 9))
    assert "inline-block" in few and "overflow-x" not in few
    assert "inline-block" not in many and "overflow-x:auto" in many


def test_a_caution_names_its_columns_only_if_it_spares_some():
    few = ek.ols("lwage ~ union", ek.load("wagepan"), vcov=ek.cluster("year"))
    assert ek.compare([few, few]).notes[-1].startswith("With fewer than 20")
    assert ek.compare([few.with_vcov("HC1"), few]).notes[-1].startswith("(2): With fewer")
