"""Tables saved for an essay, read back by the programs that students use."""

import re
import shutil
import subprocess
from pathlib import Path

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from python_calamine import CalamineWorkbook

import econkit as ek

KINDS = [".docx", ".tex", ".html", ".xlsx"]
NAMES = [
    "=1+1",
    "@SUM(A1)",
    "#N/A",
    "007",
    "_x0041_",
    "<script>alert(1)</script>",
    r"R&D_$ \input{x} 5% #1 ~^",
    '[1] "a--b" *',
    "Łódź ą «é» € άλφα",
    "Доход 收入",
]


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout.decode(errors="replace")


@pytest.fixture(scope="module")
def tables():
    wages = ek.load("wage1")
    fit = ek.ols("log(wage) ~ educ * female + exper + I(exper**2)", wages)
    absorbed = ek.ols("log(wage) ~ educ + exper | tenure", wages, vcov=ek.cluster("tenure"))
    logit = ek.logit("married ~ educ + female", wages)
    labels = {"educ": "Years of full-time education", "wage": "hourly wage"}
    odd = pd.DataFrame(dict.fromkeys([*NAMES, "bell\a\nline"], np.arange(5.0)))
    return {
        "fit": fit.summary(),
        "margins": logit.margins().summary(),
        "compare": ek.compare([fit, absorbed, logit], labels=labels, digits=3, title="Returns"),
        "balance": ek.describe(wages[["wage", "educ", "female"]], by="female", labels=labels),
        "wide": ek.compare([fit] * 10, labels=labels),
        "long": ek.compare([ek.ols("wage ~ C(exper)", wages)], title="Experience"),
        "names": ek.describe(odd, title=NAMES[6] + NAMES[9]),
    }


def grid(table):
    return [list(row) for block in ((table.header,), *table.blocks) for row in block]


def decimals(text):
    return set(re.findall(r"\d+\.\d+", text))


def read_back(file):
    """The text of every cell, by a reader other than the one that wrote it."""
    if file.suffix == ".xlsx":
        return CalamineWorkbook.from_path(file).get_sheet_by_index(0).to_python()
    if file.suffix == ".docx":
        return [[cell.text for cell in row.cells] for row in docx.Document(file).tables[0].rows]
    page = BeautifulSoup(file.read_bytes(), "html.parser")
    assert not page.script
    return [[cell.text for cell in row(["th", "td"])] for row in page("tr")]


@pytest.mark.parametrize("kind", [".docx", ".html", ".xlsx"])
@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_names_stay_text(tables, tmp_path, kind):
    tables["names"].save(file := tmp_path / f"names{kind}")
    first = [row[0] for row in read_back(file)]
    assert [name for name in [*NAMES, r"bell\x07 line"] if name not in first] == []


