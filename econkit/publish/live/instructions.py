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
FILLERS = {"the", "of", "in", "and", "at", "from", "that", "as", "one", "on", "true"}
MULTIPLES = {"double": 2, "doubling": 2, "halve": 0.5, "halving": 0.5}
EVERY_STEP = re.compile(r"step at a time|step by step")
COUNTS = {"few": 4, "several": 6, "five": 6, "ten": 11}  # samples, the first one included
FEWEST_SAMPLES = 2


@dataclass
class Needs:
    """What the text asks of one slider."""

    values: set[float] = field(default_factory=set)
    mentions: int = 0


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
            for name in named_in(sentence):
                needs[name].mentions += 1
                factors = (MULTIPLES[word] for word in words(sentence) & set(MULTIPLES))
                multiples = (factor * opening[name] for factor in factors)
                needs[name].values |= {x for x in multiples if has_step(sliders[name], x)}
                if EVERY_STEP.search(sentence):
                    needs[name].values.update(steps(sliders[name]))
    return needs


def _numbers(sentence: str) -> Iterator[tuple[float, bool]]:
    for digits, percent in NUMBER.findall(sentence):
        yield float(digits.replace(",", "")), bool(percent)


def samples_needed(text: str) -> int:
    """More where the text says how often to press "New sample"."""
    presses = re.findall(r"New sample (?:a )?(\w+)", plain(text))
    return max([FEWEST_SAMPLES, *(COUNTS.get(word, FEWEST_SAMPLES) for word in presses)])
