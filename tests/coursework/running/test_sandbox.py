"""What a submission can see and use. Each target here is one that the test itself made."""

import os
import site
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from econkit.coursework import limits
from econkit.coursework.running import sandbox
from econkit.coursework.running.capture import decode
from econkit.coursework.running.records import Job, Report, Task
from econkit.coursework.running.runner import CRASHED, Runner
from econkit.errors import EconkitError
from tests.coursework.classroom import needs_sandbox

TRIES = """
import os, socket
def works(action):
    try:
        action()
    except OSError:
        return False
    return True
"""


def job(*sources):
    return Job([Task(source, {"seen": "seen"}) for source in sources], {}, seconds=20)


def seen(runner, expression):
    (outcome,) = runner.run(job(f"{TRIES}\nseen = {expression}")).outcomes
    assert outcome.faults == []
    return decode(outcome.answers["seen"].values[0])


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """A folder of libraries that the sandbox must show, with the instructor's files inside it."""
    folder = tmp_path_factory.mktemp("library")
    (folder / "marks").mkdir()
    for name in ("module.txt", "master.ipynb", "marks/gradebook.csv"):
        (folder / name).write_text("text")
    return folder


@pytest.fixture(scope="module", params=["forked", "one bubblewrap each"])
def runner(request, library):
    with pytest.MonkeyPatch.context() as patch:
        folders = [*site.getsitepackages(), str(library)]
        patch.setattr(site, "getsitepackages", lambda: folders)
        patch.setenv("INSTRUCTORS_VARIABLE", "private")
        with Runner(True, [library / "master.ipynb", library / "marks"]) as runner:
            if request.param != "forked":  # as on systems that forbid namespaces in a sandbox
                runner._python.insert(1, "--disable-userns")
            runner.start()
            assert request.param == "forked" or runner._server is None
            yield runner


@needs_sandbox
def test_a_submission_sees_nothing_of_the_instructors(runner, library, tmp_path):
    (tmp_path / "other.ipynb").write_text("text")
    files = [library / "module.txt", library / "master.ipynb", library / "marks/gradebook.csv"]
    files += [tmp_path / "other.ipynb", Path(__file__)]
    with socket.create_server(("127.0.0.1", 0)) as server:
        checks = {
            "reads": f"[works(lambda: open(f).read()) for f in {[str(f) for f in files]}]",
            "writes": f"works(lambda: open({str(library / 'new')!r}, 'w'))",
            "writes_root": "works(lambda: open('/new', 'w'))",
            "writes_home": "works(lambda: open('left-behind', 'w'))",
            "connects": f"works(lambda: socket.create_connection({server.getsockname()}, 2))",
            "variable": "'INSTRUCTORS_VARIABLE' in os.environ",
            "marker": f"works(lambda: os.kill({os.getpid()}, 0))",
        }
        found = seen(runner, f"dict({', '.join(f'{k}={v}' for k, v in checks.items())})")
    assert found.pop("reads") == [True, False, False, False, False]
    assert found == dict.fromkeys(found, False) | {"writes_home": True}


@needs_sandbox
def test_nothing_passes_from_one_submission_to_the_next(runner):
    files = "['left-behind', '/dev/shm/left-behind']"
    leave = f"[open(f, 'w').close() for f in {files}]\nimport numpy\nnumpy.pi = 3\nseen = 1"
    assert runner.run(job(leave)).outcomes[0].faults == []
    found = seen(runner, f"[*map(os.path.exists, {files}), __import__('numpy').pi == 3]")
    assert found == [False, False, False]


@needs_sandbox
def test_memory_and_disk_are_limited_and_cost_only_their_cell(runner):
    fill = f"for name in 'ab':\n    open(name, 'wb').write(bytes({limits.DISK * 3 // 4}))"
    tidy = "import os\nos.remove('a')\nseen = 1"
    steps = runner.run(job(f"bytearray({limits.PROCESS_MEMORY})", fill, tidy)).outcomes
    assert steps[0].faults[0].text == "it ran out of memory"
    assert "No space left" in steps[1].faults[0].text
    assert steps[2].answers["seen"].values == [1]


@needs_sandbox
def test_processes_are_limited(runner):
    start = "[subprocess.Popen(['sleep', '5']) for _ in range(100)]"
    report = runner.run(job(f"import subprocess, time\n{start}\ntime.sleep(5)"))
    # Linux refuses them, except to root, for whom the watcher ends the run.
    assert "too many processes" in str(report) or "BlockingIOError" in str(report)


@needs_sandbox
@pytest.mark.parametrize("runner", ["forked"], indirect=True)
def test_a_notebook_is_stopped_at_its_time_limit(runner, monkeypatch):
    monkeypatch.setattr(limits, "notebook_seconds", lambda _: 0.5)
    assert limits.TIMED_OUT in runner.run(job("import time\ntime.sleep(10)")).failure


@needs_sandbox
@pytest.mark.parametrize("runner", ["forked"], indirect=True)
def test_an_oversized_report_is_refused(runner, monkeypatch):
    monkeypatch.setattr(limits, "REPORT", 1000)
    assert runner.run(job("seen = 'x' * 2000")) == Report(failure=CRASHED)


def test_without_bubblewrap_marking_refuses_and_says_what_to_do(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(EconkitError, match=r"apt install bubblewrap.*WSL.*--no-sandbox"):
        sandbox.sandboxed_python([])


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")
def test_a_forbidden_bubblewrap_gets_the_remedy_that_the_guide_gives(monkeypatch, tmp_path):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'uid map: Permission denied' >&2\nexit 1")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(EconkitError, match=r"Permission denied.*Ubuntu 24\.04") as refusal:
        sandbox.sandboxed_python([])
    guide = (Path(__file__).parents[3] / "docs/instructors/marking.md").read_text(encoding="utf-8")
    assert str(refusal.value).split("\n\n")[1] in guide


def test_no_sandbox_runs_without_bubblewrap(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with Runner(sandbox=False) as runner:
        runner.start()
        assert seen(runner, "6 * 7") == 42


def test_a_students_imports_leave_out_the_markers_libraries():
    code = "from econkit.coursework import Personal, review; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"nbformat", "nbclient", "openpyxl", "matplotlib"}.isdisjoint(loaded)
