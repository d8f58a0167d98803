"""An assistant's share: one file with some of the answers, and a ledger of its own.

The file is a ledger whose facts hold the answers. It starts with the changes that the marks folder
had about them, and what the assistant adds goes back with `econkit merge`.
"""

import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from econkit.coursework.intake.roster import Roster, remembered_roster
from econkit.coursework.marks.folder import MarksFolder, hide_from_git, open_folder
from econkit.coursework.marks.ledger import (
    COMMENT,
    ITEM,
    MARK,
    Change,
    Ledger,
    Work,
    open_disputes,
    standing,
)
from econkit.coursework.marks.marking import apply_marks, check_value, fingerprint, version
from econkit.coursework.marks.people import everyone, find_student, is_of
from econkit.coursework.marks.responses import Passage, passages_from, response_from
from econkit.coursework.marks.results import FORMAT, Entry, Results, results_from
from econkit.coursework.marks.sharing.anonymity import anonymous_part, anonymous_passages
from econkit.coursework.marks.sharing.scripts import FolderPile, Script
from econkit.coursework.marks.spreadsheet.copies import take_own_sheet
from econkit.drafts import replacing
from econkit.errors import EconkitError

SUFFIX = ".marks"
SQLITE = b"SQLite format 3\0"


@dataclass(frozen=True)
class Dealt:
    """`overlaps` says how many of its unmarked answers each earlier share has too."""

    results: Results
    overlaps: dict[str, int]


class SharePile:
    is_share = True

    def __init__(self, path: Path) -> None:
        self.path = path
        with _readable(path):
            self.ledger = Ledger(path, create=False)
            about = self.ledger.recall("share")
            if not about:
                raise EconkitError(f"{path} is not a share. `econkit share` makes one.")
            if about["format"] > FORMAT:
                raise EconkitError(f"{path} is from a later econkit. Upgrade econkit to open it.")
            self.id, self.folder, self.seen = about["id"], about["folder"], int(about["seen"])

    def stamp(self) -> str:
        return "share"

    def results(self) -> Results:
        return results_from(self.ledger.recall("results"))

    def prompt(self, name: str) -> list[Passage]:
        return passages_from(self.ledger.recall(f"prompt {name}"))

    def model(self, name: str) -> list[Passage]:
        return passages_from(self.ledger.recall(f"model {name}"))

    def script(self, results: Results, entry: Entry, name: str) -> Script:
        stored = self.ledger.recall(f"script {entry.work} {name}")
        model = passages_from(stored.get("model"))
        return Script(response_from(stored["response"]), stored["numbers"], model)

    def notebook(self, entry: Entry) -> list[Passage]:
        if stored := self.ledger.recall(f"notebook {entry.work}"):
            return passages_from(stored)
        raise EconkitError("This share does not hold the whole notebook. Your instructor has it.")


def is_share(path: Path) -> bool:
    """Whether the file is meant as a share, whatever it has been renamed to."""
    with path.open("rb") as file:
        return file.read(len(SQLITE)) == SQLITE or path.suffix == SUFFIX


def deal_shares(
    path: Path,
    files: Sequence[Path],
    questions: Sequence[str] = (),
    students: Sequence[str] = (),
    names: bool = False,
) -> dict[Path, Dealt]:
    """Deal the chosen students among the files. Nothing chosen means everything."""
    files = [f if f.suffix == SUFFIX else f.with_name(f.name + SUFFIX) for f in files]
    for file in files:
        if file.exists() or files.count(file) > 1:
            raise EconkitError(f"{file} is taken, and may hold marks. Give another name.")
    with open_folder(path) as folder:
        pile = FolderPile(path, folder.ledger)
        results = pile.results()
        take_own_sheet(folder, results.points)
        apply_marks(results, folder.ledger)
        entries = _chosen(results, remembered_roster(folder.ledger), questions, students)
        if len(entries) < len(files):
            raise EconkitError(f"There are more files than the {len(entries)} marked students.")
        shares = {}
        for place, file in enumerate(files):
            dealt = entries[place :: len(files)]
            with replacing(file) as draft:
                draft.unlink(missing_ok=True)
                share = _write(draft, folder, results, dealt, questions, names)
            if any((above / ".git").exists() for above in file.resolve().parents):
                hide_from_git(file.parent, [f"*{SUFFIX}"], is_shared=True)
            given = {"works": [e.work for e in dealt], "questions": list(share.points)}
            lent = folder.ledger.recall("shares") or {}
            others = {who: other for who, other in lent.items() if who != file.stem}
            shares[file] = Dealt(share, _overlaps(share, others))
            folder.ledger.remember("shares", lent | {file.stem: given})
        return shares


def _overlaps(share: Results, lent: Mapping[str, Mapping[str, list[str]]]) -> dict[str, int]:
    waiting = {
        (entry.work, name)
        for entry in share.entries
        for name, part in entry.parts.items()
        if part.points is None or part.check
    }
    both = {who: waiting & set(product(s["works"], s["questions"])) for who, s in lent.items()}
    return {who: len(answers) for who, answers in both.items() if answers}


