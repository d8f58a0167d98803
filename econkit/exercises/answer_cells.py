"""Answer cells: which exercise one checks, its code, and plain words when it stops early."""

import ast
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from econkit.exercises.feedback import Feedback
from econkit.exercises.reading import left_over
from econkit.exercises.slips import last_step_in, line_at, plain_words
from econkit.exercises.unreadable import explain_unreadable

CHECK = re.compile(r"""^[^#\n]*\bek\.check\(\s*["']([^"']+)["']""", re.MULTILINE)


def labels_in(source: str) -> list[str]:
    return [label.strip() for label in CHECK.findall(source)]


@dataclass
class Notebook:
    """The student's variables, and the cell that is running if it has just one check."""

    names: dict[str, Any]
    cell: ast.Module | None = None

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
        """Follow the traceback of a usual slip with feedback on it."""
        from IPython.display import display

        if not (result and labels_in(result.info.raw_cell)):
            return
        if isinstance(error := result.error_before_exec, SyntaxError):
            line = (error.text or "").strip()
            words = explain_unreadable(line, badly_indented=isinstance(error, IndentationError))
            display(Feedback(False, words, line=line))
        elif error := result.error_in_exec:
            place = last_step_in(self.names, error)
            if place and (advice := plain_words(place, error)):
                earlier = left_over(self.cell, self.names) if self.cell else ""
                display(Feedback(False, f"{advice} {earlier}".strip(), line=line_at(place)))


def watch_notebook() -> Notebook:
    """Follow the cells as they run. Outside a notebook there is never a cell."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if not shell:
        return Notebook({})
    notebook = Notebook(shell.user_global_ns)
    shell.events.register("pre_run_cell", notebook.before_cell)
    shell.events.register("post_run_cell", notebook.after_cell)
    return notebook
