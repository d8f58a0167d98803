"""Deadlines, extensions and the late penalty, from what is typed to what is uploaded."""

import random
import re
from datetime import datetime, timedelta

import pytest

from econkit import EconkitError
from econkit.coursework.clock import read_time
from econkit.coursework.marks.deadlines.penalty import read_policy
from tests.coursework.classroom import read_csv
from tests.coursework.intake.test_blackboard import GRADES, attempt
from tests.coursework.marks.test_export import ANN, CANVAS

DUE = "--due", "2027-01-04 17:00"
DAILY = *DUE, "--penalty", "10% per day"
LATE_BO = "chenbo_LATE_72_901_quiz.ipynb"
MOODLE_ANN = "Ann Lee_71_assignsubmission_file/quiz.ipynb"


@pytest.mark.parametrize(
    "typed",
    [
        "2027-01-15 17:00",
        "2027-01-15T17:00:59",
        "15/01/2027 17.00",
        "15.01.2027 17:00",
        "1/15/2027 5:00 p.m.",
        "Friday, 15 January 2027, 5:00\u202fPM",
        "5pm on Fri 15th Jan 2027",
        "January 15, 2027 at 17h00",
    ],
)
def test_a_time_may_be_written_in_any_clear_way(typed):
    assert read_time(typed) == "2027-01-15 17:00"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("01/02/2027 17:00", "2 January or 1 February"),
        ("2027-01-15", "no time of day"),
        ("15.01.2027", "no time of day"),
        ("15 Jan 17:00", "year"),
        ("15/01/27 17:00", "year"),
        ("2027-02-30 17:00", "real day"),
        ("2027-01-15 17:00 EST", "time zone"),
        ("2027-01-15T17:00+01:00", "time zone"),
        ("2027-01-15 5:00", "am or pm"),
        ("2027-01-15 11:59", "am or pm"),
        ("2027-01-15 24:00", "no such time"),
        ("15 January 2027 midnight", "23:59"),
        ("Thursday 15 January 2027 17:00", "is a Friday"),
    ],
)
def test_a_time_that_could_mean_two_things_is_refused(typed, cause):
    with pytest.raises(EconkitError, match=cause):
        read_time(typed)


@pytest.mark.parametrize(
    ("terms", "minutes", "cost"),
    [
        ({"penalty": "10% per day"}, 0, 0),
        ({"penalty": "10% per day"}, 1, 4),
        ({"penalty": "10% per day"}, 1440, 4),
        ({"penalty": "10%/day"}, 1441, 8),
        ({"penalty": "10% per day"}, 9 * 1440, 30),
        ({"penalty": "10% of earned a day", "cap": "25%"}, 3 * 1440, 7.5),
        ({"penalty": "10% per day", "cap": "5 points"}, 1441, 5),
        ({"penalty": "1,5 points per hour", "zone": "UTC"}, 61, 3),
        ({"penalty": "20 percent"}, 9 * 1440, 8),
        ({"penalty": "20%", "grace": "15 min"}, 15, 0),
        ({"penalty": "10% per day", "grace": "15 minutes"}, 1441, 8),
        ({"penalty": "2 marks", "cutoff": "5 days"}, 5 * 1440, 2),
        ({"penalty": "2 marks", "cutoff": "5 days", "cap": "1 point"}, 5 * 1440 + 1, 30),
    ],
)
def test_what_a_delay_costs_a_student_with_30_of_40(terms, minutes, cost):
    assert read_policy(terms).cost(timedelta(minutes=minutes), 30, 40) == cost


def test_a_later_file_never_costs_less_or_more_than_it_earned():
    rng = random.Random(1)
    for _ in range(200):
        rule = f"{rng.randrange(60)}{rng.choice(['%', '% of earned', ' points'])} per day"
        policy = read_policy({"penalty": rule, "cap": rng.choice(["", "30%", "7 points"])})
        earned, hours = rng.uniform(0, 40), sorted(rng.sample(range(-50, 300), 9))
        costs = [policy.cost(timedelta(hours=h), earned, 40) for h in hours]
        assert [0, *costs, earned] == sorted([0, *costs, earned])


