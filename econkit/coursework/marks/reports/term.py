"""A class across several problem sets: who is missing work, who is slipping, and what to revise."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean, median

from econkit.coursework.intake.roster import Roster
from econkit.coursework.marks.reports.cohort import Cohort, Person
from econkit.coursework.marks.reports.overview import Mistake, QuestionMarks, Summary
from econkit.coursework.marks.results import NO_SUBMISSION, Entry

NOT_LISTED = "not on the roster"
SLIP = 0.15  # of a problem set's points


class ProblemSet:
    """`median` is the class's, as a share of the points, once half of the totals are final."""

    def __init__(self, summary: Summary, roster: Roster) -> None:
        self.summary, self.roster, self.label = summary, roster, summary.label
        self.maximum = summary.results.maximum
        shares = [share for e in summary.marked if (share := self.share(e)) is not None]
        self.median = median(shares) if shares and 2 * len(shares) >= len(summary.marked) else None

    def share(self, entry: Entry) -> float | None:
        """Of the points, before any late penalty, which says nothing of what was understood."""
        return entry.earned / self.maximum if entry.total is not None and self.maximum else None


@dataclass(frozen=True)
class Slip:
    """A student's share of the points and the class's median, earlier and in the set `label`."""

    label: str
    earlier: float
    latest: float
    class_earlier: float
    class_latest: float

    @property
    def size(self) -> float:
        """The fall, less as much of it as the class shared."""
        return self.earlier - self.latest - max(self.class_earlier - self.class_latest, 0)


class Row:
    """One student, with an entry for each problem set."""

    def __init__(self, person: Person, sets: Sequence[ProblemSet]) -> None:
        self.name, self.student_id = person.name, person.student_id
        self.work = [(one, _entry(person, place, one)) for place, one in enumerate(sets)]
        self.missing = [one.label for one, entry in self.work if entry.status == NO_SUBMISSION]
        self.absences, self.slip = len(self.missing), self._slip()

    def _slip(self) -> Slip | None:
        known = [
            (one.label, share, one.median)
            for one, entry in self.work
            if (share := one.share(entry)) is not None and one.median is not None
        ]
        if len(known) < 2:
            return None
        labels, own, usual = zip(*known, strict=True)
        slip = Slip(labels[-1], mean(own[:-1]), own[-1], mean(usual[:-1]), usual[-1])
        return slip if round(slip.size, 9) >= SLIP else None


def _entry(person: Person, place: int, problem_set: ProblemSet) -> Entry:
    if seen := person.sightings.get(place):
        return seen.entry
    return Entry(status=NOT_LISTED if problem_set.roster.students else NO_SUBMISSION)


class Term:
    def __init__(self, sets: Sequence[ProblemSet], notices: Sequence[str] = ()) -> None:
        cohort = Cohort([one.summary.entries for one in sets], [one.roster for one in sets])
        self.sets = sets
        self.rows = [Row(person, sets) for person in cohort.people]
        self.rows.sort(key=lambda row: (row.name.casefold(), row.student_id))
        self.notices = [*notices, *map(_doubt, cohort.doubts())]
        for one in sets:
            if held := len(one.summary.held):
                self.notices.append(
                    f"Files that need attention in {one.label}: {held}. "
                    "One of them may be the work of a student who seems to be missing it."
                )

    def mistakes(self) -> list[Mistake]:
        found = (mistake for one in self.sets for mistake in one.summary.mistakes())
        return sorted(found, key=lambda mistake: -mistake.students)

    def weeks(self) -> dict[int, float]:
        """The share of the points that the class earned on each week's questions."""
        questions: dict[int, list[QuestionMarks]] = defaultdict(list)
        for question in (q for one in self.sets for q in one.summary.questions()):
            if question.topic.week is not None and question.maximum:
                questions[question.topic.week].append(question)
        return {
            week: sum(q.mean for q in own) / sum(q.maximum for q in own)
            for week, own in sorted(questions.items())
        }


def _doubt(people: Sequence[Person]) -> str:
    return (
        f"These have a row each, and may be one student: {'; '.join(p.label for p in people)}. "
        "If so, settle their files with one ID, and run `econkit grade` again."
    )
