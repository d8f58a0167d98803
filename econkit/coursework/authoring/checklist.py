"""The last cell of a problem set: what is unanswered or of the wrong shape. It knows no key.

It runs the notebook afresh and reads each answer just as the marker will.
"""

import ast
import json
import os
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from inspect import isfunction
from io import StringIO
from pathlib import Path
from textwrap import fill, indent, shorten
from typing import Any

import numpy as np
from bs4 import BeautifulSoup

from econkit.colab import notebook_in_browser, on_colab
from econkit.coursework.datafiles import DataFiles, digest_of
from econkit.coursework.limits import PHOTOGRAPHS
from econkit.coursework.notebook import (
    CLOSING_TAG,
    REVIEW_CALL,
    REVIEW_TAG,
    Cell,
    Outline,
    assigns,
    normal_id,
    parse,
    statements,
    typed_ids,
)
from econkit.coursework.photographs import fit_to_show
from econkit.coursework.running.capture import decode, snapshot
from econkit.coursework.running.exhibits import Exhibit, best_exhibit
from econkit.coursework.running.findings import (
    Finding,
    answers_in,
    counting,
    finding_of,
    findings_in,
)
from econkit.coursework.running.plan import Standing, job_for, readings, work_on
from econkit.coursework.running.recognition import recognise, sections
from econkit.coursework.running.records import Cause
from econkit.coursework.running.runner import Runner
from econkit.coursework.running.written import Writing, written_answer
from econkit.errors import EconkitError
from econkit.exercises import Choice, Function, Question, Written
from econkit.exercises.slips import CARET, last_step_in, line_with_caret, plain_words
from econkit.exercises.values import NotNumbers, as_parts, describe
from econkit.markup import markdown
from econkit.startup import BEING_MARKED

WRITTEN, FUNCTION, LETTER = "a written answer", "a function", "one letter of "
OUTPUT = "a figure, a table or other output"
UNSEEN = f"is {OUTPUT}. Check for yourself that it is there."
NOT_RUN = (
    "has not been set by any cell that has run. If Run All stopped at a red error, run the cells "
    "below it yourself. Keep the name that was given."
)
HEADING = re.compile(r"^#{2,6} +(.*\S)", re.MULTILINE)
WORTH = re.compile(r"# [\d.]+ points?$", re.MULTILINE)

PUT_BACK = """
A given cell was deleted. The marker will put it back, as this check did.
To have it while you work, paste this into a new cell in its place:
"""
CLOSING = """
This is not a mark: it cannot tell a right answer from a wrong one.
"""
ON_JUPYTER = """\
To hand in: choose File → Save Notebook, then File → Download, and upload
that .ipynb file. Binder keeps nothing and stops after ten idle minutes, so
download whenever you pause. To carry on, drag your file into its file list."""
ON_COLAB = """\
To hand in: choose File → Download → Download .ipynb, and upload that file.
To keep your work, choose File → Save a copy in Drive."""
NOT_SHOWN = """
Colab did not show this check the notebook, so it read only the cells that
you ran. Choose Runtime → Restart session and run all to be sure of those."""


def expectation(question: Question) -> str:
    """The form of an answer, in words. This is all that the students' version holds of a key."""
    if isinstance(question, Written):
        return WRITTEN
    if isinstance(question, Function):
        return FUNCTION
    if isinstance(question, Choice):
        return LETTER + ", ".join(sorted(question.feedback))
    return describe(as_parts(question.value, question.value))


