"""`econkit mark`: open the page on a marks folder or a share, and tidy up when it is stopped."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from econkit.coursework.marks.folder import open_folder
from econkit.coursework.marks.sharing.merge import merge
from econkit.coursework.marks.sharing.scripts import FolderPile, Pile
from econkit.coursework.marks.sharing.shares import SharePile, is_share
from econkit.coursework.marks.spreadsheet.copies import take_own_sheet
from econkit.coursework.screen.desk import Desk
from econkit.coursework.screen.server import serve
from econkit.errors import EconkitError

FIRST_PORT = 8950


def mark(path: Path, port: int | None = None, open_browser: bool = True) -> None:
    if port is not None and not 0 <= port < 2**16:
        raise EconkitError("--port must be from 0 to 65535.")
    try:
        pile = open_pile(path)
        desk = Desk(pile)
        # The browser keeps what it could not save under the page's port, so that stays the same.
        usual = pile.ledger.recall("port") or FIRST_PORT
    except sqlite3.Error as error:
        raise EconkitError(f"Cannot use the ledger in {path}: {error}.") from None

    def ready(port: int, address: str) -> None:
        with suppress(sqlite3.Error):  # the page says so if it cannot save
            pile.ledger.remember("port", port)
        print(f"The marking page is at {address}\nPress Ctrl-C here to stop.", flush=True)

    with closing(pile.ledger):
        serve(desk, usual if port is None else port, port is not None, open_browser, ready)
    if pile.is_share:
        print(f"Your marks are in {path}. Send that file back.")
        return
    print("Every mark is saved. Updating the sheet, the gradebook and the feedback.", flush=True)
    for line in merge(path).notices:
        print(line)


def open_pile(path: Path) -> Pile:
    if path.is_file():
        if not is_share(path):
            raise EconkitError(f"{path} is not a share. Give the folder that `grade` wrote.")
        return SharePile(path)
    try:
        with open_folder(path) as folder:
            if results := folder.last_run():
                take_own_sheet(folder, results.points)
        notices = folder.notices
    except EconkitError as error:  # a running `grade`, or a slip in the sheet, stops nobody marking
        notices = [f"The sheet has not been read. {error}"]
    pile = FolderPile(path)
    for line in notices:
        print(line)
    return pile
