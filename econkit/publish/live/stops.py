"""Choose the settings that a page will hold: every mix of some stops on each control.

An axis is the sample or a control, and a setting is a place on each axis.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from math import prod
from typing import Any

from econkit.publish.live.instructions import read_needs, samples_needed, steps
from econkit.widgets.controls import Slider
from econkit.widgets.film import Film

MOST_STOPS = 41  # so that a finger can find each one on a phone
MOST_SAMPLES = 6

Place = tuple[int, ...]


@dataclass
class Axis:
    """`spare` has the values that could be added, and `weight` says how much the text uses it."""

    stops: list[Any]
    spare: Sequence[float] = ()
    weight: int = 1

    def widest_gap(self) -> tuple[float, float] | None:
        """Its share of the slider's length, and the roundest value near its middle."""
        gaps = [(b - a, a, b) for a, b in pairwise(self.stops) if self._between(a, b)]
        if not gaps or len(self.stops) >= MOST_STOPS:
            return None
        width, low, high = max(gaps, key=lambda gap: round(gap[0], 9))
        inside = self._between(low, high)
        central = self._between(low + width / 4, high - width / 4) or inside
        value = min(central, key=lambda x: (_digits(x), abs(2 * x - low - high)))
        return width / (self.stops[-1] - self.stops[0]), value

    def _between(self, low: Any, high: Any) -> list[float]:
        return [value for value in self.spare if low < value < high]


def _digits(value: float) -> float:
    """How many significant digits it has. A last 5 counts as half of one."""
    digits = f"{abs(value):.9f}".replace(".", "").strip("0")
    return len(digits) - digits.endswith("5") / 2


def needed_axes(film: Film, opening: Mapping[str, Any], text: str) -> list[Axis]:
    """The least that will do: the opening, both ends, zero, and whatever the text asks for."""
    needs = read_needs(text, film.controls, opening)
    axes = [Axis(list(range(samples_needed(text) if film.resample else 1)))]
    for name, control in film.controls.items():
        if isinstance(control, Slider):
            every = steps(control)
            values = {opening[name], control.low, control.high, *needs[name].values}
            if 0 in every:
                values.add(0)
            stops = sorted(set(map(control.value_at, values)))
            axes.append(Axis(stops, every, needs[name].weight))
        else:
            axes.append(Axis(list(control.options), weight=3))
    return axes


def size(axes: Sequence[Axis]) -> int:
    return prod(len(axis.stops) for axis in axes)


def refine(axes: Sequence[Axis], most: int) -> None:
    """Up to `most` frames, fill the widest gaps on the sliders that matter. Then add samples."""

    def has_room(axis: Axis) -> bool:
        return size(axes) + size(axes) // len(axis.stops) <= most

    while gaps := [(axis, gap) for axis in axes if has_room(axis) and (gap := axis.widest_gap())]:
        axis, (_, value) = max(gaps, key=lambda pair: pair[0].weight * pair[1][0])
        axis.stops = sorted([*axis.stops, value])
    samples = axes[0]
    while 1 < len(samples.stops) < MOST_SAMPLES and has_room(samples):
        samples.stops.append(len(samples.stops))


def tile_shape(axes: Sequence[Axis], most: int) -> list[int]:
    """How far one file reaches along each axis: farthest where the hand is likeliest to go."""
    lengths, pieces = [len(axis.stops) for axis in axes], [1] * len(axes)

    def shape() -> list[int]:
        return [-(-length // count) for length, count in zip(lengths, pieces, strict=True)]

    while prod(shape()) > max(most, 1):
        cuts = [(side > 1) * side / axis.weight for side, axis in zip(shape(), axes, strict=True)]
        # Two samples have nothing in common, so they gain nothing from sharing a file.
        pieces[0 if cuts[0] else cuts.index(max(cuts))] += 1
    return shape()


def tiles(axes: Sequence[Axis], shape: Sequence[int]) -> Iterator[tuple[Place, list[Place]]]:
    """Each file's own place, and the settings in it."""
    runs = []
    for axis, side in zip(axes, shape, strict=True):
        places = range(len(axis.stops))
        runs.append(list(enumerate(places[start : start + side] for start in places[::side])))
    for tile in product(*runs):
        numbers, ranges = zip(*tile, strict=True)
        yield numbers, list(product(*ranges))
