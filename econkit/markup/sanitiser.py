"""Keep the content of someone's HTML, and nothing that could act or reach outside its own box."""

import re
from base64 import b64encode
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

import nh3
from markupsafe import Markup
from pygments.token import STANDARD_TYPES

from econkit.markup.listings import PREFIX

Bundle = Mapping[str, Any]  # one picture or output, under each of its MIME types

SVG = "image/svg+xml"
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", SVG)

MATHML = {
    *("math", "menclose", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded"),
    *("mphantom", "mprescripts", "mroot", "mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup"),
    *("msup", "mtable", "mtd", "mtext", "mtr", "munder", "munderover"),
}
TAGS = nh3.ALLOWED_TAGS | MATHML | {"tfoot"}
MATHML_ATTRIBUTES = {
    *("accent", "accentunder", "depth", "display", "displaystyle", "form", "height", "largeop"),
    *("linethickness", "lspace", "mathvariant", "maxsize", "minsize", "movablelimits", "notation"),
    *("rspace", "scriptlevel", "stretchy", "symmetric", "width"),
}
# None of these can load a file, or lift an element out of its box.
STYLES = {
    *("border", "border-bottom", "border-collapse", "border-left", "border-right", "border-top"),
    *("color", "display", "font-family", "font-size", "font-style", "font-weight"),
    *("justify-items", "margin", "margin-left", "max-width", "padding", "padding-left"),
    *("padding-right", "text-align", "text-decoration", "vertical-align", "width"),
}
CLASSES = {
    "code": {"latex"},
    "pre": {"listing"},
    "span": {PREFIX + name for name in STANDARD_TYPES.values()},
}
ATTRIBUTES = {
    **nh3.ALLOWED_ATTRIBUTES,
    **dict.fromkeys(MATHML, MATHML_ATTRIBUTES),
    "*": {"style", "title"},
}
# A link leads to the web, to an email address, or to a neighbouring page.
LINK = re.compile(r"https?://|mailto:|[^:#]*(#|$)", re.IGNORECASE)
ABSENT = {
    SVG: '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="36">'
    '<rect width="300" height="36" rx="4" fill="#eee"/>'
    '<text x="10" y="23" font-family="sans-serif" font-size="14">'
    "This picture is not inside the notebook.</text></svg>"
}


def sanitised(html: str, attachments: Mapping[str, Bundle]) -> Markup:
    """`attachments` has the pictures that the HTML may name, as a notebook's cell has them."""

    def checked(tag: str, attribute: str, value: str) -> str | None:
        if (tag, attribute) != ("img", "src"):
            return None if attribute == "href" and not LINK.match(value) else value
        if value.startswith("data:image/"):
            return value
        attached = attachments.get(unquote(value).removeprefix("attachment:"), {})
        return picture_source(attached) or picture_source(ABSENT)

    safe = nh3.clean(
        html,
        tags=TAGS,
        attributes=ATTRIBUTES,
        allowed_classes=CLASSES,
        filter_style_properties=STYLES,
        url_schemes={"attachment", "data", "file", "http", "https", "mailto"},
        attribute_filter=checked,
    )
    return Markup('<div class="markup">{}</div>').format(Markup(safe))


def picture_source(bundle: Bundle) -> str | None:
    """A `src` that holds the picture itself. A browser runs no script in an SVG shown this way."""
    for kind in PICTURES:
        if kind in bundle:
            content = "".join(bundle[kind])
            # An output has its SVG as text, and an attachment has it encoded already.
            encoded = b64encode(content.encode()).decode() if "<" in content else content
            return f"data:{kind};base64,{''.join(encoded.split())}"
    return None
