"""Let formulas wrap as text does. A browser breaks no line inside one `<math>` element."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag

RELATIONS, SUMS = set("=≈≤≥<>∼→⇒≠"), set("+−")
OPENING, CLOSING = set("([{⟨"), set(")]}⟩")
SHORT = 14  # symbols: a formula with no more than these fits on any line


def let_wrap(soup: BeautifulSoup) -> None:
    for formula in soup.find_all("math"):
        if formula.get("display") == "block":
            _wrap_display(soup, formula)
        else:
            _wrap_inline(soup, formula)


def _wrap_inline(soup: BeautifulSoup, formula: Tag) -> None:
    """As in TeX, a line may end after a relation or a sign, but not before a full stop."""
    pieces = [formula]
    if len(formula.get_text()) > SHORT:
        pieces = [_math(soup, run) for run in _runs(_terms(formula), RELATIONS | SUMS, after=True)]
        formula.replace_with(*pieces)
    text = pieces[-1].next_sibling
    if isinstance(text, NavigableString) and (stop := re.match(r"\S{1,5}(?!\S)", text)):
        text.replace_with(str(text)[stop.end() :])
        pieces[-1].wrap(soup.new_tag("span", attrs={"class": "unbroken"})).append(stop[0])


def _wrap_display(soup: BeautifulSoup, formula: Tag) -> None:
    """Statements that stand side by side wrap first. Then one may break before a relation."""
    statements: list[list[Tag]] = [[]]
    for term, is_outside in _with_depth(_terms(formula)):
        if is_outside and term.name == "mspace" and term.get("width") in ("1em", "2em"):
            statements.append([])
        else:
            statements[-1].append(term)
    equation = soup.new_tag("span", attrs={"class": "equation"})
    for statement in filter(None, statements):
        runs = _runs(statement, RELATIONS, after=False)
        group = soup.new_tag("span")
        group.extend([_math(soup, run, displaystyle="true") for run in runs])
        equation.append(group)
    formula.replace_with(equation)


def _terms(formula: Tag) -> list[Tag]:
    return [child for child in formula.children if isinstance(child, Tag)]


def _with_depth(terms: list[Tag]) -> Iterator[tuple[Tag, bool]]:
    """Each term, and whether it is outside all brackets."""
    depth = 0
    for term in terms:
        text = term.get_text()
        if term.name in ("mo", "mrow", "msub", "msup", "msubsup"):
            depth += sum((symbol in OPENING) - (symbol in CLOSING) for symbol in text)
        yield term, depth == 0


def _runs(terms: list[Tag], signs: set[str], after: bool) -> list[list[Tag]]:
    runs: list[list[Tag]] = [[]]
    for term, is_outside in _with_depth(terms):
        # The minus of a negative number has its spacing set, and is no place for a break.
        is_sign = term.name == "mo" and term.get_text() in signs and not term.has_attr("rspace")
        if is_sign and is_outside and runs[-1]:
            term["form"] = "infix"  # which keeps its spacing at either end of a run
            runs += [[]]
            runs[-2 if after else -1].append(term)
        else:
            runs[-1].append(term)
    return [run for run in runs if run]


def _math(soup: BeautifulSoup, terms: list[Tag], **attributes: str) -> Tag:
    element = soup.new_tag("math", attrs=attributes)
    element.extend(terms)
    return element
