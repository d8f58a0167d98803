"""Read an answer that is a figure, a table or other output, from the marker's own run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from econkit.coursework.running.findings import Trail, log_of
from econkit.coursework.running.outputs import LEFT_OUT, PLAIN
from econkit.coursework.running.plan import Step
from econkit.coursework.running.records import Bundle, Cause, Report, Statement


@dataclass(frozen=True)
class Exhibit:
    """The `cells` under a question, each with what it showed. `origin` is all the code behind them.

    `accident` is an error that may be no fault of the student's.
    """

    cells: list[tuple[str, list[Bundle]]]
    origin: list[str]
    error: str = ""
    accident: str = ""

    @property
    def outputs(self) -> list[Bundle]:
        return [output for _, outputs in self.cells for output in outputs]

    @property
    def is_cut(self) -> bool:
        return LEFT_OUT in self.outputs

    @property
    def pictures(self) -> int:
        return sum(form.startswith("image/") for output in self.outputs for form in output)

    @property
    def printed(self) -> str:
        return "\n".join(output[PLAIN] for output in self.outputs if PLAIN in output)


def best_exhibit(name: str, runs: Sequence[tuple[Sequence[Step], Report]]) -> Exhibit:
    """From the first reading that shows something, and without an error if any does."""
    exhibits = (exhibit_in(name, steps, report) for steps, report in runs)
    return min(exhibits, key=lambda exhibit: (bool(exhibit.error), not exhibit.outputs))


def exhibit_in(name: str, steps: Sequence[Step], report: Report) -> Exhibit:
    ran = [(o.step, s) for o in report.outcomes for s in log_of(steps[o.step], o)]
    own = {o.step: o for o in report.outcomes if steps[o.step].question == name}
    faults = [f for outcome in own.values() for f in outcome.faults if f.cause is not Cause.BLANK]
    trail, accidents = Trail([], {n for _, statement in ran for n in statement.sets}), []
    for number, statement in ran:
        accident = trail.follow(statement, steps[number])
        accidents += [accident] * (number in own)
    return Exhibit(
        [(steps[number].source, outcome.outputs) for number, outcome in sorted(own.items())],
        [steps[number].source for number in sorted({*own, *_behind(ran, set(own))})],
        faults[0].text if faults else "",
        next(filter(None, accidents), "") if faults else "",
    )


def _behind(ran: Sequence[tuple[int, Statement]], own: set[int]) -> Iterator[int]:
    """The steps that set a variable which the `own` steps came to use, however indirectly."""
    needed: set[str] = set()
    for number, statement in reversed(ran):
        if statement.reads == ["given"] and statement.sets:  # a copy of what was set earlier
            continue
        if number in own or needed.intersection(statement.sets):
            needed -= set() if statement.fault else set(statement.sets)
            needed.update(statement.reads)
            yield number
