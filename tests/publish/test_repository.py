"""The students' repository works alone, whether a clone or a wheel wrote it."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import pytest
import yaml

from econkit.errors import EconkitError
from econkit.publish import build
from econkit.publish.leaks import Secrets
from econkit.publish.repository import MANIFEST, write_repository
from tests.publish.chosen import ADDRESS, NO_EXTRAS, course_in, needs, own_notebook

ROOT = Path(__file__).parents[2]


def run(*command, cwd, **environment):
    done = subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("instructor")
    own_notebook(folder / "mine.ipynb", "# Mine", "import homework")
    (folder / "homework.py").write_text("ANSWER = 42\n")
    (folder / "marks.csv").write_text("private")
    choice = 'title = "Econ <1> *A*"\nweeks = [2, "mine.ipynb", 1]\nadd = ["homework.py"]\n'
    return course_in(folder, ADDRESS + choice)


@pytest.fixture(scope="module")
def students(course, tmp_path_factory):
    write_repository(folder := tmp_path_factory.mktemp("students"), course)
    return folder


def test_the_shipped_course_raises_no_alarm(tmp_path, students):
    secrets = Secrets.of(replace(course_in(tmp_path, ""), masters=(ROOT / "instructor",)))
    assert len(secrets.prints) > 150
    secrets.check(students)


def test_it_holds_what_was_chosen_and_no_dead_link(students):
    files = files_in(students)
    assert {name.partition("/")[0] for name in files} == {
        *("README.md", "Makefile", "environment.yml", "pyproject.toml", ".gitignore"),
        *(".gitattributes", "binder", "colab", "docs", "econkit", "jupyter", "notebooks"),
        MANIFEST,
    }
    assert "notebooks/homework.py" in files and not any("03-" in name for name in files)
    assert files["README.md"].startswith(b"# Econ \\<1\\> \\*A\\*\n")
    for page in [students / "README.md", *students.glob("docs/**/*.md")]:
        for path in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8")):
            assert (page.parent / unquote(path)).exists(), (page, path)


@needs("make")
def test_make_conda_and_binder_are_the_projects_own(students):
    for name in "environment.yml", "binder/environment.yml":
        ours, theirs = (yaml.safe_load((root / name).read_bytes()) for root in (ROOT, students))
        assert ours == theirs
    assert os.access(students / "binder/postBuild", os.X_OK)
    plan = "make", "--dry-run", "--always-make", "--no-print-directory", "lab"
    ours, theirs = (subprocess.check_output(plan, cwd=root) for root in (ROOT, students))
    assert ours == theirs


@needs("git")
def test_it_installs_from_git_and_that_install_publishes_the_same(students, course, tmp_path):
    clone, site = tmp_path / "clone", tmp_path / "site"
    clone.mkdir()
    git = "git", f"--work-tree={students}", "-c", "user.name=test", "-c", "user.email="
    run("git", "init", cwd=clone)
    run(*git, "add", "--all", cwd=clone)
    run(*git, "-c", "commit.gpgsign=false", "commit", "--message", "Publish", cwd=clone)
    offline = "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir", "--no-compile"
    pip = sys.executable, "-m", "pip", "install", *offline
    run(*pip, "--target", site, f"git+{clone.as_uri()}", cwd=tmp_path)

    run(site / "bin/econkit", "lab", "--no-launch", cwd=tmp_path, PYTHONPATH=str(site))
    workbook = files_in(tmp_path / "workbook")
    assert workbook.pop(".econkit-copies.json") and workbook == files_in(students / "notebooks")

    script = """
from pathlib import Path
from econkit.publish.course_file import read_course
from econkit.publish.repository import write_repository
from econkit.workbook import fetch_files
write_repository(Path("again"), read_course())
fetch_files()
import homework
"""
    run(sys.executable, "-c", script, cwd=tmp_path, PYTHONPATH=str(site))
    first, again = files_in(students), files_in(tmp_path / "again")
    differ = {name for name in first if first[name] != again.get(name)}
    assert {name.partition("/")[0] for name in differ} <= {
        MANIFEST,
        "README.md",
        "colab",
        "notebooks",
    }
    assert again.keys() == {name for name in first if not name.startswith("colab/")}


def test_publishing_over_a_fresh_clone(students, tmp_path, monkeypatch):
    for step in "make_pdfs", "make_book", "make_slides":
        monkeypatch.setattr(build, step, lambda *_: {})
    site = tmp_path / "site"
    clone = shutil.copytree(students, site / "students")
    (clone / ".git").mkdir()
    for own in ".git/HEAD", "LICENSE":
        (clone / own).write_text("mine")
    course = course_in(tmp_path, "weeks = [1]\n" + NO_EXTRAS)

    (clone / ".old").write_text("### BEGIN SOLUTION")
    before = files_in(site)
    with pytest.raises(EconkitError, match=r"students/\.old is a master"):
        build.publish(course, site)
    assert files_in(site) == before

    (clone / ".old").unlink()
    build.publish(course, site)
    assert (clone / ".git/HEAD").read_text() == (clone / "LICENSE").read_text() == "mine"
    assert not (clone / "colab").exists()
    assert set(files_in(clone / "notebooks")) == {
        *("00-start-here.ipynb", "01-simple-regression.ipynb", "contents.txt")
    }
