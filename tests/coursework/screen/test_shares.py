import random
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.coursework.classroom import KEYS, master_cells, write_master
from tests.coursework.screen.conftest import IDS
from tests.coursework.window import Window


def share(office, *arguments, status=0):
    names = [word for word in arguments if word in ("anna", "ben")]
    files = [office.room / f"{name}.marks" for name in names]
    office.run("share", office.marks, *files, *arguments[len(names) :], status=status)
    return files


def test_a_share_holds_only_its_own_answers_and_no_names(office):
    ids = ["2027001", "2027002", "2027003"]
    texts = dict(zip(ids, ["Apples.", "Pears.", "Plums."], strict=True))
    files = {f"Ann Lee{i}_{i}_assignsubmission_file/q.ipynb": office.work(i, texts[i]) for i in ids}
    office.grade(files)
    (anna,) = share(office, "anna", "--questions", "why", "--students", *ids[:2])
    content = anna.read_bytes()
    assert b"Apples." in content and b"Pears." in content
    assert not any(word in content for word in (b"Plums.", b"20270", b"Lee", b"x.var("))
    window = Window(office.marks).press("n")
    assert "Plums." in window.text()
    assert "2 with assistants" in window.press("0", "n").text()


def test_students_are_named_as_for_a_deadline(office):
    people = {"001": "Ann Lee", "002": "Bo Chen"}
    office.grade(
        {f"{n}_1{i}_assignsubmission_file/q.ipynb": office.work(i) for i, n in people.items()}
    )
    (anna,) = share(office, "anna", "--names", "--students", "Chen, Bo")
    assert [entry.student_id for entry in Window(anna).desk.scripts] == ["002"]


def test_a_share_by_student_says_what_a_share_by_question_has_already(graded):
    Window(graded.marks).open("001").press("f")
    share(graded, "anna", "--questions", "why")
    assert "also in" not in graded.said
    share(graded, "ben", "--students", "001", "002")
    assert "also in the share of anna: 1." in graded.said


def test_merge_says_how_an_assistant_changed_the_rubric(graded):
    (anna,) = share(graded, "anna")
    hers = Window(anna).open("001")
    assert not hers.text(".short")
    assert "only 1.5 of 2" in hers.item("e2", "1", "the root").text(".short")
    hers.item("i", "0.5", "units")
    graded.merge(anna)
    assert "'1.5: the square-root law.' is now '1: the root'" in graded.said
    assert "The rubric of why gains '0.5: units'" in graded.said


def test_the_whole_notebook_opens_at_the_question(graded):
    (anna,) = share(graded, "anna")
    for path in graded.marks, anna:
        window = Window(path).open("001").press("w")
        asked = window.page.select_one("#reference .markup").get_text().strip()
        assert window.page.select_one(".here + *").get_text().strip().startswith(asked)


def test_git_ignores_a_share_that_is_made_in_a_repository(graded):
    git = ["git", "-C", graded.room]
    subprocess.run([*git, "init"], check=True, capture_output=True)
    share(graded, "anna")
    seen = subprocess.check_output([*git, "status", "--porcelain"], text=True)
    assert "quiz.ipynb" in seen and "anna" not in seen


def test_several_files_divide_the_class(graded):
    files = share(graded, "anna", "ben")
    shutil.move(graded.marks, away := graded.room / "away")
    for file in files:
        window = Window(file).press("n")
        while window.page.select("#marks"):
            assert "centre" in window.press("w").text(".paper")
            window.press("f", "n")
    shutil.move(away, graded.marks)
    assert [row["total"] for row in graded.merge(*files).values()] == ["10"] * 3
    assert "anna.marks: 2." in graded.said and "ben.marks: 1." in graded.said


def test_an_assistant_revises_their_own_mark_and_an_old_copy_undoes_nothing(graded):
    (anna,) = share(graded, "anna")
    window = Window(anna).open("001").press("1").comment("First.")
    first = shutil.copy(anna, graded.room / "first.marks")
    window.press("2")
    assert graded.merge(anna)["001"]["why"] == "2"
    window.press("1").comment("Second.").item("e2", "1", "the root")
    renamed = shutil.copy(anna, graded.room / "anna (1).bin")
    assert graded.merge(renamed, first, anna)["001"]["why"] == "1"
    assert graded.row("001")["comment"] == "Second."


def test_a_conflict_is_shown_and_settled_on_the_page_and_stays_settled(graded):
    (anna,) = share(graded, "anna")
    hers, mine = Window(anna), Window(graded.marks)
    hers.open("001").press("1").open("002").press("1").open("003").press("1", "1")
    mine.open("001").press("2").open("002").press("2").open("003").press("f")
    graded.merge(anna, status=1)
    assert "1.5 (item 2) in the marking page, but 0.5 (item 1) in anna.marks" in graded.said
    assert "in conflict" in mine.go("?").text() and "with assistants" not in mine.text()
    assert mine.open("001").press("d").mark == ("0.5", "Marked")
    hers.open("002").press("1", "2")  # she comes round to the other mark
    assert [row["why"] for row in graded.merge(anna, anna).values()] == ["0.5", "1.5", "2"]


