"""Find the slip in a student's code, and say it in plain words."""

import ast
import dis
import linecache
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import is_dataclass
from types import CodeType, FrameType, ModuleType, TracebackType
from typing import Any

import numpy as np
import pandas as pd
from executing import Source

from econkit.errors import EconkitError, did_you_mean, listing
from econkit.exercises.feedback import UNATTEMPTED, Feedback
from econkit.exercises.unknown_names import explain_unknown, in_numpy, is_mask
from econkit.exercises.unreadable import LEFT_DOTS
from econkit.exercises.values import RESULT_PARTS, is_blank

CARET = "In Python, ^ is not a power. Use two asterisks, as in x**2."
INVERSE = "The inverse of a matrix A is np.linalg.inv(A)."
ONE_TRUTH = (
    "The words and, or, not and if take one True or False, and so does a chain such as a < y < b. "
    "For a whole array write (a < y) & (y < b), with & for and, | for or, and ~ for not."
)
OF_ONE_LIST = (sum, np.sum, np.mean, np.median, np.var, np.std, np.min, np.max)
TRUTH_JUMPS = ("IF_TRUE", "IF_FALSE", "OR_POP")
LONGEST_MESSAGE = 600


def explain_crash(function: Callable[..., Any], error: BaseException) -> Feedback:
    """Feedback on a function that raised `error`, with the student's own line."""
    place = last_step_in(getattr(function, "__globals__", {}), error)
    if place is None:  # it never started
        return Feedback(
            False,
            f"Your function could not be called: {_message(error)} "
            "Keep the arguments that the question gives it.",
        )
    if _reached_a_blank(place):
        return UNATTEMPTED
    advice = plain_words(place, error) or _message(error)
    kind = type(error).__name__
    stopped = f"On new data your function stopped at the line below, with {kind}."
    # An outside variable comes first, since shapes that clash are then only a symptom.
    message = " ".join(filter(None, [stopped, _outside(function), advice]))
    return Feedback(False, message, line=line_at(place))


def suspicious_code(function: Callable[..., Any]) -> str:
    """Slips that raise no error, and may be why a function's result is wrong."""
    caret = any(step.argrepr == "^" and step.opname == "BINARY_OP" for step in _steps(function))
    return f"{CARET if caret else ''} {_outside(function)}".strip()


def caret_in(nodes: Iterable[ast.AST]) -> str | None:
    """Advice on a ^ among the nodes. It binds so loosely that the error may be elsewhere."""
    for node in nodes:
        match node:
            case ast.BinOp(_, ast.BitXor(), power):
                return f"{CARET} {INVERSE}" if ast.unparse(power).startswith("-1") else CARET
    return None


def line_with_caret(source: str) -> str:
    """A line with a power such as x^2, which raises no error if x holds whole numbers.

    A ^ with no number after it may be meant, as between two arrays of True and False.
    """
    with (
        suppress(SyntaxError, ValueError, RecursionError),
        warnings.catch_warnings(action="ignore"),
    ):
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.BinOp(_, ast.BitXor(), power) if re.match(r"-?\d", ast.unparse(power)):
                    return source.split("\n")[power.lineno - 1].strip()
    return ""


def last_step_in(names: dict[str, Any], error: BaseException) -> TracebackType | None:
    """The last step of the traceback in the student's code, whose global names are `names`."""
    step, last = error.__traceback__, None
    while step:
        if step.tb_frame.f_globals is names:
            last = step
        step = step.tb_next
    return last


def line_at(place: TracebackType) -> str:
    return linecache.getline(place.tb_frame.f_code.co_filename, place.tb_lineno).strip()


def plain_words(place: TracebackType, error: BaseException) -> str | None:
    """What went wrong at `place`, if it is one of the usual slips."""
    frame, running = place.tb_frame, Source.executing(place)
    if isinstance(error, NameError) and error.name:
        return explain_unknown(error.name, running.node, frame)
    if isinstance(error, EconkitError):
        return None  # it is in plain words already
    if isinstance(error, ValueError) and _is_truth_test(place):
        return ONE_TRUTH
    nodes = (node for statement in running.statements for node in ast.walk(statement))
    on_line = [node for node in nodes if getattr(node, "lineno", 0) == place.tb_lineno]
    if advice := caret_in(on_line) or _unanswered(on_line, frame):
        return advice
    with suppress(Exception):  # an operand may fail when it is worked out a second time
        return _failed_operation(running.node, frame, error)
    return None


