"""Cut Markdown into passages and sentences, and share them out among slides."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import ceil

from econkit.markup.prose import FORMULAS

BETWEEN_PASSAGES = re.compile(r"\n\s*\n(?!\s)|\n(?=#{1,6} )|(?:\A|(?<=\n))(#{1,6} .*)\n")
BETWEEN_SENTENCES = re.compile(r"([.?!][\"”)*]*)(?<!\bal\.)(?<!\b[A-Za-z]\.)\s+(?![a-z])")
BETWEEN_ITEMS = re.compile(r"\n(?=[-*] |\d+\. )")
LIST = re.compile(r"[-*] |\d+\. ")
LINE, LINES = 72, 11.5  # the letters on a line of a slide, and the lines below its heading


def _cut(text: str, gap: re.Pattern[str]) -> list[str]:
    """Never inside a formula or code. What the pattern's group holds stays with the text."""
    masked = FORMULAS.sub(lambda found: "$" * len(found[0]), text)
    pieces, start = [], 0
    for found in gap.finditer(masked):
        pieces.append(text[start : found.end(1) if found.lastindex else found.start()])
        start = found.end()
    return [piece.strip() for piece in [*pieces, text[start:]] if piece.strip()]


def passages(text: str) -> list[str]:
    """Each heading, paragraph, list, table and displayed formula."""
    return _cut(text, BETWEEN_PASSAGES)


def sentences(paragraph: str) -> list[str]:
    found: list[str] = []
    for piece in _cut(paragraph, BETWEEN_SENTENCES):
        if found and found[-1].count("**") % 2:  # the cut is inside bold type
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found


def is_formula(passage: str) -> bool:
    return passage.startswith(("$$", r"\begin"))


def is_table(passage: str) -> bool:
    return bool(re.match(r".*\|.*\n[ |:-]*-[ |:-]*\n", passage))


def is_paragraph(passage: str) -> bool:
    is_other = is_formula(passage) or is_table(passage) or LIST.match(passage)
    return bool(passage) and not is_other and not passage.startswith(("#", "```", "<", "!["))


def letters(text: str) -> int:
    """Roughly how many are shown."""
    shown = re.sub(r"\\(?:hat|bar|text|operatorname|big)|[${}_^*`]|\]\([^)]*\)", "", text)
    return len(re.sub(r"\\[A-Za-z]+", "x", shown))


def height(passage: str) -> float:
    """Roughly how many lines it takes on a slide."""
    if is_formula(passage):
        return 1.8 + 1.2 * passage.count("\\\\") + bool(re.search(r"\\(frac|sum)", passage))
    if re.match(r"!\[|<img", passage):
        return 8
    if is_table(passage):
        rows = [row for row in passage.splitlines() if row.strip("|:- ")]
        return sum(0.9 * ceil(letters(row) / LINE) + 0.4 for row in rows)
    if passage.startswith("```"):
        return 0.7 * passage.count("\n")
    return sum(ceil(letters(item) / LINE) + 0.4 for item in _cut(passage, BETWEEN_ITEMS))


def in_slides(texts: Sequence[str]) -> list[str]:
    """The Markdown of as few slides as will hold these passages, about equally full."""
    pieces = [piece for passage in texts for piece in _pieces(passage)]
    runs = _runs(pieces, [height(piece) for piece in pieces], LINES)
    return ["\n\n".join(run) for run in runs]


def _pieces(passage: str) -> Iterator[str]:
    """A long table, list or paragraph is cut up. Each piece of a table has its heading."""
    head, joint, parts = [], "\n", [passage]
    if is_table(passage):
        head, parts = passage.splitlines()[:2], passage.splitlines()[2:]
    elif LIST.match(passage):
        parts = _cut(passage, BETWEEN_ITEMS)
    elif is_paragraph(passage):
        joint, parts = " ", sentences(passage)
    share = height(passage) / max(1, sum(map(letters, parts)))
    for run in _runs(parts, [share * letters(part) for part in parts], LINES + 2):
        yield joint.join([*head, *run])


def _runs(parts: Sequence[str], heights: Sequence[float], room: float) -> list[list[str]]:
    """Words that lead into a formula, a list or a table stay with it."""
    even = sum(heights) / max(1, ceil(sum(heights) / room))
    runs: list[list[str]] = []
    for part, needed, used in zip(parts, heights, accumulate(heights), strict=True):
        if runs and used - needed / 2 <= even * len(runs):
            runs[-1].append(part)
        elif runs and _leads_on(runs[-1][-1], part):
            runs.append([runs[-1].pop(), part])
        else:
            runs.append([part])
    return [run for run in runs if run]


def _leads_on(passage: str, following: str) -> bool:
    is_note = is_table(following) and height(passage) < 3
    return is_paragraph(passage) and (is_note or not is_whole(passage))


def is_whole(words: str) -> bool:
    """Whether they end as a sentence does."""
    return bool(re.search(r"""[.?!](?:[*")”$}\s]|\\;|\\end\{\w+\})*\Z""", words))
