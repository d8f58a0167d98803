"""Read a formula such as 'log(wage) ~ educ * female + C(year)' into its terms.

formulaic expands the operators. The checks here refuse what it would accept with a meaning that a
beginner does not expect: to it, x + x**2 is x, and x/z is x + x:z.
"""

import ast
import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import cast

import formulaic
from formulaic.errors import FormulaicError
from formulaic.formula import SimpleFormula
from formulaic.parser.algos import tokenize

from econkit.errors import EconkitError
from econkit.formula.columns import label
from econkit.formula.expression import (
    NAME_HINT,
    POWER_HINT,
    Expression,
    Names,
    Variable,
    leaves,
    read,
    translate,
)

# Quoted text, a name in backticks, or a bare name that is neither a function nor a keyword=.
NAME = re.compile(
    r"""'[^']*'|"[^"]*"|`[^`]+`|(?<![\w.])(?!\d|True\b|False\b)\w[\w.]*+(?!\s*\(|\s*=[^=])"""
)
INSTRUMENTS = re.compile(r"(?:^|\+)\s*\[([^][~]+)~([^][~]+)\]\s*(?=[-+]|$)")


@dataclass(frozen=True)
class Factor:
    """A column, a function of columns, or C(column), labelled as it was typed."""

    label: str = field(compare=False)
    expression: Expression
    categorical: bool = False
    base: str | None = None


Term = tuple[Factor, ...]  # a product of factors; the intercept is the empty product


@dataclass(frozen=True, eq=False)
class Formula:
    """outcome ~ exogenous + [endogenous ~ instruments] | effects."""

    outcome: Factor
    exogenous: tuple[Term, ...]
    endogenous: tuple[Term, ...] = ()
    instruments: tuple[Term, ...] = ()
    effects: tuple[Term, ...] = ()


def name_of(term: Term) -> str:
    """A term as it was typed, such as educ:female."""
    return ":".join(factor.label for factor in term)


def leaves_of(terms: tuple[Term, ...]) -> list[Variable]:
    """Each place where some terms use a name."""
    return [leaf for term in terms for factor in term for leaf in leaves(factor.expression)]


def columns_of(terms: tuple[Term, ...]) -> list[str]:
    """The columns of the data that some terms use."""
    return list(dict.fromkeys(leaf.name for leaf in leaves_of(terms)))


def has_lags(terms: tuple[Term, ...]) -> bool:
    """Whether some terms use lag() or diff()."""
    return any(leaf.lag_of for leaf in leaves_of(terms))


def parse(text: object) -> Formula:
    """Read a formula, or say what is wrong with it."""
    if not isinstance(text, str):
        raise EconkitError(
            "The formula comes first, in quotation marks: ek.ols('y ~ x', data). "
            "For arrays, use ek.ols_matrix(y, X)."
        )
    return _parse(text)


@lru_cache(maxsize=256)
def _parse(text: str) -> Formula:
    names = Names()
    left, tilde, right = NAME.sub(lambda m: names.hide(m[0]), text).partition("~")
    if not (left.strip() and tilde and right.strip()):
        raise EconkitError(f"Write the formula as 'y ~ x + z'. This one is {text!r}.")
    outcome = _outcome(left, names)

    right, effects = _split_off_effects(right, names)
    block = INSTRUMENTS.search(right)
    right = INSTRUMENTS.sub("", right, count=1)
    if re.search(r"[][~]", right):
        raise EconkitError(
            f"Cannot read {text!r}. A formula has one ~ and, for ek.iv, one pair of square "
            "brackets around every endogenous regressor and instrument: y ~ w + [x ~ z1 + z2]."
        )
    bracketed = [_terms(side, names) for side in block.groups()] if block else [(), ()]
    endogenous, instruments = (tuple(filter(None, terms)) for terms in bracketed)
    exogenous = _terms(right if right.strip() else "1", names)
    if effects:  # they stand in for the constant
        exogenous = tuple(filter(None, exogenous))
    formula = Formula(outcome, exogenous, endogenous, instruments, effects)
    _require_one_role_each(formula)
    return formula


def _split_off_effects(right: str, names: Names) -> tuple[str, tuple[Term, ...]]:
    """The text before a | that is outside all brackets, and the terms after it."""
    depths = accumulate((symbol in "([") - (symbol in ")]") for symbol in right)
    bars = [at for at, depth in enumerate(depths) if right[at] == "|" and depth == 0]
    if not bars:
        return right, ()
    after = right[bars[0] + 1 :]
    is_plain = len(bars) == 1 and after.strip() and not re.search(r"[][~^]", after)
    if not (is_plain and (terms := tuple(filter(None, _terms(after, names))))):
        raise EconkitError(
            f"Cannot read {names.restore(right).strip()!r}. The effects come last, after one |, as "
            "in y ~ x | firm + year, or state:year for each pair. Instruments go before it: "
            "y ~ w + [x ~ z] | firm."
        )
    return right[: bars[0]], tuple(dict.fromkeys(tuple(map(_as_groups, t)) for t in terms))


def _as_groups(factor: Factor) -> Factor:
    """After the |, firm and C(firm) mean the same."""
    expression = factor.expression
    name = expression.name if isinstance(expression, Variable) else factor.label
    return Factor(name, expression, categorical=True)