def _chosen(
    results: Results, roster: Roster, questions: Sequence[str], students: Sequence[str]
) -> list[Entry]:
    if unknown := [name for name in questions if name not in results.points]:
        raise EconkitError(
            f"There is no question {unknown[0]!r}. Choose from {', '.join(results.points)}."
        )
    people = everyone(results, roster)
    named = [find_student(typed, people) for typed in students]
    marked = (entry for entry in results.entries if entry.parts)
    chosen = (entry for entry in marked if not named or any(is_of(entry, one) for one in named))
    return sorted(chosen, key=lambda entry: fingerprint(entry.work))


def _write(
    path: Path,
    folder: MarksFolder,
    results: Results,
    entries: list[Entry],
    questions: Sequence[str],
    names: bool,
) -> Results:
    pile, main = FolderPile(folder.path, folder.ledger), folder.ledger
    wanted = [name for name in results.points if name in questions or not questions]
    share = Results(
        results.name,
        results.title,
        {name: results.points[name] for name in wanted},
        {name: text for name, text in results.rubrics.items() if name in wanted},
        [_cut_down(entry, wanted, names) for entry in entries],
        {name: text for name, text in results.headings.items() if name in wanted},
        outputs=[name for name in results.outputs if name in wanted],
    )
    with closing(Ledger(path)) as ledger, ledger.transaction():
        with main.transaction():  # the page may be adding marks
            seen = main.revision()
            for name in wanted:
                ledger.copy_in(main.rubric_changes(name))
                for entry in entries:
                    history = main.history(entry.work, name, version(entry.parts[name]))
                    ledger.copy_in(replace(change, work=entry.work) for change in history)
        about = {"format": FORMAT, "id": secrets.token_hex(8), "folder": _name_of(folder)}
        ledger.remember("share", about | {"seen": seen})
        ledger.remember("results", share)
        ledger.keep(Work(entry.work, sender=entry.work) for entry in entries)
        for name in wanted:
            ledger.remember(f"prompt {name}", pile.prompt(name))
            ledger.remember(f"model {name}", pile.model(name))
            for entry in entries:
                script = pile.script(results, entry, name)
                script = script if names else script.anonymous(entry)
                ledger.remember(f"script {entry.work} {name}", script)
        for entry in [] if questions else entries:
            with suppress(EconkitError):  # 0.1.0 kept no copy
                cells = pile.notebook(entry)
                cells = cells if names else anonymous_passages(cells, entry)
                ledger.remember(f"notebook {entry.work}", cells)
        ledger.remember("first change", ledger.revision() + 1)
    return share


def _cut_down(entry: Entry, questions: list[str], names: bool) -> Entry:
    parts = {name: entry.parts[name] for name in questions}
    if names:
        return Entry(student_id=entry.student_id, name=entry.name, parts=parts, work=entry.work)
    parts = {name: anonymous_part(part, entry) for name, part in parts.items()}
    return Entry(parts=parts, work=entry.work)


def take_share(folder: MarksFolder, path: Path) -> list[Change]:
    """Record where the assistant has got to with each answer and item. Returns what was new."""
    share, main = SharePile(path), folder.ledger
    with closing(share.ledger), _readable(path):
        changes, first = share.ledger.changes(), int(share.ledger.recall("first change"))
        if not all(_could_be_an_assistants(change) for change in changes):
            raise ValueError("it holds more than marks, comments and rubric items")
    if share.folder != _name_of(folder):
        raise EconkitError(f"{path} is a share of another marks folder than {folder.path}.")
    works, fact = main.works(), f"taken from {share.id}"
    with main.transaction():
        taken, news = set(main.recall(fact) or []), []
        for history in _by_subject(changes):
            before = [c for c in history if (c.number or 0) < first]
            for change in _news(history, before, taken):
                if change.work and change.work not in works:
                    raise EconkitError(f"{path} has work that {folder.path} does not know.")
                check_value(change)
                knew = " ".join(c.id for c in history if c.id in taken and change.comes_after(c))
                news.append(replace(change, seen=share.seen, knew=knew, source=path.name))
        # An older copy of the file may still arrive, and must undo nothing.
        main.remember(fact, sorted(taken | {c.id for c in changes if (c.number or 0) >= first}))
        return main.record(news)


def _could_be_an_assistants(change: Change) -> bool:
    """Only the instructor says whose a file is, so a share never settles one."""
    allowed = (MARK, COMMENT) if change.work else (ITEM,)
    return change.field in allowed and isinstance(change.value, str)


def _by_subject(changes: Iterable[Change]) -> Iterable[list[Change]]:
    histories = defaultdict(list)
    for change in changes:
        histories[change.work, change.question, change.answer, change.field].append(change)
    return histories.values()


def _news(history: list[Change], before: list[Change], taken: set[str]) -> list[Change]:
    """The assistant's last word on one subject, or their rival words from two windows."""
    last = standing(history, history[0].field)
    words = filter(None, [last, *open_disputes(history)])
    news = [change for change in words if change not in before and change.id not in taken]
    # A tick that was made and taken back is no opinion.
    untouched = not before and taken.isdisjoint(change.id for change in history)
    return [change for change in news if change.value or not untouched]


def _name_of(folder: MarksFolder) -> str:
    return fingerprint(f"share of {folder.secret}")


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, ValueError, LookupError, TypeError) as error:
        raise EconkitError(
            f"{path} is damaged, or is not a share ({error}). Ask for the file again."
        ) from None
