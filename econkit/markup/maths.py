"""LaTeX as MathML, which browsers typeset themselves."""

from collections.abc import Callable
from functools import lru_cache

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

Typesetter = Callable[[str, bool], Markup]

# Characters. The converter recurses, so endless nesting would overflow its stack.
LONGEST = 4000

# Jupyter's MathJax knows these, and the converter does not allow them in a formula.
MACROS = {"mbox": r"\text{#1}", "bold": r"\mathbf{#1}", "small": "", "normalsize": "", "large": ""}

_converter = LatexToMathML(macros=MACROS, allow_unreliable_rendering=True, fancy_error=False)


@lru_cache(maxsize=10_000)
def formula(latex: str, display: bool = False) -> Markup:
    """A formula that cannot be typeset is shown as it was typed, so that none of it is lost."""
    as_typed = Markup('<code class="latex">{}</code>').format(latex)
    if len(latex) > LONGEST:
        return as_typed
    try:
        return Markup(_converter.convert_with_local_state(latex, displaystyle=display))
    except LatexError:
        return as_typed
