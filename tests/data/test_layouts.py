"""Files as they are downloaded: the table is found, and no observation is lost or made up."""

import re
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import econkit as ek
from econkit.data import textbook, workbooks

WAGES = ek.load("wage1")
TABLE = "year,output\n" + "".join(f"{1990 + t},{t * 37 % 23}.25\n" for t in range(12))
ISLANDS = "country,gdp\nAruba,3.1\nJamaica,15.7\nBarbados,5.2\nHaiti,14.3\n"


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, **options):
        (tmp_path / "data.csv").write_text(content, encoding="utf-8")
        return ek.read(tmp_path / "data.csv", **options)

    return save_and_read


def follow_the_advice(read, content, message):
    with pytest.raises(ek.EconkitError, match=message) as refusal:
        read(content)
    return read(content, rows=re.search(r'rows="(.*?)"', str(refusal.value))[1])


@pytest.mark.parametrize("statistic", ["sum", "mean"])
@pytest.mark.parametrize("label", [None, "", "Sum", "Mittelwert"])
@pytest.mark.parametrize("place", ["first", "last"])
@pytest.mark.parametrize("digits", [2, 12])
def test_a_summary_row_is_known_by_its_numbers(read, statistic, label, place, digits):
    data = WAGES[["wage", "educ", "exper"]].round(2)
    summary = data.agg([statistic]).round(digits)
    if label is not None:
        data, summary = data.assign(who="worker").iloc[:, ::-1], summary.assign(who=label)
    both = pd.concat([summary[list(data)], data] if place == "first" else [data, summary])
    row = 2 if place == "first" else 528
    found = follow_the_advice(read, both.to_csv(index=False), f"row {row} is a total")
    assert ek.ols("wage ~ educ", found).params["educ"] == pytest.approx(0.541, abs=5e-4)
    assert len(found) == 526


@pytest.mark.parametrize("foot", [["min", "max", "mean"], ["sum", "mean", "std"]])
def test_a_block_of_statistics_is_refused(read, foot):
    data = WAGES[["wage", "educ"]]
    with pytest.raises(ek.EconkitError, match=r"row 529 or 530 or 531 is a total"):
        read(data.to_csv(index=False) + "\n" + data.agg(foot).to_csv(index=False, header=False))


def test_a_total_in_the_middle_is_refused_and_can_be_left_out(read):
    content = "country,gdp,people\nChad,11.32,16.9\nPeru,223.71,33.3\nWorld,257.17,69.7\n"
    found = follow_the_advice(read, content + "Zambia,22.14,19.5\n", "row 4 is a total")
    assert found["country"].to_list() == ["Chad", "Peru", "Zambia"]


@pytest.mark.parametrize("statistic", ["sum", "mean"])
@pytest.mark.parametrize("place", [1, -1], ids=["below", "above"])
@pytest.mark.parametrize("has_grand_total", [False, True])
@pytest.mark.parametrize("sizes", [[9, 30, 4, 12], [7, 8, 1, 5], [6] * 40])
def test_subtotals_are_known_by_their_numbers(read, statistic, place, has_grand_total, sizes):
    data = WAGES[["wage", "educ", "exper"]].round(2).iloc[: sum(sizes)]
    groups = [group for _, group in data.groupby(np.repeat(range(len(sizes)), sizes))]
    parts = [part for group in groups for part in [group, group.agg([statistic]).round(4)][::place]]
    body = pd.concat(parts).set_axis(["a"] * (len(data) + len(sizes)))
    grand = data.agg([statistic]).set_axis(["Grand Total"])
    content = pd.concat([body, *[grand] * has_grand_total]).to_csv()
    found = follow_the_advice(read, content, "is a total")
    assert_frame_equal(found[list(data)], data, check_dtype=False)


@pytest.mark.parametrize(
    ("statistic", "label"),
    [("median", "Median"), ("median", "Mediana"), ("median", ""), ("std", "SD"), ("max", "Max")],
)
def test_other_statistics_are_refused(read, statistic, label):
    data = WAGES[["wage", "educ", "exper", "lwage"]].round(2)
    content = data.to_csv() + ",".join([label, *map(str, data.agg(statistic).round(3))])
    assert len(follow_the_advice(read, content, "row 528 is a total or an average")) == 526


def test_a_pasted_description_is_refused_whole(read):
    data = WAGES[["wage", "educ"]].round(2)
    content = data.to_csv() + data.describe().round(2).to_csv(header=False)
    assert len(follow_the_advice(read, content, "is a total")) == 526


