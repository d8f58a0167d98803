"""Save a table in the format that the file's name asks for, and never over someone's work."""

from dataclasses import replace
from hashlib import sha256
from importlib import import_module
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from econkit.arguments import require_kind
from econkit.errors import EconkitError
from econkit.results.contents import Cells

# Each writer is imported when it is needed, since Word's and Excel's libraries are slow to load.
WRITERS = {".docx": "word", ".tex": "latex", ".html": "webpage", ".xlsx": "excel"}
COMMENTS = {".tex": b"%% %b\n", ".html": b"<!-- %b -->\n"}


def save(table: Cells, path: str | PathLike[str], overwrite: bool) -> None:
    """Write the whole file, or leave things as they were."""
    require_kind(path, str | PathLike, "save", 'the name of a file, such as "table.docx"')
    file = Path(path).expanduser()
    if (kind := file.suffix.lower()) not in WRITERS:
        raise EconkitError(
            f"Cannot save a table as {file.name!r}. End the name with .docx for Word, .tex for "
            "LaTeX, .html for a web page or .xlsx for Excel."
        )
    content = import_module(f"{__package__}.{WRITERS[kind]}").render(replace(table, name=file.stem))
    if kind not in COMMENTS:
        content = content[:-2]  # a zip file ends with the length of its comment: see `_seal`
    try:
        if not overwrite and file.exists() and not _is_disposable(file.read_bytes(), kind):
            raise EconkitError(
                f"{file} exists, and is not a table as econkit saved it, so it may hold your work. "
                "Choose another name or, to replace it, add overwrite=True."
            )
        target = file.resolve()
        with TemporaryDirectory(dir=target.parent) as scratch:
            (draft := Path(scratch, target.name)).write_bytes(content + _seal(content, kind))
            draft.replace(target)
    except OSError as error:
        raise EconkitError(
            f"Cannot save {file}: {error.strerror}. Check that its folder exists, and close the "
            "file if another program has it open."
        ) from None


def _seal(content: bytes, kind: str) -> bytes:
    """A closing comment with a checksum, which no longer matches once the file is edited."""
    words = b"Saved by econkit, checksum " + sha256(content).hexdigest()[:12].encode()
    return COMMENTS[kind] % words if kind in COMMENTS else len(words).to_bytes(2, "little") + words


def _is_disposable(old: bytes, kind: str) -> bool:
    end = -len(_seal(b"", kind))
    return not old or old[end:] == _seal(old[:end], kind)
