"""Mark one notebook at a time, with no intake and no sheet."""

import shutil
from itertools import count

import pytest

from econkit.coursework.authoring.master import read_master
from econkit.coursework.marks.judging.automatic import score_all
from econkit.coursework.marks.judging.runs import runs_in
from econkit.coursework.notebook import parse
from econkit.coursework.running.runner import Runner


class SharedRunner(Runner):
    """Outlives each class that it marks, since starting one takes longer than a test."""

    def __exit__(self, *_):
        pass


@pytest.fixture(scope="session")
def runner():
    shared = SharedRunner(sandbox=bool(shutil.which("bwrap")))
    yield shared
    Runner.__exit__(shared)


@pytest.fixture
def warm(runner, monkeypatch):
    """`grade` and `release` run their notebooks in the sandbox that is already started."""
    for command in ("grade", "authoring.release"):
        monkeypatch.setattr(f"econkit.coursework.{command}.Runner", lambda *_, **__: runner)


@pytest.fixture
def mark(runner, master_path, tmp_path):
    """Gives the parts of a notebook. Each call has a marks folder of its own unless told."""
    numbers = count()

    def mark(work, master=master_path, seconds=30, folder=None):
        folder = folder or tmp_path / f"marks{next(numbers)}"
        cells = parse(bytes(work)).cells
        with runs_in(folder, runner, seconds) as runs:
            (scored,) = score_all(read_master(master), [("42", cells)], runs, "s")
        assert not scored.failure
        return scored.parts

    return mark


def lost(parts):
    """The automatic questions that earned nothing, each with whether it is held."""
    assert not any(part.held and part.automatic for part in parts.values())
    return {name: bool(part.held) for name, part in parts.items() if part.automatic == 0}
