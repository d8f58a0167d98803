import re
import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import econkit as ek


def by_formula(frame):
    return ek.ols("y ~ x", frame)


def by_matrix(frame):
    return ek.ols_matrix(frame.y, frame[["x"]].assign(Intercept=1))


def by_arrays(frame):
    return ek.ols_matrix(frame.y.to_numpy(), np.column_stack([frame.x, np.ones(len(frame))]))


def slope(fit):
    return fit.params.drop("Intercept").item()


estimators = pytest.mark.parametrize("estimate", [by_formula, by_matrix, by_arrays])


@estimators
@pytest.mark.parametrize("column", ["y", "x"])
@pytest.mark.parametrize(
    "dtype", ["float64", "float32", "Float64", "Int8", "object", "string", "Sparse[float]"]
)
def test_missing_values_in_any_dtype(small, estimate, column, dtype):
    small[column] = small[column].where(small.index != 2).astype(dtype)
    fit = estimate(small)
    assert slope(fit) == pytest.approx(1.30797, abs=5e-6)
    assert list(fit.resid.index) == [0, 1, 3, 4, 5, 6, 7]
    assert "1 of 8 rows was dropped" in repr(fit)
    assert "1 of 8 rows was dropped" in fit._repr_html_()


@pytest.mark.parametrize("blank", [None, np.nan, pd.NA, pd.NaT, "", "  "])
@pytest.mark.parametrize("dtype", [object, "category"])
def test_a_missing_category_is_not_the_base(small, blank, dtype):
    gappy = small.assign(g=pd.Series(["a", "a", blank, *"baabb"], dtype=dtype))
    for formula in ["y ~ x + g", "y ~ x + C(g)", "y ~ x + I(g == 'a')"]:
        assert_allclose(ek.ols(formula, gappy).params, ek.ols(formula, small.drop(2)).params)


def test_only_the_columns_used_drop_rows(small):
    assert ek.ols("y ~ x", small.assign(z=np.nan)).nobs == 8
    assert ek.ols("y ~ I(z > 3)", small.assign(z=small.z.where(small.z < 9))).nobs == 7
    masked = np.ma.masked_equal(small.y.to_numpy(), 4)
    assert ek.ols_matrix(masked, small.x.to_numpy()).nobs == 7


@pytest.mark.parametrize("dtype", ["int8", "uint8", "Int8", "float16", "float32"])
def test_small_storage_types_do_not_overflow(small, dtype):
    ages = small.assign(age=pd.Series(range(20, 60, 5), dtype=dtype))
    fit = ek.ols("y ~ age + I(age**2)", ages)
    assert fit.params["I(age**2)"] == pytest.approx(0.00047619, abs=5e-9)
    assert_allclose(fit.predict(ages)["fit"], fit.fittedvalues)
    product = ek.ols("y ~ age + age:twin", ages.assign(twin=ages.age))
    assert_allclose(product.params, fit.params)


@estimators
@pytest.mark.parametrize("cell", [int, str, " {} ".format, "{:.1e}".format, Decimal])
def test_numbers_held_as_objects_or_text(small, estimate, cell):
    held = small.assign(x=pd.Series([cell(z) for z in small.z], dtype=object))
    assert estimate(held).params.iloc[1 if estimate is by_formula else 0] == pytest.approx(
        1.06767, abs=5e-6
    )


@estimators
def test_cells_that_are_not_numbers_are_named(small, refused, estimate):
    messy = small.assign(x=["2", "1", "n/a", "3", "7", "five", "6", "9"])
    refused(lambda: estimate(messy), "'n/a' in row 2", "'five' in row 5")
    refused(lambda: estimate(small.assign(x=[*range(7), np.inf])), "infinite in row 7")


