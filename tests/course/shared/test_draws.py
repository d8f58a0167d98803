import numpy as np
import pytest

from econkit.course.shared.draws import normals, uniforms


@pytest.mark.parametrize("rows", [(3, 50, 7), (50, 3, 51)])
def test_the_draws_are_numpys_whatever_was_asked_before(rows):
    rng = np.random.default_rng
    for T in rows:
        seed = rows[0]
        assert np.array_equal(normals(seed, T, 3), rng(seed).normal(size=(T, 3)))
        assert np.array_equal(normals((seed, 2), T), rng([seed, 2]).normal(size=T))
        assert np.array_equal(uniforms(seed, T, spawn=(1,)), rng(seed).spawn(2)[1].random(T))
        short = rng(seed).standard_normal(T, np.float32)
        assert np.array_equal(normals(seed, T, dtype=np.float32), short)


def test_a_smaller_sample_shares_the_kept_draws_and_cannot_spoil_them():
    large, small = normals(0, 100, 2), normals(0, 10, 2)
    assert np.shares_memory(large, small)
    with pytest.raises(ValueError, match="read-only"):
        small[0] = 0
