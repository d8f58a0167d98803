"""A class on a real JupyterHub, on this computer alone. `make hub` installs one and runs this."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

import nbformat
import psutil
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.hub_student import PATIENCE, Kernel, Student
from benchmarks.timing import duration, heading, row
from econkit.publish.course import Course
from econkit.publish.course_file import read_course
from econkit.publish.launch import buttons
from econkit.publish.repository import write_repository
from tools.browser import LAPTOP, command, launch

NAME = "econometrics"
WEEK, DROPPED = "03-sampling-distribution.ipynb", "01-simple-regression.ipynb"
OTHERS = "08-heteroskedasticity.ipynb", "11-panel-data.ipynb"
BLANK, ANSWER = "xtx = ...", "xtx = np.array([[4, 12], [12, 46]])"
CORRECTION = "This paragraph was corrected."
MOVES, PAUSE = 8, 2  # for each student, and the seconds from one to the next
PASSWORD = secrets.token_hex()
STARTING = Lock()  # kernels that start at one instant can be given the same port


def free_addresses(number: int) -> list[str]:
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(number)]
        return [f"http://127.0.0.1:{one.getsockname()[1]}" for one in held]


def publish(top: Path, hub: str, edition: int) -> Course:
    """The second edition drops a week, and changes the others, a module, data and the package."""
    weeks = [DROPPED, WEEK, *OTHERS][edition - 1 :]
    settings = {"repository": f"{hub}/{NAME}", "hub": hub, "weeks": weeks}
    settings["add"] = ["homework.py", "survey.csv"]
    (top / "course.toml").write_text("".join(f"{k} = {v!r}\n" for k, v in settings.items()))
    (top / "homework.py").write_text(f"EDITION = {edition}\n")
    (top / "survey.csv").write_text(f"edition\n{edition}\n")
    course, students = read_course(top / "course.toml"), top / "students"
    shutil.rmtree(students, ignore_errors=True)
    write_repository(students, course)
    with (students / "econkit/__init__.py").open("a") as package:
        package.write(f"EDITION = {edition}\n")
    for name in weeks if edition == 2 else []:
        notebook = nbformat.read(students / "notebooks" / name, 4)
        notebook.cells.insert(1, nbformat.v4.new_markdown_cell(CORRECTION))
        nbformat.write(notebook, students / "notebooks" / name)
    git = "git", f"--git-dir={top / 'remote'}", "--work-tree=.", "-c", "commit.gpgsign=false"
    identity = "-c", "user.name=instructor", "-c", "user.email="
    for step in ("init", "-b", "main"), ("add", "-A"), (*identity, "commit", "-m", "Publish"):
        subprocess.run([*git, *step], cwd=students, check=True, capture_output=True)
    return course


@contextmanager
def jupyterhub(top: Path, hub: str, inner: str, proxy: str) -> Iterator[psutil.Process]:
    """Every student's server runs as the present user, with a home folder of its own."""
    variables = {
        "OPENBLAS_NUM_THREADS": "1",
        # Git reads the repository's address as that of a local folder.
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{(top / 'remote').as_uri()}.insteadOf",
        "GIT_CONFIG_VALUE_0": f"{hub}/{NAME}",
    }
    settings = {
        "JupyterHub": {
            "bind_url": hub,
            "hub_bind_url": inner,
            "authenticator_class": "dummy",
            "spawner_class": "simple",
        },
        "ConfigurableHTTPProxy": {"api_url": proxy},
        "DummyAuthenticator": {"password": PASSWORD, "allow_all": True},
        "SimpleLocalProcessSpawner": {"home_dir_template": f"{top}/homes/{{username}}"},
        "Spawner": {
            "ip": "127.0.0.1",
            "args": [
                "--allow-root",
                "--LabApp.expose_app_in_browser=True",
                "--LabApp.extension_manager=readonly",
            ],
            "environment": variables,
            "http_timeout": PATIENCE,
        },
    }
    (top / "hub.json").write_text(json.dumps(settings))
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    start = sys.executable, "-m", "jupyterhub", "--config=hub.json"
    with (log := top / "hub.log").open("w") as file:
        process = psutil.Popen(start, cwd=top, env=os.environ | path, stdout=file, stderr=file)
    try:
        while "JupyterHub is now running" not in log.read_text():
            assert process.poll() is None, "JupyterHub did not start."
            time.sleep(0.5)
        yield process
    except Exception:
        print(log.read_text()[-4000:], file=sys.stderr)
        raise
    finally:
        for one in [*process.children(recursive=True), process]:
            one.kill()


