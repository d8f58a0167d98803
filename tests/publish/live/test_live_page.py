"""An instructor's own explorer and questions in Chromium, opened from the disk with no server."""

import json
import re
import sys

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect, sync_playwright

import econkit as ek
from econkit.exercises import Choice, find_question
from econkit.publish.lesson import Exercise, ExplorerCall, read_lesson
from econkit.publish.live import frames
from econkit.publish.live import page as live
from econkit.publish.live.verdicts import verdict_table
from econkit.snapshots import OURS
from tests.notebooks.course import NOTEBOOKS, read
from tools.browser import CHROMIUM, launch

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

MODULE = """
from econkit.teach import *

@exercise("own.P1")
def guess():
    return Choice("b", {"a": "No: <b>try</b> a width of 0.7.", "b": "Yes."})

@exercise("own.2")
def number():
    return Number(-1250.5, {"You halved it.": -625.25}, "Well done.")

@explorer(
    {"n": Slider("count n", 1, 500, 1), "w": Slider("width", -1.0, 1.0, 0.1),
     "kind": Menu("kind <i>", ["plain", "<fancy>"])},
    [Panel("Lines", "x", (0, 500), ylim=(0, 1))],
)
def lines(axes, seed, n=5, w=0.0, kind="plain"):
    axes[0].text(n, 0.5, f"{seed}|{n}|{w:.1f}|{kind}")
    return Caption(f"{seed}|{n}|{w:.1f}|{kind}")
"""
PREDICTION = "#### Prediction own.P1\n\nWhich?\n\n- **(a)** This $x$.\n- **(b)** That."


def shown(source):
    return new_code_cell(source, outputs=[new_output("display_data", metadata={OURS: True})])


def lesson_of(*cells):
    return read_lesson("own.ipynb", new_notebook(cells=list(cells)))


