"""Several fits side by side, as a journal prints them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from econkit.errors import listing
from econkit.keywords import explains_keywords
from econkit.results.contents import Numeral, Row
from econkit.results.digest import Digest
from econkit.results.lineup import Line, Lineup
from econkit.results.table import Table, dressed, fixed, on_scale, read_digits

STARS = (0.1, 0.05, 0.01)


@explains_keywords
def compare(
    fits: Mapping[str, Any] | Sequence[Any],
    terms: Sequence[str] | None = None,
    stars: bool = True,
    *,
    labels: Mapping[str, str] | None = None,
    digits: int | None = None,
    title: str = "",
) -> Table:
    """A table with a column for each fit: `ek.compare({"short": a, "long": b})`.

    A fit may be ours or statsmodels'. `terms` chooses the rows, and their order. `labels` renames
    variables or terms, as in {"educ": "Years of education"}. `digits` is the number of decimals.
    To put the table in an essay, call its `.save("table.docx")`.
    """
    lineup, digits, levels = Lineup(fits, labels), read_digits(digits), STARS if stars else ()
    models, lines = lineup.models, lineup.lines(terms)

    body: list[Row] = []
    for line in lines:
        estimates, errors = zip(*_cells(line, models, levels, digits), strict=True)
        body += [(line.label, *estimates), ("", *errors)]

    kinds = [lineup.wording.sentence(model.errors) for model in models]
    alike = len(set(kinds)) == 1
    footer = [
        ("Outcome", *(lineup.wording.term(model.outcome) for model in models)),
        ("Estimator", *(model.method for model in models)),
        *([] if alike else [("Standard errors", *kinds)]),
        *_effects(lineup),
        *_facts(models, lines, digits),
    ]
    legend = ", ".join(f"{'*' * count} p < {p}" for count, p in enumerate(levels, start=1))
    errors_note = f", in brackets, are {kinds[0]}." if alike else " are in brackets."
    notes = [f"Standard errors{errors_note}" + f" {legend}." * stars]
    notes += [*lineup.base_notes(), *_cautions(lineup)]
    remarks = tuple(dict.fromkeys(remark for model in models for remark in model.remarks))
    blocks = tuple(body), tuple(footer)
    return Table(str(title or ""), ("", *lineup.titles), blocks, tuple(notes), remarks)


def _cells(
    line: Line, models: list[Digest], levels: Sequence[float], digits: int | None
) -> Iterator[tuple[str, str]]:
    found = {m: m.numbers[j] for m, j in zip(models, line.positions, strict=True) if j is not None}
    for model in models:
        if model not in found:
            yield "", ""
            continue
        # For one outcome a term has the same decimals throughout, so equal numbers look equal.
        b, se, p = found[model].tolist()
        errors = [numbers[1] for m, numbers in found.items() if m.outcome == model.outcome]
        scale = min((e for e in errors if e > 0), default=se)
        scale = scale if scale > se / 100 else se  # unless the units differ
        marks = "*" * sum(p < level for level in levels)
        estimate, error = on_scale(b, scale, digits), on_scale(se, scale, digits)
        yield dressed(estimate, "{}" + marks), dressed(error, "({})")


def _effects(lineup: Lineup) -> Iterator[Row]:
    absorbed = [{lineup.wording.key(name): name for name in m.effects} for m in lineup.models]
    for key, name in {key: name for each in absorbed for key, name in each.items()}.items():
        answers = ("Yes" if key in each else "No" for each in absorbed)
        yield f"{lineup.wording.term(name)} fixed effects", *answers


def _facts(models: list[Digest], lines: list[Line], digits: int | None) -> Iterator[Row]:
    def rounded(cell: str) -> str:
        if digits and isinstance(cell, Numeral) and "." in cell and round(cell.value, digits):
            return fixed(cell.value, digits)
        return cell

    first = ["Observations"] + ["Rows dropped"] * any("Rows dropped" in m.facts for m in models)
    for name in dict.fromkeys([*first, *(name for model in models for name in model.facts)]):
        absent = fixed(0, 0) if name == "Rows dropped" else ""
        yield name, *(rounded(model.facts.get(name, absent)) for model in models)
    hidden = [
        len(model.names) - sum(line.positions[i] is not None for line in lines)
        for i, model in enumerate(models)
    ]
    if any(hidden):
        yield "Terms not shown", *(fixed(count, 0) for count in hidden)


def _cautions(lineup: Lineup) -> Iterator[str]:
    """Each caution once, after the columns that it applies to, unless that is all of them."""
    columns: dict[str, list[str]] = {}
    for title, model in zip(lineup.titles, lineup.models, strict=True):
        for caution in model.cautions:
            columns.setdefault(lineup.wording.sentence(caution, model.names), []).append(title)
    for caution, titles in columns.items():
        yield caution if titles == lineup.titles else f"{listing(titles)}: {caution}"
