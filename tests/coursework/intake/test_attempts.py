"""An attempt that has been read can count again, whatever has taken its name or its place."""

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
