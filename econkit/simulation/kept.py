"""Random numbers that are kept from one frame of an explorer to the next."""

from collections.abc import Callable, Hashable
from functools import lru_cache

import numpy as np

from econkit.algebra import Array


def keep_longest(draw: Callable[..., Array], runs: int) -> Callable[..., Array]:
    """`draw(length, *key)`, from memory if a run at least as long was drawn for the same key.

    A run lies along the last axis, and must begin alike whatever its length. Those of the latest
    `runs` keys are kept. They are read-only, since every caller shares them.
    """

    @lru_cache(maxsize=runs)
    def shelf(*key: Hashable) -> list[Array]:
        return [np.empty(0)]

    def start_of_run(length: int, *key: Hashable) -> Array:
        [run] = kept = shelf(*key)
        if run.shape[-1] < length:
            run = kept[0] = np.ascontiguousarray(draw(length, *key))
            run.flags.writeable = False
        return run[..., :length]

    return start_of_run
