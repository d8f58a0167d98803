"""What statistical offices put in their files: flags after numbers, and groups among countries."""

import re

import numpy as np
import pandas as pd
import pytest

import econkit as ek


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["12.3 p", "4.5", ":"], [12.3, 4.5, np.nan]),
        (["12.3 p", "-4.5 bep", ": c"], [12.3, -4.5, np.nan]),
        (["123 p", "45 e", "1 204 b"], [123, 45, 1204]),
        (["1.5*", "2.5**", "3.1 (e)"], [1.5, 2.5, 3.1]),
        (["60.2 [p]", "[x]", "-"], [60.2, np.nan, np.nan]),
    ],
)
def test_flagged_numbers_are_never_dummies_and_the_advice_works(tmp_path, cells, numbers):
    pd.DataFrame({"y": np.sin(range(30)), "rate": cells * 10}).to_csv(
        file := tmp_path / "eurostat.tsv", sep="\t", index=False
    )
    data = ek.read(file)
    for formula in "y ~ rate", "rate ~ y":
        with pytest.raises(ek.EconkitError, match="may be a flag") as refusal:
            ek.ols(formula, data)
    advice = re.search(r"pd\.to_numeric.*True\)\)", str(refusal.value))[0]
    np.testing.assert_array_equal(eval(advice), numbers * 10)
    assert [row[0] for row in ek.describe(data).blocks[0]] == ["y"]


@pytest.mark.parametrize("cells", [["1 no", "2 yes"], ["18 to 24", "25 to 34"], ["1a", "2b"]])
def test_categories_that_begin_with_a_digit_stay_categories(cells):
    data = pd.DataFrame({"y": np.sin(range(20)), "g": cells * 10})
    assert ek.ols("y ~ g", data).names == ("Intercept", f"g[T.{cells[1]}]")


def test_groups_among_the_countries_are_pointed_out():
    names = ["Chad", "Euro area", "France", "Peru", "Spain", "Togo", "World"]
    data = pd.DataFrame({"country": names, "x": range(7), "y": np.sin(range(7))})
    fit = ek.ols("y ~ x", data)
    for shown in fit, ek.compare([fit, fit]), ek.describe(data.set_index("country")):
        assert repr(shown).count("The rows include Euro area and World") == 1
    assert "World" not in fit.summary().to_latex()
    unused = data.assign(y=data.y.mask(data.country.isin(["Euro area", "World"])))
    grouped = data.assign(country=["Euro area", "Other"] * 3 + ["Other"])
    assert not any("rows include" in repr(ek.ols("y ~ x", d)) for d in (unused, grouped))


def test_the_repeats_of_one_word_do_not_hide_another():
    data = pd.DataFrame({"y": range(22), "start": ["2014", *["never"] * 20, "pending"]})
    with pytest.raises(ek.EconkitError, match=r"'never' in row 1 and 'pending' in row 21\."):
        ek.ols("start ~ y", data)
