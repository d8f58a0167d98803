"""Run and score a class's notebooks, several at a time."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path

from econkit.coursework.authoring.keys import keys_for
from econkit.coursework.authoring.master import Master
from econkit.coursework.marks.album import Album
from econkit.coursework.marks.judging.byhand import in_output, in_writing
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
from econkit.coursework.running.records import Job, Report, as_json
from econkit.coursework.running.runner import Runner, cores
from econkit.drafts import replacing


@dataclass(frozen=True)
class Scored:
    """The notebook at `place` in the list: its parts, or the `failure` that left it with none."""

    place: int
    parts: dict[str, Part] = field(default_factory=dict)
    failure: str = ""
    responses: dict[str, Response] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)


def score_all(
    master: Master,
    work: Iterable[tuple[str, Sequence[Cell]]],
    runner: Runner,
    folder: Path,
    secret: str,
    seconds: float,
) -> Generator[Scored, None, None]:
    """Score each pair of an ID and a notebook's cells, in the order in which they finish.

    A job that has run before is read from the marks `folder`, unless a limit or this machine had a
    part in its result. Only a few notebooks are in hand at a time, so memory does not grow with
    the class.
    """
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
                yield _scored(place, attempt, parts, seen, shown, Album(folder))
                return
        job = attempt.job(len(reports))
        if stored := _stored(folder, job):
            yield from advance(place, attempt, [*reports, stored])
        else:
            runner.start()
            future = pool.submit(runner.run, replace(job, seconds=seconds))
            running[future] = place, attempt, reports

    def collect(leave: int) -> Iterator[Scored]:
        while len(running) > leave:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                place, attempt, reports = running.pop(future)
                if (report := future.result()).is_repeatable:
                    with replacing(_run_file(folder, attempt.job(len(reports)))) as draft:
                        draft.write_text(as_json(report.outcomes))
                yield from advance(place, attempt, [*reports, report])

    with ThreadPoolExecutor(cores()) as pool, runner:
        for place, (student_id, cells) in enumerate(work):
            attempt = prepare(master, cells, student_id, keys_for(master, student_id), secret)
            yield from advance(place, attempt, [])
            yield from collect(leave=2 * cores())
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


def _run_file(folder: Path, job: Job) -> Path:
    return folder / "state" / "runs" / f"{sha256(as_json(job).encode()).hexdigest()}.json"


def _stored(folder: Path, job: Job) -> Report | None:
    path = _run_file(folder, job)
    return Report.read(path.read_bytes(), job) if path.exists() else None
