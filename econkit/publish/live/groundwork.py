"""Run just that part of a notebook which defines an explorer or an exercise."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from econkit.errors import EconkitError
from econkit.publish.lesson import Block, ExplorerCall, Lesson, WorkedCode


def _statements(source: str) -> list[ast.stmt]:
    """A cell's statements; none if it is not Python."""
    with suppress(SyntaxError):
        return ast.parse(TransformerManager().transform_cell(source)).body
    return []


def _names(statement: ast.stmt) -> set[str]:
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}


def _set_by(statement: ast.stmt) -> set[str]:
    """The names that a statement may set or change."""
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Assign(targets):
            return {name for target in targets for name in _names(ast.Expr(target))}
        case ast.Expr():
            return set()
    nodes = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {node.id for node in nodes if isinstance(node.ctx, ast.Store)}


def groundwork(lesson: Lesson, block: Block, code: str = "") -> list[str]:
    """The statements of `code`, after those above `block` that it needs.

    Imports and exercises' keys are always among them.
    """
    above = takewhile(lambda other: other is not block, lesson.blocks)
    cells = (other.source for other in above if isinstance(other, WorkedCode | ExplorerCall))
    earlier = [statement for cell in cells for statement in _statements(cell)]
    kept = _statements(code)[::-1]
    needed = {name for statement in kept for name in _names(statement)}
    for statement in reversed(earlier):
        decorators = map(ast.unparse, getattr(statement, "decorator_list", []))
        registers = any("exercise(" in decorator for decorator in decorators)
        imports = isinstance(statement, ast.Import | ast.ImportFrom)
        if imports or registers or _set_by(statement) & needed:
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
            value = (eval if is_expression else exec)(code, names)
        except Exception as error:
            raise EconkitError(
                f"In {notebook}, `{code.splitlines()[0]}` fails. {type(error).__name__}: {error}"
            ) from error
    return value
