"""A student's own copy of the notebooks: made once, and corrected while it holds no work."""

import json
import os
import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from importlib import invalidate_caches
from pathlib import Path

from econkit.drafts import replacing
from econkit.errors import EconkitError
from econkit.syllabus import ORDER

PACKAGE = Path(__file__).resolve().parent
RECORD = ".econkit-copies.json"
# Release 0.1.0 kept no record in the student's folder, so this is the one that it would have kept.
FIRST_RECORD = PACKAGE / "copies-0.1.0.json"


@dataclass(frozen=True)
class Digests:
    """Digests of a file: of all its bytes, and of only what is typed in it."""

    saved: str
    typed: str

    @classmethod
    def of(cls, file: Path | bytes) -> "Digests":
        content = file.read_bytes() if isinstance(file, Path) else file
        return cls(sha256(content).hexdigest(), sha256(_typed(content)).hexdigest())


@dataclass
class Update:
    """What became of each file. The `outdated` have a newer version, but hold work.

    The `removed` are notebooks that have left the course, and held no work.
    """

    added: list[str] = field(default_factory=list)
    corrected: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)


def _typed(content: bytes) -> bytes:
    """A notebook's text and code. Running it changes only its outputs, and may add empty cells."""
    try:
        sources = ["".join(cell["source"]) for cell in json.loads(content)["cells"]]
    except (ValueError, LookupError, TypeError):
        return content
    return json.dumps([source for source in sources if source.strip()]).encode()


def shipped_notebooks() -> Path:
    """The notebooks are inside the package in a wheel, and beside it in a checkout."""
    inside = PACKAGE / "notebooks"
    return inside if inside.is_dir() else PACKAGE.parent / "notebooks"


def update(source: Path, folder: Path, chosen: Mapping[str, bytes] | None = None) -> Update:
    """Copy what `folder` lacks, and bring up to date what the student has not typed in.

    If an instructor has `chosen` the files, they take the place of those in `source`.
    """
    if source == folder:  # as on Binder, where students work in the originals
        return Update(unchanged=names_in(source))
    if source in folder.parents:
        raise EconkitError(f"{folder} is among the original notebooks. Choose another folder.")
    copied, outcome = _read_record(folder), Update()
    files = chosen or {name: (source / name).read_bytes() for name in names_in(source)}
    for name, content in files.items():
        path, latest, given = folder / name, Digests.of(content), copied.get(name)
        present = _present(path)
        if not os.path.lexists(path):
            outcome.added.append(name)
        elif latest in (given, present):
            outcome.unchanged.append(name)
            copied[name] = latest
            continue
        elif present and given and present.typed == given.typed:
            outcome.corrected.append(name)
        else:
            only_outputs_differ = given and given.typed == latest.typed
            (outcome.unchanged if only_outputs_differ else outcome.outdated).append(name)
            continue
        _write(path, content)
        copied[name] = latest
    # Data and modules stay, since the student's work may need them.
    for name in names_in(folder) if files else []:
        if name in copied and name not in files and (name.endswith(".ipynb") or name == ORDER):
            present = _present(folder / name)
            if present and present.typed == copied[name].typed:
                (folder / name).unlink()
                outcome.removed.append(name)
    record = {name: asdict(version) for name, version in copied.items()}
    _write(folder / RECORD, json.dumps(record, indent=1).encode())
    return outcome


def _present(path: Path) -> Digests | None:
    return Digests.of(path) if path.is_file() and not path.is_symlink() else None


def fetch_files(folder: str = "") -> None:
    """Bring here the data and modules that lie beside the notebooks of this folder of the course.

    Colab's set-up cell calls this, since Colab opens a notebook alone.
    """
    source = shipped_notebooks() / folder
    for name in names_in(source):
        if not name.endswith(".ipynb") and name != ORDER and not os.path.lexists(name):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, name)
    invalidate_caches()


def last_worked_on(folder: Path) -> str | None:
    """The notebook that the student saved last, leaving aside those that are just as we copied."""
    copied = _read_record(folder)
    names = [name for name in names_in(folder) if name.endswith(".ipynb")]
    for name in sorted(names, key=lambda name: (folder / name).stat().st_mtime, reverse=True):
        if Digests.of(folder / name) != copied.get(name):
            return name
    return None


def names_in(folder: Path) -> list[str]:
    """The files in a folder and its subfolders, but for hidden ones such as checkpoints."""
    names = []
    for parent, folders, files in os.walk(folder):
        folders[:] = filter(_is_shown, folders)
        paths = [Path(parent, file) for file in filter(_is_shown, files)]
        names += [path.relative_to(folder).as_posix() for path in paths if path.is_file()]
    return sorted(names)


def _is_shown(name: str) -> bool:
    return not name.startswith((".", "__"))


def _read_record(folder: Path) -> dict[str, Digests]:
    """The version of each file that was copied into the folder."""

    def read(path: Path) -> dict[str, Digests]:
        return {name: Digests(**fields) for name, fields in json.loads(path.read_bytes()).items()}

    try:
        return read(folder / RECORD)
    except (OSError, ValueError, TypeError, AttributeError):
        return read(FIRST_RECORD)  # safe even if wrong: a copy that matches no record is kept


def _write(path: Path, content: bytes) -> None:
    """Write all or nothing, or the next run would take half a notebook for the student's work."""
    with replacing(path, "Choose another folder, as in: econkit lab my-workbook") as draft:
        draft.write_bytes(content)
