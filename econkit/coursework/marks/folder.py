"""Open a marks folder: one command at a time, in today's format, and out of git's sight."""

import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from econkit.coursework.marks.ledger import Ledger
from econkit.coursework.marks.migration import migrate
from econkit.coursework.marks.results import (
    FORMAT,
    Results,
    load,
    load_with_format,
    results_from,
    save,
)
from econkit.coursework.marks.spreadsheet.sheet import SHEET
from econkit.drafts import replacing
from econkit.errors import EconkitError

GRADEBOOK, HISTORY, REPORT, BACKUPS = "gradebook.csv", "history.csv", "report.html", "backups"
LEDGER = "state/ledger.sqlite3"
REWRITTEN = [SHEET, GRADEBOOK, HISTORY, REPORT, "feedback", "pictures", "state"]
UPLOADS, PARCELS = "*-filled.csv", "*-feedback.zip"


class NotGraded(EconkitError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} holds no finished marking. Run `econkit grade` first.")


@dataclass
class MarksFolder:
    """`notices` gathers what the instructor should be told when the command ends."""

    path: Path
    ledger: Ledger
    secret: str
    notices: list[str] = field(default_factory=list)

    def last_run(self) -> Results | None:
        """The results of the last run that finished, if one has."""
        stored = load(self.path, "results")
        return results_from(stored) if stored else None

    def results(self, final: bool = False) -> Results:
        """The same, or a refusal. They are `final` unless a later run was stopped half way."""
        results = self.last_run()
        if results is None or (final and not self.ledger.recall("finished")):
            raise NotGraded(self.path)
        return results

    def knows(self, content: bytes) -> bool:
        """Whether we wrote a file with this content, or have taken all we can from one."""
        return bool(self.ledger.recall(f"file {sha256(content).hexdigest()}"))

    def learn(self, content: bytes) -> None:
        self.ledger.remember(f"file {sha256(content).hexdigest()}", True)

    def back_up(self, file: Path, content: bytes) -> Path:
        backup = self.path / BACKUPS / f"{file.stem}-{sha256(content).hexdigest()[:8]}{file.suffix}"
        if not backup.exists():
            with replacing(backup) as draft:
                draft.write_bytes(content)
        return backup


def rewritten(folder: Path) -> list[Path]:
    """The files and folders that a command may write over."""
    return [folder / name for name in REWRITTEN]


@contextmanager
def open_folder(path: Path, assignment: Sequence[str] = ()) -> Iterator[MarksFolder]:
    """`assignment` is a master's name and title. With them, the folder may be a new one."""
    if load(path, "folder") is None and not (path / LEDGER).exists():
        _begin(path, assignment)
    try:
        with _lock(path):
            about, stored_format = load_with_format(path, "folder")
            if about is None:
                about = {"secret": secrets.token_hex(16), "assignment": assignment}
            elif stored_format == FORMAT and not (path / LEDGER).exists():
                raise EconkitError(
                    f"{path / LEDGER} held the typed marks, and is gone. Restore it."
                )
            if assignment and set(assignment).isdisjoint(about["assignment"] or assignment):
                title = about["assignment"][1]
                raise EconkitError(f"{path} holds the marks of {title!r}. Use another.")
            hide_from_git(path, [*REWRITTEN, BACKUPS, UPLOADS, PARCELS, "marking*", "*.marks"])
            with closing(Ledger(path / LEDGER)) as ledger:
                folder = MarksFolder(path, ledger, about["secret"])
                if stored_format < FORMAT:
                    migrate(path, ledger, folder.secret)
                    if (path / GRADEBOOK).exists():  # nothing shows whether it was edited
                        folder.back_up(path / GRADEBOOK, (path / GRADEBOOK).read_bytes())
                        folder.learn((path / GRADEBOOK).read_bytes())
                save(path, "folder", about | {"assignment": assignment or about["assignment"]})
                try:
                    yield folder
                except EconkitError as error:  # a notice is given once, so it must not be lost
                    raise EconkitError("\n".join([str(error), *folder.notices])) from None
    except sqlite3.Error as error:
        raise EconkitError(
            f"Cannot use the ledger {path / LEDGER}: {error}. If it is damaged, restore the "
            "folder from a backup."
        ) from None


def _begin(path: Path, assignment: Sequence[str]) -> None:
    if not assignment:
        raise NotGraded(path)
    taken = [file for file in rewritten(path) if file.exists()]
    if taken and not (path / "state").is_dir():
        raise EconkitError(
            f"{taken[0]} is there already, and would be written over. "
            "The marks need a folder of their own: give another after -o."
        )
    (path / "state").mkdir(parents=True, exist_ok=True)


@contextmanager
def _lock(path: Path) -> Iterator[None]:
    """SQLite's lock works on every system, and goes with the process if that is killed."""
    with closing(sqlite3.connect(path / "state/lock", timeout=0, isolation_level=None)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise EconkitError(
                f"Another econkit command is at work in {path}. Run this when it has ended."
            ) from None
        yield


def hide_from_git(path: Path, names: Sequence[str], is_shared: bool = False) -> None:
    """Where the folder holds more than our files, only our own files are hidden."""
    rules = path / ".gitignore"
    present = rules.read_bytes().splitlines() if rules.exists() else []
    wanted = [f"/{name}" for name in names]
    if b"*" in present or not (is_shared or present or (path / ".git").exists()):
        wanted = ["*"]
    if missing := [rule for rule in wanted if rule.encode() not in present]:
        with rules.open("a", encoding="utf-8") as file:
            print("\n# Students' work and marks stay out of git.", *missing, sep="\n", file=file)
