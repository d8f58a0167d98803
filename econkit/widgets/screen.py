"""The kernel's end of `screen.js`: it draws the frames that the browser asks for.

A setting travels as a list: the seed, then each slider's value or menu's index.
"""

import asyncio
import time
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from econkit.widgets.canvas import Canvas
from econkit.widgets.film import Film

BUDGET = 0.03  # seconds, after which a request is answered with the frames that are ready
BREATH = 0.001  # seconds between frames drawn ahead, in which the kernel reads its messages


class Screen(anywidget.AnyWidget):
    """The picture and its caption."""

    _esm = Path(__file__).with_name("screen.js")
    _css = Path(__file__).with_name("explorer.css")

    html = traitlets.Unicode().tag(sync=True)
    control_ids = traitlets.List(traitlets.Unicode()).tag(sync=True)
    seed = traitlets.Int(0).tag(sync=True)
    # A frame that is sent unasked: the opening one, or the one for a setting made in Python.
    given = traitlets.Dict().tag(sync=True)

    def __init__(self, film: Film, controls: Mapping[str, ipywidgets.ValueWidget]) -> None:
        self.film, self.controls = film, controls
        self._turn = asyncio.Lock()  # requests to look ahead are answered in order
        self._tasks: set[asyncio.Task[None]] = set()
        ids = [control.model_id for control in controls.values()]
        super().__init__(html=film.html(), control_ids=ids)
        self.on_msg(self._answer)

    @property
    def setting(self) -> list[Any]:
        return [self.seed, *(getattr(c, "index", c.value) for c in self.controls.values())]

    def settings_at(self, setting: list[Any]) -> dict[str, Any]:
        """The arguments of the explorer's function."""
        pairs = zip(self.film.controls.items(), setting[1:], strict=True)
        return {name: control.value_at(position) for (name, control), position in pairs}

    def frame_at(self, setting: list[Any]) -> dict[str, Any]:
        frame = self.film.frame(setting[0], self.settings_at(setting), Canvas.svg)
        return {"setting": setting, "marks": frame.picture, "caption": frame.html}

    def _answer(self, _: object, request: dict[str, Any], buffers: object) -> None:
        if "needed" in request:
            self.send({"id": request["id"], "frames": [self._frame_or_fault(request["needed"])]})
        elif "ahead" in request:
            task = asyncio.create_task(self._look_ahead(request))
            self._tasks.add(task)  # the event loop does not keep it alive
            task.add_done_callback(self._tasks.discard)

    async def _look_ahead(self, request: dict[str, Any]) -> None:
        """Draw in the kernel's spare time: whatever else it is sent goes before the next frame."""
        async with self._turn:
            frames, deadline = [], time.perf_counter() + BUDGET
            for setting in request["ahead"]:
                await asyncio.sleep(BREATH)
                frames.append(self._frame_or_fault(setting))
                if time.perf_counter() > deadline:
                    break
            self.send({"id": request["id"], "frames": frames})

    def _frame_or_fault(self, setting: list[Any]) -> dict[str, Any]:
        try:
            return self.frame_at(setting)
        except Exception as error:
            # Jupyter would put it in a log that nobody sees, and the picture would freeze.
            caption = escape(f"This setting cannot be drawn. {type(error).__name__}: {error}")
            return {"setting": setting, "marks": [""] * len(self.film.panels), "caption": caption}
