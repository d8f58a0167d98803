"""The page's HTML. Each view is a few regions, which the browser swaps for those it has."""

from dataclasses import dataclass, replace
from typing import Any, Self
from urllib.parse import urlencode

from econkit import markup
from econkit.coursework.marks.ledger import ACCEPTED, rivals
from econkit.coursework.marks.marking import fingerprint, in_words, version
from econkit.coursework.marks.responses import Passage
from econkit.coursework.marks.results import Entry, Part
from econkit.coursework.marks.rubric import Ticks, guidance
from econkit.coursework.marks.sharing.anonymity import anonymous_part, anonymous_passages
from econkit.coursework.marks.templating import environment_of
from econkit.coursework.screen.desk import Desk, is_waiting
from econkit.errors import EconkitError

TEMPLATES = environment_of("econkit.coursework.screen")
TEMPLATES.filters |= {
    "points": lambda number: f"{round(number, 4):g}".replace("-", "−"),
    "signed": lambda number: f"{round(number, 4):+g}".replace("-", "−"),
    "exact": lambda number: "" if number is None else f"{number:.15g}",
    "label": lambda entry: fingerprint(entry.work)[-5:].upper(),
    "markdown": markup.markdown,
    "code": markup.code,
    "outputs": markup.outputs,
    "in_words": in_words,
}
TEMPLATES.tests["waiting"] = is_waiting


@dataclass(frozen=True)
class Place:
    """Where a window is, as its address says. With no `view`, it is at an answer or the overview.

    The view "next" stands for the next answer that waits. `item` is the rubric item that is being
    edited, or by which the list is filtered. `names` and `whole` are "yes" or empty.
    """

    view: str = ""
    question: str = ""
    work: str = ""
    item: str = ""
    names: str = ""
    whole: str = ""

    def address(self, **changes: str) -> str:
        return "?" + urlencode({key: text for key, text in (vars(self) | changes).items() if text})

    def to(self, **elsewhere: str) -> str:
        """The address of another place, with names shown or hidden as they are here."""
        return Place(names=self.names).address(**elsewhere)

    def found(self, desk: Desk) -> Self:
        """The place itself, or where it leads, or the overview if it is no longer there."""
        overview = replace(self, view="overview", work="", item="", whole="")
        if self.view == "files" and not desk.pile.is_share:
            return self
        if self.question not in desk.rubrics or not desk.scripts:
            return replace(overview, question="")
        if self.view == "list":
            return self
        if self.view == "next":
            entry = desk.next_waiting(self.question, self.work)
            return replace(overview, view="", work=entry.work) if entry else overview
        if not (self.view or self.work):
            entry = desk.next_waiting(self.question) or desk.scripts[0]
            return replace(self, work=entry.work)
        return self if not self.view and self.work in desk.places else overview


def regions(desk: Desk, place: Place, showing: str = "") -> str:
    """What is only there to be read is left out if the window is `showing` it already."""
    place = place.found(desk)
    reading = fingerprint(f"{desk.stamp} {replace(place, item='')}")
    context = {"desk": desk, "place": place, "results": desk.results, "reading": reading}
    match place.view:
        case "overview":
            context |= _overview(desk, place)
        case "files":
            context |= _files(desk, place)
        case "list":
            context |= {"lent": desk.lent(place.question)}
        case _:
            context |= _marking(desk, place) | {"script": None}
            if reading != showing:
                context |= _reading(desk, place)
    return TEMPLATES.get_template(f"{place.view or 'answer'}.html").render(context)


def _marking(desk: Desk, place: Place) -> dict[str, Any]:
    entry, name = desk.entries[place.work], place.question
    part, rubric, most = entry.parts[name], desk.rubrics[name], desk.results.points[name]
    ticks, value = rubric.kept(desk.ticks[name][entry.work]), desk.marks[entry.work, name]
    credits = [item for item in rubric.items if item.points > 0]
    reachable = sum(item.points for item in credits)
    adds_up = credits and abs(reachable - most) < 1e-9
    return {
        "entry": entry,
        "part": part if place.names else anonymous_part(part, entry),
        "version": version(part),
        "rubric": rubric,
        "guidance": guidance(desk.results.rubrics.get(name, "")),
        "short": reachable if name in desk.results.rubrics and reachable < most - 1e-9 else None,
        "ticks": ticks,
        "value": value,
        "full": str(Ticks(frozenset(item.id for item in credits))) if adds_up else f"{most:.15g}",
        "as_it_stands": _as_it_stands(part, ticks, most),
        "conflicts": rivals(desk.history(entry, name)),
        "assistant": desk.lent(name).get(entry.work),
    }


def _as_it_stands(part: Part, ticks: Ticks, most: float) -> str:
    """The mark that confirms the points as they are, or nothing if they cannot stand."""
    if part.mark is None:
        return "" if part.automatic is None else ACCEPTED
    if part.mark > most:
        return ""
    return str(ticks) if ticks.ids else f"{part.mark:.15g}"


def _reading(desk: Desk, place: Place) -> dict[str, Any]:
    entry = desk.entries[place.work]
    script = desk.pile.script(desk.results, entry, place.question)
    notebook, problem = _notebook(desk, entry) if place.whole else ([], "")
    prompt = desk.pile.prompt(place.question)
    return {
        "here": _start_of([*prompt, *script.response.passages], notebook),
        "script": script if place.names else script.anonymous(entry),
        "prompt": prompt,
        "model": desk.pile.model(place.question),
        "notebook": notebook if place.names else anonymous_passages(notebook, entry),
        "problem": problem,
    }


def _start_of(question: list[Passage], notebook: list[Passage]) -> int | None:
    """The place in the notebook of the first of the question's cells that is still there."""
    places = (
        place
        for wanted in question
        for place, cell in enumerate(notebook)
        if wanted.source and cell.source.strip().startswith(wanted.source)
    )
    return next(places, None)


def _overview(desk: Desk, place: Place) -> dict[str, Any]:
    tallies = {name: desk.tally(name) for name in desk.questions}
    due = (n for n in desk.questions if desk.next_waiting(n) or desk.rubrics[n].disputes)
    files = desk.troubled_files()
    return {
        "tallies": tallies,
        "due": next(due, ""),
        "attention": sum(map(desk.needs_attention, files)),
        "regrade": any(map(desk.needs_grade, files)),
        "interrupted": not (desk.pile.is_share or desk.ledger.recall("finished")),
    }


def _files(desk: Desk, place: Place) -> dict[str, Any]:
    files = desk.troubled_files()
    waiting = [entry for entry in files if desk.needs_attention(entry)]
    entry = desk.entries.get(place.work) or next(iter(waiting + files), None)
    notebook, problem = _notebook(desk, entry) if entry and place.names else ([], "")
    return {
        "files": files if entry in files or not entry else [*files, entry],
        "entry": entry,
        "owners": desk.roster().with_id(desk.settled[entry.work].value) if entry else [],
        "following": next((other for other in waiting if other is not entry), None),
        "regrade": any(map(desk.needs_grade, files)),
        "notebook": notebook,
        "problem": problem,
    }


def _notebook(desk: Desk, entry: Entry) -> tuple[list[Passage], str]:
    """The cells of the whole file, or why they cannot be shown."""
    try:
        return desk.pile.notebook(entry), ""
    except EconkitError as error:
        return [], str(error)
