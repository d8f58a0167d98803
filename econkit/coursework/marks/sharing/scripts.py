"""All that a marker reads about one answer, from a marks folder or from an assistant's share."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from econkit.coursework.intake.archive import Received
from econkit.coursework.limits import NOTEBOOK_PHOTOGRAPHS
from econkit.coursework.marks.album import Album
from econkit.coursework.marks.confidential import read_key_values, read_model_answer, read_own_model
from econkit.coursework.marks.folder import LEDGER, NotGraded
from econkit.coursework.marks.ledger import Ledger
from econkit.coursework.marks.responses import Passage, Response, read_prompt, read_response
from econkit.coursework.marks.results import Entry, Results, load, results_from, stored_path
from econkit.coursework.marks.sharing.anonymity import anonymous_passages, hide_name
from econkit.coursework.notebook import REVIEW_TAG
from econkit.errors import EconkitError


@dataclass(frozen=True)
class Script:
    """`numbers` has each question's name, its key on this student's data, and what they got.

    `model` is the model answer on this student's data, if it was made for them.
    """

    response: Response
    numbers: list[tuple[str, str, str]]
    model: list[Passage]

    def anonymous(self, entry: Entry) -> "Script":
        response = Response(
            anonymous_passages(self.response.passages, entry),
            hide_name(self.response.value, entry),
            hide_name(self.response.error, entry),
        )
        numbers = [(name, key, hide_name(theirs, entry)) for name, key, theirs in self.numbers]
        return Script(response, numbers, anonymous_passages(self.model, entry))


class Pile(Protocol):
    """Work to be marked, and the ledger that takes the marks. `stamp` changes with the results."""

    path: Path
    ledger: Ledger
    is_share: bool

    def stamp(self) -> str: ...
    def results(self) -> Results: ...
    def prompt(self, name: str) -> list[Passage]: ...
    def model(self, name: str) -> list[Passage]: ...
    def script(self, results: Results, entry: Entry, name: str) -> Script: ...
    def notebook(self, entry: Entry) -> list[Passage]: ...


class FolderPile:
    """This takes no lock on the folder, so that other commands can run while a page is open."""

    is_share = False

    def __init__(self, path: Path, ledger: Ledger | None = None) -> None:
        if not (stored_path(path, "results").exists() and (path / LEDGER).exists()):
            raise NotGraded(path)
        self.path, self.ledger = path, ledger or Ledger(path / LEDGER)

    def stamp(self) -> str:
        status = stored_path(self.path, "results").stat()
        return f"{status.st_mtime_ns}-{status.st_size}"

    def results(self) -> Results:
        return results_from(load(self.path, "results"))

    def prompt(self, name: str) -> list[Passage]:
        return read_prompt(self.path, name)

    def model(self, name: str) -> list[Passage]:
        return read_model_answer(self.path, name)

    def script(self, results: Results, entry: Entry, name: str) -> Script:
        numbers = [
            (other, _short(key), _short(read_response(self.path, results, entry, other).value))
            for other, key in read_key_values(self.path, entry).items()
            if other in entry.parts
        ]
        response = read_response(self.path, results, entry, name)
        return Script(response, numbers, read_own_model(self.path, entry, name))

    def notebook(self, entry: Entry) -> list[Passage]:
        received = Received(self.ledger.work(entry.work), fresh=False, folder=self.path)
        if received.has_no_copy:
            raise EconkitError("econkit 0.1.0 kept no copy of this file.")
        album = Album(self.path)
        cells = [c for c in received.read().cells if c.source.strip() and c.tag != REVIEW_TAG]
        attached = [picture for cell in cells for picture in cell.pictures if picture.name]
        allowed = set(attached[:NOTEBOOK_PHOTOGRAPHS])
        return [
            Passage("markdown", cell.source, album.linked_in(cell, allowed))
            if cell.kind == "markdown"
            else Passage("code", cell.source)
            for cell in cells
        ]


def _short(numbers: str) -> str:
    """To six figures, so that a difference in rounding is not shown as a difference."""
    return re.sub(r"\d+\.\d{7,}(e[-+]?\d+)?", lambda found: f"{float(found[0]):.6g}", numbers)