def processes_of(hub: psutil.Process, student: Student) -> list[psutil.Process]:
    [server] = [p for p in hub.children() if p.environ().get("JUPYTERHUB_USER") == student.name]
    return [server, *server.children(recursive=True)]


def memory(processes: list[psutil.Process]) -> float:
    """In megabytes. A page that several processes share is divided among them."""
    return sum(process.memory_full_info().pss for process in processes) / 1e6


def cpu(hub: psutil.Process) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in [hub, *hub.children(recursive=True)])


def editions(student: Student, name: str) -> str:
    """Those of the package, the instructor's module and the data, as a new kernel finds them."""
    code = "import econkit as ek, homework\n"
    code += "print(ek.EDITION, homework.EDITION, open('survey.csv').read().split()[1], end='')"
    [output] = Kernel(student, f"{NAME}/{name}").run(code)
    return output.get("text", output)


def work(student: Student, name: str) -> Kernel:
    """Type an answer if this is the week, run every cell, and save."""
    notebook = student.read(f"{NAME}/{name}")
    with STARTING:
        kernel = Kernel(student, f"{NAME}/{name}")
    for cell in notebook.cells if name == WEEK else []:
        cell.source = cell.source.replace(BLANK, f"{ANSWER}  # {student.name}")
    kernel.run_all(notebook)
    student.save(f"{NAME}/{name}", notebook)
    return kernel


def slide(kernel: Kernel, delay: float = 0) -> list[float]:
    waits, start = [], time.monotonic() + delay
    for move in range(MOVES):
        time.sleep(max(start + move * PAUSE - time.monotonic(), 0))
        waits.append(kernel.move(explorer=move % 4, steps=3 + move * 3))
    return waits


def ready(page: Page) -> None:
    page.wait_for_function(
        """window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status
            === "idle" """
    )


def show_cell(page: Page, text: str) -> None:
    page.evaluate(
        """async text => {
            const notebook = jupyterapp.shell.currentWidget.content
            const sources = notebook.widgets.map(cell => cell.model.sharedModel.getSource())
            notebook.activeCellIndex = sources.findIndex(source => source.includes(text))
            await notebook.scrollToItem(notebook.activeCellIndex, "start")
        }""",
        text,
    )


def work_in_browser(page: Page, link: str) -> str:
    """This gives the caption at which the explorer was left."""
    page.goto(link)
    page.fill("[name=username]", "browser")
    page.fill("[name=password]", PASSWORD)
    page.click("#login_submit")
    ready(page)
    show_cell(page, "import econkit")
    command(page, "notebook:run-cell")
    show_cell(page, BLANK)
    page.locator(".jp-Cell.jp-mod-active .cm-line", has_text=BLANK).click(click_count=3)
    page.keyboard.insert_text(f"{ANSWER}  # browser\n")
    command(page, "notebook:run-cell")
    show_cell(page, "ek.explore.gauss_markov")
    command(page, "notebook:run-cell")
    caption = page.locator(".econkit-caption")
    opening = caption.filter(has=page.locator("p")).inner_text()
    page.locator(".econkit .noUi-handle").first.press("ArrowLeft")
    expect(caption).not_to_have_text(opening, timeout=1000 * PATIENCE)
    time.sleep(PAUSE)  # the hand rests, and the stored picture is renewed
    ready(page)
    command(page, "docmanager:save")
    return caption.inner_text().strip()


