"""Colab's copies. `make colab` is the whole trial, with Colab's versions installed."""

import json
import sys
import tomllib
from base64 import b64encode
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import econkit as ek
from econkit.coursework import review
from econkit.publish.edition import edition
from econkit.publish.for_colab import colab_copies
from tests.coursework.classroom import RIGHT, Work, handout_of, master_cells, write_master
from tests.coursework.desk import mark, runner  # noqa: F401 - fixtures
from tests.publish.chosen import ADDRESS, NO_EXTRAS, course_in, own_notebook, text_of
from tools import colab

ROOT = Path(__file__).parents[2]
RAW = "https://raw.githubusercontent.com/OWNER/NAME/main"
PICTURE = {"plot.png": {"image/png": b64encode(b"\x89PNG picture").decode()}}


def test_our_requirements_admit_colabs_versions():
    lines = [line for line in colab.VERSIONS.read_text().splitlines() if line[0] != "#"]
    theirs = {canonicalize_name(name): v for name, v in (line.split("==") for line in lines)}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    ours = {canonicalize_name(r.name): r for r in map(Requirement, project["dependencies"])}
    shared = ours.keys() & theirs.keys()
    assert {"ipykernel", "ipywidgets", "anywidget", "scipy", "matplotlib", "numpy"} <= shared
    assert [name for name in shared if theirs[name] not in ours[name].specifier] == []


def test_only_colabs_copies_have_a_set_up_cell_and_whole_addresses(tmp_path):
    text = "# Mine\n![a](attachment:plot.png) ![b](map.png) [up](#Mine) [c](../00-start-here.ipynb)"
    own_notebook(tmp_path / "own/mine.ipynb", text, attachments=PICTURE)
    (tmp_path / "own/map.png").touch()
    settings = "weeks = [1, 'own/mine.ipynb']\nadd = ['own']\n" + NO_EXTRAS
    assert colab_copies(course_in(tmp_path, settings)) == {}
    course = course_in(tmp_path, ADDRESS + settings)
    assert not any(b"%pip" in content for content in edition(course).values())

    copies = colab_copies(course)
    (picture,) = (name for name in copies if name.endswith(".png"))
    assert copies[picture] == b"\x89PNG picture"
    mine, start = (nbformat.reads(copies[n], 4) for n in ("own/mine.ipynb", "00-start-here.ipynb"))
    nbformat.validate(mine)
    assert '"git+https://github.com/OWNER/NAME@main"' in mine.cells[1].source
    assert "fetch_files('own')" in mine.cells[1].source
    assert mine.cells[0].source == (
        f"# Mine\n![a]({RAW}/colab/{picture}) ![b]({RAW}/notebooks/own/map.png) "
        f"[up](#scrollTo={mine.cells[0].metadata.id}) [c](https://colab.research.google.com"
        "/github/OWNER/NAME/blob/main/colab/00-start-here.ipynb)"
    )
    table = next(c for c in start.cells if "## The assumptions side by side" in c.source)
    week = text_of(copies["01-simple-regression.ipynb"])
    assert f"/00-start-here.ipynb#scrollTo={table.metadata.id})" in week


@pytest.fixture(scope="module")
def master_path(tmp_path_factory):
    cells = master_cells()
    cells[13]["source"] += " See [week 1](01-simple-regression.ipynb).\n\n![a](attachment:plot.png)"
    cells[13]["attachments"] = PICTURE
    return write_master(tmp_path_factory.mktemp("master") / "quiz.ipynb", cells)


@pytest.fixture(scope="module")
def handout(master_path):
    return handout_of(master_path)


@pytest.fixture(scope="module")
def colabs(handout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "quiz.ipynb").write_text(json.dumps(handout))
    course = course_in(folder, f"{ADDRESS}weeks = [1]\nadd = ['quiz.ipynb']\n{NO_EXTRAS}")
    return json.loads(json.dumps(nbformat.reads(colab_copies(course)["quiz.ipynb"], 4)))


@pytest.mark.parametrize("keep", ["metadata", "id", "nothing"])
def test_a_problem_set_from_colab_is_marked_as_a_clean_one(mark, handout, colabs, keep):  # noqa: F811
    def marks(work):
        return [(part.automatic, part.held, part.answer) for part in mark(work).values()]

    clean, there = (
        Work(copy, "42").write("variance", "variance = x.var()") for copy in (handout, colabs)
    )
    expected = marks(clean)
    assert [points for points, _, _ in expected] == [1, 0, 2, 2, 1, None]
    assert marks(json.dumps(colab.as_saved(there.notebook, keep)).encode()) == expected


@pytest.mark.parametrize("answers", [True, False])
def test_the_self_check_asks_colab_for_the_notebook(colabs, monkeypatch, capsys, answers):
    saved = colab.as_saved(Work(colabs, "42").write("why", "YOUR ANSWER HERE").notebook)
    message = SimpleNamespace(blocking_request=lambda *_, **__: answers and {"ipynb": saved})
    module = SimpleNamespace(_message=message)
    monkeypatch.setitem(sys.modules, "google.colab", module)
    expected = dict.fromkeys(RIGHT, "one number") | {"why": "a written answer"}
    review({"STUDENT_ID": "42"}, expected)
    said = capsys.readouterr().out
    assert "Download .ipynb" in said and "Binder" not in said
    assert ("why has no text" in said) == answers
    assert ("Colab did not show this check the notebook" in said) != answers


def test_progress_on_colab_says_where_the_notebooks_are(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace())
    assert "Mount Drive" in repr(ek.progress(tmp_path))


def test_a_problem_sets_data_go_with_it_or_stay_out_with_it(tmp_path, handout):
    notebook = json.loads(json.dumps(handout))
    notebook["cells"][-1]["source"] = "econkit.coursework.review(files={'data/lfs.csv': 'ab'})"
    (tmp_path / "sets/data").mkdir(parents=True)
    (tmp_path / "sets/quiz.ipynb").write_text(json.dumps(notebook))
    with pytest.raises(ek.EconkitError, match=r"needs .*lfs\.csv"):
        course_in(tmp_path, "add = ['sets/quiz.ipynb']")
    (tmp_path / "sets/data/lfs.csv").touch()
    assert "sets/data/lfs.csv" in course_in(tmp_path, "add = ['sets/quiz.ipynb']").files
    assert course_in(tmp_path, "add = ['sets']\ndrop = ['quiz']").files == {}
