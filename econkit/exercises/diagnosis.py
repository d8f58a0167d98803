"""Decide whether numbers are right and, if they are not, which mistake explains them."""

from collections.abc import Mapping, Sequence
from itertools import combinations, permutations
from typing import Any

import numpy as np
import pandas as pd

from econkit.errors import listing
from econkit.exercises.feedback import Feedback
from econkit.exercises.values import (
    DECIMALS,
    ORDINALS,
    ROUNDING_NOISE,
    TYPED_CONSTANT,
    NotNumbers,
    Parts,
    as_parts,
    describe,
    distance,
    is_rounded,
    shapes,
)

# Slips that can happen in any question, as the factor by which they multiply the key.
SLIPS = {
    -1: "has the right size and the wrong sign.",
    100: "is 100 times too large. Check whether a proportion or a percentage is wanted.",
    0.01: "is 100 times too small. Check whether a proportion or a percentage is wanted.",
}
NEAR_MISS = 0.05
NOT_FINITE = (
    "holds nan or inf. Look for missing values, a division by zero, the root or log of a "
    "negative number, or a probability that is not between 0 and 1."
)
STEP_BY_STEP = "Work through the formula one step at a time, and print or write down each step."


def diagnose(
    answers: Sequence[Any],
    keys: Sequence[Any],
    mistakes: Mapping[str, Sequence[Any]],
    tolerance: float,
    explanation: str,
    subject: str,
) -> Feedback:
    """Judge one answer, or one per call of a function, against the keys and the named mistakes.

    The nearest candidate within the tolerance wins, and the key wins a tie, so a mistake that
    lands very near the key (T for T-k in a large sample) is still told apart from it.
    """

    def read(values: Sequence[Any]) -> list[Parts]:
        return [as_parts(value, key) for value, key in zip(values, keys, strict=True)]

    try:
        found = read(answers)
    except NotNumbers as problem:
        return Feedback(False, f"{subject} {problem}")
    wanted = read(keys)

    error = _worst(found, wanted)
    errors = {message: _worst(found, read(values)) for message, values in mistakes.items()}
    nearest = min(errors, key=errors.__getitem__, default=None)
    if nearest is not None and errors[nearest] <= tolerance and errors[nearest] < error:
        return Feedback(False, nearest, mistake=nearest)
    if error <= tolerance:
        return Feedback(True, explanation)
    fault = _too_much(answers[0], found[0], wanted[0]) or _unnamed_mistake(found, wanted, tolerance)
    return Feedback(False, f"{subject} {fault}")


def turning_points(key: float, mistakes: Sequence[float], tolerance: float) -> list[float]:
    """Every answer at which `diagnose` may change its feedback, where the key is one number.

    A web page looks its feedback up between these, so a new rule in this file adds its limits here.
    """
    named = [key, *mistakes]
    points = [0.0, *(float(np.round(key, digits)) for digits in DECIMALS)]
    points += [key * (1 + sign * gap) for sign in (-1, 1) for gap in (NEAR_MISS, TYPED_CONSTANT)]
    for value in [*named, *(factor * key for factor in SLIPS)]:
        gaps = (tolerance * value, ROUNDING_NOISE * (value or 1))
        points += [value + sign * gap for sign in (-1, 1) for gap in gaps]
    # Here an answer is equally near, as a share of each, to two candidates.
    return points + [2 * a * b / (a + b) for a, b in combinations(named, 2) if a + b]


def _too_much(answer: Any, found: Parts, wanted: Parts) -> str | None:
    """How to get from a whole table, or the like, to the few numbers that are wanted."""
    if sum(part.size for part in found) <= sum(part.size for part in wanted):
        return None
    asked = f"and the question asks for {describe(wanted)}."
    match answer:
        case pd.DataFrame():
            return (
                f"is a table with the columns {listing(answer.columns)}, {asked} "
                'Take a row with .loc["name"], and columns with [["one", "another"]].'
            )
        case pd.Series() if isinstance(answer.index[0], str):
            return (
                f"has a number for each of {listing(answer.index)}, {asked} "
                'Pick one of them with ["name"].'
            )
        case tuple([int(), int()]):
            return f"is 2 numbers, {asked} Write a decimal with a point, and no comma in a number."
    return None


def _worst(found: list[Parts], wanted: list[Parts]) -> float:
    return max(map(distance, found, wanted))


def _unnamed_mistake(found: list[Parts], wanted: list[Parts], tolerance: float) -> str:
    """What is wrong, and in which part if the answer has a few."""
    given, needed = _by_part(found), _by_part(wanted)
    if len(given) != len(needed) or len(needed) == 1:
        return _fault(found, wanted, tolerance) or f"does not match. {STEP_BY_STEP}"
    if any(_worst(list(order), needed) <= tolerance for order in permutations(given)):
        return "has the right parts in the wrong order. Give them in the order of the question."

    wrong = [i for i in range(len(needed)) if distance(given[i], needed[i]) > tolerance]
    if len(wrong) == len(needed):
        every = "either" if len(needed) == 2 else "any"
        no_part = f"does not match in {every} of its {len(needed)} parts. {STEP_BY_STEP}"
        return _fault(found, wanted, tolerance) or no_part
    if len(wrong) > 1:
        names = " and ".join(ORDINALS[i] for i in wrong)
        return f"is right except in its {names} parts. {STEP_BY_STEP}"
    (i,) = wrong
    fault = _fault([[x] for x in given[i]], [[x] for x in needed[i]], tolerance)
    fault = fault or f"does not match. {STEP_BY_STEP}"
    return f"is right except in its {ORDINALS[i]} part, which {fault}"


def _by_part(calls: list[Parts]) -> list[Parts]:
    """Each part, as it came out in every call. A short vector's parts are its entries."""
    split = [list(parts[0]) if len(parts) == 1 == parts[0].ndim else parts for parts in calls]
    if len({len(parts) for parts in split}) > 1 or len(split[0]) > len(ORDINALS):
        return [[part for parts in calls for part in parts]]
    return [list(part) for part in zip(*split, strict=True)]


def _fault(found: list[Parts], wanted: list[Parts], tolerance: float) -> str | None:
    """A fault that shows in the numbers themselves, whatever the question."""
    for given, needed in zip(found, wanted, strict=True):
        if distance([part.T for part in given], needed) <= tolerance < distance(given, needed):
            return "is the transpose of what the question asks for."
        if shapes(given) != shapes(needed):
            return _wrong_shape(given, needed)
    if not all(np.isfinite(part).all() for parts in found for part in parts):
        return NOT_FINITE
    for factor, message in SLIPS.items():
        if _worst(found, [[factor * part for part in parts] for parts in wanted]) <= tolerance:
            return message
    if all(map(is_rounded, found, wanted)):
        return "has too few digits right. Round nothing, not even a constant that you typed."
    if _worst(found, wanted) <= NEAR_MISS:
        return "is close, but not close enough. Check each term, and what you divide by."
    return None


def _wrong_shape(given: Parts, needed: Parts) -> str:
    if len(given) == len(needed) > 1 and not any(shapes(needed)):
        return f"has {len(given)} parts: {describe(given)}. Each part should be one number."
    is_square = len(needed) == 1 == needed[0].ndim and shapes(given) == [2 * needed[0].shape]
    diagonal = " np.diag takes the diagonal of a matrix." if is_square else ""
    return f"is {describe(given)}, and the question asks for {describe(needed)}.{diagonal}"
