"""How a class did on one problem set. Both reports are made from this."""

from collections import Counter
from dataclasses import dataclass
from statistics import mean, median

from econkit.coursework.marks.results import (
    AUTOMATIC,
    NEEDS_ATTENTION,
    SUPERSEDED,
    Entry,
    Results,
)

BANDS = 10


@dataclass(frozen=True)
class Topic:
    """A question, and the week that teaches it if the master says."""

    problem_set: str
    name: str
    heading: str
    week: int | None


@dataclass(frozen=True)
class Mistake:
    topic: Topic
    text: str
    students: int
    share: float


@dataclass(frozen=True)
class QuestionMarks:
    """The class's marks for one question. `full` is the share of them that are full marks."""

    topic: Topic
    marked: int
    mean: float
    maximum: float
    full: float


class Summary:
    """Until every total is `final`, `totals` and `most` count the automatic questions alone."""

    def __init__(self, results: Results, label: str = "") -> None:
        self.results, self.label = results, label
        self.entries = [entry for entry in results.entries if entry.status != SUPERSEDED]
        self.statuses = Counter(entry.status for entry in self.entries)
        self.late = sum(entry.late == "yes" for entry in self.entries)
        self.held = [entry for entry in self.entries if entry.status == NEEDS_ATTENTION]
        self.marked = [entry for entry in self.entries if entry.parts]
        self.final = all(entry.total is not None for entry in self.marked)
        self._counted = list(results.points) if self.final else results.automatic
        self.most = sum(results.points[name] for name in self._counted)
        self.totals = [self._total(entry) for entry in self.marked]

    def averages(self) -> tuple[float, float]:
        return mean(self.totals), median(self.totals)

    def bands(self) -> dict[int, int]:
        """The number of students in each band, by the percentage at which it starts."""
        places = (int(BANDS * total / self.most + 1e-9) for total in self.totals)
        counts = Counter(min(place, BANDS - 1) for place in places)
        return {100 * band // BANDS: counts[band] for band in range(BANDS)}

    def questions(self) -> list[QuestionMarks]:
        found = []
        for name, maximum in self.results.points.items():
            parts = [e.parts[name] for e in self.marked if e.parts[name].points is not None]
            if parts and (maximum or self.results.kind(name) == AUTOMATIC):
                full = mean(part.points == maximum if maximum else part.right for part in parts)
                average = mean(part.points or 0 for part in parts)
                found.append(QuestionMarks(self._topic(name), len(parts), average, maximum, full))
        return found

    def mistakes(self) -> list[Mistake]:
        """The mistakes that the keys name, commonest first."""
        parts = ((name, part) for entry in self.marked for name, part in entry.parts.items())
        counts = Counter((name, part.mistake) for name, part in parts if part.mistake)
        return [
            Mistake(self._topic(name), text, count, count / len(self.marked))
            for (name, text), count in counts.most_common()
        ]

    def _total(self, entry: Entry) -> float:
        points = sum(entry.parts[name].points or 0 for name in self._counted)
        return points - entry.penalty * self.final

    def _topic(self, name: str) -> Topic:
        results = self.results
        return Topic(self.label, name, results.headings.get(name, ""), results.weeks.get(name))
