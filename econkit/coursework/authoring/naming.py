"""Work out each answer's name from the master, so that nobody has to type cell metadata.

A name ties a cell to its key and to the marks. So where two names could fit, none is guessed.
"""

import ast
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from econkit.coursework.authoring.solutions import solutions_in
from econkit.coursework.notebook import Cell, statements, variables_set
from econkit.errors import EconkitError, listing

STATED = re.compile(r"BEGIN[ _]*SOLUTION[ :]+(\w+)", re.IGNORECASE)


@dataclass(frozen=True)
class Declared:
    """A key, as far as its text shows. `place` is the number of its cell."""

    place: int
    is_written: bool


def declared_keys(hidden: Mapping[int, Cell]) -> dict[str, Declared]:
    keys = {}
    for place, cell in hidden.items():
        functions = [n for n in statements(cell.source) if isinstance(n, ast.FunctionDef)]
        for function, call in ((f, call) for f in functions for call in f.decorator_list):
            if found := re.match(r"(\w+\.)*key\((|.*\bname=)'(.*?)'", ast.unparse(call)):
                keys[found[3]] = Declared(place, "Written(" in ast.unparse(function))
    return keys


def names_for(answers: Mapping[int, Cell], keys: Mapping[str, Declared]) -> dict[int, str]:
    """The name of the answer in each numbered cell."""
    names: dict[int, str] = {}

    def spare() -> list[str]:
        return [name for name in keys if name not in names.values()]

    def settle(candidates: Callable[[Cell], set[str]]) -> bool:
        """Name each cell that has one candidate, if it is the only such cell that has it."""
        found = {place: candidates(cell) for place, cell in answers.items() if place not in names}
        single = {place: min(own) for place, own in found.items() if len(own) == 1}
        claims = Counter(single.values())
        names.update({place: name for place, name in single.items() if claims[name] == 1})
        return 1 in claims.values()

    settle(lambda cell: set(STATED.findall(cell.source)) & {*spare()})
    # A copy of a cell brings its metadata along unseen, so a repeated name says nothing.
    settle(lambda cell: {cell.tag} & {*spare()})
    while settle(lambda cell: _defined(cell) & {n for n in spare() if not keys[n].is_written}):
        pass
    names |= _by_position(list(answers), names, keys)
    if not spare():  # then any further key is made by code, and its name cannot be read here
        settle(lambda cell: {*(STATED.findall(cell.source) or [cell.tag])} - {"", *names.values()})
    if nameless := [place for place in answers if place not in names]:
        raise EconkitError(_doubt(nameless, spare()))
    return names


def _defined(cell: Cell) -> set[str]:
    """The variables that a cell's solutions set, and the functions that the cell defines."""
    if cell.kind != "code":
        return set()
    functions = {node.name for node in statements(cell.source) if isinstance(node, ast.FunctionDef)}
    nodes = [node for text in solutions_in(cell) for node in statements(text)]
    return functions | variables_set(n for n in nodes if not isinstance(n, ast.FunctionDef))


def _by_position(
    places: Sequence[int], names: Mapping[int, str], keys: Mapping[str, Declared]
) -> dict[int, str]:
    """The keys that are left, if the notebook's layout leaves one way to share them out."""
    left = [place for place in places if place not in names]
    spare = [name for name in keys if name not in names.values()]
    if len(left) != len(spare):
        return {}
    in_order = dict(zip(left, spare, strict=True))
    ends = dict(pairwise([*places, float("inf")]))
    each_just_below = all(p < keys[name].place < ends[p] for p, name in in_order.items())
    are_apart = not any(a in left and b in left for a, b in pairwise(places))
    all_in_order = [(in_order | dict(names))[place] for place in places] == list(keys)
    return in_order if len(left) == 1 or each_just_below or (are_apart and all_in_order) else {}


def _doubt(places: Sequence[int], spare: Sequence[str]) -> str:
    cells = f"cell{'s' * (len(places) > 1)} {listing(places)}"
    if not spare:
        return (
            f"No key is left for the solution in {cells} of the master. Each answer needs exactly "
            'one @key("its_name", points=...), with a name of its own.'
        )
    return (
        f"It is not clear which key belongs to the solution in {cells} of the master. The keys "
        f"that are left are {listing(map(repr, spare))}. Give each answer one key, and write its "
        f"name after the marker, as in: ### BEGIN SOLUTION {spare[0]}"
    )
