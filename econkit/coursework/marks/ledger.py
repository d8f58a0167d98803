"""The ledger: every piece of work that was handed in, and all that people have typed about it.

A change is added and never altered, so the ledger is also the history. Each change names the work
and the answer that its author saw, and how far the ledger had got by then. That is all it takes to
merge changes from any number of sheets, in any order, and to tell a revision from a conflict.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from econkit.coursework.clock import now
from econkit.errors import EconkitError

MARK, COMMENT, SETTLE, ITEM = "mark", "comment", "settle", "rubric"
# The value of a mark by which a person accepts the automatic points.
ACCEPTED = "automatic"
# In place of an ID, this settles that a file does not count.
IGNORE = "ignore"

SCHEMA = """
CREATE TABLE IF NOT EXISTS works (
    id TEXT PRIMARY KEY, file TEXT, digest TEXT, problem TEXT, saved REAL, source TEXT,
    batch INTEGER, typed_id TEXT, student_id TEXT, sender TEXT, successor TEXT
);
CREATE TABLE IF NOT EXISTS changes (
    work TEXT, field TEXT, value TEXT, question TEXT, answer TEXT, automatic REAL, maximum REAL,
    seen INTEGER, source TEXT, disputed INTEGER, time TEXT, number INTEGER PRIMARY KEY,
    id TEXT, knew TEXT
);
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT);
CREATE INDEX IF NOT EXISTS works_by_sender ON works (sender);
CREATE INDEX IF NOT EXISTS changes_by_work ON changes (work, question);
"""


@dataclass
class Work:
    """One version of one file. Marks belong to it, and pass to other work of the same `sender`.

    `digest` names the marks folder's copy, and `problem` says why none could be made. The file was
    first given in run number `batch`, and last given in the folder or zip `source`. `successor` is
    the work that took its place, which it gets back if that one is ignored.
    """

    id: str
    file: str = ""
    digest: str = ""
    problem: str = ""
    saved: float = 0
    source: str = ""
    batch: int = 0
    typed_id: str = ""
    student_id: str = ""
    sender: str = ""
    successor: str = ""


@dataclass(frozen=True)
class Change:
    """One thing that a person typed. An empty `value` clears what was there.

    Its author saw the answer with the fingerprint `answer`, scored `automatic` out of `maximum`,
    and every change up to number `seen`. A `disputed` change met another that its author had not
    seen, and waits for a person to choose.

    Only a change from the marking page has an `id`, which stays the same from ledger to ledger.
    `knew` has the ids of changes after `seen` that its author knew all the same, such as their own.
    A change to a rubric has no work, and has the item's id as its `answer`.
    """

    work: str
    field: str
    value: str
    question: str = ""
    answer: str = ""
    automatic: float | None = None
    maximum: float | None = None
    seen: int = 0
    source: str = ""
    disputed: bool = False
    time: str = ""
    number: int | None = None
    id: str = ""
    knew: str = ""

    def comes_after(self, other: "Change") -> bool:
        """Whether this change's author had seen the other."""
        return self.seen >= (other.number or 0) or other.id in self.knew.split()


def standing(history: Iterable[Change], field: str) -> Change | None:
    """The last undisputed change to a field."""
    return next((c for c in reversed([*history]) if c.field == field and not c.disputed), None)


def latest(history: Iterable[Change], field: str, answer: str) -> Change | None:
    """What stands for this very answer, or else for the sender's earlier ones."""
    changes = list(history)
    return standing((c for c in changes if c.answer == answer), field) or standing(changes, field)


def open_disputes(history: list[Change]) -> list[Change]:
    """The disputed changes to one answer or file that nobody has seen and decided."""
    return [d for d in history if d.disputed and not any(_closes(c, d) for c in history)]


def rivals(history: list[Change]) -> dict[str, list[Change]]:
    """For each field in dispute, the changes to choose from, with the standing one first."""
    found: dict[str, list[Change]] = {}
    for dispute in open_disputes(history):
        first = standing(history, dispute.field)
        found.setdefault(dispute.field, [first] if first else []).append(dispute)
    return found


def _closes(change: Change, dispute: Change) -> bool:
    if change.field != dispute.field and (change.field != MARK or change.id):
        return False  # in the sheet alone, a mark decides its whole row
    withdrawn = dispute.id in change.knew.split()
    return withdrawn or (not change.disputed and change.comes_after(dispute))


