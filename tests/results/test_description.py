import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from scipy import stats
from statsmodels.stats.oneway import anova_oneway

import econkit as ek

pytestmark = pytest.mark.filterwarnings("error")


def values(row):
    return [cell.value for cell in row[1:] if cell]


def test_the_statistics_are_those_of_pandas(data):
    data = data.assign(x=data.x.shift(3))[["x", "w", "firm"]]
    expected = data.describe().loc[["count", "mean", "std", "min", "50%", "max"]]
    for row in ek.describe(data).blocks[0]:
        assert values(row) == pytest.approx(expected[row[0]].tolist())


def test_each_kind_of_column():
    frame = pd.DataFrame(
        {
            "sex": ["f", "m ", None, "m"] * 6,
            "text": ["1", "2", "", "3"] * 6,
            "owner": pd.array([True, False, None, True] * 6),
            "grade": pd.Categorical([2, 1, 1, 1] * 6),
            "same": 0.1,
            "id": [f"p{i}" for i in range(24)],
            "day": pd.date_range("2024-01-01", periods=24),
            "empty": np.nan,
        }
    )
    table = ek.describe(frame, labels={"sex": "Sex"}, digits=2, title="Sample")
    assert [row[:3] for row in table.blocks[0]] == [
        ("Sex = f", "18", "0.33"),
        ("Sex = m", "18", "0.67"),
        ("text", "18", "2.00"),
        ("owner", "18", "0.67"),
        ("grade = 1", "24", "0.75"),
        ("grade = 2", "24", "0.25"),
        ("same", "24", "0.10"),
    ]
    assert table.blocks[0][-1][3] == "0.00"
    assert "id, day and empty" in table.remarks[-1] and table.title == "Sample"


def test_balance_of_two_groups_is_welchs_t_test(data):
    data = data.assign(y=data.y.shift(2), b=data.b.shift(-1))
    table = ek.describe(data[["y", "b"]], by="b")
    f, m = (data.y[data.b == group].dropna() for group in "fm")
    test, gap = stats.ttest_ind(m, f, equal_var=False), m.mean() - f.mean()
    assert table.header == ("", "b = f", "b = m", "Difference", "p")
    assert values(table.blocks[0][0]) == pytest.approx([f.mean(), m.mean(), gap, test.pvalue])
    assert values(table.blocks[0][1]) == pytest.approx([f.std(), m.std(), gap / test.statistic])
    assert values(table.blocks[1][0]) == data.b.value_counts().sort_index().tolist()
    assert f"y ({len(f)} and {len(m)})" in " ".join(table.notes)
    assert "b is missing: 1." in " ".join(table.notes)


def test_balance_of_several_groups_is_welchs_f_test(data):
    row = ek.describe(data[["y", "a"]], by="a").blocks[0][0]
    assert row[-1].value == pytest.approx(anova_oneway(data.y, data.a, use_var="unequal").pvalue)


def test_what_cannot_be_tested_has_no_p_value():
    frame = pd.DataFrame({"g": [0, 0, 1, 1], "same": 0.1, "once": [1, 2, 3, None]})
    frame["never"] = [1, 2, None, None]
    assert [row[-1] for row in ek.describe(frame, by="g").blocks[0][::2]] == ["n/a"] * 3


def test_refusals(data, refused):
    refused(lambda: ek.describe(data, by="frim"), "'firm'")
    refused(lambda: ek.describe(data, by="x"), "'x'", "120")
    refused(lambda: ek.describe(data, by=["a"]), "one column")
    refused(lambda: ek.describe(data[:0]), "no numbers")
    refused(lambda: ek.describe(data.assign(x=np.inf)), "'x' is infinite")
    refused(lambda: ek.describe([1, 2]), "DataFrame")


def test_years_have_no_comma_though_other_thousands_do(tmp_path):
    frame = pd.DataFrame({"born": [2013, 2014, 2016, 2017], "pay": [900, 2000, 2100, 3000]})
    table = ek.describe(frame)
    assert [row[2] for row in table.blocks[0]] == ["2015.00", "2,000.00"]
    balance = ek.describe(frame.assign(d=[0, 0, 1, 1]), by="d")
    assert balance.blocks[0][0][1:4] == ("2013.50", "2016.50", "3.00")
    table.save(tmp_path / "table.xlsx")
    sheet = load_workbook(tmp_path / "table.xlsx").active
    assert [sheet[at].number_format for at in ("C3", "C4")] == ["0.00", "#,##0.00"]
