"""The pairs bootstrap: treat the sample as the population, and draw samples from it."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike

import numpy as np
import pandas as pd

from econkit.algebra import Array
from econkit.arguments import require_kind, significance, whole_number
from econkit.errors import EconkitError
from econkit.formula.display import Wording
from econkit.keywords import explains_keywords
from econkit.models.iv import IVFit
from econkit.results.fit import Fit
from econkit.results.labelled import TermFrame, TermSeries
from econkit.results.nonlinear import LikelihoodFit
from econkit.results.table import Table, on_scale
from econkit.simulation.progress import BATCH_CELLS, batches, replications
from econkit.simulation.shocks import generator

MOST_COLLINEAR = 0.1  # redraws per resample; more would change the distribution too much


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap:
    """The estimates from each resample. It shows as a table."""

    fit: Fit
    estimates: Array  # `params` as a plain array
    redrawn: int  # resamples that had no estimate, and so were drawn again

    @cached_property
    def params(self) -> pd.DataFrame:
        """β̂*, with a row for each resample."""
        return TermFrame(self.estimates, columns=self.fit.params.index, copy=True)

    @property
    def bse(self) -> pd.Series:
        """The bootstrap standard errors: the standard deviation of β̂* across resamples."""
        return TermSeries(self.estimates.std(axis=0, ddof=1), self.fit.params.index)

    @explains_keywords
    def conf_int(self, alpha: float = 0.05) -> pd.DataFrame:
        """The percentile interval, from the α/2 to the 1 − α/2 quantile of β̂*."""
        tail = significance(alpha) / 2
        lower, upper = np.quantile(self.estimates, [tail, 1 - tail], axis=0)
        return TermFrame({"lower": lower, "upper": upper}, self.fit.params.index)

    def summary(self) -> pd.DataFrame:
        """Each estimate, its bootstrap standard error and its 95% percentile interval."""
        return TermFrame({"estimate": self.fit.params, "se": self.bse}).join(self.conf_int())

    @explains_keywords
    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """Write the table to a .docx, .tex, .html or .xlsx file."""
        self._table().save(path, overwrite)

    def __repr__(self) -> str:
        return str(self._table())

    def _repr_html_(self) -> str:
        return self._table()._repr_html_()

    def _table(self) -> Table:
        wording = Wording(columns=self.fit.literal_names())
        names, numbers = wording.terms(self.fit.names), self.summary().to_numpy()
        rows = tuple(
            (name, *(on_scale(value, values[1]) for value in values))
            for name, values in zip(names, numbers, strict=True)
        )
        header = ("", "coef.", "std. err.", "95% lower", "95% upper")
        notes = tuple(wording.sentence(note, self.fit.names) for note in self._notes())
        return Table(f"{self.fit.heading(wording)}, bootstrapped", header, (rows,), notes)

    def _notes(self) -> list[str]:
        codes = self.fit.sample.clusters
        units = f"{self.fit.nobs:,} rows" if codes is None else f"{codes.max() + 1:,} clusters"
        note = f"{len(self.estimates):,} resamples of {units}; 95% percentile intervals."
        if self.redrawn:
            note += f" Redrawn for {_obstacle(self.fit)}: {self.redrawn:,}."
        return [note, *self.fit.cautions()]


@explains_keywords
def bootstrap(fit: Fit, reps: int = 2000, seed: int = 0) -> Bootstrap:
    """Draw T rows with replacement and fit the model again, `reps` times.

    A row keeps its weight and its instruments. A fit with clustered errors is resampled by whole
    clusters. One with Newey-West errors is refused, since resampling rows destroys their order.

    A resample with perfect collinearity or separation has no estimate. It is drawn again and
    counted in `.redrawn`; if that is needed more than once in ten, the bootstrap is refused. The
    limits on `reps` are those of `simulate`, with each row counting ten times in a likelihood or
    with absorbed effects.
    """
    require_kind(fit, Fit, "bootstrap", "a fit, such as the result of ek.ols")
    if "serially correlated" in fit.vcov.allows:
        raise EconkitError(
            "This fit allows for serial correlation, and resampling rows would destroy it. "
            "Use the fit's own Newey-West errors, or cluster on blocks of consecutive periods."
        )
    if fit.sample.clusters is not None and fit.sample.clusters.ndim == 2:
        raise EconkitError(
            "No resample keeps two kinds of cluster whole at once. Use the fit's own two-way "
            "errors, or cluster one way."
        )
    resampler, T, k = fit.resampler(), fit.nobs, len(fit.names)
    # Newton's method and absorbing effects take several passes over the rows.
    work = T * (10 if isinstance(fit, LikelihoodFit) or fit.effects else 1)
    reps = replications(reps, work, k, lowest=2)
    rng = generator(whole_number("seed", seed, 0), "bootstrap")

    estimates, redrawn = np.empty((reps, k)), 0
    for batch in batches(reps, max(BATCH_CELLS // max(T, k * k), 1), work * k):
        done = batch.start
        while done < batch.stop:
            counts = _counts(rng, batch.stop - done, fit)
            params = resampler.params(counts)
            collinear = np.isnan(params[:, 0])
            redrawn += int(collinear.sum())
            if redrawn > MOST_COLLINEAR * max(reps, 100):
                raise _too_collinear(fit)
            kept = params[~collinear]
            estimates[done : done + len(kept)] = kept
            done += len(kept)
    return Bootstrap(fit, estimates, redrawn)


def _counts(rng: np.random.Generator, reps: int, fit: Fit) -> Array:
    """How many times each resample holds each row."""
    codes = fit.sample.clusters
    units = fit.nobs if codes is None else int(codes.max()) + 1
    picks = rng.integers(units, size=(reps, units))
    picks += units * np.arange(reps)[:, None]  # so that one bincount serves every resample
    counts = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape).astype(float)
    return counts if codes is None else counts[:, codes]


def _obstacle(fit: Fit) -> str:
    return "separation or " * isinstance(fit, LikelihoodFit) + "perfect collinearity"


def _too_collinear(fit: Fit) -> EconkitError:
    # The usual cause is a dummy that differs from its commonest value in only a few units.
    sample = fit.sample
    units = np.arange(fit.nobs) if fit.sample.clusters is None else fit.sample.clusters
    columns = dict(zip(sample.names, sample.X.T, strict=True))
    if isinstance(fit, IVFit):
        columns |= zip(fit.reduced_form.names, fit.reduced_form.X.T, strict=True)
    support = {name: len(np.unique(units[x != np.median(x)])) for name, x in columns.items()}
    rare = [name for name, count in support.items() if 0 < count <= 4]
    kind = "rows" if fit.sample.clusters is None else "clusters"
    advice = (
        f"Only a few {kind} tell {rare[0]!r} from a constant: leave it out, or merge categories."
        if rare
        else f"Use more {kind} or fewer regressors."
    )
    return EconkitError(
        f"More than one resample in ten has {_obstacle(fit)} and no estimate, so the rest "
        f"would mislead. {advice}"
    )
