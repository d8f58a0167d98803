"""A small course is published once, read in Chromium, and then changed and published again."""

import re
import shutil
import subprocess
from contextlib import redirect_stdout
from io import StringIO
from urllib.parse import urljoin

import nbformat
import pikepdf
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import econkit
from econkit.cli import main
from econkit.publish.pdf import making
from tests.publish.chosen import ADDRESS, NO_EXTRAS
from tools.browser import CHROMIUM, launch
from tools.website import broken_links, served

TITLE = "Means & <b>more</b>"
COURSE = f'title = "{TITLE}"\nadd = ["homework.py"]\n{ADDRESS}{NO_EXTRAS}'
MODULE = '''
from econkit.teach import *

@exercise("hw.1")
def half():
    return Number(0.5, {"That is its inverse.": 2})

@exercise("hw.P1")
def way():
    return Choice("b", {"a": "Look again.", "b": "It rises."})

@explorer({"b": Slider("slope", 0, 2, 1)}, [Panel("Line", "x", (0, 1), "y", (0, 2))], False)
def slope(axes, seed, b=1):
    """A line."""
    trace(axes[0], [0, 1], [0, b], line(TRUTH))
    return Caption("It rises by {b}.", {})
'''
LONG = " + ".join(rf"\beta_{j} x_{j}" for j in range(10))
WEEK = [
    "# Week 1: Lines\n\n**How steep is it?**"
    " See [the notes](extra/my%20notes.ipynb#2.-Rents:-a-list)"
    ' and [this](00-start-here.ipynb#Notation). <span class="notebook-only">Run it.</span>',
    "!import econkit as ek\nimport homework\n%config InlineBackend.figure_format = 'retina'",
    "## The slope $\\beta$\n\nA **Hill–Dale rule** is heteroskedastic."
    f" A kumquat has $y = {LONG}$.\n\n$$y = {LONG}$$",
    "### Fit and $R^2$\n\nA medlar has $\\frac{a}{b^2}$ of it.",
    "#### Prediction hw.P1\n\nWhich way?\n\n- **(a)** Down.\n- **(b)** Up.",
    '!guess = ...\nek.check("hw.P1", guess)',
    "!homework.slope()",
    "**Try this**\n\n1. Move it.",
    "<details><summary>Answer to hw.P1</summary>\n\nThe answer is **(b)**.\n\nQuince.</details>",
    "#### Exercise hw.1\n\nWhat is a half?",
    '!half = ...\nek.check("hw.1", half)',
    "<details><summary>Hint</summary>\n\nDivide.\n\n</details>",
    "<details><summary>Solution to hw.1</summary>\n\nA persimmon is cut in two.\n\n</details>",
    "!open('litter.txt', 'w').close()\nprint(6 * 7)",
    "!from homework import absent",
]


def write_week(folder, cells):
    """It is saved with no outputs. A cell that starts with ! is code."""
    made = [new_code_cell(c[1:]) if c[0] == "!" else new_markdown_cell(c) for c in cells]
    for place, cell in enumerate(made):
        cell.id = str(place)
    nbformat.write(new_notebook(cells=made), folder / "lines.ipynb")


def write_notes(folder):
    """These follow no convention."""
    folder.mkdir()
    Image.new("RGB", (900, 30)).save(folder / "a map.png")
    warning = new_output("stream", name="stderr", text=f"{folder}/x.py:1: FutureWarning")
    table = new_output("display_data", {"text/html": f"<table><tr>{'<td>wide</td>' * 40}</table>"})
    cells = [
        new_code_cell("show()", outputs=[warning, table]),
        new_markdown_cell("### 2. Rents: a list\n\n<div>![](https://example.org/far.png)"),
        new_markdown_cell("# Again\n\n![map](a%20map.png) [back](../lines.ipynb) [lost](gone.csv)"),
        new_markdown_cell('## The "best" &lt;i id=loose&gt; line'),
        new_markdown_cell("# Again\n\n<script>document.title = 1</script> {{ 1 + 1 }} $\\nosuch$"),
    ]
    nbformat.write(new_notebook(cells=cells), folder / "my notes.ipynb")


def publish(site, weeks='["lines.ipynb", "extra/my notes.ipynb"]'):
    """The parts that were made."""
    course = site.parent / "course.toml"
    course.write_text(f"{COURSE}weeks = {weeks}\n", encoding="utf-8")
    with redirect_stdout(StringIO()) as printed:
        assert main(["publish", str(site), "--course", str(course)]) == 0
    return set(re.findall(r"(?m)^  \d+/\d+ (.*)", printed.getvalue()))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "homework.py").write_text(MODULE)
    write_week(folder, WEEK)
    write_notes(folder / "extra")
    publish(folder / "site")
    return folder / "site"


