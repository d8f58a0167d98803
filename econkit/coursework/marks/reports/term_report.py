"""`econkit report`: one page and one table for several marks folders."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from econkit.coursework.intake.roster import Roster, remembered_roster
from econkit.coursework.marks.folder import hide_from_git, open_folder
from econkit.coursework.marks.gradebook import as_cell, as_csv, publish
from econkit.coursework.marks.marking import apply_marks
from econkit.coursework.marks.pages import write_page
from econkit.coursework.marks.reports.overview import Summary
from econkit.coursework.marks.reports.term import SLIP, ProblemSet, Term
from econkit.coursework.marks.results import Results
from econkit.coursework.marks.spreadsheet.sheet import SHEET
from econkit.coursework.marks.templating import template
from econkit.drafts import replacing
from econkit.errors import EconkitError

PAGE, TABLE = "term.html", "term.csv"


def report(paths: Sequence[Path], output: Path) -> Term:
    places = [path.resolve() for path in paths]
    if twice := [path for path in paths if places.count(path.resolve()) > 1]:
        raise EconkitError(f"{twice[0]} is given twice. Give each marks folder once.")
    if output.is_file() or output.suffix.lower() in (".html", ".csv"):
        raise EconkitError(f"-o takes a folder, for {PAGE} and {TABLE}, and {output} is a file.")
    notices: list[str] = []
    read = [_read(path, notices) for path in paths]
    labels = _labels([results.name for results, _ in read], places)
    sets = [
        ProblemSet(Summary(results, label), roster)
        for (results, roster), label in zip(read, labels, strict=True)
    ]
    term = Term(sets, notices)

    output.mkdir(parents=True, exist_ok=True)
    hide_from_git(output, [PAGE, TABLE], is_shared=any(output.iterdir()))
    write_page(output / PAGE, template("term.html").render(term=term, slip=SLIP))
    with replacing(output / TABLE) as draft:
        draft.write_bytes(as_csv(map(as_cell, row) for row in _table(term)))
    return term


def _read(path: Path, notices: list[str]) -> tuple[Results, Roster]:
    with open_folder(path) as folder:
        results, sheet = folder.results(final=True), path / SHEET
        if sheet.exists() and not folder.knows(sheet.read_bytes()):
            publish(folder, results)
        else:
            apply_marks(results, folder.ledger)
        notices += [f"{path}: {notice}" for notice in folder.notices]
        return results, remembered_roster(folder.ledger)


def _labels(names: Sequence[str], folders: Sequence[Path]) -> Sequence[str]:
    """The masters' names or, if two are alike, as much of the folders' paths as sets them apart."""
    depths = range(1, max(len(folder.parts) for folder in folders) + 1)
    choices = [names, *([Path(*f.parts[-depth:]).as_posix() for f in folders] for depth in depths)]
    return next(labels for labels in choices if len(set(labels)) == len(labels))


def _table(term: Term) -> Iterator[list[str | float | None]]:
    columns = [f"{one.label}_{part}" for one in term.sets for part in ("total", "max", "status")]
    yield ["student_id", "name", *columns, "missing", "slipping"]
    for row in term.rows:
        cells: list[str | float | None] = [row.student_id, row.name]
        for one, entry in row.work:
            cells += [entry.total, one.maximum, entry.status]
        yield [*cells, row.absences, "yes" if row.slip else "no"]
