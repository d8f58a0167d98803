"""How a term is shown to a reader: I(x**2):C(g)[T.a] is x² × (g = a)."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from econkit.arguments import require_kind
from econkit.formula.expression import FUNCTIONS

QUOTED = r"""`[^`]*`|'[^']*'|"[^"]*\""""
NAME = re.compile(rf"{QUOTED}|(?<![\w.])(?!\d)\w[\w.]*+(?!\s*\(|\s*=[^=])")
CALL = re.compile(r"[\w.]+\s*\(.*\)", re.DOTALL)
SIGNS = {"**": "^", "*": "×", "-": "−", "==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}
SIGNS |= {"&": "and", "|": "or"}
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

BRACKETS = r"\([^()]*\)"
for _ in range(5):  # a pattern cannot count, so allow this many pairs inside one another
    BRACKETS = rf"\((?:{QUOTED}|[^()]|{BRACKETS})*+\)"
FACTOR = rf"(?:`[^`]+`|(?!\d)\w+(?:\.\w+)*(?:{BRACKETS})?)(?:\[[^\]]*\])?"
WORDED_CALL = re.compile(rf"{QUOTED}|(?<![\w.])(?:np\.)?(lag|diff|log|ln)\s*({BRACKETS})")
PERIODS = re.compile(r"\((.*?)(?:,\s*(-?\d+))?\s*\)", re.DOTALL)
IN_A_LIST = r"(?:(?<=[:,] )|(?<= by )|(?<= for )|(?<= and ))(?:{})(?=[,.:](?: |$)| and | \(|$)"


class Wording:
    """Puts terms into words. `labels` renames columns or terms; `columns` are never taken apart."""

    def __init__(self, labels: Mapping[str, str] | None = None, columns: Iterable[str] = ()):
        require_kind(labels, Mapping | None, "labels", 'a dict, such as {"educ": "Education"}')
        self.labels = {str(name): str(label) for name, label in (labels or {}).items()}
        self.columns = set(columns)
        # A label finds its term however that was typed.
        plain = Wording(columns=self.columns) if labels else self
        self._by_key = {plain.key(name): label for name, label in self.labels.items()}
        self._plain = plain

    def term(self, name: str) -> str:
        """A term, an outcome or a column, in words."""
        if label := self._label(name):
            return label
        parts = [self._factor(factor) for factor in self.factors(name)]
        if len(parts) == 1:
            return parts[0]
        if ":".join(parts) == name and all(map(str.isidentifier, parts)):
            return name  # with nothing to put into words, keep the name that can be typed back
        return " × ".join(f"({part})" if _binds_loosely(part) else part for part in parts)

    def terms(self, names: Sequence[str]) -> list[str]:
        """Several terms, no two of which read alike."""
        shown = [self.term(name) for name in names]
        counts = Counter(shown)
        return distinct(
            f"{words} ({plain})"
            if counts[words] > 1 and (plain := self._plain.term(name)) != words
            else words
            for name, words in zip(names, shown, strict=True)
        )

    def key(self, name: str) -> str:
        """The same text for every way to write a term, here or in statsmodels."""
        return ":".join(sorted(map(self._plain._factor, self.factors(name)))).replace("−", "-")

    def sentence(self, text: str, names: Iterable[str] = ()) -> str:
        """A note, with its terms in words. A bare name counts only where it stands in a list."""
        known = sorted({*names, *self.columns}, key=len, reverse=True)
        whole = [rf"{re.escape(n)}(?![\w:\[(])" for n in known if n in text and _has_syntax(n)]
        pattern = "|".join([*whole, rf"{FACTOR}(?::{FACTOR})*"])
        if self.labels:
            labelled = "|".join(map(re.escape, sorted(self.labels, key=len, reverse=True)))
            pattern = rf"(?P<listed>{IN_A_LIST.format(labelled)})|{pattern}"

        def worded(match: re.Match[str]) -> str:
            is_term = match.lastgroup or _has_syntax(match[0])
            return (
                self.term(match[0])
                if is_term or (self.labels and is_formula(match[0]))
                else match[0]
            )

        return re.sub(pattern, worded, text)

    def factors(self, name: str) -> list[str]:
        """The parts of an interaction. A colon in brackets, or in a column's name, parts none."""
        pieces, factors = name.split(":"), []
        while pieces:
            runs = [":".join(pieces[: n + 1]) for n in range(len(pieces))]
            whole = [run for run in runs if _closed(run)]
            named = [run for run in whole if self.dummy(run)[0] in self.columns]
            factors.append(named[-1] if named else whole[0] if whole else runs[-1])
            del pieces[: runs.index(factors[-1]) + 1]
        return factors

    def dummy(self, factor: str) -> tuple[str, str | None]:
        """A factor's variable and, if it is a dummy, its category."""
        if factor in self.columns or not factor.endswith("]"):
            return factor, None
        starts = [at for at, symbol in enumerate(factor) if symbol == "[" and at]
        named = [at for at in starts if factor[:at] in self.columns]
        for at in named[::-1] or [at for at in starts if _closed(factor[:at])]:
            return factor[:at], re.sub(r"^T\.|(?<=\d)\.0$", "", factor[at + 1 : -1])
        return factor, None

    def _label(self, name: str) -> str | None:
        return self.labels.get(name, self._by_key.get(self.key(name))) if self.labels else None

    def _factor(self, factor: str) -> str:
        if label := self._label(factor):
            return label
        variable, category = self.dummy(factor)
        if category is not None:
            words, category = self._factor(variable), signed(category)
            if category == "True" and variable not in self.columns:  # statsmodels' 0/1 dummy
                return words
            return f"({words}) = {category}" if _binds_loosely(words) else f"{words} = {category}"
        if factor == "`Intercept`":
            return "Intercept (column)"
        if factor in self.columns or not CALL.fullmatch(factor):
            return factor[1:-1] if re.fullmatch("`[^`]+`", factor) else factor
        labels = dict(self.labels)

        def set_aside(call: re.Match[str]) -> str:
            """A call that has words of its own becomes a name, with those as its label."""
            if not (words := call[1] and (self._label(call[0]) or self._call(call[1], call[2]))):
                return call[0]
            labels[name := call[0].replace("`", "'")] = words
            return f"I(`{name}`)"

        template, names = _arithmetic(WORDED_CALL.sub(set_aside, factor) if labels else factor)

        def restore(match: re.Match[str]) -> str:
            name, power = names[int(match[1])], match[2]
            words = labels.get(name, name)
            unclear = _binds_loosely(words) or (power and " " in words)
            alone = not power and (f"({match[0]})" in template or match[0] == template)
            return (f"({words})" if unclear and not alone else words) + power

        return re.sub(r"\b_([0-9]+)_([\^⁰¹²³⁴-⁹]?)", restore, template)

    def _call(self, function: str, arguments: str) -> str | None:
        """lag(x, 2) as "FDI, t−2", and diff(x) as "Δ FDI". With no label, they stay as typed."""
        found = PERIODS.fullmatch(arguments)
        assert found
        inner, periods = f"I({found[1]})", int(found[2] or 1)
        if (words := self._factor(inner)) == self._plain._factor(inner):
            return None
        is_loose = _binds_loosely(re.sub(r", t[−+]\d+$", "", words))
        whole = f"({words})" if is_loose else words
        if function == "lag":
            return f"{whole}, t{'+' if periods < 0 else '−'}{abs(periods)}"
        if function == "diff":
            span = str(periods).translate(LOWERED) * (periods != 1)
            return f"Δ{span} {whole}"
        # Brackets round a label's own brackets are hard to read.
        return f"{function} {words}" if "(" in words and not is_loose else f"{function}({words})"


