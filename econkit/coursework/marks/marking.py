"""Apply the ledger to the results: which typed marks stand, and which a person must check."""

from hashlib import sha256

from econkit.coursework.marks.lateness import Deadlines, stated_terms
from econkit.coursework.marks.ledger import (
    ACCEPTED,
    COMMENT,
    MARK,
    SETTLE,
    Change,
    Ledger,
    open_disputes,
    standing,
)
from econkit.coursework.marks.results import (
    MARKED,
    UNFINISHED,
    UNTIMED,
    Entry,
    Part,
    Results,
    Settlement,
)
from econkit.coursework.marks.rubric import Rubric, Ticks, follow_master

CHANGED = "The answer changed after marking."
ITEM_REMOVED = "An item that was ticked here has been removed from the rubric."
ADJUSTED = "Adjusted by the marker."


def fingerprint(text: str) -> str:
    return sha256(" ".join(text.split()).encode()).hexdigest()[:12]


def version(part: Part) -> str:
    """The fingerprint of all that a marker sees of an answer."""
    return fingerprint(part.basis or part.answer)


def settlement(ledger: Ledger, work: str) -> Settlement:
    history = ledger.settlements(work)
    last, conflict = standing(history, SETTLE), _conflict(history)
    return Settlement(last.value if last and not conflict else "", conflict)


def apply_marks(results: Results, ledger: Ledger) -> None:
    """Put the typed marks beside the automatic ones, and say whose total is final."""
    for name, text in results.rubrics.items():
        follow_master(ledger, name, text, results.points[name])
    works, rubrics = ledger.works(), {name: Rubric.of(ledger, name) for name in results.points}
    deadlines = Deadlines(stated_terms(ledger))
    for entry in results.entries:
        for name, part in entry.parts.items():
            history = ledger.history(works[entry.work].sender, name)
            apply_history(part, results.points[name], rubrics[name], history)
        deadlines.assess(entry, sum(results.points.values()))
        if entry.parts:
            to_mark = _outstanding(entry)
            entry.reason = f"{to_mark} {entry.untimed}".strip()
            entry.status = UNFINISHED if to_mark else UNTIMED if entry.untimed else MARKED


def apply_history(part: Part, maximum: float, rubric: Rubric, history: list[Change]) -> None:
    """What was typed for this very answer stands. What was typed for another is only offered."""
    answer = version(part)
    own = [change for change in history if change.answer == answer]
    mark = standing(own, MARK) or standing(history, MARK)
    comment = standing(own, COMMENT) or standing(history, COMMENT)
    part.mark, part.ticked = _worth(mark.value if mark else "", maximum, rubric)
    part.comment = comment.value if comment else ""
    part.conflict = _conflict(own)

    looked = mark if mark and mark.answer == answer else None
    old_mark = part.mark is not None and not looked
    old_comment = comment and comment.value and comment.answer != answer
    if comment and looked and looked.comes_after(comment):
        old_comment = False
    accepted = looked and looked.value == ACCEPTED and looked.automatic == part.automatic
    notes = [part.conflict]
    if old_mark or old_comment:
        notes.append(CHANGED)
    elif looked and part.mark is not None:
        notes.append(_overtaken(looked, part, maximum))
    if looked and rubric.has_lost(looked):
        notes.append(ITEM_REMOVED)
    if old_mark or (part.mark is None and not accepted):
        notes.append(part.held)
    part.check = " ".join(filter(None, notes))
    if not maximum:  # the ledger keeps what was typed, in case the question gets its points back
        part.mark, part.ticked, part.check = (
            0 if part.automatic is None else None,
            [],
            part.conflict,
        )


def _worth(
    value: str, maximum: float, rubric: Rubric
) -> tuple[float | None, list[tuple[float, str]]]:
    """The points of a mark in the ledger, and the rubric's lines that it was made from."""
    ticks = Ticks.parse(value)
    if ticks is None:
        return None if value in ("", ACCEPTED) else float(value), []
    lines = [(item.points, item.text) for item in ticks.among(rubric.items)]
    lines += [(ticks.adjustment, ADJUSTED)] * bool(ticks.adjustment)
    return ticks.points(rubric.items, maximum) if lines else None, lines


def _overtaken(mark: Change, part: Part, maximum: float) -> str:
    """How the master has changed under a typed mark, if it has."""
    if (part.mark or 0) > maximum or mark.maximum not in (None, maximum):
        return f"The question's points changed after marking, and are now {maximum:g}."
    if mark.automatic is not None and part.automatic not in (None, mark.automatic, part.mark):
        return (
            f"The automatic mark changed from {mark.automatic:g} to {part.automatic:g} "
            f"after {part.mark:g} was typed over it."
        )
    return ""


def _conflict(history: list[Change]) -> str:
    disputes, sentences = open_disputes(history), []
    for field in dict.fromkeys(dispute.field for dispute in disputes):
        rivals = [standing(history, field), *(d for d in disputes if d.field == field)]
        values = dict.fromkeys(f"{_shown(c)} in {c.source}" for c in rivals if c)
        sentences.append(f"Conflict: the {field} column was {', but '.join(values)}.")
    return " ".join(sentences)


def _shown(change: Change) -> str:
    if not change.value:
        return "emptied"
    if change.field != MARK:
        return repr(change.value)
    return "left to the automatic mark" if change.value == ACCEPTED else change.value


def _outstanding(entry: Entry) -> str:
    unmarked = [name for name, part in entry.parts.items() if part.points is None]
    sentences = [f"To mark: {', '.join(unmarked)}."] if unmarked else []
    sentences += [f"To check, {name}: {p.check}" for name, p in entry.parts.items() if p.check]
    return " ".join(sentences)
