"""Run a notebook that was saved with no outputs, so that the book can show them."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

import econkit

CELL_SECONDS = 120
STOPPED = {"ename": "TimeoutError", "evalue": f"Stopped after {CELL_SECONDS} s.", "traceback": []}


def was_never_run(notebook: Any) -> bool:
    cells = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    is_python = notebook.metadata.get("kernelspec", {}).get("language", "python") == "python"
    return is_python and bool(cells) and not any(cell.outputs for cell in cells)


def with_outputs(_: Path, name: str, notebook: Any, files: dict[str, Path]) -> Any:
    """It runs among copies of the files that students get, so what it writes harms nothing."""
    with TemporaryDirectory() as scratch:
        copy_files(files, Path(scratch))
        for module in Path(econkit.__file__).parent.rglob("*.py"):
            module.open().close()  # the kernel may import any, and a build goes by what is opened
        folder = Path(scratch, name).parent
        folder.mkdir(parents=True, exist_ok=True)
        # With no folders to search, the only kernel is this Python.
        kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        NotebookClient(
            notebook,
            kernel,
            allow_errors=True,
            timeout=CELL_SECONDS,
            interrupt_on_timeout=True,
            error_on_timeout=STOPPED,
            record_timing=False,
            store_widget_state=False,
        ).execute(cwd=folder, cleanup_kc=True)
    # The result is kept in the site, and warnings and tracebacks name folders of this computer.
    for cell in filter(lambda cell: cell.cell_type == "code", notebook.cells):
        cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        for output in cell.outputs:
            output.pop("traceback", None)
    return notebook


def copy_files(files: dict[str, Path], folder: Path) -> None:
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)


def failures(notebook: Any) -> list[str]:
    """The kinds of error that its cells stopped with."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [f"{o.ename}: {o.evalue}" for o in outputs if o.output_type == "error"]