def test_a_lone_rounded_mean_is_kept_and_mentioned(read, capsys):
    wage = WAGES["wage"].round(2)
    assert len(read(f"{wage.to_csv(index=False)}{wage.mean():.2f}")) == 527
    assert "kept row 528, which could be an average" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "columns"),
    [("intdef", "ci3 cdef"), ("apple", "reglbs inseason"), ("wageprc", "gwage_7 t lwage")],
)
def test_coincidences_in_real_data_are_observations(read, name, columns):
    data = ek.load(name)[columns.split()].dropna(how="all")
    assert len(read(data.to_csv(index=False))) == len(data)


@pytest.mark.parametrize("label", ["Average", "SD", "Max"])
def test_a_category_or_a_name_is_not_a_statistic(read, label):
    rows = "".join(f"{['Good', label, 'Poor'][i % 3]},{i % 5 + 1}\n" for i in range(60))
    assert len(read(f"rating,score\n{rows}{label},3")) == 61


def test_a_firm_called_total_is_an_observation(read):
    assert (
        len(read("firm,sales,staff\nBP,183.5,70\nEni,49.3,31\nShell,180.1,87\nTotal,119.7,105"))
        == 4
    )


@pytest.mark.parametrize("name", textbook.names()[::6])
def test_textbook_data_come_back_whole_and_in_silence(read, capsys, name):
    data = ek.load(name).iloc[:1500].dropna(how="all").reset_index(drop=True)
    found, numbers = read(data.to_csv(index=False)), list(data.select_dtypes("number"))
    assert_frame_equal(found[numbers], data[numbers], check_dtype=False)
    assert "left out" not in capsys.readouterr().out


def test_ordinary_samples_are_seldom_taken_for_summaries(read):
    rng, refused = np.random.default_rng(1), 0
    for _ in range(200):
        draws = rng.lognormal(2, rng.uniform(0.1, 1.5), (rng.integers(3, 60), rng.integers(1, 6)))
        data = pd.DataFrame(draws.round(rng.integers(0, 4))).add_prefix("x")
        try:
            assert_frame_equal(read(data.to_csv(index=False)), data)
        except ek.EconkitError:
            refused += 1
    assert refused <= 1


def test_someone_who_ticks_every_middle_box_is_an_observation(read):
    answers = np.vstack([np.random.default_rng(2).integers(1, 6, (80, 30)), np.full(30, 3)])
    assert len(read(pd.DataFrame(answers).add_prefix("q").to_csv(index=False))) == 81


def test_a_missing_cell_between_spaces_shifts_nothing(read):
    with pytest.raises(ek.EconkitError, match="row 5 lacks a cell"):
        read("a b c\n1 2 3\n4 5 6\n4 1 2\n7   9\n1 2 5")


def test_a_separator_that_ends_each_row_shifts_nothing(read):
    assert read('"a","b"\n1,2,\n3,5,\n').to_dict("list") == {"a": [1, 3], "b": [2, 5]}


def test_thousands_far_down_a_file_with_commas_are_asked_about(read):
    with pytest.raises(ek.EconkitError, match="'1,234' in row 502 of 'x'"):
        read("x,y\n" + "7,a\n" * 500 + '"1,234",b')


@pytest.mark.parametrize("between", ["\n", "\n Annual factors \n", "Annual factors\n"])
@pytest.mark.parametrize("names", ["year,output", "period,growth"])
def test_two_tables_are_never_pooled(read, between, names):
    content = f"Made-up factors\n\n{TABLE}{between}{names}\n1990,1.5\n1991,2.5\n\nCopyright 2020"
    assert_frame_equal(follow_the_advice(read, content, "a second table begins"), read(TABLE))


ONS = '"Title","Rate: %"\n"CDID","ZZ99"\n"PreUnit",""\n"Unit","%"\n"Release date","17-03-2021"\n'
ONS += '"Important notes",\n"2019","4.1"\n"2020","4.5"\n'


def test_the_layout_of_the_ons(read, capsys):
    assert read(ONS).to_dict("list") == {"Title": [2019, 2020], "Rate: %": [4.1, 4.5]}
    assert capsys.readouterr().out == "data.csv: left out 5 rows, starting with row 2.\n"
    mixed = ONS + "2020 Q3,4.8\n2020 Q4,5.1\n2020 NOV,5.0\n2020 DEC,5.2\n"
    months = follow_the_advice(read, mixed, "rows 7-8 and 9-10 and 11-12 differ in frequency")
    assert months["Title"].to_list() == [pd.Period("2020-11"), pd.Period("2020-12")]


