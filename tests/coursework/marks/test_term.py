"""The report across problem sets."""

import random
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest

from econkit.coursework.intake.roster import Roster, Student
from econkit.coursework.marks.reports.overview import Summary
from econkit.coursework.marks.reports.term import ProblemSet, Term
from econkit.coursework.marks.results import (
    MARKED,
    NEEDS_ATTENTION,
    NO_SUBMISSION,
    UNFINISHED,
    Entry,
    Part,
    Results,
)
from econkit.coursework.marks.templating import template
from tests.coursework.classroom import read_csv


def entry(student_id, points=50, name="", account="", status=MARKED, mistake="", **others):
    parts = {"q": Part("", points, mistake=mistake)} if status in (MARKED, UNFINISHED) else {}
    file = "" if status == NO_SUBMISSION else others.pop("file", "quiz.ipynb")
    return Entry(file, student_id, name, account, status=status, parts=parts, **others)


def term(*sets, roster=()):
    """Each set is a list of entries, out of 100 points, and set n is taught in week n."""
    listed = Roster(Student(student_id, name, "", "", 0) for student_id, name in roster)
    made = []
    for week, entries in enumerate(sets, start=1):
        results = Results("quiz", "Quiz", {"q": 100}, {}, entries, weeks={"q": week})
        made.append(ProblemSet(Summary(results, f"ps{week}"), listed))
    return Term(made)


def totals(found):
    return sorted(([e.total or 0 for _, e in row.work] for row in found.rows), reverse=True)


@pytest.mark.parametrize(
    ("own", "usual", "slipping"),
    [
        ([90, 80, 70], [70, 70, 70], True),
        ([90, 80, 71], [70, 70, 70], False),
        ([90, 90, 60], [70, 70, 45], False),  # the last set was hard for everyone
        ([100, 100, 100], [50, 50, 95], False),  # the class caught up
        ([30, 30, 30], [70, 70, 70], False),
        ([90, 50, 90], [70, 70, 70], False),
    ],
)
def test_slipping_is_a_fall_from_ones_own_marks_that_the_class_did_not_share(own, usual, slipping):
    sets = [[entry("a", a), entry("b", b), entry("c", b)] for a, b in zip(own, usual, strict=True)]
    assert [bool(row.slip) for row in term(*sets).rows] == [slipping, False, False]


def test_penalties_gaps_and_unfinished_marking_are_not_slipping():
    first = [entry(i, 80) for i in "abcde"]
    second = [entry("a", 80, penalty=40), entry("b", 0, status=UNFINISHED), *first[3:]]
    found = term(first, second)
    assert not any(row.slip for row in found.rows)
    assert [row.missing for row in found.rows] == [[], [], ["ps2"], [], []]
    assert totals(found)[2] == [80, 40]


def test_someone_who_is_not_on_a_roster_owes_nothing():
    first = [entry("a"), entry("b", status=NO_SUBMISSION)]
    found = term(first, [*first, entry("c")], roster=[("a", "")])
    assert [row.missing for row in found.rows] == [[], ["ps1", "ps2"], []]


def test_a_canvas_account_outranks_a_typed_id():
    rng, users = random.Random(3), range(1, 30)
    sets = []
    for _ in range(4):
        typed = rng.sample(users, len(users))
        sets.append([entry(str(typed[u - 1]), u, "", f"canvas {u}") for u in users])
        del sets[-1][rng.randrange(len(users))]
    assert [set(row) - {0} for row in totals(term(*sets))].count({7}) == 1
    assert sorted(max(row) for row in totals(term(*sets))) == list(users)
    assert all(len(set(row) - {0}) == 1 for row in totals(term(*sets)))


def test_moodles_numbers_change_with_the_assignment_and_its_absentees_have_no_id():
    first = [entry("1", 10, "Ann Lee", "moodle 5"), entry("2", 20, "Bo Chen", "moodle 6")]
    second = [entry("", 0, "Ann Lee", "moodle 6", NO_SUBMISSION)]
    second += [entry("22", 21, "Bo Chen", "moodle 5")]
    found = term(first, second, roster=[("", "Ann Lee"), ("", "Bo Chen")])
    assert totals(found) == [[20, 21], [10, 0]]
    assert [row.missing for row in found.rows] == [["ps2"], []]


def test_namesakes_and_borrowed_ids_stay_apart():
    twins = [entry("1", 10, "Li Wei", "moodle 5"), entry("2", 20, "Li Wei", "moodle 6")]
    found = term(twins, twins[::-1])
    assert (totals(found), found.notices) == ([[20, 20], [10, 10]], [])
    found = term(twins[:1], [entry("1", 30, "Bo Chen", "moodle 5")])
    assert totals(found) == [[10, 0], [0, 30]]
    assert "may be one student: Li Wei, ID 1; Bo Chen, ID 1" in found.notices[0]


def test_a_file_that_needs_attention_is_its_senders_and_is_not_missing():
    first = [entry("1", 10, "Ann", "canvas 5"), entry("2", 20, "Bo", "canvas 6")]
    second = [entry("2", 0, "Ann", "canvas 5", NEEDS_ATTENTION), entry("", status=NEEDS_ATTENTION)]
    assert [(row.name, row.missing) for row in term(first, second).rows] == [
        ("Ann", []),
        ("Bo", ["ps2"]),
    ]


def test_mistakes_come_commonest_first_with_their_week():
    first = [entry("a", 0, mistake="Rare."), entry("b", 100)]
    second = [entry(i, 20, mistake="Common, with $T$.") for i in "ab"]
    found = term(first, second)
    assert [(m.text[:4], m.students, m.topic.week) for m in found.mistakes()] == [
        ("Comm", 2, 2),
        ("Rare", 1, 1),
    ]
    assert found.weeks() == {1: 0.5, 2: 0.2}
    assert "<mi>T</mi>" in template("term.html").render(term=found, slip=0.15)


def test_the_command_reads_old_and_new_folders_and_what_was_just_typed(office):
    with ZipFile(Path(__file__).with_name("format1.zip")) as archive:
        archive.extractall(office.room / "old")
    (old,) = (file.parent for file in (office.room / "old").rglob("gradebook.csv"))
    name = "=<script>alert(1)</script>"
    office.grade({"a.ipynb": office.work("007")}, roster=f"student_id,name\n007,{name}\n008,Bo\n")
    office.type("007", mark=1.5)
    subprocess.run(["git", "init", "-q", office.room / "repo"], check=True)
    out = office.room / "repo"
    (out / "notes.txt").write_text("Mine.")

    office.run("report", old, office.marks, "-o", out)
    rows = {row["student_id"]: list(row.values()) for row in read_csv(out / "term.csv")}
    assert rows["007"][1] == f"'{name}"
    assert rows["007"][5:8] == ["9.5", "10", "marked"]
    assert rows["008"][5:8] == ["", "10", "no submission"]
    assert [rows[f"00{n}"][2] for n in (1, 2, 3, 4)] == ["9", "8.5", "10", ""]
    page = (out / "term.html").read_text()
    assert "&lt;script" in page
    assert "<script" not in page
    status = subprocess.check_output(["git", "-C", out, "status", "--short"], text=True)
    assert sorted(status.split()[1::2]) == [".gitignore", "notes.txt"]

    office.run("report", old, old, "-o", out, status=1)
    assert "twice" in office.said
    office.run("report", office.room / "class", "-o", out, status=1)
    assert "no finished marking" in office.said