@pytest.fixture(scope="module")
def visit(site):
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with served(site) as address, sync_playwright() as playwright, launch(playwright) as browser:
        faults = []

        def visit(name, width=1280, **options):
            page = browser.new_page(viewport={"width": width, "height": 700}, **options)
            page.on("pageerror", faults.append)
            page.on("request", lambda r: r.url.startswith(address) or faults.append(r.url))
            page.on("response", lambda r: r.status < 400 or faults.append(r.url))
            page.goto(urljoin(address, name))
            return page

        yield visit
        assert faults == []


def article(path):
    return BeautifulSoup(path.read_bytes(), "html.parser").article


def test_a_tile_shows_only_the_question_that_opens_its_lesson(site):
    front = article(site / "index.html")
    assert "How steep is it?" in front.select_one(".tiles a[href='lines.html']").get_text()
    assert "?" not in front.select_one(".tiles a[href='00-start-here.html']").get_text()


def test_every_link_and_anchor_leads_somewhere(site):
    assert broken_links(site) == []
    links = {a.get_text(): a["href"] for a in article(site / "lines.html").select("a")}
    assert links["the notes"] == "extra/my%20notes.html#2.-Rents:-a-list"
    assert links["Download the notebook"] == "notebooks/lines.ipynb"
    assert links["Open in Colab"].endswith("OWNER/NAME/blob/main/colab/lines.ipynb")
    assert (site / ".nojekyll").exists() and (site / "students/notebooks/lines.ipynb").exists()


def test_the_link_check_finds_faults(tmp_path):
    faults = ["gone.html", "#nowhere", "/index.html"]
    links = "".join(f'<a id="here" href="{link}"></a>' for link in ["#here", *faults])
    (tmp_path / "index.html").write_text(f'{links}<img src="https://example.org/a.png">')
    assert len(broken_links(tmp_path)) == len(faults) + 1


def test_the_book_names_no_folder_of_this_computer(site):
    for path in site.rglob("*"):
        if path.is_file() and path.relative_to(site).parts[0] not in ("students", "notebooks"):
            for folder in str(site.parent), econkit.__path__[0]:
                assert folder.encode() not in path.read_bytes(), path


def test_a_notebook_with_no_outputs_is_run_where_it_does_no_harm(site):
    page = article(site / "lines.html")
    assert page.select_one(".result").get_text().strip() == "42"
    assert not list(site.parent.rglob("litter.txt"))
    assert page.select_one(".error").get_text().endswith("from 'homework' (homework.py)")
    assert not re.search(r"Run it|%config|Your turn|ek\.check", page.get_text())


def test_a_notebook_with_no_conventions_is_shown_as_text(site):
    page = article(site / "extra/my notes.html")
    assert [h.get_text() for h in page.select("h1")] == ["my notes#"]
    assert "{{ 1 + 1 }}" in page.get_text() and r"\nosuch" in page.get_text()
    assert not page.script and not page.i and page.find(id='The-"best"-<i-id=loose>-line')
    assert page.select_one("img[alt=map]")["width"] == "900"


@pytest.mark.parametrize("name", ["index", "lines", "extra/my notes", "00-start-here"])
def test_no_page_is_wider_than_the_window(visit, name):
    with visit(f"{name}.html") as page:
        assert page.title().endswith(TITLE)
        for width in 1280, 340:
            page.set_viewport_size({"width": width, "height": 700})
            assert page.evaluate("document.querySelector('article').scrollWidth") <= width


def test_the_explorer_and_the_question_are_live_in_the_dark(visit):
    with visit("lines.html", 375, color_scheme="dark") as page:
        page.get_by_role("slider").press("ArrowRight")
        expect(page.locator(".econkit-caption")).to_have_text("It rises by 2.")
        page.get_by_placeholder("Your answer").fill("sqrt(16)/2")
        page.keyboard.press("Enter")
        expect(page.locator(".econkit-verdict").last).to_contain_text("That is its inverse.")
        expect(page.locator(".econkit-verdict").last).to_contain_text("That comes to 2.")
        expect(page.locator("body")).to_have_css("background-color", "rgb(19, 20, 22)")
        assert page.evaluate("document.fonts.load('1em \"Book Math\"').then(f => f.length)") == 1


