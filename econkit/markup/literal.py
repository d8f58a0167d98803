"""Signs that look like markup and are only part of a sentence, as in "t<critical and p>0.05"."""

import re

from econkit.markup.sanitiser import TAGS

# Characters for private use, which stand in for these signs while Markdown is read.
STAND_INS = {"<": "\ue002", "[": "\ue003", "`": "\ue004", "~": "\ue005", "*": "\ue006"}
RESTORED = str.maketrans({stand_in: sign for sign, stand_in in STAND_INS.items()})

# The sanitiser drops these tags, and keeps the words between them.
UNWRAPPED = {"big", "font", "section", "semantics"}
# Deliberate HTML that a page leaves out. A comment is "!--".
LEFT_OUT = {"!--", "annotation", "audio", "iframe", "script", "style", "svg", "video"}
OFTEN_UNCLOSED = {"br", "center", "col", "dd", "dt", "hr", "img", "li", "p", "td", "th", "tr"}

# In a real tag each attribute has a value, which tells <b class="x"> from "a<b and c>d".
ATTRIBUTE = r"""\s++(?:[\w:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'<>]++)|open\b|controls\b)"""
TAG = re.compile(rf"</?([a-z][a-z\d]*+)(?:{ATTRIBUTE}[,;]?)*+\s*+/?>|<(!--)", re.IGNORECASE)
END_TAG = re.compile(r"</(\w++)\s*+>|-->")
ADDRESS = re.compile("https?:|mailto:|data:|attachment:", re.IGNORECASE)
AUTOLINK = rf"<(?:{ADDRESS.pattern}|[\w.+-]++@)[^\s<>]++>"
OPENING = re.compile(rf"(?P<passed>\\.|\]\(<|{AUTOLINK})|<(?=[a-z/!?])", re.IGNORECASE)

# Markdown shows nothing of "[a]: yes", nor of the words on the line that opens a block of code.
DEFINITION = re.compile(rf"\[(?=[^\[\]\n]++\]:\s*+(?!<?(?:{ADDRESS.pattern})))", re.IGNORECASE)
WORDY_FENCE = re.compile(r"^([ \t]*+)(`{3,}+|~{3,}+)(?= *+[^\s`]++ ++[^\s`][^`\n]*+$)", re.M)
# It would also turn 2*3*4 into 234, with the 3 in italics.
TIMES = re.compile(r"(?<=[\w)])(?:\*(?=[\w(])|\*\*(?=\d))")


def protected(text: str, unabridged: bool) -> str:
    """The text with stand-ins for the signs that are meant literally."""
    known = TAGS | UNWRAPPED | (set() if unabridged else LEFT_OUT)
    last_ends = {(end[1] or "!--").lower(): end.start() for end in END_TAG.finditer(text)}
    left_out_until = 0

    def opening(found: re.Match[str]) -> str:
        nonlocal left_out_until
        if found["passed"] or found.start() < left_out_until:
            return found[0]
        tag = TAG.match(text, found.start())
        name = (tag[1] or tag[2]).lower() if tag else ""
        is_closed = last_ends.get(name, -1) >= found.start()
        if not (tag and name in known and (is_closed or name in OFTEN_UNCLOSED or "/" in tag[0])):
            return STAND_INS["<"]
        if name in LEFT_OUT and is_closed:  # with whatever tags it holds
            ends = END_TAG.finditer(text, found.start())
            left_out_until = next(e.end() for e in ends if (e[1] or "!--").lower() == name)
        return found[0]

    marked = OPENING.sub(opening, text)
    if not unabridged:
        return marked
    marked = DEFINITION.sub(STAND_INS["["], marked)
    marked = TIMES.sub(lambda signs: STAND_INS["*"] * len(signs[0]), marked)
    return WORDY_FENCE.sub(lambda line: line[1] + STAND_INS[line[2][0]] * len(line[2]), marked)
