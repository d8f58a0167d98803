"""The students' self-check reads a notebook as the marker does."""

import json
import re
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbclient import NotebookClient

from econkit.coursework import review
from econkit.coursework.authoring import checklist
from tests.coursework.classroom import RIGHT, SETUP, Work
from tests.coursework.desk import lost


@pytest.fixture
def work(handout):
    return Work(handout, "42")


@pytest.fixture
def check(runner, tmp_path, monkeypatch, capsys):
    """What the last cell prints for a saved notebook."""
    runner.start()
    monkeypatch.setattr(checklist, "Runner", lambda **_: runner)
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "quiz.ipynb"))

    def check(notebook):
        (tmp_path / "quiz.ipynb").write_text(json.dumps(notebook))
        exec(notebook["cells"][-1]["source"], {})
        return capsys.readouterr().out

    return check


def listed(output):
    return set(re.findall(r"^  (\w+) ", output, re.MULTILINE))


def test_the_last_cell_lists_what_is_left(check, handout, work):
    untouched = check(handout)
    assert listed(untouched) == {"STUDENT_ID", *RIGHT}
    assert all(words in untouched for words in ["not a mark", "Binder", "Download"])
    assert "Every question has" in check(work.write("centre", "centre = -x.mean()").notebook)


@pytest.mark.parametrize(
    "act",
    [
        lambda w: w.write("spread", "def spread(v):\n    top = np.max(v)\n    return ..."),
        lambda w: w.write("spread", "def spread(v):\n    print(np.ptp(v))"),
        lambda w: w.write("spread", "def spread(v):\n    return v.maximum()"),
        lambda w: w.write("spread", "def spread(v):\n    return v.min(), v.max()"),
        lambda w: w.write("centre", "centre = total / T"),
        lambda w: w.write("error", RIGHT["error"] + "\ncentre = x - 1\nvariance = 'done'"),
        lambda w: w.write("centre", "error = x - x.mean()\n" + RIGHT["centre"]),
        lambda w: w.add("larger", "centre = x", "centre"),
        lambda w: w.add("setup", "error = x", "error"),
        lambda w: w.delete("why").write("ask-why", "Find `why`.\n\nIt averages out."),
        lambda w: w.delete("setup"),
        lambda w: w.write("setup", SETUP.replace("T = len(x)", "")),
    ],
)
def test_it_lists_just_what_the_marker_cannot_read(check, mark, work, act):
    act(work)
    assert listed(check(work.notebook)) == set(lost(mark(work)))


@pytest.mark.parametrize(
    ("name", "source", "variable"),
    [
        ("centre", "n = T\nmean_x = x.sum() / n", "mean_x"),
        ("spread", "def f(v):\n    return np.ptp(v)", "f"),
        ("larger", "answer = 'b'\nlarger = ...", "answer"),
    ],
)
def test_it_names_the_variable_that_the_marker_reads(check, mark, work, name, source, variable):
    output = check(work.write(name, source).notebook)
    assert listed(output) == {name}
    assert f"{name} will be read from your variable {variable}," in output
    assert "not answered" not in output
    assert lost(mark(work)) == {}


def test_it_checks_the_shape_of_a_stand_in(check, work):
    output = " ".join(check(work.write("centre", "deviations = x - 1").notebook).split())
    assert "variable deviations" in output
    assert "is 20 numbers, and should be one number" in output


def test_a_helper_elsewhere_does_not_pass_for_a_blank_answer(check, work):
    work.write("centre", "centre = ...").write("larger", RIGHT["larger"] + "\ncentre = x[0]")
    assert "centre will be read from a cell elsewhere" in check(work.notebook)


def test_it_shows_a_deleted_given_cell_and_checks_the_answers_that_need_it(check, work):
    assert "deleted" not in check(work.notebook)
    output = check(work.delete("setup").write("centre", "centre = x").notebook)
    assert listed(output) == {"centre"}
    assert "The marker will put it back" in output
    assert "T = len(x)" in output


@pytest.mark.parametrize("body", ["top = np.max(v)\n    return ...", "print(np.ptp(v))"])
def test_a_handout_with_no_trial_arguments_still_notices_no_result(check, work, body):
    call = "econkit.coursework.review(globals(), {'spread': 'a function'})"
    work.write("econkit-review", f"import econkit.coursework\n{call}")
    assert listed(check(work.notebook)) == set()
    assert listed(check(work.write("spread", f"def spread(v):\n    {body}").notebook)) == {"spread"}


