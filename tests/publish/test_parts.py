"""A notebook's code sees only what students get, and what it gives is checked like any file."""

from pathlib import Path

import pytest

from econkit import EconkitError
from econkit.publish import build
from econkit.publish.destination import Destination
from econkit.publish.leaks import Secrets
from econkit.publish.parts import Builder, SitePart
from tests.publish.chosen import NO_EXTRAS, course_in, own_notebook

SOLUTION = "centre = np.sum(weights * wages) / np.sum(weights) + allowance"


def read_and_spoil(_):
    files = [Path("../data.csv"), Path("../private.csv")]
    texts = [file.read_text() for file in files if file.exists()]
    files[0].write_text("spoilt")
    return texts


def test_a_part_works_on_copies_and_is_made_again_when_their_originals_change(tmp_path):
    (folder := tmp_path / "course").mkdir()
    (folder / "private.csv").write_text("private")
    (elsewhere := tmp_path / "shared.csv").write_text("first")
    (folder / "data.csv").symlink_to(elsewhere)
    course = course_in(folder, f"{NO_EXTRAS}weeks = [1]\nadd = ['data.csv']")

    def make():
        builder = Builder(Destination(tmp_path / "site"), course, Secrets([]))
        part = SitePart("a part", read_and_spoil, (), "own/week.ipynb")
        return builder.make("Parts", {0: part})[0], builder.made

    assert [make(), make()] == [(["first"], 1), (["first"], 0)]
    assert elsewhere.read_text() == "first"
    elsewhere.write_text("second")
    assert make() == (["second"], 1)


def test_an_answer_that_a_notebook_prints_reaches_no_file(tmp_path):
    (tmp_path / "key.txt").write_text(SOLUTION)
    own_notebook(tmp_path / "quiz.ipynb", "", f"### BEGIN SOLUTION\n{SOLUTION}\n### END SOLUTION")
    own_notebook(tmp_path / "week.ipynb", "# Mine", f"print(open(r'{tmp_path}/key.txt').read())")
    course = course_in(tmp_path, f"{NO_EXTRAS}weeks = ['week.ipynb']")
    with pytest.raises(EconkitError, match=r"the outputs of week\.ipynb gives away"):
        build.publish(course, site := tmp_path / "site")
    assert not list(site.rglob("*.pdf"))
    assert not any(b"+ allowance" in note.read_bytes() for note in site.rglob("*.note"))
