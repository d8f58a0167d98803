"""Bring the typed marks into the results, and write the files of the marks folder."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from io import StringIO
from operator import itemgetter
from typing import Any

from econkit.coursework.marks.deadlines.lateness import Deadlines, stated_terms
from econkit.coursework.marks.folder import GRADEBOOK, HISTORY, MarksFolder
from econkit.coursework.marks.ledger import MARK, Ledger, Work
from econkit.coursework.marks.marking import apply_marks, conflict_note, in_words, settlement
from econkit.coursework.marks.pages import write_pages
from econkit.coursework.marks.results import SUPERSEDED, Entry, Results
from econkit.coursework.marks.rubric import MASTER, Rubric, Ticks
from econkit.coursework.marks.spreadsheet.copies import mention_waiting_copies, take_own_sheet
from econkit.coursework.marks.spreadsheet.sheet import SHEET, write_sheet
from econkit.drafts import replacing
from econkit.errors import EconkitError

HISTORY_COLUMNS = ["time", "student_id", "file", "question", "column", "value", "sheet", "conflict"]


@dataclass(frozen=True)
class Published:
    """`newly_settled` has the files whose settlement only a new run of `grade` can act on."""

    results: Results
    notices: list[str]
    conflicts: list[str]
    newly_settled: list[Entry]
    deadlines: Deadlines

    def refuse_conflicts(self) -> None:
        if self.conflicts:
            raise EconkitError(
                "Markers disagree:\n  "
                + "\n  ".join(self.conflicts)
                + "\nEverything else has been taken in. Choose between them with `econkit mark`, "
                f"and run this again. Or use {SHEET}, where each row shows the first value, with a "
                "note under 'check': type the right value, or delete the note to keep the first. "
                "For a file, fill in 'settle'."
            )


def publish(folder: MarksFolder, results: Results) -> Published:
    refresh_sheet(folder, results)
    rows = (
        _row(results, entry).values() for entry in results.entries if entry.status != SUPERSEDED
    )
    _write_table(folder, GRADEBOOK, [_row(results, Entry()), *rows])
    _write_table(
        folder, HISTORY, [HISTORY_COLUMNS, *sorted(_history(folder.ledger), key=itemgetter(0))]
    )
    write_pages(folder, results)
    mention_waiting_copies(folder)

    files = [(e, settlement(folder.ledger, e.work)) for e in results.by_work().values()]
    answers = [(f"{e.student_id}, {name}", part.conflict) for e, name, part in results.checks()]
    disputes = answers + [(entry.file, settled.conflict) for entry, settled in files]
    for name in results.points:
        histories = Rubric.of(folder.ledger, name).histories.values()
        disputes += [(name, conflict_note(history, in_words)) for history in histories]
    conflicts = [f"{subject}. {conflict}" for subject, conflict in disputes if conflict]
    newly = [e for e, now in files if e.settled != now.value and not now.conflict]
    return Published(
        results, folder.notices, conflicts, newly, Deadlines(stated_terms(folder.ledger))
    )


def refresh_sheet(folder: MarksFolder, results: Results) -> None:
    """The sheet is replaced only once all that was typed in it is in the ledger."""
    path = folder.path / SHEET
    take_own_sheet(folder, results.points)
    # The marking page may add to the ledger meanwhile, and the sheet must not claim to show that.
    seen = folder.ledger.revision()
    apply_marks(results, folder.ledger)
    with replacing(path) as draft:
        write_sheet(draft, results, folder.ledger, seen)
        folder.learn(draft.read_bytes())
        if path.exists() and not folder.knows(path.read_bytes()):
            raise EconkitError(f"{SHEET} was saved just now. Nothing is lost: run this again.")
    folder.ledger.remember("sheet written", True)


def as_csv(rows: Iterable[Iterable[str]]) -> bytes:
    text = StringIO()
    csv.writer(text).writerows(rows)
    # The byte-order mark tells Excel that names are in UTF-8.
    return text.getvalue().encode("utf-8-sig")


def _write_table(folder: MarksFolder, name: str, rows: Iterable[Iterable[str]]) -> None:
    path, content = folder.path / name, as_csv(rows)
    if path.exists() and not folder.knows(edited := path.read_bytes()):
        folder.notices.append(
            f"{name} had been edited, and each run writes it afresh. Type marks in {SHEET}. "
            f"Your version is kept in {folder.back_up(path, edited)}."
        )
    folder.learn(content)
    with replacing(path) as draft:
        draft.write_bytes(content)


def _history(ledger: Ledger) -> Iterator[list[str]]:
    works, rubric = ledger.works(), cache(partial(Rubric.of, ledger))
    for change in ledger.changes():
        if change.source == MASTER:
            continue
        work = works.get(change.work, Work(""))
        ticked = change.field == MARK and Ticks.parse(change.value)
        value = in_words(change, rubric(change.question)) if ticked else change.value
        typed = change.question, change.field, value, change.source
        cells = change.time, work.student_id, work.file, *typed, "yes" if change.disputed else ""
        yield [*map(as_cell, cells)]
    for term in stated_terms(ledger):
        typed = "", term.name, term.value or "none", "econkit deadline"
        yield [*map(as_cell, [term.time, term.student_id, term.file, *typed, ""])]


def _row(results: Results, entry: Entry) -> dict[str, str]:
    def earned(names: list[str]) -> float | None:
        points = [entry.parts[name].points for name in names if name in entry.parts]
        return None if None in points or not entry.parts else sum(filter(None, points))

    written, automatic = list(results.rubrics), results.automatic
    row = {
        "student_id": entry.student_id,
        "name": entry.name,
        "file": entry.file,
        "status": entry.status,
        "auto_points": earned(automatic),
        "auto_max": sum(results.points[name] for name in automatic),
        **{name: earned([name]) for name in results.points},
        "written_points": earned(written),
        "written_max": sum(results.points[name] for name in written),
        "late_penalty": None if entry.total is None else entry.penalty,
        "total": entry.total,
        "total_max": results.maximum,
        "late": entry.late,
        "late_note": entry.lateness,
        "reason": entry.remarks,
    }
    return {column: as_cell(value) for column, value in row.items()}


def as_cell(value: Any) -> str:
    if not isinstance(value, str):
        return "" if value is None else f"{value:g}"
    # A spreadsheet would run a cell that starts with one of these as a formula.
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
