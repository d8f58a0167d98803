"""What `ek.check` would say to every answer that a page can take, as a table to look up."""

from itertools import pairwise
from typing import Any

import numpy as np

from econkit.exercises import Choice, Number, Question
from econkit.exercises.diagnosis import turning_points


def is_one_number(value: Any) -> bool:
    return not isinstance(value, tuple) and np.size(value) == 1


def verdict_table(question: Question) -> dict[str, Any] | None:
    """`said` is feedback as HTML. None for a question that only a notebook can judge."""
    if isinstance(question, Choice):
        return {"said": {x: question.judge(x)._repr_html_() for x in question.feedback}}
    if isinstance(question, Number) and is_one_number(question.value):
        return _number_line(question)
    return None


def _number_line(question: Number) -> dict[str, Any]:
    """The `edges` cut the line. `pieces` has the place in `said` of the feedback below the first
    edge, on it, between it and the next, on that one, and so on.
    """
    key, *mistakes = (
        float(np.asarray(value).item())
        for value in [question.value, *question.mistakes.values()]
        if is_one_number(value)
    )
    # A reader types 9.045, and not the 9.044999999999998 that is computed for that edge.
    points = {float(f"{x:.13g}") for x in turning_points(key, mistakes, question.tolerance)}
    candidates = sorted(filter(np.isfinite, points))
    far = 2 * max(map(abs, candidates)) + 1
    said: dict[str, int] = {}

    def verdict(answer: float) -> int:
        return said.setdefault(question.judge(answer)._repr_html_(), len(said))

    edges, pieces = [], [verdict(-far)]
    for edge, following in pairwise([*candidates, far]):
        on, above = verdict(edge), verdict((edge + following) / 2)
        if not on == above == pieces[-1]:
            edges.append(edge)
            pieces += [on, above]
    return {"edges": edges, "pieces": pieces, "said": list(said)}
