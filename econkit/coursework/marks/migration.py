"""Open a marks folder of format 1, and the marking sheets that were written with it.

Format 1 kept marks by typed ID in `decisions.json`, settlements by file name, and no copy of the
files. Each of its files becomes a work without a digest. A mark keeps the fingerprint of its
answer, so one that no longer fits is shown for checking, as after any other change of answer.
"""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from econkit.coursework.marks.ledger import COMMENT, MARK, SETTLE, Change, Ledger, Work
from econkit.coursework.marks.marking import fingerprint
from econkit.coursework.marks.results import (
    SUPERSEDED,
    Results,
    load,
    results_from,
    save,
    stored_path,
)
from econkit.coursework.marks.spreadsheet.reference import Reference, as_text, trace
from econkit.drafts import replacing

ORIGINALS = "backups/format-1"
SOURCE = "the marks of econkit 0.1.0"


def migrate(folder: Path, ledger: Ledger, secret: str) -> None:
    """This reads only copies of the old files, so it can be killed and run again."""
    originals = folder / ORIGINALS
    for name in ("folder", "decisions", "results"):
        if stored_path(folder, name).exists() and not ledger.recall("format 1"):
            with replacing(stored_path(originals, name)) as draft:
                shutil.copyfile(stored_path(folder, name), draft)
    old = OldFolder(folder, ledger, secret)
    with ledger.transaction():
        if not ledger.recall("format 1"):
            old.copy_to_ledger()
            ledger.remember("format 1", {"revision": ledger.revision()})
            ledger.remember("finished", old.results is not None)
    if old.results:
        save(folder, "results", old.results)
    stored_path(folder, "decisions").unlink(missing_ok=True)


@dataclass(frozen=True)
class OldMark:
    points: float | None = None
    comment: str = ""
    version: str = ""


class OldFolder:
    def __init__(self, folder: Path, ledger: Ledger, secret: str) -> None:
        self._ledger, self._secret = ledger, secret
        decisions = load(folder / ORIGINALS, "decisions") or {}
        self._marks = {label: OldMark(**mark) for label, mark in decisions.get("marks", {}).items()}
        self._settled: dict[str, str] = decisions.get("settled", {})
        self._works = ledger.works()
        stored = load(folder / ORIGINALS, "results")
        self.results = _results(stored) if stored else None
        self._files = [e for e in (self.results.entries if self.results else []) if e.file]
        for entry in self._files:
            entry.work = self._id("file", entry.file.strip())
        self._marked = {e.student_id: e for e in self._files if e.parts}

    def copy_to_ledger(self) -> None:
        for entry in self._files:
            sender = entry.account or f"id {entry.student_id or entry.work}"
            typed = "" if entry.settled else entry.student_id
            work = Work(entry.work, entry.file, typed_id=typed, sender=sender)
            self._add(replace(work, student_id=entry.student_id))
        changes = [
            Change(self._work_of_file(file), SETTLE, value, source=SOURCE)
            for file, value in self._settled.items()
            if value
        ]
        for label, mark in self._marks.items():
            question, student_id = label.split()
            automatic = self._automatic(question, student_id, mark.version)
            for field, value in [(MARK, as_text(mark.points)), (COMMENT, mark.comment)]:
                if value:
                    about = question, mark.version, automatic
                    owner = self._work_of_student(student_id)
                    changes.append(Change(owner, field, value, *about, source=SOURCE))
        self._ledger.record(changes)

    def reference(self, cells: Mapping[str, str], own: bool) -> Reference | None:
        """What a row of an old sheet is taken to have held at first.

        The folder's `own` sheet began as the old decisions. But it may have been replaced by an
        older copy, so a mark that is missing from it is a conflict. Another copy may be of any
        age, so an empty cell says nothing, and a mark that differs is a conflict.
        """
        seen = self._ledger.recall("format 1")["revision"] if own else 0
        if cells.get("file") and "reference" not in cells:
            before = self._settled.get(cells["file"], "") if own or cells["settle"] else ""
            return Reference(self._work_of_file(cells["file"]), seen, typed=before)
        if len(words := cells.get("reference", "").split()) != 3:
            return None
        question, student_id, version = words
        mark = self._marks.get(f"{question} {student_id}", OldMark())
        typed = as_text(mark.points) if own or cells["mark"] else ""
        comment = mark.comment if own or cells["comment"] else ""
        emptied = (typed and not cells["mark"]) or (comment and not cells["comment"])
        return Reference(
            self._work_of_student(student_id),
            0 if emptied else seen,
            question,
            version,
            as_text(self._automatic(question, student_id, version)),
            typed=typed,
            comment=trace(comment),
            check="changed" if own and typed and mark.version != version else "",
        )

    def _automatic(self, question: str, student_id: str, version: str) -> float | None:
        entry = self._marked.get(student_id)
        part = entry.parts.get(question) if entry else None
        return part.automatic if part and fingerprint(part.answer) == version else None

    def _work_of_file(self, file: str) -> str:
        work = self._id("file", file)
        return self._add(Work(work, file, sender=f"id {work}"))

    def _work_of_student(self, student_id: str) -> str:
        """Marks whose file is not known wait, under their ID, for a file with that ID."""
        if student_id in self._marked:
            return self._marked[student_id].work
        counted = [e for e in self._files if e.student_id == student_id and e.status != SUPERSEDED]
        if len(counted) == 1:
            return counted[0].work
        work = Work(self._id("student", student_id), sender=f"id {student_id}")
        return self._add(replace(work, student_id=student_id))

    def _add(self, work: Work) -> str:
        if work.id not in self._works:
            self._works[work.id] = work
            self._ledger.keep([work])
        return work.id

    def _id(self, kind: str, name: str) -> str:
        return fingerprint(f"{self._secret} {kind} {name.encode().hex()}")


def _results(stored: dict[str, Any]) -> Results:
    for entry in stored["entries"]:
        for part in entry["parts"].values():
            del part["changed"]
    return results_from(stored)
