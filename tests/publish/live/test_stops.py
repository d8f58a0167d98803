"""Whatever a notebook tells a student to do with an explorer can be done on the page."""

import inspect
import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import econkit as ek
from econkit.publish.lesson import ExplorerCall, read_lesson
from econkit.publish.live import frames
from econkit.publish.live.instructions import read_needs, samples_needed
from econkit.publish.live.page import instructions, stage
from econkit.publish.live.stops import Axis, needed_axes, refine, size, tile_shape, tiles
from econkit.teach import Slider, correlation, error_variance, sample_size
from tests.notebooks.course import LESSONS, read

# From reading each prediction, its feedback, "Try this" and its answer: the values that a student
# sets or has to find, other than the opening and the ends. `seed` is the last sample needed.
ASKED = """
conditional_mean x=3,7
counterfactuals selection=-0.6 seed=3
fit_the_line intercept=3.7,-0.8,1,3.8,-0.7,1.4 slope=1.5,0.9,0.8
sampling T=60 sigma2=2 spread=0.5
goodness_of_fit slope=-1
partialling_out rho=0 seed=1
omitted_variable beta2=-1,0 rho=-0.7
collinearity rho=0.5,0.9,0.95 T=160
error_normality linked=0.5
projection intercept=1 slope=1
gauss_markov share=-0.5,-0.1,0,0.1,0.5
joint_density x_mean=0 turn=45
assumptions T=35
variance_estimator k=2,3,4,5,6,7,8,9
t_versus_normal T=30
coverage seed=3
prediction x0=8.5
traffic_forecast ahead=7,25
power T=100 slope=0.4,-0.4
joint_test slopes=0.3 rho=0.9,-0.9
many_tests outcomes=13,14,20
marginal_effect x0=2.5,5,7.5
interaction centre=5,10,13
parallel_trends gap=1.5 trend=1
consistency endogeneity=0.3
central_limit T=20
bootstrap_distribution T=160 seed=5
robust_coverage ratio=5
wls_efficiency ratio=3
clusters rho_u=0.2,0.8 size=2
serial_correlation phi=0.8,-0.8
newey_west_lags lags=8,24
random_walks seed=5
attenuation x_noise=1 y_noise=1
iv_versus_ols endogeneity=0.1
weak_instruments strength=0.3,0.1,0.02 endogeneity=0.3
within_and_between share=0.5
correlated_effects rho=0.3,0.6
noisy_changes noise=0.2 rho=0.6
pre_trends drift=0.15
few_treated treated=10,5,2
staggered_adoption growth=1
likelihood_curve T=80,320 p=0.5
three_tests mean=0.4,1.7,0.8,1
overdispersion sigma2=4
three_curves sigma2=0.2
latent_scale rho=0.5
censoring intercept=0
randomisation effect=0.5 seed=10
compliers defiers=0.1
bandwidth h=0.2,0.3,0.4,0.5
forecast_fan phi=0.8 seed=5
dickey_fuller phi=0.95
cointegrated_pair T=50
matrix_map a=0.5,1 b=0,0.5 c=0,0.5 d=1.5,1,0.5,-1
quadratic_form angle=45,90,135 bottom=1,0.75,0.5,0.25 off=-1
variance_of_a_sum rho=0
sample_means T=4,20,25
"""


def course_explorers():
    for path in LESSONS:
        lesson = read_lesson(path.name, read(path))
        for block in lesson.blocks:
            if isinstance(block, ExplorerCall):
                yield re.fullmatch(r"ek\.explore\.(\w+)\(\)", block.source)[1], stage(lesson, block)


STAGINGS = dict(course_explorers())
READ = {line.split()[0]: line.split()[1:] for line in ASKED.strip().splitlines()}


@pytest.mark.parametrize("name", ek.explore.__all__)
def test_the_page_holds_the_opening_the_ends_and_what_the_text_asks_for(name):
    opener = getattr(ek.explore, name)
    film = inspect.getclosurevars(opener).nonlocals["film"]  # opening it would take far longer
    opening = {key: its.default for key, its in inspect.signature(opener).parameters.items()}
    axes = needed_axes(film, opening, instructions(STAGINGS[name]))
    stops = dict(zip(["seed", *film.controls], (axis.stops for axis in axes), strict=True))
    for key, control in film.controls.items():
        ends = [control.low, control.high] if isinstance(control, Slider) else control.options
        assert {opening[key], *ends} <= set(stops[key])
    for key, values in (entry.split("=") for entry in READ[name]):
        assert set(map(float, values.split(","))) <= set(stops[key]), key
    assert len(stops["seed"]) > 1 or not film.resample
    assert size(axes) <= frames.OVERRUN * frames.FRAMES


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"Set $\sigma^2$ to 2 and $T$ to 1,000.", {"sigma2": {2}, "T": {1000}}),
        (r"Lower $\rho$ to $-0.5$, and then to −0.9.", {"rho": {-0.5, -0.9}}),
        (r"Raise $\rho$. Then try 0.5.", {"rho": {0.5}}),
        ("Try 0.5.", {"rho": {0.5}, "sigma2": {0.5}}),
        (r"Double $\sigma^2$.", {"sigma2": {8}}),
        ("Move $T$ from 100 to 500.", {"T": {100, 200, 300, 400, 500}}),
        ("2. As in step 3 of week 4, are 90% of $x_2$ within 0.123? See 1.P2.", {}),
    ],
)
def test_a_number_goes_to_the_slider_that_it_is_said_of(text, expected):
    controls = {"T": sample_size(10, 1000), "sigma2": error_variance(), "rho": correlation()}
    needs = read_needs(text, controls, {"T": 50, "sigma2": 4.0, "rho": 0.0})
    assert {name: its.values for name, its in needs.items() if its.values} == expected


def test_there_are_as_many_samples_as_the_text_asks_for():
    assert samples_needed("Press *New sample* ten times.") == 11
    assert samples_needed("Press **New sample** 20 times.") == 21
    assert samples_needed("Is it so after *New sample*?") == 2


@given(
    st.lists(st.integers(1, 30), min_size=1, max_size=4), st.integers(1, 900), st.integers(0, 99)
)
def test_a_finer_grid_keeps_its_stops_and_its_limit_and_files_hold_each_frame_once(
    tops, most, room
):
    axes = [Axis([0, 1]), *(Axis([0, top], range(top + 1), top % 3 + 1) for top in tops)]
    before = size(axes)
    refine(axes, most)
    assert size(axes) <= max(most, before)
    assert [(axis.stops[0], axis.stops[-1]) for axis in axes[1:]] == [(0, top) for top in tops]
    shape, found = tile_shape(axes, room), []
    for tile, places in tiles(axes, shape):
        assert len(places) <= max(room, 1)
        assert {tuple(map(int.__floordiv__, place, shape)) for place in places} == {tile}
        found += places
    assert sorted(found) == list(product(*(range(len(axis.stops)) for axis in axes)))
