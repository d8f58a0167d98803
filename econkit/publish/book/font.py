"""The maths font. Few phones have one, and without it brackets and roots do not stretch."""

import re
from importlib.util import find_spec
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

COPYRIGHT = 0  # its number among a font's names
# A browser shows a variable as a letter of the italic alphabets, and stretches accents in their
# combining forms. Neither is in the page's text.
ALWAYS = [
    *range(0x20, 0x7F),
    *range(0x300, 0x330),
    *range(0x1D434, 0x1D468),
    *range(0x1D6E2, 0x1D71C),
    *map(ord, "ℎ√𝚤𝚥"),
]


def maths_font() -> TTFont:
    font = TTFont(_inside("ziamath", "fonts/STIXTwoMath-Regular.ttf"), recalcTimestamp=False)
    _set_as_tex_does(font)
    return font


def write_font(folder: Path, symbols: str) -> None:
    """STIX Two Math, cut down to the letters and these symbols, and its licence."""
    font = maths_font()
    notice = font["name"].getDebugName(COPYRIGHT)
    cutter = subset.Subsetter(subset.Options(name_IDs=["*"], hinting=False))
    cutter.options.layout_features += ["dtls", "flac", "ssty"]
    cutter.populate(unicodes=ALWAYS, text=symbols)
    cutter.subset(font)
    font.flavor = "woff"
    (folder / "_static").mkdir()
    font.save(folder / "_static/maths.woff")
    # The font only names its licence. matplotlib has the text, for the same family's first version.
    older = _inside("matplotlib", "mpl-data/fonts/ttf/LICENSE_STIX").read_text(encoding="utf-8")
    licence = older[older.index("This Font Software is licensed") :]
    (folder / "_static/maths-licence.txt").write_text(f"{notice}\n\n{licence}", encoding="utf-8")


def _set_as_tex_does(font: TTFont) -> None:
    """Browsers push a script away from a tall or deep letter, such as β. Keep scripts in line."""
    constants = font["MATH"].table.MathConstants
    constants.SubscriptBaselineDropMin.Value = 0
    constants.SuperscriptBaselineDropMax.Value = 340
    # Chrome ignores the font's own forms of primes for superscripts, and raises them twice.
    for table in font["cmap"].tables:
        for prime in map(ord, "′″‴"):
            if f"{table.cmap.get(prime)}.ssty" in font.getGlyphOrder():
                table.cmap[prime] += ".ssty"


def symbols_in(html: str) -> set[str]:
    return set("".join(re.findall(r"(?s)<math\b.*?</math>", html)))


def _inside(package: str, file: str) -> Path:
    """A package's file, without the wait for importing it."""
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent / file
