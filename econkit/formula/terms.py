"""When two spellings name the same term, as I(x**2):z and z : I(x ** 2) do."""

import re
from functools import lru_cache

from econkit.errors import EconkitError, did_you_mean, listing
from econkit.formula.display import name_behind


def spelling(term: str) -> str:
    """One spelling for all: no backticks, no spaces round symbols, and the factors in order."""
    bare = re.sub(r"`(?!Intercept`)([^`]*)`", r"\1", term).replace('"', "'").replace("−", "-")
    squeezed = re.sub(r"\s*([^\w\s])\s*", r"\1", bare.strip())
    return ":".join(sorted(re.split(r":(?![^\[(]*[\])])", squeezed)))


def find_term(typed: str, terms: tuple[str, ...]) -> int | None:
    """The position of a term, however it was typed; None if there is no such term."""
    exact, loose = _positions(terms)
    return exact.get(typed, exact.get(typed.strip("`"), loose.get(spelling(typed))))


def position(typed: object, terms: tuple[str, ...]) -> int:
    """The position of a term that must be there."""
    if (found := find_term(str(typed), terms)) is None:
        raise no_such_term(str(typed), terms)
    return found


def no_such_term(typed: str, terms: tuple[str, ...]) -> EconkitError:
    hint = name_behind(typed, terms) or did_you_mean(typed, terms)
    hint = hint or f" The terms are {listing(terms, most=12)}."
    return EconkitError(f"There is no term {typed!r}.{hint}")


@lru_cache(maxsize=64)
def _positions(terms: tuple[str, ...]) -> tuple[dict[str, int], dict[str, int]]:
    exact = {term: j for j, term in enumerate(terms)}
    return exact, {spelling(term): j for term, j in exact.items()}
