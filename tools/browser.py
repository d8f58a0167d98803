"""A real Jupyter in a real browser, for the browser tests and the benchmark."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from playwright.sync_api import Browser, Page, Playwright, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
# What a 13-inch laptop leaves for the page once the browser has taken its share.
LAPTOP = {"viewport": {"width": 1280, "height": 680}, "device_scale_factor": 2}
UNUSED_FEATURES = [
    # Each new page would spend a second on its address bar's pop-ups.
    *["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"],
    # This list replaces Playwright's, so it repeats those that would call out to the network.
    *["AimEnabled", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"],
    *["HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "LensOverlay", "PreconnectToSearch"],
]
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    f"--disable-features={','.join(UNUSED_FEATURES)}",
]
# As `econkit lab` starts it.
START = """
from econkit.startup import skip_unused_imports
skip_unused_imports()
from jupyterlab.labapp import main
main()
"""
OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--expose-app-in-browser",
    "--ip=127.0.0.1",
    "--log-level=ERROR",
    "--JupyterNotebookApp.expose_app_in_browser=True",
    "--LabApp.extension_manager=readonly",
]
# Every cell is kept on the page, so that it can be found without scrolling to it.
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@contextmanager
def jupyter_lab(folder: Path) -> Iterator[dict[str, str]]:
    """Serve `folder` on a free local port, with none of the user's own settings."""
    with TemporaryDirectory() as scratch:
        home = Path(scratch)
        for name, values in SETTINGS.items():
            file = home / f"lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values))
        folders = dict.fromkeys(
            ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"], scratch
        )
        server = subprocess.Popen(
            [sys.executable, "-c", START, *OPTIONS],
            cwd=folder,
            env=os.environ | folders,
        )
        try:
            while not list(home.glob("jpserver-*-open.html")):
                if server.poll() is not None:
                    raise RuntimeError("JupyterLab did not start.")
                time.sleep(0.1)
            yield json.loads(next(home.glob("jpserver-*.json")).read_text())
        finally:
            server.terminate()
            server.wait()


@contextmanager
def marking_server(
    path: Path, *options: str, variables: dict[str, str] | None = None
) -> Iterator[tuple[subprocess.Popen[str], str]]:
    """`econkit mark` on a folder or share, and the address that it prints."""
    command = [Path(sys.executable).with_name("econkit"), "mark", path, "--no-browser", *options]
    environment = os.environ | (variables or {})
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            yield server, next(line for line in server.stdout if "?token=" in line).split()[-1]
        finally:
            server.kill()


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


def visit(browser: Browser, server: dict[str, str], path: str = "lab") -> Page:
    """A new page at "lab" for JupyterLab, or at "notebooks/NAME" for Notebook 7."""
    page = browser.new_page(**LAPTOP)
    page.set_default_timeout(120_000)
    page.goto(f"{server['url']}{path}?token={server['token']}")
    page.locator(".jp-Launcher, .jp-Cell").first.wait_for()
    return page


@contextmanager
def lab_page(folder: Path) -> Iterator[Page]:
    """A page of Chromium that shows JupyterLab on `folder`."""
    with jupyter_lab(folder) as server, sync_playwright() as playwright, launch(playwright) as app:
        yield visit(app, server)


def write_notebook(path: Path, *sources: str) -> None:
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, path)


def run_cell(page: Page, source: str, place: int = 0) -> None:
    """Put this code in a cell, and run it."""
    page.evaluate(
        """([source, place]) => {
            const notebook = jupyterapp.shell.currentWidget.content
            notebook.activeCellIndex = place
            notebook.activeCell.model.sharedModel.setSource(source)
        }""",
        [source, place],
    )
    command(page, "notebook:run-cell")


def command(page: Page, name: str, arguments: dict[str, object] | None = None) -> None:
    """Run one of JupyterLab's menu commands, and wait for it to finish."""
    script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
    page.evaluate(script, [name, arguments or {}])


def open_notebook(page: Page, name: str, kernel: bool = True) -> None:
    """Close whatever is open, stop its kernel, and open this notebook, with a kernel or without."""
    page.evaluate(
        """async ([path, kernel]) => {
            for (const widget of [...jupyterapp.shell.widgets("main")]) widget.dispose()
            await jupyterapp.serviceManager.sessions.shutdownAll()
            const how = kernel ? {} : {kernelPreference: {shouldStart: false, canStart: false}}
            const panel = await jupyterapp.commands.execute("docmanager:open", {path, ...how})
            await panel.context.ready
            if (kernel) {
                await panel.sessionContext.ready
                await panel.sessionContext.session.kernel.info
            }
            jupyterapp.shell.activateById(panel.id)
        }""",
        [name, kernel],
    )
    page.locator(".jp-NotebookPanel .jp-Cell").first.wait_for()
