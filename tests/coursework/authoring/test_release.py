import json
import re
from pathlib import Path

import nbformat
import pytest

from econkit import EconkitError
from econkit.coursework.authoring.keys import keys_for
from econkit.coursework.authoring.master import read_master
from econkit.coursework.authoring.prompts import check_prompts
from econkit.coursework.authoring.release import release
from tests.coursework.classroom import (
    RIGHT,
    RUBRIC,
    Work,
    cell,
    handout_of,
    master_cells,
    write_master,
)


def edited(old, new):
    cells = master_cells()
    assert any(old in one["source"] for one in cells)
    return [one | {"source": one["source"].replace(old, new)} for one in cells]


def test_the_students_version_holds_no_solution_key_or_output(tmp_path, warm):
    cells = edited("x.var()}", "x.var(), 'Harmless.': x.var(ddof=1)}")
    cells[2]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "SECRET"}]
    cells[2]["metadata"]["note"] = "SECRET"
    cells.append(cell('@key("nothing", 1) SECRET', kind="raw"))
    cells.append(cell("Sketch it.\n=== BEGIN MARK SCHEME ===\nSECRET", kind="markdown"))
    remarks = release(write_master(tmp_path / "quiz.ipynb", cells), tmp_path / "new/out.ipynb")
    notebook = nbformat.read(tmp_path / "new/out.ipynb", 4)
    nbformat.validate(notebook)
    text = "\n".join(one.source for one in notebook.cells) + json.dumps(notebook)
    for secret in [*RIGHT.values(), RUBRIC, "SECRET", "staff", "SOLUTION", "ddof", "v.max"]:
        assert secret not in text
    assert "# 2 points\ndef spread(v):\n    return ..." in text
    assert "will not see the text that starts 'Sketch it.'" in remarks[0]
    assert remarks[1:] == ["For 'variance', this mistake gives the right answer: Harmless."]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "variance = x.var(ddof=1)",
            "variance = x.var()",
            "'variance' does not earn.*divided by T",
        ),
        ('### BEGIN SOLUTION\nlarger = "b"', 'larger = "b"\n### BEGIN SOLUTION', "already hold"),
        ("mean()\n### END SOLUTION", "mean()", "Cell 5 .* needs one ### END SOLUTION"),
        ('@key("centre"', '@key("center"', "no answer cell that sets center.*'centre ="),
        ('@key("centre", points=1)', "", "'centre' needs exactly one @key"),
        ("def _(variance)", "def _(spread)", "'spread', which is not an earlier answer"),
        ("def _(variance)", "def _()", "NameError.*as a parameter"),
        ('mistakes={"', 'mistakes={f"{x.mean()}', "may give away a key"),
        (f'Written("{RUBRIC}")', "Number(1)", "wrong kind"),
        (f'Written("{RUBRIC}")', "1", "must return a Number"),
        ('STUDENT_ID = "staff"', "", "exactly one cell with the line"),
        ("points=1", "points=-1", "0 or more points"),
        ("### BEGIN SOLUTION\ncentre", "### BEGIN HIDDEN TESTS\n### BEGIN SOLUTION\nc", "own cell"),
    ],
)
def test_a_faulty_master_is_refused_and_nothing_is_written(tmp_path, warm, old, new, message):
    with pytest.raises(EconkitError, match=message):
        release(write_master(tmp_path / "quiz.ipynb", edited(old, new)), tmp_path / "out.ipynb")
    assert not (tmp_path / "out.ipynb").exists()


def test_a_master_is_never_overwritten(master_path):
    before = master_path.read_bytes()
    with pytest.raises(EconkitError, match="would be lost"):
        release(master_path, master_path)
    assert master_path.read_bytes() == before


def test_the_guides_example_is_a_master(tmp_path):
    guide = (Path(__file__).parents[3] / "docs/instructors/setting.md").read_text(encoding="utf-8")
    setup, solution, keys = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)[:3]
    names = re.findall(r'@key\("(\w+)"', keys)
    answers = [cell(solution.replace("variance", name)) for name in names[:-1]]
    answers.append(cell(re.findall(r"```text\n(.*?)```", guide, re.DOTALL)[0], kind="markdown"))
    master = write_master(tmp_path / "quiz.ipynb", [cell(setup), *answers, cell(keys)])
    variables = {}
    exec(setup + solution, variables)
    assert keys_for(read_master(master), "").questions["variance"].judge(variables["variance"])


