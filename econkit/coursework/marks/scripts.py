"""All that a marker reads about one answer, from a marks folder or from an assistant's share."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol, Self

from econkit.coursework.intake.archive import Received
from econkit.coursework.marks.confidential import read_key_values, read_model_answer
from econkit.coursework.marks.folder import LEDGER
from econkit.coursework.marks.ledger import Ledger
from econkit.coursework.marks.responses import Passage, Response, read_prompt, read_response
from econkit.coursework.marks.results import Entry, Results, load, results_from, stored_path
from econkit.coursework.notebook import REVIEW_TAG, shown_attachments, with_id
from econkit.errors import EconkitError

HIDDEN = "[hidden]"
SHORTEST_HIDDEN = 5  # a shorter ID is as likely to be a year or a sample size


@dataclass(frozen=True)
class Script:
    """`numbers` has each question's name, its key on this student's data, and what they got."""

    response: Response
    model: list[Passage]
    numbers: list[tuple[str, str, str]]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        given = stored["response"] | {"passages": passages_from(stored["response"]["passages"])}
        return cls(Response(**given), passages_from(stored["model"]), stored["numbers"])

    def anonymous(self, entry: Entry) -> Self:
        passages = without_name(self.response.passages, entry)
        error = hide_name(self.response.error, entry)
        return replace(self, response=replace(self.response, passages=passages, error=error))


class Pile(Protocol):
    """Work to be marked, and the ledger that takes the marks. `stamp` changes with the results."""

    path: Path
    ledger: Ledger
    is_share: bool

    def stamp(self) -> str: ...
    def results(self) -> Results: ...
    def prompt(self, name: str) -> list[Passage]: ...
    def script(self, results: Results, entry: Entry, name: str) -> Script: ...
    def notebook(self, entry: Entry) -> list[Passage]: ...


class FolderPile:
    """This takes no lock on the folder, so that other commands can run while a page is open."""

    is_share = False

    def __init__(self, path: Path, ledger: Ledger | None = None) -> None:
        if not (stored_path(path, "results").exists() and (path / LEDGER).exists()):
            raise EconkitError(f"{path} holds no finished marking. Run `econkit grade` first.")
        self.path, self.ledger = path, ledger or Ledger(path / LEDGER)

    def stamp(self) -> str:
        status = stored_path(self.path, "results").stat()
        return f"{status.st_mtime_ns}-{status.st_size}"

    def results(self) -> Results:
        return results_from(load(self.path, "results"))

    def prompt(self, name: str) -> list[Passage]:
        return read_prompt(self.path, name)

    def script(self, results: Results, entry: Entry, name: str) -> Script:
        numbers = [
            (other, _short(key), _short(read_response(self.path, results, entry, other).value))
            for other, key in read_key_values(self.path, entry).items()
            if other in entry.parts
        ]
        response = read_response(self.path, results, entry, name)
        return Script(response, read_model_answer(self.path, name), numbers)

    def notebook(self, entry: Entry) -> list[Passage]:
        received = Received(self.ledger.work(entry.work), fresh=False, folder=self.path)
        if received.has_no_copy:
            raise EconkitError("econkit 0.1.0 kept no copy of this file.")
        return [
            Passage("markdown" if c.kind == "markdown" else "code", c.source, shown_attachments(c))
            for c in received.read().cells
            if c.source.strip() and c.tag != REVIEW_TAG
        ]


def _short(numbers: str) -> str:
    """To six figures, so that a difference in rounding is not shown as a difference."""
    return re.sub(r"\d+\.\d{7,}(e[-+]?\d+)?", lambda found: f"{float(found[0]):.6g}", numbers)


def passages_from(stored: list[dict[str, Any]]) -> list[Passage]:
    return [Passage(**passage) for passage in stored]


def without_name(passages: list[Passage], entry: Entry) -> list[Passage]:
    """The cells without the student's ID and full name, where they typed or printed those."""

    def printed(output: dict[str, Any]) -> dict[str, Any]:
        """Text is at the top of a stream's output, and under `data` in any other."""
        texts = {k: hide_name("".join(v), entry) for k, v in output.items() if k.startswith("text")}
        return output | texts | ({"data": printed(output["data"])} if "data" in output else {})

    return [
        replace(p, source=hide_name(p.source, entry), outputs=[*map(printed, p.outputs)])
        for p in passages
    ]


def hide_name(text: str, entry: Entry) -> str:
    surname, _, first = entry.name.partition(", ")
    names = [entry.student_id, entry.name, f"{first} {surname}".strip()]
    if words := "|".join(re.escape(name) for name in names if len(name) >= SHORTEST_HIDDEN):
        text = re.sub(rf"(?<![\w.])(?:{words})(?!\w|\.\d)", HIDDEN, text, flags=re.IGNORECASE)
    return with_id(text, HIDDEN)
