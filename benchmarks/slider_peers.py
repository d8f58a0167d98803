"""Runs inside the kernel: shows an explorer above the same picture, made by another library."""

from collections.abc import Callable
from functools import cache, partial
from itertools import product
from timeit import repeat
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import HTML, display
from matplotlib.colors import to_hex

import econkit as ek
from econkit.plot.style import house_style
from econkit.widgets.canvas import FIGURE_SIZE, HEIGHT, WIDTH, Canvas, fit_heights, lay_out
from econkit.widgets.film import Film

Plots = list[tuple[tuple[float, float], list[Any]]]  # each panel's y limits and marks


@cache
def costliest(name: str, moved: str) -> dict[str, Any]:
    """The corner where a frame takes longest, of those where this slider changes the picture."""
    explorer, costs = getattr(ek.explore, name)(), {}
    slider = explorer.controls[moved]
    ends = [getattr(c, "options", None) or (c.min, c.max) for c in explorer.controls.values()]
    for corner in product(*ends):
        settings = dict(zip(explorer.controls, corner, strict=True))
        draw = partial(explorer.film.frame, 0, develop=Canvas.svg)
        here = draw(settings)
        there = draw(settings | {moved: slider.min + slider.max - settings[moved]})
        if here.readings and here.picture != there.picture:
            costs[corner] = min(repeat(partial(draw, settings), number=1, repeat=2))
    return dict(zip(explorer.controls, max(costs, key=costs.__getitem__), strict=True))


def by_interact(film: Film, controls: dict[str, Any]) -> ipywidgets.Widget:
    def new_figure(**settings: Any) -> None:
        figure = plt.figure(figsize=FIGURE_SIZE, layout="constrained")
        with house_style():
            axes = lay_out(figure, film.panels)
            caption = film.draw(axes, 0, **settings)
            fit_heights(axes, film.panels)
            plt.show()
        display(HTML(f"<p>{caption.render(settings, html=True)}</p>"))

    return ipywidgets.interactive(new_figure, **controls)


def points(mark: Any) -> Any:
    """A mark's x and y in the units of the data, as compactly as the libraries can send them."""
    to_data = mark.get_transform() - mark.axes.transData
    return to_data.transform(mark.points).T.astype(np.float32, order="C")


def plots(canvas: Canvas) -> Plots:
    return [
        (ax.get_ylim(), [(mark, *points(mark)) for mark in canvas.added(ax)]) for ax in canvas.axes
    ]


def look(mark: Any) -> tuple[str, str, float]:
    style = mark.style
    if mark.filled:
        return "area", to_hex(style["facecolor"]), style["alpha"]
    return "dots" if style["linestyle"] == "none" else "line", style["color"], style["alpha"]


def by_bqplot(film: Film, first: Plots) -> tuple[ipywidgets.Widget, Callable[[Plots], None]]:
    import bqplot

    figures = []
    for panel, (ylim, marks) in zip(film.panels, first, strict=True):
        limits = {"x": panel.xlim, "y": ylim}
        scales = {key: bqplot.LinearScale(min=low, max=high) for key, (low, high) in limits.items()}
        drawn = []
        for mark, x, y in marks:
            kind, colour, alpha = look(mark)
            filled = {"fill": "inside", "fill_opacities": [alpha], "stroke_width": 0}
            options = {"dots": {"default_size": 24}, "area": filled, "line": {}}[kind]
            make = bqplot.Scatter if kind == "dots" else bqplot.Lines
            drawn.append(
                make(x=x, y=y, scales=scales, colors=[colour], opacities=[alpha], **options)
            )
        axes = [
            bqplot.Axis(scale=scales["x"], label=panel.xlabel, grid_lines="none"),
            bqplot.Axis(scale=scales["y"], label=panel.ylabel, grid_lines="none", side="left"),
        ]
        size = {"width": f"{WIDTH // len(first)}px", "height": f"{HEIGHT}px"}
        figures.append(bqplot.Figure(marks=drawn, axes=axes, title=panel.title, layout=size))

    def update(now: Plots) -> None:
        for figure, (ylim, marks) in zip(figures, now, strict=True):
            figure.axes[1].scale.max = ylim[1]
            for theirs, (_, x, y) in zip(figure.marks, marks, strict=True):
                with theirs.hold_sync():
                    theirs.x, theirs.y = x, y

    return ipywidgets.HBox(figures), update


def by_plotly(film: Film, first: Plots) -> tuple[ipywidgets.Widget, Callable[[Plots], None]]:
    from plotly.graph_objects import FigureWidget
    from plotly.subplots import make_subplots

    titles = [panel.title for panel in film.panels]
    figure = FigureWidget(make_subplots(cols=len(first), subplot_titles=titles))
    figure.update_layout(width=WIDTH, height=HEIGHT, showlegend=False, template="simple_white")
    figure.update_layout(margin=dict.fromkeys("lrtb", 40))
    for column, (panel, (ylim, marks)) in enumerate(zip(film.panels, first, strict=True), 1):
        figure.update_xaxes(range=panel.xlim, title=panel.xlabel, col=column)
        figure.update_yaxes(range=ylim, title=panel.ylabel, col=column)
        for mark, x, y in marks:
            kind, colour, alpha = look(mark)
            options = {
                "dots": {"mode": "markers", "marker_color": colour},
                "area": {"mode": "none", "fill": "toself", "fillcolor": colour},
                "line": {"mode": "lines", "line_color": colour},
            }[kind]
            figure.add_scatter(x=x, y=y, opacity=alpha, row=1, col=column, **options)

    def update(now: Plots) -> None:
        with figure.batch_update():
            for axis, (ylim, _) in zip(figure.select_yaxes(), now, strict=True):
                axis.range = ylim
            marks = [mark for _, marks in now for mark in marks]
            for trace, (_, x, y) in zip(figure.data, marks, strict=True):
                trace.x, trace.y = x, y

    return figure, update


def in_place(library: Any, film: Film, controls: dict[str, Any]) -> ipywidgets.Widget:
    """A figure that is made once, and whose data are then replaced: these libraries' quick way."""

    def frame() -> Any:
        return film.frame(0, {name: control.value for name, control in controls.items()}, plots)

    def redraw(_: object) -> None:
        now = frame()
        update(now.picture)
        caption.value = f"<p>{now.html}</p>"

    figure, update = library(film, frame().picture)
    caption = ipywidgets.HTML(f"<p>{frame().html}</p>")
    for control in controls.values():
        control.observe(redraw, "value")
    picture = ipywidgets.Box([figure]).add_class("peer-picture")
    return ipywidgets.VBox([*controls.values(), picture, caption])


def show(name: str, peer: str | None = None, **settings: Any) -> None:
    ipywidgets.Widget.close_all()
    ours = getattr(ek.explore, name)(**settings)
    display(ours)
    film = ours.film
    controls = {key: film.controls[key].widget(key, value) for key, value in ours.settings.items()}
    if peer == "interact":
        display(by_interact(film, controls).add_class("peer"))
    elif peer:
        library = {"bqplot": by_bqplot, "plotly": by_plotly}[peer]
        display(in_place(library, film, controls).add_class("peer"))
