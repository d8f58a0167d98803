"""Turn what was done on the page into changes in the ledger."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from econkit.coursework.marks.ledger import COMMENT, IGNORE, ITEM, MARK, SETTLE, Change, standing
from econkit.coursework.marks.marking import check_value, fingerprint, version
from econkit.coursework.marks.rubric import Item, Ticks
from econkit.coursework.notebook import normal_id, writable
from econkit.coursework.screen.desk import Desk
from econkit.errors import EconkitError

SOURCE = "the marking page"
SIGNED_NUMBER = re.compile(r"[-+]?(\d{1,6}([.,]\d*)?|[.,]\d+)")


@dataclass(frozen=True)
class Action:
    """One thing done in a `window`, where it was action number `count`.

    The fields from `work` to `seen` say what the window showed, as those of a `Change` do.
    """

    do: str
    window: str
    count: int
    work: str = ""
    question: str = ""
    answer: str = ""
    automatic: str = ""
    maximum: str = ""
    seen: str = "0"
    value: str = ""
    item: str = ""
    points: str = ""


def act(desk: Desk, action: Action) -> None:
    """When this returns, the action is in the ledger. One that is sent twice is taken once."""
    with desk.ledger.transaction():
        desk.follow()
        for change in list(_changes(desk, action)):
            check_value(change)
            history = [c for c in desk.ledger.history_of(change) if c.field == change.field]
            own = [c for c in history if c.id.partition("-")[0] == action.window]
            if all(int(c.id.split("-")[1]) < action.count for c in own):
                unseen = [c.id for c in own if not change.comes_after(c)]
                desk.ledger.record(
                    [replace(change, knew=" ".join([*change.knew.split(), *unseen]))]
                )


def _changes(desk: Desk, action: Action) -> Iterator[Change]:
    typed = writable(action.value).strip()
    change = Change(
        action.work,
        MARK,
        typed,
        action.question,
        action.answer,
        automatic=float(action.automatic) if action.automatic else None,
        maximum=float(action.maximum) if action.maximum else None,
        seen=int(action.seen),
        source=SOURCE,
        id=f"{action.window}-{action.count}",
    )
    item = replace(change, work="", field=ITEM, answer=action.item, automatic=None, maximum=None)
    if action.do != "settle" and action.question not in desk.rubrics:
        raise EconkitError(f"The problem set no longer has the question {action.question!r}.")
    if action.work:
        desk.ledger.work(action.work)
    match action.do:
        case "set":
            yield change
        case "comment":
            yield replace(change, field=COMMENT)
        case "tick" | "untick":
            yield _ticked(desk, change, action.item, action.do == "tick")
        case "type":
            yield _typed(desk, change)
        case "settle":
            yield _settled(desk, change)
        case "item":
            if not typed:
                raise EconkitError("Say what the item is for.")
            id = action.item or fingerprint(change.id)[:6]
            value = str(Item(id, _number(action.points), " ".join(typed.split())))
            yield replace(item, answer=id, value=value)
        case "choose item":
            yield item
            if not typed:
                yield from _unticked_everywhere(desk, change, action.item)
        case _:
            raise EconkitError(f"There is no action {action.do!r}.")


def _settled(desk: Desk, change: Change) -> Change:
    student_id, roster = normal_id(change.value), desk.roster()
    entry = desk.entries.get(change.work)
    if student_id not in ("", IGNORE) and roster.lacks(student_id, entry.account if entry else ""):
        raise EconkitError(
            f"{roster.not_listed(student_id)} Check what you typed. If the student is missing, "
            "give `grade` a new --roster first."
        )
    return replace(change, field=SETTLE, value=student_id, question="", answer="")


def _ticked(desk: Desk, change: Change, item: str, on: bool) -> Change:
    """A tick joins the ticks that stand now, so that two windows both keep theirs."""
    ticks = desk.ticks[change.question].get(change.work, Ticks())
    ticks = desk.rubrics[change.question].kept(ticks)
    ids = ticks.ids | {item} if on else ticks.ids - {item}
    last = standing(desk.ledger.history_of(change), MARK)
    knew = last.id if last and Ticks.parse(last.value) else ""
    return replace(change, value=_with_items(ticks, ids), knew=knew)


def _with_items(ticks: Ticks, ids: frozenset[str]) -> str:
    """The mark with these items instead. Its adjustment goes with the last of them."""
    return str(Ticks(ids, ticks.adjustment)) if ids else ""


def _typed(desk: Desk, change: Change) -> Change:
    """A mark that is typed over ticks keeps them, and records the difference."""
    if not change.value:
        return change
    mark, rubric = _number(change.value), desk.rubrics[change.question]
    plain = replace(change, value=f"{mark:.15g}")
    check_value(plain)
    ticks = rubric.kept(desk.ticks[change.question].get(change.work, Ticks()))
    if not ticks.ids:
        return plain
    adjustment = round(mark - sum(item.points for item in ticks.among(rubric.items)), 9)
    return replace(change, value=str(Ticks(ticks.ids, adjustment)))


def _unticked_everywhere(desk: Desk, removal: Change, item: str) -> Iterator[Change]:
    """An answer that waits to be checked, or that the window had not seen, is left for a person."""
    name = removal.question
    for work, ticks in desk.ticks[name].items():
        part, ids = desk.entries[work].parts[name], ticks.ids - {item}
        if item in ticks.ids and not part.check:
            value = _with_items(ticks, ids)
            change = replace(
                removal,
                work=work,
                value=value,
                answer=version(part),
                automatic=part.automatic,
                maximum=desk.results.points[name],
                id=f"{removal.id}-{work}",
            )
            last = standing(desk.ledger.history_of(change), MARK)
            if last and change.comes_after(last):
                yield change


def _number(text: str) -> float:
    plain = text.strip().replace("−", "-")
    if not SIGNED_NUMBER.fullmatch(plain):
        raise EconkitError(f"{text!r} is not a number. Type one such as 2 or 0.5.")
    return float(plain.replace(",", ".")) + 0.0
