"""As much of Colab as can be had without it: its versions, its file format and its module."""

import json
from copy import deepcopy
from pathlib import Path
from typing import Any

VERSIONS = Path(__file__).with_name("colab-versions.txt")
# The parts of google.colab that econkit and anywidget call.
MODULE = {
    "google/colab/__init__.py": "from google.colab import output",
    "google/colab/output.py": """
from types import SimpleNamespace
_widgets = SimpleNamespace(_installed_url=None)
def enable_custom_widget_manager(): _widgets._installed_url = "manager.js"
""",
    "google/colab/_message.py": """
import json, os, pathlib
def blocking_request(request_type, request="", timeout_sec=5):
    return {"ipynb": json.loads(pathlib.Path(os.environ["OPEN_NOTEBOOK"]).read_bytes())}
""",
}


def write_module(folder: Path) -> None:
    for name, source in MODULE.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source)


def as_saved(notebook: dict[str, Any], keep: str = "metadata") -> dict[str, Any]:
    """The notebook in Colab's format. Of each cell it keeps the "metadata", "id" or "nothing"."""
    saved: dict[str, Any] = json.loads(json.dumps(notebook))
    for number, cell in enumerate(saved["cells"]):
        metadata, new_id = deepcopy(cell["metadata"]), f"Xq{number:010}"
        own_id = new_id if keep == "nothing" else metadata.get("id", new_id)
        metadata.pop("tags", None)
        cell.pop("id", None)
        cell["metadata"] = (metadata if keep == "metadata" else {}) | {"id": own_id}
        cell["source"] = "".join(cell["source"]).splitlines(keepends=True)
        if cell["cell_type"] == "code":
            cell["metadata"] |= {"outputId": new_id, "executionInfo": {"status": "ok"}}
    kernel = {"name": "python3", "display_name": "Python 3"}
    saved["metadata"] = (saved["metadata"] if keep == "metadata" else {}) | {
        "colab": {"provenance": []},
        "kernelspec": kernel,
    }
    return saved | {"nbformat": 4, "nbformat_minor": 0}