def test_work_that_is_not_yet_saved_is_checked_as_it_was_run(handout, work, tmp_path, monkeypatch):
    (tmp_path / "quiz.ipynb").write_text(json.dumps(handout))
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "quiz.ipynb"))
    work.write("centre", "error = x\n" + RIGHT["centre"]).write(
        "larger", "larger = 'b'\ncentre = x"
    )
    work.write("spread", "def spread(v):\n    return v.maximum()")
    notebook = nbformat.from_dict(work.notebook)
    NotebookClient(notebook, timeout=300).execute()
    output = "".join(one.text for one in notebook.cells[-1].outputs)
    assert listed(output) == {"The", "spread", "why"}
    assert "The file differs" in output


def stop_after(name, notebook, monkeypatch, earlier=()):
    """Give the self-check the history of a kernel in which Run All stopped at this answer."""
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    last = [cell["id"] for cell in cells].index(name)
    history = ["".join(cell["source"]) for cell in cells[: last + 1]]
    history[-1:-1] = earlier
    shell = SimpleNamespace(history_manager=SimpleNamespace(input_hist_raw=history))
    monkeypatch.setattr("IPython.get_ipython", lambda: shell)


@pytest.mark.parametrize("earlier", [[], ["x.mean()", "centre = x.sum() / n"]])
def test_answers_below_an_error_that_stopped_run_all_are_checked(check, work, monkeypatch, earlier):
    work.write("centre", "centre = total / T").write("larger", "larger = ...")
    whole = check(work.notebook)
    stop_after("centre", work.notebook, monkeypatch, earlier)
    output = check(work.notebook)
    assert listed(output) == listed(whole) | ({"The"} if earlier else set())
    assert "larger is not answered.\n" in output
    assert "no cell sets" not in output


def test_without_the_file_it_says_which_answers_have_not_run(check, work, monkeypatch):
    stop_after("centre", work.write("centre", "centre = total / T").notebook, monkeypatch)
    monkeypatch.delenv("JPY_SESSION_NAME")
    output = check(work.notebook)
    assert "centre gives no answer" in output
    assert "larger has not been set by any cell that has run" in output


def test_each_answer_is_listed_with_the_heading_of_its_question(check):
    sample = Path(__file__).parents[3] / "notebooks/coursework/ps1.ipynb"
    output = check(nbformat.read(sample, as_version=4))
    assert "origin_derivation (Question 8) has no text" in output
    assert "long_slopes (Question 13) is not answered" in output  # below a section's heading


def test_run_all_reaches_the_self_check_past_an_error(work, tmp_path, monkeypatch):
    work.write("spread", "def spread(v)\n    return 1")
    (tmp_path / "quiz.ipynb").write_text(json.dumps(work.notebook))
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "quiz.ipynb"))
    notebook = nbformat.from_dict(work.notebook)
    NotebookClient(notebook, timeout=300).execute()
    assert listed("".join(one.text for one in notebook.cells[-1].outputs)) == {"spread"}


@pytest.mark.parametrize(
    ("form", "answer", "message"),
    [
        ("one number", [1, 2], "is 2 numbers, and should be one number"),
        ("one number", "0.5", "is text"),
        ("one number", 0.083, "looks rounded"),
        ("one number", float("nan"), "nan"),
        ("a function", 3, "should be a function"),
        ("one letter of a, b", "c", "one letter of a, b"),
        ("2 numbers, then one number", ([1, 2], 3), "Every question has"),
        ("a written answer", None, "Check for yourself"),
    ],
)
def test_the_last_cell_checks_shapes(form, answer, message, capsys, monkeypatch):
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    review({"STUDENT_ID": "1", "answer": answer}, {"answer": form})
    assert message in capsys.readouterr().out


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (r"Since $\hat\beta = \frac{a}{b}$, it costs $5 or $6.", "Every question has an answer"),
        (r"Since $\hat\beta = \frac{a}{b$, it is biased.", r"raw LaTeX: \hat\beta = \frac{a}{b"),
        (r"$\newcommand{\E}{E}$ Here $\E[u] = 0$.", r"raw LaTeX: \E[u] = 0"),
        (r"At $\text{the 5% level}$ we reject.", "Every question has an answer"),
    ],
)
def test_it_reads_a_written_answer_as_the_marking_page_shows_it(check, work, answer, message):
    work.write("why", answer)
    assert message in " ".join(check(work.notebook).split())


def test_it_points_out_a_caret_that_raises_no_error(check, work):
    output = check(work.write("centre", "centre = x.sum() / (T^2)").notebook)
    assert listed(output) == {"centre"}
    assert "^ is not a power" in " ".join(output.split())


def test_it_explains_a_slip_inside_a_function(capsys):
    def spread(v):
        return ln(v)  # noqa: F821

    trials = json.dumps({"spread": {"arguments": {"tuple": [2.0]}}})
    review({"STUDENT_ID": "42", "spread": spread}, {"spread": "a function"}, trials)
    report = capsys.readouterr().out
    assert "Write np.log." in " ".join(report.split())
