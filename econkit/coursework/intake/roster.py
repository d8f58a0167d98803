"""The students of a class, and whether a file's name agrees with them."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from econkit.coursework.clock import stored_time
from econkit.coursework.intake.listing import ID_HEADINGS, Listing, plain, read_listing
from econkit.coursework.intake.platforms import (
    BLACKBOARD,
    MOODLE,
    PLATFORMS,
    UNNAMED,
    Origin,
    account,
)
from econkit.coursework.marks.ledger import Ledger
from econkit.coursework.notebook import normal_id, writable
from econkit.errors import EconkitError

LONGEST_ID = 60
NAME_HEADINGS = [["name"], ["fullname"], ["student"], ["studentname"], ["firstname", "lastname"]]
NAME_HEADINGS += [["firstname", "surname"]]
NO_IDS = (
    "The platform's file has no student IDs, so it cannot catch a wrong one. Marks go to whoever "
    "sent the file, and each feedback page is named after its sender."
)
GROUP_NAME = re.compile(r"\b(team|group)(\b|\d)", re.IGNORECASE)


@dataclass(frozen=True)
class Student:
    """`account` is as in the names of their files: "canvas 4711". `row` is their row of the table.

    The rest is from Moodle's worksheet. `in_group` says that the assignment is group work, and
    `draft` that their work is not submitted. `handed_in` and `extension` are times.
    """

    student_id: str
    name: str
    account: str
    late: str
    row: int
    draft: bool = False
    in_group: bool = False
    handed_in: str = ""
    extension: str = ""


class Roster:
    """The students, and for each ID, account or name those who have it."""

    def __init__(self, listed: Iterable[Student] = ()) -> None:
        self.students = list(listed)
        self._index: dict[tuple[str, str], list[Student]] = {}
        for one in self.students:
            keys = {"id": one.student_id, "account": one.account, "name": letters(one.name)}
            for kind, key in keys.items():
                if key:
                    self._index.setdefault((kind, key), []).append(one)

    def with_id(self, student_id: str) -> list[Student]:
        return self._index.get(("id", student_id), [])

    def with_account(self, account: str) -> list[Student]:
        return self._index.get(("account", account), [])

    def with_username(self, typed: str) -> list[Student]:
        return self.with_account(account(BLACKBOARD, typed))

    def with_name(self, name: str) -> list[Student]:
        return self._index.get(("name", letters(name)), [])

    @cached_property
    def lacks_ids(self) -> bool:
        return bool(self.students) and not any(one.student_id for one in self.students)

    def lacks(self, student_id: str, account: str) -> bool:
        """Whether marks under this ID, for a file from this account, would reach nobody listed."""
        if not self.students or self.lacks_ids or self.with_id(student_id):
            return False
        return all(sender.student_id for sender in self.with_account(account))

    def not_listed(self, student_id: str) -> str:
        spellings = (student_id.lstrip("0").zfill(width) for width in range(LONGEST_ID))
        near = next((spelling for spelling in spellings if self.with_id(spelling)), "")
        hint = f" The roster has {near}: one of the two has lost its zeros." if near else ""
        return f"The ID {student_id} is not on the roster.{hint}"

    def is_group_work(self, named: Origin, student_id: str) -> bool:
        """Whether the number in a Moodle file's name is a group's, and not a participant's."""
        if named.platform != MOODLE.name:
            return False
        if named.account == "moodle 0" or (self.students and self.students[0].in_group):
            return True
        listed = self.with_account(named.account)
        if listed and listed[0].name and named.name != UNNAMED:
            return not is_same_person(listed[0], named.name, student_id)
        return GROUP_NAME.search(named.name) is not None


def is_same_person(student: Student, name: str, student_id: str) -> bool:
    """Whether a file's name, or the ID in it, is this student's."""
    same_id = bool(student_id) and student.student_id == student_id
    return same_id or letters(student.name) == letters(name)


def is_test_student(platform: str, name: str) -> bool:
    """A platform enrols one when an instructor tries the students' view."""
    return bool(plain(name) and re.fullmatch(PLATFORMS[platform].test_student, plain(name)))


def letters(name: str) -> str:
    """A name's letters in order, so that "smithjane" from a file's name equals "Jane Smith"."""
    return "".join(sorted(plain(unicodedata.normalize("NFKD", name))))


def students(table: Listing) -> list[Student]:
    platform = PLATFORMS[table.platform]
    # An account is no student ID, and "id" is one only in a table that has no accounts.
    headings = ID_HEADINGS + ["id"] * (not platform.name)
    candidates = (table.column(h) for h in headings if h != platform.user_heading)
    ids = next(filter(any, candidates), [""] * len(table.rows))
    names = [table.column(h) for h in next((n for n in NAME_HEADINGS if table.has(*n)), [])]
    users = table.column(platform.user_heading)
    enrolled = table.column("sisuserid" if table.has("sisuserid") else "studentid")
    found = []
    for row, student_id in enumerate(map(normal_id, ids)):
        name = writable(" ".join(word for column in names for word in column[row].split()))
        user = re.search(platform.user, users[row]) if platform.name else None
        is_enrolled = enrolled[row] or not is_test_student(platform.name, name)
        if is_enrolled and (plain(student_id) or user):
            own = account(platform, user[0]) if user else ""
            found.append(Student(student_id, name, own, "", row))
    if platform is MOODLE:
        statuses, times = table.column("status"), table.column("lastmodifiedsubmission")
        in_group = table.has("group")
        found = [_with_status(one, statuses[one.row], times[one.row], in_group) for one in found]
    for student in found:
        if re.fullmatch(r"\d[.,]\d+e\+\d+|\d+[.,]0+", student.student_id):
            raise EconkitError(
                f"The list of students has the ID {student.student_id}, which a spreadsheet has "
                "turned into a number. Format the column as text, or download the file again."
            )
    return found


def _with_status(student: Student, status: str, time: str, in_group: bool) -> Student:
    """As in "Submitted for grading - 2 hours late - Extension granted until: <a time>"."""
    status = status.casefold()
    late = "yes" if re.search(r"\blate\b", status) else "no"
    if not status or status.startswith(("no submission", "reopened")):
        late = time = ""
    until = re.search(r"extension granted until:?(.*?)( - |$)", status)
    extension = stored_time(until[1]) if until else ""
    handed_in = stored_time(time) if extension or not until else ""
    draft = status.startswith(("draft", "reopened"))
    return replace(
        student, late=late, draft=draft, in_group=in_group, handed_in=handed_in, extension=extension
    )


def remembered_roster(ledger: Ledger) -> Roster:
    return Roster(Student(**student) for student in ledger.recall("roster") or [])


def read_roster(path: Path) -> Roster:
    table = read_listing(path)
    roster = students(table)
    if not table.rows:
        raise EconkitError(f"The roster {path} lists no students. Download it again.")
    if not roster:
        raise EconkitError(
            f"The roster {path} needs a column headed student_id, with the IDs under it. "
            f"Its columns are: {', '.join(table.headings)}."
        )
    seen: dict[str, Student] = {}
    for student in roster:
        first = seen.setdefault(student.student_id or student.account, student)
        if plain(first.name) != plain(student.name):
            raise EconkitError(
                f"The roster {path} gives the ID {student.student_id} to both {first.name} and "
                f"{student.name}. Correct one of them."
            )
    return Roster(seen.values())
