import csv
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import econkit as ek
from econkit.data import read_cells, sizes

CLEAN = pd.DataFrame(
    {
        "id": ["00123", "00456", "10789"],
        "name": ["Zoë", "Li Na", "Bo"],
        "wage": [1234.5, np.nan, -3.125],
        "educ": [11, 12, 16],
    }
)
CSV = "id,name,wage,educ\n00123,Zoë,1234.5,11\n00456,Li Na,,12\n10789,Bo,-3.125,16\n"
SEMICOLONS = CSV.replace(",", ";").replace(".", ",")


@pytest.fixture
def saved(tmp_path):
    def save(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


SPELLINGS = {
    "clean": CSV,
    "Windows": CSV.encode("cp1252"),
    "Unicode text": CSV.replace(",", "\t").encode("utf-16"),
    "tabs": CSV.replace(",", "\t"),
    "semicolons and decimal commas": SEMICOLONS,
    "thousands": SEMICOLONS.replace("1234,5", "1.234,50"),
    "quoted thousands": CSV.replace("1234.5", '"1,234.5"'),
    "byte-order mark, Windows lines": "\ufeff" + CSV.replace("\n", "\r\n"),
    "old Mac lines": CSV.replace("\n", "\r"),
    "empty rows": "\n" + CSV.replace("\n", "\n,,,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in CSV.splitlines()),
    "title": "Wages in 2020,,,\n\n" + CSV,
    "titles with commas": "Löhne, 2020\nStand, Mai\n" + SEMICOLONS,
    "export details": "Source,Census\nYear,2020\n" + CSV,
    "Excel's separator line": "sep=;\n" + SEMICOLONS,
    "footnote": CSV + "\nSource: a survey\n",
    "closing rule": CSV + "-----\n",
    "repeated header": CSV.replace("10789", "id,name,wage,educ\n10789"),
    "spaces": CSV.replace(",", " , "),
    "typeset minus": CSV.replace("-", "−"),
    "accountant's minus": CSV.replace("-3.125", "($3.125)"),
    **{f"missing as {mark}": CSV.replace(",,", f",{mark},") for mark in (".", "NA", "#N/A", "..")},
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_clean_frame(saved, spelling):
    assert_frame_equal(ek.read(saved(SPELLINGS[spelling], "DATA.CSV")), CLEAN)


def test_a_workbook_gives_the_clean_frame(tmp_path):
    rows = [["Wages"], [], [" id", "name ", "wage", "educ"], [123, "Zoë", 1234.5, 11], []]
    rows += [["00456", "Li Na", ".", "12"], [10789, "Bo", -3.125, 16]]
    path = workbook(tmp_path / "data.xlsx", notes=[["Read me"], ["From a survey"]], data=rows)
    book = openpyxl.load_workbook(path)
    book["data"]["A4"].number_format = "00000"
    book.save(path)
    assert_frame_equal(ek.read(path), CLEAN)
    assert ek.read(path, text=True).iloc[0].to_list() == ["00123", "Zoë", "1234.5", "11"]


def test_a_sheet_is_chosen_by_name(tmp_path):
    day = datetime(2024, 2, 1)
    path = workbook(tmp_path / "two.xlsx", men=[["a", "b"]], women=[["a", "b"], [1.234, day]])
    assert ek.read(path, sheet="Women").iloc[0].to_list() == [1.234, day]
    with pytest.raises(ek.EconkitError, match="several sheets: 'men', 'women'"):
        ek.read(path)
    with pytest.raises(ek.EconkitError, match="Did you mean 'women'"):
        ek.read(path, sheet="woman")


def test_stata(tmp_path):
    path = tmp_path / "data.dta"
    frame = CLEAN.assign(educ=CLEAN["educ"].astype("int8"), region=[2, 1, 2], note=["a", "", "b"])
    labels = {"region": {1: "north", 2: "south"}, "educ": {16: "degree"}}
    frame.to_stata(path, write_index=False, version=118, value_labels=labels)
    result = ek.read(path)
    assert_frame_equal(result[list(CLEAN)], CLEAN)
    assert result["region"].to_list() == ["south", "north", "south"]
    assert result["note"].isna().to_list() == [False, True, False]


def test_stata_labels_that_only_repeat_the_numbers_are_ignored(tmp_path):
    frame, labels = pd.DataFrame({"year": [2008, 2009]}), {"year": {2008: "2008", 2009: "2009"}}
    frame.to_stata(tmp_path / "data.dta", write_index=False, value_labels=labels)
    assert_frame_equal(ek.read(tmp_path / "data.dta"), frame)


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("x,y\n1.234,1", {}, [1.234]),
        ("x\n1.234", {}, [1.234]),
        ("x\n1,5\n2\n2,25", {}, [1.5, 2, 2.25]),
        ("x;y\n1.234;0,5", {}, [1234]),
        ("x;y\n1.234;0.5", {}, [1.234]),
        ("x;y\n1,234;1\n0,125;1", {}, [1.234, 0.125]),
        ("x;y\n1.234;1\n1.234.567;1", {}, [1234, 1234567]),
        ("x;y\n1.234;1", {"decimal": ","}, [1234]),
        ("x;y\n1.234;1", {"decimal": "."}, [1.234]),
        ("x;y\n1\u202f234,5;1", {}, [1234.5]),
        ("x,y\n12.5%,1\n1e-3,1", {}, [0.125, 0.001]),
        ("x,y\n12%,1\n15,1", {}, ["12%", "15"]),
        ("x,y\nUK,1\nNew Zealand,\nSource: UN\nAll rights reserved", {}, ["UK", "New Zealand"]),
        ("x,y\nUK,1\n\nProvisional figures", {}, ["UK"]),
        ("x,y\n1,1\nProvisional figures", {}, [1]),
        ("x,y\n$5,1\n£5,1", {}, ["$5", "£5"]),
        ("x,y\n(1),1\n(2),1", {}, ["(1)", "(2)"]),
        ("x;y\n1.234,5;1\nrefused;1\n2,5;1", {}, ["1234.5", "refused", "2.5"]),
        ("x,y\n12345678901234567,1", {}, ["12345678901234567"]),
        ("x,y\nNA,1\nZA,2", {}, ["NA", "ZA"]),
        ("x,y\nNone,1\nSome,2", {}, ["None", "Some"]),
        ("x,y\nTRUE,1\nfalse,2", {}, [True, False]),
        ("y,x\na;b;c,1\nd;e;f,2", {}, [1, 2]),
        (",x\nfirst,1\nsecond,2", {}, [1, 2]),
        ("GDP\nx,2019,2020\nUK,1,2", {}, ["UK"]),
        ("x,y\n01/02/2024,1", {"dayfirst": True}, [datetime(2024, 2, 1)]),
        ("x,y\n01/02/2024,1", {"dayfirst": False}, [datetime(2024, 1, 2)]),
        ("x,y\n1/2/2024,1\n1/13/2024,1", {}, [datetime(2024, 1, 2), datetime(2024, 1, 13)]),
        ("x;y\n01.02.2024;1", {}, [datetime(2024, 2, 1)]),
        ("x,y\n1 Feb 2024,1", {}, [datetime(2024, 2, 1)]),
        ("x,y\n25/01/65,1", {}, ["25/01/65"]),
    ],
)
def test_values(saved, content, options, expected):
    assert ek.read(saved(content), **options)["x"].to_list() == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x;y\n7;1\n1.234;1", "'1.234' in row 3 of 'x'.*decimal="),
        ("x\ty\n1,234\t1", "'1,234' in row 2"),
        ('x,y\n"1,234",1', "'1,234' in row 2"),
        ('x,y\n1.234,"0,5"', "'1.234' in row 2"),
        ("x,y\n01/02/2024,1", "row 2 of 'x'.*dayfirst="),
        (CSV.replace("Li Na", "Na, Li"), "row 3 has '12' in column 5"),
        (CSV.replace("Li Na", '"Li Na'), "quotation mark in row 3"),
        ("x;y\n1.1;12.345\n1.2;7.500", "'12.345' in row 2 of 'y'.*decimal="),
        (CSV.replace(",educ", ""), "row 2 has '11' in column 4, which has no name"),
        (CSV.replace("educ\n", "educ\n,,euros,years\n"), "row 2 has words above numbers"),
        (CSV + "Total,,1231.375,39\n", "row 5 is a total"),
        ("x y\n1 200\n4 500", "spaces could part columns or thousands"),
        ("1,2\n3,4", "row 1 holds values"),
        ("\n,,\n", "it is empty"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(saved, content, message):
    with pytest.raises(ek.EconkitError, match=f"data.csv: .*{message}"):
        ek.read(saved(content))


def test_a_wrong_name_or_option_is_refused(saved):
    path = saved(CSV)
    for argument, options, message in [
        (path.with_name("dta.csv"), {}, "no such file.*Did you mean 'data.csv'"),
        (saved("%PDF-1.4", "paper.pdf"), {}, "not really a csv"),
        (saved("<html><table>", "page.xls"), {}, "not really a csv"),
        (saved(b"PK\x03\x04 cut short", "half.xlsx"), {}, "damaged"),
        (saved(CSV, "renamed.dta"), {}, "not really a csv, Excel, ods or Stata file"),
        (path, {"sheet": "a"}, "only a workbook has sheets"),
        (path, {"rows": (1, 3)}, "rows must be row numbers"),
        (path, {"rows": "70-80"}, "rows must be row numbers"),
        (path, {"labels": "no"}, "True or False"),
        (path, {"decimal": ";"}, "decimal must be"),
        (path, {"dayfirst": "yes"}, "True or False"),
        ("https://example.org/data.csv", {}, "a saved file"),
        (CLEAN, {}, "in quotes"),
    ]:
        with pytest.raises(ek.EconkitError, match=message):
            ek.read(argument, **options)


@pytest.mark.parametrize(
    ("limit", "suffix"),
    [("MB", "csv"), ("MB when unpacked", "xlsx")]
    + [("cells", suffix) for suffix in ("csv", "xlsx", "dta")],
)
def test_limits(tmp_path, monkeypatch, limit, suffix):
    path = tmp_path / f"data.{suffix}"
    numbers = CLEAN[["wage", "educ"]]
    {"csv": numbers.to_csv, "xlsx": numbers.to_excel, "dta": numbers.to_stata}[suffix](path)
    monkeypatch.setitem(sizes.LIMITS, limit, 0)
    with pytest.raises(ek.EconkitError, match="the limit"):
        ek.read(path)


def test_text_keeps_a_gradebook_as_it_is(saved):
    path = saved('Student,ID,PS1 (7)\n    Points Possible,,10.00\nNA,007,"1,234"\nTotal,8\n')
    assert ek.read(path, text=True).to_dict("list") == {
        "Student": ["    Points Possible", "NA", "Total"],
        "ID": ["", "007", "8"],
        "PS1 (7)": ["10.00", "1,234", ""],
    }


@pytest.mark.parametrize("text", [False, True])
def test_a_header_alone_gives_an_empty_frame(saved, text):
    frame = ek.read(saved("id\tname\n"), text=text)
    assert list(frame) == ["id", "name"] and frame.empty


@given(
    st.lists(st.text('aé0 ,;\t"\n.=', min_size=1).filter(str.strip), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
)
def test_any_text_survives_a_round_trip(tmp_path_factory, cells, separator):
    path = tmp_path_factory.mktemp("text") / "data.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "cell"), *enumerate(cells)])
    assert ek.read(path, text=True)["cell"].to_list() == cells


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), max_size=8),
    st.sampled_from([",.", ";,", "\t.", "\t,", ";."]),
    st.booleans(),
)
def test_any_float_survives_a_round_trip(tmp_path_factory, values, marks, currency):
    values = [0.5, 0.25, *values, *np.sqrt([2, 3, 5, 7, 11, 13]).tolist()]
    path = tmp_path_factory.mktemp("floats") / "data.csv"
    frame = pd.DataFrame({"x": values, "y": np.pi ** np.arange(len(values))})
    frame.to_csv(path, sep=marks[0], decimal=marks[1], index=False)
    if currency:  # one currency sign sends the column through the cell-by-cell reader
        path.write_text(path.read_text().replace("\n", "\n$", 1))
    assert ek.read(path)["x"].to_list() == values


def test_read_cells_gives_the_whole_grid(saved):
    grid = [["Title", ""], ["", ""], ["id", "mark"], ["007", " 1,5"]]
    assert read_cells(saved("Title\n\nid;mark\n007; 1,5\n")) == grid
