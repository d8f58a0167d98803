"""Set out the questions, responses and model answers for the pages that show them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from econkit.coursework.authoring.master import Master
from econkit.coursework.authoring.solutions import MARKER
from econkit.coursework.marks.confidential import CONFIDENTIAL, OWN_MODEL
from econkit.coursework.marks.responses import RESPONSES, Passage, Response, as_outputs
from econkit.coursework.marks.shelf import EVERYONE, Put
from econkit.coursework.notebook import Cell, shown_attachments
from econkit.coursework.running.exhibits import Exhibit


@dataclass(frozen=True)
class Shelves:
    public: Put
    confidential: Put

    def keep(self, work: str, responses: Mapping[str, Response], values: Mapping[str, str]) -> None:
        for name, response in responses.items():
            self.public(work, name, response)
        self.confidential(work, "", values)
        self.keep_own_model(work, {})  # an earlier master's must not outlive it

    def keep_model(self, exhibits: Mapping[str, Exhibit]) -> None:
        """The figures and tables as the master's own solutions make them."""
        for name, exhibit in exhibits.items():
            self.confidential(EVERYONE, name, _shown(exhibit))

    def keep_own_model(self, work: str, exhibits: Mapping[str, Exhibit]) -> None:
        """Those that were made on this work's data."""
        self.confidential(work, OWN_MODEL, {name: _shown(one) for name, one in exhibits.items()})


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


def _shown(exhibit: Exhibit) -> list[Passage]:
    return [
        Passage("code", _without_markers(source), {}, as_outputs(outputs))
        for source, outputs in exhibit.cells
    ]


def _without_markers(source: str) -> str:
    return "\n".join(line for line in source.splitlines() if not MARKER.match(line)).strip()
