"""The site is made in parts, on every core. A part is made again only if it could have changed."""

import os
import sysconfig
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
from econkit.publish.destination import Destination, digest
from econkit.publish.worker import in_fresh_process

Key = TypeVar("Key")

PACKAGE = Path(__file__).resolve().parents[1]
# A new version of one of these may draw or typeset differently.
LIBRARIES = {"furo", "math-core", "matplotlib", "mistune", "numpy", "pandas", "scipy", "sphinx"}
INSTALLED = [Path(sysconfig.get_path(kind)).resolve() for kind in ("stdlib", "purelib", "platlib")]
WORKER_MEMORY = 500e6  # bytes


@dataclass(frozen=True)
class SitePart:
    """`function(folder, *arguments)` fills an empty folder, laid out as the site is.

    It runs in a fresh process, and may return anything that JSON can hold. It is run again when its
    arguments' `repr` changes, or a file of econkit's or the instructor's that it imported or read.
    """

    name: str  # unique, and fit for a message: "the page of 01-simple-regression.ipynb"
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    beside: tuple[Path, ...] = ()  # it works in the first folder, and can import from them all


class Builder:
    """`inspect` is shown each new folder before its files reach the site, and may refuse it."""

    def __init__(
        self, destination: Destination, course_folder: Path, inspect: Callable[[Path], None]
    ) -> None:
        self.destination, self.inspect = destination, inspect
        self.roots = {"econkit": PACKAGE, "course": course_folder.resolve()}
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
            self.inspect(Path(scratch))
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
                arguments = folder, *part.arguments
                job = pool.submit(in_fresh_process, part.function, arguments, part.beside)
                jobs[job] = key, part, folder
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

    def _keep(self, part: SitePart, folder: Path, result: Any, read: set[Path]) -> None:
        self.inspect(folder)
        self.destination.remember(part.name, {})  # it is not whole until all its files are in
        self.files[part.name] = files = self.destination.take(folder)
        sources = sorted(filter(None, map(self._source, read)))
        note = {"key": self._key(part), "sources": sources, "files": files, "result": result}
        self.destination.remember(part.name, note)
        self.made += 1

    def _source(self, path: Path) -> tuple[str, str, str] | None:
        """A file that a part read, with its digest, unless it is a library's or a passing one."""
        path = path.resolve()
        if path.is_relative_to(self.destination.folder):  # its arguments must speak for these
            return None
        is_library = any(map(path.is_relative_to, INSTALLED))
        for root, top in self.roots.items():
            if path.is_relative_to(top) and path.is_file() and (top == PACKAGE or not is_library):
                # If it was saved during this build, the part may have read the older version.
                is_settled = path.stat().st_ctime < self._start
                version = self._digest(path) if is_settled else "unknown"
                return root, path.relative_to(top).as_posix(), version
        return None

    def _key(self, part: SitePart) -> str:
        facts = part.function.__qualname__, part.arguments, part.beside[:1], self._versions
        return sha256(repr(facts).encode()).hexdigest()

    def _still_holds(self, part: SitePart, note: dict[str, Any]) -> bool:
        return (
            note["key"] == self._key(part)
            and all(
                self._digest(self.roots[top] / name) == was for top, name, was in note["sources"]
            )
            and all((self.destination.folder / name).is_file() for name in note["files"])
        )


def _workers() -> int:
    room = int(psutil.virtual_memory().available / WORKER_MEMORY)
    return max(1, min(os.cpu_count() or 1, room))
