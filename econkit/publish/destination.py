"""The folder that is published into. Only files that we wrote are ever replaced or removed."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from econkit.coursework.authoring.solutions import MARKER
from econkit.coursework.notebook import parse
from econkit.drafts import draft_of, replacing
from econkit.errors import EconkitError, listing
from econkit.publish.course import Course
from econkit.workbook import PACKAGE, names_in, shipped_notebooks

MEMORY = ".econkit"  # a folder inside it, for what the next build needs to know
ELSEWHERE = "Choose a new folder, as in: econkit publish site"


def digest(path: Path) -> str:
    """Empty if there is no such file."""
    return sha256(path.read_bytes()).hexdigest()[:20] if path.is_file() else ""


def files_under(folder: Path) -> Iterator[str]:
    return (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


class Destination:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # The digests that each of our files may have. It has two while it is being replaced.
        self.written: dict[str, list[str]] = self.recall("written") or {}

    def refuse_if_unsafe(self, course: Course) -> None:
        """All that is in the folder will be public, and no source may be mixed up with it."""
        folder = self.folder
        if folder.exists() and not folder.is_dir():
            raise EconkitError(f"{folder} is a file. {ELSEWHERE}")
        for own in shipped_notebooks(), PACKAGE:
            if folder.is_relative_to(own):
                raise EconkitError(f"{folder} is among the course's own files. {ELSEWHERE}")
        sources = [chapter.source for chapter in (*course.chapters, *course.dropped)]
        for source in *sources, *course.files.values():
            if source.resolve().is_relative_to(folder):
                raise EconkitError(f"{folder} holds {source.name}, a source of yours. {ELSEWHERE}")
        for name in names_in(folder):
            if name.endswith(".ipynb") and name not in self.written and _is_master(folder / name):
                raise EconkitError(
                    f"{folder} holds the master {name}, which would be public. {ELSEWHERE}"
                )

    def claim(self, name: str, its_digest: str) -> None:
        """Count a file as ours, although it was written on another computer."""
        if its_digest not in self.written.setdefault(name, []):
            self.written[name].append(its_digest)

    def take(self, scratch: Path) -> list[str]:
        """Copy in the files of `scratch`, and name them. One that is the same is not touched."""
        new = {name: digest(scratch / name) for name in files_under(scratch)}
        present = {name: digest(self.folder / name) for name in new}
        changed = [name for name in new if new[name] != present[name]]
        if others := [name for name in changed if not self._is_free(name, present[name])]:
            raise EconkitError(
                f"{self.folder} has {listing(others)}, which econkit did not write or which you "
                "have changed. Nothing of yours is overwritten, so move it away, or choose "
                "another folder."
            )
        # The claim comes first, so that an interruption leaves no file of ours unrecorded.
        self.written |= {name: [*filter(None, {new[name], present[name]})] for name in changed}
        if changed:
            self.remember("written", self.written)
        for name in changed:
            with replacing(self.folder / name) as draft:
                shutil.copy(scratch / name, draft)
        return sorted(new)

    def _is_free(self, name: str, present: str) -> bool:
        path = self.folder / name
        is_absent = not os.path.lexists(path)
        return path.resolve() == path and (is_absent or present in self.written.get(name, []))

    def keep_only(self, wanted: Iterable[str], notes: Iterable[str]) -> list[str]:
        """Remove our other files and notes. Name those that stay because someone changed them."""
        for name in self.written:
            draft_of(self.folder / name).unlink(missing_ok=True)  # left by an interruption
        changed = []
        for name in sorted(self.written.keys() - set(wanted)):
            path = self.folder / name
            if path.is_file() and self._is_free(name, digest(path)):
                path.unlink()
                with suppress(OSError):  # it stops at the first folder that is not empty
                    os.removedirs(path.parent)
            elif path.exists():
                changed.append(name)
            del self.written[name]
        self.remember("written", self.written)
        kept = {self._note(subject) for subject in ("written", *notes)}
        for note in set((self.folder / MEMORY).glob("*.note")) - kept:
            note.unlink()
        return changed

    def remember(self, subject: str, facts: Any) -> None:
        if facts != self.recall(subject):
            with replacing(self._note(subject), ELSEWHERE) as draft:
                draft.write_text(json.dumps(facts), encoding="utf-8")

    def recall(self, subject: str) -> Any:
        with suppress(OSError, ValueError):
            return json.loads(self._note(subject).read_bytes())

    def _note(self, subject: str) -> Path:
        return self.folder / MEMORY / f"{sha256(subject.encode()).hexdigest()[:20]}.note"


def _is_master(path: Path) -> bool:
    with suppress(EconkitError):
        return any(MARKER.search(cell.source) for cell in parse(path.read_bytes()).cells)
    return False