def test_rubric_changes_merge_and_their_conflicts_hold_back_the_totals(graded):
    anna, ben = (share(graded, name)[0] for name in ("anna", "ben"))
    Window(anna).open("001").item("i", "-0.5", "Vague.").item("e2", "1", "law").press("2", "3")
    Window(ben).open("002").item("e2", "1.25", "law").item("i", "0.25", "Neat.").press("2", "3")
    assert graded.merge(anna, ben, status=1)["001"]["total"] == ""
    window = Window(graded.marks).open("001")
    assert "1.25: law in ben.marks" in window.text(".conflict")
    window.click(".conflict button:last-child")
    assert [row["total"] for row in graded.merge(ben, anna).values()] == ["8.75", "9.5", ""]


def test_a_tick_of_an_item_that_was_removed_meanwhile_must_be_checked(graded):
    (anna,) = share(graded, "anna")
    Window(anna).open("001").press("f")
    window = Window(graded.marks).open("001").press("e1").click("[data-ask]")
    graded.merge(anna)
    assert window.go().mark == ("1.5", "To check")


def test_settling_a_conflict_does_not_lead_into_the_assistants_other_answers(graded):
    (anna,) = share(graded, "anna")
    Window(anna).open("001").press("f")
    window = Window(graded.marks).open("001").press("0")
    assert window.press("n").mark == ("", "Not marked")
    graded.merge(anna, status=1)
    assert "2 with assistants" in window.press("o", "n", "a", "n").text()


def test_one_file_in_two_hands_gives_a_conflict(graded):
    (anna,) = share(graded, "anna")
    twin = shutil.copy(anna, graded.room / "twin.marks")
    Window(anna).open("001").press("f")
    Window(twin).open("001").press("0")
    graded.merge(anna, twin, status=1)


@pytest.mark.parametrize("seed", range(2))
def test_any_order_of_work_and_merges_ends_with_the_assistants_last_word(graded, seed):
    rng, (anna,) = random.Random(seed), share(graded, "anna")
    window, copies = Window(anna), []
    for step in range(24):
        window.open(rng.choice(IDS)).press(rng.choice("1120fx"))
        copies.append(shutil.copy(anna, graded.room / f"{step}.marks"))
        if step % 6 == 5:
            graded.merge(*rng.sample(copies, 3))
    rows = graded.merge(*rng.sample(copies, len(copies)))
    assert [rows[i]["why"] for i in IDS] == [window.open(i).mark[0] for i in IDS]


def test_slips_are_refused_by_name(graded):
    (anna,) = share(graded, "anna")
    for arguments, message in [
        (["anna"], "may hold marks"),
        (["ben", "--questions", "how"], "no question 'how'"),
        (["ben", "--students", "9"], "the ID or name '9'"),
    ]:
        share(graded, *arguments, status=1)
        assert message in graded.said
    (cut := graded.room / "cut.marks").write_bytes(anna.read_bytes()[:5000])
    for command in (["merge", graded.marks, cut], ["mark", cut]):
        graded.run(*command, status=1)
        assert "is damaged" in graded.said
    graded.run("mark", graded.room / "nowhere", status=1)
    assert "Run `econkit grade` first" in graded.said
    graded.marks = graded.room / "other"
    graded.grade()
    graded.merge(anna, status=1)
    assert "another marks folder" in graded.said


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE changes SET field = 'settle', value = 'ignore', question = '' WHERE field = 'mark'",
        "UPDATE changes SET work = '' WHERE field = 'mark'",
        "UPDATE changes SET value = x'00ff' WHERE field = 'comment'",
        "UPDATE facts SET value = '{' WHERE name = 'share'",
        "DELETE FROM facts WHERE name = 'first change'",
    ],
)
def test_a_share_that_the_page_cannot_have_written_is_refused_whole(graded, damage):
    (anna,) = share(graded, "anna")
    Window(anna).open("001").press("f").comment("Good.")
    with closing(sqlite3.connect(anna)) as database, database:
        database.execute(damage)
    graded.merge(anna, status=1)
    assert "is damaged" in graded.said
    assert graded.merge()["001"]["why"] == ""


@pytest.mark.parametrize("points", ["10 / 3", "20 / 3"])
def test_points_with_endless_decimals_can_be_given_in_full(office, points):
    keys = KEYS.replace('"why", points=2', f'"why", points={points}')
    write_master(office.master, master_cells(keys))
    office.grade({f"{student}.ipynb": office.work(student) for student in IDS})
    (anna,) = share(office, "anna")
    assert Window(anna).open("001").press("f").mark[1] == "Marked"
    office.type("002", mark=office.row("002")["max"])
    office.type("003", mark=1)
    assert {row["status"] for row in office.merge(anna).values()} == {"marked"}
    assert all('id="why" class="full"' in office.page(student) for student in IDS[:2])
