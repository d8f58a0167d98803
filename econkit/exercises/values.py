"""Read whatever a student hands in as numbers, and measure how far it is from a key.

A value is a number, an array, or a tuple of those, such as (estimates, standard errors).
"""

from dataclasses import is_dataclass
from operator import length_hint
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Parts = list[NDArray[np.float64]]

LONGEST_ANSWER = 1_000_000
MOST_PARTS = 100
# Two right calculations can differ by this share of their largest entry, through rounding alone.
ROUNDING_NOISE = 1e-8
# A gap this small can come from a constant that was typed to three or four digits, such as 1.96.
TYPED_CONSTANT = 5e-4
DECIMALS = range(-9, 16)  # those to which an answer may have been rounded
ORDINALS = ["first", "second", "third", "fourth", "fifth"]
RESULT_PARTS = ["statistic", "pvalue", "params", "bse", "estimate", "se"]


class NotNumbers(Exception):
    """An answer that cannot be read as numbers. The message completes "Your answer ..."."""


def is_blank(answer: object) -> bool:
    """True for the untouched `...`, alone or as the entries of a short list."""
    if isinstance(answer, list | tuple) and 0 < len(answer) < MOST_PARTS:
        return all(entry is ... for entry in answer)
    return answer is ... or answer is None


def as_parts(value: Any, like: Any) -> Parts:
    """The arrays in `value`: one for each entry if the key `like` is a tuple, otherwise one."""
    if isinstance(value, list | tuple) and len(value) < MOST_PARTS:
        if isinstance(like, tuple) and len(value) == len(like):
            return [_as_part(value, place, key) for place, key in enumerate(like)]
        found = [_as_part(value, place, None) for place in range(len(value))]
        if len(set(shapes(found))) > 1:
            raise NotNumbers(_several_results(len(found), like))
    if not isinstance(like, tuple):
        return [_as_array(value, like)]
    array = _as_array(value, None)
    if array.ndim == 2 and len(array) != len(like):
        array = array.T
    return list(array) if array.shape[:1] == (len(like),) else [array]


def _as_part(value: Any, place: int, like: Any) -> NDArray[np.float64]:
    try:
        return _as_array(value[place], like)
    except NotNumbers as problem:
        which = f"a {ORDINALS[place]} part" if place < len(ORDINALS) else "a part"
        raise NotNumbers(f"has {which} that {problem}") from None


def _several_results(count: int, like: Any) -> str:
    wanted = f"{len(like)} parts" if isinstance(like, tuple) else "one"
    return (
        f"holds {count} separate results, and the question asks for {wanted}. Some functions, "
        "such as np.linalg.lstsq, return several things: take the first with [0]."
    )


def _as_array(value: Any, like: Any) -> NDArray[np.float64]:
    if value is ...:
        raise NotNumbers("is still the ... that you should replace.")
    if value is None:
        raise NotNumbers("is None. Does it come from print, or from a function with no return?")
    if isinstance(value, str | bytes):
        raise NotNumbers("is text. Give a number, with no quotation marks.")
    if isinstance(value, set):
        raise NotNumbers("is in curly brackets, which keep no order. Use round ones.")
    if callable(value):
        raise NotNumbers("is a function. Call it, with brackets, and give the result.")
    if is_dataclass(value):  # a fit, a test or a simulation
        held = [name for name in RESULT_PARTS if getattr(value, name, None) is not None]
        parts = [f".{name}" for name in held] or ["a number"]
        raise NotNumbers(f"is a whole result. Give one part of it, such as {' or '.join(parts)}.")
    if length_hint(value) > LONGEST_ANSWER:
        raise NotNumbers("holds far more numbers than the question asks for.")
    if _same_labels(value, like):
        value = value[like.index]
    try:
        array = np.asarray(value)
        if array.dtype.kind == "b":
            count = " To count the true entries, use .sum()." if array.ndim else ""
            raise NotNumbers(f"is True or False, not a number.{count}")
        if array.dtype.kind not in "iufO":
            raise TypeError
        # A row, a column and a plain vector of the same numbers are the same answer.
        return array.astype(np.float64).squeeze()
    except (TypeError, ValueError, OverflowError):
        kind = type(value).__name__
        raise NotNumbers(f"is of type {kind} and cannot be read as real numbers.") from None


def _same_labels(value: Any, like: Any) -> bool:
    if not (isinstance(value, pd.Series) and isinstance(like, pd.Series)):
        return False
    return bool(value.index.is_unique) and set(value.index) == set(like.index)


def distance(answer: Parts, key: Parts) -> float:
    """The largest relative error of any entry; infinite if the shapes differ."""
    if shapes(answer) != shapes(key):
        return np.inf
    worst = 0.0
    for found, wanted in zip(answer, key, strict=True):
        noise = ROUNDING_NOISE * (np.max(abs(wanted), initial=0) or 1)
        with np.errstate(all="ignore"):
            gap = abs(found - wanted)
            error = np.where(gap <= noise, 0, gap / abs(wanted))
        worst = max(worst, float(np.max(np.where(np.isnan(error), np.inf, error), initial=0)))
    return worst


def is_rounded(answer: Parts, key: Parts) -> bool:
    """Whether rounding could explain the gap: every number is the key's, to fewer digits."""
    if distance(answer, key) <= TYPED_CONSTANT:
        return True
    # A bare 0 is a guess.
    return has_fewer_digits(answer, key) and all(
        found.any() or not wanted.any() for found, wanted in zip(answer, key, strict=True)
    )


def has_fewer_digits(answer: Parts, key: Parts) -> bool:
    """Whether each number of the answer is the key's, rounded to some number of decimals."""
    return shapes(answer) == shapes(key) and all(
        np.isclose(found, [wanted.round(d) for d in DECIMALS], 1e-12, 0).any(axis=0).all()
        for found, wanted in zip(answer, key, strict=True)
    )


def shapes(parts: Parts) -> list[tuple[int, ...]]:
    return [part.shape for part in parts]


def describe(parts: Parts) -> str:
    """The shape in words: "one number", "3 numbers", "a 3 × 3 array", or a list of those."""
    if len(parts) > 1 and all(part.ndim == 0 for part in parts):
        return f"{len(parts)} numbers"
    return ", then ".join(_describe_array(part) for part in parts)


def _describe_array(array: NDArray[np.float64]) -> str:
    if array.ndim > 1:
        return f"a {' × '.join(map(str, array.shape))} array"
    return f"{array.size} numbers" if array.ndim else "one number"
