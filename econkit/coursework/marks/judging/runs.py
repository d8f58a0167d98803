"""Run jobs several at a time, and keep their reports in the marks folder."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from threading import Lock

from econkit.coursework.running.records import Job, Report, as_json
from econkit.coursework.running.runner import Runner, cores
from econkit.drafts import replacing

# Only so many jobs wait at a time, so memory does not grow with the class.
IN_HAND = 2 * cores()


@dataclass(frozen=True)
class Runs:
    """A job runs only once, unless a limit or this machine had a part in its result."""

    runner: Runner
    pool: ThreadPoolExecutor
    folder: Path
    seconds: float
    _storing: Lock = field(default_factory=Lock)

    def start(self, job: Job) -> Future[Report]:
        file = self.folder / "state" / "runs" / f"{sha256(as_json(job).encode()).hexdigest()}.json"
        if file.exists() and (stored := Report.read(file.read_bytes(), job)):
            done = Future[Report]()
            done.set_result(stored)
            return done
        self.runner.start()
        return self.pool.submit(self._run, job, file)

    def in_order(self, jobs: Iterable[Job]) -> Iterator[Report]:
        started = deque[Future[Report]]()
        for job in jobs:
            started.append(self.start(job))
            if len(started) > IN_HAND:
                yield started.popleft().result()
        yield from (future.result() for future in started)

    def _run(self, job: Job, file: Path) -> Report:
        report = self.runner.run(replace(job, seconds=self.seconds))
        if report.is_repeatable:
            with self._storing, replacing(file) as draft:
                draft.write_text(as_json(report.outcomes))
        return report


@contextmanager
def runs_in(folder: Path, runner: Runner, seconds: float) -> Iterator[Runs]:
    """Leaving the block stops whatever still runs. A cell may take so many `seconds`."""
    with ThreadPoolExecutor(cores()) as pool, runner:
        # Reports are stored while keys are worked out, which changes the current folder.
        yield Runs(runner, pool, folder.absolute(), seconds)
