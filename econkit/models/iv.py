"""Two-stage least squares, with its first stage and Sargan's test."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from econkit.algebra import Array, Collinear, Solution, least_squares, two_stage_least_squares
from econkit.errors import EconkitError, listing
from econkit.formula.parser import Formula, columns_of, name_of, parse
from econkit.formula.sample import Sample, samples_of
from econkit.keywords import explains_keywords
from econkit.models.ols import OLSFit, fit_ols
from econkit.models.safeguards import guarded
from econkit.results.hypotheses import HypothesisTest, lm_test
from econkit.results.labelled import TermFrame
from econkit.results.linear import LinearFit
from econkit.results.vcov import Vcov, read_vcov

WEAK = 10  # Staiger and Stock's rule of thumb for the first-stage F


@explains_keywords
def iv(
    formula: str,
    data: pd.DataFrame,
    vcov: str | Vcov = "classical",
    weights: Any = None,
    *,
    entity: str | None = None,
    time: str | None = None,
) -> "IVFit":
    """Two-stage least squares: `ek.iv("lwage ~ exper + [educ ~ nearc4]", card)`.

    β̂ = (X̂′X̂)⁻¹X̂′y, where X̂ holds the fitted values from regressing X on the instruments. The
    square brackets hold `endogenous ~ instruments`; every other regressor is its own instrument.
    Effects after a `|` and the other arguments are as for `ols`.
    """
    model, vcov = parse(formula), read_vcov(vcov)
    _require_instruments(model)
    sides = [model.exogenous + model.endogenous, model.exogenous + model.instruments]
    sample, reduced_form = samples_of(
        model, sides, data, weights, vcov.groups, entity, time, absorb=True
    )
    _require_order_condition(sample.names, reduced_form.names)
    solution = solve_iv(sample, reduced_form)
    method = "2SLS" if weights is None else "Weighted 2SLS"
    return IVFit.of(method, sample, solution, vcov, reduced_form=reduced_form)


def solve_iv(sample: Sample, reduced_form: Sample) -> Solution:
    """β̂ with its bread and scores, where the X of `reduced_form` holds the instruments."""
    try:
        return guarded(partial(two_stage_least_squares, Z=reduced_form.within.X), sample)
    except Collinear as error:
        raise _not_identified(sample, reduced_form, error) from None


@dataclass(frozen=True, eq=False, repr=False)
class IVFit(LinearFit):
    """A fit by `iv`. Its residuals are y − Xβ̂, so its R² can be negative."""

    reduced_form: Sample  # y and the instruments, so its X is Z

    @property
    def Z(self) -> pd.DataFrame:
        """The instruments, with the exogenous regressors among them."""
        Z, names = self.reduced_form.X, self.reduced_form.names
        return TermFrame(Z, self.sample.index.view(), names, copy=True)

    @property
    def endogenous(self) -> list[str]:
        """The regressors that are instrumented."""
        return [name for name in self.names if name not in self.reduced_form.names]

    @property
    def excluded(self) -> list[str]:
        """The instruments that are not regressors."""
        return [name for name in self.reduced_form.names if name not in self.names]

    def first_stage(self, regressor: str | None = None) -> OLSFit:
        """The OLS fit of an endogenous regressor on Z, with this fit's kind of standard error."""
        choices = self.endogenous
        name = choices[0] if regressor is None else self.names[self.position(regressor)]
        if name not in choices or (regressor is None and len(choices) > 1):
            raise EconkitError(f"Name an endogenous regressor: {', '.join(choices)}.")
        return self._on_instruments(name, self.sample.X[:, self.position(name)])

    def first_stage_f(self, regressor: str | None = None) -> HypothesisTest:
        """The F test that the excluded instruments have no effect in the first stage."""
        return self._relevance(self.first_stage(regressor))

    def sargan(self) -> HypothesisTest:
        """Sargan's test of the spare instruments: T R² from regressing the residuals on Z."""
        if not (spare := len(self.reduced_form.names) - len(self.names)):
            raise EconkitError(
                "Sargan's test needs more instruments than endogenous regressors. This model is "
                "exactly identified, so its residuals are unrelated to Z by construction."
            )
        if self.vcov.allows:
            raise EconkitError(
                "Sargan's test needs independent errors with a constant variance, which these "
                'errors do not assume. To assume it, call fit.with_vcov("classical").sargan().'
            )
        self.require_residuals()
        auxiliary = least_squares(self.reduced_form.within.X, self.resid, self.sample.weights)
        null, alternative = "every instrument is exogenous", "at least one is not"
        rsquared = 1 - float(auxiliary.ssr) / self.ssr
        T = self.nobs - self.sample.absorbed  # each effect uses up one row
        return lm_test("Sargan test", null, alternative, T, rsquared, spare)

    def endogeneity_test(self) -> HypothesisTest:
        """Test whether the instruments are needed: add the first-stage residuals v̂ to OLS.

        If the regressors are exogenous, v̂ has coefficients of zero. The F test of that has this
        fit's kind of standard error; with classical ones it is Wu and Hausman's test.
        """
        sample, Z = self.sample, self.reduced_form.within.X
        X, names = sample.X, sample.names
        for name in self.endogenous:
            x = sample.within.X[:, self.position(name)]
            # What Z and the earlier v̂ leave of x. Where that is nothing, there is nothing to add.
            stage = least_squares(np.column_stack([Z, X[:, len(self.names) :]]), x, sample.weights)
            if stage.ssr > 1e-12 * sample.total_squares(x):
                v = stage.resid / np.sqrt(1 if sample.weights is None else sample.weights)
                X, names = np.column_stack([X, v]), (*names, f"the residual of {name}")
        if not (added := list(range(len(self.names), len(names)))):
            raise EconkitError(
                f"The instruments explain {listing(self.endogenous)} exactly, so 2SLS is OLS and "
                "there is no difference to test."
            )
        wider = fit_ols(sample.auxiliary(sample.outcome, sample.y, names, X), self.vcov)
        null = f"{listing(self.endogenous)} can be treated as exogenous"
        return wider.zero_test(added, "Endogeneity test", null, "OLS is inconsistent")

    def notes(self) -> list[str]:
        roles = f"{listing(self.endogenous)}. Excluded instruments: {listing(self.excluded)}."
        notes = [*super().notes(), f"Endogenous: {roles}"]
        for name in self.endogenous:
            with suppress(EconkitError):
                notes.append(f"First stage for {name}: {self.first_stage_f(name).outcome()}.")
        with suppress(EconkitError):
            notes.append(f"Sargan: {self.sargan().outcome()}.")
        return notes

    def cautions(self) -> list[str]:
        cautions, several = super().cautions(), len(self.endogenous) > 1
        for name in self.endogenous:
            with suppress(EconkitError):
                if (F := self._conditional_f(self.position(name))) < WEAK:
                    cautions.append(
                        f"The instruments are weak for {name}: its first-stage F"
                        f"{', given the other endogenous regressors,' * several} is {F:.2f}, "
                        f"which is below {WEAK}."
                    )
        return cautions

    def _instruments(self) -> Array:
        return self.reduced_form.X

    def _conditional_f(self, j: int) -> float:
        """Sanderson and Windmeijer's F: what Z explains of xⱼ, beyond the other regressors.

        With one endogenous regressor it is the first-stage F. With several, each of those can be
        large while the instruments cannot tell the regressors apart.
        """
        X, Z = self.sample.within.X, self.reduced_form.within.X
        x, others, w = X[:, j], np.delete(X, j, 1), self.sample.weights
        if rivals := len(self.endogenous) - 1:
            x = x - others @ two_stage_least_squares(others, Z, x, w).params
        q = len(self.excluded)
        return self._relevance(self._on_instruments(self.names[j], x)).statistic * q / (q - rivals)

    def _on_instruments(self, name: str, x: Array) -> OLSFit:
        stage = replace(self.reduced_form, outcome=name, y=x, clusters=self.sample.clusters)
        return fit_ols(stage, self.vcov)

    def _relevance(self, stage: OLSFit) -> HypothesisTest:
        null = f"{stage.sample.outcome} does not depend on {listing(self.excluded)}"
        at = stage.positions(self.excluded)
        return stage.zero_test(at, "First-stage F test", null, "the instruments are relevant")


