"""Keep what an answer's cells show, up to a limit. This runs inside the sandbox."""

from dataclasses import dataclass
from typing import Any

from econkit.coursework import limits
from econkit.coursework.notebook import Picture
from econkit.coursework.photographs import SMALL, fit_to_show
from econkit.coursework.running.records import Bundle

PLAIN, BITMAPS = "text/plain", ("image/png", "image/jpeg")
# Richest first.
FORMS = [*BITMAPS, "image/svg+xml", "text/html", "text/markdown", "text/latex", PLAIN]
LEFT_OUT = {PLAIN: "[The rest of this cell's output is left out, since there is too much of it.]"}


@dataclass
class Allowance:
    """How much more output one notebook may keep, in characters."""

    left: int = limits.NOTEBOOK_OUTPUT

    def add(self, kept: list[Bundle], data: dict[str, Any]) -> None:
        """Add an output to those `kept` for its cell, in its richest form."""
        form = next((form for form in FORMS if isinstance(data.get(form), str)), None)
        if form is None or LEFT_OUT in kept:
            return
        content = data[form]
        is_large = form in BITMAPS and len(content) > SMALL
        if is_large and (smaller := fit_to_show(Picture("", form, content))):
            form, content = smaller.media_type, smaller.content
        if len(kept) >= limits.OUTPUTS or len(content) > min(limits.ONE_OUTPUT, self.left):
            kept.append(LEFT_OUT)
            return
        is_cut = form == PLAIN and len(content) > limits.PRINTED
        kept += [{form: content[: limits.PRINTED]}, LEFT_OUT] if is_cut else [{form: content}]
        self.left -= min(len(content), limits.PRINTED) if is_cut else len(content)
