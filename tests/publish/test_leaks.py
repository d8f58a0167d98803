"""No solution or key gets out, in whatever form it was left lying about."""

import gzip
import json
import zipfile
from io import BytesIO

import pytest

import econkit as ek
from econkit.coursework.authoring.starting import new_master
from econkit.markup import code, markdown
from econkit.publish.course import Course
from econkit.publish.leaks import Secrets
from tests.coursework.classroom import KEYS, RUBRIC, Work, handout_of, master_cells, write_master
from tests.publish.chosen import NO_EXTRAS, course_in, own_notebook

SOLUTION = "weights = 1 / (1 + x**2)  # heavy tails\ncentre = np.sum(weights * x) / weights.sum()"
REFORMATTED = "weights=1/(1+x ** 2)\n\n# the mean\ncentre = np.sum(\n  weights*x,\n)/weights.sum()"
MODEL = "The draws' errors *partly cancel* in a mean, so that $V = s^2/T$ falls as samples grow."


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    cells = master_cells()
    for place, solution in (4, SOLUTION), (14, MODEL):
        cells[place]["source"] = f"### BEGIN SOLUTION\n{solution}\n### END SOLUTION"
    return write_master(tmp_path_factory.mktemp("course") / "masters/quiz/quiz.ipynb", cells)


@pytest.fixture(scope="module")
def handout(master):
    return handout_of(master)


@pytest.fixture(scope="module")
def secrets(master):
    return Secrets.of(Course((), masters=(master.parents[2],)))


def zipped(content):
    with zipfile.ZipFile(buffer := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inside", content)
    return buffer.getvalue()


LEAKS = {
    "notes.txt": lambda master: master.read_bytes(),
    ".ipynb_checkpoints/quiz-checkpoint.ipynb": lambda master: master.read_bytes(),
    "data.zip": lambda master: zipped(master.read_bytes()),
    "data.csv.gz": lambda master: gzip.compress(master.read_bytes()),
    "unmarked.ipynb": lambda master: master.read_bytes().replace(b"###", b"").replace(b"@", b""),
    "helpers.py": lambda _: SOLUTION.encode(),
    "reformatted.py": lambda _: REFORMATTED.encode(),
    "windows.txt": lambda _: SOLUTION.encode("utf-16"),
    "key.py": lambda _: KEYS.partition("Written\n")[2].replace("@key", "mark").encode(),
    "rubric.md": lambda _: RUBRIC.encode(),
    "week.html": lambda _: code(SOLUTION).encode(),
    "answer.html": lambda _: markdown(MODEL).encode(),
    "search.js": lambda _: f"index({json.dumps(str(code(SOLUTION)))})".encode(),
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_leak_is_found_in_any_form(tmp_path, master, secrets, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(LEAKS[name](master))
    with pytest.raises(ek.EconkitError, match=f"publishing has stopped(.|\n)*{name}"):
        secrets.check(tmp_path)


@pytest.mark.parametrize("how", ["code", "new cell", "written", "no metadata"])
def test_a_worked_handout_is_found_without_its_master(tmp_path, handout, how):
    (tmp_path / "quiz.ipynb").write_text(json.dumps(handout))
    Secrets([]).check(tmp_path)
    work = Work(handout, "")
    work.cells[:] = json.loads(json.dumps(handout["cells"]))
    if how == "new cell":
        work.add("variance", "variance = np.var(x, ddof=1)")
    elif how == "written":
        work.write("why", "Errors cancel.")
    else:
        work.write("variance", "# 2 points\nvariance = np.var(x, ddof=1)")
    (tmp_path / "quiz.ipynb").write_bytes(bytes(work.strip_metadata() if "no" in how else work))
    with pytest.raises(ek.EconkitError, match="with answers in it"):
        Secrets([]).check(tmp_path)


def test_even_a_short_solution_counts_in_an_instructors_own_file(tmp_path):
    new_master(tmp_path / "masters/quiz1")
    settings = "weeks = [1]\n" + NO_EXTRAS
    Secrets.of(course_in(tmp_path, settings))
    own_notebook(tmp_path / "notes.ipynb", "# Notes", "variance = wage.var()")
    settings += "add = ['notes.ipynb']\n"
    with pytest.raises(ek.EconkitError, match=r'notes.ipynb gives away.*"quiz1.variance"'):
        Secrets.of(course_in(tmp_path, settings))
    Secrets.of(course_in(tmp_path, settings + "public = ['quiz1.variance']"))


def test_masters_that_are_kept_elsewhere(tmp_path, master):
    (tmp_path / "helpers.py").write_text(SOLUTION)
    settings = f"weeks = [1]\nadd = ['helpers.py']\nmasters = ['{master.parent}']\n" + NO_EXTRAS
    with pytest.raises(ek.EconkitError, match=r"helpers\.py gives away"):
        Secrets.of(course_in(tmp_path, settings))


def test_an_archive_that_cannot_be_read_is_refused(tmp_path, secrets):
    (tmp_path / "data.zip").write_bytes(zipped(b"numbers")[:30])
    with pytest.raises(ek.EconkitError, match="cannot be checked"):
        secrets.check(tmp_path)
