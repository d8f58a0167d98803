"""Decide whether a lost point is certain. Each reason here is for the marker, and holds no key."""

from collections.abc import Collection, Mapping, Sequence

from econkit.coursework.notebook import statements, variables_set
from econkit.coursework.running.findings import Finding
from econkit.coursework.running.plan import Standing
from econkit.coursework.running.records import Cause

LOST_TO = "The answer may have been lost to this, in marking: {}."
RIGHT_ELSEWHERE = "The cell that counts gives no right answer, but another cell does."
ON_DOUBTFUL_GROUND = (
    "This follows from an earlier value that was not calculated, or is not the one handed in."
)


def accident(found: Finding, findings: Sequence[Finding], work: Sequence[str]) -> str:
    """Why the answer may have been right on the student's own machine."""
    if found.is_empty and not work:
        return ""
    own = [other for other in findings if other.standing is Standing.OWN_CELL]
    for one in [found, *own] if found.is_empty or found.standing is Standing.ELSEWHERE else [found]:
        if one.lineage.accident:
            return LOST_TO.format(one.lineage.accident)
    return ""


def unread_work(name: str, found: Finding, work: Sequence[str]) -> str:
    """Why work under the question may hold an answer that was not read."""
    if not work or (not found.is_empty and found.standing is not Standing.ELSEWHERE):
        return ""
    if not found.fault:
        return f"There is work under the question, but it gives {name} no value."
    if found.fault.cause is Cause.SYNTAX and any(
        name in variables_set(statements(w)) for w in work
    ):
        return f"The line that sets {name} is valid, but another line keeps its cell from running."
    return ""


def earlier_gap(found: Finding, gaps: Mapping[str, int]) -> str:
    """Why the answer may have been lost with an earlier one. `gaps` has those that are held."""
    for variable, place in sorted(found.lineage.uses or []):
        for name, where in gaps.items():
            if found.error and (variable == name or place == where >= 0):
                return f"This needs the cell of {name}, which gave no answer and is held too."
    return ""


def earlier_slip(
    found: Finding, slips: Mapping[str, int], followed: Collection[str], given: Collection[str]
) -> str:
    """Why the answer may follow from an earlier slip in a way that its key cannot retrace.

    `slips` has the place of each earlier answer that differs from its key. The key retraces those
    that are `followed`.
    """
    if found.is_empty:
        return ""
    for variable, place in sorted(found.lineage.uses or []):
        if variable in followed or variable in given or place == found.place:
            continue
        for name, where in slips.items():
            if name == variable:
                return f"This builds on {name}, which is off its key. It may follow correctly."
            if place == where:
                return f"This uses {variable} from the cell of {name}, and may share its slip."
    return ""
