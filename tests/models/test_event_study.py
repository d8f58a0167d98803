import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import econkit as ek
from econkit.algebra.cohorts import event_effects


def study(data, outcome="y", **options):
    roles = {"entity": "unit", "time": "year", "treated_at": "start"}
    return ek.event_study(outcome, data, **roles | options)


def draw(seed, units=120, starts=(2003, 2005, 2006, np.nan), noise=1.0):
    """Staggered adoption, with an effect of 1 + e at event time e, and serial correlation."""
    rng = np.random.default_rng(seed)
    start, years = np.resize(starts, units)[:, None], np.arange(2000, 2008)
    errors = noise * rng.normal(size=(units, 8)).cumsum(axis=1)
    y = rng.normal(size=(units, 1)) + np.sin(years) + np.fmax(years - start + 1, 0) + errors
    columns = {"unit": np.arange(units)[:, None], "year": years, "start": start, "y": y}
    return pd.DataFrame({k: np.broadcast_to(v, y.shape).ravel() for k, v in columns.items()})


def test_growing_effects_are_recovered_where_two_way_effects_fail():
    data = draw(0, starts=(2002, 2004, 2007), noise=1e-6)
    effects = study(data).by_event_time()
    assert_allclose(effects["estimate"], np.maximum(effects.index + 1, 0), atol=1e-5)
    assert effects.index.max() == 4  # after that, nobody is left untreated
    two_way = ek.ols("y ~ I(year >= start) | unit + year", data)
    assert two_way.beta[0] < study(data).params["overall"] / 2


def test_one_cohort_gives_the_usual_regression():
    data = draw(1, starts=(2004, np.nan))
    data["e"] = (data.year - data.start).fillna(-1)
    usual = ek.ols("y ~ C(e, base=-1) | unit + year", data, vcov=ek.cluster("unit"))
    fit = study(data)
    assert_allclose(fit.params[:-1], usual.params)
    assert_allclose(fit.bse[:-1], usual.bse, rtol=0.01)  # they count k differently
    assert fit.params["overall"] == pytest.approx(usual.params[-4:].mean())


def test_it_agrees_with_csdid():
    # csdid 0.4.3, with not-yet-treated controls, a universal base period and no bootstrap.
    castle = ek.load("castle")
    castle["start"] = castle.year.where(castle.post == 1).groupby(castle.sid).transform("min")
    fit = study(castle, "l_homicide", entity="sid")
    published = {
        "event[-8]": (-0.33296239, 0.17831671),
        "event[-2]": (-0.10257611, 0.04353507),
        "event[0]": (0.01033557, 0.06842479),
        "event[2]": (0.03065461, 0.05118461),
    }
    for term, (estimate, se) in published.items():
        assert fit.params[term] == pytest.approx(estimate, rel=1e-6)
        assert fit.bse[term] == pytest.approx(se * (50 / 49) ** 0.5, rel=1e-6)
    assert fit.params["overall"] == pytest.approx(0.01741204, rel=1e-6)
    assert "event time −7, −6, −5, −4, −3 and −2 are zero" in fit.pretrend_test().null
    assert "fewer than 10 treated units or controls at event time −10, −9, −8 and 4" in " ".join(
        fit.cautions()
    )


def test_an_unbalanced_panel_agrees_with_a_calculation_by_hand():
    data = draw(2).sample(frac=0.8, random_state=0)
    data.loc[data.index[::17], "y"] = np.nan
    wide = data.pivot(index="unit", columns="year", values="y")
    start = data.groupby("unit").start.first().fillna(np.inf)
    gaps = {}
    for g in 2003, 2005, 2006:
        for t in set(wide) - {g - 1}:
            change = (wide[t] - wide[g - 1]).dropna()
            when = start[change.index]
            gaps.setdefault(t - g, []).extend(change[when == g] - change[when > max(t, g)].mean())
    fit = study(data)
    assert_allclose(fit.params[:-1], [np.mean(gaps[e]) for e in sorted(gaps)])
    assert fit.params["overall"] == pytest.approx(
        np.concatenate([gaps[e] for e in range(5)]).mean()
    )
    assert list(fit.by_event_time().treated.drop(-1)) == [len(gaps[e]) for e in sorted(gaps)]


