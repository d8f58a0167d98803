"""Apply the ledger to the results: which typed marks stand, and which a person must check."""

from collections.abc import Callable
from hashlib import sha256
from math import isclose, isfinite

from econkit.coursework.marks.deadlines.lateness import Deadlines, stated_terms
from econkit.coursework.marks.ledger import (
    ACCEPTED,
    COMMENT,
    ITEM,
    MARK,
    SETTLE,
    Change,
    Ledger,
    latest,
    rivals,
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
from econkit.coursework.marks.rubric import Item, Rubric, Ticks, follow_master
from econkit.errors import EconkitError

CHANGED = "The answer changed after marking."
ITEM_REMOVED = "An item that was ticked here has been removed from the rubric."
ITEM_DISPUTED = "Markers disagree about an item that is ticked here."
ADJUSTED = "Adjusted by the marker."


def fingerprint(text: str) -> str:
    return sha256(" ".join(text.split()).encode()).hexdigest()[:12]


def version(part: Part) -> str:
    """The fingerprint of all that a marker sees of an answer."""
    return part.basis or fingerprint(part.answer)


def settlement(ledger: Ledger, work: str) -> Settlement:
    history = ledger.settlements(work)
    last, conflict = standing(history, SETTLE), conflict_note(history, in_words)
    return Settlement(last.value if last and not conflict else "", conflict)


def apply_marks(results: Results, ledger: Ledger) -> None:
    """Put the typed marks beside the automatic ones, and say whose total is final."""
    for name, text in results.rubrics.items():
        follow_master(ledger, name, text, results.points[name])
    rubrics = {name: Rubric.of(ledger, name) for name in results.points}
    deadlines = Deadlines(stated_terms(ledger))
    for entry in results.entries:
        for name, part in entry.parts.items():
            history = ledger.history(entry.work, name, version(part))
            apply_history(part, results.points[name], rubrics[name], history)
        deadlines.assess(entry, results.maximum)
        if entry.parts:
            to_mark = _outstanding(entry)
            entry.reason = f"{to_mark} {entry.untimed}".strip()
            entry.status = UNFINISHED if to_mark else UNTIMED if entry.untimed else MARKED


def apply_history(part: Part, maximum: float, rubric: Rubric, history: list[Change]) -> None:
    """What was typed for this very answer stands. What was typed for another is only offered."""
    answer = version(part)
    own = [change for change in history if change.answer == answer]
    mark, comment = latest(history, MARK, answer), latest(history, COMMENT, answer)
    part.mark, part.ticked = _worth(mark.value if mark else "", maximum, rubric)
    if _same(part.mark, maximum):
        part.mark = maximum
    part.comment = comment.value if comment else ""
    part.conflict = conflict_note(own, lambda change: in_words(change, rubric))

    looked = mark if mark and mark.answer == answer else None
    old_mark = part.mark is not None and not looked
    old_comment = comment and comment.value and comment.answer != answer
    if comment and looked and looked.comes_after(comment):
        old_comment = False
    accepted = looked and looked.value == ACCEPTED and _same(looked.automatic, part.automatic)
    notes = [part.conflict]
    if old_mark or old_comment:
        notes.append(CHANGED)
    elif looked and part.mark is not None:
        notes.append(_overtaken(looked, part, maximum))
    if looked and (ticks := Ticks.parse(looked.value)):
        notes.append(ITEM_REMOVED * (rubric.kept(ticks) != ticks))
        notes.append(ITEM_DISPUTED * any(id in rubric.disputes for id in ticks.ids))
    if old_mark or (part.mark is None and not accepted):
        notes.append(part.held)
    part.check = " ".join(filter(None, notes))
    if not maximum:  # the ledger keeps what was typed, in case the question gets its points back
        part.mark = 0 if part.automatic is None else None
        part.ticked, part.check = [], part.conflict


def check_value(change: Change) -> None:
    """Refuse a mark or an item that the ledger could not make sense of later."""
    value, most = change.value, change.maximum or 0
    if not value or change.field not in (MARK, ITEM) or (change.field, value) == (MARK, ACCEPTED):
        return
    try:
        if change.field == ITEM:
            sound = isfinite(Item.parse("", value).points)
        elif ticks := Ticks.parse(value):
            sound = isfinite(ticks.adjustment)
        else:
            sound = 0 <= float(value) <= most
    except ValueError:
        sound = False
    if not sound:
        raise EconkitError(f"{value} cannot be a mark for {change.question!r}. Give 0 to {most:g}.")


def _worth(
    value: str, maximum: float, rubric: Rubric
) -> tuple[float | None, list[tuple[float, str]]]:
    """The points of a mark in the ledger, and the rubric's lines that it was made from."""
    ticks = Ticks.parse(value)
    if ticks is None:
        return None if value in ("", ACCEPTED) else float(value), []
    lines = [(item.points, item.text) for item in ticks.among(rubric.items)]
    if ticks.adjustment:
        lines.append((ticks.adjustment, ADJUSTED))
    return ticks.points(rubric.items, maximum) if lines else None, lines


def _same(one: float | None, other: float | None) -> bool:
    """Points such as 10/3 come back from the page and the sheet with their last digits rounded."""
    return one == other if one is None or other is None else isclose(one, other, abs_tol=1e-9)


def _overtaken(mark: Change, part: Part, maximum: float) -> str:
    """How the master has changed under a typed mark, if it has."""
    if (part.mark or 0) > maximum or not (mark.maximum is None or _same(mark.maximum, maximum)):
        return f"The question's points changed after marking, and are now {maximum:g}."
    if mark.automatic is None or part.automatic is None:
        return ""
    if not (_same(part.automatic, mark.automatic) or _same(part.automatic, part.mark)):
        return (
            f"The automatic mark changed from {mark.automatic:g} to {part.automatic:g} "
            f"after {part.mark:g} was typed over it."
        )
    return ""


def conflict_note(history: list[Change], describe: Callable[[Change], str]) -> str:
    sentences = []
    for field, changes in rivals(history).items():
        values = dict.fromkeys(f"{describe(change)} in {change.source}" for change in changes)
        subject = "a rubric item" if field == ITEM else f"the {field} column"
        sentences.append(f"Conflict: {subject} was {', but '.join(values)}.")
    return " ".join(sentences)


def in_words(change: Change, rubric: Rubric | None = None) -> str:
    """What a change typed. Ticks are given as their points and items, if there is a `rubric`."""
    if not change.value:
        return "removed" if change.field == ITEM else "emptied"
    if change.field != MARK:
        return repr(change.value)
    if rubric and (ticks := Ticks.parse(change.value)):
        places = [str(n) for n, item in enumerate(rubric.items, start=1) if item.id in ticks.ids]
        points = ticks.points(rubric.items, change.maximum or 0)
        return f"{points:g} (item{'s' * (len(places) > 1)} {', '.join(places) or 'removed'})"
    return "left to the automatic mark" if change.value == ACCEPTED else change.value


def _outstanding(entry: Entry) -> str:
    unmarked = [name for name, part in entry.parts.items() if part.points is None]
    sentences = [f"To mark: {', '.join(unmarked)}."] if unmarked else []
    sentences += [f"To check, {name}: {p.check}" for name, p in entry.parts.items() if p.check]
    return " ".join(sentences)
