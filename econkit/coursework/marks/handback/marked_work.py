"""What one student is told. Their page and their notebook are made from this and nothing else.

It has no place for a key, a model answer, the reason why an answer was held, or a second student.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from econkit.coursework.marks.folder import MarksFolder
from econkit.coursework.marks.responses import Passage, read_prompt, read_responses
from econkit.coursework.marks.results import AUTOMATIC, Entry, Part, Results

SHOW_RUBRIC = "show rubric"
NOT_RIGHT = "Your answer does not match."


@dataclass(frozen=True)
class Verdict:
    """One question. `points` is None, and there is no verdict, until its mark stands.

    `message` is plain text. The `advice` on a known mistake and the `comment` are Markdown.
    """

    name: str
    heading: str
    maximum: float
    answer: list[Passage]
    points: float | None = None
    outcome: str = "open"
    message: str = ""
    advice: str = ""
    overridden: bool = False
    rubric: list[tuple[float, str]] = field(default_factory=list)
    comment: str = ""


@dataclass(frozen=True)
class MarkedWork:
    """`total` is None until the marking is finished."""

    title: str
    student: str
    verdicts: list[Verdict]
    total: float | None
    penalty: float
    lateness: str


class Teller:
    """Gives each student of a marks folder their feedback."""

    def __init__(self, folder: MarksFolder, results: Results) -> None:
        self._path, self._results = folder.path, results
        self._shows_rubric = bool(folder.ledger.recall(SHOW_RUBRIC))
        self.prompts = {name: read_prompt(folder.path, name) for name in results.points}

    def feedback(self, entry: Entry) -> MarkedWork:
        student = ", ".join(filter(None, [entry.name, f"ID {entry.student_id}"]))
        verdicts = list(self._verdicts(entry))
        return MarkedWork(
            self._results.title, student, verdicts, entry.total, entry.penalty, entry.lateness
        )

    def _verdicts(self, entry: Entry) -> Iterator[Verdict]:
        results = self._results
        for name, response in read_responses(self._path, results, entry).items():
            answer = response.passages
            if results.kind(name) == AUTOMATIC:
                # What right code prints is the key.
                answer = [replace(passage, outputs=[]) for passage in answer]
            asked = Verdict(name, results.headings.get(name, ""), results.points[name], answer)
            part = entry.parts[name]
            asked = asked if part.check else replace(asked, comment=part.comment)
            is_open = part.points is None or part.check
            yield asked if is_open else self._decided(asked, part, response.error)

    def _decided(self, asked: Verdict, part: Part, error: str) -> Verdict:
        is_automatic = self._results.kind(asked.name) == AUTOMATIC
        message, advice = ("", part.mistake) if part.mistake else (part.message, "")
        if error and not is_automatic:
            message = f"Your code did not finish: {error}"
        if is_withheld(self._results, asked.name, part):
            message, advice = NOT_RIGHT, ""
        if asked.maximum:
            outcome = "full" if part.points == asked.maximum else "part" if part.points else "none"
        else:
            outcome = ("full" if part.right else "none") if is_automatic else "ungraded"
        return replace(
            asked,
            points=part.points,
            outcome=outcome,
            message=message,
            advice=advice,
            overridden=is_automatic and part.mark not in (None, part.automatic),
            rubric=part.ticked if self._shows_rubric else [],
        )


def is_withheld(results: Results, name: str, part: Part) -> bool:
    """Whether the words for a mistake could give a key away. 0.1.0 kept nothing to judge by."""
    return bool(part.mistake) and part.mistake not in results.advice.get(name, [part.mistake])
