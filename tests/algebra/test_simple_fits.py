import numpy as np
import pytest

from econkit.algebra import classical_root, least_squares, standard_errors, two_stage_least_squares
from econkit.algebra.simple_fits import simple_fit


@pytest.mark.parametrize("T", [3, 10, 200])
@pytest.mark.parametrize("kind", ["fixed x", "random x", "iv"])
def test_the_sums_agree_with_qr(T, kind):
    z, v, u = np.random.default_rng(T).normal(1, 1, (3, 20, T))
    x = v[0] if kind == "fixed x" else v - z
    y = 2 + x + u
    X, Z = (np.stack([np.ones_like(column), column], axis=-1) for column in (x, z))
    fit = simple_fit(x, y, z if kind == "iv" else None)
    exact = two_stage_least_squares(X, Z, y) if kind == "iv" else least_squares(X, y)
    se = standard_errors(classical_root(exact))[:, 1]
    assert np.array([fit.line(sample) for sample in range(20)]) == pytest.approx(exact.params)
    assert fit.t(1) == pytest.approx((exact.params[:, 1] - 1) / se)
    assert fit.df_resid == exact.df_resid
