"""Whatever a student has saved, and whatever the instructor then changes, no work is lost."""

import shutil
import subprocess
import sys
from copy import deepcopy
from itertools import product
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit
from urllib.request import Request, urlopen

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from nbgitpuller import GitPuller

from econkit.publish.launch import buttons
from econkit.publish.repository import write_repository
from tests.publish.chosen import ADDRESS, NO_EXTRAS, course_in, needs
from tools.browser import jupyter_lab

pytestmark = needs("git")

ROOT = Path(__file__).parents[2]
WEEK = nbformat.read(ROOT / "notebooks/03-sampling-distribution.ipynb", 4)
del WEEK.cells[20:]
CODE = [place for place, cell in enumerate(WEEK.cells) if cell.cell_type == "code"]
ANSWER = next(place for place in CODE if "ek.check" in WEEK.cells[place].source)


def run(cells, word="mine"):
    for count, cell in enumerate((cell for cell in cells if cell.cell_type == "code"), 40):
        cell.execution_count = count
        cell.outputs = [new_output("display_data", {"image/png": word * 50, "text/plain": word})]


def clear(cells):
    for place in CODE:
        cells[place].update(outputs=[], execution_count=None)


def answer(cells):
    cells[ANSWER].source = cells[ANSWER].source.replace("...", "(\n    42\n)")


def add_exercise(cells):
    cells[ANSWER:ANSWER] = [new_markdown_cell("#### Exercise 3.0"), new_code_cell("new = ...")]


UNTYPED = {"unopened": [], "run": [run], "cleared": [clear]}
TYPED = {
    "answered": [answer],
    "answered-and-run": [answer, run],
    "answered-and-cleared": [answer, clear],
    "with-a-note": [run, lambda cells: cells.insert(ANSWER, new_markdown_cell("My note"))],
    "with-a-cell-deleted": [answer, run, lambda cells: cells.pop(1)],
    "with-a-cell-moved": [answer, run, lambda cells: cells.insert(12, cells.pop(ANSWER))],
}
UPDATES = {
    "reworded": [lambda cells: cells[0].update(source="# Reworded")],
    "new-cell": [lambda cells: cells.insert(CODE[0], new_code_cell("import math"))],
    "new-exercise": [add_exercise, lambda cells: run(cells, "ours")],
    "new-starter": [lambda cells: cells[ANSWER].update(source="other = ...")],
    "cell-deleted": [lambda cells: cells.pop(CODE[0])],
    "cell-moved": [lambda cells: cells.append(cells.pop(ANSWER))],
    "new-outputs": [lambda cells: run(cells, "ours")],
    "no-outputs": [clear],
}
CASES = list(product(UNTYPED | TYPED, UPDATES))


def write(path, changes=()):
    notebook = deepcopy(WEEK)
    for change in changes:
        change(notebook.cells)
    nbformat.write(notebook, path)
    return path.read_bytes()


def commit(folder):
    identity = "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"
    for command in ("init", "-b", "main"), ("add", "-A"), (*identity, "commit", "-m", "Publish"):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)


def pull(remote, folder):
    list(GitPuller(remote.as_uri(), str(folder), branch="main").pull())


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home, settings = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("settings")
    shutil.copy(ROOT / "jupyter/server-config.json", settings / "jupyter_server_config.json")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_CONFIG_PATH", str(settings))
        with jupyter_lab(home) as server:
            yield server


@pytest.fixture
def course(tmp_path):
    hub = 'hub = "https://hub.example.edu"\nweeks = [3]\n'
    return course_in(tmp_path, ADDRESS.replace("NAME", tmp_path.name) + NO_EXTRAS + hub)


@pytest.fixture
def remote(course, tmp_path):
    write_repository(folder := tmp_path / "students", course)
    return folder


@pytest.fixture
def folder(server, tmp_path):
    return Path(server["root_dir"], tmp_path.name)