def test_a_workbook_holds_numbers_and_no_formula(tables, tmp_path):
    tables["names"].save(tmp_path / "names.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "names.xlsx").active
    assert {cell.data_type for cell in sheet["A"] if cell.value} == {"s"}

    fit = ek.ols("wage ~ female", ek.load("wage1"))
    ek.compare({"2020": fit}, digits=2).save(tmp_path / "fit.xlsx")
    heading, _, _, slope, error, *_ = openpyxl.load_workbook(tmp_path / "fit.xlsx").active["B"]
    assert heading.value == "2020"
    assert [slope.value, error.value] == pytest.approx([fit.params["female"], fit.bse["female"]])
    assert [slope.number_format, error.number_format] == ['#,##0.00"***"', '"("#,##0.00")"']


@needs("pdflatex", "pdftotext")
@pytest.mark.parametrize("size", ["10pt", "12pt"])
def test_the_latex_compiles_with_no_package_and_fits_the_page(tables, tmp_path, size):
    for name, table in tables.items():
        table.save(tmp_path / f"{name}.tex")
    body = "".join(rf"\input{{{name}}}\clearpage" for name in tables) + tables["fit"].to_latex()
    essay = rf"\documentclass[{size}]{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "essay.tex").write_text(essay, encoding="utf-8")
    log = run(tmp_path, "pdflatex", "-halt-on-error", "-no-shell-escape", "essay.tex")
    assert not re.findall("Overfull.*|Float too large.*", log)

    text = run(tmp_path, "pdftotext", "-layout", "essay.pdf", "-")
    assert all(decimals(str(table)) <= decimals(text) for table in tables.values())
    for words in ("Table 1: OLS regression of log(wage)", r"\input{x}", "(continued)", "[U+0414]"):
        assert words in text


@needs("soffice", "pdftotext")
def test_word_files_render_with_every_number_whole(tables, tmp_path):
    for name, table in tables.items():
        table.save(tmp_path / f"{name}.docx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    files = [f"{name}.docx" for name in tables]
    run(tmp_path, "soffice", profile, "--headless", "--convert-to", "pdf", *files)
    for name, table in tables.items():
        words = set(run(tmp_path, "pdftotext", "-layout", f"{name}.pdf", "-").split())
        cells = {cell for row in grid(table) for cell in row[1:] if hasattr(cell, "value")}
        assert {cell.replace("-", "−") for cell in cells} <= words, name


@pytest.mark.parametrize("kind", KINDS)
def test_only_an_unedited_table_is_replaced(small, tmp_path, kind, refused):
    file, fit = tmp_path / f"table{kind}", ek.ols("y ~ x", small)
    ek.describe(small).save(file)
    first = file.read_bytes()
    fit.save(str(file))
    assert file.read_bytes() != first

    if kind == ".docx":
        (essay := docx.Document(file)).add_paragraph("My conclusion")
        essay.save(file)
    elif kind == ".xlsx":
        small.to_excel(file)
    else:
        file.write_bytes(file.read_bytes().replace(b"OLS", b"My"))
    work = file.read_bytes()
    refused(lambda: fit.save(file), file.name, "overwrite=True")
    assert file.read_bytes() == work
    fit.save(file, overwrite=True)
    assert file.read_bytes() != work and list(tmp_path.iterdir()) == [file]


def test_refusals(small, tmp_path, refused):
    fit = ek.ols("y ~ x", small)
    refused(lambda: fit.save(tmp_path / "table.pdf"), *KINDS)
    refused(lambda: fit.save(tmp_path / "absent" / "table.tex"), "folder")
    refused(lambda: fit.save(3), "name of a file")
    assert not list(tmp_path.iterdir())


def test_the_students_guide_leads_from_a_spreadsheet_to_an_essay(tmp_path, monkeypatch):
    guide = (Path(__file__).parents[2] / "docs" / "students.md").read_text(encoding="utf-8")
    section = guide.split("## From a spreadsheet to a table in an essay")[1].split("\n## ")[0]
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(r"(?s)```python\n(.*?)```", section):
        exec(block, names)
    printed = re.search(r"(?s)```text\n(.*?)\n```", section)[1]
    assert str(names["results"]) == printed
    assert ["Observations", "526", "526"] in read_back(tmp_path / "table3.docx")
    assert all((tmp_path / name).exists() for name in ("table1.docx", "table2.docx", "figure1.png"))


@pytest.mark.parametrize("kind", KINDS)
def test_a_note_of_ones_own_is_saved_last(small, tmp_path, kind):
    table = ek.compare([ek.ols("y ~ x", small)])
    noted = table.with_note("Source: my survey.")
    assert noted.notes == (*table.notes, "Source: my survey.")
    noted.save(file := tmp_path / f"table{kind}")
    if kind == ".docx":
        assert any("my survey" in p.text for p in docx.Document(file).paragraphs)
    elif kind == ".xlsx":
        assert "my survey" in str(list(openpyxl.load_workbook(file).active.values))
    else:
        assert "my survey" in file.read_text(encoding="utf-8")


@needs("pdflatex")
def test_latex_refers_to_a_table_by_the_name_of_its_file(small, tmp_path):
    ek.describe(small).save(tmp_path / "table_1.tex")
    ek.describe(small).save(tmp_path / "50% {résumé}.tex")
    (tmp_path / "50% {résumé}.tex").rename(tmp_path / "odd.tex")
    (tmp_path / "essay.tex").write_text(
        r"\documentclass{article}\begin{document}\input{table_1}\input{odd}\end{document}"
    )
    run(tmp_path, "pdflatex", "-halt-on-error", "essay")
    labels = re.findall(r"newlabel\{(.*?)\}\{\{(\d)", (tmp_path / "essay.aux").read_text("utf-8"))
    assert labels == [("tab:table_1", "1"), ("tab:50---résumé-", "2")]


@pytest.fixture(scope="module")
def ordinary():
    """Five models of one outcome, and a summary with a population in it."""
    wages = ek.load("wage1").assign(people=lambda d: 3_456_789 * d.exper)
    labels = {"wage": "GDP per capita (constant US$)", "educ": "Gross capital formation (% of GDP)"}
    fit = ek.ols("log(wage) ~ educ + female + exper", wages)
    names = ["Pooled OLS", "Random effects", "Fixed effects", "Two-way", "Controls"]
    return {
        "five": ek.compare(dict.fromkeys(names, fit), labels=labels, digits=3),
        "summary": ek.describe(wages[["wage", "educ", "people"]], labels=labels),
    }


def test_ordinary_tables_stand_upright_in_word(ordinary, tmp_path):
    for name, table in ordinary.items():
        table.save(file := tmp_path / f"{name}.docx")
        page, cell = (essay := docx.Document(file)).sections[0], essay.tables[0].cell(1, 1)
        assert page.page_width < page.page_height and cell.paragraphs[0].runs[0].font.size.pt >= 9


@needs("pdflatex", "pdftotext")
def test_latex_takes_the_largest_type_that_fits_the_page(ordinary, tmp_path):
    ordinary["five"].save(tmp_path / "five.tex")
    pages = r"\input{five}\clearpage\setlength{\columnwidth}{16cm}\input{five}"
    (tmp_path / "essay.tex").write_text(
        rf"\documentclass[12pt]{{article}}\begin{{document}}{{\footnotesize Intercept}} "
        rf"{{\small Intercept}}\par{pages}\end{{document}}"
    )
    run(tmp_path, "pdflatex", "-halt-on-error", "essay")
    boxes = run(tmp_path, "pdftotext", "-bbox", "essay.pdf", "-")
    found = re.findall(r'xMin="(\S+)" \S+ xMax="(\S+)" \S+>Intercept<', boxes)
    footnotesize, small, *in_tables = (float(right) - float(left) for left, right in found)
    assert in_tables == pytest.approx([footnotesize, small], abs=0.1)
    assert boxes.count(">(constant<") == 2  # the outcome that the models share is printed once


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_remarks_for_the_maker_are_shown_and_not_saved(tmp_path, kind):
    table = ek.describe(pd.DataFrame({"x": range(30), "code": [f"c{i}" for i in range(30)]}))
    assert "Left out" in str(table) and "Left out" in table._repr_html_()
    table.save(file := tmp_path / f"table{kind}")
    if kind == ".docx":
        saved = [paragraph.text for paragraph in docx.Document(file).paragraphs]
    else:
        saved = read_back(file) if kind == ".xlsx" else file.read_text("utf-8")
    assert "Summary statistics" in str(saved) and "Left out" not in str(saved)


@pytest.mark.parametrize(
    ("title", "caption"),
    [("Table 1: Pay", "Pay"), ("Table A2.1. Pay", "Pay"), ("Table 2 again", "Table 2 again")],
)
def test_latex_does_not_number_a_table_twice(tmp_path, title, caption):
    ek.describe(ek.load("wage1")["wage"], title=title).save(tmp_path / "pay.tex")
    assert rf"\caption{{{caption}}}" in (tmp_path / "pay.tex").read_text()
