"""The random numbers behind a simulation.

A shock depends only on the seed, its purpose, its replication and its row. So a larger T adds rows
to the same samples, more replications add samples, and no other setting changes any draw.
"""

import numpy as np

from econkit.algebra import Array
from econkit.simulation.kept import keep_longest

# Starting a generator is slow, so a group of replications shares one for its first rows.
# Changing any of these three changes every simulated number.
GROUP = 250
SHARED_ROWS = 1024
PURPOSES = ("u", "x", "z", "measurement", "cluster u", "cluster x", "cluster z", "bootstrap")

# An explorer asks for the same draws on every frame. Those of a small job are kept: 33 MB at most.
KEPT_REPS, KEPT_ROWS, KEPT_GROUPS = 4000, 512, 32


def generator(seed: int, purpose: str, *position: int) -> np.random.Generator:
    """A stream of random numbers, independent of that of any other seed, purpose or position."""
    key = np.random.SeedSequence(seed, spawn_key=(PURPOSES.index(purpose), *position))
    return np.random.Generator(np.random.SFC64(key))


def _draw_group(rows: int, seed: int, purpose: str, column: int, group: int) -> Array:
    """(GROUP, rows) shocks. Drawn row by row, so more rows leave the first as they were."""
    return generator(seed, purpose, column, group).standard_normal((rows, GROUP)).T


_kept_group = keep_longest(_draw_group, KEPT_GROUPS)


class Shocks:
    """The independent N(0, 1) draws of one seed. `keep` saves a few of them for the next call."""

    def __init__(self, seed: int, keep: bool = False) -> None:
        self._seed, self._keep = seed, keep
        self._latest: dict[tuple[str, int], tuple[int, Array]] = {}

    def draw(self, purpose: str, reps: range, rows: int, column: int = 0) -> Array:
        """A new (len(reps), rows) array."""
        shocks = np.empty((len(reps), rows))
        for group in range(reps.start // GROUP, (reps.stop - 1) // GROUP + 1):
            shared = self._shared(purpose, column, group, min(rows, SHARED_ROWS))
            offset = group * GROUP
            first, last = max(reps.start, offset), min(reps.stop, offset + GROUP)
            wanted = shared[first - offset : last - offset]
            shocks[first - reps.start : last - reps.start, :SHARED_ROWS] = wanted
        if rows > SHARED_ROWS:
            for rep, sample in zip(reps, shocks, strict=True):
                own = generator(self._seed, purpose, column, *divmod(rep, GROUP))
                own.standard_normal(out=sample[SHARED_ROWS:])
        return shocks

    def _shared(self, purpose: str, column: int, group: int, rows: int) -> Array:
        if self._keep and rows <= KEPT_ROWS:
            # Rounded up to a power of two, so that a T that creeps up seldom draws again.
            enough = 2 ** (rows - 1).bit_length()
            return _kept_group(enough, self._seed, purpose, column, group)[:, :rows]
        # Long samples come a few at a time, so the same group is asked for again and again.
        latest = self._latest.get((purpose, column))
        if latest is None or latest[0] != group or latest[1].shape[1] != rows:
            shocks = _draw_group(rows, self._seed, purpose, column, group)
            latest = self._latest[purpose, column] = group, shocks
        return latest[1]