@pytest.mark.parametrize(
    ("units", "starts"), [(120, (2003, 2005, 2006, np.nan)), (30, (2004, *[np.nan] * 29))]
)
def test_intervals_cover_and_the_pre_test_has_its_size(units, starts):
    fits = [study(draw(seed, units, starts)) for seed in range(300)]
    path = fits[0].by_event_time().drop(-1)
    truth = np.maximum(path.index + 1, 0)
    truth = np.append(truth, np.average(truth, weights=path.treated * (path.index >= 0)))
    errors = np.array([(fit.beta - truth) / fit.se_of(None) for fit in fits])
    covered = abs(errors) < ek.algebra.t_critical(0.05, units - 1)
    assert 0.93 < covered.mean() < 0.97 and covered.mean(axis=0).min() > 0.9
    assert 0.02 <= np.mean([fit.pretrend_test().pvalue < 0.05 for fit in fits]) <= 0.08


def test_the_pre_test_finds_a_drift():
    data = draw(3)
    data["y"] += 0.5 * data.year * data.start.notna()
    assert study(data).pretrend_test().pvalue < 0.001


def test_the_scores_give_the_variance_when_cohorts_are_random_too():
    rng, draws = np.random.default_rng(4), []
    for _ in range(600):
        first = rng.choice([1, 3, np.inf], 150)
        Y = rng.normal(size=(150, 5)) + (np.arange(5) >= first[:, None]) * 9 / first[:, None]
        effects = event_effects(Y, first, -3, 3)
        draws.append([effects.params, np.linalg.norm(effects.scores, axis=0)])
    params, se = np.moveaxis(draws, 1, 0)
    assert_allclose(se.mean(axis=0), params.std(axis=0), rtol=0.08)


def _dated(data, convert):
    def dates(years):
        return convert(pd.to_datetime(years.astype("Int64").astype(str), errors="coerce"))

    return data.assign(year=dates(data.year), start=dates(data.start))


@pytest.mark.parametrize(
    "change",
    [
        lambda d: d.sample(frac=1, random_state=0),
        lambda d: d.fillna({"start": 0}),
        lambda d: d.fillna({"start": np.inf}),
        lambda d: d.fillna({"start": 9999}),
        lambda d: d.astype({"start": "Int64", "unit": str, "year": str}),
        lambda d: d.astype({"start": str, "year": "category"}),
        lambda d: d.assign(start=d.start.where(d.year >= d.start)),
        lambda d: d.assign(year=5 * d.year + 1, start=5 * d.start - 1),
        lambda d: d.assign(year=d.year - 2004, start=d.start - 2004),
        lambda d: d.set_index(["unit", "year"]),
        lambda d: _dated(d, lambda dates: dates),
        lambda d: _dated(d, lambda dates: dates.dt.to_period("Y")),
        lambda d: pd.concat([d, d[d.unit < 3].assign(unit=lambda d: -1 - d.unit, start=1990)]),
    ],
)
def test_every_way_of_holding_the_panel_gives_one_answer(change):
    clean, messy = study(draw(5)), study(change(draw(5)))
    assert clean.names == messy.names and clean.nobs == messy.nobs
    assert_allclose([clean.params, clean.bse], [messy.params, messy.bse])


