"""Every frame of one explorer, each drawn when it is asked for. Nothing here needs Jupyter."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any, Generic, TypeVar

from econkit.errors import EconkitError
from econkit.widgets.canvas import Canvas, Panel, fit_heights
from econkit.widgets.caption import Caption
from econkit.widgets.controls import Control, Slider

Picture = TypeVar("Picture")


@dataclass(frozen=True)
class Frame(Generic[Picture]):
    """A picture and its caption, which always travel together."""

    picture: Picture
    html: str
    text: str
    readings: dict[str, float]


@dataclass
class Film:
    draw: Callable[..., Caption]
    controls: Mapping[str, Control]
    panels: Sequence[Panel]
    resample: bool

    @property
    def title(self) -> str:
        return (inspect.getdoc(self.draw) or self.draw.__name__).splitlines()[0]

    @cached_property
    def canvas(self) -> Canvas:
        """One serves every copy, so running a cell again and again does not fill the memory."""
        return Canvas(self.panels)

    def frame(
        self, seed: int, settings: Mapping[str, Any], develop: Callable[[Canvas], Picture]
    ) -> Frame[Picture]:
        """`develop` is `Canvas.svg` for the screen, or `Canvas.image` for a saved notebook."""
        with self.canvas.frame() as axes:
            try:
                caption = self.draw(axes, seed, **settings)
            except EconkitError as reason:
                self.canvas.clear()
                return Frame(develop(self.canvas), f"<b>{escape(str(reason))}</b>", str(reason), {})
            fit_heights(axes, self.panels)
            return Frame(
                develop(self.canvas),
                caption.render(settings, html=True),
                caption.render(settings, html=False),
                {name: float(value) for name, value in caption.readings.items()},
            )

    def rehearse(self, seed: int, settings: Mapping[str, Any]) -> None:
        """Draw the frame with every slider at its top, and throw it away.

        It needs the most random numbers, and they are kept. So no later frame waits for them.
        """
        tops = {name: c.high for name, c in self.controls.items() if isinstance(c, Slider)}
        # A fault is reported if the reader goes to that setting, and not before.
        with suppress(Exception):
            self.frame(seed, {**settings, **tops}, lambda canvas: None)

    def html(self, marks: Sequence[str] = (), caption: str = "") -> str:
        """What `screen.js` brings to life: panels, a caption and buttons. It may hold a frame."""
        drawn = iter(marks)
        panels = re.sub(
            '<svg class="marks">', lambda gap: gap[0] + next(drawn, ""), self.canvas.html
        )
        caption = caption and f"<p>{caption}</p>"
        resample = '<button name="resample" title="Draw new random data">New sample</button>'
        return (
            f'<div class="econkit-picture" role="img">{panels}</div>'
            '<div class="econkit-notice" role="status"></div>'
            '<div class="econkit-foot">'
            f'<div class="econkit-caption" aria-live="polite">{caption}</div>'
            f'<div class="econkit-buttons">{resample if self.resample else ""}'
            '<button name="fullscreen">Full screen</button></div></div>'
        )
