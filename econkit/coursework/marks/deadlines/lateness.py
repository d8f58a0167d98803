"""The deadline, extensions and waivers as the ledger has them, and what they mean for each file."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from econkit.coursework.clock import in_words, span_in_words
from econkit.coursework.marks.deadlines.penalty import Policy, read_policy
from econkit.coursework.marks.ledger import Ledger
from econkit.coursework.marks.results import Entry, Timing

ON_TIME = "on time"
DISAGREEMENT = (
    "The platform has this as on time, but its time, {time}, is after your deadline. The student "
    "may have a later deadline there."
)


@dataclass(frozen=True)
class Ruling:
    """One thing that the instructor stated. An empty `value` withdraws it.

    Its `subject` is empty for the whole class. An extension or a waiver has a student's ID or
    account there. A time of handing in has a piece of work, so a resubmission does not inherit it.
    """

    name: str
    value: str
    subject: str = ""
    student_id: str = ""
    file: str = ""
    time: str = ""


def stated_terms(ledger: Ledger) -> list[Ruling]:
    """All that was ever stated, oldest first."""
    return [Ruling(**term) for term in ledger.recall("deadline") or []]


class Deadlines:
    def __init__(self, terms: Iterable[Ruling]) -> None:
        self._terms: dict[str, list[tuple[int, Ruling]]] = defaultdict(list)
        for number, term in enumerate(terms):
            self._terms[term.subject].append((number, term))
        self.of_class = self.standing("")
        self.policy = read_policy(self.of_class)

    def __str__(self) -> str:
        if not (due := self.of_class.get("due")):
            return ""
        return f"The deadline is {in_words(due)}. {self.policy or 'Late work costs nothing.'}"

    def standing(self, *subjects: str) -> dict[str, str]:
        """The last value of each term that was stated of any of these."""
        terms = (pair for subject in set(subjects) for pair in self._terms.get(subject, []))
        return {term.name: term.value for _, term in sorted(terms)}

    def assess(self, entry: Entry, maximum: float) -> None:
        """Fill in the entry's lateness and penalty, or why they are not known."""
        timing = entry.timing = entry.timing or Timing(entry.late, gap="Its time is not known.")
        entry.late, entry.penalty, entry.lateness, entry.untimed = timing.late, 0, "", ""
        if not (self.of_class.get("due") and entry.parts):
            entry.lateness = "Handed in late." * (entry.late == "yes")
            return
        own = self.standing(*filter(None, [entry.student_id, entry.account, entry.work]))
        # Each is a date, and the latest holds. So an extension given twice counts once.
        due = max(self.of_class["due"], own.get("extension", ""), timing.extension)
        extended = due > self.of_class["due"]
        delay, gap = self._delay(timing, own.get("handed in", ""), due)

        if delay is not None:
            entry.late = "yes" if delay > timedelta(0) else "no"
        elif extended or timing.late != "yes":
            entry.late = ""
        deadline = f"{'extended ' * extended}deadline of {in_words(due)}"
        if entry.late == "no":
            entry.lateness = f"Handed in by the {deadline}." * extended
            return
        if entry.late:
            amount = f"{span_in_words(delay)} " if delay else ""
            entry.lateness = f"Handed in {amount}after the {deadline}."
        if self.policy and own.get("waiver"):
            entry.lateness += " The late penalty is waived." * bool(entry.late)
        elif self.policy:
            _charge(entry, self.policy, delay, maximum, gap)

    def _delay(self, timing: Timing, stated: str, due: str) -> tuple[timedelta | None, str]:
        """How long after the student's deadline the work came. If that is unknown, the reason."""
        time = stated or timing.handed_in
        if stated == ON_TIME or (not time and timing.late == "no"):
            return timedelta(0), ""
        if not time:
            return None, timing.gap
        start, end = datetime.fromisoformat(due), datetime.fromisoformat(time)
        delay = self.policy.delay(start, end) if self.policy else end - start
        grace = self.policy.grace if self.policy else timedelta(0)
        if delay > grace and timing.late == "no" and not stated:
            return None, DISAGREEMENT.format(time=in_words(time))
        return delay, ""


def _charge(
    entry: Entry, policy: Policy, delay: timedelta | None, maximum: float, gap: str
) -> None:
    if delay is None and not (entry.late and policy.is_flat):
        entry.untimed = gap
        return
    entry.penalty = policy.cost(delay or timedelta.max, entry.earned, maximum)
    entry.lateness += f" {policy}"
