"""Feedback from a real run, with a canary planted in everything that a student must not see."""

import json
import random
import re
from base64 import b64encode
from io import BytesIO
from zipfile import ZipFile

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import sync_playwright

from econkit.coursework.marks.folder import open_folder
from econkit.coursework.marks.handback.inert import InertCell, fenced
from econkit.coursework.marks.judging.advice import safe_advice
from econkit.coursework.marks.ledger import MARK, Change
from econkit.coursework.marks.marking import version
from econkit.coursework.marks.rubric import Rubric, Ticks
from econkit.coursework.personal import Personal
from econkit.exercises import Number
from tests.coursework.classroom import (
    DIVIDED_BY_T,
    KEYS,
    RUBRIC,
    Work,
    cell,
    handout_of,
    master_cells,
    needs_sandbox,
    write_master,
)
from tests.coursework.office import Office
from tools.browser import CHROMIUM, launch

PLANTED = (
    KEYS.replace(RUBRIC, r"1: TICKED line.\n1: CANARY line that was missed.")
    .replace("The mean is", "CANARY explanation")
    .replace("Yes.", "CANARY right choice.")
    .replace("x.mean(), ", 'x.mean(), {f"CANARY: it is {x.mean():.4f}.": np.median(x)}, ')
    .replace(
        "### END HIDDEN", '@key("plot", 2)\ndef _():\n    return Written("CANARY")\n### END HIDDEN'
    )
)
WORDS = (
    r"""It falls like $1/\sqrt{T}$ if $a<b$, and costs \$5 or \$6.

![](attachment:photo.png) ![](https://example.com/spy.png) <img src=x onerror="document.title=1">
<script>document.title = 1</script><style>body { display: none }</style>
$\href{javascript:alert(1)}{x}$ \\(\href{javascript:alert(1)}{x}\\)

```
an unclosed fence """
    + 30 * "that is very wide "
)
GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (9)
    Points Possible,,,,,12.00
