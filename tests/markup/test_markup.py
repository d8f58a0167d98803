from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from econkit.markup import code, formula, markdown, outputs

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").rglob("*.ipynb"))
ACTIVE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    '<img src="//example.org/a.png" srcset="//example.org/b.png 2x">',
    "![a](https://example.org/a.png)",
    "[a](javascript:alert(1))",
    '<a href="data:text/html,a#b">a</a>',
    '<a href="file:///a">a</a>',
    '<p style="position:fixed;background:url(//example.org)" id="a" class="toolbar">a</p>',
    "<style>body{display:none}</style>",
    '<iframe src="//example.org"></iframe>',
    "<form><button>a</button></form>",
    "<svg><script>alert(1)</script></svg>",
    "<math><mtext><table><mglyph><style><img src=x onerror=alert(1)>",
    r'<img alt="$\text{" onerror=alert(1) a="}$">',
    r"$\text{<script>alert(1)</script>}$",
    *("$", "$$", "`", "```", "\n\n", "<!--", "</div>", '"', "<", "\ue0000\ue000", "&#xe000;"),
]


def parsed(html):
    return BeautifulSoup(html, "html.parser")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(ACTIVE), min_size=1, max_size=5).map("".join))
def test_nothing_can_act_or_leave_its_box(text):
    shown = outputs([{"data": {"text/html": text}}])
    for html in markdown(text), markdown(text, unabridged=True), shown:
        page = parsed(html)
        assert len(page.contents) == 1
        assert not page.select("script, style, iframe, form, button, svg, [id], .toolbar, [srcset]")
        for element in page.find_all():
            assert not any(name.startswith("on") for name in element.attrs)
            assert element.get("src", "data:image/").startswith("data:image/")
            assert not element.get("href", "").startswith(("javascript:", "data:", "file:"))
            assert "url" not in element.get("style", "")
            assert "position" not in element.get("style", "")


def test_markdown_leaves_a_formula_alone():
    page = parsed(markdown("| a | b |\n|---|---|\n| $E[u_i|x_i] * 2 * 3$ | *c* |"))
    assert [cell.get_text() for cell in page.select("td")] == ["E[ui|xi]∗2∗3", "c"]


@pytest.mark.parametrize(
    "text", ["`$a$`", "```python\nprint('$a$')\n```", r"\$5 or \$6", "$5\n\nor $6", "costs $5"]
)
def test_dollars_that_are_no_formula(text):
    page = parsed(markdown(text))
    assert not page.select("math")
    assert page.get_text().count("$") == text.count("$")


def test_prices_beside_formulas():
    page = parsed(markdown("From $9 per m2 to $135, so $2x$ is $5-$6 if $ y $ is."))
    assert [formula.get_text() for formula in page.select("math")] == ["2x", "y"]
    assert page.get_text().strip() == "From $9 per m2 to $135, so 2x is $5-$6 if y is."


@pytest.mark.parametrize("latex", [r"\nosuch{<b>}", "x^^2", r"\frac{" * 5000])
def test_a_formula_that_cannot_be_typeset_is_shown_as_typed(latex):
    assert parsed(formula(latex)).get_text() == latex


def test_an_environment_needs_no_dollars():
    assert (
        len(parsed(markdown("\\begin{align}\na &= b \\\\\n&= c\n\\end{align}")).select("mtr")) == 2
    )


def test_the_lines_of_a_formula_stay_apart():
    page = parsed(markdown(r"$$a = b \\ c = \pmb{d}$$"))
    assert [line.get_text() for line in page.select("mtr")] == ["a=b", "c=𝒅"]


def test_an_attached_picture_is_held_in_the_page():
    attachments = {"my work.png": {"image/png": "AAAA"}}
    for text in "![a](attachment:my%20work.png)", '<img src="attachment:my work.png">':
        assert parsed(markdown(text, attachments)).img["src"] == "data:image/png;base64,AAAA"


def test_code_keeps_every_character():
    source = 'if a < b:\n    print("</pre> &amp;")  # $x$'
    assert parsed(code(source)).get_text() == source