def _unanswered(nodes: Iterable[ast.AST], frame: FrameType) -> str | None:
    """Advice on a name that is read while it still holds the ... that it was handed out with."""
    names = {**frame.f_globals, **frame.f_locals}
    for node in nodes:
        match node:
            case ast.Name(name, ast.Load()) if names.get(name) is ...:
                return f"{name} still holds the three dots. Work it out first, and run its cell."
    return None


def _is_truth_test(place: TracebackType) -> bool:
    """Whether Python stopped while it was asking if something is true."""
    return any(
        step.opname in ("UNARY_NOT", "TO_BOOL") or step.opname.endswith(TRUTH_JUMPS)
        for step in dis.get_instructions(place.tb_frame.f_code)
        if step.offset == place.tb_lasti
    )


def _failed_operation(node: ast.AST | None, frame: FrameType, error: BaseException) -> str | None:
    def value(operand: ast.expr) -> Any:
        # Inside a subscript, because a slice such as `:` is no expression by itself.
        lookup = ast.Subscript(ast.Name("_index", ast.Load()), operand, ast.Load())
        code = compile(ast.fix_missing_locations(ast.Expression(lookup)), "<operand>", "eval")
        return eval(code, {**frame.f_globals, **frame.f_locals, "_index": np.s_})

    def sized(*operands: ast.expr) -> str:
        arrays = [(ast.unparse(operand), value(operand)) for operand in operands]
        return ", and ".join(f"{name} is {_shape(x)}" for name, x in arrays if np.ndim(x))

    match node:
        case ast.BinOp(ast.Constant(dots)) | ast.Call(ast.Constant(dots)) if dots is ...:
            return LEFT_DOTS
        case ast.Subscript(ast.Constant(dots)) if dots is ...:
            return LEFT_DOTS
        case ast.BinOp(left, _, right) if callable(value(left)) or callable(value(right)):
            name = ast.unparse(left if callable(value(left)) else right)
            return f"{name} is a function. Call it, with brackets: {name}(...)."
        case ast.BinOp(left, ast.MatMult(), right):
            return _failed_product(value(left), value(right), sized(left, right))
        case ast.BinOp(left, op, right) if isinstance(error, ValueError):
            product = " A matrix product is written @." if isinstance(op, ast.Mult) else ""
            return f"The shapes do not match entry by entry: {sized(left, right)}.{product}"
        case ast.UnaryOp(ast.USub(), mask) if is_mask(value(mask)):
            return "To swap True and False, write ~ in place of the minus sign."
        case ast.Subscript(table, ast.Compare(ast.Constant(str(column)))):
            name = ast.unparse(table)
            return f'That compares the word "{column}". For the column, write {name}["{column}"].'
        case ast.Subscript(container, key):
            return _failed_lookup(ast.unparse(container), value(container), value(key))
        case ast.Attribute(owner, name) if isinstance(error, AttributeError):
            return _missing_part(ast.unparse(owner), value(owner), name)
        case ast.Call(function, _) if not callable(value(function)):
            return (
                f"{ast.unparse(function)} is not a function, so no round bracket may follow it. "
                "Multiply with *, and pick an entry with [ ]."
            )
        case ast.Call(function, [first, _, *_]) if (
            value(function) in OF_ONE_LIST and np.ndim(value(first)) == 0
        ):
            name = ast.unparse(function)
            return f"{name} takes one list, in square brackets: {name}([a, b])."
        case ast.Call(function, arguments) if isinstance(error, ValueError):
            owner_too = [function.value] if isinstance(function, ast.Attribute) else []
            if sizes := sized(*owner_too, *arguments):
                return f"{_message(error)} Here {sizes}."
        case ast.Call(function, _) if isinstance(error, TypeError):
            return _failed_call(ast.unparse(function), value(function), error)
    return None


