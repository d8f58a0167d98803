"""Find the students whom a command names."""

from econkit.coursework.intake.listing import plain
from econkit.coursework.intake.roster import Roster, Student
from econkit.coursework.marks.results import Entry, Results
from econkit.coursework.notebook import normal_id
from econkit.errors import EconkitError


def is_of(entry: Entry, student: Student) -> bool:
    has_account = bool(student.account) and entry.account == student.account
    return has_account or (bool(student.student_id) and entry.student_id == student.student_id)


def everyone(results: Results, roster: Roster) -> Roster:
    """The roster, with the IDs that only the notebooks give, and whoever else has been marked."""
    people = {student.account or student.student_id: student for student in roster.students}
    for entry in results.entries:
        if entry.parts and not roster.with_id(entry.student_id):
            sender = Student(entry.student_id, entry.name, entry.account, "", 0)
            people[entry.account or entry.student_id] = sender
    return Roster(people.values())


def find_student(typed: str, people: Roster) -> Student:
    """By ID, by username, or by full name with its words in any order."""
    found = people.with_id(normal_id(typed)) or people.with_username(typed)
    found = found or [one for one in people.with_name(typed) if _words(one.name) == _words(typed)]
    if len(found) > 1:
        ids = ", ".join(one.student_id or one.account for one in found)
        raise EconkitError(f"{typed!r} could be any of {ids}. Give the student's ID.")
    if not found:
        raise EconkitError(
            f"Nobody on the roster or among the marked files has the ID or name {typed!r}, so "
            "nothing was changed. If the student is missing, give `grade` a new --roster."
        )
    return found[0]


def _words(name: str) -> list[str]:
    return sorted(map(plain, name.replace(",", " ").split()))
