"""The class as the page shows it, kept in step with the ledger and with each run of `grade`."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

from econkit.coursework.intake.roster import Roster, remembered_roster
from econkit.coursework.marks.ledger import ITEM, MARK, SETTLE, Change, latest
from econkit.coursework.marks.marking import apply_history, fingerprint, settlement, version
from econkit.coursework.marks.results import NEEDS_ATTENTION, Entry, Part, Settlement
from econkit.coursework.marks.rubric import Rubric, Ticks, follow_master
from econkit.coursework.marks.sharing.scripts import Pile

MOST_COMMENTS = 50


@dataclass(frozen=True)
class Tally:
    """How far one question has got."""

    total: int
    waiting: int
    checks: int
    conflicts: int
    mean: float | None


class Desk:
    """`scripts` are in an order that owes nothing to names, IDs or the time of handing in.

    Only what has changed is worked out again, so a large class is as quick as a small one.
    """

    def __init__(self, pile: Pile) -> None:
        self.pile, self.ledger = pile, pile.ledger
        self._load()

    def _load(self) -> None:
        stamp = self.pile.stamp()
        self.results = results = self.pile.results()
        for name, text in results.rubrics.items():
            follow_master(self.ledger, name, text, results.points[name])
        self.seen = self.ledger.revision()
        self.entries = results.by_work()
        marked = (entry for entry in self.entries.values() if entry.parts)
        self.scripts = sorted(marked, key=lambda entry: fingerprint(entry.work))
        self.places = {entry.work: place for place, entry in enumerate(self.scripts)}
        self.questions = sorted(results.points, key=lambda name: name not in results.rubrics)
        self.rubrics = {name: Rubric.of(self.ledger, name) for name in results.points}
        self.settled: dict[str, Settlement] = {w: settlement(self.ledger, w) for w in self.entries}
        self.marks: dict[tuple[str, str], str] = {}
        self.ticks: dict[str, dict[str, Ticks]] = {name: {} for name in results.points}
        self._sent_by, works = defaultdict(list), self.ledger.works()
        for entry in self.scripts:
            self._sent_by[works[entry.work].sender].append(entry.work)
            for name in results.points:
                self._apply(entry, name)
        self.stamp = stamp
        self._count_afresh()

    def _count_afresh(self) -> None:
        """These look at the whole class, so each is remembered until the ledger changes."""
        self.tally, self.uses = cache(self._tally), cache(self._uses)
        self.comments = cache(self._comments)

    def follow(self) -> None:
        """Catch up with whatever this page, another window or a command has done."""
        if self.stamp != self.pile.stamp():
            self._load()
        changes = self.ledger.changes(after=self.seen)
        due = set()
        for name in {c.question for c in changes if c.field == ITEM} & set(self.rubrics):
            self.rubrics[name] = Rubric.of(self.ledger, name)
            due |= {(entry.work, name) for entry in self.scripts}
        for change in changes:
            if change.field == SETTLE:
                self.settled[change.work] = settlement(self.ledger, change.work)
            elif change.work and change.question in self.rubrics:
                sender = self.ledger.work(change.work).sender
                due |= {(work, change.question) for work in self._sent_by[sender]}
        for work, name in due:
            self._apply(self.entries[work], name)
        if changes:
            self.seen = changes[-1].number or 0
            self._count_afresh()

    def _apply(self, entry: Entry, name: str) -> None:
        part = entry.parts[name]
        history = self.ledger.history(entry.work, name, version(part))
        apply_history(part, self.results.points[name], self.rubrics[name], history)
        mark = latest(history, MARK, version(part))
        self.marks[entry.work, name] = value = mark.value if mark else ""
        self.ticks[name][entry.work] = Ticks.parse(value) or Ticks()

    def history(self, entry: Entry, name: str) -> list[Change]:
        """What was typed about this very answer."""
        return self.ledger.history_of(
            Change(entry.work, MARK, "", name, version(entry.parts[name]))
        )

    def lent(self, name: str) -> dict[str, str]:
        """The assistant who was given each work's answer to this question."""
        shares = (self.ledger.recall("shares") or {}).items()
        return {
            w: who for who, share in shares if name in share["questions"] for w in share["works"]
        }

    def waiting_with_assistants(self, name: str) -> int:
        lent = self.lent(name)
        parts = (entry.parts[name] for entry in self.scripts if entry.work in lent)
        return sum(is_waiting(part) and not part.conflict for part in parts)

    def next_waiting(self, name: str, work: str = "") -> Entry | None:
        """The first after `work`. Assistants' answers are passed over, unless they are in conflict.

        Whoever has opened one for another reason is taking over, and is given the rest.
        """
        lent, start = self.lent(name), self.places.get(work, -1) + 1
        history = self.history(self.entries[work], name) if start else []
        if work in lent and not any(change.disputed for change in history):
            lent = {}
        for entry in self.scripts[start:] + self.scripts[: max(start - 1, 0)]:
            part = entry.parts[name]
            if is_waiting(part) and (entry.work not in lent or part.conflict):
                return entry
        return None

    def _tally(self, name: str) -> Tally:
        parts = {entry.work: entry.parts[name] for entry in self.scripts}
        waiting = {work: part for work, part in parts.items() if is_waiting(part)}
        points = [part.points or 0 for work, part in parts.items() if work not in waiting]
        conflicts = sum(bool(part.conflict) for part in waiting.values())
        return Tally(
            total=len(parts),
            waiting=len(waiting),
            checks=sum(bool(part.check) for part in waiting.values()) - conflicts,
            conflicts=conflicts + len(self.rubrics[name].disputes),
            mean=sum(points) / len(points) if points else None,
        )

    def _uses(self, name: str) -> Counter[str]:
        """How many answers have each item."""
        return Counter(id for ticks in self.ticks[name].values() for id in ticks.ids)

    def _comments(self, name: str) -> list[str]:
        """The paragraphs of this question's comments, with the commonest first."""
        comments = (entry.parts[name].comment for entry in self.scripts)
        counts = Counter(line.strip() for text in comments if text for line in text.split("\n\n"))
        return [text for text, _ in counts.most_common(MOST_COMMENTS) if text]

    def roster(self) -> Roster:
        return remembered_roster(self.ledger)

    def troubled_files(self) -> list[Entry]:
        """The files that need attention, and those that were settled and could be again."""
        return [
            entry
            for work, entry in self.entries.items()
            if entry.status == NEEDS_ATTENTION
            or entry.settled
            or self.settled[work] != Settlement()
        ]

    def needs_attention(self, entry: Entry) -> bool:
        held = entry.status == NEEDS_ATTENTION and not self.needs_grade(entry)
        return held or bool(self.settled[entry.work].conflict)

    def needs_grade(self, entry: Entry) -> bool:
        """Whether the file was settled after the last run."""
        now = self.settled[entry.work]
        return now.value != entry.settled and not now.conflict


def is_waiting(part: Part) -> bool:
    return part.points is None or bool(part.check)
