"""Publishing never costs anyone a file, however it is aimed or stopped."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from econkit import EconkitError
from econkit.cli import main
from econkit.publish import command
from econkit.publish.course import Course
from econkit.publish.destination import Destination
from econkit.publish.leaks import Secrets
from econkit.publish.parts import Builder
from econkit.workbook import shipped_notebooks
from tests.publish.chosen import NO_EXTRAS, course_in, own_notebook


def build(site, **files):
    def write(folder):
        for name, text in files.items():
            (folder / name).write_text(text)

    builder = Builder(Destination(site), Course(()), Secrets([]))
    builder.add("all", write)
    return builder.finish()


def contents(site):
    return {path.name: path.read_text() for path in site.iterdir() if path.is_file()}


def test_a_file_of_someone_else_is_neither_replaced_nor_removed(tmp_path):
    (tmp_path / "a").write_text("mine")
    with pytest.raises(EconkitError, match="has a, which econkit did not write"):
        build(tmp_path, a="ours", b="ours")
    build(tmp_path, a="mine")  # the same words do not make it ours
    build(tmp_path)
    assert contents(tmp_path) == {"a": "mine"}


def test_a_file_of_ours_that_was_edited_is_kept(tmp_path):
    build(tmp_path, a="1", b="1")
    (tmp_path / "a").write_text("edited")
    with pytest.raises(EconkitError, match="you have changed"):
        build(tmp_path, a="2", b="2")
    assert build(tmp_path) == ["a"]
    assert contents(tmp_path) == {"a": "edited"}


@pytest.mark.parametrize("copies", range(3))
def test_an_interrupted_build_is_mended_by_the_next(tmp_path, monkeypatch, copies):
    build(tmp_path, a="1", b="1")
    left = iter(range(copies))

    def copy(source, draft):
        shutil.copyfile(source, draft)
        if next(left, None) is None:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "copy", copy)
        build(tmp_path, a="2", b="2", c="2")
    build(tmp_path, a="3")
    assert contents(tmp_path) == {"a": "3"}


def test_a_folder_with_sources_or_a_master_is_refused(tmp_path):
    own_notebook(tmp_path / "own/week.ipynb", "# Mine")
    course = course_in(tmp_path, f'{NO_EXTRAS}weeks = ["own/week.ipynb"]')
    (tmp_path / "private").mkdir()
    master = new_notebook(cells=[new_code_cell("### BEGIN SOLUTION\nb = 1\n### END SOLUTION")])
    nbformat.write(master, tmp_path / "private/quiz.ipynb")
    for folder, reason in {
        tmp_path / "own": "holds week.ipynb",
        tmp_path / "private": "holds the master quiz.ipynb",
        tmp_path / "course.toml": "is a file",
        shipped_notebooks().parent: "a source of yours",
        shipped_notebooks() / "site": "among the course's own files",
    }.items():
        with pytest.raises(EconkitError, match=reason):
            Destination(folder).refuse_if_unsafe(course)
    Destination(tmp_path / "site").refuse_if_unsafe(course)


def test_without_the_extra_the_command_says_how_to_get_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(command, "TOOLS", ["sphinx", "not_installed"])
    assert main(["publish", str(tmp_path / "site")]) == 1
    assert "needs not_installed, from the optional extra 'publish'" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()