def _missing_part(name: str, owner: Any, part: str) -> str:
    if isinstance(owner, np.ndarray) and (hasattr(pd.Series, part) or hasattr(pd.DataFrame, part)):
        return f"{name} is a numpy array, and .{part} belongs to pandas."
    known = [known for known in dir(owner) if not known.startswith("_")]
    missing = f"{name} has no .{part}."
    if owner is np and (function := in_numpy(part)):
        return f"{missing} Write {function}."
    if is_dataclass(owner):  # a fit or a test, whose parts have other names in other software
        usual = [f".{x}" for x in [*RESULT_PARTS, "rsquared", "ssr", "resid"] if x in known]
        missing += f" Its parts include {listing(usual)}." if usual else ""
    return missing + did_you_mean(part, known)


def _failed_call(name: str, function: Any, error: BaseException) -> str:
    if function in (np.array, np.column_stack, np.vstack, np.hstack):
        return f"{name} takes one list, in square brackets: {name}([a, b])."
    return (
        f"{name} cannot take these arguments: {_message(error)} "
        f"To read what it needs, run {name}? in a new cell."
    )


def _failed_product(left: Any, right: Any, sizes: str) -> str:
    if not (np.ndim(left) and np.ndim(right)):
        return "One side of @ is a single number. Multiply by a number with *."
    if np.shape(left)[-1] == np.shape(right)[0]:
        return "pandas multiplies by label, and these labels differ. Use .to_numpy() on each side."
    return (
        f"These shapes do not multiply: {sizes}. "
        "The left needs as many columns as the right has rows. Is a transpose, .T, missing?"
    )


def _failed_lookup(name: str, container: Any, key: Any) -> str | None:
    if isinstance(container, pd.Series | pd.DataFrame):
        is_series = isinstance(container, pd.Series)
        labels = container.index if is_series else container.columns
        if isinstance(key, str):
            return f"{name} has no label {key!r}.{did_you_mean(key, labels)}"
        return (
            f"{name} is a pandas {'Series' if is_series else 'DataFrame'}, so [ ] looks up a "
            f"label, not a position. For a position, write {name}.iloc[...]."
        )
    if isinstance(container, np.ndarray):
        return (
            f"{name} is a numpy array, {_shape(container)}. "
            "Its entries are picked by position, counting from 0."
        )
    return None


def _shape(array: Any) -> str:
    shape = np.shape(array)
    return f"a vector of {shape[0]}" if len(shape) == 1 else " × ".join(map(str, shape))


def _message(error: BaseException) -> str:
    text = str(error)[:LONGEST_MESSAGE]
    return text if text.endswith((".", "?")) or not text else f"{text}."


def _reached_a_blank(place: TracebackType) -> bool:
    """Whether the code had come to a `...` that is still to be filled in."""
    return any(
        step.opname == "LOAD_CONST" and step.argval is not None and is_blank(step.argval)
        for step in dis.get_instructions(place.tb_frame.f_code)
        if step.offset <= place.tb_lasti
    )


def _outside(function: Callable[..., Any]) -> str:
    """A sentence on the data that a function takes from the notebook, not from its arguments."""
    notebook = getattr(function, "__globals__", {})
    names = {step.argval for step in _steps(function) if step.opname == "LOAD_GLOBAL"}
    data = sorted(name for name in names if name in notebook and is_data(notebook[name]))
    if not data:
        return ""
    return (
        f"It takes {listing(data)} from outside the function, and that does not change with "
        "the new data. Work everything out from the arguments."
    )


def is_data(value: object) -> bool:
    return not (callable(value) or isinstance(value, ModuleType))


def _steps(function: Any) -> Iterator[dis.Instruction]:
    """The instructions of a function, and of the comprehensions and functions inside it."""
    code = getattr(function, "__code__", function)
    if isinstance(code, CodeType):
        yield from dis.get_instructions(code)
        for constant in code.co_consts:
            yield from _steps(constant)
