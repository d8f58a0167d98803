"""Run just that part of a notebook which defines an explorer or an exercise."""

import ast
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from io import StringIO
from itertools import takewhile
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from econkit.errors import EconkitError
from econkit.publish.lesson import Block, ExplorerCall, Lesson, WorkedCode

ONLY_ADDED = "It runs as it would for students, with only the files that course.toml has under add."


def _statements(source: str) -> list[ast.stmt]:
    """A cell's statements; none if it is not Python."""
    with suppress(SyntaxError):
        return ast.parse(TransformerManager().transform_cell(source)).body
    return []


def _names(code: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(code) if isinstance(node, ast.Name)}


def _changed_by(statement: ast.stmt) -> set[str]:
    """The names that a statement may set, or change in place."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    changed = set()
    for node in ast.walk(statement):
        match node:
            case ast.Expr(ast.Call(ast.Attribute(owner))):  # as in rows.append(row)
                changed |= _names(owner)
            case ast.expr() if isinstance(getattr(node, "ctx", None), ast.Store):
                changed |= _names(node)
    return changed


def _always_runs(statement: ast.stmt) -> bool:
    decorators = map(ast.unparse, getattr(statement, "decorator_list", []))
    return (
        any(isinstance(node, ast.Import | ast.ImportFrom) for node in ast.walk(statement))
        or ast.unparse(statement).startswith("sys.path.")
        or any("exercise(" in decorator for decorator in decorators)
    )


def groundwork(lesson: Lesson, block: Block, code: str = "") -> list[str]:
    """The statements of `code`, after those above `block` that it needs.

    Imports and exercises' keys are always among them.
    """
    above = takewhile(lambda other: other is not block, lesson.blocks)
    cells = (other.source for other in above if isinstance(other, WorkedCode | ExplorerCall))
    earlier = [statement for cell in cells for statement in _statements(cell)]
    kept = _statements(code)[::-1]
    needed = {name for statement in kept for name in _names(statement)}
    # A call such as ek.plot.fit(...) shows something, and changes nothing in its module.
    aliases = (node for one in earlier for node in ast.walk(one) if isinstance(node, ast.alias))
    modules = {alias.asname or alias.name for alias in aliases}
    for statement in reversed(earlier):
        changed = _changed_by(statement) - (modules if isinstance(statement, ast.Expr) else set())
        if _always_runs(statement) or changed & needed:
            kept.append(statement)
            needed |= _names(statement)
    return [ast.unparse(statement) for statement in reversed(kept)]


def run(program: Sequence[str], notebook: str) -> Any:
    """The value of the last statement, if it has one."""
    names: dict[str, Any] = {"__name__": "__main__"}
    value = None
    for code in program:
        is_expression = isinstance(ast.parse(code).body[0], ast.Expr)
        try:
            with redirect_stdout(StringIO()):  # what a cell prints is no news of the build
                value = (eval if is_expression else exec)(code, names)
        except Exception as error:
            fault = f"`{code.splitlines()[0]}` fails. {type(error).__name__}: {error}"
            raise EconkitError(f"In {notebook}, {fault}\n{ONLY_ADDED}") from error
    return value
