"""The upload: only our marks, only to their owners, and an account of everyone."""

import csv
import io

import openpyxl
import pytest

WORKSHEET = """\
\ufeffIdentifier,"Full name",Status,Grade,"Maximum grade","Last modified (grade)",Comments
"Participant 72","Bo Chen","Draft (not submitted)",,10.00,-,"two
lines, with ""quotes\"""
"Participant 71","Ann Lee",Submitted,,10.00,-,
"Participant 12","Cy Dunn","No submission",1.00,10.00,-,
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Notes,Essay (8),Quiz (9),Current Score
,,,,,,,Manual Posting,
    Points Possible,,,,,,5.00,10.00,(read only)
"Lee, Ann",71,001,ann,A,,4.50,7.00,80
"Chen, Bo",72,002,bo,A,,3.00,10.00,70
"Dunn, Zoë",73,003,zoe,A,,2.00,1.00,60
"Student, Test",99,,8f3a9c,A,,,,
"""
ANN, BO = "leeann_71_900_quiz.ipynb", "chenbo_72_901_quiz.ipynb"


def mark(office, names=(ANN, BO), ids=("001", "002")):
    """Totals of 9.5 and 10."""
    office.grade({name: office.work(i) for name, i in zip(names, ids, strict=True)})
    for student_id, points in zip(ids, [1.5, 2], strict=True):
        office.type(student_id, mark=points)


def moodle(*senders):
    return [f"{sender}_assignsubmission_file/quiz.ipynb" for sender in senders]


def test_canvas_gets_our_column_alone_and_the_instructor_hears_of_each_change(office):
    mark(office)
    office.export(CANVAS)
    assert (office.marks / "lms-filled.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (9)",
        '"Lee, Ann",71,001,ann,A,9.5',
        '"Chen, Bo",72,002,bo,A,10',
    ]
    assert office.said.splitlines()[:-2] == [
        "The upload changes these marks on the platform:",
        "  Lee, Ann (001): from 7.00 to 9.5.",
        "No submission, and left as they are on the platform:",
        "  Dunn, Zoë (003)",
    ]


@pytest.mark.parametrize(("cell", "reason"), [("EX", "excused"), ("N/A", "not assigned")])
def test_excused_and_unassigned_students_are_left_out(office, cell, reason):
    mark(office)
    assert [row["ID"] for row in office.export(CANVAS.replace("7.00", cell))] == ["72"]
    assert reason in office.said


def test_canvass_anonymous_column_is_explained_and_no_upload_is_left_behind(office):
    mark(office)
    elsewhere = office.room / "upload.csv"
    office.export(CANVAS, "-o", elsewhere)
    assert office.export(CANVAS)
    hidden = CANVAS.replace("7.00,", "N/A,").replace("10.00,70", "N/A,70").replace("1.00,", "N/A,")
    assert office.export(hidden, status=1) is None
    assert "anonymous" in office.said
    assert not elsewhere.exists()


def test_a_refusal_removes_no_file_that_it_did_not_write(office):
    mark(office)
    mine = office.file("mine.csv", "Mine.")
    office.export("name\nAnn\n", "-o", mine, status=1)
    assert mine.read_text() == "Mine."


@pytest.mark.parametrize(
    "name",
    ["marks/marking.xlsx", "marks/gradebook.csv", "marks/state/x.csv", "lms.csv", "quiz.ipynb"],
)
def test_the_upload_never_replaces_an_input(office, name):
    mark(office)
    office.file("lms.csv", CANVAS)
    before = {file: file.read_bytes() for file in office.room.rglob("*") if file.is_file()}
    office.export(CANVAS, "-o", office.room / name, status=1)
    assert before == {file: file.read_bytes() for file in office.room.rglob("*") if file.is_file()}


def test_export_waits_for_grade_after_a_file_is_settled(office):
    mark(office)
    office.settle(ANN, " Ignore")
    office.export(CANVAS, status=1)
    assert f"settled {ANN}" in office.said


