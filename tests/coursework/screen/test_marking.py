"""What each control does to the ledger, and how the page lives beside the other commands."""

import shutil
import subprocess
from dataclasses import replace
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup

from econkit.coursework.marks.folder import open_folder
from econkit.coursework.marks.handback.inert import InertCell
from econkit.coursework.screen.actions import act
from econkit.errors import EconkitError
from tests.coursework.office import HELD
from tests.coursework.screen.conftest import IDS, set_rubric
from tests.coursework.window import Window


def why(office):
    return [row["why"] for row in office.merge().values()]


def test_ticks_add_up_between_zero_and_the_maximum_and_can_be_adjusted(graded):
    window = Window(graded.marks).open("001")
    assert window.mark == ("", "Not marked")
    assert window.press("2").mark == ("1.5", "Marked")
    assert window.item("i", "−1", "No units.").press("3").mark[0] == "0.5"
    assert window.press("2").mark == ("0", "Marked")
    assert window.press("3").mark == ("", "Not marked")
    assert window.item("i", "2", "Another proof.").press("2", "4").mark[0] == "2"
    assert window.press("4").type("1,75").mark[0] == "1.75"
    assert window.item("e2", "1", "the law.").mark[0] == "1.25"
    assert window.press("0").mark == ("0", "Marked")
    assert window.press("f").mark[0] == "2"
    for slip in ("2.5", "-1", "nan", "two", "1e400"):
        with pytest.raises(EconkitError):
            window.type(slip)
    assert why(graded) == ["2", "", ""]


def test_an_items_points_reach_every_output_and_an_old_sheet_undoes_nothing(graded):
    window = Window(graded.marks)
    window.open("001").press("1", "2").open("002").press("2").open("003").press("1")
    assert why(graded) == ["2", "1.5", "0.5"]
    old = graded.copy()
    graded.type("003", comment="From the sheet.", sheet=old)
    window.item("e2", "1", "the root.")
    shutil.copy(old, graded.sheet)
    assert why(graded) == ["1.5", "1", "0.5"]
    assert (graded.row("002")["mark"], graded.row("003")["comment"]) == (1, "From the sheet.")
    assert "1: the root." in graded.row("002")["rubric"]
    assert "9.5" in graded.page("001")
    upload = graded.export("Student,ID,SIS User ID,Quiz (9)\nPoints Possible,,,10\nA,1,002,\n")
    assert upload[-1]["Quiz (9)"] == "9"


def test_removing_an_item_takes_it_from_every_answer(graded):
    window = Window(graded.marks)
    window.open("001").press("f").open("002").press("2", "e2").click("[data-ask]")
    assert why(graded) == ["0.5", "", ""]
    assert graded.rows()["001"]["status"] == "marked"


def test_ticks_follow_the_masters_lines_when_they_move_or_are_reworded(graded):
    window = Window(graded.marks)
    window.open("001").press("2").open("002").press("1", "2")
    set_rubric(graded, "1: the square root law! 1: a picture.")
    graded.grade()
    assert window.open("001").mark == ("1", "Marked")
    assert window.open("002").mark == ("1", "To check")
    graded.type("002", check=None)
    graded.merge()
    assert window.go().item("e1", "0.75", "the law").mark == ("0.75", "Marked")


def test_next_visits_each_unmarked_answer_once_with_no_name_in_sight(office):
    ids = [f"2027{n:04}" for n in range(12)]
    files = {f"Ann Lee{i}_{i}_assignsubmission_file/mine.ipynb": office.work(i) for i in ids}
    office.grade(files)
    window, order = Window(office.marks).press("n"), []
    while window.page.select("#marks"):
        for html in (window.html, window.press("w").html, window.press("l").html):
            assert not any(word in html for word in ("20270", "Lee", "mine.ipynb"))
        window.press("n", "h")
        order += [i for i in ids if i in window.text("h1")]
        window.press("h", "0", "n")
    assert sorted(order) == ids != order
    assert "Every answer is marked" in window.text()


def test_two_windows_keep_each_others_ticks_and_show_a_real_disagreement(graded):
    one, two = Window(graded.marks).open("001"), Window(graded.marks).open("001")
    one.press("1").comment("One.")
    assert two.press("2").mark == ("2", "Marked")
    one.open("002"), two.open("002")
    one.type("1").comment("One.")
    two.send(two.page.select_one("textarea"), {"do": "comment", "value": "Two."}).press("2")
    assert two.mark == ("1", "Conflict")
    assert "One." in two.text(".conflict") and "Two." in two.text(".conflict")
    assert two.press("1").mark == ("0.5", "Conflict")  # a mark does not decide the comment
    assert two.press("d").mark == ("0.5", "Marked")
    assert one.go().text("textarea") == "Two."


def test_an_action_that_arrives_twice_or_late_changes_nothing(graded):
    window = Window(graded.marks).open("001")
    box = window.page.select_one("textarea")
    first = window.send(box, {"do": "comment", "value": "Ha"}).last
    last = window.send(box, {"do": "comment", "value": "Half."}).last
    for action in (last, first):
        act(window.desk, action)
    assert (window.go().text("textarea"), window.mark[1]) == ("Half.", "Not marked")
    with pytest.raises(EconkitError):
        act(window.desk, replace(last, work="nobody", count=9))


