"""An attempt that has been read can count again, whatever has taken its name or its place."""

import random

import pytest

from tests.coursework.marks.test_deadlines import DAILY, LATE, MOODLE_ANN, ON_TIME


def ignore_the_one_that_counts(office):
    office.edit("files", {"status": "partly marked"}, {"settle": "ignore"})


@pytest.mark.parametrize(
    ("first", "second", "worksheets"),
    [
        (MOODLE_ANN, MOODLE_ANN, (ON_TIME, LATE)),
        ("leeann_71_900_quiz.ipynb", "leeann_LATE_71_950_quiz.ipynb", (None, None)),
    ],
    ids=["same name", "same download"],
)
def test_an_earlier_attempt_returns_with_its_time_and_marks(office, first, second, worksheets):
    office.grade({first: office.work("001", "First.")}, "class.zip", worksheets[0])
    office.type("001", mark=1.5)
    office.run("deadline", office.marks, *DAILY)
    # Moodle's fresh worksheet comes only after the later file is ignored.
    office.grade({second: office.work("001", "Second.")}, "class.zip")
    office.type("001", comment="About the second.")
    ignore_the_one_that_counts(office)
    row = office.grade(source="class.zip", roster=worksheets[1])["001"]
    assert (row["file"], row["late"], row["total"]) == (first, "no", "9.5")
    assert "First." in office.page("001") and "About the second." not in office.page("001")


def test_attempts_return_one_at_a_time_and_give_way_again(office):
    for name, why in [("a", "First."), ("a", "Second."), ("b", "Third.")]:
        office.grade({f"{name}.ipynb": office.work("001", why)})
    for why in ("Second.", "First."):
        ignore_the_one_that_counts(office)
        office.grade()
        assert office.row("001")["answer"] == why
    office.settle("b.ipynb", None)
    office.grade()
    assert office.row("001")["answer"] == "Third."


def test_a_file_returns_if_its_successor_proves_to_be_another_students(office):
    office.grade({"ann.ipynb": office.work("001", "Ann's words.")})
    office.type("001", mark=2)
    office.grade({"bo.ipynb": office.work("001", "Bo's words.")})
    office.settle("bo.ipynb", "002")
    assert office.grade()["001"]["status"] == "needs attention"
    office.settle("ann.ipynb", "001")
    assert [row["why"] for row in office.grade().values()] == ["2", ""]


def ignore_attempt(office, number):
    (row,) = (row for row in office.tab("files") if f"attempt {number} of" in row["reason"])
    office.edit("files", {"reference": row["reference"]}, {"settle": "ignore"})


@pytest.mark.parametrize("file", [MOODLE_ANN, "ann.ipynb"])
@pytest.mark.parametrize("third", ["third", "first"], ids=["elsewhere", "over the first"])
@pytest.mark.parametrize(("ignored", "total"), [(1, "8.5"), (2, "10")])
def test_a_person_chooses_when_an_earlier_attempt_comes_again(office, file, third, ignored, total):
    first, second = office.work("001", "First."), office.work("001", "Second.")
    for work, source, mark in [(first, "first", 2), (second, "second", 0.5)]:
        office.grade({file: work}, source)
        office.type("001", mark=mark)
    office.grade({file: first}, third)
    assert f"{file} (attempt 1 of 2): An earlier attempt has come again" in office.said
    # Another student's late file does not end the doubt.
    assert office.grade({"bo.ipynb": office.work("002")}, "late")["001"]["total"] == ""
    assert not office.pages("001")
    ignore_attempt(office, ignored)
    assert office.grade(source=third)["001"]["total"] == total


@pytest.mark.parametrize("seed", range(6))
def test_no_file_counts_unasked_but_the_one_in_the_newest_download(office, seed):
    chance = random.Random(seed)
    works = {why: office.work("001", why) for why in ("First.", "Second.", "Third.")}
    for _ in range(6):
        why, name = chance.choice([*works]), chance.choice(["quiz", "quiz", "final"])
        files = {MOODLE_ANN.replace("quiz", name): works[why]}
        if office.grade(files, chance.choice("abc"))["001"]["status"] != "needs attention":
            assert office.row("001")["answer"] == why


def test_a_repaired_copy_of_a_numbered_upload_outlasts_a_fresh_download(office):
    name, broken = "leeann_71_900_quiz.ipynb", office.work("001", "Broken.")
    office.grade({name: broken}, "first")
    office.grade({name: office.work("001", "Repaired.")}, "repair")
    office.grade({name: broken}, "second")
    assert office.row("001")["answer"] == "Repaired."


def test_the_same_file_handed_in_twice_takes_the_time_that_is_stated(office):
    files = {MOODLE_ANN: office.work("001")}
    office.grade(files, "first", ON_TIME)
    office.type("001", mark=2)
    office.run("deadline", office.marks, *DAILY)
    assert office.grade(files, "second", LATE)["001"]["total"] == ""
    assert "the same file twice" in office.said
    office.run("deadline", office.marks, "--student", "001", "--handed-in", "on time")
    assert office.rows()["001"]["total"] == "10"


def test_grade_says_when_an_ignored_file_leaves_a_student_with_nothing(office):
    for why in ("First.", "Second."):
        office.grade({MOODLE_ANN: office.work("001", why)})
    for is_last in (False, True):
        ignore_the_one_that_counts(office)
        office.grade()
        assert ("they now have no submission" in office.said) == is_last