@pytest.fixture
def follow(server, course, remote):
    """Publish, and do what a notebook's link asks. This gives the last address and its page."""

    def follow(name):
        commit(remote)
        query = dict(parse_qsl(urlsplit(buttons(course, name)["JupyterHub"]).query))
        pull(remote, Path(server["root_dir"], query["targetPath"]))
        return visit(server, query["urlpath"])

    return follow


def visit(server, path):
    token = {"Authorization": f"token {server['token']}"}
    with urlopen(Request(server["url"] + path, headers=token)) as page:
        return page.url, page.read().decode()


def save_and_update(mine, theirs):
    """Each case's notebook as the student has saved it, and as it is then published."""
    for state, update in CASES:
        name = f"{state} {update}.ipynb"
        saved = write(mine / name, (UNTYPED | TYPED)[state])
        yield state, name, saved, write(theirs / name, UPDATES[update])


def test_work_is_kept_and_all_else_is_corrected(server, remote, folder, follow):
    for state, update in CASES:
        write(remote / f"notebooks/{state} {update}.ipynb")
    address, _ = follow("answered reworded.ipynb")
    assert address.endswith(f"/lab/tree/{folder.name}/answered%20reworded.ipynb")
    cases = list(save_and_update(folder, remote / "notebooks"))
    _, page = follow("answered reworded.ipynb")
    for state, name, saved, latest in cases:
        assert (folder / name).read_bytes() == (saved if state in TYPED else latest), name

    assert "rename yours" in page
    (folder / "answered reworded.ipynb").rename(folder / "mine.ipynb")
    visit(server, f"econkit/open/{folder.name}/answered%20reworded.ipynb")
    assert "# Reworded" in (folder / "answered reworded.ipynb").read_text("utf-8")
    assert "42" in nbformat.read(folder / "mine.ipynb", 4).cells[ANSWER].source


def test_dropped_notebooks_data_and_the_package(server, remote, folder, follow):
    notebooks = remote / "notebooks"
    for name in "quiz1.ipynb", "unread.ipynb":
        write(notebooks / name)
    for name in "given.csv", "edited.csv":
        (notebooks / name).write_text("x\n1\n")
    follow("quiz1.ipynb")
    saved = write(folder / "quiz1.ipynb", [answer])
    (folder / "edited.csv").write_text("x\n1\n2\n")

    # These are so alike that a merge would move the student's first quiz into the second's place.
    (notebooks / "quiz1.ipynb").unlink()
    second = write(notebooks / "quiz2.ipynb", UPDATES["reworded"])
    (notebooks / "unread.ipynb").unlink()
    for name in "given.csv", "edited.csv":
        (notebooks / name).write_text("y\n1\n")
    (remote / "econkit/added.py").write_text("print('the new package')")
    assert "unread.ipynb is not in the course" in follow("unread.ipynb")[1]
    assert (folder / "quiz1.ipynb").read_bytes() == saved
    assert (folder / "quiz2.ipynb").read_bytes() == second
    assert (folder / "given.csv").read_text() == "y\n1\n"
    assert (folder / "edited.csv").read_text() == "x\n1\n2\n"
    assert "<b>" not in visit(server, f"econkit/open/{folder.name}/%3Cb%3E.ipynb")[1]

    (below := folder / "drafts").mkdir()
    code = (ROOT / "jupyter/course-package.py").read_text() + "import econkit.added"
    assert b"the new package" in subprocess.check_output([sys.executable, "-c", code], cwd=below)


def test_a_plain_nbgitpuller_link_keeps_each_saved_notebook_whole(remote, folder):
    for state, update in CASES:
        write(remote / f"notebooks/{state} {update}.ipynb")
    commit(remote)
    pull(remote, folder)
    cases = list(save_and_update(folder / "notebooks", remote / "notebooks"))
    commit(remote)
    pull(remote, folder)
    for state, name, saved, latest in cases:
        expected = latest if state == "unopened" else saved
        assert (folder / "notebooks" / name).read_bytes() == expected, name
