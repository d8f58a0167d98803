"""The site is made in parts, on every core. A part is made again only if it could have changed."""

import json
import os
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import psutil
from tqdm import tqdm

from econkit.errors import EconkitError
from econkit.publish.course import Course
from econkit.publish.destination import Destination, digest
from econkit.publish.leaks import Secrets
from econkit.publish.worker import in_fresh_process
from econkit.workbook import PACKAGE

Key = TypeVar("Key")
Source = tuple[str, str]  # "econkit" or "course", and a file's name there

# A new version of one of these may draw or typeset differently.
LIBRARIES = {"furo", "math-core", "matplotlib", "mistune", "numpy", "pandas", "scipy", "sphinx"}
WORKER_MEMORY = 500e6  # bytes


@dataclass(frozen=True)
class SitePart:
    """`function(folder, *arguments)` fills an empty folder, laid out as the site is.

    It runs in a fresh process, and may return anything that JSON can hold. It is run again when its
    arguments' `repr` changes, or a file of econkit's or the instructor's that it imported or read.

    A part that runs a `notebook`'s code works beside it, among copies of the files that students
    get. So what it writes harms nothing, and what they lack cannot find its way into the site.
    """

    name: str  # unique, and fit for a message: "the page of 01-simple-regression.ipynb"
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    notebook: str = ""


class Builder:
    """Whatever a part makes is checked for `secrets` before it reaches the site."""

    def __init__(self, destination: Destination, course: Course, secrets: Secrets) -> None:
        self.destination, self.course, self.secrets = destination, course, secrets
        self.files: dict[str, list[str]] = {}  # of each part that belongs in the site
        self.made = 0
        self._digest, self._start = cache(digest), time.time()
        versions = {found.name.lower(): found.version for found in distributions() if found.name}
        self._versions = sorted((name, versions.get(name)) for name in LIBRARIES)

    def make(
        self, title: str, parts: Mapping[Key, SitePart], only_if_ready: bool = False
    ) -> dict[Key, Any]:
        """Each part's result. With `only_if_ready`, those that need work are left out."""
        results, waiting = {}, {}
        for key, part in parts.items():
            note = self.destination.recall(part.name)
            if note and self._still_holds(part, note):
                results[key], self.files[part.name] = note["result"], note["files"]
            elif not only_if_ready:
                waiting[key] = part
        if waiting:
            print(f"{title}: {len(waiting)} to make, {len(results)} up to date.", flush=True)
            results |= self._make_all(waiting)
        return {key: results[key] for key in parts if key in results}

    def add(self, name: str, write: Callable[[Path], object]) -> None:
        """A part so quick that it is made every time, here. `write` fills an empty folder."""
        with TemporaryDirectory() as scratch:
            write(Path(scratch))
            self.secrets.check(Path(scratch))
            self.files[name] = self.destination.take(Path(scratch))

    def finish(self) -> list[str]:
        """Remove what no part gives any more. Name the files that stay, as someone changed them."""
        wanted = [name for names in self.files.values() for name in names]
        return self.destination.keep_only(wanted, notes=self.files)

    def _make_all(self, parts: Mapping[Key, SitePart]) -> dict[Key, Any]:
        results = {}
        with TemporaryDirectory() as scratch, ThreadPoolExecutor(_workers()) as pool:
            jobs: dict[Future[Any], tuple[Key, SitePart, Path]] = {}
            for key, part in parts.items():
                folder = Path(scratch, str(len(jobs)))
                folder.mkdir()
                jobs[pool.submit(self._run, part, folder)] = key, part, folder
            try:
                # A terminal gets a bar, and a log gets a line for each part.
                bar = tqdm(as_completed(jobs), total=len(jobs), leave=False, disable=None)
                for job in bar:
                    key, part, folder = jobs[job]
                    if isinstance(error := job.exception(), EconkitError):
                        raise EconkitError(f"Cannot make {part.name}. {error}")
                    results[key], read = job.result()
                    self._keep(part, folder, results[key], read)
                    if bar.disable:
                        print(f"  {len(results)}/{len(jobs)} {part.name}", flush=True)
            finally:
                pool.shutdown(cancel_futures=True)
        return results

    def _run(self, part: SitePart, folder: Path) -> tuple[Any, list[Source]]:
        """Its result, and the files that it read or looked for, other than those of libraries."""
        with TemporaryDirectory() as scratch:
            copies, beside = Path(scratch).resolve(), []
            if part.notebook:
                self.course.copy_files(copies)
                beside = [copies / name for name in self.course.beside(part.notebook)]
                beside[0].mkdir(parents=True, exist_ok=True)
            result, read = in_fresh_process(part.function, (folder, *part.arguments), beside)
        return result, [
            (root, path.relative_to(top).as_posix())
            for root, top in [("econkit", PACKAGE), ("course", copies)]
            for path in sorted(read)
            if path.is_relative_to(top)
        ]

    def _keep(self, part: SitePart, folder: Path, result: Any, read: list[Source]) -> None:
        self.secrets.check(folder)
        self.secrets.check_text(part.name, json.dumps(result))  # its note goes into the site too
        self.destination.remember(part.name, {})  # it is not whole until all its files are in
        self.files[part.name] = files = self.destination.take(folder)
        sources = [(root, name, self._version(root, name)) for root, name in read]
        note = {"key": self._key(part), "sources": sources, "files": files, "result": result}
        self.destination.remember(part.name, note)
        self.made += 1

    def _version(self, root: str, name: str) -> str | None:
        """Empty if there is no such file. None if it was saved while this build was reading it."""
        path = PACKAGE / name if root == "econkit" else self.course.files.get(name)
        if path is None or not path.is_file():
            return ""
        status = path.stat()  # on Windows, saving a file does not change its ctime
        return self._digest(path) if max(status.st_ctime, status.st_mtime) < self._start else None

    def _key(self, part: SitePart) -> str:
        facts = part.function.__qualname__, part.arguments, part.notebook, self._versions
        return sha256(repr(facts).encode()).hexdigest()

    def _still_holds(self, part: SitePart, note: dict[str, Any]) -> bool:
        return (
            note["key"] == self._key(part)
            and all(
                was is not None and was == self._version(root, name)
                for root, name, was in note["sources"]
            )
            and all((self.destination.folder / name).is_file() for name in note["files"])
        )


def _workers() -> int:
    room = int(psutil.virtual_memory().available / WORKER_MEMORY)
    return max(1, min(os.cpu_count() or 1, room))