@pytest.mark.parametrize(
    "pair",
    [
        *[["2,5", "1,5"], ["$2", "$1"], ["2%", "1%"], ["1,200", "3,400"], ["70 kg", "82 kg"]],
        ["2020-01-31", "2020-02-29"],
        list(pd.date_range("2020", periods=2)),
        list(pd.period_range("2020", periods=2, freq="Q")),
        list(pd.to_timedelta([1, 2], unit="D")),
        [1j, 2j],
    ],
    ids=str,
)
def test_quantities_never_become_dummies_unasked(small, refused, pair):
    refused(lambda: ek.ols("y ~ z", small.assign(z=pair * 4)), "not numbers", "C()")
    assert len(ek.ols("y ~ C(z)", small.assign(z=pair * 4)).params) == 2


@pytest.mark.parametrize("dtype", [bool, "boolean", object, str])
def test_true_and_false_are_one_and_zero(small, dtype):
    fit = ek.ols("y ~ d", small.assign(d=(small.g == "b").astype(dtype)))
    assert fit.params.to_dict() == pytest.approx({"Intercept": 6.25, "d": 3})


def test_spellings_of_a_category(small, refused):
    padded = small.assign(g=["a", "a ", " b", *"baabb"])
    assert ek.ols("y ~ g", padded).params.equals(ek.ols("y ~ g", small).params)
    refused(lambda: ek.ols("y ~ g", small.assign(g=list("aAbbaabb"))), "'a' and 'A'")
    bands = ek.ols("y ~ g", small.assign(g=["18-24", "65+"] * 4))
    assert list(bands.params.index) == ["Intercept", "g[T.65+]"]


def test_unused_categories_do_not_matter(small):
    small["g"] = pd.Categorical([*"aabbaab", "lost"], ["unused", "lost", "b", "a"])
    fit = ek.ols("y ~ g", small.assign(y=small.y.where(small.g != "lost")))
    assert list(fit.params.index) == ["Intercept", "g[T.a]"]


@pytest.mark.parametrize(
    "index",
    [
        [0] * 8,
        list("hgfedcba"),
        pd.date_range("2020", periods=8),
        pd.MultiIndex.from_product([[1, 2], [*"abcd"]]),
    ],
)
def test_the_index_does_not_matter(small, index):
    small["y"] = small.y.where(small.index != 2)
    moved = small.set_axis(index)
    fit = ek.ols("y ~ x", moved, vcov=ek.cluster(moved.g), weights=moved.z)
    assert fit.bse.equals(ek.ols("y ~ x", small, vcov=ek.cluster("g"), weights="z").bse)
    assert fit.resid.index.equals(moved.dropna().index)


