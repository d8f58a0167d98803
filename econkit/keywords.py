"""Plain words for an option that is misspelt, or that belongs to Stata, statsmodels or pyfixest."""

from collections.abc import Callable, Collection
from functools import wraps
from inspect import signature
from typing import ParamSpec, TypeVar

from econkit.errors import EconkitError, did_you_mean, listing

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Their names for an option, ours, and what to write. It is said only of a call that takes ours.
ELSEWHERE = [
    ("cluster clusters cluster_entity groups", "vcov", 'Write vcov=ek.cluster("region").'),
    (
        "robust cov_type cov_kwds vce se",
        "vcov",
        'Write vcov="HC1" for Stata\'s robust, or vcov=ek.cluster("region") for clusters.',
    ),
    (
        "fe absorb fixef fixed_effects entity_effects time_effects",
        "formula",
        'Fixed effects go in the formula. ols and iv absorb them, as in "y ~ x | firm + year", '
        "and C(year) makes dummies.",
    ),
    ("noconstant nocons constant intercept", "formula", 'For no constant, write "y ~ x - 1".'),
    ("subset", "data", 'Choose the rows first, as in data[data["year"] > 2010].'),
    ("missing dropna", "formula", "Leave it out: rows with a missing value are always dropped."),
    ("fml", "formula", "Write formula= in its place."),
    ("df dataframe", "data", "Write data= in its place."),
    ("aweight aweights w", "weights", "Write weights= in its place."),
    ("unit id ivar idname", "entity", "Write entity= in its place."),
    ("year period tvar tname", "time", "Write time= in its place."),
    ("gvar gname cohort", "treated_at", "Write treated_at= in its place."),
    ("maxlags maxlag nlags", "lags", "Write lags= in its place."),
    ("keep drop regressor_order", "terms", 'List the terms to show, as in terms=["educ"].'),
    ("model_names", "fits", 'Name the columns in a dict, as in {"Short": a, "Long": b}.'),
    ("level", "alpha", "For a 90% interval, write alpha=0.1."),
    ("n nobs size", "T", "Write T= in its place."),
    ("title xlabel ylabel xlim ylim", "ax", 'It returns the axes, so write ax.set(title="Wages").'),
    ("sheet_name", "sheet", "Write sheet= in its place."),
    (
        "skiprows skipfooter header nrows",
        "rows",
        'Titles and notes are left out for you. To choose the rows, write rows="4-50", which '
        "begins with the row of names.",
    ),
    ("sep delimiter encoding", "sheet", "Leave it out: it is worked out from the file."),
]


class NoSuchOption(EconkitError, TypeError):
    """It is also the TypeError that Python raises for such a call."""


def explains_keywords(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """The same function, whose refusal of an unknown keyword says what to write."""

    @wraps(function)
    def call(*args: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        try:
            return function(*args, **keywords)
        except TypeError:
            known = [name for name in signature(function).parameters if name != "self"]
            if not (unknown := [name for name in keywords if name not in known]):
                raise
        refusals = (f"{function.__name__} has no option {n}=.{_advice(n, known)}" for n in unknown)
        raise NoSuchOption(" ".join(refusals))

    return call


def _advice(name: str, known: Collection[str]) -> str:
    for theirs, ours, advice in ELSEWHERE:
        if name in theirs.split() and ours in known:
            return f" {advice}"
    return f"{did_you_mean(name, known)} It takes {listing(known, most=len(known))}."
