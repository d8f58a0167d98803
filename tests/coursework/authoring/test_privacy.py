"""Masters are private by default."""

import json
import shutil
import subprocess

import nbformat
import pytest

from econkit import EconkitError
from econkit.cli import main
from econkit.coursework.authoring.master import read_master
from econkit.coursework.authoring.privacy import check_privacy
from econkit.coursework.authoring.starting import new_master
from tests.coursework.classroom import master_cells, write_master

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")

SAMPLE = "\n\n**This is a sample.** Its answers are public, in `instructor/quiz.ipynb`."


def git(folder, *arguments):
    return subprocess.check_output(["git", "-C", folder, *arguments], text=True)


@pytest.fixture
def course(tmp_path):
    git(tmp_path, "init", "-q", "course")
    return tmp_path / "course"


def sample_at(path):
    cells = master_cells()
    cells[0]["source"] += SAMPLE
    return write_master(path, cells)


def test_a_new_master_is_ignored_by_git_and_can_be_released(course, warm, capsys):
    assert main(["new", str(course / "masters/quiz1")]) == 0
    master = course / "masters/quiz1/quiz1.ipynb"
    nbformat.validate(json.loads(master.read_bytes()))
    assert main(["release", str(master), "-o", str(course / "quiz1.ipynb")]) == 0
    assert git(course, "status", "--porcelain", "-uall") == "?? quiz1.ipynb\n"
    assert "Note" not in capsys.readouterr().out


def test_a_copy_of_a_sample_is_no_sample(course):
    copy = new_master(course / "mine", sample_at(course / "instructor/quiz.ipynb"))
    assert "sample" not in copy.read_text()
    assert list(read_master(copy).answers) == list(
        read_master(course / "instructor/quiz.ipynb").answers
    )


@pytest.mark.parametrize("name", ["quiz1", "exam"])
def test_a_copy_keeps_its_title_and_data_only_under_the_same_name(tmp_path, name):
    model = new_master(tmp_path / "quiz1")
    model.write_text(model.read_text("utf-8").replace("# quiz1", "# Quiz 1: wages"), "utf-8")
    copy = read_master(new_master(tmp_path / "private" / name, model))
    assert copy.title == {"quiz1": "Quiz 1: wages", "exam": "exam"}[name]
    assert f"Personal(STUDENT_ID, {name!r})" in copy.cells[2].source
    assert copy.answers == read_master(model).answers


def test_new_neither_overwrites_nor_hides_other_files(course):
    new_master(course / "quiz").write_text("work")
    for folder, message in [(course / "quiz", "exists"), (course, "other files")]:
        with pytest.raises(EconkitError, match=message):
            new_master(folder)
    with pytest.raises(EconkitError, match="Cannot read the master"):
        new_master(course / "other", course / "none.ipynb")
    assert (course / "quiz/quiz.ipynb").read_text() == "work"
    assert sorted(path.name for path in course.iterdir()) == [".git", "quiz"]


@pytest.mark.parametrize("tracked", [True, False])
def test_a_master_that_git_sees_is_refused_unless_stated_to_be_private(
    course, warm, capsys, tracked
):
    master, handout = write_master(course / "instructor/quiz.ipynb"), course / "new/quiz.ipynb"
    if tracked:
        git(course, "add", ".")
    check_privacy(read_master(master), course.parent / "quiz.ipynb")
    command = ["release", str(master), "-o", str(handout)]
    assert (main(command), handout.exists()) == (1, False)
    assert "--private" in capsys.readouterr().err
    assert (main([*command, "--private"]), handout.exists()) == (0, True)


def test_a_sample_may_be_tracked_only_under_its_own_name(course):
    sample, copy = (sample_at(course / f"instructor/{name}.ipynb") for name in ("quiz", "exam"))
    git(course, "add", ".")
    check_privacy(read_master(sample), course / "out.ipynb")
    with pytest.raises(EconkitError, match="git tracks"):
        check_privacy(read_master(copy), course / "out.ipynb")
