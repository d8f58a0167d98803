"""Read a notebook's cells and the student's ID, without running anything.

This reads plain JSON: nbformat is slow to import, and refuses files that students can still open.
"""

import ast
import json
import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from itertools import pairwise
from typing import Any
from urllib.parse import unquote

from econkit.errors import EconkitError

MOST_CELLS = 2_000
LONGEST_SOURCE = 2_000_000

# What a release adds to the master's own text.
PLACEHOLDER = "YOUR ANSWER HERE"
WRITE = "Double-click the next cell, and write your answer in it."
NO_CURSOR = " If no cursor shows, click inside its text first."
NOTE = f"*{{}}. {WRITE}{NO_CURSOR}*"
# A handout from 0.1.0 lacks the last sentence.
ANY_NOTE = re.compile(rf"\*[\d.]+ points?\. {re.escape(WRITE)}(?:{re.escape(NO_CURSOR)})?\*")
HANDING_IN = """\
## Before you hand in

Save, choose **Kernel → Restart Kernel and Run All Cells**, and read what the last cell says. Your
notebook is marked by running it afresh from the top. Each answer is read just after its cell,
and must not be rounded."""
# Without a kernel's name, JupyterLab opens a notebook with a question.
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
CLOSING_TAG, REVIEW_TAG = "econkit-hand-in", "econkit-review"
REVIEW_CALL = "econkit.coursework.review("

MAGIC = re.compile(r"^([ \t]*)(%{1,2}|!)[A-Za-z{](?:.*\\\n)*.*$", re.MULTILINE)
# Colab keeps a pasted picture in the cell's text, where a photograph would swamp the words.
INLINE_PHOTOGRAPH = re.compile(r"data:(image/\w+);base64,([A-Za-z0-9+/=]{30000,})")
# The ID may be in straight or curly quotation marks, or in none.
ID_LINE = re.compile(
    r"""^STUDENT_ID *= *(?:["'“”‘’]([^"'“”‘’\n]*)["'“”‘’]|(\w[\w -]*?)(?= *(?:#|$)))""",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Picture:
    """An attachment, or an output with no `name`. `content` is in base 64."""

    name: str
    media_type: str
    content: str = field(repr=False)

    @property
    def was_inline(self) -> bool:
        """Whether it stood in its cell's text, until `parse` made an attachment of it."""
        return self.name == _inline_name(self.content)


@dataclass(frozen=True)
class Cell:
    """`tag` is the cell's `grade_id`. A cell that a student added has none.

    `asked` is the text with which the cell was released, and `asks` the answer that a prompt
    stands above. `count` is the number in brackets beside
    a cell that the student ran, and `failed` says that they saw an error. `copy_of` is the tag
    that a copy brought with it from another question. The self-check's cell has the other cells as
    they were `released`.
    """

    kind: str
    source: str
    tag: str = ""
    id: str = ""
    pictures: tuple[Picture, ...] = ()
    asked: str = ""
    asks: str = ""
    count: int = 0
    failed: bool = False
    copy_of: str = ""
    released: tuple["Cell", ...] = field(default=(), repr=False)


CLOSING_CELL = Cell("markdown", HANDING_IN, CLOSING_TAG)


@dataclass(frozen=True)
class Outline:
    """The cells of a problem set as students get them, each with a tag. Some are `answers`."""

    cells: list[Cell]
    answers: dict[str, Cell]

    @cached_property
    def given(self) -> dict[str, Cell]:
        return {cell.tag: cell for cell in self.cells if cell.tag not in self.answers}

    @cached_property
    def above(self) -> dict[str, str]:
        """The tag of the cell just above each cell."""
        return {below.tag: cell.tag for cell, below in pairwise(self.cells)}

    @cached_property
    def asked_by(self) -> dict[str, str]:
        """The question that each prompt asks, by the prompt's tag."""
        return {prompt.tag: name for name in self.answers if (prompt := self.prompt(name))}

    @cached_property
    def given_names(self) -> set[str]:
        """The variables that the given cells set."""
        code = (cell for cell in self.given.values() if cell.kind == "code")
        return variables_set(node for cell in code for node in statements(cell.source))

    def prompt(self, name: str) -> Cell | None:
        """The given cell just above a question's answer cell."""
        return self.given.get(self.above.get(name, ""))


@dataclass(frozen=True)
class ParsedNotebook:
    """`stamp` holds the name and title of the problem set that it was released as."""

    cells: list[Cell]
    stamp: list[str]


def parse(content: bytes) -> ParsedNotebook:
    try:
        raw = json.loads(content)
        cells = [_cell(cell) for cell in raw["cells"]]
        stamp = [str(name) for name in raw.get("metadata", {}).get("econkit", {}).values()]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise EconkitError("The file is damaged, or is not a Jupyter notebook.") from None
    if len(cells) > MOST_CELLS or sum(len(cell.source) for cell in cells) > LONGEST_SOURCE:
        raise EconkitError(
            f"The notebook has over {MOST_CELLS:,} cells or {LONGEST_SOURCE:,} characters in them."
        )
    return ParsedNotebook(cells, stamp)


def _cell(raw: dict[str, Any]) -> Cell:
    source = "".join(raw.get("source") or "").replace("\r\n", "\n")
    metadata = raw.get("metadata") or {}
    released = metadata.get("econkit") or {}
    outputs = [output for output in raw.get("outputs") or [] if isinstance(output, dict)]
    bundles = [*(raw.get("attachments") or {}).items(), *(("", o.get("data")) for o in outputs)]
    count = raw.get("execution_count")

    def attach(found: re.Match[str]) -> str:
        name = _inline_name(found[2])
        bundles.append((name, {found[1]: found[2]}))
        return f"attachment:{name}"

    if raw["cell_type"] == "markdown":
        source = INLINE_PHOTOGRAPH.sub(attach, source)
    return Cell(
        kind=str(raw["cell_type"]),
        source=writable(source),
        tag=writable(str((metadata.get("nbgrader") or {}).get("grade_id") or "")),
        id=str(raw.get("id") or metadata.get("id") or ""),  # Colab keeps it in the metadata
        pictures=tuple(
            Picture(writable(name), media_type, "".join(content))
            for name, bundle in bundles
            for media_type, content in (bundle or {}).items()
            if name or media_type.startswith("image/")
        ),
        asked=str(released.get("asked", "")),
        asks=writable(str(released.get("asks", ""))),
        count=count if isinstance(count, int) else 0,
        failed=any(output.get("output_type") == "error" for output in outputs),
        released=tuple(
            Cell(str(one["kind"]), str(one["source"]), str(one["tag"]))
            for one in released.get("cells", [])
        ),
    )


def _inline_name(content: str) -> str:
    return f"pasted-{sha256(content.encode(errors='replace')).hexdigest()[:12]}"


def writable(text: str) -> str:
    """The text without the characters that a UTF-8 file or a spreadsheet cannot hold."""
    return re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "", text)


