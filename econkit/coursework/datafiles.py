"""The instructor's data files that travel with a problem set.

A file travels if a given cell or an answer cell has its name in quotation marks, other than to
save to it. Hidden cells do not count, so what only the keys read stays behind.
"""

import ast
import re
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import file_digest
from itertools import product
from pathlib import Path, PurePosixPath

from econkit.coursework.limits import DATA, DATA_FILES, MEGABYTE
from econkit.coursework.notebook import Cell, called, statements
from econkit.errors import EconkitError

SAVES = re.compile(
    r"save\w*|ExcelWriter|to_(csv|excel|stata|latex|html|markdown|json|pickle|parquet)"
)
WRITING_MODE = re.compile(r"[wxa][bt+]*")


@dataclass(frozen=True)
class DataFiles:
    """`digests` has each file's path within `folder`, with a digest of its content."""

    folder: Path = Path()
    digests: Mapping[str, str] = field(default_factory=dict)

    def copy_to(self, folder: Path) -> None:
        for name in self.digests:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.folder / name, folder / name)


NO_FILES = DataFiles()


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:16]


def travelling(folder: Path, cells: Iterable[Cell]) -> DataFiles:
    """The files for the `cells` that students get, or answer. Any that may not go is refused."""
    names = named_files(folder, cells)
    for name in names:
        if not is_inside(folder, name):
            raise EconkitError(
                f"The master names the file {name!r}, which students cannot be given by that "
                f"name. Put a copy, and not a link, in {folder} or in a folder inside it, and "
                f'name it from there, as in "{PurePosixPath(name).name}".'
            )
    size = sum((folder / name).stat().st_size for name in names)
    if len(names) > DATA_FILES or size > DATA:
        raise EconkitError(
            f"A problem set may have {DATA_FILES} data files, of {DATA // MEGABYTE} MB in all. "
            f"This one has {len(names)}, of {size / MEGABYTE:.0f} MB. Keep only the rows and "
            "columns that it needs."
        )
    return DataFiles(folder, {name: digest_of(folder / name) for name in names})


def is_inside(folder: Path, name: str) -> bool:
    """Whether the path stays in the folder, with no link or `..` on the way."""
    path = folder / name
    return not Path(name).anchor and not name.startswith("~") and path.resolve() == path


def named_files(folder: Path, cells: Iterable[Cell]) -> list[str]:
    """A file's folders may be quoted apart from it, as in `Path("data") / "lfs.csv"`."""
    code = [node for cell in cells if cell.kind == "code" for node in statements(cell.source)]
    texts, saved = _quoted(code)
    # The text after the braces in f"{DATA}/lfs.csv" starts with a slash.
    pieces = sorted({text.strip("/") for text in texts})
    places = level = [""]
    for _ in range(3):
        deeper = (f"{place}{piece}/" for place, piece in product(level, pieces) if piece != ".")
        level = [place for place in deeper if _is(Path.is_dir, folder, place)]
        places = places + level
    names = set()
    for text in texts - saved:
        choices = [[text], [place + text.lstrip("/") for place in places]]
        found = ([name for name in choice if _is_data(folder, name)] for choice in choices)
        names.update(next(filter(None, found), []))
    return sorted({PurePosixPath(name).as_posix() for name in names})


def _is_data(folder: Path, name: str) -> bool:
    """A notebook is never data: it may be this master, or another."""
    return not name.lower().endswith(".ipynb") and _is(Path.is_file, folder, name)


def _is(kind: Callable[[Path], bool], folder: Path, text: str) -> bool:
    with suppress(OSError, RuntimeError):  # a text may be too long for a path, or be "~ x"
        return kind(folder / Path(text).expanduser())
    return False


def _quoted(code: list[ast.stmt]) -> tuple[set[str], set[str]]:
    """The texts that the code uses, and those of them that name a file which it saves."""
    nodes = [node for statement in code for node in ast.walk(statement)]
    read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    targets = [part for node in nodes for target in _saved_to(node) for part in ast.walk(target)]
    saved_by_name = {part.id for part in targets if isinstance(part, ast.Name)}
    idle: set[ast.AST] = set()
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) if _is_only_a_path(value):
                idle.update([] if name in read else ast.walk(value))
                targets += ast.walk(value) if name in saved_by_name else []
    return _texts(node for node in nodes if node not in idle), _texts(targets)


def _texts(nodes: Iterable[ast.AST]) -> set[str]:
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return {text for text in constants if isinstance(text, str) and text.strip("/")}


def _is_only_a_path(value: ast.expr) -> bool:
    return all(called(node) == "Path" for node in ast.walk(value) if isinstance(node, ast.Call))


def _saved_to(node: ast.AST) -> list[ast.expr]:
    """The part of a call that names the file which it writes."""
    if not isinstance(node, ast.Call):
        return []
    arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
    if called(node) in ("write_text", "write_bytes"):
        return [node.func]
    if called(node) == "open" and any(map(WRITING_MODE.fullmatch, _texts(arguments))):
        return [node.func, *arguments]
    return arguments[:1] if SAVES.fullmatch(called(node)) else []
