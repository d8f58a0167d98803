"""The zip of feedback, delivered by this file's own copies of the platforms' rules."""

import random
import re
from zipfile import ZipFile

import nbformat
import pytest

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (9)
    Points Possible,,,,,10.00
"Lee, Ann",71,001,ann,A,
"Chen, Bo",72,002,bo,A,
"Dunn, Zoë",73,003,zoe,A,
"""
MOODLE = """\
Identifier,Full name,ID number,Status,Grade,Maximum grade,Last modified (grade)
Participant 11,Ann Lee,001,Submitted,,10.00,-
Participant 12,Bo_13_x_y Chen,002,Submitted,,10.00,-
Participant 13,Zoë Dunn,003,No submission,,10.00,-
"""
ANN, BO = "leeann_71_900_quiz.ipynb", "chenbo_LATE_72_901_my quiz-1.ipynb"


def zipped(office):
    path = office.marks / "lms-feedback.zip"
    if not path.exists():
        return {}
    with ZipFile(path) as archive:
        assert len(set(archive.namelist())) == len(archive.namelist())
        return {name: archive.read(name).decode() for name in archive.namelist()}


def canvas_delivers(files, uploads, anonymous=None):
    """What each user gets. `uploads` has the number of each user's current attachment."""
    delivered = {}
    for path, content in files.items():
        name = path.rsplit("/")[-1]
        pieces = [piece for piece in name.split("_") if piece != "LATE"]
        if pieces[0] == "anon":
            user, upload = (anonymous or {}).get(pieces[1]), pieces[2]
        else:
            user, upload = [*filter(re.compile(r"\d+").fullmatch, pieces), None, None][:2]
        ignored = name.startswith("._") or pieces[-1].startswith("link")
        if not ignored and user in uploads and uploads[user] == upload:
            assert user not in delivered
            delivered[user] = content
    return delivered


def moodle_delivers(files, participants=("11", "12", "13")):
    delivered = {}
    for path, content in files.items():
        for part in path.split("/"):
            _, number, kind, plugin, rest = [*part.split("_", 4), "", "", "", ""][:5]
            if number in participants and (kind, plugin) == ("assignsubmission", "file"):
                assert rest == "feedback.html"
                assert not part.startswith((".", "~"))
                assert number not in delivered
                delivered[number] = content
                break
    return delivered


def authors(delivered):
    """Whose words each recipient can read."""
    return {user: re.findall(r"The reason of (\w+)", text) for user, text in delivered.items()}


def mark(office, files, source="class", roster=None):
    """`files` has the ID typed in each."""
    office.grade({name: office.work(i) for name, i in files.items()}, source, roster)
    mark_all(office)


def mark_all(office):
    for row in office.tab("written"):
        office.type(row["student_id"], mark=2)


def settle(office, file, value, source="class"):
    office.settle(file, value)
    office.grade(source=source)
    mark_all(office)


def from_moodle(sender):
    return f"{sender}_assignsubmission_file/quiz.ipynb"


def test_canvas_gets_final_feedback_as_notebooks_under_the_names_of_the_download(office):
    files = {f"submissions/{ANN}": "001", BO: "002", "dunnzoë_73_902_quiz.ipynb": "003"}
    mark(office, files)
    office.type("003", mark=None)
    office.export(CANVAS)
    assert set(zipped(office)) == {ANN, BO}
    delivered = canvas_delivers(zipped(office), {"71": "900", "72": "901", "73": "902"})
    assert authors(delivered) == {"71": ["001"], "72": ["002"]}
    notebook = nbformat.reads(delivered["71"], 4)
    nbformat.validate(notebook)
    assert {cell.cell_type for cell in notebook.cells} == {"markdown"}
    assert "ID 001" in notebook.cells[0].source
    assert "Total: 10 out of 10." in notebook.cells[0].source
    assert "dunnzoë_73_902_quiz.ipynb: partly marked. To mark: why." in office.said


def test_canvas_reaches_the_sender_whatever_they_called_their_file(office):
    rng, files = random.Random(1), {}
    words = ["link", "linked", "LATE", "anon", "71", "72", "900", "quiz", "text", "a b"]
    for user in range(100, 120):
        name = "_".join(rng.choices(words, k=3))
        files[f"s{user}_{user}_{user + 800}_{name}.ipynb"] = str(user)
    mark(office, files)
    rows = "".join(f"S{user},{user},{user},s{user},A,\n" for user in files.values())
    office.export(CANVAS + rows)
    delivered = canvas_delivers(zipped(office), {u: str(int(u) + 800) for u in files.values()})
    assert authors(delivered) == {user: [user] for user in files.values()}
    assert 0 < len(set(files) - set(zipped(office))) < 10


