"""Figures of fitted regressions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from math import ceil
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from econkit.algebra import Array
from econkit.arguments import require_choice, require_kind, significance
from econkit.errors import EconkitError
from econkit.formula.parser import has_lags
from econkit.keywords import explains_keywords
from econkit.models.ols import OLSFit
from econkit.models.partial import partial_out
from econkit.plot.axes import styled_axes
from econkit.plot.marks import band, legend, segments
from econkit.plot.style import (
    DATA,
    ESTIMATE,
    EXTRA,
    INK,
    ORANGE,
    RIVAL,
    SKY,
    TRUTH,
    Style,
    area,
    dots,
    line,
)
from econkit.results.fit import Fit
from econkit.results.lineup import Lineup

BANDS = {"prediction": area(ESTIMATE, 0.12), "confidence": area(ESTIMATE, 0.35)}
COLOURS = ESTIMATE, RIVAL, EXTRA, INK, ORANGE, SKY, TRUTH, DATA
MARKERS = "osD^vPX<>"  # they survive printing in grey, and tell models apart once colours repeat


@explains_keywords
def fitted_line(
    fit: Fit,
    interval: str | None = None,
    alpha: float = 0.05,
    ax: Axes | None = None,
    *,
    labels: Mapping[str, str] | None = None,
) -> Axes:
    """The data and the line of a regression on one variable.

    Several terms in that variable, as in wage ~ exper + I(exper**2), give a curve against it.
    `interval` adds a band: "confidence" for E[y|x], "prediction" for a new y, or "both".
    """
    _require_fit(fit)
    require_choice("interval", interval, (*BANDS, "both", None))
    words = partial(fit.in_words, labels=labels)
    fit, name, x = _on_one_variable(fit)
    grid = np.linspace(x.min(), x.max(), 100)
    fitted = fit.predict({name: grid})["fit"]
    kinds = [kind for kind in BANDS if interval in (kind, "both")]
    bands = {kind: fit.predict({name: grid}, kind, alpha) for kind in kinds}

    with styled_axes(ax, words(name), words(fit.sample.outcome)) as ax:
        entries = {"data": _points(fit), "fitted line": line(ESTIMATE)}
        for kind, limits in bands.items():
            band(ax, grid, limits["lower"], limits["upper"], BANDS[kind])
            entries[f"{100 * (1 - alpha):g}% {kind}"] = BANDS[kind]
        ax.plot(x, fit.sample.y, **_points(fit))
        ax.plot(grid, fitted, **line(ESTIMATE))
        legend(ax, entries)
    return ax


@explains_keywords
def residuals(
    fit: Fit,
    ax: Axes | None = None,
    against: str = "fitted",
    *,
    labels: Mapping[str, str] | None = None,
) -> Axes:
    """The residuals against the fitted values, a regressor, or "order" (for a time series)."""
    _require_fit(fit)
    require_kind(against, str, "against", '"fitted", "order" or the name of a regressor')
    if against == "fitted":
        x, label = fit.fittedvalues.to_numpy(), f"fitted {fit.in_words(fit.sample.outcome, labels)}"
    elif against == "order":
        x, label = _places(fit), "observation"
    else:
        j = fit.position(against)
        x, label = fit.X.to_numpy()[:, j], fit.in_words(fit.names[j], labels)
    with styled_axes(ax, label, "residual") as ax:
        ax.axhline(0, **line(DATA, width=0.8))
        ax.plot(x, fit.resid, **_points(fit, ESTIMATE))
        if against == "order":
            at = np.argsort(x)
            ax.plot(x[at], fit.resid.iloc[at], **line(ESTIMATE, width=0.7, alpha=0.6))
    return ax


@explains_keywords
def added_variable(
    fit: OLSFit,
    term: str,
    ax: Axes | None = None,
    *,
    labels: Mapping[str, str] | None = None,
) -> Axes:
    """y against one regressor, each net of the others. The slope is that term's coefficient."""
    parts = partial_out(fit, term)
    ends = np.array([parts.x_resid.min(), parts.x_resid.max()])
    names = (parts.term, fit.sample.outcome)
    captions = [f"{fit.in_words(name, labels)}, net of the other regressors" for name in names]
    with styled_axes(ax, captions[0], captions[1]) as ax:
        ax.plot(parts.x_resid, parts.y_resid, **_points(fit))
        ax.plot(ends, parts.slope * ends, **line(ESTIMATE))
        legend(ax, {f"slope {parts.slope:.4g}".replace("-", "−"): line(ESTIMATE)})
    return ax


