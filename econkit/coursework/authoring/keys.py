"""Work out one student's keys, by running the master's given and hidden cells with their ID.

This happens in the marker's own process. No code of the student's runs here.
"""

import ast
import io
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass, replace
from functools import lru_cache
from inspect import signature
from types import CodeType
from typing import Any

from econkit.coursework.authoring.master import Master
from econkit.coursework.authoring.solutions import MARKER
from econkit.coursework.notebook import MAGIC, Cell, opening, with_id
from econkit.errors import EconkitError, MissingFile, did_you_mean
from econkit.exercises import Number, Question, Written

Builder = Callable[..., Question]

# Within the 0.5% that practice allows, two students' numbers would often agree by chance.
GRADED_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Key:
    """`needs` names the earlier answers that the question builds on. `week` teaches it."""

    points: float
    builder: Builder
    needs: tuple[str, ...]
    week: int | None = None

    def question(self, earlier: Mapping[str, Any]) -> Question:
        question = self.builder(*(earlier[name] for name in self.needs))
        # `is` tells the default from the same number chosen on purpose.
        if isinstance(question, Number) and question.tolerance is Number.tolerance:
            return replace(question, tolerance=GRADED_TOLERANCE)
        return question


@dataclass(frozen=True)
class Keys:
    """One student's keys, and the questions as they stand when every earlier answer is right.

    The `outputs` are those that a person marks from what their code shows.
    """

    keys: dict[str, Key]
    questions: dict[str, Question]
    outputs: list[str]


def key(name: str, points: float, week: int | None = None) -> Callable[[Builder], Builder]:
    """Declare the key of the answer `name`, on a function that returns its question.

    The function's parameters name earlier answers. It is called with the right values and, for a
    student who made a known mistake, with the mistaken ones, so that the mistake costs marks once.
    `week` is the week that teaches the question, which reports give beside its mistakes.
    """
    if not (isinstance(name, str) and isinstance(points, int | float) and 0 <= points < 1e6):
        raise EconkitError('Give a name and 0 or more points, as in @key("slope", points=2).')
    if week is not None and (type(week) is not int or week < 0):
        raise EconkitError(f"The week of {name!r} must be one whole number, as in week=3.")

    def register(builder: Builder) -> Builder:
        declared = builder.__globals__.setdefault("__keys__", [])
        declared.append((name, Key(points, builder, tuple(signature(builder).parameters), week)))
        return builder

    return register


def keys_for(master: Master, student_id: str) -> Keys:
    namespace: dict[str, Any] = {"__name__": "master", "display": print}
    given = [cell for cell in master.cells if cell.tag not in master.answers]
    with redirect_stdout(io.StringIO()), chdir(master.data.folder):
        for cell in given + master.hidden:
            if cell.kind != "code":
                continue
            try:
                code, reads = _compile(with_id(cell.source, student_id))
                if cell in master.hidden or reads.isdisjoint(master.answers):
                    exec(code, namespace)
            except Exception as error:
                start = opening(cell.source)
                raise _failure(f"The cell that starts {start!r}", student_id, error) from error
        keys = _in_order(master, namespace.get("__keys__", []))
        questions = _questions(master, keys, student_id)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    namespace.pop("__keys__")
    by_hand = (name for name, question in questions.items() if isinstance(question, Written))
    return Keys(keys, questions, [name for name in by_hand if master.answers[name].kind == "code"])


@lru_cache(maxsize=256)
def _compile(source: str) -> tuple[CodeType, frozenset[str]]:
    """A cell's code, and the names that it reads without setting them."""
    tree = ast.parse(MAGIC.sub(r"\1pass", source))
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    local = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    local |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    return compile(tree, "<master>", "exec"), frozenset(node.id for node in names) - local


def _in_order(master: Master, declared: list[tuple[str, Key]]) -> dict[str, Key]:
    names = [name for name, _ in declared]
    for name in names:
        if name not in master.answers:
            raise EconkitError(
                f"The key {name!r} has no answer cell. Write its solution after the line "
                f"### BEGIN SOLUTION {name}.{did_you_mean(name, master.answers)}"
            )
    for name in master.answers:
        if names.count(name) != 1:
            raise EconkitError(f'The answer {name!r} needs exactly one @key("{name}", points=...).')
    return {name: dict(declared)[name] for name in master.answers}


def _questions(master: Master, keys: dict[str, Key], student_id: str) -> dict[str, Question]:
    questions, right = {}, dict[str, Any]()
    for name, entry in keys.items():
        if unknown := [need for need in entry.needs if need not in right]:
            raise EconkitError(
                f"The key {name!r} takes {unknown[0]!r}, which is not an earlier answer."
            )
        try:
            question = entry.question(right)
        except Exception as error:
            raise _failure(f"The key {name!r}", student_id, error) from error
        if not isinstance(question, Question):
            raise EconkitError(
                f"The key {name!r} must return a Number, Choice, Function or Written."
            )
        if not isinstance(question, Written):
            _check_cell(master.answers[name])
            right[name] = question.value
        questions[name] = question
    return questions


def _check_cell(cell: Cell) -> None:
    if cell.kind != "code":
        raise EconkitError(
            f"The cell of {cell.tag!r} is of the wrong kind: only a Written answer can be Markdown."
        )
    if not re.search(rf"\b{cell.tag}\b", MARKER.sub("", cell.source)):
        start = opening(MARKER.sub("", cell.source))
        raise EconkitError(
            f"The key {cell.tag!r} has no answer cell that sets {cell.tag}. If it is for the one "
            f"that starts {start!r}, give the variable and the key the same name."
        )


def _failure(subject: str, student_id: str, error: Exception) -> EconkitError:
    advice = "Correct the master."
    if isinstance(error, NameError):
        advice = "Solution cells are not run for keys: take an earlier answer as a parameter."
    if isinstance(error, MissingFile | FileNotFoundError):
        advice = "Keep the data files in the master's folder."
    return EconkitError(
        f"{subject} fails for the ID {student_id!r} with {type(error).__name__}: {error}. {advice}"
    )
