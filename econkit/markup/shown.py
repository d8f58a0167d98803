"""The outputs of a code cell."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from markupsafe import Markup

from econkit.markup.maths import Typesetter, formula
from econkit.markup.prose import markdown
from econkit.markup.sanitiser import picture_source, sanitised

TERMINAL_COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


def outputs(stored: Iterable[Mapping[str, Any]], typeset: Typesetter = formula) -> Markup:
    """Each output, as a notebook stores it, in the richest form that needs no script."""
    return Markup("\n").join(_output(output, typeset) for output in stored)


def _output(output: Mapping[str, Any], typeset: Typesetter) -> Markup:
    if "ename" in output:
        return _printed(f"{output['ename']}: {output.get('evalue', '')}", "printed error")
    data = output.get("data", {"text/plain": output.get("text", "")})
    if source := picture_source(data):
        width = output.get("metadata", {}).get("image/png", {}).get("width", "")
        picture = Markup('<img class="figure" src="{}" width="{}" alt="A figure">')
        return Markup('<div class="markup">{}</div>').format(picture.format(source, width))
    if "text/html" in data:
        return sanitised("".join(data["text/html"]), {})
    if text := data.get("text/markdown") or data.get("text/latex"):
        return markdown("".join(text), typeset=typeset)
    return _printed("".join(data.get("text/plain", "")), "printed")


def _printed(text: str, kind: str) -> Markup:
    plain = TERMINAL_COLOURS.sub("", text).rstrip()
    return Markup('<pre class="{}">{}</pre>').format(kind, plain) if plain else Markup()