def test_the_search_finds_the_text_but_no_solution(visit):
    with visit("index.html") as page:
        for word, found in ("kumquats", ["Week 1: Lines"]), ("persimmon", []):
            page.get_by_placeholder("Search").fill(word)
            page.keyboard.press("Enter")
            page.wait_for_url(f"**q={word}*")
            expect(page.locator(".search-summary")).to_contain_text(
                re.compile("finished|not match")
            )
            expect(page.locator("ul.search > li > a")).to_have_text(found)


@pytest.mark.parametrize(
    ("words", "place"),
    [
        ("hill dale rule", "lines.html#term-"),
        ("hw.1", "lines.html#card-exercise-hw-1"),
        ("Exercise hw.1", "lines.html#card-exercise-hw-1"),
        ("heteroscedastic", "lines.html"),
    ],
)
def test_the_search_leads_to_a_term_or_a_question(visit, words, place):
    with visit(f"search.html?q={words}") as page:
        expect(page.locator("ul.search > li > a").first).to_have_attribute(
            "href", re.compile(f"^{place}")
        )


def test_a_term_is_listed_once_and_its_link_lands_on_it(visit):
    with visit("search.html?q=hill dale rule") as page:
        expect(page.locator(".search-summary")).to_contain_text("finished")
        expect(page.locator(".context")).to_contain_text(["rule is heteroskedastic"])
        page.locator("ul.search > li > a").click()
        expect(page.locator(":target")).to_have_text("Hill–Dale rule")


def test_a_printed_sentence_wraps(visit):
    with visit("lines.html", 375) as page:
        expect(page.locator("pre.printed", has_text="42")).to_have_css("white-space", "pre-wrap")


def test_a_search_result_keeps_its_formulas_and_shows_no_solution(visit):
    with visit("search.html?q=medlar", 340) as page:
        expect(page.locator(".context")).to_contain_text(re.compile(r"medlar has ab2 of it"))
        expect(page.locator(".context mfrac > msup")).to_have_text("b2")
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
    with visit("search.html?q=Fit and R") as page:
        expect(page.locator("ul.search > li > a")).to_contain_text(["Fit and R²"])
    with visit("search.html?q=Exercise hw.1") as page:
        expect(page.locator(".context").first).to_contain_text("What is a half?")
        expect(page.locator("ul.search")).not_to_contain_text("persimmon")


def test_on_a_phone_the_contents_close_and_the_sliders_stay_in_sight(visit):
    with visit("lines.html", 375) as page:
        page.locator(".toc-header-icon").click()
        page.locator(".toc-tree").get_by_text("The slope").click()
        expect(page.locator(".toc-drawer")).to_be_hidden()
        page.add_style_tag(content=".econkit-plot { height: 900px }")
        page.locator(".econkit-caption").scroll_into_view_if_needed()
        expect(page.get_by_role("slider")).to_be_in_viewport()


def test_a_narrow_window_has_a_menu_that_the_keyboard_opens(visit):
    with visit("index.html", 375) as page:
        link = page.locator(".sidebar-tree").get_by_text("Week 1: Lines")
        expect(link).to_be_hidden()
        page.keyboard.press("Tab")
        page.keyboard.press("Space")
        expect(link).to_be_in_viewport()
        for _ in range(12):
            if page.evaluate("document.activeElement.textContent") != "Week 1: Lines":
                page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        page.wait_for_url("**/lines.html")


def printed(path):
    """The text of each page."""
    if not (CHROMIUM and shutil.which("pdftotext")):
        pytest.skip("needs Chromium and pdftotext")
    text = subprocess.check_output(["pdftotext", "-layout", path, "-"], encoding="utf-8")
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


@pytest.mark.parametrize("name", ["pdf/lines.pdf", "course.pdf"])
def test_a_pdf_has_its_solutions_at_the_back_with_page_numbers_both_ways(site, name):
    pages = printed(site / name)
    [asked] = [n for n, page in enumerate(pages, 1) if "What is a half?" in page]
    [solved] = [n for n, page in enumerate(pages, 1) if "persimmon" in page]
    assert asked < solved and "Quince" in pages[solved - 1]
    assert f"Hint and solution on page {solved}" in pages[asked - 1]
    assert f"Exercise hw.1 Asked on page {asked}" in pages[solved - 1]
    assert pages[asked - 1].endswith(f" {asked}")
    assert all(f"It rises by {slope}." in " ".join(pages) for slope in (0, 1, 2))
    assert not re.search(r"half = |guess = |Replace the", " ".join(pages))
    with pikepdf.open(site / name) as pdf:
        for start, end in (asked, solved), (solved, asked):
            targets = [link.Dest[0].objgen for link in pdf.pages[start - 1].Annots]
            assert pdf.pages[end - 1].objgen in targets
        outside = [str(a.A.URI) for page in pdf.pages for a in page.Annots if "/A" in a]
        assert all(link.startswith("https://") for link in outside)
        assert pdf.open_outline().root[-1].title == "Solutions"


