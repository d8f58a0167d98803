"""Estimates as a reader sees them: a table, with its terms in words and its notes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf
from os import PathLike

import numpy as np

from econkit.algebra.arrays import Array
from econkit.formula.aggregates import aggregates_among
from econkit.formula.display import Wording, is_formula
from econkit.formula.sample import Sample
from econkit.keywords import explains_keywords
from econkit.results.estimates import Estimates
from econkit.results.table import Table, on_scale, p_value, read_digits, statistic


@dataclass(frozen=True, eq=False, repr=False)
class Coefficients(Estimates):
    """Estimates that show as a table."""

    @explains_keywords
    def summary(
        self,
        terms: Sequence[str] | None = None,
        *,
        labels: Mapping[str, str] | None = None,
        digits: int | None = None,
        title: str = "",
    ) -> Table:
        """The table, with only the given terms if there are too many to read.

        `labels`, `digits` and `title` are as for `ek.compare`.
        """
        wording, digits = Wording(labels, self.literal_names()), read_digits(digits)
        params, bse = self.readable()
        numbers = (params, bse, *self.interval(params, bse, 0.05))
        t, p = self.tvalues.to_numpy(), self.pvalues.to_numpy()
        names, rows = wording.terms(self.names), []
        for j in (shown := self.positions(terms)):
            b, se, low, high = (on_scale(values[j], bse[j], digits) for values in numbers)
            rows.append((names[j], b, se, statistic(t[j], 2), p_value(p[j]), low, high))

        heading = self.heading(wording)
        notes = [f"{heading}."] * bool(title)
        notes += [wording.sentence(note, self.names) for note in self.notes()]
        bases = dict.fromkeys(pair for pairs in self.bases().values() for pair in pairs)
        notes += [f"The base of {wording.term(variable)} is {base}." for variable, base in bases]
        notes += [wording.sentence(caution, self.names) for caution in self.cautions()]
        if hidden := len(self.names) - len(set(shown)):
            notes.append(f"Terms in the model but not shown: {hidden}.")
        header = ("", "coef.", "std. err.", self._letter, "p", "95% lower", "95% upper")
        return Table(str(title or heading), header, (tuple(rows),), tuple(notes), self.remarks())

    @explains_keywords
    def save(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """Write the table to a .docx, .tex, .html or .xlsx file: `fit.save("table1.docx")`."""
        self.summary().save(path, overwrite)

    def source(self) -> Sample | None:
        """The sample behind the estimates, from which a table learns their outcome and dummies."""
        return None

    def literal_names(self) -> list[str]:
        """The names that a table must show as they are, even with a colon or a bracket in them."""
        if not (sample := self.source()):
            return []
        # An outcome, or a column of `fit.X` given to ols_matrix, may bear a formula as its name.
        names = [sample.outcome, *(sample.design.variables if sample.design else self.names)]
        return [name for name in names if not is_formula(name)]

    def in_words(self, name: str, labels: Mapping[str, str] | None = None) -> str:
        """One of its terms or its outcome, as a table or a plot shows it."""
        return Wording(labels, self.literal_names()).term(name)

    def bases(self) -> dict[str, list[tuple[str, str]]]:
        """For each term, the variables whose dummies it holds, with their base categories."""
        design = sample.design if (sample := self.source()) else None
        return {name: design.bases(name) for name in self.names} if design else {}

    def heading(self, wording: Wording) -> str:
        """The title, with its outcome in words."""
        sample = self.source()
        outcome = sample.outcome if sample else ""
        if not (found := re.search(rf"(?<= of | on ){re.escape(outcome)}(?![^ ,])", self.title)):
            return wording.sentence(self.title)
        rest = wording.sentence(self.title[found.end() :])
        return self.title[: found.start()] + wording.term(outcome) + rest

    def notes(self) -> list[str]:
        """What the table says about the whole estimate."""
        law = f"t({self.df_inference})" if self.df_inference < inf else "the normal distribution"
        return [f"Standard errors: {self.errors}. Tests and intervals use {law}."]

    def cautions(self) -> list[str]:
        """What a reader must know before trusting the numbers. Every table shows these."""
        undefined = (
            "n/a: this kind of standard error cannot be estimated for a coefficient that rests on "
            "single rows or single clusters."
        )
        return [undefined] if np.isnan(self.se_of(None)).any() else []

    def remarks(self) -> tuple[str, ...]:
        """What its maker should check. The screen shows these, and a saved table does not."""
        if not (sample := self.source()):
            return ()
        return (*sample.heavy_losses(), *aggregates_among(sample.data, sample.keep))

    def readable(self) -> tuple[Array, Array]:
        """The coefficients and standard errors that a table prints."""
        return self.beta, self.se_of(None)

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()
