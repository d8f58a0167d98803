"""Written answers reach the marker whole, and without the words of the question."""

import random
from base64 import b64encode

import pytest

from econkit.coursework.authoring.master import read_master
from econkit.coursework.grade import grade
from econkit.coursework.intake.wording import handed_out
from econkit.coursework.notebook import NO_CURSOR, PLACEHOLDER, parse
from econkit.coursework.running.recognition import recognise
from econkit.coursework.running.written import written_answer
from tests.coursework.classroom import (
    KEYS,
    RIGHT,
    Work,
    cell,
    handout_of,
    master_cells,
    write_master,
)

TEXT, OTHER = RIGHT["why"], "It would halve."
PROMPT = (
    "#### Question 6\n\nWhy does the mean of a sample vary less than one draw? Explain in words."
)


def master_with(folder, prompt=PROMPT, tag="ask-why"):
    keys = KEYS + '\n@key("how", points=1)\ndef _():\n    return Written("Halves.")'
    *cells, _, why, hidden = master_cells(keys)
    how = [
        cell("What would four times the data do to its standard error?", "ask-how", "markdown"),
        cell("### BEGIN SOLUTION\nHalve it.\n### END SOLUTION", "how", "markdown"),
    ]
    cells += [cell(prompt, tag, "markdown"), why, *how, hidden]
    return write_master(folder / "quiz.ipynb", cells)


@pytest.fixture
def master(tmp_path):
    return master_with(tmp_path)


@pytest.fixture
def work(master):
    return Work(handout_of(master), "42").write("how", OTHER)


def read(master, work, name="why"):
    outline = read_master(master)
    return written_answer(outline, recognise(outline, parse(bytes(work)).cells), name)


def in_prompt(work, old, new, tag="ask-why"):
    source = work.cells[work.place(tag)]["source"]
    assert old in source
    return work.write("why", PLACEHOLDER).write(tag, source.replace(old, new))


def as_first_released(work):
    """Handouts of 0.1.0 do not record their own text, and have a shorter note."""
    for one in work.cells:
        one["metadata"].pop("econkit", None)
        one["source"] = one["source"].replace(NO_CURSOR, "")
    return work


PLACES = [
    lambda w: w,
    lambda w: w.write("why", f"{PLACEHOLDER}\n\n{TEXT}"),
    lambda w: w.write("why", PLACEHOLDER).add("why", TEXT, kind="markdown"),
    lambda w: w.write("why", "").add("why", TEXT, kind="code"),
    lambda w: w.write("why", PLACEHOLDER).add("ask-why", TEXT, kind="raw"),
    lambda w: w.delete("why").add("ask-why", TEXT, kind="markdown"),
    lambda w: w.add("why", TEXT, "why", "markdown"),
    lambda w: w.write("why", PLACEHOLDER).add("why", TEXT, "ask-centre", "markdown"),
    lambda w: in_prompt(w, ".*", f".*\n{TEXT}"),
    lambda w: in_prompt(w, "in words.", f"in words. {TEXT}"),
    lambda w: in_prompt(w, "draw?", f"draw? {TEXT}"),
]


@pytest.mark.parametrize("saved", [lambda w: w, as_first_released, Work.strip_metadata])
@pytest.mark.parametrize("act", PLACES)
def test_an_answer_is_found_wherever_students_put_it(master, work, act, saved):
    writing = read(master, saved(act(work)))
    assert (writing.text, writing.doubt) == (TEXT, "")


@pytest.mark.parametrize(
    "act", [lambda w: w.move("why", after="id"), lambda w: w.delete("econkit-hand-in")]
)
def test_an_answer_is_found_after_cells_are_moved_or_deleted(master, work, act):
    act(work)
    assert (read(master, work).text, read(master, work, "how").text) == (TEXT, OTHER)


def test_a_copied_cell_belongs_to_the_question_that_it_stands_under(master, work):
    work.write("how", PLACEHOLDER).add("how", OTHER, "why", "markdown")
    why, how = read(master, work), read(master, work, "how")
    assert (why.text, how.text, why.doubt, how.doubt) == (TEXT, OTHER, "", "")


