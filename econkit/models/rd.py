"""Regression discontinuity: a line on each side of a cutoff, and the jump between them."""

from dataclasses import dataclass, replace
from typing import NoReturn, Self

import numpy as np
import pandas as pd

from econkit.algebra import Array, least_squares
from econkit.arguments import real_number, require_choice, require_kind
from econkit.errors import EconkitError
from econkit.formula.expression import Operation, Variable
from econkit.formula.parser import Factor, Formula, Term, columns_of, name_of, parse
from econkit.formula.sample import Sample, samples_of
from econkit.keywords import explains_keywords
from econkit.models.iv import IVFit, solve_iv
from econkit.models.safeguards import guarded
from econkit.results.coefficients import Coefficients
from econkit.results.linear import LinearFit
from econkit.results.table import on_scale
from econkit.results.vcov import Vcov, read_vcov

KERNELS = ("triangular", "uniform")
FEW_ROWS = 20  # on one side of the cutoff
LINES = ("jump", "Intercept", "slope", "slope_change")


@explains_keywords
def rd(
    formula: str,
    data: pd.DataFrame,
    cutoff: float = 0,
    bandwidth: float | None = None,
    *,
    treatment: str | None = None,
    kernel: str = "triangular",
    vcov: str | Vcov = "HC1",
    entity: str | None = None,
    time: str | None = None,
) -> "RDFit":
    """Regression discontinuity: `ek.rd("y ~ score", data, cutoff=0, bandwidth=0.1)`.

    With x = score − cutoff and D = 1 where x ≥ 0, it fits y = jump·D + α + slope·x +
    slope_change·D·x to the rows with |x| ≤ bandwidth. The triangular kernel gives them the weights
    1 − |x|/bandwidth, and the uniform one equal weights. Terms after the score are controls.

    `treatment="d"` makes the design fuzzy: d takes the place of D, with D as its instrument. Its
    coefficient is the jump in y divided by the jump in d.
    """
    model, vcov = parse(formula), read_vcov(vcov)
    score, controls = _score_and_controls(model)
    window = Window.read(score.label, cutoff, bandwidth, kernel)
    window.require_valid(vcov)

    sides = [(*_lines(score, window.cutoff), *controls)]
    if treatment is not None:
        sides.insert(0, (_treatment(treatment, model), *sides[0][1:]))
    (scores,) = samples_of(replace(model, outcome=score), [((),)], data, None, None, entity, time)
    weights = np.zeros(len(data))
    weights[scores.keep] = window.weights(scores.y)
    window.require_both_sides(scores.y[weights[scores.keep] > 0], scores.y)
    samples = samples_of(model, sides, data, weights, vcov.groups, entity, time)
    sample, reduced_form = (window.described(samples[side]) for side in (0, -1))
    window.require_both_sides(window.cutoff + sample.X[:, 2], scores.y)

    if treatment is None:
        return RDFit.of("Sharp RD", sample, guarded(least_squares, sample), vcov, window=window)
    solution = solve_iv(sample, reduced_form)
    return FuzzyFit.of("Fuzzy RD", sample, solution, vcov, window=window, reduced_form=reduced_form)


@dataclass(frozen=True)
class Window:
    """The scores near the cutoff, and how much each counts."""

    score: str
    cutoff: float
    bandwidth: float
    kernel: str

    @classmethod
    def read(cls, score: str, cutoff: object, bandwidth: object, kernel: str) -> "Window":
        require_choice("kernel", kernel, KERNELS)
        if bandwidth is None or (width := real_number("bandwidth", bandwidth)) <= 0:
            raise EconkitError(
                f"Give a positive bandwidth: how far from the cutoff, in the units of {score}, a "
                "straight line is a fair fit. Try half and twice that too, and report all three."
            )
        return cls(score, real_number("cutoff", cutoff), width, kernel)

    def weights(self, scores: Array) -> Array:
        """The kernel's weight for each score, which is zero outside the bandwidth."""
        # Rounded, since in floating point 0.52 − 0.5 is more than 0.02.
        distance = np.round(abs(scores - self.cutoff) / self.bandwidth, 12)
        return np.where(distance <= 1, 1 - distance if self.kernel == "triangular" else 1.0, 0.0)

    def described(self, sample: Sample) -> Sample:
        """The sample, with the true reason for its weights of zero."""
        left_out = tuple(("as outside the bandwidth", count) for _, count in sample.left_out)
        weights = None if self.kernel == "uniform" else sample.weights
        return replace(sample, left_out=left_out, weights=weights)

    def require_both_sides(self, near: Array, scores: Array) -> None:
        for side, values in (
            ("below", near[near < self.cutoff]),
            ("above", near[near >= self.cutoff]),
        ):
            if len(values) < 3 or np.ptp(values) == 0:
                raise EconkitError(
                    f"Too few complete rows lie within {self.bandwidth:g} {side} the cutoff of "
                    f"{self.cutoff:g}: a line needs three, with two values of {self.score}, which "
                    f"runs from {scores.min():g} to {scores.max():g}. Check the cutoff, or widen "
                    "the bandwidth."
                )

    def require_valid(self, vcov: Vcov) -> None:
        if vcov.lags or not (vcov.allows or self.kernel == "uniform"):
            raise EconkitError(
                f"A discontinuity with the {self.kernel} kernel cannot have {vcov.name} standard "
                'errors. Use "HC1", which is the default, or ek.cluster(...).'
            )


