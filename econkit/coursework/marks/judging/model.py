"""What the master's own solutions show, for the questions that a person marks from their output.

A table or a printout is made again on each student's data, since the marker compares its numbers.
A figure is judged by its look and is slow to draw, so one drawing serves the whole class.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from econkit.coursework.authoring.master import Master
from econkit.coursework.marks.judging.runs import Runs
from econkit.coursework.notebook import with_id
from econkit.coursework.running.exhibits import Exhibit, exhibit_in
from econkit.coursework.running.plan import Step, job_for, readings
from econkit.coursework.running.records import Job, Report

NOBODY = "model"  # the ID whose data the shared outputs are made from


class Model:
    """The first run starts at once, and goes on beside the students'."""

    def __init__(self, master: Master, names: Sequence[str], runs: Runs) -> None:
        self._master, self._names, self._runs = master, names, runs
        steps = readings(master, master.cells, NOBODY)[0]
        self._steps = [replace(step, captures=[]) for step in steps]
        self._first = runs.start(self._job(self._steps, names, NOBODY)) if names else None

    def shared(self) -> dict[str, Exhibit]:
        return _shown(self._steps, self._names, self._first.result()) if self._first else {}

    def tables(self) -> dict[str, Exhibit]:
        """The shared outputs that hold no picture."""
        return {name: one for name, one in self.shared().items() if not one.pictures}

    def tables_for(self, student_ids: Sequence[str]) -> Iterator[dict[str, Exhibit]]:
        """The tables on each student's data, each time in a sandbox with no code of theirs."""
        tables = self.tables()
        steps = self._steps_behind(tables)
        for report in self._runs.in_order(self._job(steps, tables, who) for who in student_ids):
            yield _shown(steps, tables, report)

    def _steps_behind(self, tables: dict[str, Exhibit]) -> list[Step]:
        """Only the cells that the tables draw on, if a trial shows that those give the same."""
        origins = {source for table in tables.values() for source in table.origin}
        few = [step for step in self._steps if step.source in origins]
        trial = _shown(few, tables, self._runs.start(self._job(few, tables, NOBODY)).result())
        agree = all(name in trial and trial[name].cells == tables[name].cells for name in tables)
        return few if agree else self._steps

    def _job(self, steps: Sequence[Step], names: Collection[str], student_id: str) -> Job:
        own = [replace(step, source=with_id(step.source, student_id)) for step in steps]
        return job_for(own, {}, names, self._master.data.digests)


def _shown(steps: Sequence[Step], names: Collection[str], report: Report) -> dict[str, Exhibit]:
    """The exhibits that came out without an error."""
    exhibits = {name: exhibit_in(name, steps, report) for name in names}
    return {name: one for name, one in exhibits.items() if one.outputs and not one.error}
