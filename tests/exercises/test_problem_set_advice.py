"""A problem set's cells get the advice that an exercise gets, except while they are marked."""

import linecache
from types import SimpleNamespace

import pytest

from econkit.exercises.answer_cells import Notebook
from econkit.startup import BEING_MARKED

SETUP = """\
import numpy as np
import pandas as pd
from econkit.coursework import given

men = pd.DataFrame({"educ": [12, 16, 9]})
x, slope = np.array([12, 16, 9]), ...
"""


@pytest.fixture
def run(monkeypatch, request):
    """Runs a cell as IPython does, and gives the advice that followed it."""
    notebook, shown = Notebook({}), []
    monkeypatch.setattr("IPython.display.display", shown.append)

    def run(source):
        shown.clear()
        file = f"cell{hash((request.node.name, source))}.py"
        monkeypatch.setitem(linecache.cache, file, (0, None, source.splitlines(True), file))
        info = SimpleNamespace(raw_cell=source)
        result = SimpleNamespace(info=info, error_before_exec=None, error_in_exec=None)
        notebook.before_cell(info)
        try:
            exec(compile(source, file, "exec"), notebook.names)
        except SyntaxError as error:
            result.error_before_exec = error
        except Exception as error:
            result.error_in_exec = error
        notebook.after_cell(result)
        return "".join(map(repr, shown))

    return run


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("answer = (x - x.mean())^2", "^ is not a power"),
        ("answer = np.sum(x^2 + 1)", "^ is not a power"),  # no error, and a wrong number
        ("def f(v):\n    return v^-1", "return v^-1"),
        ("answer = ln(x)", "Write np.log."),
        ("answer = men[educ]", 'quotation marks: "educ"'),
        ("answer = b", 'quotation marks: "b"'),
        ("answer = np.sum(  # a) first\n    (x - 1 * x\n)", "opens 2 with ( and closes 1 with )"),
        ("answer = x[0]]", "opens 1 with [ and closes 2 with ]"),
        ("answer = slope * x.mean()", "slope still holds the three dots"),
        ("# Builds on your slope_se (question 4).\nanswer = slope_se", "answer to question 4"),
    ],
)
def test_a_slip_gets_advice_in_any_cell(run, source, words):
    assert run(SETUP) == ""
    advice = run(source)
    assert words in advice
    assert "earlier cell" not in advice  # answers here are meant to build on each other


@pytest.mark.parametrize("source", ["a = ...", "a = x**2  # x^2", "a = (x > 9) ^ (x < 16)", ""])
def test_sound_code_gets_none(run, source):
    run(SETUP)
    assert run(source) == ""


def test_a_problem_set_is_also_known_by_its_points(run):
    assert run("answer = ln(2)") == ""
    assert "np.log" in run("# 2 points\nanswer = ln(2)")


@pytest.mark.parametrize("source", ["a = x^2", "a = ln(x)", "a = (x"])
def test_the_marker_is_shown_none(run, monkeypatch, source):
    monkeypatch.setenv(BEING_MARKED, "1")
    run(SETUP)
    assert run(f"# 1 point\n{source}") == ""
