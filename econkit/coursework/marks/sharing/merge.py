"""`econkit merge`: take in the sheet, copies of it and assistants' shares. No notebook is run."""

from collections.abc import Sequence
from pathlib import Path

from econkit.coursework.marks.folder import MarksFolder, open_folder
from econkit.coursework.marks.gradebook import Published, publish
from econkit.coursework.marks.ledger import COMMENT, ITEM, MARK, Change, standing
from econkit.coursework.marks.marking import in_words, version
from econkit.coursework.marks.results import Results
from econkit.coursework.marks.sharing.shares import is_share, take_share
from econkit.coursework.marks.spreadsheet.copies import take_own_sheet, take_sheet
from econkit.coursework.marks.spreadsheet.sheet import SHEET
from econkit.errors import EconkitError


def merge(path: Path, copies: Sequence[Path] = ()) -> Published:
    if missing := [copy for copy in copies if not copy.is_file()]:
        raise EconkitError(f"There is no file {missing[0]}. Give a share, or a copy of {SHEET}.")
    with open_folder(path) as folder:
        results = folder.results()
        taken = {path / SHEET: take_own_sheet(folder, results.points)}
        for copy in copies:
            try:
                if is_share(copy):
                    changes = take_share(folder, copy)
                else:
                    changes = take_sheet(folder, copy, results.points)
                taken[copy] = taken.get(copy, []) + changes
            except EconkitError:
                publish(folder, results)  # the sheets before this one are in the ledger
                raise
        for sheet, changes in taken.items():
            if changes or sheet in copies:
                folder.notices.append(_account_of(sheet, changes, folder, results))
        return publish(folder, results)


def _account_of(path: Path, changes: list[Change], folder: MarksFolder, results: Results) -> str:
    works = folder.ledger.works()
    current = {
        (works[entry.work].sender, name, version(part))
        for entry in results.entries
        for name, part in entry.parts.items()
    }
    stale = sum(
        c.field in (MARK, COMMENT) and (works[c.work].sender, c.question, c.answer) not in current
        for c in changes
    )
    account = f"New changes in {path}: {len(changes)}."
    if stale:
        account += f" Of those, for answers that have since been replaced or held: {stale}."
    for change in changes:
        if change.field == ITEM:
            account += f" {_new_item(change, folder)}"
    return account


def _new_item(change: Change, folder: MarksFolder) -> str:
    """An item reaches the answers that other people marked, so the instructor is told of it."""
    history = folder.ledger.history_of(change)
    before = standing([c for c in history if c.id != change.id], ITEM)
    if not (before and before.value):
        return f"The rubric of {change.question} gains {in_words(change)}."
    return f"In the rubric of {change.question}, {in_words(before)} is now {in_words(change)}."