def explorer_in(lesson, site):
    [block] = (block for block in lesson.blocks if isinstance(block, ExplorerCall))
    return live.write_explorer(site, live.stage(lesson, block))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    (site / "own_lines.py").write_text(MODULE, encoding="utf-8")
    lesson = lesson_of(
        new_code_cell("%matplotlib inline\nimport econkit as ek\nimport own_lines"),
        new_code_cell("start = 30 + 7\nslow = 1 / 0"),
        new_markdown_cell(PREDICTION),
        new_code_cell('prediction = ...\nek.check("own.P1", prediction)'),
        shown("own_lines.lines(n=start, w=-0.3)"),
        new_markdown_cell("**Try this**\n\n1. Set $n$ to 123."),
        new_markdown_cell("#### Exercise own.2\n\nHow much?"),
        new_code_cell('wages = ek.load("wage1")\nx = ...\nek.check("own.2", x)'),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        patch.setattr(frames, "FRAMES", 150)
        patch.setattr(frames, "FILE_BYTES", 500)
        explorer = explorer_in(lesson, site)
        live.write_assets(site / "_static")
        (site / "pages").mkdir()
        for course in ("one", "two"):
            questions = [block for block in lesson.blocks if isinstance(block, Exercise)]
            forms = "".join(live.question_form(lesson, q, course, "own.ipynb") for q in questions)
            (site / "pages" / f"{course}.html").write_text(
                '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=375">'
                '<link rel="stylesheet" href="../_static/live.css">'
                f'<script defer src="../_static/live.js"></script>{explorer}{forms}'
                '<details data-answers="own.P1" open><summary>Answer</summary><p>It is b.</p>'
                f"</details>{live.memory_note(course)}",
                encoding="utf-8",
            )
    del sys.modules["own_lines"]
    return site


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, launch(playwright) as browser:
        yield browser


@pytest.fixture
def visit(browser, site):
    contexts, errors = [], []

    def visit(prepare=lambda page: None, **options):
        contexts.append(browser.new_context(viewport={"width": 375, "height": 700}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        prepare(page)
        page.goto((site / "pages/one.html").as_uri())
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not errors


def expect_frame(page, text):
    expect(page.locator(".econkit-caption")).to_have_text(text)
    expect(page.locator(".marks")).to_have_text(text)


def test_without_javascript_the_opening_frame_and_the_answer_show(visit):
    page = visit(java_script_enabled=False)
    expect_frame(page, "0|37|-0.3|plain")
    expect(page.get_by_role("slider").first).to_be_disabled()
    expect(page.get_by_text("It is b.")).to_be_visible()


def test_controls_work_by_key_and_touch_and_show_their_true_values(visit):
    page = visit(has_touch=True, is_mobile=True)
    count, width = page.get_by_role("slider").all()
    assert "123" in count.get_attribute("data-shown") and "0.7" in width.get_attribute("data-shown")
    count.press("End")
    expect_frame(page, "0|500|-0.3|plain")
    width.tap(position={"x": 2, "y": 20})
    page.get_by_label("kind <i>").select_option(label="<fancy>")
    expect_frame(page, "0|500|-1.0|<fancy>")
    expect(width).to_have_attribute("aria-valuetext", "−1.0")
    for sample in (1, 0):
        page.get_by_role("button", name="New sample").tap()
        expect_frame(page, f"{sample}|500|-1.0|<fancy>")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.get_by_role("button", name="Full screen").tap()
    expect(page.locator(".econkit:fullscreen")).to_be_visible()


def test_a_finger_that_scrolls_from_a_slider_leaves_it_alone(visit):
    page = visit(has_touch=True, is_mobile=True)
    touch = page.context.new_cdp_session(page)
    slider = page.get_by_role("slider").first

    def swipe(across, down):
        box = slider.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for step, kind in enumerate(["touchStart", *["touchMove"] * 4, "touchEnd"]):
            points = [{"x": x + step * across, "y": y + step * down}] * (kind != "touchEnd")
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    swipe(0, 20)
    expect_frame(page, "0|37|-0.3|plain")
    expect(slider).to_have_attribute("aria-valuetext", "37")
    swipe(40, 0)
    expect_frame(page, "0|500|-0.3|plain")


def test_feedback_comes_into_sight_and_a_long_sum_fits_its_box(visit):
    page = visit()
    field = page.get_by_role("textbox")
    field.fill("-1250.5" + " + 0" * 20)
    field.evaluate("field => field.scrollIntoView(false)")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Well done.")).to_be_in_viewport(ratio=0.9)
    assert field.bounding_box()["width"] > 300


def test_a_frame_is_never_in_sight_under_other_settings_however_the_hand_moves(visit):
    wrong = visit().evaluate(
        """async moves => {
            const box = document.querySelector(".econkit"), wrong = []
            const inputs = box.querySelectorAll("input")
            const text = s => box.querySelector(s).textContent
            for (const [which, share, wait] of moves) {
                const input = inputs[+(which > 0.5)]
                input.value = Math.round(share * input.max)
                input.dispatchEvent(new Event("input"))
                for (const look of [0, 1]) {
                    const values = [...box.querySelectorAll("label b")].map(b => b.textContent)
                    const right = `0|${values.join("|").replace("−", "-")}|plain`
                    const seen = [text(".marks"), text(".econkit-caption")]
                    if (box.ariaBusy !== "true" && seen.some(x => x !== right)) wrong.push(seen)
                    await new Promise(done => setTimeout(done, look ? 0 : 40 * wait ** 4))
                }
            }
            while (box.ariaBusy === "true") await new Promise(requestAnimationFrame)
            return wrong
        }""",
        np.random.default_rng(0).random((60, 3)).tolist(),
    )
    assert not wrong


def test_one_file_loads_unasked_and_a_lost_one_is_explained_and_tried_again(visit, site):
    asked = []
    page = visit(lambda page: page.on("request", lambda request: asked.append(request.url)))
    page.wait_for_timeout(200)
    assert sum("/frames/" in url for url in asked) == 1
    away = (site / "frames").rename(site / "away")
    try:
        page.get_by_role("slider").first.press("End")
        expect(page.locator(".econkit-notice")).to_contain_text("has not loaded")
        expect(page.locator(".marks")).to_have_css("opacity", "0")
    finally:
        away.rename(site / "frames")
    page.get_by_role("slider").last.press("End")
    expect_frame(page, "0|500|1.0|plain")
    expect(page.locator(".econkit-notice")).to_be_empty()
    expect(page.locator(".marks")).to_have_css("opacity", "1")


def answer_both(page):
    page.get_by_role("radio").first.check()
    page.get_by_role("button", name="Check").first.click()
    page.get_by_role("textbox").fill("−1 250,5")
    page.keyboard.press("Enter")
    feedback = ["Not yet. No: <b>try</b> a width of 0.7.", "Correct. Well done."]
    expect(page.locator(".econkit-verdict")).to_have_text(feedback)
    return feedback


def test_answers_are_remembered_for_their_own_course_until_they_are_cleared(visit):
    page = visit()
    verdicts, answer = page.locator(".econkit-verdict"), page.get_by_text("It is b.")
    expect(answer).to_be_hidden()
    expect(page.locator("form").last).to_contain_text('ek.load("wage1")')
    expect(page.get_by_role("link", name="the notebook")).to_be_visible()
    feedback = answer_both(page)
    page.goto(page.url.replace("one.html", "two.html"))
    expect(verdicts).to_have_text(["", ""])
    answer_both(page)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear all").click()
    page.reload()
    expect(verdicts).to_have_text(["", ""])
    page.goto(page.url.replace("two.html", "one.html"))
    expect(verdicts).to_have_text(feedback)
    expect(answer).to_be_visible()
    page.get_by_role("button", name="Clear", exact=True).first.click()
    page.reload()
    expect(verdicts).to_have_text(["", feedback[1]])
    page.get_by_role("button", name="Show it anyway").click()
    expect(answer).to_be_visible()


def test_questions_work_where_storage_is_blocked(visit):
    block = "Object.defineProperty(window, 'localStorage', {get() { throw new Error() }})"
    page = visit(lambda page: page.add_init_script(block))
    answer_both(page)
    expect(page.locator(".econkit-memory")).to_contain_text("allows no storage")


@pytest.fixture(scope="module")
def script(browser):
    """Calls a function of numbers.js or questions.js for each list of arguments."""
    files = (live.HERE / name for name in ("numbers.js", "questions.js"))
    source = "\n".join(file.read_text(encoding="utf-8") for file in files)
    page, source = browser.new_page(), re.sub(r"(?m)^(import .*|export )", "", source)
    attempt = "args => { try { return NAME(...args) } catch (error) { return error.message } }"
    return lambda name, calls: page.evaluate(
        f"calls => {{ {source}; return JSON.parse(calls).map({attempt.replace('NAME', name)}) }}",
        json.dumps(calls),
    )


def test_numbers_are_read_as_people_type_them_or_refused_clearly(script):
    clear = {
        "0,838": 0.838, "−1,5": -1.5, "– 2": -2, " +.5 ": 0.5, "5.": 5, "1.557": 1.557,
        "-2 / 3": -2 / 3, "1,5/2": 0.75, "½": 0.5, "25 558": 25558, "25\u202f558,5": 25558.5,
        "1,234.5": 1234.5, "1.234,5": 1234.5, "1,234,567": 1234567, "1’764": 1764,
        "1e-3": 0.001, "１２": 12, "1234,567": 1234.567,
    }  # fmt: skip
    assert script("readNumber", [[text] for text in clear]) == list(clear.values())
    unclear = ["1 1/2", "1½", "1,2,3", "1.2.3", "1 2", "--1", "x", "-", "2x", "Infinity", "5%%",
               "1.234.5", "2*", ")1(", "()", "2 (3)", "2e", "log10(2)", "sqrt 2", "0·5",
               "5%*2", "%", "constructor(1)", "3₂"]  # fmt: skip
    for message in script("readNumber", [[text] for text in unclear]):
        assert message.startswith("Type one number")
    advice = {
        "(1": "brackets do not", "1)": "brackets do not", "7 cents": "number alone",
        "-4pp": "number alone", "2 million": "number alone", "5 per cent": "% sign",
        "1/2(3)": "two ways", "e^2(3)": "two ways", "1/2π": "two ways",
    }  # fmt: skip
    for text, words in advice.items():
        assert words in script("readNumber", [[text]])[0]
    comma, percent = script("readNumber", [["1,557"], ["5,57 %"]])
    assert "1.557 or 1557" in comma
    assert re.findall(r"\d[\d.]*", percent) == ["5.57", "0.0557"]


def test_arithmetic_is_worked_out_as_python_does_it(script):
    typed = {
        "3/8": 0.375, "0.54*4": 2.16, "0,54 × 4": 2.16, "Sqrt(2)/2": 0.5**0.5, "√2/2": 0.5**0.5,
        "3^4": 81, "3²": 9, "10⁻²": 0.01, "2/½": 4, "-2^2": -4, "2^3^2": 512, "1 – 2": -1,
        "100*(exp(0,1) - 1)": 100 * np.expm1(0.1), "ln(e^2)": 2, "log(2)": np.log(2),
        "1 000,5 + 1e-3": 1000.501, "2*pi": 2 * np.pi, "2pi": 2 * np.pi, "1-2(3)(4)": -23,
        "100(e^(4×0,1)−1)": 100 * np.expm1(0.4), "10e^0.5": 10 * np.exp(0.5), "3√4/2": 3,
        "2(3)^2": 18, "4 x 9.5": 38, "2exp(0)": 2, "-$0.07": -0.07, "8,5 €": 8.5, "≈ 44.5": 44.5,
    }  # fmt: skip
    rng = np.random.default_rng(0)

    def expression(depth):
        if not depth:
            return f"{rng.uniform(-9, 9):.2f}"
        text = expression(depth - 1) + rng.choice(["+", " - ", "*", "/"]) + expression(depth - 1)
        return rng.choice(["{}", "({})", "({})**2"]).format(text)

    typed |= {text: eval(text) for text in map(expression, rng.integers(1, 4, 200))}
    assert script("readNumber", [[text] for text in typed]) == pytest.approx([*typed.values()])
    for message in script("readNumber", [["1/0"], ["sqrt(-1)"], ["log(0)"], ["1e999"]]):
        assert message.startswith("That has no value")
    assert "1.557 or 1557" in script("readNumber", [["2*1,557"]])[0]


def test_the_page_says_what_check_says_for_every_question_of_the_course(script):
    rng, count, calls, expected = np.random.default_rng(0), 0, [], {}
    lessons = [read_lesson(path.name, read(path)) for path in NOTEBOOKS]
    for block in (b for lesson in lessons for b in lesson.blocks if isinstance(b, Exercise)):
        question = find_question(block.label)
        if not (table := verdict_table(question)):
            continue
        if isinstance(question, Choice):
            assert list(block.options) == list(table["said"]), block.label
            typed = answers = list(block.options)
        else:
            key = float(np.squeeze(question.value))
            named = [key, key, -key, 100 * key, key / 100, *table["edges"]]
            named += [float(np.squeeze(x)) for x in question.mistakes.values() if np.size(x) == 1]
            near = rng.choice(named, 30) * (1 + rng.normal(size=30) / 10 ** rng.uniform(0, 5, 30))
            typed = [f"{x:.{rng.integers(1, 10)}g}" for x in [*near, *rng.choice(named, 10)]]
            typed += ["0", f"{key:.3g}", *(f"{key:.{digits}f}" for digits in range(3))]
            answers, count = list(map(float, typed)), count + 1
        calls.append([table, typed])
        expected[block.label] = [ek.check(block.label, x)._repr_html_() for x in answers]
    said = script("((table, all) => all.map(x => lookUp(table, x)))", calls)
    assert dict(zip(expected, said, strict=True)) == expected
    assert count > 130


def test_an_explorer_that_cannot_fit_or_that_fails_is_refused_by_name(tmp_path):
    def lesson(count, body):
        names = [f"x{number}" for number in range(count)]
        return lesson_of(
            new_code_cell(
                "from econkit.teach import *\n"
                f"controls = dict.fromkeys({names}, Slider('x', 0, 9, 1))\n"
                "@explorer(controls, [Panel('', '', (0, 1))])\n"
                f"def busy(axes, seed, {', '.join(f'{name}=4' for name in names)}):\n"
                f"    return Caption(str({body}))"
            ),
            shown("busy()"),
        )

    with pytest.raises(ek.EconkitError, match=r"busy needs 118,098 frames.*fewer controls"):
        explorer_in(lesson(10, "1"), tmp_path)
    with pytest.raises(ek.EconkitError, match=r"busy fails at \{'x0': 0\}: ZeroDivisionError"):
        explorer_in(lesson(1, "1 / x0"), tmp_path)
    assert not list(tmp_path.iterdir())
