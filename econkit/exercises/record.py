"""Which exercises are right, wrong and untried, as the saved notebooks record it."""

import json
import re
from dataclasses import dataclass
from html import escape
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import quote

from econkit.colab import on_colab
from econkit.errors import EconkitError
from econkit.exercises.answer_cells import labels_in
from econkit.exercises.feedback import VERDICTS
from econkit.syllabus import notebooks_in

PREDICTION = re.compile(r"\.P\d+$", re.IGNORECASE)
SAVED = "This is what was last saved. Save a notebook to bring its row up to date."
ON_COLAB = (
    "Colab keeps your notebooks in Google Drive. Choose Mount Drive in the Files panel, and run "
    'ek.progress("drive/MyDrive/Colab Notebooks").'
)


@dataclass(frozen=True)
class Week:
    """One notebook. `verdicts` has True, False or None for each exercise, in order."""

    path: Path
    verdicts: dict[str, bool | None]

    def listed(self, verdict: bool | None) -> str:
        """The exercises with this verdict, with neighbours joined, as in "1.1–1.4, 1.7"."""
        runs = [
            list(run) for its, run in groupby(self.verdicts, self.verdicts.get) if its is verdict
        ]
        return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else run[0] for run in runs)


@dataclass(frozen=True, repr=False)
class Progress:
    weeks: list[Week]
    unreadable: list[str]

    def _notes(self) -> str:
        if not self.weeks and not self.unreadable:
            return ON_COLAB
        verdicts = [verdict for week in self.weeks for verdict in week.verdicts.values()]
        damaged = "".join(f" {name} could not be read." for name in self.unreadable)
        return f"{verdicts.count(True)} of {len(verdicts)} right. {SAVED}{damaged}"

    def __repr__(self) -> str:
        headings = {True: "right", False: "wrong", None: "untried"}
        rows = [
            f"{week.path.stem}: "
            + "; ".join(
                f"{word} {week.listed(v)}" for v, word in headings.items() if week.listed(v)
            )
            for week in self.weeks
        ]
        return "\n".join([*rows, self._notes()])

    def _repr_html_(self) -> str:
        def row(tag: str, cells: list[str]) -> str:
            return "".join(f'<{tag} style="text-align:left">{cell}</{tag}>' for cell in cells)

        rows = [row("th", ["Notebook", "Right", "Wrong", "Untried"])]
        for week in self.weeks:
            link = f'<a href="{quote(week.path.as_posix())}">{escape(week.path.stem)}</a>'
            rows.append(row("td", [link, *(escape(week.listed(v)) for v in (True, False, None))]))
        body = "".join(f"<tr>{cells}</tr>" for cells in rows)
        return f'<div class="mathjax_ignore"><table>{body}</table>{escape(self._notes())}</div>'


def progress(folder: str | PathLike[str] = ".") -> Progress:
    """Which exercises are right, wrong and untried in each notebook saved in the folder.

    Predictions are left out, since a wrong one is part of the lesson.
    """
    weeks, unreadable = [], []
    for path in notebooks_in(Path(folder).expanduser()):
        try:
            if verdicts := _verdicts(json.loads(path.read_bytes())["cells"]):
                weeks.append(Week(path, verdicts))
        except (OSError, ValueError, LookupError, TypeError):
            unreadable.append(path.name)
    if not weeks and not unreadable and not on_colab():
        raise EconkitError(
            f"No notebook in {Path(folder).resolve()} has exercises. "
            'Name the folder that holds the weeks, as in ek.progress("workbook").'
        )
    return Progress(weeks, unreadable)


def _verdicts(cells: list[dict[str, Any]]) -> dict[str, bool | None]:
    verdicts: dict[str, bool | None] = {}
    for cell in cells:
        labels = labels_in("".join(cell["source"])) if cell["cell_type"] == "code" else []
        # A cell shows the feedback of its last check.
        if labels and not PREDICTION.search(label := labels[-1]):
            # Of several tries in copied cells, the best counts.
            tries = [verdicts.get(label), *map(_verdict, cell["outputs"])]
            verdicts[label] = max(tries, key=[None, False, True].index)
    return verdicts


def _verdict(output: dict[str, Any]) -> bool | None:
    if output["output_type"] == "error":
        return False
    lines = "".join(output.get("text") or output.get("data", {}).get("text/plain", "")).splitlines()
    said = [v for line in lines for v, (word, _) in VERDICTS.items() if line.startswith(word)]
    return said[-1] if said else None
