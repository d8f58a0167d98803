"""Readers see terms in words, and code must name things that exist."""

import docx
import pytest
from matplotlib.figure import Figure

import econkit as ek

WAGES = ek.load("wage1").rename(columns={"educ": "years (school)"})
FIT = ek.ols("log(wage) ~ `years (school)` + log(`years (school)` + 1) + I(exper**2)", WAGES)
SHORT = ek.ols("wage ~ exper", WAGES)


def test_vif_and_partial_out_show_words_and_keep_names():
    for shown in map(repr, (ek.vif(FIT), ek.partial_out(FIT, "I(exper**2)"))):
        assert "exper²" in shown
        assert shown.count("years (school)") == 2
        assert "I(" not in shown
        assert "`" not in shown
    assert list(ek.vif(FIT).index) == list(FIT.params.index[1:])


@pytest.mark.parametrize("key", ["expr", "I(exper**2)"])
def test_predict_refuses_a_key_that_is_no_column(key):
    with pytest.raises(ek.EconkitError, match="not a column"):
        SHORT.predict({"exper": 10, key: 3})


def test_one_dict_serves_a_shorter_model():
    assert SHORT.predict({"exper": 10, "tenure": 3}).equals(SHORT.predict({"exper": 10}))


def test_every_plot_of_a_fit_takes_labels():
    men = ek.load("wagepan").assign(start=lambda d: 1984 + 9 * (d.nr % 2), wage=lambda d: d.lwage)
    study = ek.event_study("wage", men, entity="nr", time="year", treated_at="start")
    for plot, arguments in [
        (ek.plot.fitted_line, [SHORT]),
        (ek.plot.residuals, [SHORT]),
        (ek.plot.added_variable, [FIT, "I(exper**2)"]),
        (ek.plot.rd, [ek.rd("wage ~ exper", WAGES, cutoff=10, bandwidth=8)]),
        (ek.plot.event_study, [study]),
    ]:
        ax = plot(*arguments, ax=Figure().subplots(), labels={"wage": "Pay"})
        assert "Pay" in ax.get_xlabel() + ax.get_ylabel()


def test_a_sideways_word_table_shrinks_to_stay_on_one_page(tmp_path):
    terms = ["exper", "tenure", "female", "married", "smsa", "south", "west", "trade", "profocc"]
    terms += ["numdep", "services", "clerocc"]
    sizes = []
    for count in (2, 12):
        fit = ek.ols("wage ~ " + " + ".join(terms[:count]), WAGES)
        ek.compare([fit] * 10, digits=3).save(tmp_path / "wide.docx")
        document = docx.Document(tmp_path / "wide.docx")
        assert document.sections[0].page_width > document.sections[0].page_height
        sizes.append(document.tables[0].cell(1, 1).paragraphs[0].runs[0].font.size.pt)
    assert 8 <= sizes[1] < sizes[0]
