"""The shipped masters, and their released versions."""

import json
import re
import warnings
from itertools import combinations
from pathlib import Path

import pytest

from econkit.coursework.authoring.keys import keys_for
from econkit.coursework.authoring.master import read_master
from econkit.coursework.authoring.release import release
from econkit.coursework.notebook import parse, with_id
from econkit.exercises import Function, Number, Written
from tests.coursework.desk import lost, mark, runner, warm  # noqa: F401 - fixtures
from tests.notebooks.names import borrowed, imported, written

ROOT = Path(__file__).parents[2]
MASTERS = sorted((ROOT / "instructor").glob("ps*.ipynb"))


@pytest.fixture(scope="module", params=MASTERS, ids=lambda path: path.stem)
def master(request):
    return request.param


@pytest.fixture(scope="module")
def questions(master):
    """Each question, as it is for each of a dozen students."""
    class_keys = [keys_for(read_master(master), f"s{number}") for number in range(12)]
    return {name: [keys.questions[name] for keys in class_keys] for name in class_keys[0].keys}


@pytest.fixture
def master_path(master):
    return master


def released(master):
    return ROOT / "notebooks/coursework" / master.name


@pytest.mark.usefixtures("warm")
def test_the_master_earns_full_marks_and_its_release_is_current(master, tmp_path):
    assert release(master, tmp_path / master.name) == []
    assert json.loads((tmp_path / master.name).read_bytes()) == json.loads(
        released(master).read_bytes()
    ), f"Run: econkit release instructor/{master.name} -o notebooks/coursework/{master.name}"


def test_the_untouched_release_runs_with_no_error_or_warning(master, capsys):
    variables = {}
    with warnings.catch_warnings(action="error"):
        for cell in json.loads(released(master).read_bytes())["cells"]:
            if cell["cell_type"] == "code":
                exec("".join(cell["source"]), variables)
    listed = capsys.readouterr().out
    assert all(f"\n  {name} " in listed for name in read_master(master).answers)


def test_a_copied_number_earns_nothing(questions):
    numbers = [versions for versions in questions.values() if isinstance(versions[0], Number)]
    copies = [bool(a.judge(b.value)) for versions in numbers for a, b in combinations(versions, 2)]
    assert sum(copies) < len(copies) / 200  # two students can agree to four digits by chance


def test_every_known_mistake_is_named(questions):
    for first, *_ in questions.values():
        if isinstance(first, Number | Function):
            assert [first.judge(v).mistake for v in first.mistakes.values()] == [*first.mistakes]


def test_the_points_add_up(master):
    keys = keys_for(read_master(master), "1")
    total = sum(key.points for key in keys.keys.values())
    assert f"There are {total} points." in read_master(master).cells[0].source
    for name, question in keys.questions.items():
        if isinstance(question, Written):
            lines = question.rubric.splitlines()
            assert sum(int(line.partition(":")[0]) for line in lines) == keys.keys[name].points


def test_the_handout_says_that_it_is_a_sample(master):
    assert "**This is a sample.**" in parse(released(master).read_bytes()).cells[0].source


def after_first_answer(master):
    """The code cells before the first answer, those from there on, and the names imported."""
    outline = read_master(master)
    cells = [cell for cell in outline.cells if cell.kind == "code"]
    first = next(place for place, cell in enumerate(cells) if cell.tag in outline.answers)
    imports = set().union(*(imported(cell.source) for cell in cells[:first]))
    return cells[:first], [*cells[first:], parse(released(master).read_bytes()).cells[-1]], imports


def builds_on(cell):
    return dict(re.findall(r"(\w+) \(question (\d+)\)", cell.source))


def test_a_cell_reads_only_imports_and_the_answers_that_it_names(master):
    outline, keys = read_master(master), keys_for(read_master(master), "1").keys
    _, cells, imports = after_first_answer(master)
    for cell in cells:
        stated = builds_on(cell)
        assert borrowed(cell.source) - {"tuple"} <= imports | set(stated), cell.source
        assert all(outline.heading(name) == f"Question {n}" for name, n in stated.items())
        assert cell.tag not in keys or set(keys[cell.tag].needs) <= set(stated)
        assert written(cell.source) & set(keys) <= {cell.tag}


def test_every_cell_is_right_with_the_other_names_overwritten(master):
    opening, cells, imports = after_first_answer(master)
    questions, variables = keys_for(read_master(master), "7").questions, {}
    for cell in opening:
        exec(with_id(cell.source, "7"), variables)
    for cell in cells[:-1]:
        for name in variables.keys() - imports - questions.keys() - {"__builtins__"}:
            variables[name] = 13
        exec(cell.source, variables)
        if cell.tag in questions and not isinstance(questions[cell.tag], Written):
            assert questions[cell.tag].judge(variables[cell.tag])


def solved(master, change=lambda tag, source: source):
    notebook = json.loads(released(master).read_bytes())
    answers = read_master(master).answers
    for cell in notebook["cells"]:
        tag = cell["metadata"]["nbgrader"]["grade_id"]
        source = answers[tag].source if tag in answers else "".join(cell["source"])
        cell["source"] = change(tag, source)
    return json.dumps(notebook).encode()


def test_a_handout_from_before_given_was_kept_earns_full_marks(master, mark):  # noqa: F811
    def without_given(tag, source):
        return re.sub(r"(?m)^.*\bgiven(\(|\.keep).*\n?|, given$", "", source)

    assert lost(mark(solved(master, without_given))) == {}


def test_one_unlisted_slip_costs_only_its_own_question(master, mark):  # noqa: F811
    for name in {
        need for key in keys_for(read_master(master), "1").keys.values() for need in key.needs
    }:
        slip = f"\n{name} = np.array({name}) * 0.93"
        work = solved(
            master, lambda tag, source, name=name, slip=slip: source + slip * (tag == name)
        )
        assert lost(mark(work)) == {name: False}
