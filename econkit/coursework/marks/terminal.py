"""What the marking commands say when they end."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from econkit.coursework.marks.deadlines.deadline import Stated
from econkit.coursework.marks.gradebook import Published
from econkit.coursework.marks.handback.export import Exported
from econkit.coursework.marks.ledger import IGNORE
from econkit.coursework.marks.reports.term import Term
from econkit.coursework.marks.results import NEEDS_ATTENTION, SUPERSEDED, UNFINISHED, Results

IDS_SHOWN = 8


def show_published(published: Published, folder: Path) -> None:
    entries = published.results.entries
    held = [f"{e.label}: {e.remarks}" for e in entries if e.status == NEEDS_ATTENTION]
    noted = [f"{e.label}: {e.note}" for e in entries if e.note and e.status != NEEDS_ATTENTION]
    checks = _checks(published.results)
    _section("Files that need attention", held)
    _section("Answers to check", checks)
    _show_lateness(published)
    _section("Notes", noted + published.notices)
    counts = Counter(entry.status for entry in entries)
    print(*(f"{status.capitalize()}: {count}." for status, count in sorted(counts.items())))
    print(f"Wrote gradebook.csv, report.html, feedback/ and marking.xlsx in {folder}.")
    published.refuse_conflicts()
    if published.newly_settled:
        print("Files have been settled since the last run, so run `econkit grade` again.")
    elif held:
        print("Settle the files above, on screen or in the sheet. Then run `econkit grade` again.")
    if any(entry.untimed for entry in entries):
        print(
            f"Where lateness is unknown, run `econkit deadline {folder} --student ID` with "
            '--handed-in TIME, --handed-in "on time" or --waive. Without --student, '
            '--handed-in "on time" covers every file of which the platform says nothing.'
        )
    if counts[UNFINISHED] or held:
        print(f"Run `econkit mark {folder}` to finish the marking, and then `econkit export`.")


def show_stated(stated: Stated, folder: Path) -> None:
    if not str(stated.published.deadlines):
        print("There is no deadline, and late work costs nothing.")
    _section("For named students", stated.exceptions)
    show_published(stated.published, folder)


def _show_lateness(published: Published) -> None:
    if not (terms := str(published.deadlines)):
        return
    print(terms)
    entries, policy = published.results.entries, f" {published.deadlines.policy}"
    spare = [e for e in entries if e.status == SUPERSEDED and e.settled != IGNORE]
    retried = {e.account or e.student_id for e in spare if e.file.endswith(".ipynb")}
    late, untimed = [], defaultdict(list)
    for entry in entries:
        if entry.untimed:
            untimed[entry.untimed].append(entry.student_id)
        elif entry.late == "yes" and entry.parts:
            line = f"{entry.student_id}: {entry.lateness.removesuffix(policy)}"
            if entry.penalty and entry.total is not None:
                line += f" {entry.earned:g} less a penalty of {entry.penalty:g} is {entry.total:g}."
            if entry.penalty and (entry.account or entry.student_id) in retried:
                line += " To count their earlier attempt, settle this one by ignoring it."
            late.append(line)
    _section("Late work", late)
    # Each needs the instructor's word, so all are named.
    _section("Lateness unknown", [f"{', '.join(ids)}: {why}" for why, ids in untimed.items()])


def show_exported(done: Exported) -> None:
    _section("The upload changes these marks on the platform", done.changed)
    _section("Left as they are on the platform", done.left_out)
    _section("No submission, and left as they are on the platform", done.absent)
    parcel = done.parcel
    _section("Feedback that is not in the zip, for you to send", parcel.left_out if parcel else [])
    _section("Notes", done.notices)
    print(f"Wrote {done.filled} totals under {done.column!r} in {done.path}.")
    if parcel and parcel.packed:
        print(f"Wrote the feedback for {parcel.packed} of them in {parcel.path}. Upload it second.")
    else:
        print("There is no zip of feedback to upload. Send the pages in feedback/ yourself.")


def show_term(term: Term, page: Path, table: Path) -> None:
    _section("Notes", term.notices)
    missing = sum(bool(row.missing) for row in term.rows)
    slipping = sum(bool(row.slip) for row in term.rows)
    print(f"Students: {len(term.rows)}. Missing work: {missing}. Slipping: {slipping}.")
    print(f"Wrote {page} and {table}.")


def _checks(results: Results) -> list[str]:
    """A line for each question and reason. The report lists every student."""
    students = defaultdict(list)
    for entry, name, part in results.checks():
        if not part.conflict:
            students[name, part.check].append(entry.student_id)
    lines = []
    for (name, reason), ids in students.items():
        others = f" and {len(ids) - IDS_SHOWN} more" if len(ids) > IDS_SHOWN else ""
        lines.append(f"{name}, for {', '.join(ids[:IDS_SHOWN])}{others}: {reason}")
    return lines


def _section(title: str, lines: Sequence[str]) -> None:
    if lines:
        print(f"{title}:", *lines, sep="\n  ")