@pytest.mark.parametrize(("month", "day", "hours"), [(3, 27, 23), (10, 30, 25)])
def test_across_a_change_of_the_clocks_a_day_is_a_day_and_an_hour_an_hour(month, day, hours):
    due, next_day = datetime(2027, month, day, 17), datetime(2027, month, day + 1, 17)
    for unit, cost in [("day", 1), ("hour", hours)]:
        policy = read_policy({"penalty": f"1 point per {unit}", "zone": "Europe/London"})
        assert policy.cost(policy.delay(due, next_day), 40, 40) == cost


def mark(office, files, roster=None):
    """Everyone earns 10 out of 10."""
    for student_id, row in office.grade(files, roster=roster).items():
        if row["status"] == "partly marked":
            office.type(student_id, mark=2)


def state(office, *options, status=0):
    office.run("deadline", office.marks, *options, status=status)
    return totals(office)


def totals(office):
    return [row["total"] for row in office.rows().values() if row["file"]]


def blackboard(office):
    files = attempt("Ann Lee", "a_lee", {"q.ipynb": office.work("001")}, "04-17-00-59")
    files |= attempt("Cy Dunn", "31415", {"q.ipynb": office.work("003")}, "05-19-30-00")
    mark(office, files, GRADES)


def test_the_penalty_is_stated_once_and_shown_on_its_own(office):
    blackboard(office)
    assert state(office, *DAILY) == ["10", "8"]
    assert "003: Handed in 1 day 2 hours 30 minutes after" in office.said
    assert "10 less a penalty of 2 is 8." in office.said
    for rows in (office.grade(), office.merge()):
        assert [rows["003"][c] for c in ("late", "late_penalty", "total")] == ["yes", "2", "8"]
    assert [list(row.values())[-1] for row in office.export(GRADES)] == ["10", "8"]
    assert re.search(r"Late penalty: \W2\..*each started day", office.page("003"))
    assert "penalty" not in office.page("001")
    assert "1 day 2 hours 30 minutes" in (office.marks / "report.html").read_text("utf-8")

    assert state(office, "--cap", "1 point") == ["10", "9"]
    assert state(office, "--student", "dunn, cy", "--waive") == ["10", "10"]
    assert state(office, "--student", "31415", "--waive", "none") == ["10", "9"]
    assert state(office, "--penalty", "none") == ["10", "10"]
    assert state(office, "--penalty", "10% per day") == ["10", "8"]
    assert state(office, "--student", "002", "003", "--extension", "5 Jan 2027 5pm") == ["10", "9"]
    assert "002: extension until 17:00 on Tuesday 5 January 2027." in office.said
    history = [r for r in read_csv(office.marks / "history.csv") if not r["question"]]
    assert all(row["time"].endswith("UTC") for row in history)
    assert [(row["student_id"], row["column"], row["value"]) for row in history[3:7]] == [
        ("003", "waiver", "yes"),
        ("003", "waiver", "none"),
        ("", "penalty", "none"),
        ("", "cap", "none"),
    ]


def test_what_is_refused_changes_nothing(office):
    blackboard(office)
    state(office, "--penalty", "10%", status=1)
    state(office, *DAILY)
    history = (office.marks / "history.csv").read_bytes()
    for options, cause in [
        (["--student", "003", "004", "--waive"], "Nobody on the roster"),
        (["--student", "Nn Cydu", "--waive"], "Nobody on the roster"),
        (["--student", "003", "--extension", "2027-01-03 17:00"], "after the deadline"),
        (["--student", "003", "--due", "2027-01-09 17:00"], "--extension"),
        (["--student", "002", "--handed-in", "on time"], "No file of 002"),
        (["--extension", "2027-01-09 17:00"], "--student"),
        (["--penalty", "10"], "not a penalty"),
        (["--penalty", "1% per hour"], "--zone"),
        (["--zone", "Paris"], "not a time zone"),
        (["--cutoff", "5"], "length of time"),
        (["--due", "none"], "needs a deadline"),
    ]:
        state(office, *options, status=1)
        assert cause in office.said
    assert state(office) == ["10", "8"]
    assert (office.marks / "history.csv").read_bytes() == history


