"""A beginner's slip gets their own line, and words that they can act on."""

import nbformat
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbclient import NotebookClient

import econkit as ek
from econkit.exercises import Function, Number
from econkit.exercises.unreadable import explain_unreadable

SLOPES = Function(
    lambda X, y: np.linalg.solve(X.T @ X, X.T @ y),
    lambda rng: (rng.normal(size=(9, 3)), rng.normal(size=9)),
)
OTHER_Y = np.ones(526)
SCALE = 2.0


def labelled(X, y):
    return pd.Series([1.0, 2.0], index=["Intercept", "educ"])


def by_position(X, y):
    b = labelled(X, y)
    return b[1]


def no_transpose(X, y):
    return np.linalg.inv(X @ X) @ X.T @ y


def star_for_at(X, y):
    return X.T * X


def caret(X, y):
    return y ^ 2


def outside_data(X, y):
    return np.linalg.solve(X.T @ X, X.T @ OTHER_Y)


def misspelt(X, y):
    inverse = np.linalg.inv(X.T @ X)
    return invers @ X.T @ inverse  # noqa: F821


def in_a_helper(X, y):
    return caret(X, y) + 1


@pytest.mark.parametrize(
    ("function", "line", "words"),
    [
        (by_position, "return b[1]", ["b is a pandas Series", "b.iloc["]),
        (no_transpose, "inv(X @ X)", ["do not multiply", "X is 9 × 3, and X is 9 × 3"]),
        (star_for_at, "X.T * X", ["X.T is 3 × 9, and X is 9 × 3", "@"]),
        (caret, "y ^ 2", ["^ is not a power"]),
        (in_a_helper, "y ^ 2", ["^ is not a power"]),
        (outside_data, "OTHER_Y", ["a vector of 526", "takes OTHER_Y from outside"]),
        (misspelt, "invers @", ["Did you mean 'inverse'?"]),
        (lambda X, y: pd.DataFrame(X)[:, 1], "[:, 1]", ["DataFrame", ".iloc["]),
        (lambda X, y: X["educ"], 'X["educ"]', ["numpy array, 9 × 3", "by position"]),
        (lambda X, y: X.iloc[0], "X.iloc", ["X is a numpy array"]),
        (lambda X, y: X(y - 1), "X(y - 1)", ["X is not a function"]),
        (lambda X, y: np.linalg.inv(X), "inv(X)", ["LinAlgError", "X is 9 × 3"]),
        (lambda X, y: X.dot(y), "X.dot(y)", ["X is 9 × 3, and y is a vector of 9"]),
        (lambda X, y: len(y) @ y, "len(y) @ y", ["a single number"]),
        (lambda X, y: pd.Series([1, 2]) @ labelled(X, y), "@ labelled", [".to_numpy()"]),
        (lambda X, y: len(y) / 0, "/ 0", ["ZeroDivisionError"]),
        (lambda X: X, "", ["could not be called", "Keep the arguments"]),
    ],
)
def test_an_error_in_a_function_shows_the_line_and_the_cause(function, line, words):
    feedback = SLOPES.judge(function)
    assert feedback.correct is False
    assert line in feedback.line and line in repr(feedback)
    assert [word for word in words if word not in feedback.message] == []


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda X, y: SLOPES.value(X, y) * (len(y) ^ 2), "^ is not a power"),
        (lambda X, y: np.array([SCALE * b for b in X.T @ y]), "takes SCALE from outside"),
        (lambda X, y: np.linalg.lstsq(X, y), "4 separate results"),
        (lambda X, y: SLOPES.value(X, y).round(3), "Round nothing"),
        (lambda X, y: SLOPES.value(X, y)[::-1], "wrong order"),
        (lambda X, y: SLOPES.value(X, y) * [1, -1, 1], "second part, which has the right size"),
        (lambda X, y: (..., 1.0, 2.0), "first part that is still the ..."),
    ],
)
def test_a_wrong_result_is_explained(function, words):
    feedback = SLOPES.judge(function)
    assert feedback.correct is False
    assert words in feedback.message


def half_done(X, y):
    inverse = ...
    return inverse @ X.T @ y


def test_a_function_with_a_blank_left_is_untried():
    assert SLOPES.judge(half_done).correct is None


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((np.arange(3), np.eye(2), 7.5), "wrong order"),
        ((np.eye(2), np.arange(3), 9), "except in its third part, which does not match"),
        ((np.eye(2), np.arange(4), 7.5), "second part, which is 4 numbers, and the question asks"),
        ((np.eye(2) + 1, np.arange(3), 9), "first and third parts"),
        ((np.eye(2) + 1, np.ones(3), 9), "any of its 3 parts"),
        ((np.eye(2), "three", 7.5), "second part that is text"),
        ((np.eye(2), 7.5), "2 separate results, and the question asks for 3 parts"),
    ],
)
def test_an_answer_of_several_parts_says_which_is_wrong(answer, words):
    assert words in Number((np.eye(2), np.arange(3), 7.5)).judge(answer).message


def test_a_transposed_matrix_is_noticed():
    key = np.arange(6).reshape(2, 3)
    assert "transpose" in Number(key).judge(key.T).message


