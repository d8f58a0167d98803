"""An instructor's choice of weeks, and all that follows from it."""

import json
import posixpath
import random
import re
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

import econkit as ek
from econkit.cli import main
from econkit.publish.course import START, week_number
from econkit.publish.course_file import read_course
from econkit.publish.edition import edition
from econkit.publish.launch import buttons, missing_buttons
from econkit.publish.needs import left_out, unmet_needs, weeks_needed
from econkit.workbook import names_in, shipped_notebooks
from tests.publish.chosen import ADDRESS, NO_EXTRAS, course_in, own_notebook, text_of


def test_the_whole_course_goes_out_unchanged(tmp_path):
    course, source = course_in(tmp_path, ""), shipped_notebooks()
    assert edition(course) == {name: (source / name).read_bytes() for name in names_in(source)}
    assert unmet_needs(course) == []


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("week = [1]", "Did you mean 'weeks'"),
        ("[course]\ntitle = 'A'", "no setting 'course'"),
        ("weeks = [1, 17]", "no week 17"),
        ("weeks = [0]", "no week 0"),
        ("weeks = [1, '01']", "twice"),
        ("weeks = []", "weeks is empty"),
        ("weeks = [true]", "weeks is not in the right form"),
        ("weeks = '1-10'", "weeks is not in the right form"),
        ("weeks = ['1-10']", "numbers and notebooks"),
        ("weeks = [01]", "no leading 0"),
        ("weeks = ['05-hypothesis-test.ipynb']", "Did you mean '05-hypothesis-tests.ipynb'"),
        ("title = “Econ”", "straight quotation marks"),
        ("title = ' '", "title is not"),
        ("add = ['homwork.py']", "Did you mean 'homework.py'"),
        ("add = ['../homework.py']", "not inside"),
        ("add = ['broken.ipynb']", "damaged"),
        ("add = ['.ipynb_checkpoints']", "hidden"),
        ("drop = ['ps7']", "no 'ps7' to drop"),
        ("masters = ['nowhere']", "there is no"),
        ("repository = 'git@github.com:OWNER/NAME.git'", "repository is not"),
        ("repository = 'https://me:token@github.com/OWNER/NAME'", "repository is not"),
        ("repository = 'https://github.com/OWNER/NAME/tree/main'", "repository is not"),
        ("repository = 'https://example.org/$(ls)'", "repository is not"),
        ("branch = 'a b'", "branch is not"),
        ("hub = 'https://hub.example.edu'", "set that too"),
    ],
)
def test_a_slip_is_named(tmp_path, text, said):
    (tmp_path / "homework.py").touch()
    (tmp_path / "broken.ipynb").write_text("{")
    own_notebook(tmp_path / ".ipynb_checkpoints/old.ipynb", "# Old")
    with pytest.raises(ek.EconkitError, match=f"course.toml.*{re.escape(said)}"):
        course_in(tmp_path, text)


def test_a_file_from_notepad(tmp_path):
    (tmp_path / "course.toml").write_bytes('title = "Économétrie"\r\n'.encode("utf-8-sig"))
    assert read_course(tmp_path / "course.toml").title == "Économétrie"


@pytest.mark.parametrize("seed", range(2))
def test_links_follow_any_choice(tmp_path, seed):
    own = "# Survey [data]\n\n**Who answers?** See [week 1](01-simple-regression.ipynb)."
    own_notebook(tmp_path / "mine/my week.ipynb", own + " `[a](b.ipynb)`")
    weeks = random.Random(seed).sample(range(1, 17), 5)
    weeks.insert(2, "mine/my week.ipynb")
    course = course_in(tmp_path, f"weeks = {weeks}\ndrop = ['ps1', 'mock-exam-2']")
    files = edition(course)
    texts = {name: text_of(files[name]) for name in files if name.endswith(".ipynb")}

    def links(name, text):
        paths = re.findall(r"\]\(([^)#]+\.ipynb)[^)]*\)(?!`)", text)
        return [posixpath.normpath(posixpath.join(name, "..", unquote(path))) for path in paths]

    assert {link for name in texts for link in links(name, texts[name])} == set(texts)
    gone = [chapter.name.encode() for chapter in course.dropped]
    assert [name for name in texts if any(one in files[name] for one in gone)] == []
    order = [week.name for week in course.weeks]
    assert [week_number(name) or name for name in order] == weeks
    table = re.search(r"\| Week \|.*?\n\n", texts[START], re.DOTALL)[0]
    assert [link for link in links(START, table) if "coursework" not in link] == order
    assert "<br>Who answers? |" in table and "`[a](b.ipynb)`" in texts[order[2]]
    assert links(START, texts[START].partition("Now on to")[2]) == order[:1]
    for name, following in zip(order, [*order[1:], None], strict=True):
        if following and (week_number(name) or -9) + 1 != week_number(following):
            assert links(name, texts[name].partition("Next in this course")[2])[0] == following
        assert ("last week of the course" in texts[name]) == (not following and name[:2] != "16")


@pytest.mark.parametrize("weeks", [[*range(1, 9)], [16, 9, 2], [*range(16, 0, -1)]])
def test_the_formula_sheet_has_the_chosen_weeks_in_their_order(tmp_path, weeks):
    sheet = text_of(edition(course_in(tmp_path, f"weeks = {weeks}"))["formula-sheet.ipynb"])
    assert list(map(int, re.findall(r"(?i)weeks? (\d+)", sheet))) == weeks
    topics = {8: "Moulton", 9: "Newey–West", 13: "Poisson", 14: "Tobit", 16: "Engle–Granger"}
    assert {week for week, topic in topics.items() if topic in sheet} == topics.keys() & weeks
    assert "## Tools" in sheet and "## Critical values" in sheet


