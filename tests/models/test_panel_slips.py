"""A beginner's slips with a panel are refused, with advice that works as it is written."""

import numpy as np
import pandas as pd
import pytest

import econkit as ek

MEN = ek.load("wagepan")[["nr", "year", "lwage", "union", "hours", "educ"]]
DATES = pd.to_datetime(MEN.year.astype(str))
STACKED = {
    "as it comes": MEN,
    "indexed": MEN.set_index(["nr", "year"]),
    "another name": MEN.rename(columns={"year": "Fiscal year"}),
    "waves": MEN.assign(wave=MEN.year - 1979).drop(columns="year"),
    "dates": MEN.assign(when=DATES).drop(columns="year"),
    "latest first": MEN[::-1].rename(columns={"year": "Jahr"}).reset_index(drop=True),
    "unbalanced": MEN.sample(frac=0.8, random_state=0).sort_index().reset_index(drop=True),
    "shuffled": MEN.sample(frac=1, random_state=0).reset_index(drop=True),
}


@pytest.mark.parametrize("layout", STACKED)
def test_a_stacked_panel_is_not_a_time_series(layout):
    fit = ek.ols("lwage ~ union", STACKED[layout])
    for call in (lambda: fit.with_vcov(ek.hac(2)), lambda: ek.breusch_godfrey(fit)):
        with pytest.raises(ek.EconkitError, match=r"as in a panel.*entity="):
            call()


def test_months_within_years_are_not_a_panel():
    traffic = ek.load("traffic2")
    wandering = 2000 + np.random.default_rng(0).integers(-9, 9, len(traffic))
    data = traffic.assign(month=traffic.index % 12 + 1, price=wandering, empty=np.nan)
    fits = (ek.ols("prcfat ~ unem", data, ek.hac(4), time=time) for time in (None, "t"))
    assert next(fits).bse["unem"] == pytest.approx(next(fits).bse["unem"])


@pytest.mark.parametrize("estimator", [ek.ols, ek.logit, ek.poisson])
def test_an_entity_alone_does_not_pass_for_fixed_effects(estimator):
    with pytest.raises(ek.EconkitError, match=r"changes nothing.*\| `man id`"):
        estimator("union ~ hours", MEN.rename(columns={"nr": "man id"}), entity="man id")


def test_fractions_are_groups_only_on_request():
    data = MEN.assign(half=MEN.year / 2)
    with pytest.raises(ek.EconkitError, match=r"fractions.*astype"):
        ek.ols("lwage ~ union | nr + half", data)
    by_year = ek.ols("lwage ~ union | year", data).params["union"]
    as_text = ek.ols("lwage ~ union | half", data.astype({"half": str}))
    assert as_text.params["union"] == pytest.approx(by_year)


@pytest.mark.parametrize(
    ("term", "advice"),
    [
        ("L.union", r"lag\(union\)"),
        ("D.union", r"diff\(union\)"),
        ("i.year", r"C\(year\)"),
        ("EntityEffects", r"after a \|"),
    ],
)
def test_other_programs_notation_is_translated(term, advice):
    with pytest.raises(ek.EconkitError, match=advice):
        ek.ols(f"lwage ~ hours + {term}", MEN)


def test_advice_puts_backticks_where_they_belong():
    data = MEN.assign(**{"Member?": MEN.union.map({0: "no", 1: "yes"})})
    with pytest.raises(ek.EconkitError, match=r"I\(`Member\?` == 'yes'\)"):
        ek.logit("`Member?` ~ hours", data)
    with pytest.raises(ek.EconkitError, match=r"I\(`hours worked` > "):
        ek.logit("`hours worked` ~ educ", MEN.rename(columns={"hours": "hours worked"}))
    with pytest.raises(ek.EconkitError, match="only in a formula"):
        ek.ols("lwage ~ hours", data, ek.cluster("`Member?`"))


def test_three_sets_that_repeat_only_together_count_one_too_many():
    rng = np.random.default_rng(0)
    data = MEN.assign(born=rng.integers(1950, 1956, len(MEN)), x=rng.normal(size=len(MEN)))
    data["age"] = data.year - data.born
    dummies = pd.get_dummies(data[["age", "year", "born"]].astype(str), dtype=float)
    fit = ek.ols("lwage ~ x | age + year + born", data)
    assert fit.nobs - fit.df_resid == 1 + np.linalg.matrix_rank(dummies) + 1


@pytest.mark.parametrize("spelt", ["{0} [YR{0}]", "FY{0}", "{0}/{1}"])
def test_years_among_other_text_get_advice_that_works(spelt):
    data = MEN.assign(year=[spelt.format(year, year - 1899) for year in MEN.year])
    with pytest.raises(ek.EconkitError) as refusal:
        ek.ols("lwage ~ lag(union)", data, entity="nr", time="year")
    advice = str(refusal.value).split(" use ")[1].removesuffix(".")
    assert eval(advice, {"data": data}).tolist() == MEN.year.tolist()


@pytest.mark.parametrize("heading", [int, str, "{0} [YR{0}]".format])
def test_years_across_the_columns_are_recognised(heading):
    wide = MEN.pivot(index="nr", columns="year", values="lwage").rename(columns=heading)
    with pytest.raises(ek.EconkitError, match=r"years run across the columns.*melt"):
        ek.ols("lwage ~ year", wide.reset_index())
