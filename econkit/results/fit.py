"""The result of any estimator."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd

from econkit.algebra import Array, Ingredients, LeverageOne, Resampler, classical_root
from econkit.algebra.families import Curve, straight_line
from econkit.algebra.maximum import Refitter
from econkit.arguments import require_choice
from econkit.errors import EconkitError, listing
from econkit.formula.columns import name_rows
from econkit.formula.new_rows import regressors_for
from econkit.formula.sample import Sample
from econkit.keywords import explains_keywords
from econkit.results.coefficients import Coefficients
from econkit.results.hypotheses import HypothesisTest
from econkit.results.labelled import TermFrame
from econkit.results.margins import Margins
from econkit.results.vcov import Vcov, read_vcov


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Coefficients):
    """A fitted model. It shows as a table, and never changes: every Series is a copy."""

    method: str
    sample: Sample
    solution: Ingredients
    vcov: Vcov

    @classmethod
    def of(
        cls, method: str, sample: Sample, solution: Ingredients, vcov: Vcov, **more: Any
    ) -> Self:
        """The result for what an estimator hands over. `more` fills the fields of a subclass."""
        title = f"{method} regression of {sample.outcome}"
        fields = _variance(sample, solution, vcov) | more
        return cls(title, sample.names, solution.params, method=method, solution=solution, **fields)

    def with_vcov(self, vcov: str | Vcov) -> Self:
        """The same coefficients with another kind of standard error."""
        sample = self.sample.clustered_by((vcov := read_vcov(vcov)).groups)
        return replace(self, **_variance(sample, self.solution, vcov))

    def fit(self, *args: Any, **options: Any) -> NoReturn:
        """Not needed: unlike in statsmodels, the model is already fitted."""
        raise EconkitError(
            "The model is already fitted, so leave out .fit(). Choose the standard errors in the "
            'call itself, as in ek.ols("y ~ x", data, vcov="HC1") or vcov=ek.cluster("region").'
        )

    @property
    def y(self) -> pd.Series:
        """The outcome, on the rows used."""
        return self._by_row(self.sample.y, self.sample.outcome)

    @property
    def X(self) -> pd.DataFrame:
        """The regressors, on the rows used."""
        return TermFrame(self.sample.X, self.sample.index.view(), self.sample.names, copy=True)

    @property
    def weights(self) -> pd.Series | None:
        """The weights, if there are any."""
        return None if self.sample.weights is None else self._by_row(self.sample.weights, "weights")

    @property
    def effects(self) -> tuple[str, ...]:
        """The names of the sets of effects that were absorbed."""
        return self.sample.effects.names if self.sample.effects else ()

    @property
    def resid(self) -> pd.Series:
        """The residuals e = y − ŷ."""
        return self._by_row(self.sample.y - self.mean(self.sample.X)[0], "resid")

    @property
    def fittedvalues(self) -> pd.Series:
        """The fitted values ŷ."""
        return self._by_row(self.sample.y - self.resid.to_numpy(), "fitted")

    @property
    def nobs(self) -> int:
        """T, the number of rows used."""
        return len(self.sample.y)

    @property
    def df_resid(self) -> int:
        """T − k."""
        return self.solution.df_resid

    @property
    def fvalue(self) -> float:
        """The F statistic for the null that every slope is zero, with this fit's `vcov`."""
        return self._overall_f().statistic

    @property
    def f_pvalue(self) -> float:
        """The p-value of `fvalue`."""
        return self._overall_f().pvalue

    @explains_keywords
    def predict(
        self, new: Any = None, interval: str | None = None, alpha: float = 0.05
    ) -> pd.DataFrame:
        """ŷ for each row of `new`, in the columns fit, se, lower and upper.

        `new` is a DataFrame or a dict, matched by name; left out, it is the sample itself.
        interval="confidence" is for E[y|x], with se² = x′Vx. interval="prediction" is for a new
        y, with se² = σ̂² + x′Vx, and needs OLS with classical errors. With neither, you get the
        prediction interval where it is valid, and otherwise the column fit alone.
        """
        require_choice("interval", interval, ("confidence", "prediction", None))
        obstacle = self.why_no_prediction_interval()
        if obstacle and interval == "prediction":
            raise EconkitError(
                f"A prediction interval is not valid here: {obstacle}. "
                'Use interval="confidence", for the mean of y.'
            )
        index, complete, X = regressors_for(self.sample, new)
        point, gradients = self.mean(X)
        results = {"fit": point}
        if interval or not obstacle:
            se = self.all_parameters.se_of(gradients)
            if interval != "confidence":
                se = np.sqrt(self.solution.sigma2 + se**2)
            lower, upper = self.limits(X, point, se, alpha)
            results |= {"se": se, "lower": lower, "upper": upper}

        table = np.full((len(results), len(index)), np.nan)
        for column, values in zip(table, results.values(), strict=True):
            column[complete] = values
        return TermFrame(table.T, index.view(), list(results), copy=False)

    def margins(self) -> Margins:
        """The average marginal effect of each variable on E[y|x], through every term it is in.

        That is the average slope or, for categories and 0/1 variables, the average change from
        the base. The standard errors are the delta method's.
        """
        return Margins.of(self.method, self.sample, self.all_parameters, self.curve, self.cautions)

    # An estimator's own kind of Fit may change the methods from here on.

    @property
    def all_parameters(self) -> Coefficients:
        """β̂, and after it any other estimate that E[y|x] depends on."""
        return self

    def curve(self, index: Array) -> Curve:
        """E[y|x] as a function of x′β, with its derivatives."""
        return straight_line(index)

    def limits(self, X: Array, point: Array, se: Array, alpha: float) -> tuple[Array, Array]:
        """The ends of the interval round a prediction."""
        return self.interval(point, se, alpha)

    def mean(self, X: Array) -> tuple[Array, Array]:
        """The estimate of E[y|x] for each row x, and its gradient with respect to β."""
        return X @ self.beta, X

    def why_no_prediction_interval(self) -> str:
        return f"it needs errors unrelated to the regressors, which {self.method} does not assume"

    def resampler(self) -> Resampler | Refitter:
        """What the bootstrap estimates each resample with."""
        raise EconkitError(f"bootstrap cannot fit {self.method} again. Use its standard errors.")

    def goodness(self) -> tuple[list[str], dict[str, str]]:
        """How well the model fits: as notes for its own table, and as rows for `compare`."""
        return [], {}

    def notes(self) -> list[str]:
        sample = self.sample
        notes = [f"T = {self.nobs:,}, k = {self.nobs - self.df_resid}. {sample.why_dropped()}"]
        if sample.effects:
            sets = zip(self.effects, sample.effects.sets, strict=True)
            groups = (f"{name} ({codes.max() + 1:,} groups)" for name, codes in sets)
            notes.append(f"Absorbed effects: {listing(groups, most=len(self.effects))}.")
        notes += [*sample.timeline.describe(), *self.goodness()[0], *super().notes()]
        if len(sample.slopes) > 1:
            with suppress(EconkitError):  # as with more slopes than clusters
                notes.append(f"All slopes zero: {self._slopes_test().outcome()}.")
        return notes

    def cautions(self) -> list[str]:
        return [*super().cautions(), *self.vcov.cautions(self.solution, self.sample)]

    def source(self) -> Sample:
        return self.sample

    def _slopes_test(self) -> HypothesisTest:
        return self.zero_test(self.sample.slopes, "F test", "every slope is zero", "one is not")

    def _overall_f(self) -> HypothesisTest:
        if not self.sample.slopes or self.solution.large_sample:
            raise EconkitError(
                f"{self.title} has no F test of all its slopes. To test any coefficients together, "
                'write fit.test("a = 0, b = 0"), which has a .statistic and a .pvalue.'
            )
        return self._slopes_test()

    def _by_row(self, values: Array, name: str) -> pd.Series:
        return pd.Series(values, self.sample.index.view(), name=name, copy=True)


def _variance(sample: Sample, solution: Ingredients, vcov: Vcov) -> dict[str, Any]:
    """The fields of a Fit that depend on its kind of standard error."""
    try:
        root = vcov.root_for(solution, sample)
    except LeverageOne as error:
        raise EconkitError(
            "HC2 and HC3 standard errors are undefined: they divide by 1 − leverage, and the "
            f"leverage is one in {name_rows(sample.index[error.rows])}. The model fits such a "
            "row exactly, as a dummy for that row alone does. Drop the row and its dummy."
        ) from None
    return {
        "sample": sample,
        "vcov": vcov,
        "root": root,
        "classical_root": classical_root(solution) if vcov.allows else root,
        "df_inference": vcov.df(solution, sample.clusters),
        "errors": vcov.describe(sample.clusters),
    }
