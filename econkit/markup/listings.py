"""Python source, in colour."""

from functools import lru_cache

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

PREFIX = "hl-"

_lexer, _formatter = PythonLexer(), HtmlFormatter(nowrap=True, classprefix=PREFIX)


@lru_cache(maxsize=1000)
def code(source: str) -> Markup:
    coloured = Markup(highlight(source, _lexer, _formatter).rstrip())
    return Markup('<pre class="listing"><code>{}</code></pre>').format(coloured)
