"""Several results, ours or statsmodels', with their coefficients matched row by row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from econkit.errors import EconkitError, listing
from econkit.formula.display import Wording, distinct
from econkit.formula.terms import no_such_term
from econkit.results.digest import model_of


@dataclass(frozen=True)
class Line:
    """One row: its label, and where each model has that coefficient, if it does."""

    label: str
    positions: tuple[int | None, ...]


class Lineup:
    """`results` is a dict of them by name, or a list."""

    def __init__(self, results: Any, labels: Mapping[str, str] | None) -> None:
        if isinstance(results, list | tuple):
            results = {f"({number})": fit for number, fit in enumerate(results, start=1)}
        if not (isinstance(results, Mapping) and results):
            raise EconkitError(
                "Give some fits in square brackets, as in ek.compare([a, b]), or by name, as in "
                'ek.compare({"short": a, "long": b}).'
            )
        self.titles = [str(title) for title in results]
        self.models = [model_of(title, result) for title, result in results.items()]
        self.wording = Wording(labels, (name for m in self.models for name in m.columns))

        # Coefficients share a row if they have one term and, for dummies, the same base categories.
        self._rows: dict[str, dict[tuple[str, ...], dict[int, int]]] = {}
        self._names: dict[str, str] = {}
        for i, model in enumerate(self.models):
            for j, key in enumerate(distinct(map(self.wording.key, model.names))):
                bases = tuple(base for _, base in sorted(model.bases.get(model.names[j], [])))
                self._rows.setdefault(key, {}).setdefault(bases, {})[i] = j
                self._names.setdefault(key, model.names[j])

    def lines(self, terms: Sequence[str] | None = None) -> list[Line]:
        """The rows for the given terms, or for all."""
        keys = list(self._rows)
        if terms is not None:
            chosen = [terms] if isinstance(terms, str) else terms
            keys = list(dict.fromkeys(self._key(str(term)) for term in chosen))
        lines = []
        for key, words in zip(
            keys, self.wording.terms([self._names[k] for k in keys]), strict=True
        ):
            for bases, found in self._rows[key].items():
                base = f" (base {listing(bases)})" if bases and len(self._rows[key]) > 1 else ""
                lines.append(Line(words + base, tuple(map(found.get, range(len(self.models))))))
        return lines

    def base_notes(self) -> Iterator[str]:
        """Which category each set of dummies is measured from."""
        bases: dict[str, dict[str, str]] = {}
        for title, model in zip(self.titles, self.models, strict=True):
            for variable, base in (pair for pairs in model.bases.values() for pair in pairs):
                bases.setdefault(self.wording.term(variable), {})[title] = base
        for variable, by_model in bases.items():
            if len(distinct_bases := set(by_model.values())) == 1:
                yield f"The base of {variable} is {distinct_bases.pop()}."
            else:
                each = listing(f"{base} in {title}" for title, base in by_model.items())
                yield (
                    f"The base of {variable} is {each}. "
                    "The intercept, and any term that interacts with it, refers to that base."
                )

    def _key(self, typed: str) -> str:
        exact = {name: key for key, name in self._names.items()}
        if (key := exact.get(typed, self.wording.key(typed.strip()))) not in self._rows:
            raise no_such_term(typed, tuple(exact))
        return key
