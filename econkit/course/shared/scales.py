"""An axis for marks whose size varies too much for any one scale."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from econkit.course.shared.lettering import write
from econkit.teach import DATA, line, segments

GRID = line(DATA, width=0.5, alpha=0.3)


@dataclass(frozen=True)
class Scale:
    """It stays at `limits` while the marks fit, and otherwise doubles about `centre` until they do.

    Matplotlib's ticks are too slow to redraw, so each frame draws its own grid and numbers.
    """

    limits: tuple[float, float]
    ticks: Sequence[float]
    centre: float = 0
    upright: bool = True

    def leave_room(self, ax: Axes) -> None:
        """For the panel's backdrop."""
        axis = ax.yaxis if self.upright else ax.xaxis
        axis.set_tick_params(colors="none")
        axis.set_ticks(self.ticks, ["−0.0"] * len(self.ticks))  # as wide as the widest number

    def fit(self, ax: Axes, values: ArrayLike) -> float:
        """Draw the scale that holds these values. Returns how many times as wide it has become."""
        ends = np.subtract(self.limits, self.centre)
        offsets = np.subtract(values, self.centre)
        needed = max(1, *(np.max(offsets / end) for end in ends if end))
        factor = float(2 ** np.ceil(np.log2(needed)))
        low, high = self.centre + factor * ends
        ticks = self.centre + factor * np.subtract(self.ticks, self.centre)
        numbers = [f"{tick:zg}".replace("-", "−") for tick in ticks]
        if self.upright:
            ax.set_ylim(low, high)
            edge = ax.get_yaxis_transform()
            segments(ax, 0, ticks, 1, ticks, GRID | {"transform": edge})
            write(ax, numbers, [(-0.025, y) for y in ticks], "end", transform=edge)
        else:
            ax.set_xlim(low, high)
            edge = ax.get_xaxis_transform()
            segments(ax, ticks, 0, ticks, 1, GRID | {"transform": edge})
            write(ax, numbers, [(x, -0.035) for x in ticks], "top", transform=edge)
        return factor
