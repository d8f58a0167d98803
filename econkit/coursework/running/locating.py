"""Lead a student's own path to a data file, such as C:/Users/me/lfs.csv, to the one handed out."""

import ast
import builtins
import re
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path, PureWindowsPath

from econkit.coursework.notebook import called

READS = re.compile(r"read\w*|load\w*|open|genfromtxt|ExcelFile")
# A browser saves a second download of lfs.csv as "lfs (1).csv".
SECOND_DOWNLOAD = re.compile(r" ?\(\d+\)(?=\.\w+$)")
LOCATE = "__econkit_locate__"


class Locator(ast.NodeTransformer):
    """Passes the first argument of each call that reads a file through `locate`."""

    def __init__(self, names: Iterable[str]) -> None:
        self._home, self._names = Path.cwd(), list(names)
        setattr(builtins, LOCATE, self.locate)

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        if (
            READS.fullmatch(called(node))
            and node.args
            and not isinstance(node.args[0], ast.Starred)
        ):
            node.args[0] = ast.Call(ast.Name(LOCATE, ast.Load()), [node.args[0]], [])
        return node

    def locate(self, path: object) -> object:
        """The one file whose path ends most like this one. What the notebook saved is its own."""
        if not isinstance(path, str | Path):
            return path
        shared = {name: _shared_ending(str(path), name) for name in self._names}
        best = [name for name, length in shared.items() if 0 < length == max(shared.values())]
        if len(best) != 1 or (
            Path(path).resolve().is_relative_to(self._home) and Path(path).exists()
        ):
            return path
        return str(self._home / best[0])


def _shared_ending(*paths: str) -> int:
    plain = (SECOND_DOWNLOAD.sub("", path).casefold() for path in paths)
    pairs = zip(*(reversed(PureWindowsPath(path).parts) for path in plain), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