def signed(value: object) -> str:
    """A negative number with a true minus sign; anything else as it is."""
    return re.sub(r"^-(?=[\d.]+$)", "−", str(value))


def is_formula(name: str) -> bool:
    """Whether a name holds notation that only a formula would have put there."""
    calls = "|".join([*FUNCTIONS, "C", "lag", "diff"])
    return bool(re.search(rf"\b({calls})\s*\(|\[T\.|`.+`", name))


def distinct(texts: Iterable[str]) -> list[str]:
    """The texts, with a number after any that repeats an earlier one."""
    seen: Counter[str] = Counter()
    numbered = []
    for text in texts:
        seen[text] += 1
        numbered.append(text if seen[text] == 1 else f"{text} ({seen[text]})")
    return numbered


def name_behind(shown: str, names: Iterable[object]) -> str:
    """A sentence for someone who typed a term as a table shows it; empty if they did not."""
    typed = shown.replace("−", "-")
    found = [name for name in map(str, names) if Wording().term(name).replace("−", "-") == typed]
    return f" That is how tables show {found[0]!r}: use this name." if found else ""


@lru_cache(maxsize=1024)
def _arithmetic(call: str) -> tuple[str, tuple[str, ...]]:
    """A call in ordinary notation, with _0_, _1_, ... for its names; and those names."""
    names: list[str] = []

    def hide(match: re.Match[str]) -> str:
        names.append(match[0][1:-1] if match[0][0] in "`'\"" else match[0])
        return f"_{len(names) - 1}_"

    try:
        tree = ast.parse(" ".join(NAME.sub(hide, call).split()), mode="eval")
    except (SyntaxError, ValueError):  # a name that only looks like a call
        return "_0_", (call,)
    text = re.sub(r"\b(np|numpy)\.", "", ast.unparse(_Unwrap().visit(tree)))
    text = re.sub(r" \*\* (\d+)(?![\d.e])", lambda m: m[1].translate(RAISED), text)
    text = re.sub(r"\*\*|[=!<>]=|[*&|]|(?<!\de)-", lambda m: SIGNS[m[0]], text)
    return re.sub(r" ([/^]) ", r"\1", text), tuple(names)


class _Unwrap(ast.NodeTransformer):
    """Takes away the calls that only instruct the formula: I(), C() and statsmodels' Q()."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        return node.args[0] if node.args and ast.unparse(node.func) in ("I", "C", "Q") else node


def _has_syntax(text: str) -> bool:
    return bool(re.search(r"[`:\[]|\b[ICQ]\(|\*\*|\bnp\.", text))


def _closed(text: str) -> bool:
    """Whether every bracket and backtick that opens in the text also closes in it."""
    bare = re.sub(r"\[T\.[^\]]*\]|`[^`]*`", "", text)
    return bare.count("(") <= bare.count(")") and bare.count("[") <= bare.count("]")


def _binds_loosely(words: str) -> bool:
    """Whether it would need brackets in a product, as a sum or a condition does."""
    return bool(re.search(r"[+−=≠<>≤≥/]| - |\) (and|or) \(", re.sub(BRACKETS, "()", words)))