@pytest.mark.parametrize(
    "act",
    [
        lambda w: w.write("why", PLACEHOLDER).add("econkit-review", TEXT, kind="markdown"),
        lambda w: w.write("why", PLACEHOLDER).add("how", TEXT, "why", "markdown"),
        lambda w: w.add("centre", "And one more thing.", "why", "markdown"),
        lambda w: w.move("why", after="how"),
        lambda w: in_prompt(w, "Find `larger`.", f"Find `larger`.\n{TEXT}", "ask-larger"),
        lambda w: w.write("why", "![my scan](C:/Users/me/scan.png)"),
    ],
)
def test_an_answer_that_may_be_elsewhere_is_held(master, work, act):
    assert read(master, act(work)).doubt


@pytest.mark.parametrize("saved", [lambda w: w, as_first_released, Work.strip_metadata])
def test_a_blank_answer_is_not_held(master, work, saved):
    writing = read(master, saved(work.write("why", PLACEHOLDER)))
    assert (writing.text, writing.doubt) == ("", "")


@pytest.mark.parametrize("tag", ["ask-why", None])
@pytest.mark.parametrize("saved", [lambda w: w, as_first_released, Work.strip_metadata])
@pytest.mark.parametrize("text", [TEXT, ""])
def test_changing_a_word_of_the_prompt_changes_no_answer(tmp_path, tag, saved, text):
    work = saved(Work(handout_of(master_with(tmp_path, tag=tag)), "42").write("why", text))
    rng = random.Random(1)
    for _ in range(15):
        words = PROMPT.split(" ")
        place = rng.randrange(3, len(words) - 1)
        words[place : place + rng.randint(0, 1)] = ["quite"] * rng.randint(0, 2)
        writing = read(master_with(tmp_path, " ".join(words), tag), work)
        assert (writing.text, writing.doubt) == (text, "")


@pytest.mark.parametrize("saved", [lambda w: w, as_first_released])
def test_what_a_student_leaves_of_the_prompt_is_no_answer(master, work, saved):
    in_prompt(work, "Why does the mean of a sample vary less than one draw? ", "")
    assert read(master, saved(work.write("why", TEXT))).text == TEXT


@pytest.mark.parametrize("prompt", ["#### Question 6\n\nExplain in words.", "Say why it helps."])
def test_the_class_shows_what_an_old_handout_said(tmp_path, master, prompt, warm):
    works = [Work(handout_of(master), f"00{n}").write("how", OTHER) for n in range(3)]
    in_prompt(works[0], ".*", f".*\n{TEXT}")
    (tmp_path / "class").mkdir()
    for n, work in enumerate(works):
        (tmp_path / f"class/{n}.ipynb").write_bytes(bytes(as_first_released(work)))
    reworded = master_with(tmp_path, prompt)
    results = grade(reworded, tmp_path / "class", tmp_path / "marks").results
    typed_in_prompt, *others = (entry.parts["why"] for entry in results.entries)
    assert TEXT in typed_in_prompt.answer
    assert [(part.answer, part.held) for part in others] == [(TEXT, "")] * 2


def test_only_a_text_that_most_of_a_class_shares_was_handed_out():
    assert handed_out([{"a"}]) == set()
    assert handed_out([{"a", "b"}, {"a", "b"}, {"a"}, {"c"}]) == {"a"}


def test_rewriting_the_prompt_changes_no_answer(tmp_path, work):
    assert read(master_with(tmp_path, "Say why averaging helps."), work).text == TEXT


@pytest.mark.parametrize("pasted", [True, False])
def test_a_damaged_picture_is_copied_out_and_held(mark, master, work, tmp_path, pasted):
    def with_picture(content):
        bundle = {"image/png": b64encode(content).decode()}
        if pasted:
            one = {"source": "![a](attachment:a.png)", "attachments": {"a.png": bundle}}
        else:
            one = cell("show('a.png')", "why") | {"outputs": [{"data": bundle}]}
        work.cells[work.place("why")].update(one)
        return work

    part = mark(with_picture(b"first"), master, folder=tmp_path)["why"]
    (file,) = (tmp_path / "pictures").iterdir()
    assert file.read_bytes() == b"first"
    assert f"pictures/{file.name}" in part.held
    assert read(master, with_picture(b"second")).text != part.answer
