"""A question that a person marks must be asked: its empty cell has no variable to go by."""

import re

from econkit.coursework.authoring.keys import Keys
from econkit.coursework.authoring.master import Master
from econkit.coursework.authoring.solutions import outside_solutions
from econkit.coursework.notebook import ID_LINE
from econkit.errors import EconkitError
from econkit.exercises import Written

# A heading such as "## Question 4 (2 points)", a rule, or a comment that Jupyter hides.
ASKS_NOTHING = re.compile(
    r"^#+ *(question|exercise|problem|q)? *[\d.:]* *([(\[][\d.]+ (point|mark)s?[)\]])? *$"
    r"|^[-*_ ]+$|<!--.*?-->",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)


def check_prompts(master: Master, keys: Keys) -> None:
    for name, question in keys.questions.items():
        if isinstance(question, Written) and not _is_asked(master, name):
            raise EconkitError(
                f"The answer {name!r} has no prompt, so students would get a box and no question. "
                "Write the question in a Markdown cell just above its answer cell. That cell must "
                "hold no key or mark scheme, or it is hidden."
            )


def _is_asked(master: Master, name: str) -> bool:
    """In a comment that students get, or in words since the answer before or the ID's cell."""
    answer = master.answers[name]
    texts = re.findall("#(.*)", outside_solutions(answer)) if answer.kind == "code" else []
    cell = master.prompt(name)
    while cell and not (cell.kind == "code" and ID_LINE.search(cell.source)):
        if cell.kind != "code":
            texts.append(cell.source)
        cell = master.prompt(cell.tag)
    return any(ASKS_NOTHING.sub("", text).strip() for text in texts)
