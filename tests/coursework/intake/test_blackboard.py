"""Blackboard, from its download to the upload of marks."""

import re

import pytest

from tests.coursework.classroom import read_csv

GRADES = """\
"Last Name","First Name","Username","Student ID","Last Access","Availability",\
"Total [Total Pts: up to 15 Score] |5","Essay [Total Pts: 5 Score] |6",\
"Quiz [Total Pts: 10 Score] |7"
"Lee","Ann","a_lee","001","2027-01-04 09:00:00","Yes","4.00","4.00","Needs Grading"
"Chen","Zoë","z.chen@example.edu","002","","Yes","9.00","3.00","6.00"
"Dunn","Cy","31415","003","","Yes","2.00","2.00",""
"Ng_PreviewUser","Di","dng_previewuser","","","Yes","","",""
"""
ENGLISH = "attempt", "Name", "Assignment", "Files", "Original filename", "Filename"
DUTCH = "poging", "Naam", "Opdracht", "Bestanden", "Oorspronkelijke bestandsnaam", "Bestandsnaam"


def attempt(name, user, files, time="04-09-00-00", words=ENGLISH, typed="None.", mangled=False):
    word, who, what, block, original, stored = words
    stem = f"Quiz_1_{user}_{word}_2027-01-{time}"
    paths = {file: file if mangled else f"{stem}_{file}" for file in files}
    listed = [f"\t{original}: {file}\n\t{stored}: {path}\n\n" for file, path in paths.items()]
    receipt = f"{who}: {name} ({user})\n{what}: Quiz_1\nDate: any\n\nComments:\n{typed}\n\n"
    receipt += f"{block}:\n{''.join(listed) or 'No files were attached to this submission.'}"
    return {f"{stem}.txt": receipt.encode()} | {paths[f]: work for f, work in files.items()}


def two_students(office, **options):
    ann = attempt("Ann Lee", "A_Lee", {"mine.ipynb": office.work("001")}, **options)
    zoe = {"quiz 1.ipynb": office.work("002")}
    return ann | attempt("Zoë Chen", "z.chen@example.edu", zoe, **options)


@pytest.mark.parametrize("options", [{}, {"words": DUTCH}, {"mangled": True}])
def test_receipts_tie_files_to_usernames(office, options):
    office.grade(two_students(office, **options), "class.zip", GRADES)
    assert list(office.files()) == [
        "Ann Lee (A_Lee)_attempt_2027-01-04-09-00-00/mine.ipynb",
        "Zoë Chen (z.chen@example.edu)_attempt_2027-01-04-09-00-00/quiz 1.ipynb",
    ]
    statuses = {student: row["status"] for student, row in office.rows().items()}
    assert statuses == {"001": "partly marked", "002": "partly marked", "003": "no submission"}


def test_the_last_attempt_with_a_notebook_counts_in_any_order(office):
    first = attempt("Cy Dunn", "31415", {"z.ipynb": office.work("003", "First.")})
    files = {"a.ipynb": office.work("003", "Second."), "notes.txt": b"Name: Ann Lee (a_lee)\nx: y"}
    second = attempt("Cy Dunn", "31415", files, "04-09-00-05")
    words = attempt("Cy Dunn", "31415", {}, "05-09-00-00", typed="Sorry!")
    for download in (first | second | words, first, second):
        office.grade(download, "class.zip", GRADES)
        assert office.row("003")["answer"] == "Second."


def test_an_attempt_without_a_file_waits_and_cannot_claim_a_classmates(office):
    typed = "\tOriginal filename: mine.ipynb\n\tFilename: mine.ipynb"
    files = two_students(office, mangled=True) | attempt("Cy Dunn", "31415", {}, typed=typed)
    rows = office.grade(files, "class.zip", GRADES)
    assert (rows["001"]["status"], rows["003"]["status"]) == ("partly marked", "needs attention")
    assert "Read its receipt, Quiz_1_31415_attempt" in rows["003"]["reason"]


