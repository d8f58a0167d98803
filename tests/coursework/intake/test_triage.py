"""Files, their names, the roster, and whose work is whose."""

from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pytest

from econkit import EconkitError
from econkit.coursework.authoring.master import read_master
from econkit.coursework.intake import files as intake
from econkit.coursework.intake.archive import receive
from econkit.coursework.intake.files import uploads
from econkit.coursework.intake.identity import absentees, triage
from econkit.coursework.intake.platforms import Origin, origin
from econkit.coursework.intake.roster import Roster, read_roster
from econkit.coursework.marks.folder import open_folder
from econkit.coursework.marks.results import Settlement
from tests.coursework.classroom import Work

WORKSHEET = """\
\ufeffIdentifier,"Full name","ID number",Status,Grade,"Maximum grade"
"Participant 71","Ann Lee",001,"Submitted for grading - 2 hours 5 mins late",,10.00
"Participant 72","Bo Chen",002,"Submitted for grading",,10.00
"Participant 73","Cy Latey",003,"No submission - Assignment is overdue by: 1 day",,10.00
"""
ANN, BO = "Ann Lee_71_assignsubmission_file/", "Bo Chen_72_assignsubmission_file_"


@pytest.fixture
def sort(tmp_path, master_path):
    """The entries for some files: (name, content) or (name, content, hour)."""

    def entries(*files, roster=None, settled=None):
        with ZipFile(tmp_path / "all.zip", "w", ZIP_DEFLATED) as archive:
            for name, content, *hour in files:
                archive.writestr(ZipInfo(name, (2026, 1, 1, sum(hour), 0, 0)), bytes(content))
        (tmp_path / "roster.csv").write_text(roster or "", encoding="utf-8")
        listed = read_roster(tmp_path / "roster.csv") if roster else Roster()
        works = {}
        with (
            uploads(tmp_path / "all.zip") as found,
            open_folder(tmp_path / "marks", ["quiz"]) as folder,
        ):
            received = receive(folder, works, found, tmp_path / "all.zip")
        typed = {w.id: Settlement((settled or {}).get(w.file, "")) for w in works.values()}
        claims = triage(read_master(master_path), received, listed, works, typed, {})
        handed_in = [claim.entry for claim in claims]
        return handed_in + absentees(handed_in, listed)

    return entries


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("leeann_71_900_ps1.ipynb", Origin("leeann", "canvas 71", "no", 900)),
        ("all/leeann_LATE_71_900_ps_1_2_.ipynb", Origin("leeann", "canvas 71", "yes", 900)),
        ("de_souzazoë_71_900_a b.ipynb", Origin("de_souzazoë", "canvas 71", "no", 900)),
        ("leeann_71_link.html", Origin("leeann", "canvas 71", "no")),
        ("anon_a1B2c_900_ps1.ipynb", Origin("", "canvas anon_a1B2c", "no", 900)),
        ("LATE_anon_a1B2c_900_ps1.ipynb", Origin("", "canvas anon_a1B2c", "yes", 900)),
        (ANN + "ps_1_2_3.ipynb", Origin("Ann Lee", "moodle 71")),
        ("all/" + BO + "ps1.ipynb", Origin("Bo Chen", "moodle 72")),
        ("ps1_0012345.ipynb", Origin()),
    ],
)
def test_names_from_the_platforms(file, expected):
    assert origin(file) == expected


def test_moodles_worksheet_gives_names_and_absentees(sort, handout):
    work = [(ANN + "a.ipynb", Work(handout, "001")), (BO + "a.ipynb", Work(handout, "002"))]
    found = [(e.name, e.status) for e in sort(*work, roster=WORKSHEET)]
    assert found == [
        ("Ann Lee", ""),
        ("Bo Chen", ""),
        ("Cy Latey", "no submission"),
    ]


def test_the_latest_attempt_counts_even_if_it_is_unreadable(sort, handout):
    old, new = Work(handout, "001"), Work(handout, "001").write("why", "Other words.")
    assert [e.status for e in sort((ANN + "a", new, 9), (ANN + "b", old, 8))] == ["", "not counted"]
    broken = sort((ANN + "a.ipynb", old, 8), (ANN + "b.ipynb", b"{", 9))
    assert [e.status for e in broken] == ["not counted", "needs attention"]


def test_attempts_with_the_same_time_are_left_to_the_instructor(sort, handout):
    files = (
        (ANN + "a", Work(handout, "001")),
        (ANN + "b", Work(handout, "001").write("why", "Other words.")),
    )
    assert "later attempt" in sort(*files)[1].reason
    assert [e.status for e in sort(*files, settled={ANN + "b": "ignore"})] == ["", "not counted"]