@pytest.mark.parametrize("right", ["id", "C(number)", "C(tens):C(hundreds)"])
def test_an_id_is_refused_before_memory_is_spent(refused, right):
    number = np.arange(20_000) // 4
    frame = pd.DataFrame({"y": np.sin(number), "number": number, "id": [f"p{n}" for n in number]})
    frame = frame.assign(tens=number % 100, hundreds=number // 100)
    tracemalloc.start()
    refused(lambda: ek.ols(f"y ~ {right}", frame), "categories", "y ~ x | ")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20e6  # the dummies would take 800 MB


@pytest.mark.parametrize("dtype", ["float32", "float64"])  # ek.read widens Stata's floats
def test_a_relation_hidden_by_single_precision_is_refused(data, refused, dtype):
    parts = data.assign(total=data.z + data.w, rest=1 - data.w).select_dtypes("number")
    stored = parts.astype("float32").astype(dtype)
    refused(lambda: ek.ols("y ~ z + x + w + total", stored), "total = z + w", "MLR.3")
    refused(lambda: ek.ols("y ~ w + rest", stored), "rest = Intercept - w")
    refused(lambda: ek.iv("y ~ z + w + total + [x ~ q1]", stored), "total = z + w")


def test_a_badly_conditioned_model_in_single_precision_is_still_fitted(data):
    stored = data.assign(t=(data.z + 2000).astype("float32"))
    centred = ek.ols("y ~ t + I(t**2)", stored.assign(t=stored.t - 2000))
    assert ek.ols("y ~ t + I(t**2)", stored).rsquared == pytest.approx(centred.rsquared)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("condition", ["v > 1.1", "v == 1.1", "v <= 1.1", "0.7 > v", "v != 0.7"])
def test_a_condition_sees_single_precision_as_it_was_typed(small, dtype, condition):
    typed = small.assign(v=[0.5, 0.7, 1.1, 2.2] * 2)
    fit = ek.ols(f"y ~ I({condition})", typed.astype({"v": "float32"}).astype({"v": dtype}))
    assert fit.X.iloc[:, 1].to_list() == typed.eval(condition).to_list()


@pytest.mark.parametrize("mark", ["nan", "NaN", "<NA>"])
@pytest.mark.parametrize("name", ["z", "g"])
def test_a_missing_value_that_became_text_is_still_missing(small, name, mark):
    text = small.assign(**{name: small[name].astype(str).mask(small.index == 2, mark)})
    expected = ek.ols(f"y ~ {name}", small.drop(index=2)).params
    assert ek.ols(f"y ~ {name}", text).params.to_dict() == pytest.approx(expected.to_dict())


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("y ~ I((g == 'A') | (x > 6))", "never 'A' in the rows used. Use one of its categories"),
        ("I(g != 'c') ~ x", "never 'c'"),
        ("y ~ I(g > 'a')", "in pandas first"),
        ("y ~ I(x > 2 and z < 5)", "(x > 1) & (z < 5)"),
        ("y ~ x + x²", "I(x**2)"),
    ],
)
def test_a_slip_in_a_term_is_named(small, refused, formula, words):
    refused(lambda: ek.ols(formula, small), words)


def test_a_name_that_is_not_a_column_is_explained(small, refused):
    refused(lambda: ek.ols("y ~ x", small.set_index("x")), "reset_index")
    refused(lambda: ek.ols("y ~ x", small, weights="1/z"), '1 / data["x"]')
    named = small.assign(**{"1/z": 1 / small.z})
    assert ek.ols("y ~ x", named, weights="1/z").weights.to_list() == named["1/z"].to_list()


def test_the_kind_of_space_makes_no_new_category(small):
    cities = small.assign(g=["New York", "New\N{NO-BREAK SPACE}York", "Rome", "Rome"] * 2)
    for term in ("g", "I(g != 'New  York')"):
        assert ek.ols(f"y ~ {term}", cities).params.to_list() == pytest.approx([6.25, 3])


def test_the_line_offered_for_words_among_numbers_works_and_spares_real_values():
    data = pd.DataFrame({"y": [1, 3, 2, 5, 4], "pay": ["1", "-", "4", "never", "2"]})
    with pytest.raises(ek.EconkitError) as refusal:
        ek.ols("y ~ pay", data)
    exec(
        re.search(r"data\[.*\)", str(refusal.value).split(", after")[0])[0],
        {"data": data, "pd": pd},
    )
    assert ek.ols("y ~ pay", data).nobs == 3
    with pytest.raises(ek.EconkitError) as refusal:
        ek.ols("y ~ pay", data.assign(pay=["1", "-", "1,200", "3", "2"]))
    assert "coerce" not in str(refusal.value)


def test_a_heavy_loss_of_rows_names_its_columns_on_the_screen_only():
    data = ek.load("wagepan")
    data["region"] = data["nr"].where(data["year"] < 1982)
    data.loc[5, "union"] = np.nan
    fit = ek.ols("lwage ~ union | nr", data, vcov=ek.cluster("region"))
    remark = "missing for 'region' in 3,270 and 'union' in 1."
    assert remark in " ".join(repr(ek.compare([fit])).split())
    assert "3,270 and" not in fit.summary().to_latex()
    assert not ek.ols("lwage ~ union", data).remarks()