"Lee, Ann",71,001,ann,A,
"Chen, Bo",72,002,bo,A,
"""


def graded(room):
    """Ann has slips, a photograph and a total. Bo has an answer that is held."""
    office, cells = Office(room, None), master_cells(PLANTED)
    for one in cells:
        one["source"] = one["source"].replace("\n### END SOL", "  # CANARY solution\n### END SOL")
    cells[3]["source"] = r"#### Question 1" + "\n\n" + r"Find $\bar x$, and call it **centre**."
    solution = "### BEGIN SOLUTION\nprint('CANARY figure')\n### END SOLUTION"
    cells[-1:-1] = [cell("Plot `x`.", "ask-plot", "markdown"), cell(solution, "plot")]
    handout = handout_of(write_master(office.master, cells))

    ann = Work(handout, "001").write("centre", "centre = np.median(x)\nprint(x.mean())")
    ann.write("variance", "variance = x.var()").write("why", WORDS)
    ann.write("plot", "import matplotlib.pyplot as plt\nplt.plot(x)\nplt.show()\nx[99]")
    Image.new("RGB", (1200, 300), "teal").save(photo := BytesIO(), "PNG")
    picture = {"image/png": b64encode(photo.getvalue()).decode()}
    ann.cells[ann.place("why")]["attachments"] = {"photo.png": picture}
    bo = Work(handout, "002").write("centre", "print(x.mean())").write("why", "Bo's own words.")
    office.hand_in({"leeann_LATE_71_900_quiz.ipynb": ann, "chenbo_72_901_quiz.ipynb": bo})
    roster = office.file("lms.csv", GRADEBOOK)
    office.run("grade", office.master, room / "class", "-o", office.marks, "--roster", roster)

    with open_folder(office.marks) as folder:
        entry = next(e for e in folder.results().entries if e.student_id == "001")
        for name in ("why", "plot"):
            ticks = Ticks(frozenset([Rubric.of(folder.ledger, name).items[0].id]))
            value, seen = str(ticks) if name == "why" else "2", folder.ledger.revision()
            answer = version(entry.parts[name])
            folder.ledger.record([Change(entry.work, MARK, value, name, answer, seen=seen)])
    terms = "--due", "2027-01-15 17:00", "--penalty", "1 point", "--platform-penalty", "off"
    office.run("deadline", office.marks, *terms)
    office.type("001", comment="Use $T-1$ for <your variance>.")
    office.export(GRADEBOOK)
    return office


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    return graded(tmp_path_factory.mktemp("feedback"))


def notebook_of(office):
    with ZipFile(office.marks / "lms-feedback.zip") as archive:
        (name,) = archive.namelist()
        return archive.read(name).decode()


def text_of(html):
    return " ".join(BeautifulSoup(html, "html.parser").body.get_text().split())


@needs_sandbox
def test_a_page_has_the_question_the_work_the_verdict_and_the_comment(marked):
    page = BeautifulSoup(marked.page("001"), "html.parser")
    assert page.select_one("#centre mover")
    assert page.select_one("#centre strong").text == "centre"
    assert "variance = x.var()" in page.select_one("#variance .answer").text
    assert DIVIDED_BY_T in page.select_one("#variance .verdict").text
    assert page.select_one("#why .answer msqrt")
    assert "for <your variance>." in page.select_one("#why .verdict").text
    assert "did not finish: IndexError" in page.select_one("#plot .verdict").text
    for name in ("why", "plot"):
        assert re.match(
            "data:image/(png|jpeg|webp)", page.select_one(f"#{name} .answer img")["src"]
        )
    lines = [" ".join(line.text.split()) for line in page.select("body > p")]
    assert lines[1] == "Your answers earned 8."
    assert lines[2].startswith("Late penalty: −1.")
    assert lines[3] == "Total: 7 out of 12."


@needs_sandbox
def test_no_canary_key_or_classmate_reaches_a_student(marked):
    assert "mistake in centre change with the data" in marked.said
    held = marked.row("002", "centre")["check"]
    assert held
    for student_id, text in [
        ("001", marked.page("001")),
        ("001", notebook_of(marked)),
        ("002", marked.page("002")),
    ]:
        x = 10 + 3 * Personal(student_id, "quiz").normal("x", 20)
        keys = [f"{key:.6f}"[:5] for key in (x.mean(), x.var(ddof=1))]
        classmate = (
            ["Chen", "Bo's own"] if student_id == "001" else ["Lee,", "median", "falls like"]
        )
        assert [s for s in ["CANARY", "TICKED", held, *keys, *classmate] if s in text] == []


@needs_sandbox
def test_unfinished_marking_does_not_look_final(marked):
    page = BeautifulSoup(marked.page("002"), "html.parser")
    assert page.title.text.startswith("Not final")
    assert "Total" not in page.body.text
    assert "Not marked yet" in page.select_one("#centre .verdict").text


@needs_sandbox
def test_ticked_lines_show_from_when_the_instructor_says_so_until_they_unsay_it(marked):
    marked.run("merge", marked.marks, "--show-rubric")
    marked.export(GRADEBOOK)
    assert "+1: TICKED line." in text_of(marked.page("001"))
    assert "TICKED" in notebook_of(marked)
    assert "CANARY" not in marked.page("001") + notebook_of(marked)
    marked.export(GRADEBOOK, "--no-show-rubric")
    assert "TICKED" not in marked.page("001") + notebook_of(marked)


@needs_sandbox
def test_the_notebook_keeps_the_maths_and_pictures_and_nothing_that_acts(marked):
    nbformat.validate(nbformat.reads(notebook_of(marked), 4))
    sources = [one["source"] for one in json.loads(notebook_of(marked))["cells"]]
    (words,) = (source for source in sources if "falls like" in source)
    assert re.findall(r"\$(.*?)\$", words) == [r"1/\sqrt{T}", r"a\lt b"]
    assert not re.search(r"<script|<style|onerror|example\.com|\\href|\n", words)
    assert sum('src="data:image/' in source for source in sources) == 2


@needs_sandbox
@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_on_a_phone_the_pages_fit_run_nothing_and_ask_for_nothing(marked):
    marked.run("report", marked.marks, "-o", marked.room)
    with sync_playwright() as playwright, launch(playwright) as browser:
        page, asked = browser.new_page(viewport={"width": 375, "height": 700}), []
        page.route(re.compile("^http"), lambda route: (asked.append(route), route.abort()))
        for file in ("marks/feedback/001.html", "marks/report.html", "term.html"):
            page.goto((marked.room / file).as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") == 375
            assert page.title() != "1"
            assert page.locator("h1").first.is_visible()
    assert not asked


def test_only_the_pages_that_would_differ_are_written(office):
    office.grade({f"{i}.ipynb": office.work(i) for i in ("001", "002", "003")})
    pages = sorted(office.marks.glob("feedback/*"))
    before = [page.stat().st_ino for page in pages]
    pages[2].write_text("Damaged.")
    office.type("001", comment="New.")
    office.merge()
    assert "New." in office.page("001")
    assert pages[1].stat().st_ino == before[1]
    assert "The reason of 003." in office.page("003")


@pytest.mark.parametrize(
    ("words", "is_safe"),
    [("It is 4.57.", False), ("Not −.125 at all.", False), ("Use T − 2 and 1.96 for 95%.", True)],
)
def test_words_that_quote_a_fixed_key_are_not_safe(words, is_safe):
    question = Number((4.5678, np.array([2, -0.125])), {words: (0, np.zeros(2))})
    assert (words in safe_advice(question)) == is_safe


def test_no_text_can_leave_its_cell_or_its_fence():
    rng = random.Random(0)
    pieces = ["$", "$$", "\\", "`", "```", "\n", "\n\n", "<", ">", '"', "x", "\ue001", "0", "%"]
    pieces += ["<script>", "<a title='", "'>", "</div>", " onclick=", "\\text{", "}", "![](//a)"]
    for _ in range(300):
        text, inert = "".join(rng.choices(pieces, k=14)), InertCell()
        source = inert.source(inert.markdown(text))
        assert not re.search("[\n`]", source)
        for tag in BeautifulSoup(source, "html.parser").find_all():
            assert tag.name != "script"
            assert "onclick" not in tag.attrs
            assert tag.get("src", "data:").startswith("data:")
        fence = fenced(text).split("python")[0]
        assert fenced(text).count(fence) == 2
