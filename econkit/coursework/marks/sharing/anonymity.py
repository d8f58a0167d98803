"""Take a student's full name and ID out of what a marker reads, wherever they typed them."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from econkit.coursework.intake.platforms import UNNAMED
from econkit.coursework.marks.marking import version
from econkit.coursework.marks.responses import Passage
from econkit.coursework.marks.results import Entry, Part
from econkit.coursework.notebook import with_id

HIDDEN = "[hidden]"
SHORTEST_HIDDEN = 5  # a shorter ID is as likely to be a year or a sample size
BETWEEN_WORDS = r"(?:%20|[\W_]{0,2})"


def hide_name(text: str, entry: Entry) -> str:
    spellings = _spellings(entry.name)
    if len(entry.student_id) >= SHORTEST_HIDDEN:
        spellings.append(re.escape(entry.student_id))
    if spellings:  # but not within a longer word or number
        pattern = rf"(?<![^\W_])(?<!\.)(?:{'|'.join(spellings)})(?![^\W_]|\.\d)"
        text = re.sub(pattern, HIDDEN, text, flags=re.IGNORECASE)
    return with_id(text, HIDDEN)


def _spellings(name: str) -> list[str]:
    """Patterns for a name with its surname first or last, and with its words joined in any way."""
    if len(name) < SHORTEST_HIDDEN or name == UNNAMED:
        return []
    words = re.findall(r"[^\W_]+", name)
    orders = [words[n:] + words[:n] for n in range(len(words))]
    if name.isalpha() and name.islower():  # Canvas's "leeann" does not show where it parts
        orders += [[name[:n], name[n:]] for n in range(2, len(name) - 1)]
        orders += [[name[n:], name[:n]] for n in range(2, len(name) - 1)]
    return [BETWEEN_WORDS.join(order) for order in orders]


def anonymous_part(part: Part, entry: Entry) -> Part:
    """Notes may quote the notebook, or a path on the student's computer. Marks still fit it."""
    texts = ("answer", "message", "held", "check")
    hidden: dict[str, Any] = {name: hide_name(getattr(part, name), entry) for name in texts}
    return replace(part, basis=version(part), **hidden)


def anonymous_passages(passages: list[Passage], entry: Entry) -> list[Passage]:
    return [_passage(passage, entry) for passage in passages]


def _passage(passage: Passage, entry: Entry) -> Passage:
    source = passage.source
    attachments: dict[str, dict[str, str]] = {}
    for name, picture in passage.attachments.items():
        if hide_name(name, entry) != name:  # the picture and its link must change together
            # A link may have any character in its escaped form, such as %20 for a space.
            link = "".join(f"(?>{re.escape(quote(c))}|{re.escape(c)})" for c in name)
            name = f"hidden-{len(attachments)}"
            source = re.sub(f"attachment:{link}", f"attachment:{name}", source)
        attachments[name] = picture
    outputs = [output | {"data": _texts(output["data"], entry)} for output in passage.outputs]
    return Passage(passage.kind, hide_name(source, entry), attachments, outputs)


def _texts(bundle: dict[str, str], entry: Entry) -> dict[str, str]:
    return {
        form: hide_name(content, entry) if form.startswith("text/") else content
        for form, content in bundle.items()
    }
