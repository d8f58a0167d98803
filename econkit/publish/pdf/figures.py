"""What stands for an explorer on paper: its opening picture, and two more from "Try this"."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from econkit.publish.live.instructions import FILLERS, SENTENCE_END, plain, read_needs, words
from econkit.publish.live.page import Staging, staged_explorer
from econkit.widgets.canvas import Canvas
from econkit.widgets.caption import in_words
from econkit.widgets.controls import Control, Menu
from econkit.widgets.film import Film


@dataclass(frozen=True)
class View:
    settings: dict[str, str]  # each control's label, and its value
    picture: Markup  # with its caption


def views(staging: Staging) -> list[View]:
    """The first has every control's setting, and each of the others only the one that moved."""
    explorer = staged_explorer(staging)
    film, opening = explorer.film, explorer.settings
    moves = _moves(film.controls, opening, staging.text)
    return [_view(film, opening, change) for change in (opening, *moves)]


def _view(film: Film, opening: Mapping[str, Any], change: Mapping[str, Any]) -> View:
    frame = film.frame(0, {**opening, **change}, Canvas.svg)
    settings = {film.controls[name].label: in_words(value) for name, value in change.items()}
    return View(settings, Markup(film.html(frame.picture, frame.html)))


def _moves(
    controls: Mapping[str, Control], opening: Mapping[str, Any], text: str
) -> list[dict[str, Any]]:
    """The first control that the text moves, at the values that it names or else at its ends."""
    if not controls:
        return []
    sentences = SENTENCE_END.split(text)
    name = min(controls, key=lambda name: _first_mention(controls[name], sentences))
    control = controls[name]
    values: list[Any]
    if isinstance(control, Menu):
        values = sorted(control.options, key=lambda option: plain(option) not in plain(text))
    else:
        about = [s for s in sentences if _first_mention(control, [s])[0] == 0]
        needs = (read_needs(sentence, controls, opening)[name].values for sentence in about)
        named = [value for found in needs for value in sorted(found, reverse=True)]
        named = [value for value in named if value != opening[name]][:1]
        ends = [control.low, control.high]
        ends.sort(key=lambda end: -abs(end - (named or [opening[name]])[0]))
        values = [control.value_at(value) for value in named + ends]
    chosen = [value for value in dict.fromkeys(values) if value != opening[name]][:2]
    return [{name: value} for value in chosen]


def _first_mention(control: Control, sentences: list[str]) -> tuple[int, float]:
    """The place of the first sentence that names it, and less the more fully it does so."""
    names = [control.label, *(control.options if isinstance(control, Menu) else [])]
    label, *options = (words(plain(name)) - FILLERS for name in names)
    for place, sentence in enumerate(sentences):
        said = words(plain(sentence))
        if options and ("menu" in said or any(option and option <= said for option in options)):
            return place, -1
        if label & said:
            return place, -len(label & said) / len(label)
    return len(sentences), 0