def test_a_borrowed_id_is_held_and_the_preview_user_is_left_out(office):
    files = attempt("Cy Dunn", "31415", {"q.ipynb": office.work("001")})
    files |= attempt("Di Ng_PreviewUser", "dng_previewuser", {"q.ipynb": office.work("9")})
    office.grade(files, "class.zip", GRADES)
    (held, reason), (preview, _) = office.files().values()
    assert (held, preview) == ("needs attention", "not counted")
    assert "the roster gives Cy Dunn 003" in reason


def test_one_notebook_is_read_with_its_receipt_or_by_a_name_that_leaves_no_doubt(office):
    office.hand_in(two_students(office))
    office.grade(source="class/Quiz_1_A_Lee_attempt_2027-01-04-09-00-00_mine.ipynb")
    clear, unclear = (f"{n}_attempt_2027-01-04-09-00-00_q.ipynb" for n in ("Quiz_bo", "Q_a_cy"))
    office.grade({clear: office.work("002"), unclear: office.work("003")}, "more")
    senders = sorted(file.partition("_attempt")[0] for file in office.files())
    assert senders == ["(bo)", "Ann Lee (A_Lee)", "Q_a_cy"]


def test_another_platforms_file_may_have_a_name_like_blackboards(office):
    files = attempt("Ann Lee", "a_lee", {"q.ipynb": office.work("002")})
    files = {f"chenbo_72_901_{name}": content for name, content in files.items()}
    office.grade(files)
    assert set(office.files()) == set(files)


def marked(office):
    office.grade(two_students(office), "class.zip")
    office.type("001", mark=1.5)
    office.type("002", mark=2)


@pytest.mark.parametrize(
    ("name", "separator", "encoding"),
    [("gc.csv", ",", "utf-8-sig"), ("gc.xls", "\t", "utf-16"), ("gc.csv", ";", "cp1252")],
)
def test_the_upload_has_our_column_alone(office, name, separator, encoding):
    marked(office)
    download = office.room / name
    download.write_bytes(GRADES.replace('","', f'"{separator}"').encode(encoding))
    office.run("export", office.marks, "--into", download)
    assert (office.marks / "gc-filled.csv").read_text(encoding="utf-8-sig").splitlines() == [
        '"Last Name","First Name","Username","Student ID","Quiz [Total Pts: 10 Score] |7"',
        '"Lee","Ann","a_lee","001","9.5"',
        '"Chen","Zoë","z.chen@example.edu","002","10"',
    ]
    assert office.said.splitlines()[1:4] == [
        "  Zoë Chen (002): from 6.00 to 10.",
        "No submission, and left as they are on the platform:",
        "  Cy Dunn (003)",
    ]


def test_a_column_that_does_not_take_points_is_refused(office):
    marked(office)
    office.export(GRADES.replace("10 Score", "10 Percentage"), status=1)
    assert "Set the column's display to Score" in office.said
    office.export(GRADES, "--column", "Total", "--scale", status=1)
    assert "'up to 15' as the maximum" in office.said


@pytest.mark.parametrize(("old", "mark"), [("6.00", "958.55"), ("6,00", "958,55")])
def test_the_decimal_mark_is_the_columns_own(office, old, mark):
    marked(office)
    office.export(GRADES.replace("10 Score", "1,009 Score").replace("6.00", old), "--scale")
    assert mark in read_csv(office.marks / "lms-filled.csv")[0].values()


def test_a_site_without_student_ids_goes_by_username(office):
    grades = re.sub(r'"00\d"', '""', GRADES)
    office.grade(two_students(office) | {"emailed.ipynb": office.work("31415")}, roster=grades)
    assert "cannot catch a wrong one" in office.said
    office.settle("emailed.ipynb", "31415")
    office.grade()
    for student_id, points in [("001", 2), ("002", 1), ("31415", 0)]:
        office.type(student_id, mark=points)
    assert [list(row.values())[-1] for row in office.export(grades)] == ["10", "9", "8"]
