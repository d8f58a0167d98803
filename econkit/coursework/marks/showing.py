"""Set out the questions, responses and model answers for the pages that show them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from econkit.coursework.authoring.master import Master
from econkit.coursework.authoring.solutions import MARKER
from econkit.coursework.marks.confidential import CONFIDENTIAL
from econkit.coursework.marks.responses import RESPONSES, Passage, Response
from econkit.coursework.marks.shelf import EVERYONE, Put
from econkit.coursework.notebook import Cell, shown_attachments

OTHER_DATA = Passage("markdown", "*This ran on other data than the student's.*")


@dataclass(frozen=True)
class Shelves:
    public: Put
    confidential: Put

    def keep(self, work: str, responses: Mapping[str, Response], values: Mapping[str, str]) -> None:
        for name, response in responses.items():
            self.public(work, name, response)
        self.confidential(work, "", values)

    def keep_model(self, name: str, response: Response) -> None:
        """A figure or table as the master's own solution makes it."""
        passages = [replace(p, source=_without_markers(p.source)) for p in response.passages]
        self.confidential(EVERYONE, name, [*passages, OTHER_DATA])


@contextmanager
def shelves_for(master: Master, folder: Path) -> Iterator[Shelves]:
    with RESPONSES.filling(folder) as public, CONFIDENTIAL.filling(folder) as confidential:
        for name, solution in master.answers.items():
            public(EVERYONE, name, [_passage(cell) for cell in master.question(name)])
            confidential(EVERYONE, name, [_passage(solution)])
        yield Shelves(public, confidential)


def _passage(cell: Cell) -> Passage:
    kind = "code" if cell.kind == "code" else "markdown"
    return Passage(kind, _without_markers(cell.source), shown_attachments(cell))


def _without_markers(source: str) -> str:
    return "\n".join(line for line in source.splitlines() if not MARKER.match(line)).strip()
