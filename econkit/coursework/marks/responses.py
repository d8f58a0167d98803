"""The questions as students got them, and each student's response. A student may see their own.

Nothing here comes from a key, a rubric or a model answer. Those are in `confidential`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from econkit.coursework.marks.results import WRITTEN, Entry, Results
from econkit.coursework.marks.shelf import EVERYONE, Shelf

RESPONSES = Shelf("state/responses.sqlite3")


@dataclass(frozen=True)
class Passage:
    """A cell to show, of the `kind` "markdown" or "code". The last two are in nbformat's form.

    The `outputs` are those of the marker's own run, and never what the student saved.
    """

    kind: str
    source: str
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    outputs: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Response:
    """`value` is the answer that was read, as text. `error` is why its code did not finish."""

    passages: list[Passage] = field(default_factory=list)
    value: str = ""
    error: str = ""


def passages_from(stored: Any) -> list[Passage]:
    return [Passage(**passage) for passage in stored or []]


def response_from(stored: Any) -> Response:
    return Response(**stored | {"passages": passages_from(stored["passages"])})


def as_outputs(bundles: Iterable[Mapping[str, str]]) -> list[dict[str, Any]]:
    return [{"output_type": "display_data", "data": data, "metadata": {}} for data in bundles]


def read_prompt(folder: Path, name: str) -> list[Passage]:
    """The question's own text. It is empty in a folder from 0.1.0, until `grade` has run."""
    return passages_from(RESPONSES.get(folder, EVERYONE, name))


def read_response(folder: Path, results: Results, entry: Entry, name: str) -> Response:
    """One answer of an entry that has parts. Of work marked by 0.1.0, there is only the text."""
    return _response(RESPONSES.get(folder, entry.work, name), results, entry, name)


def read_responses(folder: Path, results: Results, entry: Entry) -> dict[str, Response]:
    stored = RESPONSES.of_work(folder, entry.work)
    return {name: _response(stored.get(name), results, entry, name) for name in entry.parts}


def _response(stored: Any, results: Results, entry: Entry, name: str) -> Response:
    if stored:
        return response_from(stored)
    kind, text = "markdown" if results.kind(name) == WRITTEN else "code", entry.parts[name].answer
    text, _, value = text.partition("\n→ ") if kind == "code" else (text, "", "")
    return Response([Passage(kind, text)] if text else [], value)