def test_a_later_file_with_fewer_answers_is_held_until_one_is_chosen(sort, handout):
    files = (ANN + "a", Work(handout, "001"), 8), (ANN + "b", Work(handout, "001").delete("why"), 9)
    assert ["fewer answers" in entry.reason for entry in sort(*files)] == [True, True]
    assert [e.status for e in sort(*files, settled={ANN + "a": "001"})] == ["", "not counted"]
    assert [e.status for e in sort(*files, settled={ANN + "b": "001"})] == ["not counted", ""]


def test_a_name_like_canvass_never_drops_someone_elses_work(sort, handout):
    files = [(f"{who}_2026_1_quiz.ipynb", Work(handout, who), len(who)) for who in ("ann", "bo")]
    assert [entry.status for entry in sort(*files)] == ["", ""]


def test_an_id_used_twice_holds_both_until_it_is_settled(sort, handout):
    files = ("a.ipynb", Work(handout, "x1")), ("b.ipynb", Work(handout, " X1"))
    assert [e.status for e in sort(*files)] == ["needs attention"] * 2
    assert [e.status for e in sort(*files, settled={"b.ipynb": "x2"})] == ["", ""]
    assert [e.status for e in sort(*files, settled={"a.ipynb": "ignore"})] == ["not counted", ""]


@pytest.mark.parametrize(
    ("file", "typed", "reason"),
    [
        ("leeann_5_6_a.ipynb", "002", "the roster gives Ann Lee 001"),
        ("a.ipynb", "009", "not on the roster"),
        ("a.ipynb", "1", "lost its zeros"),
    ],
)
def test_an_id_at_odds_with_a_plain_roster(sort, handout, file, typed, reason):
    roster = "Student ID;Name\n001;Ann Lee\n002;Bo Chen\n"
    assert reason in sort((file, Work(handout, typed)), roster=roster)[0].reason


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("name,email\nAnn,a\n", "column headed student_id"),
        ("student_id,name\n1,Ann\n1,Bo\n", "to both Ann and Bo"),
        ("student_id,name\n1.23457E+11,Ann\n", "turned into a number"),
    ],
)
def test_a_faulty_roster_is_refused(sort, handout, roster, message):
    with pytest.raises(EconkitError, match=message):
        sort(("a", Work(handout, "1")), roster=roster)


@pytest.mark.parametrize("content", [b"", b"[]", b'{"cells": [1]}', b"\xff\xfe\x00", b"[" * 10**5])
def test_unreadable_files_need_attention(sort, content):
    assert sort(("a.ipynb", content))[0].status == "needs attention"


def test_a_notebook_with_none_of_the_answers_is_another_assignment(sort):
    notebook = b'{"cells": [{"cell_type": "code", "source": "STUDENT_ID = 1"}]}'
    assert "another assignment" in sort(("a.ipynb", notebook))[0].reason


def test_members_stay_in_the_zip_and_clutter_is_passed_over(sort, handout, tmp_path):
    names = ["../escaped.ipynb", "__MACOSX/._a.ipynb", ".ipynb_checkpoints/a.ipynb"]
    assert [e.file for e in sort(*((name, Work(handout, "1")) for name in names))] == names[:1]
    assert not list(tmp_path.parent.glob("**/escaped.ipynb"))


def test_sizes_are_limited(sort, handout, monkeypatch):
    monkeypatch.setattr(intake, "LARGEST_FILE", 1000)
    assert "over the limit" in sort(("a.ipynb", Work(handout, "1")))[0].reason
    monkeypatch.setattr(intake, "MOST_FILES", 1)
    with pytest.raises(EconkitError, match="in parts"):
        sort(("a", b""), ("b", b""))


def test_a_folder_leaves_out_the_marks_and_follows_no_link(tmp_path, master_path):
    (tmp_path / "marks").mkdir()
    (tmp_path / "marks/gradebook.csv").touch()
    (tmp_path / "link.ipynb").symlink_to(master_path)
    with (
        uploads(tmp_path, [tmp_path / "marks"]) as (link,),
        pytest.raises(EconkitError, match="link"),
    ):
        link.read()


def test_half_a_character_in_a_cells_metadata_does_not_stop_the_class(office):
    damaged = office.work("001")
    damaged.cells[damaged.place("ask-why")]["metadata"]["econkit"]["asks"] = "how\ud800"
    rows = office.grade({"a.ipynb": damaged, "b.ipynb": office.work("002")})
    assert [row["status"] for row in rows.values()] == ["needs attention", "partly marked"]
