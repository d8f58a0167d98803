"""Score the recorded answers against a student's keys, outside the student's kernel.

A point that is lost is either certain, or `held` for a person to look at.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

import numpy as np

from econkit.coursework.authoring.keys import Keys
from econkit.coursework.authoring.master import Master
from econkit.coursework.marks.judging import doubts
from econkit.coursework.marks.judging.following import (
    Basis,
    Footing,
    Version,
    own_basis,
    versions_of,
)
from econkit.coursework.marks.judging.transcripts import response_to, spelt_out, transcript
from econkit.coursework.marks.responses import Response
from econkit.coursework.marks.results import Part
from econkit.coursework.notebook import Cell, writable
from econkit.coursework.running.capture import decode, encode
from econkit.coursework.running.exhibits import Exhibit, best_exhibit
from econkit.coursework.running.findings import (
    UNREADABLE,
    Finding,
    answers_in,
    contenders,
    counting,
    findings_in,
)
from econkit.coursework.running.plan import Standing, Step, job_for, readings, work_on
from econkit.coursework.running.recognition import recognise
from econkit.coursework.running.records import Job, Report
from econkit.coursework.running.written import Writing, written_answer
from econkit.exercises import Choice, Feedback, Function, Number, Question, Written
from econkit.exercises.diagnosis import NEAR_MISS
from econkit.exercises.values import as_parts, distance, has_fewer_digits

NO_ANSWER = "No answer was found."
ROUNDED = "You rounded this. Give the calculation, and not its printed value."
FOLLOWS = "This follows correctly from an earlier answer: full marks."


@dataclass(frozen=True)
class Attempt:
    """A submission that is ready to run. `calls` has the arguments for each function."""

    master: Master
    keys: Keys
    readings: list[list[Step]]
    calls: dict[str, Any]
    work: dict[str, list[str]]
    writing: dict[str, Writing]

    def job(self, reading: int = 0) -> Job:
        steps, files = self.readings[reading], self.master.data.digests
        return job_for(steps, self.calls, self.keys.outputs, files)

    @property
    def automatic(self) -> list[str]:
        return [name for name in self.keys.keys if name not in self.writing]


def prepare(
    master: Master, cells: Sequence[Cell], student_id: str, keys: Keys, secret: str
) -> Attempt:
    """`secret` makes the functions' inputs unguessable, yet the same when work is marked again."""
    cells = recognise(master, cells)
    calls, writing = {}, {}
    for name, question in keys.questions.items():
        if isinstance(question, Function):
            seed = int.from_bytes(sha256(f"{secret} {student_id} {name}".encode()).digest())
            calls[name] = encode(question.calls(seed))
        elif isinstance(question, Written):
            writing[name] = written_answer(master, cells, name)
    ways = readings(master, cells, student_id)
    return Attempt(master, keys, ways, calls, work_on(master, cells), writing)


def score(attempt: Attempt, reports: Sequence[Report]) -> dict[str, Part]:
    """The automatic questions. `reports` are those of the attempt's first readings, one or more."""
    runs = zip(attempt.readings, reports, strict=False)
    first, *others = [findings_in(steps, report, attempt.keys.keys) for steps, report in runs]
    scorer = Scorer(attempt)
    return {
        name: scorer.part(name, first[name], [found for run in others for found in run[name]])
        for name in attempt.automatic
    }


def exhibits(attempt: Attempt, reports: Sequence[Report]) -> dict[str, Exhibit]:
    runs = list(zip(attempt.readings, reports, strict=False))
    return {name: best_exhibit(name, runs) for name in attempt.keys.outputs}


def responses(attempt: Attempt, report: Report) -> dict[str, Response]:
    """Each automatic answer as it is shown, from the first reading of the notebook."""
    steps = attempt.readings[0]
    findings = findings_in(steps, report, attempt.keys.keys)
    return {name: response_to(name, findings[name], steps, report) for name in attempt.automatic}


def key_values(attempt: Attempt) -> dict[str, str]:
    questions = attempt.keys.questions.items()
    return {name: spelt_out(q.value) for name, q in questions if isinstance(q, Number | Choice)}


def could_gain(attempt: Attempt, parts: dict[str, Part]) -> bool:
    """Whether another reading of the notebook might earn more."""
    for name, part in parts.items():
        is_chosen = part.mistake and isinstance(attempt.keys.questions[name], Choice)
        if not part.right and attempt.work[name] and not is_chosen:
            return True
    return False


