"""An option that a call does not take is answered with what to write."""

import inspect
import pickle
import re

import pytest

import econkit as ek
from econkit.keywords import ELSEWHERE, explains_keywords

DATA = ek.Population([1, 2]).sample(30)
FIT = ek.ols("y ~ x1", DATA)
NAMES = "ols iv logit probit poisson tobit random_effects event_study rd adf read compare hac"
CALLS = [getattr(ek, name) for name in NAMES.split()]
CALLS += [ek.simulate, ek.plot.residuals, FIT.summary, FIT.conf_int]
INTERNAL = {"in_words", "joint_test", "widths", "zero_test"}


@pytest.mark.parametrize(
    ("call", "keywords", "words"),
    [
        (ek.ols, "cluster", 'ols has no option cluster=. Write vcov=ek.cluster("region").'),
        (ek.logit, "robust", 'vcov="HC1"'),
        (ek.iv, "cov_type absorb", "y ~ x | firm + year"),
        (ek.ols, "df", "Write data="),
        (ek.ols, "wieghts", "Did you mean 'weights'?"),
        (ek.logit, "aweight", "It takes formula, data, vcov, entity and time."),
        (ek.read, "skiprows", 'rows="4-50"'),
        (FIT.conf_int, "level", "alpha=0.1"),
        (FIT.conf_int, "cluster", "It takes alpha."),
    ],
)
def test_the_advice_suits_the_call(call, keywords, words):
    with pytest.raises(ek.EconkitError, match=re.escape(words)):
        call(**dict.fromkeys(keywords.split()))


def test_every_piece_of_advice_can_be_reached():
    for theirs, ours, advice in ELSEWHERE:
        call = next(call for call in CALLS if ours in inspect.signature(call).parameters)
        for keyword in theirs.split():
            with pytest.raises(TypeError, match=re.escape(advice)):
                call(**{keyword: None})


def test_every_call_with_a_choice_of_options_explains_them():
    owners = [ek, ek.plot, FIT, FIT.summary(), ek.Population([1, 2]), ek.bootstrap(FIT, 9)]
    for owner in owners:
        for name in getattr(owner, "__all__", None) or dir(type(owner)):
            call = inspect.getattr_static(owner, name, None) or getattr(owner, name)
            if inspect.isfunction(call) and name[0] != "_" and name not in INTERNAL:
                options = list(inspect.signature(call).parameters.values())[1:]
                if any(option.default is not option.empty for option in options):
                    with pytest.raises(ek.EconkitError, match="has no option colour="):
                        getattr(owner, name)(colour=1)


def test_another_type_error_is_left_as_it_is():
    with pytest.raises(TypeError, match="has no len") as raised:
        explains_keywords(lambda x: len(x))(x=1)
    assert type(raised.value) is TypeError


def test_an_estimator_keeps_its_signature_help_and_source():
    assert list(inspect.signature(ek.ols).parameters)[:3] == ["formula", "data", "vcov"]
    assert ek.ols.__doc__.startswith("Ordinary least squares")
    assert "def ols(" in inspect.getsource(ek.ols)
    assert pickle.loads(pickle.dumps(ek.ols)) is ek.ols


def test_a_fit_is_not_fitted_again():
    with pytest.raises(ek.EconkitError, match=r"leave out \.fit\(\)"):
        FIT.fit(cov_type="HC1")
