"""From a run to the answers in it: what each one is, what it was made from, and what befell it.

The marker and the students' self-check both read a notebook through this.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from econkit.coursework.running.capture import decode
from econkit.coursework.running.plan import Standing, Step
from econkit.coursework.running.records import Answer, Cause, Fault, Outcome, Report, Statement
from econkit.exercises.values import is_blank

UNREADABLE = Fault(Cause.CODE, "Your answer could not be read.")
# For a cell that never ran, and so may not be Python: what it seems to set.
SEEMS_SET = re.compile(r"(?:def|as|import) +(\w+)|\b(\w+)(?=(?:\[.{0,80}?\]|, *\w+){0,9} *=[^=])")


@dataclass(frozen=True)
class Lineage:
    """Where a variable came from.

    `uses` has each name that went into it, with the place of the cell that had set that name. It
    stops at other answers, and is None if the variable was set out of our sight. `accident` is an
    error on the way that may be no fault of the student's. `source` is the cell that last set it
    without an error.
    """

    uses: frozenset[tuple[str, int]] | None = None
    accident: str = ""
    place: int = -1
    source: str = ""


@dataclass(frozen=True)
class Finding:
    """What a cell held for a question: its value, or a function's results if it was `called`.

    `source` is the code that gave `variable` this value, which may be an earlier cell's.
    """

    values: list[Any] = field(default_factory=list)
    called: bool = False
    fault: Fault | None = None
    standing: Standing = Standing.ELSEWHERE
    source: str = ""
    place: int = -1
    lineage: Lineage = Lineage()
    variable: str = ""

    @property
    def value(self) -> Any:
        return self.values[0] if self.values else None

    @property
    def is_empty(self) -> bool:
        return all(map(is_blank, self.values))

    @property
    def error(self) -> str:
        """What the student is told went wrong. A ... that is still to be filled in is no error."""
        return self.fault.text if self.fault and self.fault.cause is not Cause.BLANK else ""


def finding_of(answer: Answer, **where: Any) -> Finding:
    try:
        return Finding([decode(v) for v in answer.values], answer.called, answer.fault, **where)
    except Exception:  # the value comes from the student's side, and may be anything
        return Finding(fault=UNREADABLE, **where)


def counting(findings: Sequence[Finding]) -> Finding:
    """The finding that counts: the last of those with the best claim.

    Away from the question it is the first, since a later use of the name is for something else.
    """

    def rank(found: Finding) -> tuple[bool, bool, int, int]:
        order = found.place if found.standing is Standing.ELSEWHERE else -found.place
        return found.is_empty, found.is_empty and not found.error, found.standing, order

    named = [found for found in findings if found.standing is not Standing.OTHER_NAME]
    return min(reversed(named), key=rank, default=Finding())


def answers_in(
    findings: Sequence[Finding], rereadings: Sequence[Finding], one_guess: bool
) -> list[Finding]:
    """The findings that may earn the points without giving the student a second guess.

    Another reading of the notebook may give the same code another value, but brings in no other
    code. So the code that is scored is known from the first reading, whatever the key.
    """
    found = counting(findings)
    sources = {one.source for one in contenders(found, findings)}
    every = contenders(found, [*findings, *rereadings])
    answers = [one for one in every if one.source in sources and not one.is_empty]
    return answers[:1] if one_guess else answers


def contenders(found: Finding, findings: Sequence[Finding]) -> list[Finding]:
    """The finding that counts, what may stand in for it, and other runs of its cell."""
    fair = [found]
    named = [f for f in findings if f.standing is not Standing.OTHER_NAME]
    if found.is_empty or found.standing is Standing.ELSEWHERE:
        fair.append(counting(named))
        stand_ins = [f for f in findings if f.standing is Standing.OTHER_NAME]
        last = max((f.place for f in stand_ins), default=-1)
        fair += [f for f in stand_ins if f.place == last]
    places = {f.place for f in fair[:2]}
    return fair + [f for f in named if f.place in places and f is not found]


def findings_in(
    steps: Sequence[Step], report: Report, names: Collection[str]
) -> dict[str, list[Finding]]:
    """Everything that was recorded for each of the questions `names`."""
    findings: dict[str, list[Finding]] = {name: [] for name in names}
    logs = [log_of(steps[outcome.step], outcome) for outcome in report.outcomes]
    trail = Trail(names, {name for log in logs for line in log for name in line.sets})
    for outcome, log in zip(report.outcomes, logs, strict=True):
        step = steps[outcome.step]
        for statement in log:
            trail.follow(statement, step)
        for capture in step.captures:
            answer = outcome.answers.get(capture.variable, Answer())
            lineage = trail.lineage_of(capture.variable, answer, outcome)
            where = {"standing": capture.standing, "source": step.source, "place": step.place}
            found = finding_of(answer, lineage=lineage, variable=capture.variable, **where)
            if not found.is_empty:
                found = replace(found, source=lineage.source or step.source)
            elif not found.called and (fault := _first_fault(capture.variable, log)):
                text = f"The cell did not finish: {fault.text}"
                found = replace(found, values=[], fault=Fault(fault.cause, text))
            findings[capture.name].append(found)
    return findings


def log_of(step: Step, outcome: Outcome) -> list[Statement]:
    if not outcome.fault:
        return outcome.statements
    names = ["".join(groups) for groups in SEEMS_SET.findall(step.source)]
    return [*outcome.statements, Statement(names, [], outcome.fault)]


def _first_fault(variable: str, log: Sequence[Statement]) -> Fault | None:
    """The first fault of a cell that left `variable` empty, unless it was left as `...`."""
    setters = [statement for statement in log if variable in statement.sets]
    if setters and not setters[-1].fault:
        return None
    return next((statement.fault for statement in log if statement.fault), None)


class Trail:
    """Follows the statements in the order in which they ran, and keeps each variable's lineage."""

    def __init__(self, answers: Collection[str], ever_set: Collection[str]) -> None:
        self._answers, self._ever_set = answers, ever_set
        self._lineages: dict[str, Lineage] = {}

    def follow(self, statement: Statement, step: Step) -> str:
        """Returns the accident, if there is one, that befell the statement or what it reads."""
        uses, accident = set(), ""
        for name in statement.reads:
            lineage = self._lineages.get(name, Lineage())
            uses.add((name, lineage.place))
            if name not in self._answers or name in statement.sets:
                uses |= lineage.uses or set()
            accident = accident or lineage.accident
        if fault := statement.fault:
            worked_for_student = step.cell.count and not step.cell.failed
            if (
                fault.is_local
                or worked_for_student
                or (self._is_lost(fault) and not step.cell.failed)
            ):
                accident = accident or fault.text
        for name in statement.sets:
            source = self._lineages.get(name, Lineage()).source if fault else step.source
            self._lineages[name] = Lineage(frozenset(uses), accident, step.place, source)
        return accident

    def lineage_of(self, variable: str, answer: Answer, outcome: Outcome) -> Lineage:
        lineage = self._lineages.get(variable, Lineage())
        accidents = [lineage.accident]
        if answer.called or answer.fault:  # a function reads its variables when it is called
            used = sorted(lineage.uses or [])
            accidents += [self._lineages.get(name, Lineage()).accident for name, _ in used]
        faults = [answer.fault] if answer.fault else [] if answer.values else outcome.faults
        accidents += [f.text for f in faults if f.is_local or (answer.fault and self._is_lost(f))]
        return replace(lineage, accident=next(filter(None, accidents), ""))

    def _is_lost(self, fault: Fault) -> bool:
        """Whether it lacks a variable that no cell sets, as when a cell was deleted after use."""
        missing = fault.missing
        return bool(missing) and missing not in self._ever_set and missing not in self._answers
