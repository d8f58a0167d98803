"""The order of a folder's notebooks. Where an instructor has chosen it, a file there lists it."""

from os.path import lexists
from pathlib import Path

ORDER = "contents.txt"


def notebooks_in(folder: Path) -> list[Path]:
    """The listed notebooks, and then any others by name."""
    order = folder / ORDER
    names = order.read_text("utf-8", "replace").splitlines() if order.is_file() else []
    listed = [folder / name for name in names if name.endswith(".ipynb") and lexists(folder / name)]
    return list(dict.fromkeys([*listed, *sorted(folder.glob("[!.]*.ipynb"))]))
