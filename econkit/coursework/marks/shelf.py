"""Records that are too large for results.json, kept so that one can be read without the rest."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from econkit.errors import EconkitError

# In place of a work's id, for what belongs to the question itself.
EVERYONE = ""
TABLE = "CREATE TABLE IF NOT EXISTS records (work, question, content, PRIMARY KEY (work, question))"
PUT = """INSERT INTO records VALUES (?, ?, ?)
ON CONFLICT DO UPDATE SET content = excluded.content WHERE content != excluded.content"""
BATCH = 200_000  # characters

Put = Callable[[str, str, object], object]


@dataclass(frozen=True)
class Shelf:
    """A file in the marks folder, with a record for each work and question. `grade` fills it."""

    file: str

    def get(self, folder: Path, work: str, question: str) -> Any:
        """The record as JSON has it, or None. Any thread may call this."""
        return self._read(folder, "work = ? AND question = ?", work, question).get(question)

    def of_work(self, folder: Path, work: str) -> dict[str, Any]:
        """All of a work's records, by question."""
        return self._read(folder, "work = ?", work)

    def _read(self, folder: Path, condition: str, *values: str) -> dict[str, Any]:
        if not (folder / self.file).exists():
            return {}
        with self._opened(folder) as database:
            query = f"SELECT question, content FROM records WHERE {condition}"
            return {name: json.loads(content) for name, content in database.execute(query, values)}

    @contextmanager
    def filling(self, folder: Path) -> Iterator[Put]:
        """Gives `put(work, question, record)`. Short writes let the marking page read meanwhile."""
        waiting: list[tuple[str, str, str]] = []

        def save() -> None:
            with database:
                database.executemany(PUT, waiting)
            waiting.clear()

        def put(work: str, question: str, record: object) -> None:
            waiting.append((work, question, json.dumps(record, default=vars)))
            if sum(len(content) for _, _, content in waiting) > BATCH:
                save()

        with self._opened(folder) as database:
            yield put
            save()

    @contextmanager
    def _opened(self, folder: Path) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(folder / self.file)) as database:
                database.execute(TABLE)
                yield database
        except sqlite3.Error as error:
            raise EconkitError(
                f"Cannot use {folder / self.file}: {error}. If it is damaged, delete it and run "
                "`econkit grade` again."
            ) from None
