"""Write a file whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from econkit.errors import EconkitError


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.part")


@contextmanager
def replacing(
    path: Path, advice: str = "If it is open, close it and run this again."
) -> Iterator[Path]:
    """A file to write that then takes the place of `path`, so an interruption leaves no half."""
    draft = draft_of(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise EconkitError(f"Cannot write {path}: {error.strerror}. {advice}") from None