def _outcome(text: str, names: Names) -> Factor:
    outcome = _factor(text, names)
    if outcome.categorical or not leaves(outcome.expression):
        raise EconkitError(f"The outcome must be a column of numbers, not {outcome.label}.")
    if not isinstance(read(text, names), ast.Call | ast.Name):
        raise EconkitError(
            f"The outcome must be one variable. For arithmetic write I({outcome.label}), "
            f"and for a name with symbols write `{outcome.label}`."
        )
    return outcome


def _require_one_role_each(formula: Formula) -> None:
    if not formula.exogenous + formula.endogenous:
        raise EconkitError("The formula has no regressor. Write it as 'y ~ x + z'.")
    roles = {
        "the outcome": ((formula.outcome,),),
        "an exogenous regressor" if formula.endogenous else "a regressor": formula.exogenous,
        "an endogenous regressor": formula.endogenous,
        "an instrument": formula.instruments,
    }
    seen: dict[frozenset[Factor], str] = {}
    for role, terms in roles.items():
        for term in terms:
            if (other := seen.setdefault(frozenset(term), role)) != role:
                raise EconkitError(
                    f"{name_of(term)} is both {other} and {role}. Name it only once."
                )


def _terms(text: str, names: Names) -> tuple[Term, ...]:
    """Expand one sum of terms: the intercept first, then main effects, then interactions."""
    typed = names.restore(text).strip()
    try:
        words = [token.token for token in tokenize(re.sub(r"(?<=\w)\s+\(", "(", text))]
        factors = {at: _factor(w, names) for at, w in enumerate(words) if re.match(r"(?!\d)\w", w)}
        symbols = ["f" if at in factors else word for at, word in enumerate(words)]
        _require_plain_operators(symbols, typed)

        # Expand twice: with a new name for each mention of a factor, and with one for them all.
        first = {factor: at for at, factor in reversed(factors.items())}
        mentions = _expand(words, {at: at for at in factors})
        terms = _expand(words, {at: first[factor] for at, factor in factors.items()})
    except FormulaicError:
        raise EconkitError(
            f"Cannot read {typed!r}. Join terms with +, and check the brackets. {NAME_HINT}"
        ) from None

    if any(len({factors[at] for at in mention}) < len(mention) for mention in mentions):
        raise EconkitError(f"In {typed}, a term is multiplied by itself. {POWER_HINT}")
    if lost := set(first.values()).difference(*terms):
        raise EconkitError(
            f"In {typed}, the minus sign would leave {factors[min(lost)].label} out of the model. "
            "Write a difference as I(x - z), and a name with a hyphen between backticks."
        )
    return tuple(tuple(factors[at] for at in term) for term in terms)


def _expand(words: list[str], numbers: dict[int, int]) -> list[list[int]]:
    text = " ".join(f"f{numbers[at]}" if at in numbers else word for at, word in enumerate(words))
    terms = cast(SimpleFormula, formulaic.Formula(text))
    return [[int(f.expr[1:]) for f in term.factors if f.expr != "1"] for term in terms]


def _require_plain_operators(symbols: list[str], typed: str) -> None:
    """Refuse arithmetic outside I(). In `symbols`, each factor is an f."""
    for symbol in symbols:
        if symbol.startswith(("**", "^")):
            raise EconkitError(f"In {typed}, {symbol} does not make a power. {POWER_HINT}")
        if not re.fullmatch(r"[-+()]+|[f01*:]", symbol):
            raise EconkitError(
                f"Cannot use {symbol!r} in {typed!r}. Join terms with +, * or :. Arithmetic goes "
                "inside I(), as in I(x/100), and a name with symbols or a leading digit between "
                "backticks, as in `2020 price`."
            )
    # Brackets only spread a product over a sum, as in (a + b):c. They neither add nor subtract.
    if re.search(r"\([^)]*[-01]|(?<![*:(])\([^()]*\+[^()]*\)(?![*:)])", "".join(symbols)):
        raise EconkitError(
            f"In {typed}, the brackets do no arithmetic. For a sum or a difference as one "
            "regressor write I(x + z) or I(x - 1); for separate regressors, leave them out."
        )


def _factor(text: str, names: Names) -> Factor:
    node, typed = read(text, names), names.restore(text).strip()
    match node:
        case ast.Call(ast.Name("C"), [argument], []):
            return Factor(typed, translate(argument, names), categorical=True)
        case ast.Call(ast.Name("C"), [argument], [ast.keyword("base", value)]):
            base = names.meaning(value) or names.restore(ast.unparse(value))
            category = base.name if isinstance(base, Variable) else label(base)
            return Factor(typed, translate(argument, names), categorical=True, base=category)
        case ast.Call(ast.Name("C")):
            raise EconkitError(f"Cannot read {typed}. Write C(g), or C(g, base='north').")
    expression = translate(node, names)
    is_column = isinstance(expression, Variable) and expression.name != "Intercept"
    if isinstance(expression, Variable) and typed == "Intercept":
        typed = "`Intercept`"  # a column of that name is not the constant
    return Factor(typed.strip("`") if is_column else typed, expression)
