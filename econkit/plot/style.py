"""The house style. The colours are Okabe and Ito's, which colour-blind readers can tell apart."""

from contextlib import AbstractContextManager
from typing import Any

import matplotlib.style

TRUTH = "#d55e00"  # the population, and whatever theory says
ESTIMATE = "#0072b2"  # whatever OLS computes from a sample
RIVAL = "#009e73"  # a second estimator, method or group
EXTRA = "#cc79a7"  # a third one
ORANGE, SKY = "#e69f00", "#56b4e9"  # for yet more
DATA = "#808080"
INK = "#222222"

SETTINGS: dict[str, Any] = {
    "axes.edgecolor": DATA,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "figure.constrained_layout.h_pad": 0.07,
    "figure.constrained_layout.w_pad": 0.07,
    "figure.constrained_layout.wspace": 0.04,
    "font.size": 9,
    "legend.borderaxespad": 0.15,
    "legend.borderpad": 0.2,
    "legend.columnspacing": 1.2,
    "legend.fontsize": 8.5,
    "legend.frameon": False,
    "legend.handlelength": 1.6,
    "legend.handletextpad": 0.5,
    "text.color": INK,
    "xtick.color": DATA,
    "xtick.labelcolor": INK,
    "ytick.color": DATA,
    "ytick.labelcolor": INK,
}

Style = dict[str, Any]


def house_style() -> AbstractContextManager[None]:
    """Use the house style inside a `with` block, and leave the user's settings as they were."""
    return matplotlib.style.context(SETTINGS, after_reset=True)


def line(colour: str, width: float = 2, dashed: bool = False, alpha: float = 1) -> Style:
    """Keywords for `trace`, any other mark or `ax.plot` that draw a line."""
    dashes = (0, (3, 1.5)) if dashed else "solid"
    return {"color": colour, "linewidth": width, "linestyle": dashes, "alpha": alpha}


def dots(colour: str = DATA, size: float = 4, alpha: float = 0.6, marker: str = "o") -> Style:
    """Keywords for `trace` that draw points, several times faster than `ax.scatter`."""
    return {
        "color": colour,
        "linestyle": "none",
        "marker": marker,
        "markersize": size,
        "markeredgewidth": 0,
        "alpha": alpha,
    }


def area(colour: str, alpha: float = 0.4) -> Style:
    """Keywords for `histogram`, `band` or any patch that fill a shape."""
    return {"facecolor": colour, "edgecolor": "none", "alpha": alpha}


def outline(colour: str) -> Style:
    """Keywords for a hollow histogram, through which a filled one still shows."""
    return {"facecolor": "none", "edgecolor": colour, "linewidth": 1.3}


TRUE_VALUE = line(TRUTH, width=1, dashed=True)  # marks the parameter among its estimates
