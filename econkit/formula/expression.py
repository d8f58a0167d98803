"""The arithmetic inside a formula or a hypothesis, such as log(wage) or I(exper**2).

Python's parser reads the text, but nothing is ever executed: only the functions and operators
listed here are known. So a name can mean a column and nothing else.
"""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from econkit.algebra.precision import as_typed
from econkit.errors import EconkitError, did_you_mean
from econkit.formula.columns import label

FROM_NUMPY = "log log10 log2 log1p exp sqrt square power arcsinh sin cos abs minimum maximum"
FUNCTIONS = {"I": np.positive, "ln": np.log} | {f: getattr(np, f) for f in FROM_NUMPY.split()}
OPERATORS: dict[type[ast.AST], np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.UAdd: np.positive,
    ast.USub: np.negative,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.BitAnd: np.logical_and,
    ast.BitOr: np.logical_or,
}
COMPARISONS = {function for node, function in OPERATORS.items() if issubclass(node, ast.cmpop)}
POWER_HINT = "Write a power as I(x**2): inside I(), and with ** rather than ^."
NAME_HINT = "A name with spaces or symbols goes between backticks, as in `my name`."


@dataclass(frozen=True)
class Variable:
    name: str
    category: str | None = None  # for the dummy in I(region == 'north')
    lag_of: tuple[str, int] | None = None  # for lag(x, 2), the column x and the 2


@dataclass(frozen=True)
class Operation:
    function: np.ufunc
    arguments: tuple["Expression", ...]
    text: str = field(compare=False)


Expression = float | Variable | Operation


class Names:
    """Swaps names for _0, _1, ... while text is parsed, so that any name will do: `class` too."""

    def __init__(self) -> None:
        self.spellings: dict[str, str] = {}
        self.meanings: dict[str, Variable | str] = {}

    def hide(self, spelling: str, name: str | None = None) -> str:
        """A stand-in for a name as it was typed, or for text in quotation marks."""
        stand_in = f"_{len(self.spellings)}"
        self.spellings[stand_in] = spelling
        is_text = name is None and spelling[0] in "'\""
        self.meanings[stand_in] = (
            spelling[1:-1] if is_text else Variable(name or spelling.strip("`"))
        )
        return stand_in

    def restore(self, text: str) -> str:
        """The text as it was typed."""
        return re.sub(r"\b_\d+\b", lambda match: self.spellings.get(match[0], match[0]), text)

    def meaning(self, node: ast.expr) -> Variable | str | None:
        """A variable, or the contents of quotation marks; None if the node is neither."""
        return self.meanings.get(node.id) if isinstance(node, ast.Name) else None


def read(text: str, names: Names) -> ast.expr:
    """Python's syntax tree for text whose names are hidden."""
    try:
        return ast.parse(" ".join(text.split()), mode="eval").body
    except (SyntaxError, ValueError, RecursionError):
        typed = names.restore(text).strip()
        advice = f"Check its brackets and signs. {NAME_HINT}"
        if re.search(r"[<>=].*\b(and|or)\b", typed):
            advice = "Join conditions as (x > 1) & (z < 5), or with |."
        raise EconkitError(f"Cannot read {typed!r}. {advice}") from None


