"""Follow-through: what a question becomes when it is built on a student's own earlier answers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum, auto
from itertools import islice, product
from typing import Any

import numpy as np

from econkit.coursework.authoring.keys import Key
from econkit.exercises import Number
from econkit.exercises.values import NotNumbers, as_parts, distance, shapes

MOST_VERSIONS = 128
# Beside the key, numbers this small are zeros with rounding error.
NEGLIGIBLE = 1e-9


class Footing(IntEnum):
    """How safely later points can rest on a value, safest first."""

    FORESEEN = auto()  # the key, a mistake that the key lists, or the key rounded
    CALCULATED = auto()  # any other result of a calculation from the data
    DOUBTFUL = auto()  # a typed number, or what the name held in another cell


@dataclass(frozen=True)
class Basis:
    value: Any
    footing: Footing = Footing.FORESEEN


@dataclass(frozen=True)
class Version:
    question: Any
    footing: Footing = Footing.FORESEEN


def versions_of(key: Key, right: Any, bases: Mapping[str, list[Basis]]) -> Iterator[Version]:
    """The question for each mix of earlier values, other than the mix of the right ones."""
    for mix in islice(product(*(bases[name] for name in key.needs)), 1, MOST_VERSIONS):
        # A mistaken value may be one that the key's formula cannot take.
        with suppress(Exception), np.errstate(all="ignore"):
            question: Any = key.question({n: b.value for n, b in zip(key.needs, mix, strict=True)})
            are_numbers = isinstance(question, Number) and isinstance(right, Number)
            if not (are_numbers and _is_degenerate(question.value, right.value)):
                yield Version(question, max(basis.footing for basis in mix))


def own_basis(answer: Any, footing: Footing, known: Sequence[Basis]) -> list[Basis]:
    """The student's numbers in the form of the key, which is first in `known`, if they are new."""
    key = known[0].value
    try:
        parts = as_parts(answer, key)
    except NotNumbers:
        return []
    if shapes(parts) != shapes(as_parts(key, key)) or _is_degenerate(answer, key):
        return []
    if any(distance(parts, as_parts(b.value, key)) == 0 for b in known if b.footing <= footing):
        return []
    models = key if isinstance(key, tuple) else [key]
    # Adding to zeros keeps the labels of a pandas key.
    own = [np.multiply(m, 0) + p.reshape(np.shape(m)) for m, p in zip(models, parts, strict=True)]
    return [Basis(tuple(own) if isinstance(key, tuple) else own[0], footing)]


def _is_degenerate(value: Any, key: Any) -> bool:
    """Zeros, nan and inf make every later formula, right or wrong, give the same."""
    size, scale = (
        np.max([np.max(abs(part), initial=0) for part in as_parts(v, key)]) for v in (value, key)
    )
    return bool(not np.isfinite(size) or size < NEGLIGIBLE * scale)