@explains_keywords
def coefficients(
    fit: Any,
    terms: Sequence[str] | None = None,
    alpha: float = 0.05,
    ax: Axes | None = None,
    *,
    labels: Mapping[str, str] | None = None,
) -> Axes:
    """Estimates with their confidence intervals: for the given terms, or for every slope.

    For several models give a dict or a list, as to `ek.compare`, which takes the same `labels`.
    """
    several = isinstance(fit, Mapping | list | tuple)
    lineup, alpha = Lineup(fit if several else {"This": fit}, labels), significance(alpha)
    models, rows = lineup.models, lineup.lines(terms)
    if terms is None:
        constants = {(i, m.constant) for i, m in enumerate(models) if m.constant is not None}
        rows = [row for row in rows if constants.isdisjoint(enumerate(row.positions))] or rows
    if not rows:
        raise EconkitError("terms is empty. Name a term, or leave it out to draw every slope.")

    label = f"estimate and {100 * (1 - alpha):g}% confidence interval"
    height = min(1 + len(rows) * (0.14 + 0.14 * len(models)) + 0.3 * several, 20)
    with styled_axes(ax, label, height=height) as ax:
        ax.axvline(0, **line(DATA, width=0.8))
        handles = []
        for i, (model, colour, marker) in enumerate(zip(models, cycle(COLOURS), cycle(MARKERS))):
            held = {at: j for at, row in enumerate(rows) if (j := row.positions[i]) is not None}
            chosen = list(held.values())
            y = np.array(list(held)) + 0.7 * ((i + 0.5) / len(models) - 0.5)
            lower, upper = np.asarray(model.conf_int(alpha))[chosen].T
            segments(ax, lower, y, upper, y, line(colour, width=1.5))
            handles += ax.plot(model.numbers[chosen, 0], y, **dots(colour, 6, 1, marker))
        ax.set_yticks(range(len(rows)), [fill(row.label, 36) for row in rows], parse_math=False)
        ax.set_ylim(len(rows) - 0.5, -0.5)
        if several:
            across = max(1, 50 // (6 + max(map(len, lineup.titles))))
            across = ceil(len(models) / ceil(len(models) / across))  # rows of even length
            key = ax.legend(
                handles, lineup.titles, loc="lower left", bbox_to_anchor=(0, 1), ncols=across
            )
            for text in key.get_texts():
                text.set_parse_math(False)
    return ax


def _on_one_variable(fit: Fit) -> tuple[Fit, str, Array]:
    """The fit as a function of one variable, with that variable's name and values."""
    sample, design = fit.sample, fit.sample.design
    if fit.effects:
        raise EconkitError(
            "With absorbed effects each group has a line of its own. Use ek.plot.coefficients or, "
            "with several regressors, ek.plot.added_variable(fit, term)."
        )
    if len(sample.slopes) == 1:
        # Without its formula the fit predicts from its own column: from log(x), say, and not x.
        j = sample.slopes[0]
        return replace(fit, sample=replace(sample, design=None)), sample.names[j], sample.X[:, j]
    if design and not design.categories and len(design.variables) == 1:
        column = sample.rows(design.terms).columns[design.variables[0]]
        if not (column.holds_categories() or has_lags(design.terms)):
            return fit, column.name, column.numbers()
    is_ols = isinstance(fit, OLSFit)
    instead = "ek.plot.added_variable(fit, term)" if is_ols else "fit.predict along its values"
    raise EconkitError(
        f"fitted_line draws one regressor, and this fit has {len(sample.slopes)}. "
        f"To see one of several, use {instead}."
    )


def _places(fit: Fit) -> Array:
    """Each row's number in the data or, if the fit has a time, once those are sorted by it."""
    clock, keep = fit.sample.timeline.clock, fit.sample.keep
    places = np.arange(len(keep)) if clock is None else np.argsort(np.argsort(clock))
    return np.asarray(places[keep] + 1.0)


def _points(fit: Fit, colour: str = DATA) -> Style:
    """The more points there are, the smaller and fainter each one is."""
    crowding = np.log10(fit.nobs)
    size, alpha = np.interp(crowding, [1, 5], [6, 1.5]), np.interp(crowding, [1, 5], [0.8, 0.1])
    return dots(colour, float(size), float(alpha))


def _require_fit(fit: object) -> None:
    require_kind(fit, Fit, "This plot", 'a fitted regression, such as ek.ols("y ~ x", data)')
