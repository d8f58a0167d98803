"""A question's rubric as items to tick, and the mark that the ticks add up to.

The items live in the ledger, whether they came from the master or from the marking page. A mark
names its items and not their points, so a change to an item reaches every answer that has it.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from hashlib import sha256
from typing import Self

from econkit.coursework.marks.ledger import ITEM, Change, Ledger, rivals, standing

MASTER = "the master"
TICKED = "ticked"
FULL_MARKS = "Full marks, before any deductions."

_POINTS = r"([-−+]?(?:\d*\.)?\d+)"
_UNIT = r"(?:points?|marks?|pts?)"
# "2: text", "2 points: text" or "2 marks for text", at the start of a line or of a sentence.
POINTS_FIRST = re.compile(
    rf"(?:^ *(?:[-*•] +)?|(?<=[.;,]) +){_POINTS}(?: *{_UNIT}?:(?!\d)| {_UNIT} for ) *", re.I
)
POINTS_LAST = re.compile(rf" *(?:[-*•] +)?(.*\S) *[(\[]{_POINTS} *{_UNIT}[)\]]\.? *", re.I)


@dataclass(frozen=True)
class Item:
    """A line of a rubric. Negative `points` are a deduction."""

    id: str
    points: float
    text: str

    def __str__(self) -> str:
        return f"{self.points:.15g}: {self.text}"

    @classmethod
    def parse(cls, id: str, value: str) -> Self:
        points, _, text = value.partition(": ")
        return cls(id, float(points), text)


@dataclass(frozen=True)
class Ticks:
    """A mark made of items, and of the points that the marker added or took off by hand."""

    ids: frozenset[str] = frozenset()
    adjustment: float = 0

    def __str__(self) -> str:
        """With no item, this is a plain number, or no mark at all."""
        if not self.ids:
            return f"{self.adjustment:.15g}" if self.adjustment > 0 else ""
        return " ".join([TICKED, f"{self.adjustment:+.15g}", *sorted(self.ids)])

    @classmethod
    def parse(cls, value: str) -> Self | None:
        match value.split():
            case [word, adjustment, *ids] if word == TICKED:
                return cls(frozenset(ids), float(adjustment))
        return None

    def among(self, items: Iterable[Item]) -> list[Item]:
        return [item for item in items if item.id in self.ids]

    def points(self, items: Iterable[Item], maximum: float) -> float:
        total = sum(item.points for item in self.among(items)) + self.adjustment
        return round(min(max(0.0, total), maximum), 9)


@dataclass(frozen=True)
class Rubric:
    """`histories` has all the changes to each item that the question has ever had."""

    items: list[Item]
    histories: dict[str, list[Change]]

    @classmethod
    def of(cls, ledger: Ledger, question: str) -> Self:
        histories: dict[str, list[Change]] = {}
        for change in ledger.rubric_changes(question):
            histories.setdefault(change.answer, []).append(change)
        last = (standing(history, ITEM) for history in histories.values())
        return cls([Item.parse(c.answer, c.value) for c in last if c and c.value], histories)

    def kept(self, ticks: Ticks) -> Ticks:
        """The ticks without those of items that have been removed."""
        return Ticks(frozenset(item.id for item in ticks.among(self.items)), ticks.adjustment)

    def in_full(self, master_text: str, maximum: float) -> str:
        """The master's own words, unless the items have been changed on the marking page."""
        lines = [(item.points, item.text) for item in self.items]
        if sorted(lines) == sorted(rubric_lines(master_text, maximum)):
            return master_text
        return "\n".join(map(str, self.items))

    @cached_property
    def disputes(self) -> dict[str, list[Change]]:
        """The rival versions of each item that two people changed, neither knowing of the other."""
        found = {id: rivals(history) for id, history in self.histories.items()}
        return {id: fields[ITEM] for id, fields in found.items() if fields}


def guidance(rubric: str) -> str:
    """What a rubric says before its first item."""
    for place, line in enumerate(lines := rubric.splitlines()):
        start, *pieces = POINTS_FIRST.split(line)
        if pieces or POINTS_LAST.fullmatch(line):
            return " ".join([*lines[:place], start * bool(pieces)]).strip()
    return ""


def rubric_lines(rubric: str, maximum: float) -> list[tuple[float, str]]:
    """The points and words of each item. A rubric that states no points is one item."""
    lines: list[tuple[float, str]] = []
    for line in rubric.splitlines():
        start, *pieces = POINTS_FIRST.split(line)
        if not pieces and (last := POINTS_LAST.fullmatch(line)):
            start, pieces = "", [last[2], last[1]]
        if lines and start.strip():
            lines[-1] = lines[-1][0], f"{lines[-1][1]} {start.strip()}"
        for points, text in zip(pieces[::2], pieces[1::2], strict=True):
            lines.append((float(points.replace("−", "-")), text.strip(" ;,")))
    if not lines:
        return [(maximum, " ".join(rubric.split()) or "Full marks.")]
    only_deductions = max(lines)[0] <= 0 and min(lines)[0] < 0
    return [(maximum, FULL_MARKS)] * only_deductions + lines


def follow_master(ledger: Ledger, question: str, rubric: str, maximum: float) -> None:
    """Record what has changed in the master's rubric. A reworded line keeps its ticks."""
    with ledger.transaction():
        from_master = [c for c in ledger.rubric_changes(question) if c.source == MASTER]
        latest = {change.answer: change.value for change in from_master}
        unmatched = [Item.parse(id, value) for id, value in latest.items() if value]
        lines = dict(enumerate(rubric_lines(rubric, maximum)))
        ids: dict[int, str] = {}
        for likeness in (1, 0.8, 0.6):
            for place, (_, text) in lines.items():
                texts = [item.text for item in unmatched]
                if place not in ids and (close := get_close_matches(text, texts, 1, likeness)):
                    ids[place] = unmatched.pop(texts.index(close[0])).id
        wanted = dict.fromkeys((item.id for item in unmatched), "")
        for place, (points, text) in lines.items():
            id = ids.get(place) or sha256(f"{len(latest)} {place}".encode()).hexdigest()[:6]
            wanted[id] = str(Item(id, points, text))
        ledger.record(
            Change("", ITEM, value, question, id, seen=ledger.revision(), source=MASTER)
            for id, value in wanted.items()
            if latest.get(id) != value
        )
