"""Plain words for a name that has not been set."""

import ast
import linecache
import re
from contextlib import suppress
from types import FrameType, ModuleType

import numpy as np
import pandas as pd

from econkit.errors import did_you_mean

IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "ek": "import econkit as ek",
    "stats": "from scipy import stats",
}
NUMPY_SPELLINGS = {"ln": "log", "π": "pi"}
EXPONENTIAL = "For e to the power x, write np.exp(x)."
JUPYTERS_OWN = ("In", "Out", "exit", "quit", "get_ipython", "open")


def explain_unknown(name: str, node: ast.AST | None, frame: FrameType) -> str:
    """`node` is the place in the code at which `name` was read."""
    advice = _from_its_use(name, node) or _as_a_label(name, node, frame)
    return f"Nothing called {name} has been set. {advice or _nearest(name, node, frame)}"


def in_numpy(name: str) -> str:
    """How numpy writes a function or constant of mathematics. Empty if it has none."""
    spelling = NUMPY_SPELLINGS.get(name.lower(), name.lower())
    for prefix, module in [("np", np), ("np.linalg", np.linalg)]:
        if spelling in dir(module):
            return f"{prefix}.{spelling}"
    return ""


def is_mask(value: object) -> bool:
    """Whether it is an array of True and False."""
    return isinstance(value, np.ndarray | pd.Series) and value.dtype == bool


def _from_its_use(name: str, node: ast.AST | None) -> str:
    if name in IMPORTS:
        return f"Run the cell of imports above, or add the line: {IMPORTS[name]}"
    if name.lower() in ("true", "false"):
        return f"Write {name.capitalize()}, with one capital letter."
    match getattr(node, "parent", None):
        case ast.Assign() if name.lower() in ("a", "b", "c", "d"):
            return f'To choose an option, put its letter in quotation marks: "{name}".'
        case ast.BinOp(ast.Name("e"), ast.Pow(), ast.Constant(2)):
            return f"If it stands for residuals, work them out above this line. {EXPONENTIAL}"
        case ast.BinOp(ast.Name("e" | "exp") as base, ast.Pow() | ast.BitXor()) if base is node:
            return EXPONENTIAL
        case ast.Call(ast.Name("e") as called) if called is node:
            return EXPONENTIAL
        case ast.Call(called) if called is node and in_numpy(name):
            return f"Write {in_numpy(name)}."
        case ast.Attribute(ast.Name("math" | "numpy"), part) if in_numpy(part):
            return f"Write {in_numpy(part)}."
        case ast.Attribute(_, "cdf" | "ppf" | "sf" | "pdf"):
            return "Distributions are in stats, as in stats.norm.cdf and stats.t.ppf."
    if name.lower() in ("pi", "π"):
        return f"Write {in_numpy(name)}."
    return "The identity matrix with T rows is np.eye(T)." if name == "I" else ""


def _as_a_label(name: str, node: ast.AST | None, frame: FrameType) -> str:
    """Advice for the name of a column or a coefficient that lacks its quotation marks."""
    names = {**frame.f_globals, **frame.f_locals}
    around = getattr(node, "parent", None)
    while isinstance(around, ast.List | ast.Tuple):
        around = getattr(around, "parent", None)
    if isinstance(around, ast.Subscript):
        with suppress(Exception):  # it may be the very thing that is not set
            owner = ast.unparse(around.value)
            table = eval(owner.removesuffix(".loc"), names)
            if any(name in labels for labels in table.axes):
                return f'In {owner}[...], put the label in quotation marks: "{name}".'
    # A table that the line names is the likeliest to be meant, and after that the latest.
    on_line = re.findall(r"\w+", linecache.getline(frame.f_code.co_filename, frame.f_lineno))
    for owner in [*on_line, *reversed(names)]:
        table = names.get(owner)
        if isinstance(table, pd.DataFrame) and name in table and not owner.startswith("_"):
            return (
                f'It is a column of {owner}. For its values write {owner}["{name}"], and where '
                f'only its name is wanted put it in quotation marks: "{name}".'
            )
    return ""


def _nearest(name: str, node: ast.AST | None, frame: FrameType) -> str:
    """Names such as ek resemble too much, so a module is suggested only where a dot follows."""
    has_dot = isinstance(getattr(node, "parent", None), ast.Attribute)
    known = [
        known
        for known, value in frame.f_locals.items()
        if not (known.startswith("_") or known in JUPYTERS_OWN)
        and (has_dot or not isinstance(value, ModuleType))
    ]
    for word, value in frame.f_locals.items():
        if is_mask(value) and name in (f"un{word}", f"not_{word}", f"non_{word}"):
            return f"The opposite of {word} is written ~{word}."
    return did_you_mean(name, known).strip() or "Work it out on a line above this one."