def test_canvas_says_who_was_late_but_not_by_how_much(office):
    mark(office, {ANN: office.work("001"), LATE_BO: office.work("002")}, CANVAS)
    assert state(office, *DUE, "--penalty", "20%") == ["8", "10"]
    assert state(office, *DAILY) == state(office, "--handed-in", "on time") == ["", "10"]
    assert office.rows()["002"]["status"] == "lateness unknown"
    assert [row["ID"] for row in office.export(CANVAS)] == ["71"]
    assert state(office, "--student", "002", "--handed-in", "2027-01-05 09:00") == ["9", "10"]

    assert office.export(CANVAS, status=1) is None
    assert "late policy on Canvas" in office.said
    state(office, "--platform-penalty", "off")
    assert [row["Quiz (9)"] for row in office.export(CANVAS)] == ["10", "9"]

    office.grade({LATE_BO.replace("901", "950"): office.work("002")})
    assert totals(office) == ["", "10"]
    extension = "--student", "002", "--extension", "2027-01-09 17:00"
    assert state(office, "--penalty", "20%") == ["8", "10"]
    assert state(office, *extension) == ["", "10"]


def test_a_plain_folder_has_no_times(office):
    mark(office, {"a.ipynb": office.work("001"), "b.ipynb": office.work("002")})
    assert state(office, *DUE) == ["10", "10"]
    assert state(office, "--penalty", "20%") == ["", ""]
    assert "001, 002: The download does not say when" in office.said
    assert state(office, "--student", "002", "--handed-in", "2027-01-05 09:00") == ["", "8"]
    assert state(office, "--handed-in", "on time") == ["10", "8"]
    mark(office, {"c.ipynb": office.work("003")})
    office.merge()
    assert totals(office) == ["10", "8", ""]


def worksheet(status, time):
    headings = "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)"
    return f'{headings}\nParticipant 71,Ann Lee,"Submitted for grading - {status}",,10,"{time}"\n'


ON_TIME = worksheet("", "Monday, 4 January 2027, 9:00 AM")
LATE = worksheet("2 days 16 hours late", "Thursday, 7 January 2027, 9:00 AM")


def test_moodles_own_extension_counts_once(office):
    until = "Wednesday, 6 January 2027, 5:00 PM"
    extended = LATE.replace(
        "2 days 16 hours late", f"16 hours late - Extension granted until: {until}"
    )
    mark(office, {MOODLE_ANN: office.work("001")}, LATE)
    assert [office.merge()["001"][column] for column in ("late", "total")] == ["yes", "10"]
    assert state(office, *DAILY) == ["7"]
    office.export(extended, status=1)
    assert "another time or extension for Ann Lee" in office.said
    assert office.grade(roster=extended)["001"]["total"] == "9"
    assert state(office, "--student", "Ann Lee", "--extension", until) == ["9"]
    assert office.export(extended)[0]["Grade"] == "9"


def test_moodle_is_not_overruled_when_it_has_late_work_as_on_time(office):
    mark(office, {MOODLE_ANN: office.work("001")}, LATE.replace("2 days 16 hours late", ""))
    assert state(office, *DAILY) == [""]
    assert "later deadline there" in office.said


@pytest.mark.parametrize("stale", ["remembered", "given again", "zip"])
def test_a_time_is_never_taken_from_another_version_of_the_work(office, stale):
    mark(office, {MOODLE_ANN: office.work("001")}, ON_TIME)
    assert state(office, *DAILY) == ["10"]
    again = {MOODLE_ANN: office.work("001").add("why", "x = 1")}
    roster = {"remembered": None, "given again": ON_TIME, "zip": LATE}[stale]
    rows = office.grade(None if stale == "zip" else again, roster=roster)
    assert rows["001"]["status"] == "lateness unknown"
    assert office.grade(again, roster=LATE)["001"]["total"] == "7"


@pytest.mark.parametrize(
    ("first", "total"),
    [
        (ON_TIME, "10"),
        (worksheet("16 hours late", "Tuesday, 5 January 2027, 9:00 AM"), "9"),
        (worksheet("", "Tuesday, 5 January 2027, 9:00 AM"), ""),
    ],
    ids=["on time", "late", "on time only for Moodle"],
)
def test_an_earlier_attempt_keeps_its_own_time(office, first, total):
    mark(office, {MOODLE_ANN: office.work("001")}, first)
    assert state(office, *DAILY) == [total]
    second = MOODLE_ANN.replace("quiz", "final")
    rows = office.grade({second: office.work("001").add("why", "x = 1")}, "fresh", LATE)
    assert rows["001"]["total"] == "7" and "earlier attempt" in office.said
    office.settle(second, "ignore")
    assert office.grade(source="fresh")["001"]["total"] == total
    assert "earlier attempt" not in office.said
    if total:
        assert office.export(LATE)[0]["Grade"] == total
