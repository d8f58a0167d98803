"""Markdown as Jupyter reads it."""

import re
from collections.abc import Mapping
from functools import cache
from urllib.parse import unquote

import mistune
from markupsafe import Markup, escape

from econkit.markup.listings import code
from econkit.markup.literal import ADDRESS, RESTORED, STAND_INS, protected
from econkit.markup.maths import Typesetter, formula
from econkit.markup.sanitiser import Bundle, sanitised

# As in Jupyter, formulas are lifted out first, so that Markdown leaves their _, * and | alone.
# A formula ends within its paragraph, and code and escaped dollars are passed over.
INSIDE = r"(?:\\.|[^\\$\n]|\n(?![ \t]*\n)){1,4000}+"
PRICES = rf"\$(?=\d{INSIDE}(?:\$\d|(?<=\s)\$))"  # "$9 or $12" and "$9, so $x$" begin no formula
FORMULAS = re.compile(
    rf"""
    ^[ \t]*+(?P<fence>```|~~~).*?(?:(?P=fence)|\Z) | (?P<ticks>`{{1,3}}+)[^`]++(?P=ticks) | \\\$
    | \$\$(?P<display>{INSIDE})\$\$
    | {PRICES}
    | \$(?P<inline>{INSIDE})\$
    | (?P<environment>\\begin\{{(?P<name>[a-z]++\*?)\}}.{{1,4000}}?\\end\{{(?P=name)\}})
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
PLACE = "\ue000"  # a character for private use, which stands on each side of a formula's number
PER_CENT = re.compile(r"(?<!\\)%")  # in LaTeX it hides the rest of its line


class _Renderer(mistune.HTMLRenderer):
    def block_code(self, text: str, info: str | None = None) -> str:
        if (info or "").startswith(("py", "ipy")):
            return code(text.translate(RESTORED))
        return f'<pre class="listing"><code>{escape(text.rstrip())}</code></pre>'


class _UnabridgedRenderer(_Renderer):
    def link(self, text: str, url: str, title: str | None = None) -> str:
        """E[y](x) is no link."""
        if ADDRESS.match(url):
            return super().link(text, url, title)
        return f"[{text}]({escape(' '.join(filter(None, [unquote(url), title])))})"


@cache
def _parser(remark: bool, unabridged: bool) -> mistune.Markdown:
    kind = _UnabridgedRenderer if unabridged else _Renderer
    renderer = kind(escape=remark, allow_harmful_protocols=True)  # the sanitiser checks addresses
    plugins = ["strikethrough", "table", "url"]
    return mistune.create_markdown(renderer=renderer, hard_wrap=remark, plugins=plugins)


def markdown(
    text: str,
    attachments: Mapping[str, Bundle] | None = None,
    typeset: Typesetter = formula,
    remark: bool = False,
    unabridged: bool = False,
) -> Markup:
    """`attachments` has the pictures that the text may name, as a notebook's cell has them.

    A `remark` was not typed in a notebook, so it keeps its line breaks, and <this> is no tag.
    An `unabridged` text, such as a student's answer, also shows the words that Jupyter would hide.
    """
    formulas: list[str] = []

    def lift(found: re.Match[str]) -> str:
        latex = found["display"] or found["inline"] or found["environment"]
        if latex is None:
            return found[0]
        latex = PER_CENT.sub(r"\\%", latex) if unabridged else latex
        formulas.append(typeset(latex, not found["inline"]))
        return f"{PLACE}{len(formulas) - 1}{PLACE}"

    unabridged = unabridged or remark
    prose = protected(FORMULAS.sub(lift, text.replace(PLACE, "")), unabridged)
    html = str(_parser(remark, unabridged)(prose))
    html = html.replace(STAND_INS["<"], "&lt;").translate(RESTORED)
    numbered = dict(zip(map(str, range(len(formulas))), formulas, strict=True))
    html = re.sub(rf"{PLACE}(\d+){PLACE}", lambda place: numbered.get(place[1], ""), html)
    return sanitised(html, attachments or {})
