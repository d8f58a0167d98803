"""Which of a key's words about mistakes are safe for a student to read."""

import re

import numpy as np

from econkit.coursework.marks.judging.scoring import ROUNDED
from econkit.exercises import Choice, Function, Number, Question
from econkit.exercises.values import as_parts

NUMBER = re.compile(r"(?:\d*\.)?\d+")
NEAR = 0.005


def safe_advice(question: Question) -> list[str]:
    """`question` is on nobody's data, so words that change with the data match none of these."""
    match question:
        case Number():
            key = np.concatenate(
                [part.ravel() for part in as_parts(question.value, question.value)]
            )
            return [ROUNDED, *(text for text in question.mistakes if not _quotes(text, key))]
        case Function():
            return list(question.mistakes)
        case Choice():
            return [text for letter, text in question.feedback.items() if letter != question.value]
    return []


def _quotes(text: str, key: np.ndarray) -> bool:
    """A single digit, as in "T − 1" or "0.05", is taken for part of the explanation."""
    numbers = [
        found for found in NUMBER.findall(text) if len(found.replace(".", "").strip("0")) > 1
    ]
    return any(np.isclose(float(number), abs(key), rtol=NEAR, atol=0).any() for number in numbers)
