"""The style of all that this package writes. Its colours follow the page's `color-scheme`."""

from importlib.resources import files

STYLE = files("econkit.markup").joinpath("markup.css").read_text(encoding="utf-8")