def test_the_layout_of_qualtrics(read):
    about = 'Start Date,"How old\nare you?"\n"{""ImportId"":""start""}","{""ImportId"":""QID1""}"\n'
    rows = "".join(f"2021-03-0{day} 10:00:00,{day * day}\n" for day in range(4, 9))
    assert read(f"StartDate,Q1\n{about}{rows}")["Q1"].to_list() == [16, 25, 36, 49, 64]


@pytest.mark.parametrize(
    ("about", "gap"),
    [
        ("FRED Graph Observations,\n,\nRATE,A rate\n,\nFrequency: Monthly,\n", ","),
        ("Title:   A rate, monthly\nRange:   2020-01-01 to 2020-09-01\nNotes:   None.\n\n", "   "),
    ],
)
def test_the_older_layouts_of_fred(read, about, gap):
    rows = "".join(f"2020-0{month}-01{gap}{month % 4}.5\n" for month in range(1, 10))
    found = read(f"{about}DATE{gap}RATE\n{rows}")
    assert found["RATE"].to_list() == [month % 4 + 0.5 for month in range(1, 10)]
    assert found["DATE"].dtype.kind == "M"


@pytest.mark.parametrize("table", [TABLE, ISLANDS])
@pytest.mark.parametrize(
    "note",
    ["1 Provisional", "1Gathered by the desk.", "2) Estimated,", "* Break", "Source: UN, 2020"],
)
def test_footnotes_are_left_out_and_mentioned(read, capsys, table, note):
    assert_frame_equal(read(f"{table}{note}\nMore\n"), read(table))
    row = table.count("\n") + 1
    assert capsys.readouterr().out == f"data.csv: left out 2 rows, starting with row {row}.\n"


@pytest.mark.parametrize(
    "last",
    ["St. Lucia,", "St. Lucia", '"Korea, Dem. Rep.",', "Saint Vincent and the Grenadines,", "3M,"],
)
def test_a_last_row_without_values_is_kept(read, last):
    found = read(f"{ISLANDS}{last}\n")
    assert found["country"].iloc[-1] == last.strip('",') and found["gdp"].isna().sum() == 1
    assert len(read(f"{TABLE}2002,\n")) == 13


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("abZ1 .:*(-", min_size=1).filter(str.strip), min_size=1, max_size=8))
def test_a_row_with_a_number_is_kept_whatever_its_label(tmp_path_factory, labels):
    path = tmp_path_factory.mktemp("labels") / "data.csv"
    values = [np.pi**power for power in range(len(labels))]
    pd.DataFrame({"label": [f"{text}x" for text in labels], "x": values}).to_csv(path, index=False)
    assert ek.read(path)["x"].to_list() == pytest.approx(values)


@pytest.mark.parametrize("separator", [" ", "\t", ","])
def test_the_row_labels_of_write_table(read, separator):
    content = '"wage"|"name"\n"1"|3.1|"Ann Lee"\n"2"|NA|"Bo"\n'.replace("|", separator)
    expected = {"Unnamed": [1, 2], "wage": [3.1, np.nan], "name": ["Ann Lee", "Bo"]}
    assert_frame_equal(read(content), pd.DataFrame(expected))


def test_repeated_names_are_numbered(read, capsys):
    assert list(read("Why?,Why?,Why?_2,Why?\na,b,c,d")) == ["Why?", "Why?_3", "Why?_2", "Why?_4"]
    assert "column 2 is renamed 'Why?_3'" in capsys.readouterr().out


@pytest.mark.parametrize("gap", [",", ",,"])
@pytest.mark.parametrize("text", [False, True])
def test_a_note_beside_the_table(read, capsys, gap, text):
    content = TABLE.replace("\n", f"{gap}\n").replace(f".25{gap}", f".25{gap}check this", 1)
    assert_frame_equal(read(content, text=text), read(TABLE, text=text))
    assert f"left out column {2 + len(gap)}" in capsys.readouterr().out