def picture(text):
    return {"image.png": {"image/png": text}}


def test_a_picture_goes_out_only_with_the_question_that_shows_it(tmp_path):
    *cells, prompt, why, keys = master_cells()
    link = "![](attachment:image.png)"
    prompt |= {"source": link, "attachments": picture("ASKED")}
    why["source"] = f"![](attachment:image.png2)\n### BEGIN SOLUTION\n{link}\n### END SOLUTION"
    why["attachments"] = picture("SECRET") | {"image.png2": {"image/png": "BESIDE"}}
    text = json.dumps(handout_of(write_master(tmp_path / "q.ipynb", [*cells, prompt, why, keys])))
    assert ("ASKED" in text, "BESIDE" in text, "SECRET" in text) == (True, True, False)


@pytest.mark.parametrize(
    "header",
    ["def spread(v):  # the range", "def spread(\n    v,  # SECRET\n):", "def spread(v) :"],
)
def test_markers_round_a_whole_function_leave_only_its_first_line(tmp_path, header):
    body = "\n    if len(SECRET := v):\n        return np.ptp(v)"
    handout = handout_of(write_master(tmp_path / "q.ipynb", edited(RIGHT["spread"], header + body)))
    work = Work(handout, "1")
    assert handout["cells"][work.place("spread")]["source"].endswith(
        "def spread(v):\n    return ..."
    )
    assert "SECRET" not in json.dumps(handout)


def test_a_question_in_the_cell_of_its_model_answer_goes_out(tmp_path, mark):
    cells = master_cells()
    cells[-2]["source"] = f"## Question 6\nWhy is that?\n{cells[-2]['source']}\nBe brief."
    master = write_master(tmp_path / "quiz.ipynb", cells)
    text = json.dumps(handout := handout_of(master))
    assert ("Why is that?" in text, "Be brief." in text, RIGHT["why"] in text) == (
        True,
        True,
        False,
    )
    assert mark(Work(handout, "42"), master)["why"].answer == RIGHT["why"]
    assert read_master(master).heading("why") == "Question 6"


WORDS = cell("### BEGIN SOLUTION\nBecause.\n### END SOLUTION", "why", "markdown")
TABLE = "### BEGIN SOLUTION\nprint(x)\n### END SOLUTION"


def ending_with(tmp_path, *last):
    *cells, _, _, keys = master_cells()
    return write_master(tmp_path / "quiz.ipynb", [*cells, *last, keys])


@pytest.mark.parametrize(
    "last",
    [
        [WORDS],
        [cell(TABLE, "why")],
        [cell("y = x  # a copy"), WORDS],
        [cell("---\n## Question 6 (2 points)\n<!-- to do -->", kind="markdown"), WORDS],
        [cell("Why?\n=== BEGIN MARK SCHEME ===\nSo.", kind="markdown"), WORDS],
    ],
)
def test_a_question_for_a_person_to_mark_needs_a_prompt(tmp_path, last):
    with pytest.raises(EconkitError, match="'why' has no prompt"):
        release(ending_with(tmp_path, *last), tmp_path / "out.ipynb")
    assert not (tmp_path / "out.ipynb").exists()


@pytest.mark.parametrize(
    "last",
    [
        [cell("## Why is that?", kind="markdown"), WORDS],
        [cell("Explain this output.", kind="markdown"), cell("x.mean()"), WORDS],
        [WORDS | {"source": f"Why?\n{WORDS['source']}"}],
        [cell(f"# Print the data.\n{TABLE}", "why")],
    ],
)
def test_a_prompt_may_take_any_form_that_students_see(tmp_path, last):
    master = read_master(ending_with(tmp_path, *last))
    assert check_prompts(master, keys_for(master, "1")) is None


def test_a_master_without_a_prompt_is_still_graded(office):
    ending_with(office.room, WORDS)
    office.handout = handout_of(office.master)
    office.grade({"a.ipynb": office.work("1")})
    assert office.row("1")["answer"] == "The reason of 1."
