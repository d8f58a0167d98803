"""How sets of groups are linked by the rows that they share, as workers link firms."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from econkit.algebra.arrays import Array, Codes

Table: TypeAlias = Array | sparse.csr_array


def singletons(sets: Sequence[Codes]) -> NDArray[np.bool_]:
    """The rows that are alone in a group, or that are left alone once such rows have gone."""
    alone = np.zeros(len(sets[0]), bool)
    sizes = [np.bincount(codes) for codes in sets]
    if not any((size == 1).any() for size in sizes):
        return alone
    # When one row is left in a group, the sum of the group's row numbers is that row's number.
    sums = [np.bincount(codes, np.arange(len(alone))).astype(np.intp) for codes in sets]
    found = [total[size == 1] for size, total in zip(sizes, sums, strict=True)]
    while len(rows := np.unique(np.concatenate(found))):
        alone[rows], found = True, []
        for codes, size, total in zip(sets, sizes, sums, strict=True):
            groups = codes[rows]
            np.subtract.at(size, groups, 1)
            np.subtract.at(total, groups, rows)
            found.append(total[groups[size[groups] == 1]])
    return alone


def is_nested(values: NDArray[np.generic], groups: Codes) -> bool:
    """Whether the values are the same throughout each group."""
    last = np.empty(groups.max() + 1, values.dtype)
    last[groups] = values
    return bool((last[groups] == values).all())


def cross_table(rows: Codes, columns: Codes, values: Array | None, shape: tuple[int, int]) -> Table:
    """The sum of the values, or their count, in each cell. A mostly empty table is sparse."""
    if shape[0] * shape[1] <= 4 * len(rows):
        cells = rows * np.intp(shape[1]) + columns
        return np.asarray(np.bincount(cells, values, shape[0] * shape[1]), float).reshape(shape)
    values = np.ones(len(rows)) if values is None else values
    return sparse.csr_array((values, (rows, columns)), shape)


def count_effects(sets: Sequence[Codes]) -> int:
    """How many coefficients the dummies of some sets stand for, with the constant.

    Two sets repeat each other once in each part of the data that shares no group with the rest.
    That count is exact for two sets. With more, a repetition that takes three is not found.
    """
    ordered = sorted(sets, key=lambda codes: -codes.max())
    repeats = (
        max(_separate_parts(larger, codes) for larger in ordered[:j])
        for j, codes in enumerate(ordered[1:], start=1)
    )
    return sum(int(codes.max()) + 1 for codes in sets) - sum(repeats) if sets else 1


def _separate_parts(larger: Codes, smaller: Codes) -> int:
    # Link each row's group in the smaller set to that of one fixed row of its larger group.
    anchor, G = np.empty(larger.max() + 1, np.intp), smaller.max() + 1
    anchor[larger] = smaller
    links = sparse.csr_array(cross_table(anchor[larger], smaller, None, (G, G)), dtype=float)
    return int(csgraph.connected_components(links, directed=False, return_labels=False))
