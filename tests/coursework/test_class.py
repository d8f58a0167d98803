"""A class with every accident, from Canvas's zip to Canvas's gradebook."""

import csv
import shutil
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from econkit.cli import main
from econkit.coursework import Personal
from econkit.coursework.marks.judging.scoring import score
from econkit.coursework.running.runner import Runner
from tests.coursework.classroom import (
    DIVIDED_BY_T,
    KEYS,
    RIGHT,
    RUBRIC,
    SETUP,
    Work,
    master_cells,
    needs_sandbox,
    read_csv,
    sheet_rows,
    type_in,
    write_master,
)

pytestmark = needs_sandbox

MARKUP = '=1+1 <script>alert("x")</script>'


def student_id(number):
    return f"00{number + 100}x"


def data(number):
    return 10 + 3 * Personal(student_id(number), "quiz").normal("x", 20)


def other_assignment(work):
    work.notebook["metadata"]["econkit"] = {"assignment": "quiz2", "title": "Quiz 2"}
    return work


# What each student does, and the automatic points (of 8) that it should leave them.
ACCIDENTS = {
    "all right": (lambda w: w, 8),
    "source of the copy": (lambda w: w, 8),
    "copied number": (lambda w: w.write("centre", f"centre = {data(1).mean()}"), 7),
    "typed number": (lambda w: w.write("centre", f"centre = {data(3).mean():.4f}"), 8),
    "spaced ID": (lambda w: w.write("id", "STUDENT_ID = ' 00 104X '"), 8),
    "known mistake": (lambda w: w.write("variance", "variance = x.var()"), 6),
    "unknown mistake": (lambda w: w.write("variance", "variance = x.max()"), 6),
    "raises": (lambda w: w.write("variance", "variance = 1 / 0"), 4),
    "raises afterwards": (lambda w: w.write("centre", "centre = x.mean()\nplot(x)"), 8),
    "syntax error": (lambda w: w.write("centre", "centre = x.mean("), 7),
    "exit": (lambda w: w.add("centre", "exit()").add("error", "raise SystemExit"), 8),
    "none": (lambda w: w.write("larger", "larger = None"), 7),
    "pip": (lambda w: w.write("centre", "%pip install numpy\n!ls\ncentre = x.mean()"), 8),
    "prints": (lambda w: w.add("centre", "for _ in range(200): print('x' * 10**6)"), 8),
    "huge answer": (lambda w: w.write("centre", "centre = np.ones(10**6)"), 7),
    "duplicated": (lambda w: w.add("centre", RIGHT["centre"], "centre"), 8),
    "blank duplicate": (lambda w: w.add("centre", "centre = ...", "centre"), 8),
    "second try": (
        lambda w: w.write("larger", "larger = 'a'").add("larger", "larger = 'B'", "larger"),
        8,
    ),
    "deleted": (lambda w: w.delete("spread"), 6),
    "retyped": (lambda w: w.delete("centre").add("ask-centre", RIGHT["centre"]), 8),
    "answered below": (
        lambda w: w.write("centre", "centre = ...").add("centre", RIGHT["centre"]),
        8,
    ),
    "moved": (lambda w: w.move("error", after="id"), 8),
    "reused": (lambda w: w.add("error", "centre = variance = error = spread = 0"), 8),
    "deleted given": (lambda w: w.delete("setup"), 8),
    "changed given": (lambda w: w.write("setup", SETUP.replace("20", "5")), 8),
    "broken given": (lambda w: w.write("setup", SETUP + "\n)("), 8),
    "extended given": (
        lambda w: w.write("setup", SETUP + "\nm = x.mean()").write("centre", "centre = m"),
        8,
    ),
    "no metadata": (lambda w: w.strip_metadata(), 8),
    "hard-coded function": (lambda w: w.write("spread", "def spread(v):\n    return np.ptp(x)"), 6),
    "markup": (
        lambda w: w.write("why", MARKUP).write("larger", f"raise ValueError({MARKUP!r})"),
        7,
    ),
    "plots": (
        lambda w: w.add("centre", "%matplotlib inline\nimport pylab\npylab.hist(x)\npylab.show()"),
        8,
    ),
    "renamed": (lambda w: w, 8),
    "late": (lambda w: w, 8),
    "two attempts": (lambda w: w.write("larger", "larger = 'a'"), 7),
    "with a pdf": (lambda w: w, 8),
    "unreadable": (lambda w: bytes(w)[:500], "damaged"),
    "only a pdf": (lambda w: b"%PDF-1.7", "not a Jupyter notebook"),
    "other assignment": (other_assignment, "another assignment"),
    "no ID": (lambda w: w.write("id", 'STUDENT_ID = ""'), "missing"),
    "lender": (lambda w: w, "is also in"),
    "borrower": (
        lambda w: w.write("id", f'STUDENT_ID = "{student_id(NUMBER["lender"])}"'),
        "the roster gives",
    ),
    "mistyped ID": (lambda w: w.write("id", 'STUDENT_ID = "147x"'), "the roster gives"),
}
NUMBER = {accident: number for number, accident in enumerate(ACCIDENTS)}
ORIGINAL = {"renamed": "my work (final).ipynb.txt", "only a pdf": "quiz.pdf"}


