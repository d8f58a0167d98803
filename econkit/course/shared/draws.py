"""The numbers that `np.random.default_rng(seed)` would give, without drawing them every frame."""

from math import prod

import numpy as np

from econkit.algebra import Array
from econkit.simulation.kept import keep_longest

Seed = int | tuple[int, ...]


def _draw(count: int, seed: Seed, spawn: tuple[int, ...], method: str, dtype: type) -> Array:
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=spawn))
    numbers: Array = getattr(rng, method)(count, dtype)
    return numbers


_kept = keep_longest(_draw, runs=8)


def normals(seed: Seed, *shape: int, spawn: tuple[int, ...] = (), dtype: type = float) -> Array:
    """Read-only N(0, 1) draws. With `spawn=(j,)` they come from the generator's jth child."""
    return _kept(prod(shape), seed, spawn, "standard_normal", dtype).reshape(shape)


def uniforms(seed: Seed, *shape: int, spawn: tuple[int, ...] = ()) -> Array:
    """The same, but uniform from 0 to 1."""
    return _kept(prod(shape), seed, spawn, "random", float).reshape(shape)