def review(
    variables: Mapping[str, Any] | None = None,
    expected: Mapping[str, str] = {},
    trials: str = "{}",
    files: Mapping[str, str] = {},
) -> None:
    """Print what is left to do.

    `expected` has the form of each answer. `trials` is JSON, with the arguments of one call for
    each function and the form of its result. `files` has the digest of each data file.
    """
    if BEING_MARKED in os.environ:
        return
    variables = sys._getframe(1).f_globals if variables is None else variables
    tried = json.loads(trials)
    calls = {name: [trial["arguments"]] for name, trial in tried.items()}
    saved = _saved_cells(variables)
    ran = _cells_run(expected, saved)
    cells = saved if _is_up_to_date(saved, ran) else ran
    problems = {}
    if saved and cells is ran:
        problems["The file"] = "differs from what you ran. Save it, and run all the cells again."
    ids = typed_ids(cells) if cells else [normal_id(str(variables.get("STUDENT_ID") or ""))]
    if len(ids) > 1:
        problems["STUDENT_ID"] = "is set to several IDs. Keep only the line at the top."
    elif not any(ids):
        problems["STUDENT_ID"] = "is empty. Fill it in at the top, and run all the cells again."

    problems |= {name: _file_problem(Path(name), digest) for name, digest in files.items()}
    problems |= dict.fromkeys(expected, "")
    coded = {name: form for name, form in expected.items() if form not in (WRITTEN, OUTPUT)}
    outputs = [name for name, form in expected.items() if form == OUTPUT]
    outline = _outline(saved if any(cell.released for cell in saved) else cells, expected)
    cells = recognise(outline, cells if cells is saved else ran + _not_run(outline, saved, ran))
    data = DataFiles(Path.cwd(), {name: files[name] for name in files if Path(name).is_file()})
    work, seen, ran_so_far = work_on(outline, cells), [], []

    def judge(findings: dict[str, list[Finding]]) -> None:
        seen.append(findings)
        for name, form in coded.items():
            runs = [one[name] for one in seen]
            problems[name] = _answer_problem(name, runs, form, tried.get(name, {}).get("form"))

    if not cells:  # outside Jupyter there are no cells, only the variables that they left
        judge({n: [finding_of(snapshot(variables, n, calls.get(n)))] for n in coded})
        problems |= dict.fromkeys(outputs, UNSEEN)
    for steps in readings(outline, cells, "".join(ids[:1])) if cells else []:
        with Runner(sandbox=False, data=data) as runner:  # it is the student's own code
            report = runner.run(job_for(steps, calls, outputs, data.digests))
        if report.failure and not seen:
            raise EconkitError(f"This notebook could not be marked as it is. {report.failure}")
        judge(findings_in(steps, report, outline.answers))
        ran_so_far.append((steps, report))
        for name in outputs:
            problems[name] = _output_problem(best_exhibit(name, ran_so_far), bool(work[name]))
            if not any(step.question == name for step in steps):  # its cell was not recognised
                problems[name] = UNSEEN
        if not any(problems[name] and work[name] for name in [*coded, *outputs]):
            break
    for name in coded if seen else []:
        advice = _advice(counting(seen[0][name]), variables.get(name), calls.get(name, []))
        if advice:
            problems[name] = f"{problems[name].removesuffix('.') or 'has a slip'}. {advice}"
    if cells and not saved:  # a cell that has not run is out of sight
        problems |= {name: NOT_RUN for name in coded if not _is_reached(name, cells)}
    for name in (name for name, form in expected.items() if form == WRITTEN):
        problems[name] = _written_problem(saved, expected, name)
    _print_report(problems, outline, saved)


def _advice(found: Finding, answer: Any, calls: Sequence[Any]) -> str:
    """Plain words on the slips that need show no error when their cell runs.

    One is x^2. The others are inside a function, so one that failed is called here once more.
    """
    if line_with_caret(found.source):
        return CARET
    if isfunction(answer) and found.fault and found.fault.cause in (Cause.NAME, Cause.CODE):
        with redirect_stdout(StringIO()):
            try:
                for arguments in calls:
                    answer(*decode(arguments))
            except (Exception, SystemExit) as error:
                place = last_step_in(answer.__globals__, error)
                return (place and plain_words(place, error)) or ""
    return ""


def _is_up_to_date(saved: Sequence[Cell], ran: Sequence[Cell]) -> bool:
    """Whether the saved file is the one to check.

    It is if all its code has run here, if nothing but its code has (as when Run All stops at an
    error), or if no ID has.
    """
    run_here, code = _code_of(ran), _code_of(saved)
    return bool(saved) and (not typed_ids(ran) or run_here >= code or run_here <= code)


def _code_of(cells: Sequence[Cell]) -> set[str]:
    code = (c.source.strip() for c in cells if c.kind == "code" and REVIEW_CALL not in c.source)
    return set(filter(None, code))


def _is_reached(tag: str, cells: Sequence[Cell]) -> bool:
    return any(cell.tag == tag or (tag.isidentifier() and assigns(cell, tag)) for cell in cells)


def _not_run(outline: Outline, saved: Sequence[Cell], ran: Sequence[Cell]) -> list[Cell]:
    """The parts of the saved file that this kernel has not come to. The marker will run them."""
    ran, run_here = recognise(outline, ran), _code_of(ran)
    return [
        cell
        for section, cell in sections(outline, recognise(outline, saved))
        if (section in outline.answers or cell.kind == "code")
        and not (_is_reached(section, ran) or cell.source.strip() in run_here or typed_ids([cell]))
    ]


