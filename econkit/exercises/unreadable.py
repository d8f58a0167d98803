"""Plain words for a line that Python cannot read."""

import re

LEFT_DOTS = "The three dots only mark the place. Delete all three, and put your answer there."
IN_GENERAL = (
    "Write every product with * or @, a power with ** and a transpose with .T. Close every "
    "bracket and quotation mark, and indent the lines of a function alike."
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
    r"[²³¹]": "Write a power with two asterisks, as in x**2.",
    r"√": "Write a square root as np.sqrt(x).",
    r"[\u00a0\u200b]": "It has an invisible character, which came with pasted text. Type it again.",
    r"[\w)]\s*~": 'A formula goes in quotation marks, as in "wage ~ educ".',
}


def explain_unreadable(line: str) -> str:
    code = TEXT_OR_COMMENT.sub(lambda found: "" if found[0][0] == "#" else '""', line)
    advice = [words for sign, words in SIGNS.items() if re.search(sign, code)]
    return " ".join(["Python cannot read this line.", *(advice or [IN_GENERAL])])
