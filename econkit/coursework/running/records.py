"""What goes into the sandbox and what comes out. Both travel as JSON, which cannot hold code."""

import json
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, Self

from econkit.coursework.limits import CELL_SECONDS, TIMED_OUT
from econkit.coursework.notebook import writable
from econkit.errors import MissingFile

ANSWER_TYPE, LOG_TYPE = "application/x-econkit-answer", "application/x-econkit-log"

# One output of a cell, as its media type and its content.
Bundle = dict[str, str]


def as_json(record: object) -> str:
    return json.dumps(record, default=vars)


class Shows(StrEnum):
    """How much of a cell's output is kept."""

    NOTHING = auto()
    TEXT = auto()
    ALL = auto()


@dataclass(frozen=True)
class Task:
    """A cell to run. `captures` has the variables to record after it, each with its question."""

    source: str
    captures: dict[str, str]
    shows: Shows = Shows.NOTHING


@dataclass(frozen=True)
class Job:
    """All that goes into the sandbox; no key is in it. `calls` has each function's arguments.

    `files` has the digest of each data file, so that a changed file makes another job.
    """

    tasks: list[Task]
    calls: dict[str, Any]
    seconds: float = CELL_SECONDS
    files: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, raw: Any) -> Self:
        tasks = [Task(t["source"], t["captures"], Shows(t["shows"])) for t in raw["tasks"]]
        return cls(tasks, raw["calls"], raw["seconds"], raw["files"])


class Cause(StrEnum):
    """Why code failed."""

    CODE = auto()
    SYNTAX = auto()
    BLANK = auto()  # it met a ... that is still to be filled in
    NAME = auto()  # a variable was not there
    MACHINE = auto()  # a library, a file, the network or a keyboard was not there
    MEMORY = auto()
    STOPPED = auto()  # it passed a limit, or the kernel died


@dataclass(frozen=True)
class Fault:
    """`missing` is the variable that a NameError is about."""

    cause: Cause
    text: str
    missing: str = ""

    @classmethod
    def of(cls, error: BaseException) -> Self:
        from IPython.core.error import StdinNotImplementedError, UsageError

        text = f"{type(error).__name__}: {error}"[:300]
        match error:
            case KeyboardInterrupt():
                return cls(Cause.STOPPED, TIMED_OUT)
            case MemoryError():
                return cls(Cause.MEMORY, text)
            case NameError(name=str(name)):
                return cls(Cause.NAME, text, name)
            case (
                ImportError()
                | OSError()
                | MissingFile()
                | StdinNotImplementedError()
                | UsageError()
            ):
                return cls(Cause.MACHINE, text)
        return cls(Cause.CODE, text)

    @classmethod
    def read(cls, raw: Any) -> Self | None:
        return (
            cls(Cause(raw["cause"]), str(raw["text"])[:400], str(raw["missing"])) if raw else None
        )

    @property
    def is_local(self) -> bool:
        """Whether the same code might work on another machine, or on another day."""
        return self.cause in (Cause.MACHINE, Cause.MEMORY, Cause.STOPPED)


@dataclass(frozen=True)
class Statement:
    """A top-level statement of a cell, with the names that it sets and reads."""

    sets: list[str]
    reads: list[str]
    fault: Fault | None = None

    @classmethod
    def read(cls, raw: Any) -> Self:
        return cls([*map(str, raw["sets"])], [*map(str, raw["reads"])], Fault.read(raw["fault"]))


@dataclass(frozen=True)
class Answer:
    """`values` holds the encoded value, or one for each call if the answer was `called`."""

    values: list[Any] = field(default_factory=list)
    called: bool = False
    fault: Fault | None = None

    @classmethod
    def read(cls, raw: Any) -> Self:
        return cls([*raw.get("values", [])], bool(raw.get("called")), Fault.read(raw.get("fault")))


@dataclass
class Outcome:
    """One run of the task numbered `step`. Its own `fault` is that of the cell as a whole."""

    step: int = 0
    statements: list[Statement] = field(default_factory=list)
    fault: Fault | None = None
    answers: dict[str, Answer] = field(default_factory=dict)
    outputs: list[Bundle] = field(default_factory=list)

    @classmethod
    def read(cls, raw: Any) -> Self:
        log = [Statement.read(statement) for statement in raw["statements"]]
        answers = {name: Answer.read(answer) for name, answer in raw["answers"].items()}
        outputs = [{form: writable(text) for form, text in one.items()} for one in raw["outputs"]]
        return cls(int(raw["step"]), log, Fault.read(raw["fault"]), answers, outputs)

    @property
    def faults(self) -> list[Fault]:
        return [fault for fault in (self.fault, *(s.fault for s in self.statements)) if fault]

    @property
    def all_faults(self) -> list[Fault]:
        """The cell's faults, and those of trying its answers."""
        return self.faults + [answer.fault for answer in self.answers.values() if answer.fault]

    @property
    def stopped(self) -> bool:
        return any(fault.cause is Cause.STOPPED for fault in self.all_faults)


@dataclass(frozen=True)
class Report:
    """The outcomes in the order in which they ran, or the `failure` that left none."""

    outcomes: list[Outcome] = field(default_factory=list)
    failure: str = ""

    @classmethod
    def read(cls, text: str | bytes, job: Job) -> Self | None:
        """None unless the text, which comes from the student's side, is the job's outcomes."""
        try:
            outcomes = [Outcome.read(outcome) for outcome in json.loads(text)]
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            return None
        complete = {outcome.step for outcome in outcomes} == set(range(len(job.tasks)))
        return cls(outcomes) if complete else None

    @property
    def is_repeatable(self) -> bool:
        """Whether another run must give the same, so that this one may be stored."""
        faults = (fault for outcome in self.outcomes for fault in outcome.all_faults)
        return not self.failure and not any(fault.is_local for fault in faults)
