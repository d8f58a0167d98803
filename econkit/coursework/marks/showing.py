"""Set out the questions, responses and model answers for the pages that show them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from econkit.coursework.authoring.master import Master
from econkit.coursework.authoring.solutions import MARKER
from econkit.coursework.marks.confidential import CONFIDENTIAL
from econkit.coursework.marks.responses import RESPONSES, Passage, Response
from econkit.coursework.marks.shelf import EVERYONE, Put
from econkit.coursework.notebook import Cell, shown_attachments


@dataclass(frozen=True)
class Shelves:
    public: Put
    confidential: Put

    def keep(self, work: str, responses: Mapping[str, Response], values: Mapping[str, str]) -> None:
        for name, response in responses.items():
            self.public(work, name, response)
        self.confidential(work, "", values)


@contextmanager
def shelves_for(master: Master, folder: Path) -> Iterator[Shelves]:
    with RESPONSES.filling(folder) as public, CONFIDENTIAL.filling(folder) as confidential:
        for name, solution in master.answers.items():
            public(EVERYONE, name, [_passage(cell) for cell in master.question(name)])
            confidential(EVERYONE, name, [_passage(solution)])
        yield Shelves(public, confidential)


def _passage(cell: Cell) -> Passage:
    kind = "code" if cell.kind == "code" else "markdown"
    lines = (line for line in cell.source.splitlines() if not MARKER.match(line))
    return Passage(kind, "\n".join(lines).strip(), shown_attachments(cell))
