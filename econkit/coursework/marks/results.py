"""What marking produces, and how it is kept in the marks folder."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from econkit.drafts import replacing
from econkit.errors import EconkitError

FORMAT = 2

MARKED = "marked"
UNFINISHED = "partly marked"
UNTIMED = "lateness unknown"
NEEDS_ATTENTION = "needs attention"
NO_SUBMISSION = "no submission"
SUPERSEDED = "not counted"

# The kinds of question. A person marks the last two: words or a photograph, and what code shows.
AUTOMATIC, WRITTEN, OUTPUT = "automatic", "written", "output"


@dataclass
class Part:
    """One answer of one student. A `mark` from the sheet outranks the `automatic` one.

    `held` is the reason why a person must look at the answer before its points are final.
    `check` has every such reason that nobody has yet dealt with, a `conflict` among them.
    `right` is the automatic verdict, which the points of a question worth 0 cannot show. Typed
    marks are tied to a fingerprint of the `answer`, or to the `basis` where its text will not do.
    `ticked` has the points and words of each rubric item that the mark was made from.
    """

    answer: str
    automatic: float | None = None
    message: str = ""
    mistake: str = ""
    comment: str = ""
    mark: float | None = None
    check: str = ""
    conflict: str = ""
    held: str = ""
    right: bool = False
    basis: str = ""
    ticked: list[tuple[float, str]] = field(default_factory=list)

    @property
    def points(self) -> float | None:
        return self.automatic if self.mark is None else self.mark


@dataclass(frozen=True)
class Settlement:
    """The ID, or "ignore", that was typed beside a file, and any conflict over it."""

    value: str = ""
    conflict: str = ""


@dataclass(frozen=True)
class Timing:
    """What the platform says of a file: whether it is `late`, and two times by its own clock.

    Any of them may be missing. `gap` says why there is no time of handing in.
    """

    late: str = ""
    handed_in: str = ""
    extension: str = ""
    gap: str = ""


@dataclass
class Entry:
    """A file that was handed in, or a student on the roster who handed in none.

    `account` is the platform and its number for the student, as in "canvas 4711". `settled` is
    the ID, or "ignore", that the instructor typed beside the file. `work` is its id in the ledger.
    A `note` is worth the instructor's knowing, and does not hold the total back. `addressee` names
    the sender, where only the notebook itself says that its ID is theirs. `attempt` is such as
    "attempt 2 of 3", if the sender has made several.

    `late` is "yes", "no", or empty if that is not known. The `penalty` is in points, and the
    sentence `lateness` tells the student how it came about, or why there is none. `untimed`
    says why the penalty cannot be known yet. All four follow from the `timing` and the deadline.
    """

    file: str = ""
    student_id: str = ""
    name: str = ""
    account: str = ""
    late: str = ""
    status: str = ""
    reason: str = ""
    settled: str = ""
    parts: dict[str, Part] = field(default_factory=dict)
    work: str = ""
    note: str = ""
    addressee: str = ""
    penalty: float = 0
    lateness: str = ""
    untimed: str = ""
    timing: Timing | None = None
    attempt: str = ""

    @property
    def label(self) -> str:
        return f"{self.file} ({self.attempt})" if self.attempt else self.file

    @property
    def remarks(self) -> str:
        return f"{self.reason} {self.note}".strip()

    @property
    def earned(self) -> float:
        """The points so far, before any late penalty."""
        return sum(part.points or 0 for part in self.parts.values())

    @property
    def total(self) -> float | None:
        """None until every part has a mark that stands, and any late penalty is certain."""
        return self.earned - self.penalty if self.status == MARKED else None


@dataclass
class Results:
    """`points` has each question's maximum; `rubrics` has those that a person marks.

    The `outputs` are those of them that are answered in code. `weeks` has the week that teaches a
    question, and `advice` those of its key's words about mistakes that students may read.
    """

    name: str
    title: str
    points: dict[str, float]
    rubrics: dict[str, str]
    entries: list[Entry]
    headings: dict[str, str] = field(default_factory=dict)
    weeks: dict[str, int] = field(default_factory=dict)
    outputs: list[str] = field(default_factory=list)
    advice: dict[str, list[str]] = field(default_factory=dict)

    @property
    def maximum(self) -> float:
        return sum(self.points.values())

    @property
    def automatic(self) -> list[str]:
        """The questions that no person need mark."""
        return [name for name in self.points if name not in self.rubrics]

    def kind(self, name: str) -> str:
        return OUTPUT if name in self.outputs else WRITTEN if name in self.rubrics else AUTOMATIC

    def by_work(self) -> dict[str, Entry]:
        return {entry.work: entry for entry in self.entries if entry.work}

    def checks(self) -> list[tuple[Entry, str, Part]]:
        """Each answer that waits for a person to check it, question by question."""
        parts = ((e, name, e.parts.get(name)) for name in self.points for e in self.entries)
        return [(entry, name, part) for entry, name, part in parts if part and part.check]


def results_from(stored: dict[str, Any]) -> Results:
    entries = []
    for entry in stored["entries"]:
        parts = {name: Part(**part) for name, part in entry["parts"].items()}
        timing = Timing(**entry["timing"]) if entry.get("timing") else None
        entries.append(Entry(**(entry | {"parts": parts, "timing": timing})))
    stored["entries"] = entries
    return Results(**stored)


def save(folder: Path, name: str, content: Any) -> None:
    with replacing(stored_path(folder, name)) as draft:
        draft.write_text(json.dumps({"format": FORMAT, "content": content}, default=vars))


def load(folder: Path, name: str) -> Any:
    """What was saved under `name`, or None."""
    return load_with_format(folder, name)[0]


def load_with_format(folder: Path, name: str) -> tuple[Any, int]:
    path = stored_path(folder, name)
    if not path.exists():
        return None, FORMAT
    try:
        stored = json.loads(path.read_bytes())
        version, content = int(stored["format"]), stored["content"]
    except (ValueError, LookupError, TypeError):
        raise EconkitError(f"{path} is damaged. Delete it and run `econkit grade` again.") from None
    if version > FORMAT:
        raise EconkitError(f"{path} was written by a later econkit. Upgrade econkit to open it.")
    return content, version


def stored_path(folder: Path, name: str) -> Path:
    return folder / "state" / f"{name}.json"
