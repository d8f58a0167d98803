"""Keep a copy of every file that is handed in, so that a later run can mark it beside new ones."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path, PurePosixPath

from econkit.coursework.intake.files import Upload
from econkit.coursework.intake.platforms import origin
from econkit.coursework.marks.folder import MarksFolder
from econkit.coursework.marks.ledger import Work
from econkit.coursework.marks.marking import settlement
from econkit.coursework.notebook import ParsedNotebook, typed_ids, writable
from econkit.drafts import replacing
from econkit.errors import EconkitError

COPIES = "state/files"


@dataclass(frozen=True)
class Received:
    """A `fresh` file was given to this run. Any other is kept from an earlier one.

    `download` numbers the newest download that held it. One that is given twice is not new.
    """

    work: Work
    fresh: bool
    folder: Path
    download: int = 0

    @property
    def has_no_copy(self) -> bool:
        """Whether it was marked by econkit 0.1.0, which kept none."""
        return not (self.work.digest or self.work.problem)

    @property
    def name(self) -> str:
        return base_name(self.work.file)

    def read(self) -> ParsedNotebook:
        if self.work.problem:
            raise EconkitError(self.work.problem)
        copy = self.folder / COPIES / self.work.digest
        return Upload(self.work.file, 0, 0, lambda: copy.open("rb")).read()


def base_name(file: str) -> str:
    return PurePosixPath(file).name


def receive(
    folder: MarksFolder, works: dict[str, Work], files: Sequence[Upload], source: Path
) -> list[Received]:
    """Add the files to `works`. Returns them, and every earlier one."""
    batch = max((work.batch for work in works.values()), default=0) + 1
    arrivals = [_copied(folder.path, upload, batch) for upload in files]
    _fill_in_copies(folder, works, arrivals)
    known = defaultdict(list)
    for work in works.values():
        known[work.digest, work.problem].append(work)
    # The same content is the same work, under its old name or else under a new one.
    matches: dict[str, Work] = {}
    fresh = set()
    for is_same in (_has_same_name, _is_renamed):
        for new in arrivals:
            for old in known[new.digest, new.problem]:
                if new.id not in matches and old.id not in fresh and is_same(old, new):
                    matches[new.id] = old
                    fresh.add(old.id)
    place = writable(str(source.resolve()))
    # For each work, every place and date that it has come with, and that download's number.
    seen: dict[str, dict[str, int]] = folder.ledger.recall("downloads") or {}
    download = max((n for numbers in seen.values() for n in numbers.values()), default=0) + 1
    for new in arrivals:
        work = matches.get(new.id, new)
        seen.setdefault(work.id, {}).setdefault(f"{place} {new.saved}", download)
        work.file, work.source, work.successor = new.file, place, ""
        works[work.id] = work
        fresh.add(work.id)
    folder.ledger.remember("downloads", seen)
    newest = {id: max(numbers.values()) for id, numbers in seen.items()}
    listed = [work for work in works.values() if work.file]
    listed.sort(key=lambda work: (work.file, work.batch))
    return [Received(w, w.id in fresh, folder.path, newest.get(w.id, 0)) for w in listed]


def _fill_in_copies(folder: MarksFolder, works: dict[str, Work], arrivals: list[Work]) -> None:
    """A file that 0.1.0 marked is known only by its name, and by its sender or ID."""
    waiting = {w.file: w for w in works.values() if not (w.digest or w.problem or w.successor)}
    for new in arrivals:
        if (old := waiting.get(new.file)) is None:
            continue
        if old.typed_id and not origin(new.file).account:
            with suppress(EconkitError):
                if old.typed_id not in typed_ids(Received(new, True, folder.path).read().cells):
                    continue
        old.digest, old.problem, old.saved = new.digest, new.problem, new.saved
        if value := settlement(folder.ledger, old.id).value:
            folder.notices.append(
                f"{new.file} is settled as {value!r}, which econkit 0.1.0 kept by the file's name. "
                "If the file has been replaced since, check that cell on the tab 'files'."
            )


def _copied(folder: Path, upload: Upload, batch: int) -> Work:
    work = Work(secrets.token_hex(6), upload.file, saved=upload.saved, batch=batch)
    try:
        content = upload.content()
    except EconkitError as error:
        work.problem = str(error)
        return work
    work.digest = sha256(content).hexdigest()
    copy = folder / COPIES / work.digest
    if not copy.exists() or copy.stat().st_size != len(content):
        with replacing(copy) as draft:
            draft.write_bytes(content)
    return work


def _has_same_name(old: Work, new: Work) -> bool:
    return old.file == new.file


def _is_renamed(old: Work, new: Work) -> bool:
    """Two untouched handouts are alike too, so something must tie the content to one student."""
    before, after = origin(old.file), origin(new.file)
    tied = after.account or old.typed_id or base_name(old.file) == base_name(new.file)
    same_upload = (before.account, before.number) == (after.account, after.number)
    return bool(new.digest and tied) and same_upload