def test_a_mark_for_an_answer_that_grade_has_just_replaced_must_be_checked(graded):
    window = Window(graded.marks).open("001")
    graded.grade({"001.ipynb": graded.work("001", "Second thoughts.")})
    window.press("2").open("001")
    assert ("Second thoughts." in window.text(), window.mark) == (True, ("1.5", "To check"))
    assert window.press("a").mark == ("1.5", "Marked")


def test_marking_goes_on_while_another_command_has_the_folder(graded):
    with open_folder(graded.marks):
        Window(graded.marks).open("003").press("f")
    assert why(graded) == ["", "", "2"]


def test_a_mark_made_while_the_sheet_is_written_is_not_overruled_unseen(graded, monkeypatch):
    from econkit.coursework.marks import gradebook

    window, write = Window(graded.marks).open("001"), gradebook.write_sheet
    with monkeypatch.context() as patch:
        patch.setattr(gradebook, "write_sheet", lambda *given: window.press("f") and write(*given))
        graded.merge()
    graded.type("001", mark=1)
    graded.merge(status=1)
    assert window.go().mark == ("2", "Conflict")


def test_held_answers_and_files_are_settled_on_the_page(office):
    office.grade({"a.ipynb": office.work("001", larger="bigger = 'b'"), "b.ipynb": office.work("")})
    window = Window(office.marks).open("001", "larger")
    assert HELD in window.text(".check") and "bigger" in window.text(".paper")
    assert window.press("a").mark == ("0", "Automatic")
    assert "b.ipynb" not in window.press("o").html + window.press("s").html
    assert "STUDENT_ID is missing" in window.press("Enter").text("#panel")
    assert "centre" in window.text(".paper")
    window.click("form", value=" 002 ")
    assert "econkit grade" in window.text("#regrade")
    assert "002" in office.grade()
    assert not window.press("n").page.select("#regrade")
    assert window.open("002").mark == ("", "Not marked")


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_the_sheet_is_edited_in_libreoffice_beside_the_page(graded):
    window = Window(graded.marks).open("001").press("1")
    graded.merge()
    profile = graded.room / "profile"
    office = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    subprocess.run([*office, "--terminate_after_init"], check=True, capture_output=True)
    (profile / "user/basic/Standard/Module1.xba").write_text(
        f"""<?xml version="1.0" encoding="UTF-8"?>
<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1"
 script:language="StarBasic">Sub Main
    Dim hidden(0) As New com.sun.star.beans.PropertyValue
    hidden(0).Name = "Hidden" : hidden(0).Value = True
    book = StarDesktop.loadComponentFromURL("{graded.sheet.as_uri()}", "_blank", 0, hidden())
    book.Sheets(0).getCellRangeByName("F3").setFormula("1.25")
    book.Sheets(0).getCellRangeByName("G3").setString("Très bien")
    book.store()
    book.close(True)
End Sub</script:module>""",
        encoding="utf-8",
    )
    window.press("2")  # the sheet is now out of date
    subprocess.run([*office, "macro:///Standard.Module1.Main"], check=True, timeout=120)
    with ZipFile(graded.sheet) as saved:
        assert b"LibreOffice" in saved.read("docProps/app.xml")
    assert why(graded) == ["2", "1.25", ""]
    assert window.open(IDS[1]).text("textarea") == "Très bien"


def test_a_file_cannot_be_given_to_an_id_that_is_not_on_the_roster(office):
    office.grade({"b.ipynb": office.work("")}, roster="student_id,name\n001,Ann Lee\n002,Bo Wu")
    window = Window(office.marks).press("s", "Enter")
    for typo, message in [("020", "020 is not on the roster"), ("2", "002: .* lost its zeros")]:
        with pytest.raises(EconkitError, match=message):
            window.click("form", value=typo)
    assert not window.go().page.select("#regrade")
    assert window.press("i").page.select("#regrade")
    assert "Bo Wu" in window.click("form", value="002").text("#owner")


def test_such_an_id_in_the_sheet_is_held_until_the_roster_has_it(office):
    office.grade({"b.ipynb": office.work("")}, roster="student_id\n001")
    office.settle("b.ipynb", "020")
    office.grade()
    assert office.files()["b.ipynb"] == ("needs attention", "The ID 020 is not on the roster.")
    assert office.grade(roster="student_id\n001\n020")["020"]["auto_points"] == "8"


def test_a_sender_whom_the_roster_lists_without_an_id_may_be_given_any(office):
    roster = "Student,ID,SIS User ID,SIS Login ID,Section\nAnn,11,001,a,A\nBo,12,,b,A"
    office.grade({"bo_12_5_quiz.ipynb": office.work("")}, roster=roster)
    Window(office.marks).press("s", "Enter").click("form", value="002")
    assert office.grade()["002"]["auto_points"] == "8"


def test_a_students_words_reach_the_marker_and_the_feedback(office):
    words = "<!-- so --> if t<critical and p>0.05, <my estimate> has <style> and a<b or c>d"
    office.grade({"a.ipynb": office.work("001", why=words)})
    window = Window(office.marks).open("001")
    assert window.text(".paper") == words
    assert words in window.press("w").text(".paper")
    for html in office.page("001"), InertCell().markdown(words):
        assert words in BeautifulSoup(html, "html.parser").get_text()
