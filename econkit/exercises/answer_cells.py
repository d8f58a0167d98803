"""Answer cells: which exercise one checks, its code, and plain words when it stops early."""

import ast
import os
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from econkit.exercises.feedback import Feedback
from econkit.exercises.reading import left_over
from econkit.exercises.slips import CARET, last_step_in, line_at, line_with_caret, plain_words
from econkit.exercises.unreadable import explain_unreadable
from econkit.startup import BEING_MARKED

CHECK = re.compile(r"""^[^#\n]*\bek\.check\(\s*["']([^"']+)["']""", re.MULTILINE)
# A handout begins each answer cell with its points, and most import econkit.coursework before that.
OF_A_PROBLEM_SET = re.compile(
    r"\A# [\d.]+ points?$|^(from|import) econkit\.coursework\b", re.MULTILINE
)
BUILT_ON = re.compile(r"(\w+) \(question (\w+)\)")


def labels_in(source: str) -> list[str]:
    return [label.strip() for label in CHECK.findall(source)]


@dataclass
class Notebook:
    """The student's variables, and the cell that is running if it has just one check."""

    names: dict[str, Any]
    cell: ast.Module | None = None
    is_problem_set: bool = False

    def before_cell(self, info: Any) -> None:
        self.cell = None
        if len(labels_in(info.raw_cell)) == 1:
            with suppress(SyntaxError, ValueError):
                self.cell = ast.parse(info.raw_cell)

    def keeps_a_print(self) -> bool:
        """Whether the cell has a line such as `answer = print(81)`, which sets it to None."""
        for statement in self.cell.body if self.cell else []:
            match statement:
                case ast.Assign(_, ast.Call(ast.Name("print"))):
                    return True
        return False

    def after_cell(self, result: Any) -> None:
        """Follow a usual slip with advice: in an exercise, or in any cell of a problem set."""
        from IPython.display import display

        source = result.info.raw_cell if result else ""
        if OF_A_PROBLEM_SET.search(source) and BEING_MARKED not in os.environ:
            self.is_problem_set = True
        is_exercise = bool(labels_in(source))
        if not (source and (is_exercise or self.is_problem_set)):
            return
        advice = None
        if isinstance(error := result.error_before_exec, SyntaxError):
            line = (error.text or "").strip()
            words = explain_unreadable(line, isinstance(error, IndentationError), source)
            advice = Feedback(False, words, line=line)
        elif error := result.error_in_exec:
            advice = self._on_error(error, source)
        elif not is_exercise and (line := line_with_caret(source)):  # no check will catch it
            advice = Feedback(False, CARET, line=line)
        if advice is not None:
            display(advice)

    def _on_error(self, error: BaseException, source: str) -> Feedback | None:
        place = last_step_in(self.names, error)
        if not (place and (advice := plain_words(place, error))):
            return None
        if isinstance(error, NameError) and (question := _question_of(error.name, source)):
            advice = f"{error.name} is your answer to question {question}. Run that cell first."
        earlier = left_over(self.cell, self.names) if self.cell else ""
        return Feedback(False, f"{advice} {earlier}".strip(), line=line_at(place))


def _question_of(name: str | None, source: str) -> str:
    """The 1 of "# Builds on your slope (question 1).", if the name is slope."""
    return next((number for answer, number in BUILT_ON.findall(source) if answer == name), "")


def watch_notebook() -> Notebook:
    """Follow the cells as they run. Outside a notebook there is never a cell."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if not shell:
        return Notebook({})
    notebook = Notebook(shell.user_global_ns)
    shell.events.register("pre_run_cell", notebook.before_cell)
    shell.events.register("post_run_cell", notebook.after_cell)
    return notebook