def without_addresses(text: str) -> str:
    """Colab's copy of a notebook has the same words, but other addresses in links and pictures."""
    return re.sub(r"""(\]\(|\bsrc=["'])[^\s()"']+""", r"\1", text)


def normal_id(typed: str) -> str:
    """An ID without spaces, invisible characters or capitals. Leading zeros stay."""
    characters = unicodedata.normalize("NFKC", typed).casefold()
    return "".join(c for c in characters if c.isprintable() and not c.isspace())


def typed_ids(cells: Sequence[Cell]) -> list[str]:
    """Every different ID that the notebook gives."""
    lines = (
        line for cell in cells if cell.kind == "code" for line in ID_LINE.finditer(cell.source)
    )
    return sorted({normal_id(line[1] or line[2] or "") for line in lines} - {""})


def with_id(source: str, student_id: str) -> str:
    return ID_LINE.sub(lambda _: f"STUDENT_ID = {student_id!r}", source)


def assigns(cell: Cell, name: str) -> bool:
    """Whether the cell seems to set `name`. It may not be valid Python, so this is by text."""
    if cell.kind != "code" or name not in cell.source:
        return False
    pattern = rf"\b(def|as|import) +{name}\b|\b{name}\b[^=\n(]{{0,200}}=(?!=)"
    return re.search(pattern, cell.source) is not None


def statements(source: str) -> list[ast.stmt]:
    """A cell's top-level statements, without Jupyter's own commands. Empty if not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(MAGIC.sub(r"\1pass", source)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def opening(source: str) -> str:
    """A cell's first words, by which a message points to it."""
    return " ".join(source.split())[:80]


def called(call: ast.Call) -> str:
    """The "read" of `read(...)` or `ek.read(...)`."""
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def variables_set(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that the statements assign to. Imports and definitions are left out."""
    names = (part for node in nodes for part in ast.walk(node) if isinstance(part, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def shown_attachments(cell: Cell) -> dict[str, dict[str, str]]:
    """The pictures that this very cell holds and shows. Another cell's may have the same name."""
    shown: dict[str, dict[str, str]] = {}
    for picture in cell.pictures:
        link = rf"""attachment:{re.escape(picture.name)}(?![^\s)"'>])"""
        if picture.name and any(
            re.search(link, text) for text in (cell.source, unquote(cell.source))
        ):
            shown.setdefault(picture.name, {})[picture.media_type] = picture.content
    return shown