def _print_report(problems: Mapping[str, str], outline: Outline, saved: Sequence[Cell]) -> None:
    lines = [
        fill(f"  {name}{_place(outline, name)} {problem}", 76, subsequent_indent="    ")
        for name, problem in problems.items()
        if problem
    ]
    heading = "To look at:" if lines else "Every question has an answer of the right shape."
    for cell in _deleted(outline, saved):
        lines += [PUT_BACK, indent(cell.source, "    ")]
    lines += [NOT_SHOWN] if on_colab() and not saved else []
    print(heading, *lines, CLOSING, ON_COLAB if on_colab() else ON_JUPYTER, sep="\n")


def _place(outline: Outline, name: str) -> str:
    """The heading above an answer. A written answer's name is nowhere on the student's page."""
    prompt = outline.prompt(name)
    headings = HEADING.findall(prompt.source) if prompt and prompt.kind == "markdown" else []
    return f" ({headings[-1]})" if headings else ""


def _saved_cells(variables: Mapping[str, Any]) -> list[Cell]:
    """The cells of this notebook as last saved. JupyterLab and VS Code both say where it is."""
    path = os.environ.get("JPY_SESSION_NAME") or variables.get("__vsc_ipynb_file__") or ""
    with suppress(OSError, EconkitError):
        if on_colab():
            return parse(notebook_in_browser()).cells
        return parse(
            (Path(path) if Path(path).exists() else Path(Path(path).name)).read_bytes()
        ).cells
    return []


def _cells_run(expected: Mapping[str, str], saved: Sequence[Cell]) -> list[Cell]:
    """The cells that this kernel has run, for when the saved file is behind or out of reach.

    They have no tags. An answer cell is known by its saved text, by its first line, or by being
    next in turn.
    """
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    cells: list[Cell] = []
    waiting = [name for name, form in expected.items() if form != WRITTEN]
    known = {cell.source.strip(): [cell.tag] for cell in saved if cell.tag in waiting}
    for source in shell.history_manager.input_hist_raw if shell else []:
        if not source.strip() or REVIEW_CALL in source:
            continue
        cell = Cell("code", source)
        names = [name for name in expected if assigns(cell, name)]
        tags = known.get(source.strip()) or [name for name in waiting[:1] if name in names]
        if tags := tags or (WORTH.match(source) and (names[-1:] or waiting[:1])) or []:
            cell = replace(cell, tag=tags[0])
            waiting = [name for name in waiting if name != cell.tag]
        if typed_ids([cell]):  # a corrected ID takes the place of the one before
            cells = [earlier for earlier in cells if not typed_ids([earlier])]
            cells.insert(0, cell)
        else:
            cells.append(cell)
    return cells


def _outline(cells: Sequence[Cell], expected: Mapping[str, str]) -> Outline:
    """The problem set as it was released or, failing that, as far as the student's copy shows."""
    if released := next((cell.released for cell in cells if cell.released), ()):
        blanks = {c.tag: replace(c, asked=c.source) for c in released if c.tag in expected}
        if blanks.keys() == expected.keys():
            return Outline(list(released), blanks)
    answers = {n: Cell("markdown" if f == WRITTEN else "code", "", n) for n, f in expected.items()}
    order: list[Cell] = []
    for cell in cells:
        if cell.tag not in ("", CLOSING_TAG, REVIEW_TAG, *(known.tag for known in order)):
            order.append(answers.get(cell.tag, cell))
    # A copy of an answer cell may stand above it. Its own place is below the prompt that names it.
    for name, answer in answers.items():
        if prompt := next((cell for cell in order if cell.asks == name), None):
            order = [cell for cell in order if cell is not answer]
            order.insert(order.index(prompt) + 1, answer)
    return Outline(order, answers)


def _deleted(outline: Outline, saved: Sequence[Cell]) -> list[Cell]:
    present = {cell.tag for cell in recognise(outline, saved)}
    return [c for c in outline.given.values() if c.kind == "code" and c.tag not in present]


def _answer_problem(
    name: str, runs: Sequence[Sequence[Finding]], form: str, result_form: str | None
) -> str:
    """What is amiss with the best of the values that the marker will try, and where it is from."""

    def problem(found: Finding) -> str:
        if form == FUNCTION:
            return _function_problem(found.variable or name, found, result_form)
        return _cell_problem(found) or _problem(found.value, form)

    first, *others = runs
    answers = answers_in(first, [f for run in others for f in run], form.startswith(LETTER))
    if not answers:
        return problem(counting(first))
    found = min(answers, key=lambda found: bool(problem(found)))
    fault = problem(found) and f" It {problem(found)}"
    if found.standing is Standing.OTHER_NAME:
        own = counting(first).error
        return (
            f"will be read from your variable {found.variable}, since its cell gives {name} no "
            f"value.{fault} If that is your answer, call it {name}. {own}"
        )
    if found.standing is Standing.ELSEWHERE and any(f.standing is Standing.OWN_CELL for f in first):
        return f"will be read from a cell elsewhere, since its own cell gives it no value.{fault}"
    return problem(found)


