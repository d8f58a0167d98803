"""Make one part of the site in a process of its own, and see which files it depends on."""

import multiprocessing
import os
import pickle
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from pathlib import Path
from typing import Any

from econkit.errors import EconkitError

# These are slow to import, so it is done once, in the process from which the workers are forked.
PRELOADED = [
    "anywidget",
    "bs4",
    "formulaic",
    "matplotlib.figure",
    "mistune",
    "nbformat",
    "pandas",
    "pikepdf",
    "playwright.sync_api",
    "scipy.stats",
]
THREADS = ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"]


def in_fresh_process(
    function: Any, arguments: Sequence[Any], folders: Sequence[Path]
) -> tuple[Any, set[Path]]:
    """The function's result, and every file that it imported or read."""
    for variable in THREADS:  # each core has a worker already
        os.environ.setdefault(variable, "1")
    context: Any = multiprocessing.get_context("spawn")
    if sys.platform == "linux":
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(PRELOADED)
    with ProcessPoolExecutor(1, context) as process:
        try:
            return process.submit(_watched, pickle.dumps((function, arguments)), folders).result()
        except BrokenProcessPool:
            raise EconkitError("Python stopped, perhaps for lack of memory.") from None


def _watched(call: bytes, folders: Sequence[Path]) -> tuple[Any, set[Path]]:
    sys.path += map(str, folders)
    for folder in folders[:1]:
        os.chdir(folder)
    opened = set()

    def hear(event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(details[0], str | Path):
            opened.add(Path(details[0]).absolute())

    sys.addaudithook(hear)
    function, arguments = pickle.loads(call)  # only now, since importing it may read files
    result = function(*arguments)
    modules = [vars(module) for module in list(sys.modules.values()) if hasattr(module, "__dict__")]
    imported = {Path(module["__file__"]) for module in modules if module.get("__file__")}
    files = (path for path in opened | imported if "__pycache__" not in path.parts)
    resolved = cache(Path.resolve)  # thousands of files share a few folders
    return result, {resolved(file.parent) / file.name for file in files}
