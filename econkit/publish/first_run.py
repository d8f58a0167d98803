"""Run a notebook that was saved with no outputs, so that the book can show them."""

import os
import posixpath
import re
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from econkit.workbook import PACKAGE

CELL_SECONDS = 120
STOPPED = {"ename": "TimeoutError", "evalue": f"Stopped after {CELL_SECONDS} s.", "traceback": []}
FOLDERS = re.compile(r"""(?<![^\s'"(])(?:[A-Za-z]:)?[/\\][^'"()\n]*[/\\]""")  # of an absolute path


def was_never_run(notebook: Any) -> bool:
    cells = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    is_python = notebook.metadata.get("kernelspec", {}).get("language", "python") == "python"
    return is_python and bool(cells) and not any(cell.outputs for cell in cells)


def with_outputs(_: Path, name: str, notebook: Any, files: list[str]) -> Any:
    """`files` are those that students get, of which the working folder has copies."""
    # The kernel may read any of these, and a build goes by what this process has opened.
    copies = [Path(posixpath.relpath(f"/{file}", f"/{name}/..")) for file in files]
    for file in *copies, *PACKAGE.rglob("*.py"):
        file.open().close()
    # With no folders to search, the only kernel is this Python.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    kernel.transport = "ipc" if os.name == "posix" else "tcp"  # a kernel warns of an open port
    NotebookClient(
        notebook,
        kernel,
        allow_errors=True,
        timeout=CELL_SECONDS,
        interrupt_on_timeout=True,
        error_on_timeout=STOPPED,
        record_timing=False,
        store_widget_state=False,
    ).execute(cwd=Path.cwd(), cleanup_kc=True)
    # The result is kept in the site, and warnings and errors name folders of this computer.
    for cell in filter(lambda cell: cell.cell_type == "code", notebook.cells):
        cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        for error in (output for output in cell.outputs if output.output_type == "error"):
            error.update(evalue=FOLDERS.sub("", error.evalue), traceback=[])
    return notebook


def failures(notebook: Any) -> list[str]:
    """The kinds of error that its cells stopped with."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [f"{o.ename}: {o.evalue}" for o in outputs if o.output_type == "error"]
