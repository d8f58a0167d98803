"""Each answer's name is worked out from the notebook, or the master is refused."""

import json
import random
from pathlib import Path

import pytest

from econkit import EconkitError
from econkit.coursework.authoring.master import read_master
from econkit.coursework.authoring.release import release
from econkit.coursework.notebook import parse
from econkit.coursework.running.recognition import misnamed, recognise
from tests.coursework.classroom import cell, handout_of, master_cells, write_master

START = [
    cell('STUDENT_ID = ""\nfrom econkit.coursework import key\nfrom econkit.exercises import *')
]


def answer(text, kind="code", stated="", tag=None):
    return cell(f"### BEGIN SOLUTION {stated}\n{text}\n### END SOLUTION", tag, kind)


def words(name, **options):
    return answer(f"About {name}.", "markdown", **options)


def keys(*names):
    """A name in capitals is marked by a person."""
    line = '@key("{}", points=1)\ndef _():\n    return {}\n'
    return cell(
        "".join(line.format(n, "Written('')" if n.isupper() else "Number(1)") for n in names)
    )


def names(tmp_path, *cells):
    return list(read_master(write_master(tmp_path / "quiz.ipynb", [*START, *cells])).answers)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([answer("b = 1"), answer("t = 2\na = t"), keys("a", "b")], "b a"),
        ([answer("a = 1\nb = a"), answer("a = 1"), keys("a", "b")], "b a"),
        (
            [
                cell("def f(a):\n  ### BEGIN SOLUTION\n  a = 1\n  ### END SOLUTION"),
                answer("a = 1"),
                keys("a", "f"),
            ],
            "f a",
        ),
        ([keys("W", "a"), answer("a = 1"), words("W")], "a W"),
        ([words("W"), keys("W"), answer("plot()"), keys("F")], "W F"),
        ([words("W"), answer("a = 1"), words("V"), keys("W", "a", "V")], "W a V"),
        ([words("W", stated="W"), words("V"), keys("V", "W")], "W V"),
        ([answer("a = 1"), keys("a"), answer("a = 1\nplot(a)"), keys("F")], "a F"),
        ([words("W", tag="W"), words("V", tag="V"), keys("V", "W")], "W V"),
        ([answer("a = 1", tag="a"), answer("b = 1", tag="a"), keys("b", "a")], "a b"),
        ([answer("b = 1", tag="old"), keys("b")], "b"),
        ([answer("a = 1", tag="a"), cell('### BEGIN HIDDEN TESTS\nkey("a", 1)(f)')], "a"),
    ],
)
def test_a_name_comes_from_the_notebook(tmp_path, cells, expected):
    assert names(tmp_path, *cells) == expected.split()


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([words("W"), words("V"), keys("W", "V")], "cells 2 and 3.*BEGIN SOLUTION W"),
        ([keys("W"), words("W"), words("V"), keys("V")], "not clear"),
        ([answer("a = b = 1"), answer("a = b = 2"), keys("a", "b")], "not clear"),
        ([answer("a = 1"), answer("b = 1"), keys("a")], "No key is left.*cell 3"),
        ([answer("total = 1"), keys("total")], "Python name"),
    ],
)
def test_a_doubt_is_refused(tmp_path, cells, message):
    with pytest.raises(EconkitError, match=message):
        names(tmp_path, *cells)


@pytest.mark.parametrize("path", sorted(Path(__file__).parents[3].glob("instructor/ps*.ipynb")))
def test_the_samples_need_no_metadata(tmp_path, path):
    cells = [one | {"metadata": {}} for one in json.loads(path.read_bytes())["cells"]]
    bare = read_master(write_master(tmp_path / path.name, cells))
    assert bare.answers == read_master(path).answers


def question(name):
    return [
        cell(f"Explain {name}.", kind="markdown") | {"id": f"ask{name}"},
        words(name),
        keys(name),
    ]


def test_no_rearrangement_after_release_silently_gives_an_answer_another_name(tmp_path):
    path = write_master(tmp_path / "quiz.ipynb", START + [c for n in "UVW" for c in question(n)])
    handed_out = parse(json.dumps(handout_of(path)).encode()).cells
    rng, outcomes = random.Random(1), set()
    for _ in range(200):
        blocks = [part for n in "UVWX" for part in (question(n)[:2], question(n)[2:])]
        for _ in range(rng.randrange(3)):
            a, b = rng.sample(range(len(blocks)), 2)
            blocks[a], blocks[b] = blocks[b], blocks[a]
        try:
            master = read_master(write_master(path, START + [c for block in blocks for c in block]))
        except EconkitError:
            outcomes.add("refused")
            continue
        right = all(f"About {name}." in master.answers[name].source for name in "UVW")
        assert right != bool(misnamed(master, recognise(master, handed_out)))
        outcomes.add(right)
    assert outcomes == {"refused", True, False}


def test_a_renamed_answer_holds_the_files_and_stops_a_second_release(office, handout):
    work = office.work("1")
    for one in work.cells:  # as in a handout from 0.1.0
        one["metadata"].pop("econkit", None)
    renamed = [c | {"source": c["source"].replace('"why"', '"because"')} for c in master_cells()]
    write_master(office.master, renamed)
    row = office.grade({"a.ipynb": work})["1"]
    assert (row["status"], "handed out as 'why'" in row["reason"]) == ("needs attention", True)
    with pytest.raises(EconkitError, match="handed out as 'why'"):
        release(office.master, office.file("out.ipynb", json.dumps(handout)))
