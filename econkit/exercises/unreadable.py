"""Plain words for a line that Python cannot read."""

import re

LEFT_DOTS = "The three dots only mark the place. Delete all three, and put your answer there."
IN_GENERAL = (
    "Write every product with * or @, a power with ** and a transpose with .T. Close every "
    "bracket and quotation mark, and put no space inside a name."
)
INDENTS = (
    "The spaces at the start of a line matter. Begin each line at the left edge, but put four "
    "spaces before the lines inside a function or a loop."
)
TEXT_OR_COMMENT = re.compile(r""""[^"]*"|'[^']*'|#.*""")
# What a line may hold outside its text and comments, and the advice on it.
SIGNS = {
    r"[“”‘’„«»]": (
        "It has a curly quotation mark or prime, as a word processor makes. Type straight "
        'quotation marks here in the cell, as in "b", and write a transpose with .T.'
    ),
    r"\.\.\.\s*[\w.\"]|[\w)\]\"]\s*\.\.|(?<!\.)\.\.(?!\.)|…": LEFT_DOTS,
    r"\d\s*%\s*($|[),\]*/])": (
        "Python has no per cent sign. For 30%, write 30 if the question asks for a percentage, "
        "and 0.30 if it asks for a proportion or a probability."
    ),
    r"[$£€]": "Write the number alone, with no currency sign.",
    r"[−–—]": "It has a dash in place of a minus sign. Delete it, and type - here in the cell.",
    r"[×·÷]": "Multiply with *, and divide with /.",
    r"[⁰¹²³⁴-⁹]": "Write a power with two asterisks, as in x**2.",
    r"√": "Write a square root as np.sqrt(x).",
    r"[\u00a0\u200b]": "It has an invisible character, which came with pasted text. Type it again.",
    r"[\w)]\s*~": 'A formula goes in quotation marks, as in "wage ~ educ".',
    r"\[[^(]*[^=!<>(]=(?!=)[^(]*\]": "To ask if two things are equal, write ==, with two signs.",
    r"^\w+\s*=$": "Put your answer after the =, on the same line.",
    r"^\w+\s*=\s+=": "One = is enough. Delete the second.",
}


def explain_unreadable(line: str, badly_indented: bool = False, cell: str = "") -> str:
    code = TEXT_OR_COMMENT.sub(lambda found: "" if found[0][0] == "#" else '""', line)
    advice = [words for sign, words in SIGNS.items() if re.search(sign, code)]
    if badly_indented:
        advice = [INDENTS]
    return " ".join(["Python cannot read this line.", *(advice or _unpaired(cell) or [IN_GENERAL])])


def _unpaired(cell: str) -> list[str]:
    """Brackets are counted in the whole cell, because a pair may span several lines."""
    code = re.sub(r"#.*", "", cell)
    return [
        f"Brackets come in pairs, but this cell opens {code.count(left)} with {left} and closes "
        f"{code.count(right)} with {right}."
        for left, right in zip("([{", ")]}", strict=True)
        if code.count(left) != code.count(right)
    ]
