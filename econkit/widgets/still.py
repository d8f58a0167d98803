"""What a saved notebook keeps of an explorer: a picture, with its settings and caption.

It is an output of its own, which the stylesheet hides while the live explorer is beside it. The
picture is a PNG, because JupyterLab shows no SVG in a notebook that it does not yet trust.
"""

from collections.abc import Mapping
from html import escape
from itertools import pairwise
from typing import Any

from econkit.widgets.canvas import HEIGHT, WIDTH, Canvas
from econkit.widgets.caption import in_words
from econkit.widgets.film import Film
from econkit.widgets.png import to_base64

SIZE = {"image/png": {"width": WIDTH, "height": HEIGHT}}
SHRINK = 0.93  # so that the panels share one row in JupyterLab on a 13-inch laptop


def still(film: Film, seed: int, settings: Mapping[str, Any]) -> dict[str, str]:
    """The output's data: HTML for a page, and a picture and text for any other reader."""
    frame = film.frame(seed, settings, Canvas.image)
    shown = " · ".join(
        f"{control.label}: {in_words(settings[name])}" for name, control in film.controls.items()
    )
    # A picture for each panel, so that they wrap in a narrow window. The first speaks for all.
    panels = ""
    for left, right in pairwise(film.canvas.cuts):
        png = to_base64(frame.picture.crop((2 * left, 0, 2 * right, 2 * HEIGHT)))
        words = "" if left else escape(frame.text)
        width = round(SHRINK * (right - left))
        panels += f'<img width="{width}" alt="{words}" src="data:image/png;base64,{png}">'
    html = f'<div class="econkit-still"><p>{escape(shown)}</p>{panels}<p>{frame.html}</p></div>'
    text = f"{shown}\n{frame.text}"
    return {"text/html": html, "image/png": to_base64(frame.picture), "text/plain": text}
