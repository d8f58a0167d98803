"""A notebook is read into blocks, and none of its words is lost on the way."""

import re
from collections import Counter
from dataclasses import astuple

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from econkit.markup import markdown
from econkit.publish.lesson import (
    Exercise,
    ExplorerCall,
    Fold,
    PaperQuestion,
    Prediction,
    Prose,
    WorkedCode,
    read_lesson,
)
from econkit.publish.wrapping import let_wrap
from econkit.snapshots import WIDGET_POINTER
from tests.notebooks import course

NOT_WORDS = [
    "</?details>|<summary>.*</summary>|Try this",
    r"\*\*\(\w\)",
    r'```python\n\w+ = "\w"\n```',
    '<span class="notebook-only">.*?</span>',
]


@pytest.mark.parametrize("path", course.NOTEBOOKS, ids=lambda path: path.stem)
def test_every_question_and_word_of_the_course_is_found(path):
    notebook = course.read(path)
    lesson = read_lesson(path.name, notebook)
    asked = [block for block in lesson.blocks if isinstance(block, Exercise)]
    assert [block.label for block in asked] == course.labels(notebook)
    assert {b.label: b.options for b in asked if b.options} == course.options(notebook)
    for block in asked:
        assert block.prompt
        assert isinstance(block, Prediction) == ("P" in block.label)
        assert isinstance(block, Prediction) or (block.hint and block.solution)
    if path in course.LESSONS:
        calls = [block for block in lesson.blocks if isinstance(block, ExplorerCall)]
        assert [call.prediction for call in calls] == [b for b in asked if "P" in b.label]
        assert all(call.try_this and len(call.outputs) == 1 for call in calls)
        papers = [block.label for block in lesson.blocks if isinstance(block, PaperQuestion)]
        assert papers == list(course.model_answers(notebook))

    kept = [lesson.title, *(o for block in asked for o in block.options.values())]
    kept += [part for block in lesson.blocks for part in astuple(block) if isinstance(part, str)]
    notebook.cells = [
        c for c in notebook.cells if "notebook-only" not in c.metadata.get("tags", [])
    ]
    written = re.sub("|".join(NOT_WORDS), "", course.prose(notebook))
    assert not Counter(re.findall(r"\w+", written)) - Counter(re.findall(r"\w+", " ".join(kept)))


def test_a_notebook_with_none_of_the_conventions_is_prose_and_code():
    two_folds = "<details><summary>A</summary>a</details><details><summary>B</summary>b</details>"
    cells = [new_code_cell("!ls\nx = ("), new_code_cell(""), new_markdown_cell(two_folds)]
    lesson = read_lesson("extra/notes.ipynb", new_notebook(cells=cells))
    assert lesson.title == "notes"
    assert lesson.blocks == [WorkedCode("!ls\nx = (", []), Prose(two_folds)]


def test_an_exercise_needs_no_heading_and_a_lone_fold_stays():
    cells = [
        new_markdown_cell("# Mine\n\nWhat is it?"),
        new_code_cell('answer = ...\nek.check("hw.a", answer)'),
        new_markdown_cell("<details><summary>An aside</summary>\n\nMore.\n\n</details>"),
    ]
    prose, exercise, fold = read_lesson("mine.ipynb", new_notebook(cells=cells)).blocks
    assert (prose, fold) == (Prose("What is it?"), Fold("An aside", "More."))
    assert (exercise.label, exercise.given) == ("hw.a", "")


def test_pasted_pictures_with_one_name_stay_apart():
    cells = [
        new_markdown_cell("![](attachment:image.png)", attachments={"image.png": {"image/png": x}})
        for x in ["AAAA", "BBBB"]
    ]
    lesson = read_lesson("mine.ipynb", new_notebook(cells=cells))
    names = [re.search(r"attachment:(.*)\)", block.text)[1] for block in lesson.blocks]
    assert [lesson.attachments[name]["image/png"] for name in names] == ["AAAA", "BBBB"]


@pytest.mark.parametrize("path", course.NOTEBOOKS, ids=lambda path: path.stem)
def test_every_formula_is_typeset_and_no_reader_is_told_to_run_a_cell(path):
    lesson = read_lesson(path.name, course.read(path))
    texts = [
        text
        for block in lesson.blocks
        for name, value in vars(block).items()
        for text in (value.values() if name == "options" else [value])
        if isinstance(text, str) and name != "source"
    ]
    html = "".join(map(markdown, texts))
    assert "<math" in html and 'class="latex"' not in html
    words = re.sub(r"(?s)<code>.*?</code>", "", html)
    assert not re.search(r"\$|\\[a-z]", words)
    if path in course.LESSONS:
        assert not re.search(r"fresh kernel|Shift\+Enter|Run (the next|each|this) cell", words)


def test_wrapping_keeps_every_symbol_and_breaks_only_outside_brackets():
    long = r"y = \beta_0 + \beta_1 (x_1 + x_2 = -1) + u_i"
    soup = BeautifulSoup(markdown(rf"So ${long}$, and $${long}, \qquad z = 1$$"), "html.parser")
    symbols = soup.get_text()
    let_wrap(soup)
    assert soup.get_text() == symbols
    assert [piece.get_text() for piece in soup.find_all("math")] == [
        *["y=", "β0+", "β1(x1+x2=−1)+", "ui"],
        *["y", "=β0+β1(x1+x2=−1)+ui,", "z", "=1"],
    ]
    assert soup.select_one(".unbroken").get_text() == "ui,"


def test_what_needs_a_kernel_is_left_out():
    widget = new_output("display_data", {WIDGET_POINTER: {}, "text/plain": "IntSlider()"})
    cells = [
        new_code_cell("import secret_helper", metadata={"tags": ["remove-cell"]}),
        new_markdown_cell('# Late title\n\nStay. <span class="notebook-only">Go.</span>'),
        new_code_cell("slider", outputs=[widget, new_output("stream", name="stderr", text="!")]),
        new_code_cell('ek.check("a", ...)', outputs=[new_output("stream", text="Your turn.")]),
    ]
    lesson = read_lesson("mine.ipynb", new_notebook(cells=cells))
    assert lesson.title == "Late title"
    assert lesson.blocks == [
        WorkedCode("import secret_helper", [], is_hidden=True),
        Prose("Stay."),
        WorkedCode("slider", []),
        Exercise("a", "Exercise a", "", {}, 'ek.check("a", ...)'),
    ]