def test_a_problem_set_or_an_exam_goes_with_the_last_of_its_weeks(tmp_path):
    weeks = f"weeks = {[*range(1, 9)]}\n"
    course = course_in(tmp_path, weeks + "drop = ['ps1', 'ps6', 'formula-sheet']")
    files = edition(course)
    assert {name for name in files if re.match("coursework|mock", name)} == {
        *(f"coursework/ps{number}.ipynb" for number in (2, 3, 4)),
        "mock-exam-1.ipynb",
    }
    assert [sentence.partition(":")[0] for sentence in left_out(course)] == [
        *("Problem set 5", "Mock exam B")
    ]
    start = text_of(files[START])
    assert "mock exam A" in start
    assert not re.search("exam B|formula sheet|not in this course|11 to 16", start)

    kept = course_in(tmp_path, weeks + "add = ['coursework/ps5.ipynb', 'mock-exam-2.ipynb']")
    assert [chapter.name for chapter in kept.untaught] == ["coursework/ps6.ipynb"]
    assert {"coursework/ps5.ipynb", "mock-exam-2.ipynb"} < edition(kept).keys()


def test_what_each_notebook_needs(tmp_path):
    needs = {c.source.stem[:14]: weeks_needed(c) for c in course_in(tmp_path, "").chapters}
    assert needs["01-simple-regr"] == needs["primer-matrice"] == set()
    assert needs["10-instrumenta"] == {2, 3, 5, 7, 8}  # "and week 9 is not needed"
    assert needs["15-experiments"] == {*range(1, 9), 10}
    assert needs["ps3"] == {5, 6, 7} and needs["mock-exam-2"] == set(range(11, 17))
    assert unmet_needs(course_in(tmp_path, f"weeks = {[*range(1, 9), *range(10, 17)]}")) == [
        "Week 16: Unit roots and forecasting needs week 9, which you dropped.",
        "Problem set 4: robust errors, time series and instruments needs week 9, which you "
        'dropped. To leave it out, put "coursework/ps4.ipynb" under drop.',
        "Mock exam A: weeks 1 to 10 needs week 9, which you dropped. "
        'To leave it out, put "mock-exam-1.ipynb" under drop.',
    ]
    advised = 'weeks = [1, 2, 8]\ndrop = ["coursework/ps4.ipynb", "mock-exam-1.ipynb"]'
    assert not [line for line in unmet_needs(course_in(tmp_path, advised)) if "under drop" in line]
    assert unmet_needs(course_in(tmp_path, "weeks = [2, 1]\n" + NO_EXTRAS)) == [
        "Week 2: Multiple regression needs week 1, which you put after it."
    ]


def test_a_dropped_week_stays_dropped_and_work_stays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    course_in(tmp_path, "weeks = [1, 2, 3, 4]\n" + NO_EXTRAS)
    assert main(["lab", "--no-launch"]) == 0
    worked = tmp_path / "workbook/03-sampling-distribution.ipynb"
    notebook = json.loads(worked.read_bytes())
    notebook["cells"][1]["source"] = "my notes"
    worked.write_text(json.dumps(notebook))

    course_in(tmp_path, "weeks = [2, 1]\n" + NO_EXTRAS)
    for _ in range(2):
        assert main(["lab", "--no-launch"]) == 0
        assert [week.path.name[:2] for week in ek.progress("workbook").weeks] == [
            *("00", "02", "01", "03")
        ]
    assert json.loads(worked.read_bytes()) == notebook


def test_the_workbook_is_never_the_instructors_own_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    own_notebook(tmp_path / "mine.ipynb", "# Mine")
    course_in(tmp_path, "weeks = ['mine.ipynb']")
    assert main(["lab", ".", "--no-launch"]) == 1
    assert "course's own files" in capsys.readouterr().err


def test_buttons(tmp_path):
    course = course_in(tmp_path, ADDRESS + 'hub = "https://hub.example.edu/hub/"')
    found = buttons(course, "coursework/ps 1.ipynb")
    assert found["Binder"] == (
        "https://mybinder.org/v2/gh/OWNER/NAME/main?labpath=notebooks%2Fcoursework%2Fps%201.ipynb"
    )
    assert found["Colab"] == (
        "https://colab.research.google.com/github/OWNER/NAME/blob/main/"
        "colab/coursework/ps%201.ipynb"
    )
    assert urlsplit(found["JupyterHub"]).path == "/hub/user-redirect/git-pull"
    assert parse_qs(urlsplit(found["JupyterHub"]).query) == {
        "repo": ["https://github.com/OWNER/NAME"],
        "branch": ["main"],
        "targetPath": [".econkit/NAME"],
        "urlpath": ["econkit/open/NAME/coursework/ps%201.ipynb"],
    }
    assert missing_buttons(course) == ""

    elsewhere = course_in(tmp_path, 'repository = "https://git.example.edu/a/b.git"')
    assert buttons(elsewhere, "a.ipynb") == {
        "Binder": "https://mybinder.org/v2/git/https%3A%2F%2Fgit.example.edu%2Fa%2Fb.git/main"
        "?labpath=notebooks%2Fa.ipynb"
    }
    assert "GitHub" in missing_buttons(elsewhere)
    nowhere = course_in(tmp_path, "")
    assert buttons(nowhere, START) == {} and "set repository" in missing_buttons(nowhere)


def test_the_probability_primer_comes_before_the_matrix_primer(tmp_path):
    names = [chapter.name for chapter in course_in(tmp_path, "").chapters]
    assert names.index("primer-probability.ipynb") < names.index("primer-matrices.ipynb")
