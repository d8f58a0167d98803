"""A problem set with its own data, a figure, a table and a photograph, from release to export."""

import json
import re
import shutil
from base64 import b64decode, b64encode
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from econkit.coursework.marks.confidential import read_key_values, read_model_answer
from econkit.coursework.marks.marking import version
from econkit.coursework.marks.responses import read_prompt, read_response
from econkit.coursework.marks.results import OUTPUT, load, results_from
from econkit.coursework.notebook import Picture
from econkit.coursework.personal import Personal
from econkit.coursework.photographs import fit_to_show
from econkit.coursework.running.runner import Runner
from tests.coursework.classroom import KEYS as QUIZ_KEYS
from tests.coursework.classroom import (
    Work,
    cell,
    handout_of,
    master_cells,
    needs_sandbox,
    write_master,
)
from tests.coursework.office import Office
from tests.coursework.window import Window

pytestmark = needs_sandbox

SETUP = """\
from pathlib import Path
import matplotlib.pyplot as plt, numpy as np, pandas as pd
import econkit as ek
from econkit.coursework import Personal
lfs = Personal(STUDENT_ID, "lfs").sample(ek.read("lfs.csv"), 30)
plt.plot([0, 1]);"""
RIGHT = {
    "mean": "mean = lfs.wage.mean()",
    "real": 'real = mean / pd.read_stata(Path("data") / "prices.dta").cpi[0]',
    "free": "free = len(lfs)",
    "scatter": 'print("before")\nplt.scatter(lfs.educ + np.random.rand(30), lfs.wage)\nplt.show()',
    "table": 'ek.compare({"OLS": ek.ols("wage ~ educ", lfs)})',
    "proof": "The MODEL derivation.",
    "survey": "Anything.",
}
KEYS = {
    "mean": (1, "Number(lfs.wage.mean())"),
    "real": (1, 'Number(lfs.wage.mean() / pd.read_csv("secret.csv").cpi[0])'),
    "free": (0, "Number(30)"),
    "scatter": (2, 'Written("2: a scatter.")'),
    "table": (2, 'Written("2: a table.")'),
    "proof": (2, 'Written("2: a proof.")'),
    "survey": (0, 'Written("")'),
}
LOOK = """\
import os
seen = [*Path().rglob("*"), *Path("/econkit-data").rglob("*")]
print(sorted(str(p) for p in seen if p.suffix in (".csv", ".dta", ".ipynb")))
print(os.path.exists({!r}))
lfs.to_csv("lfs.csv")"""


