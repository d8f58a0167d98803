"""The sentence under an explorer's picture, and the numbers in it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from string import Formatter
from typing import Any


@dataclass(frozen=True)
class Caption:
    """`template` is text with fields, such as {slope:.3f}, that name a reading or a control."""

    template: str
    readings: Mapping[str, Any] = field(default_factory=dict)

    def render(self, settings: Mapping[str, Any], html: bool) -> str:
        """Fill in the fields. In HTML the readings are bold, so that the eye finds them."""
        values = {**settings, **self.readings}
        pieces = []
        for words, name, spec, _ in Formatter().parse(self.template):
            pieces.append(escape(words) if html else words)
            if name:
                shown = in_words(values[name], spec or "")
                if html:
                    shown = f"<b>{shown}</b>" if name in self.readings else escape(shown)
                pieces.append(shown)
        return "".join(pieces)


def in_words(value: Any, spec: str = "") -> str:
    """A reading or a setting as a caption shows it."""
    if isinstance(value, str):
        return value
    # "z" turns -0.000 into 0.000: the sign of rounding noise differs between machines.
    return format(float(value), "z" + (spec or ",g")).replace("-", "−")
