"""The whole trial of Colab's copies, in an environment with Colab's versions: `make colab`.

The argument is that environment's Python. It must not hold econkit yet.
"""

import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from playwright.sync_api import expect, sync_playwright

import econkit as ek
from econkit.coursework.authoring.master import read_master
from econkit.coursework.marks.judging.automatic import score_all
from econkit.coursework.marks.judging.runs import runs_in
from econkit.coursework.notebook import parse, with_id
from econkit.coursework.running.runner import Runner
from econkit.publish.course import Course
from econkit.publish.course_file import read_course
from econkit.publish.repository import write_repository
from tools import browser, colab

MASTERS = Path(__file__).parents[1] / "instructor"
STUDENT = "20270042"
RUN = "code => { const cell = Jupyter.notebook.get_cell(0); cell.set_text(code); cell.execute() }"


def main(python: str, scratch: Path) -> None:
    course = publish(scratch)
    imitate_colab(python, scratch)
    copies = {
        c.name: nbformat.read(scratch / "students/colab" / c.name, 4) for c in course.chapters
    }

    before = installed(python)
    assert not any("econkit" in line for line in before), "econkit is installed already."
    for number, (name, notebook) in enumerate(copies.items()):
        if number:  # one installation is enough
            notebook.cells[1].source = notebook.cells[1].source.replace("%pip", "# %pip")
        run(notebook, scratch)
        print(f"Ran {name}", flush=True)
    after = installed(python)
    assert before <= after, f"The set-up cell changed {before - after}."
    print(f"The set-up cell added {len(after - before)} packages, and changed none.")

    for path in sorted(MASTERS.glob("*.ipynb")):
        try_marking(path, copies[f"coursework/{path.name}"], scratch)
    try_explorers(python, scratch)


def publish(scratch: Path) -> Course:
    folder = scratch / "students"
    course = replace(read_course(), repository=folder.as_uri(), branch="main")
    write_repository(folder, course)
    git = "git", "-c", "user.name=trial", "-c", "user.email=", "-c", "commit.gpgsign=false"
    for command in ["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "Publish"]:
        subprocess.run([*git, *command], cwd=folder, check=True)
    return course


def imitate_colab(python: str, scratch: Path) -> None:
    """From here on, the kernel python3 is Colab's, and has google.colab loaded as Colab's has."""
    colab.write_module(scratch / "modules")
    start = [python, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = {
        "argv": [*start, "--IPKernelApp.exec_lines=import google.colab"],
        "env": {"PYTHONPATH": str(scratch / "modules"), "OPEN_NOTEBOOK": str(scratch / "open")},
        "display_name": "Python 3",
        "language": "python",
    }
    (scratch / "jupyter/kernels/python3").mkdir(parents=True)
    (scratch / "jupyter/kernels/python3/kernel.json").write_text(json.dumps(kernel))
    folders = "JUPYTER_PATH", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    os.environ |= dict.fromkeys(folders, str(scratch / "jupyter"))


def installed(python: str) -> set[str]:
    listed = subprocess.check_output([python, "-I", "-m", "pip", "freeze", "--all"], text=True)
    return set(listed.splitlines())


def run(notebook: nbformat.NotebookNode, scratch: Path) -> nbformat.NotebookNode:
    """Run all, in an empty folder. An error or a warning in any cell fails."""
    (scratch / "open").write_text(json.dumps(colab.as_saved(notebook)))
    with TemporaryDirectory() as empty:
        client = NotebookClient(notebook, timeout=600, force_raise_errors=True)
        client.execute(cwd=empty)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    warnings = [output.text for output in outputs if output.get("name") == "stderr"]
    assert not warnings, warnings
    return notebook


def try_marking(path: Path, notebook: nbformat.NotebookNode, scratch: Path) -> None:
    master = read_master(path)
    set_up = notebook.cells.pop(1)
    for cell in notebook.cells:
        solved = master.answers.get(cell.id)
        cell.source = solved.source if solved else with_id(cell.source, STUDENT)
    clean = json.loads(json.dumps(notebook))
    notebook.cells.insert(1, set_up)
    said = run(notebook, scratch).cells[-1].outputs[0].text
    assert said.startswith("Every question has an answer") and "Download .ipynb" in said, said

    set_up.source = set_up.source.replace("# %pip", "%pip")
    forms = [clean, *(colab.as_saved(notebook, keep) for keep in ("metadata", "id", "nothing"))]
    handed_in = [(STUDENT, parse(json.dumps(form).encode()).cells) for form in forms]
    with Runner(sandbox=False) as runner, runs_in(scratch / path.stem, runner, 30) as runs:
        scored = list(score_all(master, handed_in, runs, "secret"))
    marks = [[(p.automatic, p.held, p.answer) for p in one.parts.values()] for one in scored]
    assert all(part.automatic != 0 for part in scored[0].parts.values())
    assert marks == [marks[0]] * len(forms), marks
    print(f"{path.name} passes its self-check, and is marked as a clean copy is.", flush=True)


def try_explorers(python: str, scratch: Path) -> None:
    """Move every explorer in the classic notebook, which is ipywidgets 7's own front end."""
    browser.write_notebook(scratch / "trial.ipynb", "")
    options = "--no-browser", "--allow-root", "--ip=127.0.0.1", "--log-level=ERROR"
    server = subprocess.Popen([python, "-m", "notebook", *options], cwd=scratch)
    try:
        while not list(scratch.glob("jupyter/nbserver-*-open.html")):
            assert server.poll() is None, "The notebook server did not start."
            time.sleep(0.1)
        address = json.loads(next(scratch.glob("jupyter/nbserver-*.json")).read_text())
        with sync_playwright() as playwright, browser.launch(playwright) as chromium:
            page = chromium.new_page(**browser.LAPTOP)
            expect.set_options(timeout=60_000)
            # The page first asks for old widgets, and then redraws every output. Wait that out.
            with page.expect_console_message(lambda said: "fallback" in said.text, timeout=120_000):
                page.goto(f"{address['url']}notebooks/trial.ipynb?token={address['token']}")
            page.evaluate(RUN, "import econkit as ek; print('ready')")
            expect(page.locator(".output_stdout")).to_have_text("ready")
            for name in ek.explore.__all__:
                page.evaluate(RUN, f"ek.explore.{name}()")
                explorer, box = getattr(ek.explore, name)(), page.locator(".econkit")
                expect(box.locator("p")).to_have_text(explorer.text)
                move(box, explorer)
                expect(box.locator("p")).to_have_text(explorer.text)
            print(f"All {len(ek.explore.__all__)} explorers follow their controls.")
    finally:
        server.terminate()
        server.wait()


def move(box, explorer) -> None:
    """Step each control once, in the browser and in our own copy of the explorer alike."""
    sliders, menus = (iter(box.locator(kind).all()) for kind in (".widget-slider", "select"))
    for control in explorer.controls.values():
        if hasattr(control, "index"):
            control.index = (control.index + 1) % len(control.options)
            next(menus).select_option(index=control.index)
        else:
            slider = next(sliders)
            readout = slider.locator(".widget-readout")
            before, key = readout.inner_text(), "Right" if control.value == control.min else "Left"
            slider.locator(".ui-slider-handle").press(f"Arrow{key}")
            expect(readout).not_to_have_text(before)
            control.value = float(readout.inner_text().replace("−", "-"))
    if explorer.film.resample:
        explorer.new_sample()
        box.locator("[name=resample]").click()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(str(Path(sys.argv[1]).absolute()), Path(folder))
