"""Work out which of a student's cells is which, after any copying, moving and editing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from econkit.coursework.notebook import (
    ANY_NOTE,
    CLOSING_CELL,
    CLOSING_TAG,
    REVIEW_CALL,
    REVIEW_TAG,
    Cell,
    Outline,
    assigns,
    without_addresses,
)

# A cell with this share of a given cell's words is that cell, edited.
LIKENESS = 0.7


def recognise(outline: Outline, cells: Sequence[Cell]) -> list[Cell]:
    """The cells with their true tags. Some editors drop tags, and a copied cell keeps its own."""
    given = outline.given | {CLOSING_TAG: CLOSING_CELL}
    tags = {*given, *outline.answers, REVIEW_TAG}
    by_text = {cell.source.strip(): tag for tag, cell in given.items()}

    def tag(cell: Cell) -> str:
        if known := [label for label in (cell.tag, cell.id) if label in tags]:
            return known[0]
        if cell.kind == "code" and REVIEW_CALL in cell.source:
            return REVIEW_TAG
        return by_text.get(ANY_NOTE.sub("", cell.source).strip(), cell.tag)

    found = [replace(cell, tag=tag(cell)) for cell in cells]
    _untag_copies_of_given(outline, given, found)
    _tag_edited(outline, given, found)
    _untag_copies_of_answers(outline, found)
    return found


def sections(outline: Outline, cells: Sequence[Cell]) -> Iterator[tuple[str, Cell]]:
    """Each cell with the question that it stands in, or else the tag of the cell above."""
    section = ""
    for cell in cells:
        section = outline.asked_by.get(cell.tag, cell.tag) or section
        yield section, cell


def misnamed(outline: Outline, cells: Sequence[Cell]) -> str:
    """A sentence on the first question whose answer had another name when it was handed out."""
    known = {*outline.given, *outline.answers, CLOSING_TAG, REVIEW_TAG}
    present = {cell.tag for cell in cells}
    for prompt, below in pairwise(cells):
        if name := outline.asked_by.get(prompt.tag):
            # A handout from 0.1.0 shows the name only on the answer's own cell.
            then = prompt.asks or below.tag * (name not in present and below.tag not in known)
            if then and then != name:
                return (
                    f"The master has the key {name!r} for a question that was handed out as "
                    f"{then[:40]!r}. In the master, write ### BEGIN SOLUTION {then[:40]} there, "
                    "and give its key that name."
                )
    return ""


def _words(cell: Cell) -> set[str]:
    return set(without_addresses(cell.source).split())


def _likeness(original: set[str], words: set[str]) -> float:
    return len(original & words) / max(len(original), 1)


def _untag_copies_of_given(outline: Outline, given: dict[str, Cell], cells: list[Cell]) -> None:
    """Of several cells with one tag, the given one is the likest, and then the one in its place."""
    rivals, above = defaultdict(list), ""
    for place, cell in enumerate(cells):
        if cell.tag in given:
            like = _likeness(_words(given[cell.tag]), _words(cell)) >= LIKENESS
            rivals[cell.tag].append((not like, above != outline.above.get(cell.tag, ""), place))
        above = cell.tag or above
    for claims in rivals.values():
        for *_, place in sorted(claims)[1:]:
            cells[place] = replace(cells[place], tag="", copy_of=cells[place].tag)


def _tag_edited(outline: Outline, given: dict[str, Cell], cells: list[Cell]) -> None:
    """Give each tag that is still missing to the cell that has most of its cell's words."""
    present = {cell.tag for cell in cells}
    missing = {tag: _words(cell) for tag, cell in given.items() if tag not in present}
    matches = []
    for place, cell in enumerate(cells if missing else []):
        if cell.tag in given or cell.tag in outline.answers or cell.tag == REVIEW_TAG:
            continue
        if any(assigns(cell, name) for name in outline.answers):
            continue
        words = _words(cell)
        for tag, original in missing.items():
            likeness = _likeness(original, words)
            if likeness >= LIKENESS and (cell.kind == "code") == (given[tag].kind == "code"):
                matches.append((-likeness, place, tag))
    taken = set()
    for _, place, tag in sorted(matches):
        if place not in taken and tag in missing:
            del missing[tag]
            cells[place] = replace(cells[place], tag=tag)
            taken.add(place)


def _untag_copies_of_answers(outline: Outline, cells: list[Cell]) -> None:
    """While an answer cell is under its question, a copy under another one is just a new cell."""
    home, under = _given_above(outline, outline.cells), _given_above(outline, cells)
    homes = {cell.tag: above for cell, above in zip(outline.cells, home, strict=True)}
    at_home = [above == homes.get(cell.tag) for cell, above in zip(cells, under, strict=True)]
    settled = {cell.tag for cell, here in zip(cells, at_home, strict=True) if here}
    for place, cell in enumerate(cells):
        if cell.tag in outline.answers and cell.tag in settled and not at_home[place]:
            cells[place] = replace(cell, tag="", copy_of=cell.tag)


def _given_above(outline: Outline, cells: Sequence[Cell]) -> Iterator[str]:
    above = ""
    for cell in cells:
        yield above
        if cell.tag in outline.given or cell.tag == CLOSING_TAG:
            above = cell.tag
