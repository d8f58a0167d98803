"""From a student's cells to points."""

import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from econkit.coursework.authoring.keys import keys_for
from econkit.coursework.authoring.master import read_master
from econkit.coursework.marks.judging.scoring import ROUNDED, prepare, score
from econkit.coursework.notebook import Cell, parse, typed_ids
from econkit.coursework.running.capture import decode, encode
from econkit.coursework.running.records import Report
from tests.coursework.classroom import KEYS, Work, master_cells, write_master


def attempt_at(master_path, work, secret="secret"):
    master = read_master(master_path)
    return prepare(master, parse(bytes(work)).cells, "42", keys_for(master, "42"), secret)


@pytest.fixture
def work(handout):
    return Work(handout, "42")


@pytest.mark.parametrize(
    ("variance", "error", "points"),
    [
        ("x.var()", "np.sqrt(variance / T)", (0, 2)),
        ("x.var()", "x.std(ddof=1) / np.sqrt(T)", (0, 2)),
        ("x.var()", "variance / T", (0, 0)),
        ("x.var(ddof=1)", "x.std() / np.sqrt(T)", (2, 0)),
        ("x.var(ddof=1) * 1.002", "np.sqrt(variance / T)", (0, 2)),
        ("float(f'{x.var(ddof=1):.5g}')", "np.sqrt(variance / T)", (2, 2)),
        ("round(x.var(ddof=1), 1)", "np.sqrt(variance / T)", (0, 2)),
        ("round(x.var(ddof=1), 1) + 0.25", "np.sqrt(variance / T)", (0, 2)),
        ("round(x.var(ddof=1), -3)", "np.sqrt(variance / T)", (0, 0)),
    ],
)
def test_an_earlier_answer_is_followed_through(mark, work, variance, error, points):
    work.write("variance", f"variance = {variance}").write("error", f"error = {error}")
    parts = mark(work)
    assert (parts["variance"].points, parts["error"].points) == points


def test_a_mistake_is_followed_through_a_chain_and_from_a_function(mark, tmp_path, work):
    keys = KEYS.replace(
        "def _():\n    return Number(x.mean(),", 'def _():\n    return Number(1, {"No.": 2},'
    )
    keys = keys.replace(
        "def _():\n    return Number(x.var(ddof=1),",
        "def _(centre):\n    return Number(10 * centre,",
    )
    keys = keys.replace(
        'def _():\n    return Choice("b", {"a": "More data do not add noise.", "b": "Yes."})',
        "def _(spread):\n    return Number(spread(x))",
    )
    work.write("centre", "centre = 2").write("variance", "variance = 20")
    work.write("spread", "spread = max").write("larger", "larger = spread(x)")
    parts = mark(work, write_master(tmp_path / "quiz.ipynb", master_cells(keys)))
    assert [part.points for part in parts.values()] == [0, 2, 2, 0, 1, None]


def test_a_tolerance_that_the_instructor_chose_is_kept(mark, tmp_path, work):
    keys = KEYS.replace("Number(x.mean(),", "Number(x.mean(), tolerance=0.005,")
    master = write_master(tmp_path / "quiz.ipynb", master_cells(keys))
    assert mark(work.write("centre", "centre = x.mean() * 1.004"), master)["centre"].points == 1


def test_later_answers_may_build_on_one_within_its_tolerance(mark, tmp_path, work):
    keys = KEYS.replace("Number(x.var(ddof=1),", "Number(x.var(ddof=1), tolerance=0.01,")
    master = write_master(tmp_path / "quiz.ipynb", master_cells(keys))
    parts = mark(work.write("variance", "variance = x.var(ddof=1) * 1.005"), master)
    assert (parts["variance"].points, parts["error"].points) == (2, 2)


