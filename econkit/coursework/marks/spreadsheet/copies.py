"""Bring what was typed in the marking sheet, or in any copy of it, into the ledger."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from econkit.coursework.marks.folder import MarksFolder
from econkit.coursework.marks.ledger import MARK, Change, latest
from econkit.coursework.marks.migration import OldFolder
from econkit.coursework.marks.rubric import Rubric, Ticks
from econkit.coursework.marks.spreadsheet.edits import Cells, SheetReader
from econkit.coursework.marks.spreadsheet.reference import Reference
from econkit.coursework.marks.spreadsheet.sheet import SHEET
from econkit.errors import EconkitError

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def take_sheet(folder: MarksFolder, path: Path, points: Mapping[str, float]) -> list[Change]:
    """Record all of a sheet's changes, or none if one cannot be taken. Returns the new ones."""
    content, ledger = path.read_bytes(), folder.ledger
    if folder.knows(content):
        return []
    works = ledger.works()
    old_folder = cache(lambda: OldFolder(folder.path, ledger, folder.secret))
    migrated = ledger.recall("format 1")
    own = path == folder.path / SHEET and not ledger.recall("sheet written")

    def find(cells: Cells) -> Reference | None:
        reference = Reference.parse(cells.get("reference", ""))
        if reference is None:
            return old_folder().reference(cells, own) if migrated else None
        if reference.work not in works:
            raise EconkitError(f"this sheet comes from another marks folder than {folder.path}.")
        return reference

    def ticks(row: Reference) -> str:
        history = ledger.history(row.work, row.question, row.answer)
        mark = latest((c for c in history if (c.number or 0) <= row.seen), MARK, row.answer)
        shown = Ticks.parse(mark.value) if mark else None
        return str(Rubric.of(ledger, row.question).kept(shown)) if shown else ""

    backup = folder.back_up(path, content)
    # Copies often share a name, so the history calls each by the name of its backup.
    edits = SheetReader(str(path), backup.name, points, find, ticks).read(content)
    with ledger.transaction():
        added = ledger.record(edits.changes)
        folder.learn(content)
    if edits.extras:
        folder.notices.append(
            f"{path.name} also had {'; '.join(edits.extras)}. Only marks, comments and "
            f"settlements go into the next sheet. The rest is kept in {backup}."
        )
    return added


def take_own_sheet(folder: MarksFolder, points: Mapping[str, float]) -> list[Change]:
    path = folder.path / SHEET
    return take_sheet(folder, path, points) if path.exists() else []


def mention_waiting_copies(folder: MarksFolder) -> None:
    """A copy that Save As or a syncing program put beside the sheet is easy to miss."""
    for path in sorted(folder.path.glob(f"*{Path(SHEET).stem}*")):
        is_copy = path.suffix.lower() in WORKBOOKS and not path.name.startswith(("~", "."))
        if is_copy and path.is_file() and not folder.knows(path.read_bytes()):
            folder.notices.append(
                f"{path} has not been read. If it holds marks, bring it in with `econkit merge`."
            )
