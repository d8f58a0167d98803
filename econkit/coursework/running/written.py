"""Find a written answer, wherever the student put it, without the words of the question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from textwrap import shorten
from urllib.parse import unquote

from econkit.coursework.notebook import (
    ANY_NOTE,
    CLOSING_CELL,
    CLOSING_TAG,
    PLACEHOLDER,
    Cell,
    Outline,
    Picture,
    without_addresses,
)
from econkit.coursework.photographs import picture_file
from econkit.coursework.running.recognition import sections

LINKED_PICTURE = re.compile(
    r"""(?:!\[[^\]\n]{0,200}\]\(\s*<?|<img\b[^>]{0,200}?src\s*=\s*["']?)(?=(.{0,300}))""", re.I
)
NOT_HANDED_IN = "The answer links to a picture that is not in the notebook. Ask the student for it."
SENTENCE_END = re.compile(r"(?<=[.?!])\s+")
# A line that keeps this share of a question's line is that line, reworded.
REWORDED = 0.6
# More new words than this in one place are an answer, and not a change of wording.
FEW_WORDS = 3
LONGEST_LINE = 1_000  # in words; comparing two lines takes time that grows with the square


@dataclass(frozen=True)
class Writing:
    """`cells` have only the student's own words and pictures. `text` is all of them, for the sheet.

    `doubt` says why that may not be the whole answer. `as_typed` is the text with each inline
    picture in its place, which is how the marks of 0.1.0 know an answer.
    """

    text: str
    cells: list[Cell]
    doubt: str
    as_typed: str

    @property
    def pictures(self) -> list[Picture]:
        return [picture for cell in self.cells for picture in cell.pictures]

    @property
    def lacks_a_picture(self) -> bool:
        """Whether it links to a picture, such as a file beside the notebook, that is not in it."""
        return any(_lacks_a_picture(cell) for cell in self.cells)


def written_answer(outline: Outline, cells: Sequence[Cell], name: str) -> Writing:
    """What the student wrote in the answer's cell or the prompt's, and in new cells below them.

    Of a question that is answered in code, it is any words beside the code.
    """
    placed, in_code = list(sections(outline, cells)), outline.answers[name].kind == "code"
    own = [cell for section, cell in placed if section == name]
    if in_code:
        own = [cell for cell in own if cell.kind != "code" and cell.tag != name]
    texts = [_own_text(outline, cell) for cell in own]
    text = "\n\n".join(filter(None, dict.fromkeys(texts)))
    pieces = dict.fromkeys(
        Cell(cell.kind, words, pictures=tuple(_own_pictures(outline, cell, text)))
        for cell, words in zip(own, texts, strict=True)
    )
    kept = [cell for cell in pieces if cell.source or cell.pictures]
    pictures = [picture for cell in kept for picture in cell.pictures]
    doubts = [NOT_HANDED_IN * any(map(_lacks_a_picture, kept))]
    doubts.append(_misplaced(outline, placed, name, answered=in_code or bool(kept)))
    as_typed = _naming(text, [picture for picture in pictures if not picture.was_inline])
    for picture in (picture for picture in pictures if picture.was_inline):
        address = f"data:{picture.media_type};base64,{picture.content}"
        as_typed = as_typed.replace(f"attachment:{picture.name}", address)
    return Writing(_naming(text, pictures), kept, " ".join(filter(None, doubts)), as_typed)


def _naming(text: str, pictures: Sequence[Picture]) -> str:
    """Naming the pictures makes a resubmission with another picture another answer."""
    files = dict.fromkeys(filter(None, map(picture_file, pictures)))
    return "\n\n".join(filter(None, [text, *(f"({file})" for file in files)]))


def _lacks_a_picture(cell: Cell) -> bool:
    held = {f"attachment:{picture.name}" for picture in cell.pictures}
    links = (unquote(link) for link in LINKED_PICTURE.findall(cell.source))
    return any(not link.startswith(("data:", *held)) for link in links)


def _own_pictures(outline: Outline, cell: Cell, text: str) -> list[Picture]:
    if cell.tag not in outline.given:
        return list(cell.pictures)
    return [p for p in cell.pictures if p.name and f"attachment:{p.name}" in text]


def _own_text(outline: Outline, cell: Cell) -> str:
    """The cell's text without what was handed out in it."""
    lines = ANY_NOTE.sub("", cell.source).splitlines()
    tag = cell.tag or cell.copy_of
    if given := CLOSING_CELL if tag == CLOSING_TAG else outline.given.get(tag):
        # The master's wording may have changed since. Only a handout's own copy is sure.
        lines = list(_added(lines, (cell.asked or given.source).splitlines()))
    return "\n".join(lines).replace(PLACEHOLDER, "").strip()


def _added(lines: Sequence[str], asked: Sequence[str]) -> Iterator[str]:
    """The lines that are not the question's, and the words typed into those that are."""
    known, present = set(map(without_addresses, asked)), set(map(without_addresses, lines))
    missing = [
        old.split() for old in asked if without_addresses(old) not in present and old.strip()
    ]
    sentences = {sentence for line in asked for sentence in SENTENCE_END.split(line.strip())}
    for line in lines:
        is_asked = line.strip() and {*SENTENCE_END.split(line.strip())} <= sentences
        if is_asked or without_addresses(line) in known:
            continue
        words = line.split()
        matches = [SequenceMatcher(None, old, words[:LONGEST_LINE], False) for old in missing]
        shares = [
            sum(block.size for block in match.get_matching_blocks()) / len(old)
            for match, old in zip(matches, missing, strict=True)
        ]
        if not shares or max(shares) < (REWORDED if len(words) > FEW_WORDS else 0.5):
            yield line
            continue
        best = shares.index(max(shares))
        length = len(missing.pop(best))
        new = []
        for change, start, end, first, last in matches[best].get_opcodes():
            appended = change == "insert" and start == length
            if appended or (last - first) - (end - start) > FEW_WORDS:
                new += words[first:last]
        if new := new + words[LONGEST_LINE:]:
            yield " ".join(new)


def _misplaced(
    outline: Outline, placed: Sequence[tuple[str, Cell]], name: str, answered: bool
) -> str:
    """Why some of the answer may be elsewhere in the notebook, or belong to another question."""
    written = {tag for tag, cell in outline.answers.items() if cell.kind != "code"}
    below = ""
    for section, cell in placed:
        below = section if cell.tag in outline.given else below
        has_moved = cell.tag in written and below in written - {cell.tag}
        if has_moved and name in (cell.tag, below) and outline.prompt(cell.tag):
            return f"The cell for {cell.tag} stands under the question {below}. Read both."
    # Words in a given cell may be the instructor's, from an earlier version of the master. So
    # they count only in the very next cell, or where the handout recorded its own text.
    above = outline.above | {CLOSING_TAG: outline.cells[-1].tag}
    for section, cell in placed:
        is_students = not cell.tag or bool(cell.asked) or above.get(cell.tag) == name
        is_unread = is_students and section not in written and cell.tag not in outline.answers
        is_copy = section != name and cell.copy_of == name
        is_suspect = (is_unread and is_copy) if answered else (is_unread or is_copy)
        if is_suspect and cell.kind != "code" and (words := _own_text(outline, cell).split()):
            return f"There is text elsewhere in the notebook: {shorten(' '.join(words), 200)}"
    return ""
