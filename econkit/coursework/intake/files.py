"""List the files in a folder or zip of submissions.

A zip is never unpacked, so no member can land outside a folder.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from econkit.coursework.intake.platforms import MOODLE, origin
from econkit.coursework.intake.receipts import ATTEMPT, sort_attempts
from econkit.coursework.limits import MEGABYTE
from econkit.coursework.notebook import ParsedNotebook, parse, writable
from econkit.data import decode
from econkit.errors import EconkitError

MOST_FILES = 20_000
LARGEST_FILE = 50 * MEGABYTE
LARGEST_BATCH = 20_000 * MEGABYTE

CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.ipynb_checkpoints/|\.git/|\._|\.DS_Store$|Thumbs\.db$)")


@dataclass(frozen=True)
class Upload:
    """A file that was handed in. `saved` is in seconds."""

    file: str
    size: int
    saved: float
    open: Callable[[], IO[bytes]]

    def read(self) -> ParsedNotebook:
        return parse(self.content())

    def content(self) -> bytes:
        try:
            with self.open() as stream:
                content = stream.read(LARGEST_FILE + 1)  # the size that a zip states may be false
        except EconkitError:
            raise
        except Exception as error:  # each kind of compression has errors of its own
            raise EconkitError(f"The file cannot be opened: {error}.") from None
        if len(content) > LARGEST_FILE:
            raise EconkitError(f"The file is over the limit of {LARGEST_FILE // MEGABYTE} MB.")
        return content


@contextmanager
def uploads(source: Path, leave_out: Iterable[Path] = ()) -> Iterator[list[Upload]]:
    if source.is_dir():
        inside = {path.resolve() for path in leave_out} - set(source.resolve().parents)
        yield _by_attempt(_checked(source, _in_folder(source, inside)))
        return
    if source.suffix.lower() == ".ipynb" and source.is_file():
        yield _by_attempt(_alone(source))
        return
    try:
        archive = ZipFile(source)
    except (OSError, BadZipFile) as error:
        raise EconkitError(f"{source} must be a folder, a zip or a notebook: {error}.") from None
    with archive:
        members = (member for member in archive.infolist() if not member.is_dir())
        yield _by_attempt(_checked(source, (_in_zip(archive, member) for member in members)))


def _alone(notebook: Path) -> list[Upload]:
    """Moodle names the student in the file's folder, and Blackboard in a receipt beside it."""
    folder = notebook.resolve().parent.name
    prefix = f"{folder}/" if origin(f"{folder}/").platform == MOODLE.name else ""
    paths = [notebook]
    if attempt := ATTEMPT.fullmatch(notebook.name):
        paths += filter(Path.is_file, [notebook.with_name(f"{attempt['stem']}.txt")])
    found = []
    for path in paths:
        name, about = writable(prefix + path.name), path.stat()
        opener = partial(_open_plain_file, path.resolve())
        found.append(Upload(name, about.st_size, about.st_mtime, opener))
    return found


def _by_attempt(files: list[Upload]) -> list[Upload]:
    """Blackboard's files are listed under their attempts. Any other keeps its name."""
    by_name = {one.file: one for one in files}

    def text_of(file: str) -> str:
        with suppress(EconkitError):
            return decode(by_name[file].content() or b" ")
        return ""

    paths = sort_attempts(by_name, text_of)
    listed = []
    for one in files:
        path = writable(paths.get(one.file, one.file))
        if path.endswith("/"):
            listed.append(replace(one, file=f"{path}no file", open=partial(_lacking, one.file)))
        elif path:
            listed.append(replace(one, file=path))
    return sorted(listed, key=lambda one: one.file)


def _lacking(receipt: str) -> IO[bytes]:
    raise EconkitError(f"The download has no file for this attempt. Read its receipt, {receipt}.")


def _in_zip(archive: ZipFile, member: ZipInfo) -> Upload:
    year, month, day, hour, minute, second = member.date_time
    since = datetime(year, min(max(month, 1), 12), 1) - datetime(1970, 1, 1)
    since += timedelta(days=day - 1, hours=hour, minutes=minute, seconds=second)
    name = writable(member.filename.replace("\\", "/"))
    return Upload(name, member.file_size, since.total_seconds(), partial(archive.open, member))


def _in_folder(folder: Path, leave_out: set[Path]) -> Iterator[Upload]:
    for path in folder.rglob("*"):
        place = folder.resolve() / path.relative_to(folder)
        if not path.is_dir() and leave_out.isdisjoint([place, *place.parents]):
            name, about = writable(path.relative_to(folder).as_posix()), path.lstat()
            yield Upload(name, about.st_size, about.st_mtime, partial(_open_plain_file, path))


def _open_plain_file(path: Path) -> IO[bytes]:
    if path.is_symlink() or not path.is_file():  # a link could point at the master
        raise EconkitError("It is a link or a device, not a file.")
    return path.open("rb")


def _checked(source: Path, found: Iterator[Upload]) -> list[Upload]:
    files = list(islice((one for one in found if not CLUTTER.search(one.file)), MOST_FILES + 1))
    if not files:
        raise EconkitError(f"{source} holds no files. Give your platform's download.")
    if len(files) > MOST_FILES or sum(min(f.size, LARGEST_FILE) for f in files) > LARGEST_BATCH:
        raise EconkitError(
            f"{source} holds over {MOST_FILES:,} files or {LARGEST_BATCH // MEGABYTE:,} MB. "
            "Mark it in parts."
        )
    return sorted(files, key=lambda one: one.file)