def test_each_kind_of_output():
    page = parsed(
        outputs(
            [
                {"text": ["\x1b[31m<a>", "\n"]},
                {"data": {"text/plain": "no", "text/html": "<table><tr><td>1</td></tr></table>"}},
                {"data": {"text/plain": "no", "image/svg+xml": "<svg/>"}},
                {"data": {"text/latex": "$x^2$"}},
                {"ename": "KeyError", "evalue": "'wage'"},
            ]
        )
    )
    assert page.get_text().split() == ["<a>", "1", "x2", "KeyError:", "'wage'"]
    assert page.img["src"] == "data:image/svg+xml;base64,PHN2Zy8+"


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_every_formula_of_the_course_is_typeset(path):
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type == "markdown":
            html = markdown(cell.source)
            assert 'class="latex"' not in html
            assert "\\hat" not in html


def test_labelled_arrows_and_scripted_brackets_take_forms_that_chrome_can_draw():
    assert "⟶</mo><mi>d</mi></mover>" in formula(r"a \xrightarrow{d} b")
    assert "<munderover>" in formula(r"a \xrightarrow[n]{d} b")
    assert "<msup><mrow><mi></mi><mo minsize" in formula(r"\Big(x\Big)^2")


SENTENCES = [
    *("if t<critical and p>0.05 we reject", "a<b", "<my estimate>", "use <style> here"),
    *("a<b and c>d", "x<a or y>b", "<data> is <time>", "<answer>42</answer>", "<script>"),
    *("<? a ?> <!b c>", "b <!-- c", "<textarea>", "<plaintext>", "</p or q>", "1<p<2"),
]
HIDDEN_BY_JUPYTER = ["<!-- why -->", "<style>a</style>", "[a]: yes", "E[y](x)", "```my answer is"]
HIDDEN_BY_JUPYTER += ["2*3*4", "b1*x1 + b2*(x**2) - y**2"]


@pytest.mark.parametrize("text", SENTENCES)
def test_what_is_no_tag_is_text(text):
    for wrapped in f"{text}\n\n*end*", f"<div>\n{text}\n</div>\n\n*end*", f"`{text}` *end*":
        page = parsed(markdown(wrapped))
        assert page.get_text().split() == [*text.split(), "end"]
        assert page.em.get_text() == "end"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(SENTENCES + HIDDEN_BY_JUPYTER), min_size=1, max_size=5))
def test_an_unabridged_text_keeps_every_word(pieces):
    text = "\n\n".join(pieces)
    assert parsed(markdown(text, unabridged=True)).get_text().split() == text.split()


def test_a_per_cent_sign_hides_nothing_of_an_unabridged_formula():
    assert parsed(markdown(r"$p<5% or 1\%$", unabridged=True)).math.get_text() == "p<5%or1%"


@pytest.mark.parametrize("unabridged", [False, True])
def test_real_markup_still_works(unabridged):
    text = (
        "<B>a</B><br>b<sub>1</sub> <font color=red>c</font> <https://example.org> \\<d> [e][1]\n\n"
        "[1]: https://example.org/e\n\n```python\nif a<b: c>d\n```"
    )
    page = parsed(markdown(text, unabridged=unabridged))
    assert [tag.name for tag in page.p.find_all()] == ["b", "br", "sub", "a", "a"]
    assert page.p.get_text() == "ab1 c https://example.org <d> e"
    assert page.pre.get_text() == "if a<b: c>d"


def test_a_picture_that_is_defined_at_the_end_is_shown():
    text = "![][image1]\n\n[image1]: <data:image/png;base64,AAAA>"
    assert parsed(markdown(text, unabridged=True)).img["src"] == "data:image/png;base64,AAAA"


def test_an_authors_comments_and_drawings_are_not_spelt_out():
    text = "a <!-- <b to do --> <svg><circle r='1'/></svg><style>p {}</style> b"
    assert parsed(markdown(text)).get_text().split() == ["a", "b"]