@dataclass
class Scorer:
    """Scores one student's questions in order, and remembers what later ones may build on.

    `slips` has the place of each answer so far that was given and differs from its key, and
    `gaps` of each that gave nothing and is held. The `shaky` ones are typed or degenerate, or rest
    on one that is.
    """

    attempt: Attempt
    bases: dict[str, list[Basis]] = field(default_factory=dict)
    slips: dict[str, int] = field(default_factory=dict)
    gaps: dict[str, int] = field(default_factory=dict)
    shaky: set[str] = field(default_factory=set)

    def part(self, name: str, findings: list[Finding], rereadings: list[Finding]) -> Part:
        key, question = self.attempt.keys.keys[name], self.attempt.keys.questions[name]
        found = counting(findings)
        every = [*findings, *rereadings]
        fair = answers_in(findings, rereadings, one_guess=isinstance(question, Choice))
        verdict = self._judge(name, question, found)
        part = Part(transcript(contenders(found, findings)), 0, writable(verdict.message))
        right = Version(question)
        self.bases[name] = [Basis(getattr(question, "value", None))]

        if match := self._match(name, [right], fair):
            # An explanation is left out of the message, since it may quote the key.
            part.automatic, part.right, part.message = key.points, True, "Correct."
            self._remember(name, match[1], Footing.FORESEEN, every)
            return part

        versions = sorted(versions_of(key, question, self.bases), key=lambda v: v.footing)
        match = self._match(name, versions, fair)
        if not found.is_empty:
            self.slips[name] = found.place
        if match and match[0].footing is not Footing.DOUBTFUL:
            part.automatic, part.right, part.message = key.points, True, FOLLOWS
            self.bases[name].append(Basis(match[0].question.value, match[0].footing))
            self._remember(name, match[1], match[0].footing, every)
            return part

        uses = found.lineage.uses or frozenset()
        is_shaky = self._is_typed(found) or any(n in self.shaky for n, _ in uses)
        footing = Footing.DOUBTFUL if is_shaky else Footing.CALCULATED
        if named := self._name_mistake(name, [right, *versions], found):
            part.message = part.mistake = named[0]
            footing = min(footing, named[1])
        self._remember(name, found, footing, every)
        if all(basis.footing is Footing.DOUBTFUL for basis in self.bases[name][1:]):
            self.shaky.add(name)
        if match:
            part.held = doubts.ON_DOUBTFUL_GROUND
        elif self._match(name, [right, *versions], every):
            part.held = doubts.RIGHT_ELSEWHERE
        else:
            part.held = writable(self._doubt(name, found, findings))
        if part.held and found.is_empty:
            self.gaps[name] = found.place
        return part

    def _doubt(self, name: str, found: Finding, findings: Sequence[Finding]) -> str:
        work, keys = self.attempt.work[name], self.attempt.keys
        # A student's function stays in the sandbox, so a key cannot be built on it.
        needs = keys.keys[name].needs
        followed = [n for n in needs if len(self.bases[n]) > 1 or n not in self.attempt.calls]
        earlier = {other: place for other, place in self.slips.items() if other != name}
        return (
            doubts.accident(found, findings, work)
            or doubts.unread_work(name, found, work)
            or doubts.earlier_gap(found, self.gaps)
            or doubts.earlier_slip(found, earlier, followed, self.attempt.master.given_names)
        )

    def _match(
        self, name: str, versions: Sequence[Version], findings: Sequence[Finding]
    ) -> tuple[Version, Finding] | None:
        """The first version that a finding answers. A typed number follows from no slip."""
        for version in versions:
            for found in findings:
                is_eligible = version.footing is Footing.FORESEEN or not self._is_typed(found)
                if is_eligible and self._judge(name, version.question, found):
                    return version, found
        return None

    def _name_mistake(
        self, name: str, versions: Sequence[Version], found: Finding
    ) -> tuple[str, Footing] | None:
        for version in versions:
            if _is_rounded(version.question, found):
                return ROUNDED, version.footing
        for version in versions:
            question = version.question
            if mistake := self._judge(name, question, found).mistake:
                self.bases[name].append(Basis(_mistaken_value(question, mistake), version.footing))
                return mistake, version.footing
        return None

    def _remember(
        self, name: str, found: Finding, footing: Footing, findings: Sequence[Finding]
    ) -> None:
        """Later answers may build on this one, or on what its name held after another cell."""
        if isinstance(self.attempt.keys.questions[name], Number):
            others = [f for f in findings if f.standing is not Standing.OTHER_NAME][-3:]
            for one, rests in [(found, footing), *((f, Footing.DOUBTFUL) for f in others)]:
                with suppress(Exception):  # the answer may be anything
                    self.bases[name] += own_basis(one.value, rests, self.bases[name])

    def _is_typed(self, found: Finding) -> bool:
        """Whether neither the given data nor another answer went into a value."""
        if found.called or found.lineage.uses is None:
            return False
        master, uses = self.attempt.master, found.lineage.uses
        return not any(n in master.given_names or n in master.answers for n, _ in uses)

    def _judge(self, name: str, question: Question, found: Finding) -> Feedback:
        if found.error:
            return Feedback(False, found.error)
        try:
            with np.errstate(all="ignore"):
                if isinstance(question, Function) and found.called:
                    calls = decode(self.attempt.calls[name])
                    verdict = question.judge_results(calls, found.values)
                else:
                    verdict = question.judge(found.value)
        except Exception:  # no value, however odd, may stop the batch
            return Feedback(False, UNREADABLE.text)
        return Feedback(None, NO_ANSWER) if verdict.correct is None else verdict


def _is_rounded(question: Question, found: Finding) -> bool:
    """Whether each number of the answer is the key's, to fewer digits."""
    if isinstance(question, Number):
        with suppress(Exception):  # the answer may be anything
            parts = [as_parts(value, question.value) for value in (found.value, question.value)]
            return distance(*parts) <= NEAR_MISS and has_fewer_digits(*parts)
    return False


def _mistaken_value(question: Any, mistake: str) -> Any:
    if isinstance(question, Choice):
        return next(letter for letter, text in question.feedback.items() if text == mistake)
    return question.mistakes[mistake]
