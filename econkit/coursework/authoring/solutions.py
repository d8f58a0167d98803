"""The solution markers in a master's cell, and what is left of the cell without its solutions."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from textwrap import dedent

from econkit.coursework.notebook import Cell, assigns, statements

MARKER = re.compile(r"^([ \t]*)(?:#+|=+) *(BEGIN|END)[ _]*SOLUTION\b.*$", re.MULTILINE | re.I)


def outside_solutions(cell: Cell) -> str:
    """The text of a written answer's cell that is not the model answer."""
    return "\n\n".join(text.strip() for text, _, _ in _pieces(cell.source) if text.strip())


def solutions_in(cell: Cell) -> list[str]:
    """The solutions that are not within a function or a loop."""
    return [text for _, indent, text in _pieces(cell.source) if text and not indent]


def without_solutions(cell: Cell, is_output: bool) -> str:
    """Each solution gives way to a `...` to fill in, so that the untouched cell runs."""
    kept = ""
    for text, indent, solution in _pieces(cell.source):
        kept += text
        if solution is not None:
            kept += "..." if is_output and not indent else indent + _blank(cell, indent, solution)
    return kept.strip()


def _pieces(source: str) -> Iterator[tuple[str, str, str | None]]:
    """Each solution with the text before it and its indent, and then the text after the last."""
    markers, start = list(MARKER.finditer(source)), 0
    for begin, end in zip(markers[::2], markers[1::2], strict=True):
        yield source[start : begin.start()], begin[1], source[begin.end() : end.start()]
        start = end.end()
    yield source[start:], "", None


def _blank(cell: Cell, indent: str, solution: str) -> str:
    """Built from names alone, so that no text of the solution can come along."""
    for node in statements(dedent(solution)):
        if isinstance(node, ast.FunctionDef) and node.name == cell.tag:
            result = f" -> {ast.unparse(node.returns)}" if node.returns else ""
            return f"def {cell.tag}({ast.unparse(node.args)}){result}:\n{indent}    return ..."
    if assigns(replace(cell, source=solution), cell.tag) and not indent:
        return f"{cell.tag} = ..."
    if re.search(rf"^{indent}return\b", solution, re.MULTILINE):
        return "return ..."
    if last := re.findall(rf"^{indent}(\w+) *=(?!=)", solution, re.MULTILINE):
        return f"{last[-1]} = ..."
    return "..."
