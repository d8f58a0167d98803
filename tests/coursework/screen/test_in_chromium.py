"""The real command, in a real browser."""

import json
import signal
import sqlite3
import subprocess
import sys
from base64 import b64encode
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from threading import Thread
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest
import statsmodels.api as sm
from playwright.sync_api import expect, sync_playwright

from econkit import markup
from tests.coursework.office import Office
from tests.coursework.screen.conftest import ITEMS, set_rubric
from tests.coursework.window import Window
from tools.browser import CHROMIUM, LAPTOP, launch, marking_server

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (9)
    Points Possible,,,,,10.00
"Lee, Ann",71,001,ann,A,
"Chen, Bo",72,002,bo,A,
"Dunn, Cy",73,003,cy,A,
"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright, launch(playwright) as chromium:
        yield chromium


@pytest.fixture
def tabs(browser):
    with browser.new_context(**LAPTOP) as context:
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        yield context
        assert not errors


def visit(tabs, address):
    page = tabs.new_page()
    page.goto(address)
    page.locator("#main h1").first.wait_for()
    return page


def keys(page, *strokes):
    """As fast as a machine can type, without waiting for the page."""
    for stroke in strokes:
        named = stroke in ("Enter", "Escape", "Tab")
        page.keyboard.press(stroke) if named else page.keyboard.type(stroke)


def test_two_markers_take_a_zip_to_an_upload(tmp_path, handout, tabs, warm):
    office = Office(tmp_path, handout)  # these notebooks really run
    set_rubric(office, ITEMS)
    held = office.work("001", r"It falls like $1/\sqrt{T}$.")
    held.write("centre", "import absent_library\ncentre = absent_library.mean(x)")
    files = {"leeann_71_900_quiz.ipynb": held, "chenbo_72_901_quiz.ipynb": office.work("002")}
    office.grade(files | {"dunncy_73_902_quiz.ipynb": office.work("003")}, "class.zip", CANVAS)
    anna = tmp_path / "anna.marks"
    office.run("share", office.marks, anna, "--questions", "why", "--students", "002", "003")

    with marking_server(anna, "--port", "0") as (_, address):
        page = visit(tabs, address)
        keys(page, "n12", "cSay more, from 10 on.", "Escape", "n0uf1", "r1", "n")
        expect(page.locator("h1")).to_have_text("Every answer is marked.")
        page.close()

    with marking_server(office.marks, "--port", "0") as (server, address):
        page = visit(tabs, address)
        keys(page, "n")
        expect(page.locator(".paper math")).to_be_visible()
        expect(page.locator("#reference")).to_contain_text("Averages vary less")
        expect(page.locator(".numbers")).to_contain_text("variance")
        keys(page, "m7", "Enter", "nn")
        expect(page.locator("#message")).to_contain_text("Give 0 to 2")
        keys(page, "Escape", "2i-0.25", "Tab", "No units.", "Enter", "3nn")
        expect(page.locator("#answer")).to_contain_text("No module named 'absent_library'")
        keys(page, "m0.5", "Enter", "bb", "e21", "Enter")
        expect(page.locator(".score input")).to_have_value("0.75")
        office.merge(anna)
        expect(page.locator("#bar")).to_contain_text("3 of 3 marked")
        rows = office.export(CANVAS)
        totals = {row["SIS User ID"]: row["Quiz (9)"] for row in rows if row["SIS User ID"]}
        assert len(totals) == 3, office.said
        assert (totals.pop("001"), sorted(totals.values())) == ("8.25", ["9", "9.5"])
        assert "Say more, from 10 on." in office.page("002")
        assert "Say more, from 10 on." in office.page("003")
        keys(page, "fo")
        page.get_by_role("button", name="Update the sheet").click()
        expect(page.locator("#message")).to_contain_text("updated")
        assert office.rows()["001"]["total"] == "9.5"
        keys(page, "b0")
        expect(page.locator(".score input")).to_have_value("0")
        server.send_signal(signal.SIGINT)
        assert server.wait() == 0
    assert office.rows()["001"]["total"] == "7.5"


