"""What goes on the slides."""

import re

import nbformat
import pytest

from econkit import markup
from econkit.publish.book.addresses import page_of
from econkit.publish.lesson import ExplorerCall, Lesson, Prediction, Prose, WorkedCode, read_lesson
from econkit.publish.slides.deck import deck_of
from econkit.publish.slides.outline import NOTE, outline
from econkit.publish.slides.passages import height, in_slides, passages, sentences
from econkit.workbook import shipped_notebooks

WEEKS = sorted(shipped_notebooks().glob("[0-9][0-9]-*.ipynb"))[1:]


@pytest.mark.parametrize("path", WEEKS, ids=lambda path: path.stem[:2])
def test_a_week_has_its_question_polls_results_and_summary(path):
    lesson = read_lesson(path.name, nbformat.read(path, 4))
    slides = outline(lesson)
    kinds = [slide.kind for slide in slides]
    assert slides[0].text.endswith("?") and slides[-1].heading == "Summary"
    assert kinds.count("poll") == sum(isinstance(b, Prediction) for b in lesson.blocks)
    assert kinds.count("explorer") == sum(isinstance(b, ExplorerCall) for b in lesson.blocks)
    assert kinds.count("answer") == kinds.count("poll") and "result" in kinds
    for place, kind in enumerate(kinds):
        assert kind != "poll" or kinds[place + 1] == "explorer"
    assert all(slide.text.count("$") % 2 == 0 for slide in slides)
    for slide in slides:
        assert "<!--" not in slide.text and "[box]" not in slide.text
        if slide.kind in ("text", "result"):
            assert sum(map(height, passages(slide.text))) > 3, slide.text
            assert not re.match(r"(So|Hence|Then|This|That|These)\b", slide.text)
            assert not re.search(r"\b([Ss]tep|[Ff]act) \d", slide.text)


@pytest.mark.parametrize("path", WEEKS, ids=lambda path: path.stem[:2])
def test_each_decimal_in_a_note_is_in_the_notebook_too(path):
    cells = nbformat.read(path, 4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    shown = [one.get("text") or one.get("data", {}).get("text/plain", "") for one in outputs]
    decimals = re.compile(r"\d+\.\d+").findall
    noted = decimals(" ".join(NOTE.findall(prose)))
    assert not set(noted) - set(decimals(" ".join([NOTE.sub("", prose), *shown])))


def test_a_note_gives_a_slide_words_that_no_page_shows():
    box = r"$$\boxed{a < b}$$"
    table = WorkedCode("table", [{"data": {"text/html": "<table></table>"}}])
    text = f"## Proof\n\nBy step 2,\n\n<!-- slide: If $a > 0$, [box] Always. -->\n\n{box}\n\nDone."
    blocks = [Prose(text), Prose("## Data\n\n<!-- slide: Rents rise. -->"), table]
    blocks += [Prose("<!-- slide: -->"), table, Prose("## Summary")]
    _, result, finding = outline(Lesson("notes.ipynb", "Notes", blocks))
    assert passages(result.text) == ["If $a > 0$,", box, "Always."]
    assert (finding.text, finding.block) == ("Rents rise.", table)
    assert "Always" not in markup.markdown(text)


def test_a_sentence_does_not_end_inside_maths_code_or_bold():
    said = ["**A. Then B.**", "Take $a. B$ and `x. Y`, e.g. SLR.1.", "Why?"]
    assert sentences(" ".join(said)) == said


def test_a_long_table_is_shared_out_under_its_heading():
    rows = [f"| {number} | x |" for number in range(30)]
    slides = [text.splitlines() for text in in_slides(["\n".join(["| n | v |", "|-|-|", *rows])])]
    assert len(slides) > 2 and all(lines[0] == "| n | v |" for lines in slides)
    assert [row for lines in slides for row in lines[2:]] == rows


def test_a_plain_notebook_is_shown_whole_without_its_folds():
    said = [f"Sentence number {number} is here." for number in range(90)]
    text = f"## Rents\n{' '.join(said)}\n\n<details><summary>Key</summary>\n\nSecret\n\n</details>"
    _, *slides = outline(Lesson("notes.ipynb", "Notes", [Prose(text)]))
    assert len(slides) > 2 and {slide.heading for slide in slides} == {"Rents"}
    assert " ".join(slide.text for slide in slides) == " ".join(said)


def test_a_notebook_in_a_folder_named_slides_has_a_page_that_no_deck_replaces():
    assert f"{page_of('slides/rents.ipynb')}.html" != deck_of("rents.ipynb")
