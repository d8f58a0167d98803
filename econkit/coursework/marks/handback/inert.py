"""What people wrote, as the text of a notebook's Markdown cell that can do nothing but be read."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from markupsafe import Markup

from econkit import markup

PLACE = "\ue001"  # a character for private use, which stands on each side of a formula's number
# Jupyter would take these for maths or Markdown. MathJax finds no formula across a tag.
SPELT_OUT = {ord(sign): f"<span>&#{ord(sign)};</span>" for sign in "$\\"}
SPELT_OUT |= {ord(sign): f"&#{ord(sign)};" for sign in "\n\r`@"}
IN_FORMULAS = str.maketrans({"<": r"\lt ", ">": r"\gt ", '"': "''", "`": "'", "\n": " ", "\r": " "})
COMMENT = re.compile(r"(?<!\\)%.*")


class InertCell:
    """Stands in for `econkit.markup`. JupyterLab drops MathML, so formulas stay in LaTeX."""

    def __init__(self) -> None:
        self._formulas: dict[str, str] = {}

    def markdown(
        self, text: str, attachments: Mapping[str, Any] | None = None, remark: bool = False
    ) -> Markup:
        return markup.markdown(text, attachments, self._set_aside, remark, unabridged=True)

    def outputs(self, stored: Iterable[Mapping[str, Any]]) -> Markup:
        return markup.outputs(stored, self._set_aside)

    def source(self, html: str) -> str:
        """One line of HTML, which Markdown leaves as it is."""
        line = str(html).strip().translate(SPELT_OUT)
        line = re.sub(rf"{PLACE}(\d+){PLACE}", lambda n: self._formulas.get(n[1], ""), line)
        return f"<div>{line}</div>"

    def _set_aside(self, latex: str, display: bool) -> Markup:
        """Only a formula that the page can typeset is left to MathJax, which knows links too."""
        shown = markup.formula(latex, display)
        if not shown.startswith("<math"):
            return shown
        number, dollars = str(len(self._formulas)), "$$" if display else "$"
        self._formulas[number] = dollars + COMMENT.sub("", latex).translate(IN_FORMULAS) + dollars
        return Markup(PLACE + number + PLACE)


def fenced(code: str) -> str:
    """Code to read, which Run All does not run. No line of it can close its fence."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}python\n{code}\n{fence}"
