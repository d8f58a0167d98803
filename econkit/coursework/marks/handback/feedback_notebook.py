"""Feedback as a notebook, for Canvas, which shows it under the name of the student's own upload."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from econkit.coursework.marks.handback.inert import InertCell, fenced
from econkit.coursework.marks.handback.marked_work import MarkedWork, Verdict
from econkit.coursework.marks.responses import Passage
from econkit.coursework.marks.templating import macro
from econkit.coursework.notebook import KERNEL


def feedback_notebook(feedback: MarkedWork, prompts: Mapping[str, Sequence[Passage]]) -> bytes:
    """It has Markdown cells alone, so there is nothing in it to run."""
    cells = [_cell(InertCell().source(macro("summary")(feedback)))]
    for verdict in feedback.verdicts:
        cells += _question(verdict, prompts[verdict.name])
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": KERNEL}}
    return json.dumps(notebook | {"cells": cells}, indent=1).encode()


def _question(verdict: Verdict, prompt: Sequence[Passage]) -> Iterator[dict[str, Any]]:
    inert = InertCell()
    if not (verdict.heading and prompt):
        yield _cell(inert.source(Markup("<h4>{}</h4>").format(verdict.heading or verdict.name)))
    for passage in prompt:  # as in the handout
        is_code = passage.kind == "code"
        yield _cell(fenced(passage.source) if is_code else passage.source, passage.attachments)

    yield _cell("**Your answer**" if verdict.answer else "**Your answer:** nothing was found.")
    for passage in verdict.answer:
        if passage.kind == "code":
            yield _cell(fenced(passage.source))
            shown = inert.outputs(passage.outputs)
        else:
            shown = inert.markdown(passage.source, passage.attachments)
        if shown:
            yield _cell(inert.source(shown))
    judgement = macro("judgement")(verdict, inert)
    yield _cell(inert.source(f"<blockquote>{judgement}</blockquote><hr>"))


def _cell(source: str, attachments: Mapping[str, Any] | None = None) -> dict[str, Any]:
    cell = {"cell_type": "markdown", "metadata": {"editable": False}, "source": source}
    return cell | ({"attachments": attachments} if attachments else {})