@dataclass(frozen=True, eq=False, repr=False)
class RDFit(LinearFit):
    """A fit by `rd`. Its first coefficient is the estimate, and the next three are the lines'."""

    window: Window

    def with_vcov(self, vcov: str | Vcov) -> Self:
        self.window.require_valid(read_vcov(vcov))
        return super().with_vcov(vcov)

    def margins(self) -> NoReturn:
        raise EconkitError(
            "A discontinuity shows the effect at the cutoff, and no average effect. "
            f"Read it from fit.params[{self.names[0]!r}]."
        )

    def why_no_prediction_interval(self) -> str:
        return "the two lines are only approximations near the cutoff"

    def goodness(self) -> tuple[list[str], dict[str, str]]:
        w, (below, above) = self.window, self._rows_each_side()
        note = (
            f"Local linear regression within {w.bandwidth:g} of {w.score} = {w.cutoff:g}, with a "
            f"{w.kernel} kernel: {below:,} rows below the cutoff, and {above:,} at or above it. "
            "A jump is the line above minus the line below, at the cutoff."
        )
        return [note], {"Bandwidth": f"{w.bandwidth:g}", "Kernel": w.kernel}

    def notes(self) -> list[str]:
        """Without those of R² and of all the slopes together, which say nothing of the design."""
        size = f"T = {self.nobs:,}, k = {len(self.names)}. {self.sample.why_dropped()}"
        return [size, *self.goodness()[0], *Coefficients.notes(self)]

    def cautions(self) -> list[str]:
        few = f"With fewer than {FEW_ROWS} rows on one side, the standard errors may be too small."
        return super().cautions() + [few] * (min(self._rows_each_side()) < FEW_ROWS)

    def _rows_each_side(self) -> tuple[int, int]:
        above = int(self.lines.X[:, 0].sum())
        return self.nobs - above, above

    @property
    def lines(self) -> Sample:
        """y, and the regressors of the sharp design."""
        return self.sample


@dataclass(frozen=True, eq=False, repr=False)
class FuzzyFit(RDFit, IVFit):
    """A fit by `rd` with a treatment. `first_stage()` has the jump in the treatment."""

    @property
    def lines(self) -> Sample:
        return self.reduced_form

    def notes(self) -> list[str]:
        stage = self.first_stage()
        jump, se = (on_scale(values[0], stage.readable()[1][0]) for values in stage.readable())
        note = (
            f"The estimate is the jump in {self.sample.outcome} divided by the jump in "
            f"{self.names[0]}, which is {jump} (standard error {se})."
        )
        return [*super().notes(), note]


def _score_and_controls(model: Formula) -> tuple[Factor, tuple[Term, ...]]:
    terms = [term for term in model.exogenous if term]
    is_plain = () in model.exogenous and not (model.endogenous or model.effects)
    if not (is_plain and terms and len(terms[0]) == 1 and not terms[0][0].categorical):
        raise EconkitError(
            'Write the formula as "y ~ score", with any controls after the score. For a fuzzy '
            'design, name the column of the treatment with treatment="d".'
        )
    score, *controls = terms
    for term in controls:
        if set(columns_of((term,))) & set(columns_of((score,))):
            raise EconkitError(
                f"rd makes the terms in {score[0].label} itself. Leave {name_of(term)} out of "
                "the formula."
            )
    return score[0], tuple(controls)


def _lines(score: Factor, cutoff: float) -> tuple[Term, ...]:
    """The terms D, 1, x and D·x."""
    D = Operation(np.greater_equal, (score.expression, cutoff), "jump")
    x = Operation(np.subtract, (score.expression, cutoff), "slope")
    Dx = Operation(np.multiply, (D, x), "slope_change")
    jump, slope, slope_change = ((Factor(part.text, part),) for part in (D, x, Dx))
    return jump, (), slope, slope_change


def _treatment(name: str, model: Formula) -> Term:
    require_kind(name, str, "treatment=", "the name of a column")
    if name in {*LINES, *columns_of(((model.outcome,), *model.exogenous))}:
        raise EconkitError(
            f"{name} is a term of the model already. The treatment needs a column of its own."
        )
    return (Factor(name, Operation(np.positive, (Variable(name),), name)),)
