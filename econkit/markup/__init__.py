"""What a notebook holds, as HTML that runs no script and asks nothing of any host."""

from econkit.markup.listings import code
from econkit.markup.maths import formula
from econkit.markup.prose import markdown
from econkit.markup.shown import outputs
from econkit.markup.stylesheet import STYLE

__all__ = ["STYLE", "code", "formula", "markdown", "outputs"]
