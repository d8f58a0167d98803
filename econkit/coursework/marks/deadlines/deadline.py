"""`econkit deadline`: state the deadline, the late penalty, and what holds for named students."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from econkit.coursework.clock import in_words, now, read_time
from econkit.coursework.intake.listing import plain
from econkit.coursework.intake.roster import Roster, Student, remembered_roster
from econkit.coursework.marks.deadlines.lateness import ON_TIME, Deadlines, Ruling, stated_terms
from econkit.coursework.marks.folder import open_folder
from econkit.coursework.marks.gradebook import Published, publish
from econkit.coursework.marks.people import everyone, find_student, is_of
from econkit.coursework.marks.results import Results, Timing
from econkit.errors import EconkitError

OF_A_STUDENT = ("extension", "waiver", "handed in")
OF_THE_PENALTY = ("cap", "grace", "cutoff")
TERMS = ("due", "penalty", *OF_THE_PENALTY, "zone", "platform penalty", *OF_A_STUDENT)


@dataclass(frozen=True)
class Stated:
    """`exceptions` has a line for each extension, waiver and stated time that stands."""

    published: Published
    exceptions: list[str]


def deadline(path: Path, typed: Mapping[str, str], names: Sequence[str] = ()) -> Stated:
    """`typed` has each term that is to change, and "none" for one that is to go."""
    values = {name: _value(name, " ".join(text.split())) for name, text in typed.items()}
    with open_folder(path) as folder:
        results = folder.results()
        terms = stated_terms(folder.ledger)
        if names:
            roster = remembered_roster(folder.ledger)
            people = everyone(results, roster)
            named = dict.fromkeys(find_student(name, people) for name in names)
            new = [term for one in named for term in _own_terms(one, values, results, roster)]
        else:
            new = list(_class_terms(values, results, Deadlines(terms)))
        terms += [replace(term, time=now()) for term in new]
        _check(Deadlines(terms), new)
        folder.ledger.remember("deadline", terms)
        return Stated(publish(folder, results), _exceptions(terms, results))


def _value(name: str, text: str) -> str:
    if not text:
        raise EconkitError(f"--{name.replace(' ', '-')} is empty. To remove it, write none.")
    if text.casefold() == "none":
        return ""
    if name == "handed in" and plain(text) == plain(ON_TIME):
        return ON_TIME
    return read_time(text) if name in ("due", "extension", "handed in") else text


def _class_terms(
    values: Mapping[str, str], results: Results, before: Deadlines
) -> Iterator[Ruling]:
    for name, value in values.items():
        if (name, value) == ("handed in", ON_TIME):
            # Never a file that the platform has flagged or timed: those must be named.
            for entry in results.entries:
                timing = entry.timing or Timing(entry.late)
                said = timing.late or timing.handed_in or before.standing(entry.work).get(name)
                if entry.parts and not said:
                    yield Ruling(name, value, entry.work, entry.student_id, entry.file)
        elif name in OF_A_STUDENT:
            raise EconkitError("Say whom this is for, with --student.")
        else:
            yield Ruling(name, value)
    if values.get("penalty") == "":
        yield from (Ruling(name, "") for name in OF_THE_PENALTY if before.of_class.get(name))


def _own_terms(
    student: Student, values: Mapping[str, str], results: Results, roster: Roster
) -> Iterator[Ruling]:
    if not values or not set(values) <= set(OF_A_STUDENT):
        raise EconkitError(
            "--student goes with --extension, --waive or --handed-in. State the terms for the "
            "whole class in a command of their own."
        )
    own = [entry for entry in results.entries if entry.parts and is_of(entry, student)]
    student_id = student.student_id or student.account
    # An ID that only a notebook gives may be corrected later, and an account cannot.
    subject = student_id if roster.with_id(student_id) else student.account or student_id
    for name, value in values.items():
        if name != "handed in":
            yield Ruling(name, value, subject, student_id)
        elif own:
            yield from (Ruling(name, value, entry.work, student_id, entry.file) for entry in own)
        else:
            raise EconkitError(f"No file of {student_id} is marked. Give it to `grade` first.")


def _check(after: Deadlines, new: Sequence[Ruling]) -> None:
    due = after.of_class.get("due")
    if not due and (after.policy or any(term.value and term.subject for term in new)):
        raise EconkitError("That needs a deadline for the class: state it with --due.")
    for term in new:
        if term.name in OF_THE_PENALTY and term.value and not after.policy:
            raise EconkitError(f"--{term.name} needs a --penalty.")
        if term.name == "extension" and due and "" < term.value <= due:
            raise EconkitError(f"An extension must be after the deadline, {in_words(due)}.")


def _exceptions(terms: Sequence[Ruling], results: Results) -> list[str]:
    current = {entry.work for entry in results.entries if entry.parts}
    last = {(t.student_id, t.name): t for t in terms if t.subject in current or not t.file}
    lines = []
    for (student_id, name), term in sorted(last.items()):
        if term.subject and term.value not in ("", ON_TIME):
            said = "the penalty is waived"
            if name != "waiver":
                said = f"{name} {'until' if name == 'extension' else 'at'} {in_words(term.value)}"
            lines.append(f"{student_id}: {said}.")
    return lines
