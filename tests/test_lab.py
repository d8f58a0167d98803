import json
import os
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import pytest

from econkit import lab
from econkit.cli import main

ECONKIT = [sys.executable, "-c", "from econkit.cli import main; main()"]


def test_a_second_run_adds_what_is_missing_and_keeps_the_rest(tmp_path, capsys):
    folder = tmp_path / "my course" / "économétrie"
    assert main(["lab", str(folder), "--no-launch"]) == 0
    first = folder / lab.START
    other = next(path for path in folder.glob("*.ipynb") if path != first)
    original = other.read_bytes()
    first.write_text("my work")
    other.unlink()

    assert main(["lab", str(folder), "--no-launch"]) == 0
    assert first.read_text() == "my work"
    assert other.read_bytes() == original
    assert "(1 added" in capsys.readouterr().out.splitlines()[-1]


def test_a_file_in_the_folders_place_is_refused_in_one_line(tmp_path, capsys):
    (tmp_path / "notes").write_text("my notes")
    assert main(["lab", str(tmp_path / "notes"), "--no-launch"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("econkit: Cannot write") and "another folder" in line
    assert (tmp_path / "notes").read_text() == "my notes"


def test_no_command_shows_the_usage(capsys):
    with pytest.raises(SystemExit, match="2"):
        main([])
    assert "usage: econkit" in capsys.readouterr().err


def test_the_command_starts_without_the_slow_libraries():
    code = "import sys, econkit.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"jupyterlab", "matplotlib", "nbformat", "pandas"}.isdisjoint(loaded)


def fetch_when_up(server, url):
    # Jupyter prints its link a moment before it listens.
    while server.poll() is None:
        with suppress(URLError), build_opener(ProxyHandler({})).open(url, timeout=60) as reply:
            return json.load(reply)
        time.sleep(0.1)
    pytest.fail("JupyterLab stopped without answering")


@pytest.mark.parametrize(
    ("saved", "opened"), [(None, lab.START), ("week 3 #2.ipynb", "week%203%20%232.ipynb")]
)
def test_jupyterlab_opens_where_the_student_left_off(tmp_path, saved, opened):
    if saved:
        (tmp_path / "workbook").mkdir()
        (tmp_path / "workbook" / saved).write_text('{"cells": []}')
    config = tmp_path / "config"
    config.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as free:
        settings = {"LabApp": {"open_browser": False}, "ServerApp": {"port": free.getsockname()[1]}}
    (config / "jupyter_lab_config.json").write_text(json.dumps(settings))
    private = {"JUPYTER_CONFIG_DIR": str(config), "JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime")}
    with subprocess.Popen(
        [*ECONKIT, "lab"], cwd=tmp_path, env=os.environ | private, stderr=subprocess.PIPE, text=True
    ) as server:
        watchdog = threading.Timer(120, server.kill)
        watchdog.start()
        try:
            links = (re.search(r"(http://127\S+:\d+)(\S+)(\?token=\w+)", x) for x in server.stderr)
            address, page, token = next(filter(None, links)).groups()
            contents = fetch_when_up(server, f"{address}/api/contents{token}")["content"]
        finally:
            watchdog.cancel()
            server.terminate()
            server.communicate()
    assert page == f"/lab/tree/{opened}"
    assert lab.START in [item["name"] for item in contents]