@pytest.mark.parametrize(
    ("key", "pick"),
    [
        ("(x.mean(), x[:2])", "variance[1][0]"),
        ("pd.Series(x[:2], ['a', 'b'])", "variance['a']"),
        ("x[:2, None]", "variance[0, 0]"),
    ],
)
def test_rounding_is_named_and_costs_once_in_any_shape(mark, tmp_path, work, key, pick):
    keys = KEYS.replace("Number(x.var(ddof=1),", f"Number({key},") + "\nimport pandas as pd"
    keys = keys.replace("np.sqrt(variance / T)", f"3 * {pick}")
    answer = "(x.mean(), x[:2].round(1))" if key[0] == "(" else "x[:2].round(1)"
    work.write("variance", f"variance = {answer}").write("error", "error = 3 * x[0].round(1)")
    parts = mark(work, write_master(tmp_path / "quiz.ipynb", master_cells(keys)))
    assert (parts["variance"].mistake, parts["error"].points) == (ROUNDED, 2)


def test_rounding_is_not_taken_for_a_mistake_that_lands_beside_it(mark, tmp_path, work):
    keys = KEYS.replace(": x.var()}", ": round(x.var(ddof=1), 1) * 1.00005}")
    work.write("variance", "variance = round(x.var(ddof=1), 1)")
    parts = mark(work, write_master(tmp_path / "quiz.ipynb", master_cells(keys)))
    assert parts["variance"].mistake == ROUNDED


def test_inputs_depend_on_the_secret_alone(master_path, work):
    first, again, other = (attempt_at(master_path, work, secret).job() for secret in "aab")
    assert first == again
    assert first.calls != other.calls


def test_a_function_may_change_its_arguments(mark, work):
    work.write("spread", "def spread(v):\n    v -= v.min()\n    return v.max()")
    assert mark(work)["spread"].points == 2


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["array", "series", "index", "tuple", "other", "dict"]), inner
        )
    ),
)


@given(st.sampled_from(["values", "called", "fault"]), JSON)
def test_no_report_stops_the_scoring_or_earns_a_point(master_path, handout, field, junk):
    attempt = attempt_at(master_path, Work(handout, "42"))
    answers = {name: {"values": [junk]} | {field: junk} for name in ("centre", "spread")}
    outcome = {"statements": [], "fault": None, "answers": answers}
    outcomes = [outcome | {"step": step} for step in range(len(attempt.readings[0]))]
    assert Report.read(json.dumps(junk), attempt.job()) is None
    if report := Report.read(json.dumps(outcomes), attempt.job()):
        assert not any(part.points for part in score(attempt, [report]).values())


def test_values_survive_the_trip_as_json():
    frame = pd.DataFrame({"a": [1, 2], "b": [0.1, np.nan], "c": ["x", "y"]}, index=[5, 3])
    sent = (frame, frame["b"], np.eye(2) / 3, {"n": [np.int64(2), ...]}, Fraction(1, 4))
    table, column, matrix, *rest = decode(json.loads(json.dumps(encode(sent))))
    pd.testing.assert_frame_equal(table, frame)
    pd.testing.assert_series_equal(column, frame["b"], check_names=False)
    assert (matrix == np.eye(2) / 3).all()
    assert rest == [{"n": [2, ...]}, 0.25]


@pytest.mark.parametrize(
    ("line", "ids"),
    [
        ('STUDENT_ID = ""  # as in "0123"', []),
        ("STUDENT_ID='Ab 012'", ["ab012"]),
        ("STUDENT_ID = “012”", ["012"]),
        ("STUDENT_ID = 012  # mine", ["012"]),
        ('STUDENT_ID = "０１２"', ["012"]),
        ('STUDENT_ID = "1"\nSTUDENT_ID = STUDENT_ID.strip()', ["1"]),
        ('# STUDENT_ID = "1"\nSTUDENT_ID = "2"\nSTUDENT_ID = "3"', ["2", "3"]),
    ],
)
def test_the_id_is_read_as_students_type_it(line, ids):
    assert typed_ids([Cell("code", line)]) == ids