def test_nothing_is_lost_to_a_closed_tab_a_failing_disk_or_a_killed_server(graded, tabs):
    def comments():
        desk = Window(graded.marks).desk
        return sorted(entry.parts["why"].comment for entry in desk.scripts)

    with marking_server(graded.marks, "--port", "0") as (server, address):
        page, other = visit(tabs, address), visit(tabs, address)
        keys(page, "n1c")
        expect(page.locator("textarea")).to_be_focused()
        keys(page, "Half a sen")
        page.close()
        expect(other.locator("#main")).to_contain_text("1 of 3 marked")
        keys(other, "n")
        expect(other.locator("#reuse")).to_contain_text("Half a sen")

        with closing(sqlite3.connect(graded.marks / "state/ledger.sqlite3")) as ledger:
            ledger.execute(
                "CREATE TRIGGER full BEFORE INSERT ON changes "
                "BEGIN SELECT RAISE(ABORT, 'the disk is full'); END"
            )
            keys(other, "2")
            expect(other.locator("#message")).to_contain_text("the disk is full")
            expect(other.locator("#status")).to_have_text("Not saved")
            expect(other.locator('[aria-checked="true"]')).to_have_count(0)
            ledger.execute("DROP TRIGGER full")
        expect(other.locator(".score input")).to_have_value("1.5")

        server.kill()
        server.wait()
        other.locator("textarea").fill("Typed into the void.")
        expect(other.locator("#status")).to_have_text("Not saved")
        other.close()

    with marking_server(graded.marks) as (_, again):
        assert urlsplit(again).port == urlsplit(address).port
        visit(tabs, again)
    assert comments() == ["", "Half a sen", "Typed into the void."]
    assert sorted(row["why"] for row in graded.merge().values()) == ["", "0.5", "1.5"]


@pytest.fixture
def bystander():
    """A server of our own that stands for the outside world, and the paths asked of it."""
    asked = []

    class Listener(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Listener) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_what_students_wrote_stays_content(office, tabs, bystander):
    outside, asked = bystander
    run = "document.title='ran'"
    svg = f"""<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" onload="{run}">
<script>{run}</script><image href="{outside}/svg" width="9" height="9"/></svg>"""
    answer = f"""\
<script>{run}</script><img src=x onerror="{run}"><img src="{outside}/img">{svg}
<style>#panel {{ display: none }} @import "{outside}/css";</style>
<link rel=stylesheet href="{outside}/link"><iframe src="{outside}/frame"></iframe>
<meta http-equiv=refresh content="0;{outside}/meta"><base href="{outside}/">
<div id="marks" class="item" data-key="n" data-do="set" data-value="2"
style="position:fixed;inset:0;
z-index:9;background:url({outside}/bg);margin:-900px;padding:3000px;border:900px solid red">x</div>
<form><button data-key="0" data-do="set" data-value="2">Next unmarked</button></form>
</div></article></main><div id="status">Fake</div>

[link]({outside}/link) [js](javascript:{run}) ![](attachment:a.svg) $\\href{{{outside}}}{{x}}$

{">" * 3000} deep {"<b>" * 3000}"""
    work = office.work("001", answer)
    picture = {"image/svg+xml": b64encode(svg.encode()).decode()}
    work.cells[work.place("why")]["attachments"] = {"a.svg": picture}
    office.grade({"<img src=x onerror=alert(1)>.ipynb": work})
    with marking_server(office.marks, "--port", "0") as (_, address):
        requests = []
        tabs.on("request", lambda request: requests.append(request.url))
        page = visit(tabs, address)
        for view, title in [("n", "Whole notebook"), ("w", "Only the answer")]:
            keys(page, view)
            expect(page.locator("#answer .heading")).to_contain_text(title)
            assert page.locator("#marks").count() == page.locator("#status").count() == 1
            assert not page.locator(".paper :is([id], [data-key], button, form)").count()
            page.locator(".paper a").first.dispatch_event("click")
            page.get_by_role("button", name="Zero").click()  # refused if anything covers it
            expect(page.locator(".score input")).to_have_value("0")
        assert page.locator('.paper img[src^="data:image/svg"]').count()
        keys(page, "h")
        page.get_by_role("button", name="File").click()
        expect(page.locator("#answer > .heading")).to_contain_text("<img src=x")
        assert page.title().startswith("Marking")
    assert not asked
    assert {urlsplit(url).netloc for url in requests} == {urlsplit(address).netloc}