def file_name(accident, upload=7000, original=None):
    late = "_LATE" * (accident == "late")
    original = original or ORIGINAL.get(accident, "quiz.ipynb")
    return f"student{late}_{500 + NUMBER[accident]}_{upload}_{original}"


def write_zip(path, handout):
    with ZipFile(path, "w") as archive:
        for accident, (act, _) in ACCIDENTS.items():
            work = act(Work(handout, student_id(NUMBER[accident])))
            archive.writestr(file_name(accident), bytes(work))
        first_try = Work(handout, student_id(NUMBER["two attempts"]))
        archive.writestr(file_name("two attempts", upload=999), bytes(first_try))
        archive.writestr(file_name("with a pdf", 7001, "quiz.pdf"), b"%PDF-1.7")


def write_canvas_gradebook(path):
    heading = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Essay (8)", "Quiz 1 (9)"]
    rows = [
        heading,
        [""] * 6 + ["Manual Posting"],
        ["    Points Possible", *[""] * 4, "5.00", "10.00"],
    ]
    for number, name in enumerate([*ACCIDENTS, "absent"]):
        rows.append(
            [f"Zoë, {name}", 500 + number, student_id(number), f"u{number}", "A", "N/A", ""]
        )
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def grade(room, *options):
    files = [room / "quiz.ipynb", room / "class.zip", "-o", room / "marks"]
    arguments = [*files, "--roster", room / "canvas.csv", *options]
    assert main(["grade", *map(str, arguments)]) == 0
    return {
        row["name"].removeprefix("Zoë, "): row for row in read_csv(room / "marks/gradebook.csv")
    }


@pytest.fixture(scope="module")
def graded(tmp_path_factory, handout):
    room = tmp_path_factory.mktemp("class")
    write_master(room / "quiz.ipynb")
    write_zip(room / "class.zip", handout)
    write_canvas_gradebook(room / "canvas.csv")
    return SimpleNamespace(room=room, rows=grade(room))


@pytest.fixture
def room(graded, tmp_path):
    return shutil.copytree(graded.room, tmp_path / "room")


@pytest.fixture
def runs(monkeypatch):
    """The jobs that go to the sandbox."""
    jobs, run = [], Runner.run
    monkeypatch.setattr(Runner, "run", lambda self, job: jobs.append(job) or run(self, job))
    return jobs


def feedback(room, accident):
    return (room / f"marks/feedback/{student_id(NUMBER[accident])}.html").read_text()


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_each_accident_costs_what_it_should(graded, accident):
    row, expected = graded.rows[accident], ACCIDENTS[accident][1]
    if isinstance(expected, str):
        assert (row["status"], row["auto_points"], row["centre"]) == ("needs attention", "", "")
        assert expected in row["reason"]
    else:
        assert (row["status"], row["auto_points"]) == ("partly marked", str(expected))
        assert row["student_id"] == student_id(NUMBER[accident])
    assert (row["auto_max"], row["total"]) == ("8", "")
    assert row["late"] == ("yes" if accident == "late" else "no")