def test_the_whole_pdf_lists_its_contents_and_cuts_nothing_off(site):
    pages = printed(site / "course.pdf")
    start = int(re.search(r"Week 1: Lines (\d+)", pages[1])[1])
    assert "How steep is it?" in pages[start - 1]
    assert " ".join(printed(site / "pdf/extra/my notes.pdf")).count("wide") == 40
    assert article(site / "index.html").select_one("a[href='course.pdf']")


def test_the_slides_take_a_poll_then_explore_then_reveal(visit):
    with visit("lines.html", 1024) as page:
        page.get_by_role("link", name="Slides").click()
        slide = page.locator(".slide.current")
        expect(slide).to_contain_text("How steep is it?")
        poll = page.evaluate(
            "[...document.querySelectorAll('.slide')].findIndex(s => s.matches('.poll'))"
        )
        for _ in range(poll):
            page.keyboard.press("Space")
        page.get_by_label("Hands for (a)").fill("3")
        page.get_by_label("One hand more for (b)").click()
        page.keyboard.press("Space")
        page.get_by_role("slider").press("ArrowRight")
        expect(slide).to_contain_text("It rises by 2.")
        assert slide.locator(".econkit-plot").bounding_box()["height"] > 350
        page.keyboard.press("PageDown")
        assert page.url.endswith(f"#{poll + 3}")
        page.reload()
        expect(slide.locator("output")).to_have_text(["75%", "25%"])
        expect(slide.locator(".right")).to_contain_text("Up.")
        assert "persimmon" not in page.content()
        page.keyboard.press("d")
        expect(page.locator("body")).to_have_css("background-color", "rgb(19, 20, 22)")


def test_printed_lines_on_a_slide_shrink_to_stay_whole_unless_they_would_be_too_small(visit):
    show = """text => {
      const printed = document.querySelector(".shown pre.printed")
      printed.textContent = text
      const slides = [...document.querySelectorAll(".slide")]
      location.hash = slides.indexOf(printed.closest(".slide")) + 1
      dispatchEvent(new Event("hashchange"))
      const { lineHeight, fontSize } = getComputedStyle(printed)
      return [Math.round(printed.clientHeight / parseFloat(lineHeight)), parseFloat(fontSize)]
    }"""
    with visit("slides/lines.html", 375) as page:
        short, wide, endless = (page.evaluate(show, "0.25 " * n + "1") for n in (2, 11, 40))
    assert short[0] == wide[0] == 1 < endless[0]
    assert 9 <= wide[1] < short[1] == endless[1]


def test_a_swipe_turns_the_slide(visit):
    with visit("slides/lines.html#2", 375, has_touch=True) as page:
        for event, x in ("touchstart", 300), ("touchend", 100):
            finger = [{"identifier": 0, "clientX": x, "clientY": 200}]
            page.dispatch_event(".current", event, {"touches": finger, "changedTouches": finger})
        assert page.url.endswith("#3")


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_only_what_changed_is_made_again(site, monkeypatch):
    def times():
        return {path: path.stat().st_mtime_ns for path in site.rglob("*") if path.is_file()}

    (site / "CNAME").write_text("mine")
    before = times()
    assert publish(site) == set()
    assert times() == before

    notes = site.parent / "extra/my notes.ipynb"
    notes.write_text(notes.read_text().replace("Rents", "Wages"))
    assert publish(site) == {
        *(f"the {form} of extra/my notes.ipynb" for form in ("page", "PDF", "slides")),
        "the navigation and search",
        "the PDF of the course",
    }

    def no_browser(*arguments):
        raise making.NoBrowser("No browser.")

    monkeypatch.setattr(making, "in_fresh_process", no_browser)

    old_frames = set(site.glob("frames/*"))
    (site.parent / "homework.py").write_text(MODULE.replace("It rises by", "Its slope is"))
    assert "explorer 1 of lines.ipynb" in publish(site, weeks='["lines.ipynb"]')
    assert "Its slope is" in article(site / "lines.html").get_text()
    assert old_frames and not old_frames & set(site.glob("frames/*"))
    assert not list(site.rglob("*my notes*")) and not (site / "extra").exists()
    assert (site / "CNAME").read_text() == "mine"
    assert not (site / "pdf/lines.pdf").exists() and broken_links(site) == []
