"""Find an exercise by its label, and check an answer to it."""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from econkit.errors import EconkitError
from econkit.exercises.answer_cells import watch_notebook
from econkit.exercises.feedback import UNATTEMPTED, Feedback
from econkit.exercises.questions import BrokenKey, Number, Question
from econkit.exercises.reading import with_cause

Key = Callable[[], Question]
KEYS: dict[str, Key] = {}
NOTEBOOK = watch_notebook()


def exercise(label: str) -> Callable[[Key], Key]:
    """Register a function that builds the question `label`. It runs when first needed.

    It replaces any earlier exercise with that label, the course's own included.
    """
    name = _load(label, '@exercise("hw.1")')  # so that the course's key cannot come in later

    def register(key: Key) -> Key:
        KEYS[name] = cache(key)
        return key

    return register


def _load(label: str, example: str) -> str:
    """Register the course's exercises of the label's week, and give the label in its one form."""
    if not isinstance(label, str):
        raise EconkitError(f"Give the label first, in quotation marks: {example}.")
    if prefix := re.match(r"\s*([0-9]{1,2}|[A-Za-z]+)\.", label):
        folder = f"econkit.course.{course_folder(prefix[1])}"
        if find_spec(folder) and find_spec(f"{folder}.exercises"):
            import_module(f"{folder}.exercises")
    return label.strip().upper()


def course_folder(prefix: str) -> str:
    """Where the course keeps labels that start so: "week02" for 2, "matrices" for that primer."""
    return f"week{int(prefix):02}" if prefix.isdigit() else prefix.lower()


def find_key(label: str) -> Key:
    name = _load(label, 'ek.check("2.4", answer)')
    if name not in KEYS:
        raise EconkitError(
            f'There is no exercise {label!r}. Use the label in its heading, such as "1.4", '
            "and run the notebook's first code cell, which may import it."
        )
    return KEYS[name]


def find_question(label: str) -> Question:
    """The question with this label: "2.4" is an exercise of week 2, and "2.P1" a prediction."""
    return find_key(label)()


def check(label: str, answer: object) -> Feedback:
    """Feedback on an answer to the exercise `label`. No answer, however odd, makes it raise."""
    key = find_key(label)
    if answer is ...:  # "Run All" on an untouched notebook need not compute any key
        return UNATTEMPTED
    if answer is None and NOTEBOOK.keeps_a_print():
        return Feedback(False, "print shows a value, but does not give it to a name. Leave it out.")
    question = key()
    if not isinstance(question, Question):
        raise EconkitError(f"The key of {label!r} must return a Number, a Choice or a Function.")
    try:
        feedback = question.judge(answer)
        if feedback.correct is False and isinstance(question, Number) and NOTEBOOK.cell:
            return with_cause(feedback, question, answer, NOTEBOOK.cell, NOTEBOOK.names)
        return feedback
    except BrokenKey:
        raise
    except (Exception, SystemExit):  # an object of the student's own can fail in any way
        kind = type(answer).__name__
        return Feedback(False, f"Your answer, of type {kind}, could not be read. Print it to see.")