def reopen_in_browser(page: Page, link: str, caption: str) -> None:
    page.goto(link)
    page.get_by_role("link", name="Go on to your workbook").click()
    ready(page)
    show_cell(page, "ek.explore.gauss_markov")
    page.get_by_alt_text(caption).wait_for()
    assert "model not found" not in page.content()
    command(page, "notebook:run-cell")
    page.locator(".econkit .noUi-handle").first.wait_for()


def trial(top: Path, size: int, page: Page) -> None:
    address, *others = free_addresses(3)
    link = buttons(publish(top, address, 1), WEEK)["JupyterHub"]
    names = [f"student{number}" for number in range(size)]
    with jupyterhub(top, address, *others) as hub, ThreadPoolExecutor(size) as pool:

        def everyone(task: Callable[..., Any], *more: Any) -> list[Any]:
            return list(pool.map(task, students, *more))

        def report(label: str, some: list[Student]) -> None:
            row(label, f"{median(memory(processes_of(hub, one)) for one in some):.0f} MB")

        heading(f"{size} students", "Measured")
        before = cpu(hub)
        students = list(pool.map(lambda name: Student(address, name, PASSWORD), names))
        assert all(one.url.endswith(WEEK) for one in everyone(Student.follow, [link] * size))
        row("CPU time to start a server and pull", duration((cpu(hub) - before) / size))
        report("memory for each, with no notebook", students)
        before = cpu(hub)
        kernels = everyone(work, [WEEK] * size)
        row("CPU time to run week 3", duration((cpu(hub) - before) / size))

        before, delays = cpu(hub), [PAUSE * number / size for number in range(size)]
        waits = [wait for some in pool.map(slide, kernels, delays) for wait in some]
        for kernel in kernels:
            kernel.run("")  # the last stored picture is drawn first
        row("CPU time for a move", duration((cpu(hub) - before) / len(waits)))
        slow = quantiles(waits, n=20)[-1]
        row(
            "wait for a frame: median, 95th percentile",
            f"{duration(median(waits))}, {duration(slow)}",
        )
        row("load average meanwhile", f"{os.getloadavg()[0]:.0f}, on {os.cpu_count()} cores")
        report("memory for each, with week 3", students)
        for name in OTHERS:
            list(pool.map(work, students[:2], [name] * 2))
        report("memory for each of two, with weeks 3, 8 and 11", students[:2])
        shared = [hub, *(p for p in hub.children() if "JUPYTERHUB_USER" not in p.environ())]
        row("memory of the hub and its proxy", f"{memory(shared):.0f} MB")
        home = top / "homes" / names[0]
        row("disk for each", f"{sum(p.lstat().st_size for p in home.rglob('*')) / 1e6:.0f} MB")
        assert editions(students[0], "first.ipynb") == "1 1 1"
        caption = work_in_browser(page, link)
        page.goto("about:blank")

        folders = {name: top / "homes" / name / NAME for name in [*names, "browser"]}
        saved = {name: (folder / WEEK).read_text("utf-8") for name, folder in folders.items()}
        publish(top, address, 2)
        assert all("rename yours" in one.text for one in everyone(Student.follow, [link] * size))
        reopen_in_browser(page, link, caption)
        for name, folder in folders.items():
            assert (folder / WEEK).read_text("utf-8") == saved[name]
            assert f"{ANSWER}  # {name}" in saved[name] and "widget-view" not in saved[name]
            assert CORRECTION in (folder / OTHERS[0]).read_text("utf-8")
            assert not (folder / DROPPED).exists()
        assert editions(students[0], "second.ipynb") == "2 2 2"
        students[0].ask("PATCH", f"api/contents/{NAME}/{WEEK}", json={"path": f"{NAME}/mine.ipynb"})
        assert students[0].follow(link).url.endswith(WEEK)
        assert students[0].read(f"{NAME}/{WEEK}").cells[1].source == CORRECTION
        row("saved work that an update left as it was", f"all {len(folders)}, one from Chromium")


def main(size: int = 20) -> None:
    with TemporaryDirectory() as top, sync_playwright() as playwright, launch(playwright) as app:
        page = app.new_page(**LAPTOP)
        page.set_default_timeout(120_000)
        trial(Path(top).resolve(), size, page)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