class Ledger:
    def __init__(self, path: Path, create: bool = True) -> None:
        self._database = sqlite3.connect(path, timeout=30, isolation_level=None)
        if create:
            self._database.executescript(SCHEMA)

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is written inside is kept, or none of it, even if the process is killed."""
        if self._database.in_transaction:
            yield
            return
        self._database.execute("BEGIN IMMEDIATE")
        with self._database:
            yield

    def revision(self) -> int:
        """The number of the last change."""
        return int(self._database.execute("SELECT max(number) FROM changes").fetchone()[0] or 0)

    def record(self, changes: Iterable[Change]) -> list[Change]:
        """Add the changes, and return those that were new to the ledger."""
        added, time = [], now()
        with self.transaction():
            for change in changes:
                history = [c for c in self.history_of(change) if c.field == change.field]
                alike = [c for c in history if _occasion(c) == _occasion(change)]
                if alike and _meaning(alike[-1]) == _meaning(change):
                    continue  # the same sheet has been brought in before
                last = standing(history, change.field)
                disputed = bool(
                    last and last.value != change.value and not change.comes_after(last)
                )
                added.append(replace(change, disputed=disputed, time=time, number=None))
                self._insert("changes", added[-1])
        return added

    def copy_in(self, changes: Iterable[Change]) -> None:
        """Begin a new ledger with some of another's changes, under the numbers they have there."""
        with self.transaction():
            for change in changes:
                self._insert("changes", change)

    def changes(self, after: int = 0) -> list[Change]:
        return self._changes("number > ?", after)

    def rubric_changes(self, question: str) -> list[Change]:
        return self._changes("work = '' AND question = ?", question)

    def history(self, work: str, question: str, answer: str) -> list[Change]:
        """What was typed about this answer of a work's sender, and about their earlier ones."""
        sent = "SELECT id FROM works WHERE sender = (SELECT sender FROM works WHERE id = ?)"
        earlier = f"{sent} AND batch <= (SELECT batch FROM works WHERE id = ?)"
        condition = f"work IN ({sent}) AND question = ? AND (answer = ? OR work IN ({earlier}))"
        return self._changes(condition, work, question, answer, work, work)

    def settlements(self, work: str) -> list[Change]:
        """What was typed beside a file. It holds for that one version of the file."""
        return self._changes("work = ? AND question = ''", work)

    def works(self) -> dict[str, Work]:
        rows = self._database.execute("SELECT * FROM works ORDER BY batch, file")
        return {row[0]: Work(*row) for row in rows}

    def work(self, id: str) -> Work:
        if row := self._database.execute("SELECT * FROM works WHERE id = ?", [id]).fetchone():
            return Work(*row)
        raise EconkitError("This work is not in the ledger.")

    def keep(self, works: Iterable[Work]) -> None:
        with self.transaction():
            for work in works:
                self._insert("works", work)

    def recall(self, name: str) -> Any:
        row = self._database.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else None

    def remember(self, name: str, value: Any) -> None:
        text = json.dumps(value, default=vars)
        self._database.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", [name, text])

    def history_of(self, change: Change) -> list[Change]:
        """All that was typed about the same answer, file or rubric item."""
        if change.field == ITEM:
            return [c for c in self.rubric_changes(change.question) if c.answer == change.answer]
        if change.field == SETTLE:
            return self.settlements(change.work)
        history = self.history(change.work, change.question, change.answer)
        return [earlier for earlier in history if earlier.answer == change.answer]

    def _changes(self, condition: str, *values: str | int) -> list[Change]:
        query = f"SELECT * FROM changes WHERE {condition} ORDER BY number"
        return [Change(*row) for row in self._database.execute(query, values)]

    def _insert(self, table: str, record: Work | Change) -> None:
        values = [getattr(record, field.name) for field in fields(record)]
        places = ", ".join("?" * len(values))
        self._database.execute(f"INSERT OR REPLACE INTO {table} VALUES ({places})", values)


def _occasion(change: Change) -> tuple[str, int, str]:
    return change.work, change.seen, change.id


def _meaning(change: Change) -> tuple[str, float | None, float | None]:
    return change.value, change.automatic, change.maximum