def translate(node: ast.expr, names: Names) -> Expression:
    """Turn a syntax tree into an Expression, refusing all that is not plain arithmetic."""
    text = names.restore(ast.unparse(node))

    def apply(function: np.ufunc, *arguments: ast.expr) -> Operation:
        return Operation(function, tuple(translate(each, names) for each in arguments), text)

    match node:
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.Name() if isinstance(variable := names.meaning(node), Variable):
            return variable
        case ast.Name() | ast.Constant(str()):
            name = text.strip("'\"")
            raise EconkitError(
                f"{text} is in quotation marks, which make it text. A name needs none or, if it "
                f"has spaces or symbols, goes between backticks: `{name}`."
            )
        case ast.BinOp(op=ast.BitXor()):
            raise EconkitError(f"In {text}, ^ is not a power. {POWER_HINT}")
        case ast.BinOp(a, ast.BitAnd() | ast.BitOr(), b) if not all(map(_is_condition, (a, b))):
            raise EconkitError(f"In {text}, put each condition in brackets: (x > 1) & (z == 1).")
        case ast.BinOp(a, operator, b) if type(operator) in OPERATORS:
            return apply(OPERATORS[type(operator)], a, b)
        case ast.UnaryOp(sign, a) if type(sign) in OPERATORS:
            return apply(OPERATORS[type(sign)], a)
        case ast.Compare(a, [relation], [b]):
            match names.meaning(a), relation, names.meaning(b):
                case Variable(name), ast.Eq() | ast.NotEq(), str(category):
                    dummy = Variable(name, label(category))
                    return Operation(OPERATORS[type(relation)], (dummy, 1.0), text)
                case (Variable(), _, str()) | (str(), _, Variable()):
                    raise EconkitError(
                        f"Cannot work out {text}. Compare with text only as g == 'north' or "
                        "g != 'north'. Make any other dummy, as for dates, in pandas first. "
                        "A column's name goes between backticks, not quotation marks."
                    )
            return apply(OPERATORS[type(relation)], a, b)
        case ast.Compare():
            raise EconkitError(f"In {text}, put each condition in brackets: (x > 1) & (x < 5).")
        case ast.Call(ast.Name("lag" | "diff" as name)):
            now = translate(node.args[0], names) if node.args else 0.0
            before = _lagged(now, _periods(node, now, text))
            return before if name == "lag" else Operation(np.subtract, (now, before), text)
        case ast.Call(callee, arguments, []):
            name = re.sub(r"^(np|numpy)\.", "", ast.unparse(callee))
            if name not in FUNCTIONS:
                raise EconkitError(
                    f"{names.restore(name)}() is not a function that works here."
                    f"{did_you_mean(name, FUNCTIONS)} Use {', '.join(FUNCTIONS)}, lag or diff, or "
                    "make the column in pandas first. A name with brackets goes between backticks."
                )
            if len(arguments) == FUNCTIONS[name].nin:
                return apply(FUNCTIONS[name], *arguments)
    raise EconkitError(f"Cannot work out {text}. Use names, numbers, + - * / ** and functions.")


def _periods(call: ast.Call, argument: Expression, text: str) -> int:
    """The n of lag(x, n) or diff(x, n)."""
    periods = ", ".join(map(ast.unparse, call.args[1:])) or "1"
    if call.keywords or not leaves(argument) or not re.fullmatch(r"-?\d{1,6}", periods):
        raise EconkitError(
            f"Cannot work out {text}. Write lag(x) or diff(x) for one period, lag(x, 2) for two, "
            "and lag(x, -1) for the next period."
        )
    return int(periods)


def _lagged(expression: Expression, periods: int) -> Expression:
    """The same arithmetic on earlier values: lag(log(x)) is log(lag(x))."""
    if isinstance(expression, Operation):
        arguments = tuple(_lagged(argument, periods) for argument in expression.arguments)
        return Operation(expression.function, arguments, f"a lag of {expression.text}")
    if not isinstance(expression, Variable):
        return expression
    column, lag = expression.lag_of or (expression.name, 0)
    if (lag := lag + periods) == 0:
        return replace(expression, name=column, lag_of=None)
    name = f"lag({column})" if lag == 1 else f"lag({column}, {lag})"
    return replace(expression, name=name, lag_of=(column, lag))


def _is_condition(node: ast.expr) -> bool:
    return isinstance(getattr(node, "op", node), ast.BitAnd | ast.BitOr | ast.Compare)


def leaves(expression: Expression) -> list[Variable]:
    """Each place where an expression uses a name."""
    if isinstance(expression, Operation):
        return [leaf for argument in expression.arguments for leaf in leaves(argument)]
    return [] if isinstance(expression, float) else [expression]


def evaluate(
    expression: Expression,
    value_of: Callable[[Variable], Any],
    where: Callable[[Any], str],
) -> Any:
    """Work out an expression. `where` puts into words the places at which it is undefined."""
    if not isinstance(expression, Operation):
        return expression if isinstance(expression, float) else value_of(expression)
    arguments = [evaluate(argument, value_of, where) for argument in expression.arguments]
    with np.errstate(all="ignore"):
        if expression.function in COMPARISONS:
            a, b = arguments
            arguments = [as_typed(a, b), as_typed(b, a)]
        value = expression.function(*arguments)
    if not np.isfinite(value).all():
        function = expression.function.__name__
        reason = (
            "zero and negative numbers have no logarithm"
            if function.startswith("log")
            else "that means dividing by zero, the root of a negative number, or an overflow"
        )
        raise EconkitError(
            f"{expression.text} is undefined {where(~np.isfinite(value))}: {reason}. "
            "Change the expression, or the data."
        )
    return value.astype(float) if value.dtype == bool else value
