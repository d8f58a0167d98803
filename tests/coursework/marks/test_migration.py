"""A marks folder that econkit 0.1.0 wrote, for a made-up class.

In format1.zip, 0.1.0 has read: 1.5, a comment and an override for Ann (001), 1 for Bo (002), and 2
for an answer that Di (004) has changed since. cy.ipynb is settled as 003, and spare.ipynb is
ignored. The sheet holds more that it has not read: 0.5 for Bo, and 2 and a comment for Cy.
assistant.xlsx is a copy of the sheet from before any marking.
"""

import shutil
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

import pytest

from econkit.coursework.authoring.master import read_master
from econkit.coursework.marks.album import Album
from econkit.coursework.marks.judging import automatic
from econkit.coursework.marks.judging.byhand import in_writing
from econkit.coursework.marks.marking import version
from econkit.coursework.notebook import parse
from econkit.coursework.running.recognition import recognise
from econkit.coursework.running.written import written_answer
from econkit.coursework.screen.sitting import open_pile
from tests.coursework.classroom import needs_sandbox
from tests.coursework.killing import can_kill, killed
from tests.coursework.office import Office
from tests.coursework.window import Window

TOTALS = {"001": "9", "002": "8.5", "003": "10", "004": ""}
LIST = "student_id,name,Quiz (1)\n001,Ann,\n002,Bo,\n003,Cy,\n004,Di,\n"


def unpacked(room, handout):
    office = Office(room, handout)
    with ZipFile(Path(__file__).with_name("format1.zip")) as archive:
        archive.extractall(room)
    return office


@pytest.fixture
def old(tmp_path, handout):
    return unpacked(tmp_path, handout)


def totals(rows):
    return {student_id: row["total"] for student_id, row in rows.items()}


def test_export_opens_it_whole_without_the_submissions(old):
    assert [row["Quiz (1)"] for row in old.export(LIST)] == ["9", "8.5", "10"]
    assert totals(old.merge()) == TOTALS
    assert "Good, Ann." in old.page("001")
    assert "Well put, Cy." in old.page("003")
    assert (old.row("004")["mark"], "answer changed" in old.row("004")["check"]) == (2, True)
    assert old.files()["spare.ipynb"][0] == "not counted"


@needs_sandbox
def test_grade_opens_it_whole(old, warm):
    old.run("grade", old.master, old.room / "class", "-o", old.marks)
    assert totals(old.rows()) == TOTALS
    assert "spare.ipynb is settled as 'ignore'" in old.said
    assert len(old.tab("files")) == 6


@pytest.mark.parametrize("interrupted", [False, True])
def test_where_answers_now_read_differently_the_marks_are_kept_and_checked(
    old, monkeypatch, interrupted
):
    def score_all(*arguments):
        for scored in old.score_all(*arguments):
            yield replace(scored, parts=scored.parts | {"why": automatic.Part("Read anew.")})

    monkeypatch.setattr("econkit.coursework.grade.score_all", score_all)
    if interrupted:  # 0.1.0 had no results while it ran
        (old.marks / "state/results.json").unlink()
    rows = old.grade()
    assert {i: row["why"] for i, row in rows.items()} == {
        "001": "1.5",
        "002": "0.5",
        "003": "2",
        "004": "2",
    }
    assert set(totals(rows).values()) == {""}
    assert (rows["001"]["larger"], old.row("003")["comment"]) == ("0.5", "Well put, Cy.")


def test_one_late_file_leaves_the_old_class_as_it_was(old, monkeypatch):
    monkeypatch.setattr("econkit.coursework.grade.score_all", old.score_all)
    for _ in range(2):
        rows = old.grade({"quiz.ipynb": old.work("005")}, "late")
        assert totals(rows) == TOTALS | {"005": ""}
        assert "still as econkit 0.1.0 gave them: 4" in old.said


def test_a_note_deleted_in_the_old_sheet_confirms_its_mark(old):
    old.type("004", check=None)
    assert old.merge()["004"]["total"] == "10"


def test_an_old_copy_adds_its_marks_and_erases_none(old):
    copy = old.room / "assistant.xlsx"
    old.merge()
    old.type("002", "centre", sheet=copy, mark=0)
    shutil.copy(copy, old.sheet)
    assert totals(old.merge()) == TOTALS | {"002": "7.5"}
    old.type("001", sheet=copy, mark=1)
    old.merge(copy, status=1)
    assert "was 1.5 in the marks of econkit 0.1.0, but 1 in assistant" in old.said


def test_a_mark_that_is_missing_from_the_old_sheet_is_a_conflict(old):
    shutil.copy(old.room / "assistant.xlsx", old.sheet)
    assert old.merge(status=1)["001"]["why"] == "1.5"
    assert "emptied" in old.said


@can_kill
@pytest.mark.parametrize("moment", range(1, 60, 4))
def test_it_can_be_killed_at_any_moment(old, moment):
    killed(old.merge, moment)
    assert totals(old.merge()) == TOTALS


def test_the_marking_page_opens_it_with_its_marks(old):
    window, rows = Window(open_pile(old.marks).path), old.merge()
    for entry in window.desk.scripts:
        assert window.open(entry.student_id).mark[0] == rows[entry.student_id]["why"]
    assert "kept no copy" in window.press("w").text()
    window.press("0")
    assert old.merge()[entry.student_id]["why"] == "0"


def test_an_answer_with_an_inline_photograph_keeps_the_fingerprint_of_its_old_mark(old):
    """0.1.0 took the first twelve digits of the SHA-256 of the words, pictures and all."""
    master = read_master(old.master)
    for content in ("A" * 40_000, "B" * 40_000):
        typed = f"See: ![proof](data:image/png;base64,{content}) Done."
        cells = recognise(master, parse(bytes(old.work("001", typed))).cells)
        part, _ = in_writing(written_answer(master, cells, "why"), Album(old.marks))
        assert version(part) == sha256(typed.encode()).hexdigest()[:12]
        assert len(part.answer) < 100
