"""What a master's solutions and keys look like, however they have been spaced or marked up."""

import ast
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from econkit.coursework.authoring.master import HIDDEN
from econkit.coursework.authoring.solutions import MARKER
from econkit.coursework.notebook import Cell, parse, statements
from econkit.errors import EconkitError

# Quotation marks, commas and brackets are left out, since copying and reformatting change them.
TOKEN = re.compile(r"\w+|[-+*/@=]")
WORD = re.compile(r"[^\W\d]\w{2,}")
# Prose is cut wherever a page would show it otherwise than it was typed.
BREAK = re.compile(r"\$\$[^$]*\$\$|\$[^$]*\$|[*`\n]|(?<=[.?!:])\s")
DEFINED = re.compile(r"^(?:def +)?(\w+)(?= *=|\(.*:$)", re.MULTILINE)
SHORTEST_PHRASE = 4  # words
# A passage this long, in characters, is a leak by itself. Shorter ones count only together.
TELLING = 110
MOST_OF_IT = 0.75


@dataclass(frozen=True)
class Excerpt:
    """Text in the form in which it is compared."""

    text: str

    @cached_property
    def words(self) -> set[str]:
        return set(WORD.findall(self.text))

    @cached_property
    def tokens(self) -> str:
        return f" {' '.join(TOKEN.findall(self.text))} "

    def holds(self, piece: "Excerpt") -> bool:
        return piece.words <= self.words and piece.tokens in self.tokens


@dataclass(frozen=True)
class Fingerprint:
    """The lines or phrases of one solution or key. Its `name` is such as "ps1.slope"."""

    name: str
    master: Path
    pieces: tuple[Excerpt, ...]

    @cached_property
    def size(self) -> int:
        return sum(len(piece.tokens) for piece in self.pieces)

    def found_in(self, text: Excerpt) -> str:
        """The longest piece that the text has, if it has enough to give the answer away."""
        found = {piece.text: len(piece.tokens) for piece in self.pieces if text.holds(piece)}
        sizes = found.values()
        is_leak = found and (sum(sizes) >= MOST_OF_IT * self.size or max(sizes) >= TELLING)
        return max(found, key=len) if is_leak else ""


def is_secret(cell: Cell) -> bool:
    return bool(MARKER.search(cell.source) or HIDDEN.search(cell.source))


def masters_in(place: Path) -> Iterator[tuple[Path, list[Cell]]]:
    """Every notebook with a solution or a key, whether or not git ignores it."""
    paths = [place] if place.is_file() else []
    for parent, folders, files in os.walk(place):
        is_environment = "pyvenv.cfg" in files or "conda-meta" in folders
        folders[:] = [] if is_environment else sorted(f for f in folders if f[0] != ".")
        paths += [Path(parent, file) for file in sorted(files) if file.endswith(".ipynb")]
    for path in paths:
        with suppress(OSError, EconkitError):
            if any(map(is_secret, cells := parse(path.read_bytes()).cells)):
                yield path, cells


def fingerprints(master: Path, cells: list[Cell]) -> Iterator[Fingerprint]:
    """What the handout itself shows is no part of any."""
    shown = Excerpt("\n".join(_after("END", c) for c in cells if not HIDDEN.search(c.source)))
    for name, texts in _secrets(cells):
        pieces = (Excerpt(text.strip()) for text in dict.fromkeys(texts) if TOKEN.search(text))
        if hidden := tuple(piece for piece in pieces if not shown.holds(piece)):
            yield Fingerprint(f"{master.stem}.{name}", master, hidden)


def _secrets(cells: list[Cell]) -> Iterator[tuple[str, Iterable[str]]]:
    for number, cell in enumerate(cells, start=1):
        if HIDDEN.search(cell.source):
            yield from _keys(cell)
        elif solution := _after("BEGIN", cell):
            name = cell.tag or [f"cell{number}", *DEFINED.findall(cell.source)][-1]
            yield name, _lines(solution) if cell.kind == "code" else _phrases(solution)


def _after(marker: str, cell: Cell) -> str:
    """The text that follows each such marker. In a draft they need not come in pairs."""
    parts = ["", "END", *MARKER.split(cell.source)]
    pairs = zip(parts[1::3], parts[2::3], strict=True)
    return "\n".join(text for word, text in pairs if word.upper() == marker)


def _keys(cell: Cell) -> Iterator[tuple[str, Iterable[str]]]:
    """A key gives itself away by its code or by its rubric."""
    for node in statements(cell.source):
        if not isinstance(node, ast.FunctionDef):
            continue
        labels = [text for decorator in node.decorator_list for text in _texts(decorator)]
        name = next(iter(labels), node.name)
        yield name, _lines(ast.get_source_segment(cell.source, node) or "")
        for call in ast.walk(node):
            if isinstance(call, ast.Call) and ast.unparse(call.func).endswith("Written"):
                yield name, _phrases("\n".join(_texts(call)))


def _texts(node: ast.AST) -> list[str]:
    values = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
    return [value for value in values if isinstance(value, str)]


def _lines(code: str) -> list[str]:
    lines = (re.sub(r"(^|\s)#.*", "", line) for line in code.splitlines())
    return [line for line in lines if not line.strip().startswith(("import ", "from ", "def _("))]


def _phrases(prose: str) -> list[str]:
    return [part for part in BREAK.split(prose) if len(part.split()) >= SHORTEST_PHRASE]