def photograph(size=(4000, 3000)):
    """As a phone saves one that was held upright: on its side, with a note to turn it."""
    image, exif, saved = Image.new("RGB", size, "white"), Image.Exif(), BytesIO()
    image.paste("black", (0, 0, size[0] // 2, size[1]))
    exif[0x0112] = 6
    image.save(saved, "JPEG", exif=exif)
    return b64encode(saved.getvalue()).decode()


def opened(content):
    return Image.open(BytesIO(b64decode(content)))


class Course(Office):
    def __init__(self, room):
        super().__init__(room, None)
        cells = [cell("# Labour", kind="markdown"), cell('STUDENT_ID = ""'), cell(SETUP)]
        for name, (points, question) in KEYS.items():
            kind = "markdown" if name in ("proof", "survey") else "code"
            cells += [
                cell(f"## Ask {name}", kind="markdown"),
                cell(f"### BEGIN SOLUTION\n{RIGHT[name]}\n### END SOLUTION", kind=kind),
                cell(
                    "from econkit.coursework import key\nfrom econkit.exercises import *\n"
                    f'@key("{name}", points={points})\ndef _():\n    return {question}'
                ),
            ]
        first = write_master(room / "first/labour.ipynb", cells)
        rng = np.random.default_rng(0)
        self.lfs = pd.DataFrame({"wage": rng.integers(5, 50, 90), "educ": rng.integers(8, 20, 90)})
        self.lfs.to_csv(room / "first/lfs.csv", index=False)
        (room / "first/data").mkdir()
        pd.DataFrame({"cpi": [1.25]}).to_stata(room / "first/data/prices.dta")
        self.file("first/secret.csv", "cpi\n1.25")
        self.file("first/roster.csv", "student_id,name")
        self.run("new", room / "labour", "--from", first)
        self.master = room / "labour/labour.ipynb"
        self.run("release", self.master, "-o", room / "out/labour.ipynb")
        self.released = self.said

    def work(self, student_id, attachments=None, **answers):
        notebook = json.loads((self.room / "out/labour.ipynb").read_bytes())
        for one in notebook["cells"]:
            source = "".join(one["source"]).replace('ID = ""', f'ID = "{student_id}"')
            one["source"] = (RIGHT | answers).get(one["id"], source)
            if one["id"] == "proof" and attachments:
                one["attachments"] = attachments
            if one["id"] == "scatter":
                one["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "SAVED"}]
        return json.dumps(notebook).encode()

    def grade(self, files):
        self.hand_in({f"{who}.ipynb": work for who, work in files.items()})
        self.run("grade", self.master, self.room / "class", "-o", self.marks)
        self.results = results_from(load(self.marks, "results"))
        self.entries = {e.student_id: e for e in self.results.entries if e.parts}

    def response(self, who, name):
        return read_response(self.marks, self.results, self.entries[who], name)

    def shown(self, who, name):
        return [o["data"] for passage in self.response(who, name).passages for o in passage.outputs]

    def held(self, who):
        return {name: part.held for name, part in self.entries[who].parts.items() if part.held}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    photo, link = photograph(), "![](attachment:a.jpg)"
    course.grade(
        {
            "good": course.work(
                "good", {"a.jpg": {"image/jpeg": photo}}, proof=link, free="free = 1"
            ),
            "colab": course.work(
                "colab",
                real=r'real = mean / pd.read_stata(r"C:\Users\me\prices.dta").cpi[0]',
                proof=f"![](data:image/jpeg;base64,{photo})",
                scatter="plt.figure(dpi=700)\nplt.imshow(np.random.rand(300, 300));",
                table="for i in range(10**5): print(i)",
            ),
            "lost": course.work(
                "lost",
                real='real = mean / ek.read("mine.csv").cpi[0]',
                proof="![](IMG_1.jpg)",
                scatter="import a_missing_library",
                table='table = ek.ols("wage ~ educ", lfs)',
            ),
            "curious": course.work(
                "curious",
                {"a.jpg": {"image/heic": b64encode(b"\0\0\0\x18ftypheic").decode()}},
                proof=link,
                table=LOOK.format(str(course.master.with_name("secret.csv"))),
            ),
        }
    )
    return course


def files_in(folder):
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("[!.]*") if p.is_file())


def test_only_the_named_files_travel(course):
    travel = ["data/prices.dta", "labour.ipynb", "lfs.csv"]
    assert files_in(course.room / "labour") == [*travel, "secret.csv"]
    assert files_in(course.room / "out") == sorted([*travel, "labour.zip"])
    assert sorted(ZipFile(course.room / "out/labour.zip").namelist()) == travel
    assert "data/prices.dta, lfs.csv" in course.released
    assert "needs `data/prices.dta` and `lfs.csv`" in (course.room / "out/labour.ipynb").read_text()


def test_the_sandbox_has_those_files_read_only_and_no_other(course):
    data = ["data/prices.dta", "lfs.csv"]
    expected = [f"/econkit-data/{name}" for name in data] + data
    assert course.shown("curious", "table") == [{"text/plain": f"{expected}\nFalse\n"}]
    assert "Read-only" in course.response("curious", "table").error


def test_a_students_own_path_costs_nothing_and_a_file_of_their_own_is_held(course):
    assert [course.entries[who].parts["real"].automatic for who in ("good", "colab")] == [1, 1]
    assert "mine.csv" in course.held("lost")["real"]


def test_a_figure_and_a_table_come_from_the_markers_run(course):
    printed, figure = course.shown("good", "scatter")
    assert printed == {"text/plain": "before\n"}
    assert opened(figure["image/png"]).width > 300
    (table,) = course.shown("good", "table")
    rows = Personal("good", "lfs").sample(course.lfs, 30)
    assert f"{np.polyfit(rows.educ, rows.wage, 1)[0]:.4f}" in table["text/html"]
    assert (course.results.kind("table"), course.held("good")) == (OUTPUT, {})
    file = course.entries["good"].parts["scatter"].answer.splitlines()[-1].strip("()")
    assert (course.marks / file).read_bytes() == b64decode(figure["image/png"])
    values = read_key_values(course.marks, course.entries["good"])
    assert float(values["mean"]) == pytest.approx(rows.wage.mean(), rel=1e-5)


def test_the_model_answer_is_kept_apart(course):
    assert "image/png" in read_model_answer(course.marks, "scatter")[0].outputs[1]["data"]
    assert read_model_answer(course.marks, "proof")[0].source == RIGHT["proof"]
    assert [passage.source for passage in read_prompt(course.marks, "proof")] == ["## Ask proof"]
    assert b"MODEL" not in (course.marks / "state/responses.sqlite3").read_bytes()


def test_output_is_bounded_and_a_doubt_is_held(course):
    (figure,) = course.shown("colab", "scatter")
    assert max(opened(figure["image/jpeg"]).size) == 2000
    assert len(str(course.shown("colab", "table"))) < 30_000
    assert "left out" in course.held("colab")["table"]
    held = course.held("lost")
    assert "a_missing_library" in held["scatter"]
    assert "shows nothing" in held["table"]
    assert "not in the notebook" in held["proof"]
    assert ".heic" in course.held("curious")["proof"]


@pytest.mark.parametrize("who", ["good", "colab"])
def test_a_photograph_is_upright_and_small(course, who):
    (passage,) = course.response(who, "proof").passages
    (bundle,) = passage.attachments.values()
    image = opened(bundle["image/jpeg"]).convert("L")
    assert (image.size, dict(image.getexif())) == ((1500, 2000), {})
    assert image.getpixel((1400, 100)) < 20 < 230 < image.getpixel((100, 1900))
    assert len(course.entries[who].parts["proof"].answer) < 100


def test_a_picture_that_is_huge_or_cut_off_is_not_shown():
    Image.new("1", (9000, 9000)).save(huge := BytesIO(), "PNG")
    for content in b64encode(huge.getvalue()).decode(), photograph((900, 900))[:2000], "?":
        assert fit_to_show(Picture("a", "image/png", content)) is None


def test_runs_are_stored_until_a_data_file_changes(course, tmp_path, monkeypatch):
    room = shutil.copytree(course.room, tmp_path / "room")
    again = Course.__new__(Course)
    Office.__init__(again, room, None)
    again.master = room / "labour/labour.ipynb"
    for name in ("scatter", "table", "proof"):
        again.edit("written", {"question": name, "student_id": "good"}, {"mark": 2})
    for who in ("colab", "lost", "curious"):
        again.settle(f"{who}.ipynb", "ignore")
    files = {"good": (room / "class/good.ipynb").read_bytes()}
    with monkeypatch.context() as patch:
        patch.delattr(Runner, "run")
        again.grade(files)
    assert again.rows()["good"]["total"] == "8"  # the two questions worth 0 hold nothing back
    assert not again.entries["good"].parts["free"].right

    course.lfs.assign(wage=course.lfs.wage * 2).to_csv(room / "labour/lfs.csv", index=False)
    again.grade(files)
    assert again.entries["good"].parts["mean"].automatic == 1
    assert {row["question"] for row in again.tab("written") if row["check"]} == {"scatter", "table"}


def test_a_figure_is_the_same_answer_until_the_code_behind_it_changes(mark, tmp_path):
    key = '@key("plot", points=1)\ndef _():\n    return Written("")'
    cells = [*master_cells(), cell("Plot.", kind="markdown"), cell(key)]
    cells.insert(-1, cell("### BEGIN SOLUTION\nprint(x)\n### END SOLUTION"))
    master = write_master(tmp_path / "quiz.ipynb", cells)

    def marked(name="centre", source="centre = x.mean()"):
        work = Work(handout_of(master), "42").write(name, source)
        return mark(work.write("plot", "print(error + np.random.rand())"), master)["plot"]

    first, rerun = marked(), marked("centre", "# tidied\ncentre = x.sum() / T")
    assert first.answer != rerun.answer
    assert (
        version(first) == version(rerun) == "1fce83c6a155"
    )  # or an upgrade would unsettle typed marks
    assert version(marked("variance", "variance = x.var()")) != version(first)


def test_a_question_can_be_dropped_after_marking_and_brought_back(office):
    office.grade({"a.ipynb": office.work("1")})
    office.type("1", mark=2)
    write_master(office.master, master_cells(QUIZ_KEYS.replace('why", points=2', 'why", points=0')))
    row = office.grade()["1"]
    assert (row["status"], row["total"], row["total_max"]) == ("marked", "8", "8")
    assert office.merge()["1"]["total"] == "8"
    write_master(office.master)
    assert office.grade()["1"]["total"] == "10"


def test_a_problem_set_may_be_worth_nothing(tmp_path, handout, warm):
    office = Office(tmp_path, handout)  # this notebook really runs
    write_master(office.master, master_cells(re.sub(r"points=\d", "points=0", QUIZ_KEYS)))
    assert office.grade({"ann_11_5_quiz.ipynb": office.work("1")})["1"]["total"] == "0"
    canvas = (
        "Student,ID,SIS User ID,SIS Login ID,Section,quiz (7)\nPoints Possible,,,,,0\nAnn,11,1,1,A,"
    )
    assert float(office.export(canvas)[-1]["quiz (7)"]) == 0


def test_the_marking_page_and_a_share_show_figures_tables_and_photographs(course):
    share = course.room / "all.marks"
    course.run("share", course.marks, share, "--names")
    for window in (Window(course.marks), Window(share)):
        for who in course.entries:
            for name in course.results.points:
                assert window.open(who, name).press("w").text(".paper")
        assert window.open("good", "scatter").page.select('.paper img[src^="data:image/"]')
        assert window.open("good", "proof").page.select('.paper img[src^="data:image/jpeg"]')
        assert "educ" in window.open("good", "table").text(".paper")
        assert "a_missing_library" in window.open("lost", "scatter").text("#answer .error")
        for who in ("good", "lost"):
            rows = Personal(who, "lfs").sample(course.lfs, 30)
            model = window.open(who, "table").text("#reference")
            assert f"{np.polyfit(rows.educ, rows.wage, 1)[0]:.4f}" in model
            assert "This ran on this student's data" in model
        assert "other data" in window.open("good", "scatter").text("#reference .note")
        assert "This ran on" not in window.open("good", "proof").text("#reference")


def test_no_model_table_reaches_a_student(course):
    rows = Personal("lost", "lfs").sample(course.lfs, 30)
    slope = f"{np.polyfit(rows.educ, rows.wage, 1)[0]:.4f}"
    assert slope not in course.page("lost")
    assert "ek.compare" not in BeautifulSoup(course.page("lost"), "html.parser").get_text()


def test_a_model_table_follows_the_master_and_progress_counts_scripts(tmp_path, warm):
    def model(solution):
        cells = master_cells()
        cells[4]["source"] += "\nnp.copyto(x, 2 * x)"  # no assignment shows that this changes x
        cells[-2] = cell(f"### BEGIN SOLUTION\n{solution}\n### END SOLUTION", "why")
        office.handout = office.handout or handout_of(write_master(office.master, cells))
        write_master(office.master, cells)
        office.grade({"a.ipynb": office.work("ab12345", why="print(1)")})
        assert "1/1" in office.said and "/2" not in office.said
        return Window(office.marks).open("ab12345").text("#reference")

    office = Office(tmp_path, None)
    x = 10 + 3 * Personal("ab12345", "quiz").normal("x", 20)
    assert f"[hidden] {2 * x.max():.5f}" in model('print(STUDENT_ID, f"{x.max():.5f}")')
    assert "other data" in model('print(1 / (STUDENT_ID != "ab12345"))')