def test_a_group_and_an_anonymous_sender_are_told_nobodys_name(office):
    mark(office, {"teama_71_900_quiz.ipynb": "001", "LATE_anon_a1B2c_901_quiz.ipynb": "003"})
    office.export(CANVAS)
    delivered = canvas_delivers(zipped(office), {"71": "900", "72": "901"}, {"a1B2c": "72"})
    assert authors(delivered) == {"71": ["001"], "72": ["003"]}
    assert not re.search("Lee|Dunn|ID 0", "".join(delivered.values()))


def test_a_classmates_id_sends_nothing_until_it_is_settled_and_then_to_the_sender(office):
    mark(office, {ANN: "003", BO: "002"})
    office.export(CANVAS)
    assert list(zipped(office)) == [BO]
    settle(office, ANN, "001")
    office.export(CANVAS)
    delivered = canvas_delivers(zipped(office), {"71": "900", "72": "901"})
    assert authors(delivered) == {"71": ["003"], "72": ["002"]}
    assert "ID 001" in delivered["71"]


@pytest.mark.parametrize(
    ("file", "reason"),
    [("late.ipynb", "its own download"), ("helper_55_950_quiz.ipynb", "another account")],
)
def test_canvas_cannot_reach_a_student_whose_work_came_another_way(office, file, reason):
    mark(office, {ANN: "001", file: "003"})
    settle(office, file, "003")
    assert len(office.export(CANVAS)) == 2
    assert list(zipped(office)) == [ANN]
    assert re.search(f"{file}: .*{reason}.* feedback/003.html", office.said)


def test_feedback_follows_a_resubmission_and_is_held_back_if_an_older_attempt_counts(office):
    mark(office, {ANN: "001"})
    again = "leeann_71_990_quiz-1.ipynb"
    office.grade({again: office.work("001", "The reason of later.")}, "second")
    office.type("001", mark=1)
    office.export(CANVAS)
    assert authors(canvas_delivers(zipped(office), {"71": "990"})) == {"71": ["later"]}
    settle(office, again, "ignore")
    office.export(CANVAS)
    assert zipped(office) == {}
    assert "only to the latest attempt" in office.said


def test_moodle_gets_each_page_under_the_worksheets_number(office):
    mark(office, {from_moodle("Ann Lee_11"): "001", from_moodle("Bo 13 x y Chen_12"): "002"})
    office.export(MOODLE)
    delivered = moodle_delivers(zipped(office))
    assert authors(delivered) == {"11": ["001"], "12": ["002"]}
    assert delivered["11"] == office.page("001")


def test_without_ids_moodles_feedback_goes_to_the_sender_and_not_to_the_id_typed(office):
    blind = re.sub(r"(?m)^([^,]*),[^,]*,[^,]*", r"\1", MOODLE)
    mark(office, {from_moodle("Participant_11"): "002", from_moodle("Participant_12"): "001"})
    office.export(blind)
    assert authors(moodle_delivers(zipped(office))) == {"11": ["002"], "12": ["001"]}


def test_a_moodle_groups_number_is_not_taken_for_a_participants(office):
    file = from_moodle("Team A_12")
    mark(office, {file: "001"}, roster=MOODLE)
    settle(office, file, "001")
    office.export(MOODLE)
    assert authors(moodle_delivers(zipped(office))) == {"11": ["001"]}


def test_a_loose_file_goes_to_moodle_only_if_more_than_its_id_says_whose_it_is(office):
    mark(office, {"late.ipynb": "003", "lee-ann quiz.ipynb": "001", "002.ipynb": "002"})
    office.export(MOODLE)
    assert authors(moodle_delivers(zipped(office))) == {"11": ["001"], "12": ["002"]}
    assert "late.ipynb: only the ID in the notebook" in office.said
    settle(office, "late.ipynb", "003")
    office.export(MOODLE)
    assert authors(moodle_delivers(zipped(office)))["13"] == ["003"]


def test_a_stale_zip_is_removed(office):
    mark(office, {ANN: "001"})
    other = office.marks / "monday-feedback.zip"
    office.run("export", office.marks, "--into", office.file("monday.csv", CANVAS))
    office.export(CANVAS)
    assert other.exists()
    office.type("001", comment="A second thought.")
    office.export(CANVAS)
    assert not other.exists()
    assert "A second thought." in zipped(office)[ANN]
    office.export("name\nAnn\n", status=1)
    assert not list(office.marks.rglob("*-feedback*"))
