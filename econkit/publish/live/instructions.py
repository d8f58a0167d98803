"""Read a notebook's text for the settings of an explorer that a student is asked to make.

The rules err towards too many settings, since a spare one costs only some frames.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from econkit.widgets.controls import Control, Slider

# Not the digits of a name such as x1 or 1.P3, nor a share such as 95%.
NUMBER = re.compile(r"(?<![\w.])(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)(?!\w|\.\w)(%?)")
NOT_SETTINGS = re.compile(
    r"(?im)^\s*\d+\. |\b(?:step|week|section|sitting|exercise)s? [\d.]*\d|```[^`]*```"
)
SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n")
SYMBOL = re.compile(r"\w\d?")
FILLERS = {"the", "of", "in", "and", "at", "from", "that", "as", "one", "on", "true"}
MULTIPLES = {"double": 2, "doubling": 2, "halve": 0.5, "halving": 0.5}
EVERY_STEP = re.compile(r"step at a time|step by step")
SWEEP = re.compile(r"from (-?[\d.]*\d)\S? to (-?[\d.]*\d)")
PRESSES = {"twice": 2, "three": 3, "few": 3, "four": 4, "five": 5, "several": 5, "ten": 10}


@dataclass
class Needs:
    """What the text asks of one slider. Its `weight` grows as the text moves it."""

    values: set[float] = field(default_factory=set)
    weight: int = 1


def plain(markdown: str) -> str:
    """Maths and labels in one spelling: both `$\\sigma^2$` and σ² become σ2."""

    def letter(command: re.Match[str]) -> str:
        with suppress(KeyError):
            return unicodedata.lookup(f"greek small letter {command[1].replace('mbda', 'mda')}")
        return " "

    text = re.sub(r"\\([A-Za-z]+)", letter, markdown.replace("−", "-").replace("\\%", "%"))
    return unicodedata.normalize("NFKC", re.sub(r"[$^_{}*]", "", text))


def words(text: str) -> set[str]:
    """A plural counts as its singular. One letter keeps its case, since T is not t."""
    found = re.findall(r"\w+", text)
    return {word if len(word) == 1 else word.lower().removesuffix("s") for word in found}


def steps(slider: Slider) -> list[float]:
    """Every value that the notebook's slider can take."""
    count = int((slider.high - slider.low) / slider.step + 1e-9)
    return [slider.value_at(slider.low + place * slider.step) for place in range(count + 1)]


def has_step(slider: Slider, value: float) -> bool:
    place = (value - slider.low) / slider.step
    return slider.low <= value <= slider.high and abs(place - round(place)) < 1e-9


def read_needs(
    text: str, controls: Mapping[str, Control], opening: Mapping[str, float]
) -> dict[str, Needs]:
    """A number goes to those sliders that have it as a step and are named in its sentence.

    If there are none, it goes to those named in its paragraph, and failing that to all.
    """
    sliders = {name: control for name, control in controls.items() if isinstance(control, Slider)}
    names = {name: words(plain(slider.label)) - FILLERS for name, slider in sliders.items()}
    # "The variance" may be anything's, but "σ²" is the slider.
    symbols = {name: set(filter(SYMBOL.fullmatch, its)) or its for name, its in names.items()}
    needs = {name: Needs() for name in sliders}

    def named_in(passage: str) -> list[str]:
        return [name for name in sliders if names[name] & words(passage)]

    for paragraph in plain(NOT_SETTINGS.sub("", text)).splitlines():
        for sentence in SENTENCE_END.split(paragraph):
            for value, is_share in _numbers(sentence):
                able = [name for name, slider in sliders.items() if has_step(slider, value)]
                able = [name for name in able if not is_share or "%" in sliders[name].label]
                circles = (set(able) & set(named_in(part)) for part in (sentence, paragraph))
                for name in next(filter(None, circles), able):
                    needs[name].values.add(value)
                    needs[name].weight += bool(symbols[name] & words(sentence))
            for name in named_in(sentence):
                needs[name].values |= _multiples(sentence, sliders[name], opening[name])
                if symbols[name] & words(sentence):
                    needs[name].weight += 1
                    needs[name].values |= _passed(sentence, sliders[name])
    return needs


def _multiples(sentence: str, slider: Slider, opening: float) -> set[float]:
    """Where "double" or "halve" leads."""
    values = (MULTIPLES[word] * opening for word in words(sentence) & set(MULTIPLES))
    return {value for value in values if has_step(slider, value)}


def _passed(sentence: str, slider: Slider) -> set[float]:
    """The values on the way: all for "step by step", and the quarters for "from 0 to 10"."""
    every = steps(slider)
    if EVERY_STEP.search(sentence):
        return set(every)
    passed = set()
    for ends in SWEEP.findall(sentence):
        start, end = map(float, ends)
        if has_step(slider, start) and has_step(slider, end):
            for share in (0.25, 0.5, 0.75):
                aim = start + share * (end - start)
                passed.add(every[round((aim - slider.low) / slider.step)])
    return passed


def _numbers(sentence: str) -> Iterator[tuple[float, bool]]:
    for digits, percent in NUMBER.findall(sentence):
        yield float(digits.replace(",", "")), bool(percent)


def samples_needed(text: str) -> int:
    """Two, or more where the text says how often to press "New sample"."""
    presses = re.findall(r"New sample (?:a )?(\w+)", plain(text))
    return 1 + max([1, *(int(n) if n.isdecimal() else PRESSES.get(n, 1) for n in presses)])