def test_merged_cells_are_filled_and_their_remains_refused(tmp_path, read):
    book = openpyxl.Workbook()
    rows = [["firm", "year"], ["A", 2019], [None, 2020], ["B", 2019], [None, 2020]]
    for row in rows:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("A4:A5")
    book.save(tmp_path / "panel.xlsm")
    assert ek.read(tmp_path / "panel.xlsm")["firm"].to_list() == ["A", "A", "B", "B"]
    saved_as_csv = "firm,year\nA,2019\n,2020\nB,2019\n,2020"
    assert len(follow_the_advice(read, saved_as_csv, "row 3 .* as if merged")) == 4


def opendocument(path, *rows):
    """Each row is its attributes, and then its cells. A cell may be paired with attributes too."""

    def cell(value, more=""):
        kind, field = ("string", "string-value") if isinstance(value, str) else ("float", "value")
        about = f'office:value-type="{kind}" office:{field}="{value}"' * (value is not None)
        return f"<table:table-cell {about} {more}/>"

    body = "".join(
        f"<table:table-row {more}>"
        + "".join(cell(*c) if isinstance(c, tuple) else cell(c) for c in cells)
        + "</table:table-row>"
        for more, *cells in rows
    )
    address = 'xmlns:{0}="urn:oasis:names:tc:opendocument:xmlns:{0}:1.0"'
    about = f'{address.format("table")} {address.format("office")} table:name="a"'
    with ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<table:table {about}>{body}</table:table>")
    return path


def test_an_opendocument_sheet_with_merged_cells(tmp_path):
    gap = ('table:number-rows-repeated="2"', None)
    merged = ("", 1.234, ("A", 'table:number-rows-spanned="2"'))
    path = opendocument(tmp_path / "a.ods", gap, ("", "y", "firm"), merged, ("", 7), ("", 2, "B"))
    assert ek.read(path).to_dict("list") == {"y": [1.234, 7, 2], "firm": ["A", "A", "B"]}


def test_an_old_excel_file_with_merged_cells(capsys):
    found = ek.read(Path(__file__).with_name("panel.xls"))  # saved by LibreOffice
    assert found["firm"].to_list() == [f"F{i // 3}" for i in range(9)]
    assert found["y"].to_list() == pytest.approx([0.37 * i**2 + 1 for i in range(9)])
    assert "left out row 1; left out row 14" in capsys.readouterr().out


def test_a_stray_cell_far_away_is_refused_before_a_sheet_is_loaded(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    for row in ["x", "y"], [1, 2]:
        book.active.append(row)
    book.active["Z1048576"].number_format = "0.0"
    book.save(tmp_path / "a.xlsx")
    assert ek.read(tmp_path / "a.xlsx").shape == (1, 2)  # a format alone does no harm
    book.active["Z1048576"] = 1
    book.save(tmp_path / "a.xlsx")
    far = ('table:number-rows-repeated="1048574"', None), ("", *[None] * 25, 1)
    monkeypatch.setattr(workbooks, "load_workbook", None)
    for path in tmp_path / "a.xlsx", opendocument(tmp_path / "a.ods", ("", "x", "y"), *far):
        with pytest.raises(ek.EconkitError, match="cells, the limit"):
            ek.read(path)


@pytest.mark.parametrize("last", ["yes|no|no", "2019|2020|2020"])
def test_an_observation_is_not_taken_for_names_when_the_last_name_is_missing(read, last):
    rows = "Ann,Leeds,{}\nBob,York,{}\nCy,Hull,{}".format(*last.split("|"))
    with pytest.raises(ek.EconkitError, match=r"row 2 .* in column 3, which has no name"):
        read(f"name,city,\n{rows}")


def test_a_first_row_with_eurostat_flags_is_an_observation(read):
    assert read("geo,rate\nEU,5.4 p\nBE,5.6\nDE,3.8\nFR,9.1")["geo"].iloc[0] == "EU"


@pytest.mark.parametrize(
    ("late", "expected"),
    [("007", "007"), ("n/a", None), ("none", "none"), ("1.000", 1000), ("9" * 17, "9" * 17)],
)
def test_a_surprise_far_down_a_column_of_whole_numbers(read, late, expected):
    rows = "".join(f"{i};{i % 7},5\n" for i in range(400))
    last = read(f"x;y\n{rows}{late};0,5\n")["x"].iloc[-1]
    assert pd.isna(last) if expected is None else last == expected


def test_a_stray_quotation_mark_far_down_swallows_no_rows(read):
    with pytest.raises(ek.EconkitError, match="quotation mark in row 402"):
        read("x,y\n" + "a,1\n" * 400 + '"b,2\nc,3\n"d,4\n')


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("2020Q1|2020Q2", ["2020Q1", "2020Q2"]),
        ("2020-Q4|2021 q1|Q2 2021", ["2020Q4", "2021Q1", "2021Q2"]),
        ("2020-01|2020-02", ["2020-01", "2020-02"]),
        ("2020M01|2020M12", ["2020-01", "2020-12"]),
        ("Jan 2020|Feb 2020", ["2020-01", "2020-02"]),
    ],
)
def test_periods(read, cells, expected):
    found = read("t,y\n" + "".join(f"{cell},1\n" for cell in [*cells.split("|"), ""]))["t"]
    assert found.to_list()[:-1] == [pd.Period(period) for period in expected]
    assert found.isna().sum() == 1


