"""A figure of a simulated sampling distribution."""

import numpy as np
from matplotlib.axes import Axes

from econkit.arguments import require_kind
from econkit.formula.terms import position
from econkit.keywords import explains_keywords
from econkit.plot.axes import styled_axes
from econkit.plot.marks import histogram, legend, normal_curve
from econkit.plot.style import ESTIMATE, TRUE_VALUE, TRUTH, area, line
from econkit.simulation import Simulation


@explains_keywords
def distribution(draws: Simulation, term: str = "x1", ax: Axes | None = None) -> Axes:
    """A histogram of one coefficient's estimates, with its true value.

    Where theory gives a mean and a variance, the normal density that has them is drawn too.
    """
    require_kind(draws, Simulation, "This plot", "the result of ek.simulate")
    j = position(term, terms := tuple(draws.population.terms))
    estimates, truth = draws.params.iloc[:, j].to_numpy(), draws.population.beta[j]
    theory = draws.summary().xs(terms[j], level="term")["theory"]
    mean, variance = theory.iloc[:2]

    # Quantiles, because a few wild estimates would otherwise squeeze the rest into one bar.
    low, high = np.quantile(estimates, [0.02, 0.98])
    margin = 0.5 * (high - low)
    with styled_axes(ax, f"estimate for {term}", "density") as ax:
        ax.set_xlim(min(low, truth) - margin, max(high, truth) + margin)
        entries = {f"{draws.reps:,} estimates": area(ESTIMATE)}
        histogram(ax, estimates, area(ESTIMATE))
        if np.isfinite([mean, variance]).all():
            entries["normal, with theory's mean and variance"] = line(TRUTH)
            normal_curve(ax, mean, np.sqrt(variance), line(TRUTH))
        entries["true value"] = TRUE_VALUE
        ax.axvline(truth, **TRUE_VALUE)
        ax.set_ylim(0, 1.06 * ax.dataLim.y1)
        legend(ax, entries)
    return ax