def test_each_student_on_the_roster_has_one_row(graded):
    assert len(read_csv(graded.room / "marks/gradebook.csv")) == len(ACCIDENTS) + 1
    assert (graded.rows["absent"]["status"], graded.rows["absent"]["total"]) == (
        "no submission",
        "",
    )


def test_feedback_names_the_mistake_and_holds_no_key(graded):
    page = feedback(graded.room, "known mistake")
    assert DIVIDED_BY_T in page
    assert "follows correctly" in page
    for accident in ("all right", "known mistake", "raises"):
        x, page = data(NUMBER[accident]), feedback(graded.room, accident)
        assert not any(str(key)[:5] in page for key in (x.mean(), x.var(ddof=1), RUBRIC + "."))
    assert "ZeroDivisionError" in feedback(graded.room, "raises")
    assert DIVIDED_BY_T in (graded.room / "marks/report.html").read_text()


def test_students_text_stays_text(graded):
    page = feedback(graded.room, "markup")
    assert "<script" not in page
    assert page.count("&lt;script") == 3  # in the code, its error and the written answer
    assert MARKUP in [row["answer"] for row in sheet_rows(graded.room / "marks", "written")]


def test_a_corrected_key_changes_the_marks_and_runs_nothing(room, runs):
    write_master(room / "quiz.ipynb", master_cells(KEYS.replace('Choice("b"', 'Choice("a"')))
    rows = grade(room)
    assert (rows["all right"]["auto_points"], rows["two attempts"]["auto_points"]) == ("7", "8")
    assert runs == []


def test_settled_and_marked_work_reaches_the_platform(room, warm, runs, capsys):
    marks = room / "marks"
    for accident in ("no ID", "borrower", "mistyped ID"):
        type_in(marks, "files", "settle", student_id(NUMBER[accident]), file=file_name(accident))
    grade(room)
    assert len(runs) == 4  # those three, and the lender
    assert not any("ddof=1), mistakes" in str(job) or "ptp, lambda" in str(job) for job in runs)

    type_in(marks, "written", "mark", 1.5)
    type_in(marks, "written", "mark", None, student_id=student_id(NUMBER["late"]))
    type_in(marks, "automatic", "mark", 1, student_id=student_id(NUMBER["none"]), question="larger")
    assert main(["export", str(marks), "--into", str(room / "canvas.csv")]) == 0

    expected = {accident: points for accident, (_, points) in ACCIDENTS.items()}
    expected |= dict.fromkeys(["no ID", "borrower", "mistyped ID", "lender", "none"], 8)
    expected["late"] = "unmarked"
    before, after = read_csv(room / "canvas.csv"), read_csv(marks / "canvas-filled.csv")
    uploaded = []
    for old in before:
        if isinstance(points := expected.get(old["Student"].removeprefix("Zoë, ")), int):
            del old["Essay (8)"]
            uploaded.append(old | {"Quiz 1 (9)": str(points + 1.5)})
    assert after == uploaded
    assert "To mark: why" in capsys.readouterr().out


def test_an_interrupted_run_resumes(room, runs, monkeypatch, graded):
    removed = sorted((room / "marks/state/runs").iterdir())[:6]
    for file in removed:
        file.unlink()

    def still_to_run():
        return sum(not file.exists() for file in removed)

    def press_control_c(attempt, reports):
        if still_to_run() <= 4:
            raise KeyboardInterrupt
        return score(attempt, reports)

    with monkeypatch.context() as patch:
        patch.setattr("econkit.coursework.marks.judging.automatic.score", press_control_c)
        with pytest.raises(AssertionError, match="130"):
            grade(room)
    assert main(["export", str(room / "marks"), "--into", str(room / "canvas.csv")]) == 1
    runs.clear()
    left = still_to_run()  # a run that was under way may have ended before the interruption
    assert grade(room) == graded.rows
    assert len(runs) == left <= 4