def test_school_years_are_not_months(read):
    assert read("t,y\n2009-10,1\n2010-11,2")["t"].to_list() == ["2009-10", "2010-11"]


def test_na_is_a_region_only_among_regions(read, capsys):
    found = read("region,sex\nEMEA,M\nNA,NA\nAPAC,F")
    assert found["region"].to_list() == ["EMEA", "NA", "APAC"] and found["sex"].isna().sum() == 1
    assert "NA in sex" in capsys.readouterr().out


def test_stata_labels_through_a_regression(tmp_path):
    data = WAGES[["wage", "educ", "female"]].assign(
        region=WAGES["numdep"] % 3, mood=WAGES["smsa"] + 1
    )
    labels = {
        "female": {0: "no", 1: "yes"},
        "region": {0: "west", 1: "east", 2: "north"},
        "mood": {1: "same", 2: "same"},
    }
    data.to_stata(tmp_path / "data.dta", write_index=False, value_labels=labels)
    found = ek.read(tmp_path / "data.dta")
    assert list(found["region"].cat.categories) == ["west", "east", "north"]
    assert found["mood"].to_list() == data["mood"].to_list()
    assert_frame_equal(ek.read(tmp_path / "data.dta", labels=False), data)
    slope = np.polyfit(data["educ"], data["female"], 1)[0]
    assert ek.ols("female ~ educ", found).params["educ"] == pytest.approx(slope)
    slope = np.polyfit(data["female"] * data["educ"], data["wage"], 1)[0]
    assert ek.ols("wage ~ I(female * educ)", found).params.iloc[1] == pytest.approx(slope)


@pytest.mark.parametrize(("statistic", "blank"), [("median", 0), ("mean", 0), ("sum", 150)])
def test_a_summary_of_a_wide_table_is_refused(read, statistic, blank):
    data = pd.DataFrame(np.random.default_rng(3).lognormal(2, 1, (35, 160)).round(1))
    summary = data.agg([statistic]).round(2).iloc[:, blank:]
    content = pd.concat([data, summary]).add_prefix("x").to_csv(index=False)
    assert len(follow_the_advice(read, content, "row 37 is a total")) == 35


def test_repeats_and_gaps_after_a_thousand_distinct_names(read):
    rows = "".join(f"Person {i},{i * 37 % 23}\n" for i in range(1200))
    names = read(f"name,x\n{rows}Person 1 ,1\n,2\nn/a,3\nBo,4")["name"]
    assert names.iloc[-4:].fillna("gap").to_list() == ["Person 1", "gap", "gap", "Bo"]


def test_the_advice_on_blank_labels_also_leaves_out_the_total(read, capsys):
    content = "region,town,jobs\nNorth,A,311\n,B,127\n,C,95\nSouth,D,410\n,E,66\n,F,8\nTotal,,1017"
    data = follow_the_advice(read, content, "row 8 is a total.* row 3 .*ffill")
    assert data["region"].ffill().to_list() == ["North"] * 3 + ["South"] * 3
    assert not capsys.readouterr().out
    assert len(read(content, rows="1-8")) == 7
    assert "kept row 8, which looks like a total" in capsys.readouterr().out


@pytest.mark.parametrize("note", ["```", "Source: ONS"])
def test_a_note_under_the_table_leaves_whole_numbers_whole(tmp_path, note):
    (file := tmp_path / "data.csv").write_text(f"town,year,n\nAshby,2018,\nColne,2019,4\n{note}\n")
    assert ek.read(file).to_csv(index=False).split()[1:] == ["Ashby,2018,", "Colne,2019,4.0"]
