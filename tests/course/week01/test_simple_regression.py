import numpy as np
import pytest

import econkit as ek


@pytest.mark.parametrize("resamples", [0, 1, 2])
def test_the_sliders_can_reach_the_line_where_both_sums_vanish_and_ssr_is_least(resamples):
    explorer = ek.explore.fit_the_line()
    for _ in range(resamples):
        explorer.new_sample()

    def sums(intercept, slope):
        explorer.controls["intercept"].value, explorer.controls["slope"].value = intercept, slope
        return np.array([explorer.readings["residual_sum"], explorer.readings["x_residual_sum"]])

    # Both sums are linear in the line, so three lines reveal where they vanish.
    origin = sums(0, 0)
    best = np.linalg.solve(np.column_stack([origin - sums(1, 0), origin - sums(0, 1)]), origin)
    assert explorer.readings["ssr"] > explorer.readings["least_ssr"]
    assert sums(*best.round(1)) == pytest.approx([0, 0], abs=1e-9)
    assert explorer.readings["ssr"] == pytest.approx(explorer.readings["least_ssr"])


@pytest.mark.parametrize(("T", "sigma2", "spread"), [(10, 9, 0.25), (30, 4, 1), (200, 0.5, 2)])
def test_slopes_centre_on_the_truth_with_variance_sigma2_over_sst(T, sigma2, spread):
    readings = ek.explore.sampling(T=T, sigma2=sigma2, spread=spread).readings
    sd = np.sqrt(sigma2 / (T - 1)) / spread
    assert readings["theory_sd"] == pytest.approx(sd)
    assert readings["mean"] == pytest.approx(1, abs=4 * sd / np.sqrt(1000))
    assert readings["sd"] == pytest.approx(sd, rel=4 / np.sqrt(2 * 1000))


@pytest.mark.parametrize(("sigma2", "slope"), [(0.5, -1.5), (2.5, 1), (6, 0.5)])
def test_r_squared_estimates_the_population_share(sigma2, slope):
    T = 500
    readings = ek.explore.goodness_of_fit(T=T, sigma2=sigma2, slope=slope).readings
    share = slope**2 / (slope**2 + sigma2)
    assert readings["population_share"] == pytest.approx(share)
    assert readings["rsquared"] == pytest.approx(share, abs=8 * np.sqrt(share / T) * (1 - share))
    t = readings["estimate"] / readings["se"]
    assert readings["rsquared"] == pytest.approx(t**2 / (t**2 + T - 2))


def test_the_guides_are_named_only_while_they_are_drawn():
    for guides, names in ("off", 0), ("on", 2):
        explorer = ek.explore.fit_the_line(guides=guides)
        assert explorer.film.html(explorer.frame.picture).count("residual = 0") == names