def test_it_is_an_ordinary_result():
    data = draw(6)
    data.loc[data.unit == 0, "start"] = 2000
    fit, near = study(data), study(data, window=(-2, 1))
    assert near.names == ("event[-2]", "event[0]", "event[1]", "overall")
    assert_allclose(near.params[:-1], fit.params[list(near.names[:-1])])
    gap = fit.params["event[0]"] - fit.params["event[-2]"]
    assert fit.test("event[0] = event[-2]").estimate == pytest.approx(gap)
    assert "8 of 960 rows were dropped as treated from the first period" in repr(fit)
    assert "Test that the effects at" in fit._repr_html_() and "119 clusters" in fit.errors
    assert "overall" in str(ek.compare([fit, ek.ols("y ~ year", data)]))
    assert study(data.rename(columns={"y": "my y"}), "my y").params.equals(fit.params)
    for refused in fit.predict, fit.margins, lambda: fit.resid, lambda: fit.with_vcov("HC1"):
        with pytest.raises(ek.EconkitError, match="compares means"):
            refused()
    with pytest.raises(ek.EconkitError, match="cannot fit an event study"):
        ek.bootstrap(fit)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: study(d.assign(start=1 * (d.year >= d.start))), "From a 0/1 column"),
        (lambda d: study(d.assign(start=d.year - d.start)), "changes within one unit"),
        (lambda d: study(d.assign(start=1 * d.start.notna())), "no unit is first treated"),
        (lambda d: study(d.assign(start=np.nan)), "no unit is first treated"),
        (lambda d: study(d.assign(start=2004)), "same time"),
        (lambda d: study(d.assign(start="never")), "first treated period"),
        (lambda d: study(d.assign(start=pd.Timestamp("2004"))), "both as dates"),
        (lambda d: study(d.assign(year=d.year - 2000, start=(d.start - 2000).fillna(0))), "never"),
        (lambda d: study(pd.concat([d, d[:1]])), "same unit and year"),
        (lambda d: study(d.assign(y=1.0)), "constant"),
        (lambda d: study(d[d.unit.isin([0, 3])]), "two units"),
        (lambda d: study(d, "y ~ x"), "no regressors"),
        (lambda d: study(d, treated_at=2004), "name of a column"),
        (lambda d: study(d, treated_at="strat"), "Did you mean 'start'"),
        (lambda d: study(d, vcov="HC1"), "clustered one way"),
        (lambda d: study(d, vcov=ek.hac(2)), "clustered one way"),
        (lambda d: study(d, vcov=ek.cluster("unit", "year")), "clustered one way"),
        (lambda d: study(d, vcov=ek.cluster("year")), "cluster changes within one unit"),
        (lambda d: study(d, vcov=ek.cluster(d.start.isna().to_numpy())), "two clusters"),
        (lambda d: study(d, window=3), "first and last"),
        (lambda d: study(d, window=(1, 3)), "start of window"),
        (lambda d: study(d, window=(-1, 3)).pretrend_test(), "two periods before"),
        (lambda d: study(d[d.unit < 9]).pretrend_test(), "far too often"),
        (lambda d: study(d[d.unit.isin([2, 3, 7])]).pretrend_test(), "too few units"),
        (lambda d: study(d.assign(year=d.year.replace(2007, 9000))), "too many"),
        (lambda d: study(d.assign(year=d.year.replace(2007, 10**9))), "past the limit"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ek.EconkitError, match=message):
        call(draw(7))


def counties(seed, starts=(2003, 2005, np.nan, np.nan), states=48, sizes=(6,)):
    """The states of `draw`, each split into counties that share its shocks and add their own."""
    rng, data = np.random.default_rng([seed, 1]), draw(seed, states, starts)
    sizes = rng.choice(sizes, states)[data.unit]
    data = data.rename(columns={"unit": "state"}).loc[data.index.repeat(sizes)]
    unit = 1000 * data.state.to_numpy() + data.groupby(level=0).cumcount().to_numpy()
    return data.reset_index(drop=True).assign(unit=unit, y=lambda d: d.y + rng.normal(size=len(d)))


BY_STATE = ek.cluster("state")