def _require_instruments(model: Formula) -> None:
    if not (model.endogenous and model.instruments):
        raise EconkitError(
            "Put the endogenous regressor and its instruments in square brackets, as in "
            "'lwage ~ exper + [educ ~ nearc4]'. For a model with none, use ek.ols."
        )
    # An endogenous term needs some variable of its own, which no exogenous term is made from.
    exogenous = model.exogenous + model.instruments
    for term in (*model.endogenous, (model.outcome,)):
        if (own := set(columns_of((term,)))) <= set(columns_of(exogenous)):
            users = [name_of(t) for t in exogenous if own & {*columns_of((t,))}]
            raise EconkitError(
                f"{name_of(term)} is endogenous, so {listing(users)} cannot be "
                "treated as exogenous. Put each term that holds an endogenous variable before the "
                "~ in the brackets, with an instrument for each: [x + x:w ~ z + z:w]. If the "
                "variable cancels out of the term, make the term a column in pandas."
            )


def _require_order_condition(names: tuple[str, ...], instruments: tuple[str, ...]) -> None:
    if len(instruments) < len(names):
        endogenous = [name for name in names if name not in instruments]
        raise EconkitError(
            f"The model is not identified: {listing(endogenous)} need at least "
            f"{len(endogenous)} instruments (the order condition). "
            f"Add {len(names) - len(instruments)} more inside the square brackets."
        )


def _not_identified(sample: Sample, reduced_form: Sample, error: Collinear) -> EconkitError:
    try:
        guarded(least_squares, reduced_form)
    except EconkitError as among_instruments:
        return EconkitError(f"The instruments cannot be used. {among_instruments}")
    name = sample.names[np.flatnonzero(error.null_vector)[-1]]
    return EconkitError(
        f"The rank condition fails: the instruments explain nothing in {name} that the other "
        "regressors do not, so its coefficient is not identified. Find a relevant instrument."
    )