def test_moodles_worksheet_is_filled_in_by_participant_with_its_warnings(office):
    mark(office, moodle("Ann Lee_71", "Bo Chen_72"))
    before = csv.DictReader(io.StringIO(WORKSHEET[1:]))
    grades = ["10", "9.5", "1.00"]
    assert office.export(WORKSHEET) == [
        r | {"Grade": g} for r, g in zip(before, grades, strict=True)
    ]
    for words in ["Bo Chen (participant 72) as a draft", "cannot catch a wrong one", "Cy Dunn"]:
        assert words in office.said


def test_a_groups_number_is_never_taken_for_a_participants(office):
    mark(office, moodle("The Keynesians_12", "Bo Chen_72"))
    assert [row["Grade"] for row in office.export(WORKSHEET)] == ["10", "", "1.00"]
    assert "Moodle group" in office.said


def test_moodles_gradebook_is_filled_in_by_id(office):
    mark(office)
    text = "First name,Last name,ID number,Assignment: Quiz (Real)\nA,L,001,-\nC,D,003,4\n"
    assert [list(row.values()) for row in office.export(text)] == [["A", "L", "001", "9.5"]]
    assert f"{BO}: the student 002 is not in the file." in office.said


def test_another_maximum_is_refused_unless_scaled_and_decimal_commas_are_kept(office):
    mark(office)
    text = "Student;ID;SIS User ID;Section;Test (9);Essay (8)\n  Points Possible;;;;5,00;10,00\n"
    text += "Lee, Ann;71;001;A;4,75;\n"
    office.export(text, status=1)
    assert "--column. The file has: 'Test (9)', 'Essay (8)'" in office.said
    office.export(text, "--column", "ID", status=1)
    office.export(text, "--column", "test", status=1)
    assert "out of 5, and the problem set is out of 10" in office.said
    (row,) = office.export(text, "--column", "test", "--scale", delimiter=";")
    assert (row["Test (9)"], "changes" in office.said) == ("4,75", False)


@pytest.mark.parametrize(
    ("file", "typed", "reason"),
    [
        (ANN, "003", "has the ID of Dunn"),
        ("otherolga_55_900_quiz.ipynb", "003", "came from another account"),
        ("econ_73_2027_quiz.ipynb", "777", "its name and ID are not"),
    ],
)
def test_a_mark_never_goes_to_the_owner_of_a_borrowed_id_or_number(office, file, typed, reason):
    mark(office, [file, BO], [typed, "002"])
    assert [row["ID"] for row in office.export(CANVAS)] == ["72"]
    assert reason in office.said


@pytest.mark.parametrize("form", ["cp1252", "utf-16", "title", "xlsx", "decimals"])
def test_the_platforms_file_may_have_been_saved_again(office, form, caplog):
    mark(office, [ANN, "dunnzoë_73_902_quiz.ipynb"], ["001", "003"])
    expected, rows = office.export(CANVAS), list(csv.reader(io.StringIO(CANVAS)))
    path = office.room / {"utf-16": "lms.txt", "xlsx": "lms.xlsx"}.get(form, "lms.csv")
    if form == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    elif form == "title":
        path.write_text("Marks for term 1\n\n" + CANVAS, encoding="utf-8")
    elif form == "decimals":
        path.write_text(CANVAS.replace(",73,", ",73.0,"), encoding="utf-8")
        expected[1]["ID"] = "73.0"
    else:
        text = "\r\n".join(map("\t".join, rows)) if form == "utf-16" else CANVAS
        path.write_bytes(text.encode(form))
    arguments = office.master, office.room / "class", "-o", office.marks, "--no-sandbox"
    office.run("grade", *arguments, "--roster", path)
    assert office.rows()["003"]["name"] == "Dunn, Zoë"
    (office.marks / "lms-filled.csv").unlink()
    office.run("export", office.marks, "--into", path)
    with (office.marks / "lms-filled.csv").open(encoding="utf-8") as file:
        assert list(csv.DictReader(file)) == expected
    assert not caplog.records


def test_a_row_that_was_added_to_a_download_stays_out_and_a_lost_maximum_is_mentioned(office):
    mark(office, moodle("Ann Lee_71", "Bo Chen_72"))
    assert len(office.export(WORKSHEET + "Total,,,1.00,,,\n")) == 3
    office.export(CANVAS.replace("Points Possible", ""))
    assert "does not say what 'Quiz (9)' is out of" in office.said