def _written_problem(saved: Sequence[Cell], expected: Mapping[str, str], name: str) -> str:
    if not any(cell.tag for cell in saved):
        return "is a written answer. Check for yourself that it is there."
    outline = _outline(saved, expected)
    writing = written_answer(outline, recognise(outline, saved), name)
    if writing.lacks_a_picture:
        return "links to a picture that will not be handed in. Paste the picture into the cell."
    if len(writing.pictures) > PHOTOGRAPHS:
        return f"has more than {PHOTOGRAPHS} pictures, and the marker is shown no more."
    if not all(map(fit_to_show, writing.pictures)):
        return "has a picture that cannot be shown. Save it as JPEG or PNG, and paste that."
    if not writing.text:
        return "has no text in the saved notebook. Write it, save, and run this again."
    return _typesetting_problem(writing)


def _typesetting_problem(writing: Writing) -> str:
    """The marking page is not Jupyter, so an answer that looks right here may not there."""
    texts = (cell.source for cell in writing.cells if cell.kind == "markdown")
    page = BeautifulSoup("".join(markdown(text, unabridged=True) for text in texts), "html.parser")
    if formula := page.select_one("code.latex"):
        return (
            f"has a formula that the marker will see as raw LaTeX: {shorten(formula.text, 60)}. "
            "Look for a slip in it, or write it with plainer commands."
        )
    return ""


def _output_problem(exhibit: Exhibit, has_work: bool) -> str:
    if exhibit.error:
        return f"fails when the notebook is run afresh: {exhibit.error}"
    if exhibit.is_cut:
        return "shows more than the marker will see. Keep only what the question asks for."
    if not has_work:
        return "is not answered."
    if not exhibit.outputs:
        return "shows nothing. Draw the figure, or end the cell with the table."
    return ""


def _file_problem(path: Path, digest: str) -> str:
    if not path.is_file():
        return "is missing. Put that file, which came with the problem set, beside this notebook."
    if digest_of(path) != digest:
        return "is not as it was handed out. The marker uses the original, so get that again."
    return ""


def _cell_problem(found: Finding) -> str:
    if found.error:
        return f"gives no answer when the notebook is run afresh. {found.error}"
    if not found.values:
        return "is not answered: no cell sets that name. Keep the name that was given."
    return "is not answered." if found.is_empty else ""


def _function_problem(name: str, found: Finding, form: str | None) -> str:
    if found.called and found.value is None:
        return "returns nothing. End it with a return line: what it prints is not read."
    if problem := _cell_problem(found):
        return problem
    if found.called:
        problem = _problem(found.value, form, may_be_round=True) if form else ""
        return problem and f"was tried on new data, and its result {problem}"
    if not callable(found.value):
        return "should be a function."
    # Without arguments to try it on, only its text can tell.
    for node in statements(found.source):
        if isinstance(node, ast.FunctionDef) and node.name == name:
            results = {ast.unparse(r) for r in ast.walk(node) if isinstance(r, ast.Return)}
            if results <= {"return"} or ast.unparse(node.body[-1]) == "return ...":
                return "returns no answer. End it with a return line that gives its result."
    return ""


def _problem(answer: Any, form: str, may_be_round: bool = False) -> str:
    if form.startswith(LETTER):
        options = dict.fromkeys(form.removeprefix(LETTER).split(", "), "")
        verdict = Choice("", options).judge(answer)
        return f"should be {form}, in quotation marks." if verdict.mistake is None else ""
    try:
        pieces = form.count(", then ") + 1
        parts = as_parts(answer, (None,) * pieces if pieces > 1 else None)
    except NotNumbers as problem:
        return str(problem)
    if describe(parts) != form:
        return f"is {describe(parts)}, and should be {form}."
    numbers = np.concatenate([part.ravel() for part in parts])
    if not np.isfinite(numbers).all():
        return "holds nan or inf."
    if not may_be_round and any(numbers % 1) and all(float(f"{n:.4g}") == n for n in numbers):
        return "looks rounded. Unless it is exact, give the calculation and not its printed value."
    return ""
