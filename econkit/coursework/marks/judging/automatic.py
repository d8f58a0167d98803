"""Run and score a class's notebooks, several at a time."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field

from econkit.coursework.authoring.keys import keys_for
from econkit.coursework.authoring.master import Master
from econkit.coursework.marks.album import Album
from econkit.coursework.marks.judging.byhand import in_output, in_writing
from econkit.coursework.marks.judging.runs import IN_HAND, Runs
from econkit.coursework.marks.judging.scoring import (
    Attempt,
    could_gain,
    exhibits,
    key_values,
    prepare,
    responses,
    score,
)
from econkit.coursework.marks.responses import Response
from econkit.coursework.marks.results import Part
from econkit.coursework.notebook import Cell
from econkit.coursework.running.exhibits import Exhibit
from econkit.coursework.running.records import Report


@dataclass(frozen=True)
class Scored:
    """The notebook at `place` in the list: its parts, or the `failure` that left it with none."""

    place: int
    parts: dict[str, Part] = field(default_factory=dict)
    failure: str = ""
    responses: dict[str, Response] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)


def score_all(
    master: Master, work: Iterable[tuple[str, Sequence[Cell]]], runs: Runs, secret: str
) -> Iterator[Scored]:
    """Score each pair of an ID and a notebook's cells, in the order in which they finish."""
    running: dict[Future[Report], tuple[int, Attempt, list[Report]]] = {}

    def advance(place: int, attempt: Attempt, reports: list[Report]) -> Iterator[Scored]:
        """Score the notebook, or start the next reading of it that could earn more."""
        if reports:
            if reports[0].failure:
                yield Scored(place, failure=reports[0].failure)
                return
            parts, shown = score(attempt, reports), exhibits(attempt, reports)
            has_failed = any(exhibit.error for exhibit in shown.values())
            has_another = len(reports) < len(attempt.readings)
            if not (has_another and (has_failed or could_gain(attempt, parts))):
                seen = responses(attempt, reports[0])
                yield _scored(place, attempt, parts, seen, shown, Album(runs.folder))
                return
        running[runs.start(attempt.job(len(reports)))] = place, attempt, reports

    def collect(leave: int) -> Iterator[Scored]:
        while len(running) > leave:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                place, attempt, reports = running.pop(future)
                yield from advance(place, attempt, [*reports, future.result()])

    for place, (student_id, cells) in enumerate(work):
        attempt = prepare(master, cells, student_id, keys_for(master, student_id), secret)
        yield from advance(place, attempt, [])
        yield from collect(leave=IN_HAND)
    yield from collect(leave=0)


def _scored(
    place: int,
    attempt: Attempt,
    parts: dict[str, Part],
    seen: dict[str, Response],
    shown: dict[str, Exhibit],
    album: Album,
) -> Scored:
    """Add the answers that a person marks to the automatic `parts`, and to what is `seen`."""
    for name, writing in attempt.writing.items():
        if name in shown:
            has_work, files = bool(attempt.work[name]), attempt.master.data.digests
            parts[name], seen[name] = in_output(shown[name], writing, has_work, files, album)
        else:
            parts[name], seen[name] = in_writing(writing, album)
    in_order = {name: parts[name] for name in attempt.keys.keys}
    return Scored(place, in_order, "", seen, key_values(attempt))
