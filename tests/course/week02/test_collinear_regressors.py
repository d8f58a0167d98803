import numpy as np
import pytest

import econkit as ek

REPS = 1000


@pytest.mark.parametrize("rho", [-0.99, 0, 0.5, 0.9, 0.99])
@pytest.mark.parametrize(("T", "sigma2"), [(30, 2), (200, 0.25)])
def test_collinearity_inflates_the_variance_and_adds_no_bias(rho, T, sigma2):
    readings = ek.explore.collinearity(rho=rho, T=T, sigma2=sigma2).readings
    factor = 1 / (1 - rho**2)
    variance = factor * sigma2 / (T - 1)
    assert readings["mean"] == pytest.approx(1, abs=4 * np.sqrt(variance / REPS))
    assert readings["variance"] == pytest.approx(variance, rel=4 * np.sqrt(2 / REPS))
    assert readings["theory_variance"] == pytest.approx(variance)
    assert readings["inflation"] == pytest.approx(factor)
    assert readings["correlation"] == pytest.approx(-rho, abs=4 / factor / np.sqrt(REPS))


@pytest.mark.parametrize("rho", [-0.99, 0, 0.5, 0.9, 0.95, 0.99])
def test_the_cloud_is_neither_lost_in_its_panel_nor_cut_off(rho):
    explorer = ek.explore.collinearity(rho=rho)
    with explorer.film.canvas.frame() as axes:
        explorer.film.draw(axes, explorer.seed, **explorer.settings)
        cloud = axes[1]
        (estimates,) = [m.points for m in cloud.artists if len(getattr(m, "points", ())) == REPS]
        low, high = cloud.get_xlim()
        assert cloud.get_ylim() == axes[2].get_xlim() == (low, high)
    assert np.mean((low < estimates) & (estimates < high)) > 0.99
    assert np.ptp(estimates) > 0.45 * (high - low)