def test_the_server_is_closed_whatever_the_users_jupyter_settings_say(graded, tmp_path):
    opened = {"ip": "0.0.0.0", "token": "", "disable_check_xsrf": True, "allow_origin": "*"}
    opened["jpserver_extensions"] = {"jupyter_server_terminals": True}
    (settings := tmp_path / "jupyter").mkdir()
    for name in ("jupyter_server_config.json", "jupyter_config.json"):
        config = {"ServerApp": opened, "IdentityProvider": {"token": ""}}
        (settings / name).write_text(json.dumps(config))
    variables = {"JUPYTER_CONFIG_DIR": str(settings), "JUPYTER_TOKEN": "known"}
    with marking_server(graded.marks, "--port", "0", variables=variables) as (server, address):
        listening = {c.laddr.ip for c in psutil.Process(server.pid).net_connections()}
        assert listening == {"127.0.0.1"}
        url = urlsplit(address)

        def ask(path, method="GET", **headers):
            with closing(HTTPConnection(url.netloc)) as connection:
                connection.request(method, path, "{}" if method == "POST" else None, headers)
                return connection.getresponse()

        assert [ask(p).status for p in ("/mark", "/view", "/view?token=known")] == [302, 403, 403]
        for service in ("api/kernels", "api/terminals", "api/contents", "api/sessions", "lab"):
            assert ask(f"/{service}?{url.query}").status == 404
        assert ask(f"/files/pyproject.toml?{url.query}").status == 404
        assert ask(f"/view?{url.query}", Host="elsewhere.invalid").status == 403
        page = ask(f"/mark?{url.query}")
        assert "default-src 'none'; script-src 'self';" in page.headers["Content-Security-Policy"]
        cookies = dict(c.split(";")[0].split("=", 1) for c in page.headers.get_all("Set-Cookie"))
        signed_in = {"Cookie": "; ".join(map("=".join, cookies.items()))}
        assert ask("/view", **signed_in).status == 200
        assert ask("/view", "POST", **signed_in).status == 403
        signed_in["X-XSRFToken"] = cookies["_xsrf"]
        assert ask("/view", "POST", **signed_in).status == 400
        assert ask("/view", "POST", Origin="http://127.0.0.1:1", **signed_in).status in (403, 404)

        command = [sys.executable, "-c", "from econkit.cli import main; exit(main())", "mark"]
        second = subprocess.run(
            [*command, graded.marks, "--port", str(url.port)], capture_output=True, text=True
        )
        assert second.returncode == 1 and f"port {url.port} is not available" in second.stderr


def test_the_page_needs_nothing_that_only_linux_has():
    program = """
import asyncio, os, subprocess, sys
del os.fork
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pty", "termios", "pwd", "grp"]))
import econkit.cli, econkit.coursework.screen.sitting
print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "econkit.coursework.screen.server" in loaded
    assert not [name for name in loaded if name.startswith("econkit.coursework.running")]


@pytest.mark.parametrize("model", ["", "<table></table>"], ids=["alone", "beside a model table"])
def test_a_regression_summary_fits_a_laptop_without_scrolling(tabs, model):
    data = np.random.default_rng(0).normal(size=(50, 4))
    summary = sm.OLS(data[:, 0], sm.add_constant(data[:, 1:])).fit().summary()
    style = markup.STYLE + (files("econkit.coursework.screen") / "static/screen.css").read_text()
    page = tabs.new_page()
    page.set_viewport_size({"width": 1366, "height": 768})
    printed = summary.as_text().partition("Notes:")[0]
    for form in {"text/html": summary._repr_html_()}, {"text/plain": printed}:
        shown = markup.outputs([{"data": form}])
        page.set_content(
            f'<!doctype html><style>{style}</style><main class="marking">'
            f'<aside id="reference"><div class="shown">{model}</div></aside><article id="answer">'
            f'<div class="paper"><div class="shown">{shown}</div></div></article></main>'
        )
        box = page.locator("#answer .shown > *")
        hidden, height = box.evaluate("b => [b.scrollWidth - b.clientWidth, b.scrollHeight]")
        assert hidden == 0 and height < 600, (list(form), hidden, height)
