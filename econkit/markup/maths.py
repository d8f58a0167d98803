"""LaTeX as MathML, which browsers typeset themselves."""

import re
from collections.abc import Callable
from functools import lru_cache

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

Typesetter = Callable[[str, bool], Markup]

# Characters. The converter recurses, so endless nesting would overflow its stack.
LONGEST = 4000

# Jupyter's MathJax knows these, and the converter does not allow them in a formula.
MACROS = {"mbox": r"\text{#1}", "bold": r"\mathbf{#1}", "small": "", "normalsize": "", "large": ""}
MACROS |= {"pmb": r"\boldsymbol{#1}"}

# Chrome does not stretch an arrow to its label, nor enlarge a bracket that carries a script.
MACROS |= {"arrowbelow": r"\overset{#1}{\longrightarrow}"}
SCRIPTED_BRACKET = re.compile(r"(<(?:msub|msup|msubsup)>)(<mo minsize[^<]*</mo>)")

_converter = LatexToMathML(macros=MACROS, allow_unreliable_rendering=True, fancy_error=False)


@lru_cache(maxsize=10_000)
def formula(latex: str, display: bool = False) -> Markup:
    """A formula that cannot be typeset is shown as it was typed, so that none of it is lost."""
    as_typed = Markup('<code class="latex">{}</code>').format(latex)
    if len(latex) > LONGEST:
        return as_typed
    try:
        steady = latex.replace(r"\xrightarrow{", r"\arrowbelow{")
        if "\\\\" in latex and r"\begin" not in latex:  # the lines would run together
            steady = rf"\begin{{gathered}}{steady}\end{{gathered}}"
        mathml = _converter.convert_with_local_state(steady, displaystyle=display)
    except LatexError:
        return as_typed
    return Markup(SCRIPTED_BRACKET.sub(r"\1<mrow><mi></mi>\2</mrow>", mathml))