@given(st.floats(1e-6, 1e6), st.floats(1.006, 1.04))
def test_rounding_is_blamed_only_when_it_could_explain_the_gap(value, factor):
    question = Number(value * np.pi)
    assert "Round" not in question.judge(question.value * factor).message
    rounded = question.judge(float(f"{question.value:.2g}"))
    assert rounded.correct or "Round nothing" in rounded.message


def test_a_slip_in_an_answer_cell_is_explained_under_its_traceback():
    sources = [
        'import econkit as ek\nek.check("0.1", ...)',
        'power = 3.0^4\nek.check("0.1", power)',
        "3.0^4",
        'def variance(x):\n    return x.sum() / N\nek.check("0.2", variance)',
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, kernel_name="python3", allow_errors=True).execute()
    _, answer, other, function = (cell.outputs for cell in notebook.cells)
    assert [output.output_type for output in answer] == ["error", "display_data"]
    assert "^ is not a power" in answer[1].data["text/plain"]
    assert [output.output_type for output in other] == ["error"]
    assert function[0].data["text/plain"].endswith("return x.sum() / N")


def test_the_students_line_is_shown_as_text():
    assert "&lt;b&gt;" in ek.check("0.2", lambda x: x["<b>"])._repr_html_()


@pytest.mark.parametrize(
    ("function", "words", "not_words"),
    [
        (lambda X, y: inv(X.T @ X), "Write np.linalg.inv.", "arguments"),  # noqa: F821
        (lambda X, y: ln(y), "Write np.log.", "Did you mean"),  # noqa: F821
        (lambda X, y: np.ln(y), "Write np.log.", "Did you mean"),
        (lambda X, y: Sqrt(y), "Write np.sqrt.", "Did you mean"),  # noqa: F821
        (lambda X, y: e ^ y, "np.exp(x)", "Did you mean"),  # noqa: F821
        (lambda X, y: e @ e, "Work it out", "np.e"),  # noqa: F821
        (lambda X, y: sum(e**2), "residuals", "Did you mean"),  # noqa: F821
        (lambda X, y: labelled(X, y)[educ], 'marks: "educ"', "Work it out"),  # noqa: F821
        (lambda X, y: y[t], "Work it out", "quotation"),  # noqa: F821
        (lambda X, y: I - X, "np.eye(T)", "Did you mean"),  # noqa: F821
        (lambda X, y: norm.cdf(y), "stats.norm.cdf", "linalg"),  # noqa: F821
        (lambda X, y: stats.t.cdf(y), "from scipy import stats", "Did you"),  # noqa: F821
        (lambda X, y: (X.T @ X) ^ -1 @ X.T, "np.linalg.inv(A)", "single number"),
        (lambda X, y: y - y.mean, "y.mean is a function", "operand"),
        (lambda X, y: X[not y > 0], "~ for not", "ambiguous"),
        (lambda X, y: sum(0 < y < 1), "(a < y) & (y < b)", "ambiguous"),
        (lambda X, y: (y > 0) and (y < 1), "& for and", "ambiguous"),
        (lambda X, y: np.column_stack(y, y), "np.column_stack([a, b])", "positional"),
        (lambda X, y: np.eye(X.shape), "run np.eye?", "Here"),
        (lambda X, y: ek.ols_matrix(y, X).se, ".params, .bse, .rsquared", "OLSFit"),
        (lambda X, y: y.meen(), "Did you mean 'mean'?", "ndarray"),
        (lambda X, y: np.eye(3) - X, "3 × 3, and X is 9 × 3", "@"),
        (lambda X, y: np.sqrt(-X.T @ X), "np.diag", "Warning"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_advice_names_the_cause_and_no_other(function, words, not_words):
    message = SLOPES.judge(function).message
    assert words in message and not_words not in message


def test_an_outside_variable_is_named_before_the_shapes_that_it_upsets():
    message = SLOPES.judge(outside_data).message
    assert message.index("from outside") < message.index("do not multiply")


@pytest.mark.parametrize(
    ("key", "answer", "words"),
    [
        (2.0, labelled(None, None), "each of Intercept and educ"),
        ((1.0, 2.0), pd.DataFrame(np.ones((5, 2)), columns=["lower", "upper"]), ".loc["),
        (14.4, (14, 4), "with a point"),
        ((1.0, 2.0), (np.ones(2), np.ones(2)), "Each part should be one number"),
        ((1.0, 2.0), {1.0, 2.0}, "curly"),
        (7, np.array([True, False]), ".sum()"),
        (1.86, np.nan, "between 0 and 1"),
    ],
)
def test_an_answer_of_the_wrong_form_is_told_what_to_do(key, answer, words):
    assert words in Number(key).judge(answer).message


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('answer = "b”', "curly"),
        ("answer = (5%, 10 %)  # two", "per cent"),
        ("answer = 81...", "three dots"),
        ("answer = ..81", "three dots"),
        ('answer = ... "b"', "three dots"),
        ("answer = $30", "currency"),
        ("answer = −2 × 3", "minus sign. Delete it, and type - here in the cell. Multiply"),
        ("answer = x²", "x**2"),
        ("fit = ek.ols(wage ~ educ, men)", '"wage ~ educ"'),
        ("answer = 3x  # “30%” of...", "every product"),
        ('answer = f("y ~ x", ..., 7 % 2', "every product"),
    ],
)
def test_an_unreadable_line_is_told_its_own_fault(line, words):
    assert words in explain_unreadable(line)
