"""One result, ours or statsmodels', in the form that a table or a plot of several needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from econkit.algebra import Array
from econkit.errors import EconkitError
from econkit.formula.columns import label
from econkit.formula.display import Wording
from econkit.results.fit import Fit
from econkit.results.margins import Margins
from econkit.results.table import fixed

STATSMODELS_ERRORS = {"nonrobust": "classical", "cluster": "clustered", "HAC": "Newey-West HAC"}
STATSMODELS_ERRORS |= {f"HC{n}": f"robust (HC{n})" for n in range(4)}


@dataclass(frozen=True, eq=False)
class Digest:
    """What a table or a plot needs to know of one result."""

    names: tuple[str, ...]
    numbers: Array  # for each term: its estimate, standard error and p-value
    conf_int: Callable[[float], Any]
    outcome: str
    method: str
    errors: str
    facts: dict[str, str]
    constant: int | None = None
    columns: Sequence[str] = ()
    bases: dict[str, list[tuple[str, str]]] = field(default_factory=dict)  # as `Design.bases`
    effects: Sequence[str] = ()
    cautions: Sequence[str] = ()
    remarks: Sequence[str] = ()


def model_of(title: object, result: Any) -> Digest:
    if isinstance(result, Fit | Margins):
        return _ours(result)
    if (
        type(result).__module__.startswith("statsmodels.")
        and np.ndim(getattr(result, "bse", 0)) == 1
    ):
        return _statsmodels(result)
    raise EconkitError(
        f"{title} is a {type(result).__name__}. Give a fit, such as the result of ek.ols, or a "
        "statsmodels result for one equation, after its .fit()."
    )


def _ours(result: Fit | Margins) -> Digest:
    sample, method, facts = result.sample, result.method, {}
    effects = sample.effects.names if sample.effects else ()
    if isinstance(result, Fit):
        facts, effects = result.goodness()[1], result.effects
    else:
        method += ", average marginal effects"
    return Digest(
        result.names,
        np.column_stack([*result.readable(), result.pvalues]),
        result.conf_int,
        sample.outcome,
        method,
        result.errors,
        _counts(result.nobs, sample.dropped) | facts,
        sample.constant if result.names == sample.names else None,
        result.literal_names(),
        result.bases(),
        effects,
        result.cautions(),
        result.remarks(),
    )


def _counts(used: float, dropped: int) -> dict[str, str]:
    counts = {"Observations": fixed(used, 0)}
    return counts | {"Rows dropped": fixed(dropped, 0)} if dropped else counts


def _statsmodels(result: Any) -> Digest:
    model, data = result.model, result.model.data
    own = getattr(result.params, "index", data.param_names)
    names = tuple("Intercept" if name == "const" else str(name) for name in own)
    facts = _counts(result.nobs, len(getattr(data, "missing_row_idx", ())))
    measures = {"rsquared": "R²" if model.k_constant else "Uncentred R²"}
    measures |= {"rsquared_adj": "Adjusted R²", "prsquared": "Pseudo-R²"}
    facts |= {
        row: fixed(getattr(result, a), 4) for a, row in measures.items() if hasattr(result, a)
    }
    if hasattr(result, "prsquared"):
        facts["Log-likelihood"] = fixed(result.llf, 2)

    method, kind = type(model).__name__, getattr(result, "cov_type", "nonrobust")
    if method in ("GLM", "GEE"):
        method += f" ({type(model.family).__name__}, {type(model.family.link).__name__.lower()})"
    converged = getattr(result, "mle_retvals", {}).get("converged", getattr(result, "converged", 1))
    return Digest(
        names,
        np.column_stack([result.params, result.bse, result.pvalues]),
        result.conf_int,
        str(model.endog_names),
        method,
        STATSMODELS_ERRORS.get(kind, kind),
        facts,
        names.index("Intercept") if "Intercept" in names else None,
        bases=_bases(names, getattr(data, "frame", {})),
        columns=() if hasattr(model, "formula") else names,
        cautions=[] if converged else ["The estimation did not converge."],
    )


def _bases(names: Sequence[str], frame: Any) -> dict[str, list[tuple[str, str]]]:
    """statsmodels' base categories: those in the data that have no dummy."""
    wording = Wording()
    dummies = {
        name: [
            wording.dummy(f) for f in wording.factors(name) if "[T." in f and "[T.True]" not in f
        ]
        for name in names
    }
    shown: dict[str, set[str | None]] = {}
    for factor, category in (pair for pairs in dummies.values() for pair in pairs):
        shown.setdefault(factor, set()).add(category)
    bases = {}
    for factor, categories in shown.items():
        variable = wording.term(factor)
        values = set(frame[variable]) if variable in frame else set()
        rest = {label(value) for value in values} - categories - {"nan", "None", "<NA>"}
        bases[factor] = variable, rest.pop() if len(rest) == 1 else "the category not shown"
    return {name: [bases[factor] for factor, _ in pairs] for name, pairs in dummies.items()}
