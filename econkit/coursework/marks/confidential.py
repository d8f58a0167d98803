"""Model answers and each student's key values. They are for markers, and never for feedback."""

from pathlib import Path

from econkit.coursework.marks.responses import Passage, passages_from
from econkit.coursework.marks.results import Entry
from econkit.coursework.marks.shelf import EVERYONE, Shelf

CONFIDENTIAL = Shelf("state/confidential.sqlite3")
OWN_MODEL = "own model"  # in place of a question's name, which never has a space


def read_model_answer(folder: Path, name: str) -> list[Passage]:
    """The master's solution, with its figure or table."""
    return passages_from(CONFIDENTIAL.get(folder, EVERYONE, name))


def read_own_model(folder: Path, entry: Entry, name: str) -> list[Passage]:
    """The master's solution with its table on this student's data, if that was made."""
    return passages_from((CONFIDENTIAL.get(folder, entry.work, OWN_MODEL) or {}).get(name))


def read_key_values(folder: Path, entry: Entry) -> dict[str, str]:
    """The right answer to each question of numbers or choice, on this student's data, as text."""
    return dict(CONFIDENTIAL.get(folder, entry.work, "") or {})
