"""The Explorer widget: controls above, a picture, and a caption that reads out the numbers."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import ipywidgets
from IPython.display import DisplayHandle, display
from matplotlib.axes import Axes

from econkit.snapshots import OURS, WIDGET_POINTER
from econkit.widgets.canvas import Canvas, Panel
from econkit.widgets.caption import Caption
from econkit.widgets.controls import Control
from econkit.widgets.film import Film, Frame
from econkit.widgets.screen import Screen
from econkit.widgets.still import SIZE, still

Settings = ParamSpec("Settings")

REPLICATIONS = 1000  # enough for a smooth histogram, and few enough to redraw during a drag


class Explorer(ipywidgets.VBox):
    """A live picture. Set `controls[name].value` to move a control; `readings` has the numbers."""

    def __init__(self, film: Film, controls: dict[str, ipywidgets.ValueWidget]) -> None:
        self.film, self.controls = film, controls
        self.still: DisplayHandle | None = None
        self._rehearsed: int | None = None  # the seed
        self.screen = Screen(film, controls)
        self._give_frame()
        self.screen.on_msg(self._hear)
        for control in controls.values():
            control.observe(self._moved, names="value")
            # By default the kernel sends each new value back, which only keeps the browser busy.
            control._value_metadata = {"echo_update": False}
        above = ipywidgets.HBox(list(controls.values())).add_class("econkit-controls")
        super().__init__([above, self.screen])
        self.add_class("econkit")

    @property
    def settings(self) -> dict[str, Any]:
        return self.screen.settings_at(self.screen.setting)

    @property
    def seed(self) -> int:
        return self.screen.seed

    @property
    def frame(self) -> Frame[list[str]]:
        """The frame for the controls' present values."""
        return self.film.frame(self.seed, self.settings, Canvas.svg)

    @property
    def readings(self) -> dict[str, float]:
        return self.frame.readings

    @property
    def text(self) -> str:
        return self.frame.text

    def new_sample(self) -> None:
        """Draw new random numbers. Until then every frame reuses the same ones."""
        self.screen.seed += 1
        self._give_frame()

    def _moved(self, change: Any) -> None:
        # The lock is held for a move that came from the browser, which asks for its own frames.
        if not change.owner._property_lock:
            self._give_frame()

    def _give_frame(self) -> None:
        self.screen.given = self.screen.frame_at(self.screen.setting)
        self._update_still(self.screen.setting)

    def _hear(self, _: object, message: dict[str, Any], buffers: object) -> None:
        if "resting" in message:
            self._update_still(message["resting"])
            self._rehearse()

    def _rehearse(self) -> None:
        """Once for each seed, at a moment when the browser is not waiting for the kernel."""
        if self._rehearsed != self.seed:
            self._rehearsed = self.seed
            self.film.rehearse(self.seed, self.settings)

    def _update_still(self, setting: list[Any]) -> None:
        if self.still:
            data = still(self.film, setting[0], self.screen.settings_at(setting))
            self.still.update(data, metadata=SIZE, raw=True)

    def __repr__(self) -> str:
        return f"{self.film.title} {self.text}"

    def _ipython_display_(self) -> None:
        """Two outputs: the one that a saved notebook shows, and the live widget."""
        self.still = self.still or DisplayHandle()
        data = still(self.film, self.seed, self.settings)
        self.still.display(data, metadata=SIZE, raw=True)

        # anywidget knows what Colab needs to be told about a widget that is not built in.
        live, metadata = self.screen._repr_mimebundle_() or ({}, {})
        live[WIDGET_POINTER]["model_id"] = self.model_id
        live["text/plain"] = "Run this cell to move the controls."
        display(live, metadata=metadata | {OURS: True}, raw=True)
        self._rehearse()


def explorer(
    controls: Mapping[str, Control], panels: Sequence[Panel], resample: bool = True
) -> Callable[
    [Callable[Concatenate[list[Axes], int, Settings], Caption]], Callable[Settings, Explorer]
]:
    """Turn a function that draws one frame into a function that opens an explorer.

    The function takes the axes, a seed, and one argument for each control, whose default is the
    opening setting. It returns a Caption, or raises an EconkitError to say why there is nothing to
    draw. `resample=False` leaves out the "New sample" button.
    """

    def decorate(draw: Callable[..., Caption]) -> Callable[Settings, Explorer]:
        film = Film(draw, controls, panels, resample)
        parameters = list(inspect.signature(draw).parameters.values())[2:]
        signature = inspect.Signature(parameters, return_annotation=Explorer)

        @wraps(draw)
        def open_explorer(*args: Settings.args, **kwargs: Settings.kwargs) -> Explorer:
            settings = signature.bind(*args, **kwargs)
            settings.apply_defaults()
            widgets = {
                name: control.widget(name, settings.arguments[name])
                for name, control in controls.items()
            }
            return Explorer(film, widgets)

        open_explorer.__signature__ = signature  # type: ignore[attr-defined]
        return open_explorer

    return decorate