def test_clusters_of_units_agree_with_statsmodels():
    data = counties(0, (2004, np.nan), sizes=(3, 6, 9))
    fit = study(data, vcov=BY_STATE)
    wide = data.pivot(index=["state", "unit", "start"], columns="year", values="y").reset_index()
    X = sm.add_constant(wide.start.notna().astype(float))
    changes = {f"event[{t - 2004}]": wide[t] - wide[2003] for t in (2000, 2002, 2004, 2007)}
    changes["overall"] = wide[[2004, 2005, 2006, 2007]].mean(axis=1) - wide[2003]
    for term, change in changes.items():
        options = {"groups": wide.state, "use_correction": False}
        theirs = sm.OLS(change, X).fit(cov_type="cluster", cov_kwds=options)
        assert fit.params[term] == pytest.approx(theirs.params["start"])
        assert fit.bse[term] == pytest.approx(theirs.bse["start"] * (48 / 47) ** 0.5)
    assert fit.df_inference == 47 and fit.errors == "clustered by state (48 clusters)"


@pytest.mark.parametrize("starts", [(2003, 2005, 2006, np.nan), (2004, *[np.nan] * 47)])
def test_counties_of_equal_number_give_the_study_of_their_states_means(starts):
    data = counties(1, starts)
    means = study(data.groupby(["state", "year"], as_index=False).mean(), entity="state")
    by_county = study(data, vcov=ek.cluster("unit"))
    for fit in study(data, vcov=BY_STATE), by_county.with_vcov(ek.cluster(data.state)):
        assert_allclose(fit.cov_params(), means.cov_params())
        assert fit.pretrend_test().pvalue == pytest.approx(means.pretrend_test().pvalue)
    assert by_county.bse["overall"] < 0.6 * means.bse["overall"]


@pytest.mark.parametrize("starts", [(2003, 2005, np.nan, np.nan), (2004, *[np.nan] * 23)])
def test_intervals_cover_with_states_of_unequal_size(starts):
    fits = [study(counties(s, starts, sizes=(1, 3, 9)), vcov=BY_STATE) for s in range(150)]
    limits = np.array([fit.conf_int().loc[["event[-2]", "event[0]", "event[2]"]] for fit in fits])
    truth = np.array([0, 1, 3])
    assert 0.91 < np.mean((limits[..., 0] < truth) & (truth < limits[..., 1])) < 0.985


def test_the_default_is_refused_where_whole_groups_are_treated():
    data = counties(2)
    for held in (
        data,
        data.set_index(["state", "unit", "year"]),
        data.assign(state=("S" + data.state.astype(str)).mask(data.index % 50 == 0)),
        counties(2, (2004, *[np.nan] * 47)),
        counties(2, (2004, 2002, 2006, 2003, np.nan), states=5),
    ):
        with pytest.raises(ek.EconkitError, match=r"ek.cluster\('state'\).*ek.cluster\('unit'\)"):
            study(held)


def test_other_columns_are_not_taken_for_such_groups():
    data = draw(8)
    others = data.assign(
        cohort=data.start.fillna(0),
        exposure=2008 - data.start,
        wave="from " + data.start.astype(str),
        ever=data.start.notna(),
        since=data.year - data.start,
        region=data.unit // 10,
        name=data.unit.astype(str),
        area=data.unit.replace(4, 0),  # one tie, by luck
        cells=[[]] * len(data),
    )
    assert study(others).bse.equals(study(data, vcov=ek.cluster("unit")).bse)


def test_rows_without_a_cluster_are_dropped():
    data = counties(3)
    gaps = study(data.assign(state=data.state.mask(data.state == 5)), vcov=BY_STATE)
    assert_allclose(gaps.bse, study(data[data.state != 5], vcov=BY_STATE).bse)


def test_event_times_show_a_true_minus_and_are_still_named_with_a_hyphen():
    fit = study(draw(0))
    for table in fit.summary(), ek.compare([fit]), ek.compare([fit], terms=["event[-2]"]):
        assert "event = −2" in str(table)
        assert "event = $-$2" in table.to_latex()
    assert "Before" in str(fit.summary(labels={"event[-2]": "Before"}))
    assert fit.test("event[−2] = 0").statistic == pytest.approx(fit.tvalues["event[-2]"])
    for typed in "event = -2", "event = −2", "event[−2]":
        with pytest.raises(KeyError, match=r"'event\[-2\]'"):
            fit.params[typed]
