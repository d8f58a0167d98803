"""`econkit release`: prove a master, then write the students' version of it."""

import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from econkit.coursework.authoring.checklist import expectation
from econkit.coursework.authoring.enclosures import check_room, enclose, write_bundle
from econkit.coursework.authoring.handout import handout_cells, write_handout
from econkit.coursework.authoring.keys import Keys, keys_for
from econkit.coursework.authoring.master import HIDDEN, Master, read_master
from econkit.coursework.authoring.privacy import check_privacy
from econkit.coursework.authoring.prompts import check_prompts
from econkit.coursework.authoring.solutions import MARKER
from econkit.coursework.marks.judging.scoring import Attempt, exhibits, prepare, score
from econkit.coursework.marks.results import Part
from econkit.coursework.notebook import Cell, opening, parse
from econkit.coursework.overwriting import refuse_overwrite
from econkit.coursework.running.recognition import misnamed
from econkit.coursework.running.records import Cause, Job, Report
from econkit.coursework.running.runner import Runner, cores
from econkit.errors import EconkitError
from econkit.exercises import Function, Number, Question

TRIAL_IDS = ["0012345", "ab98765", "20270042", "7"]
WHICH_FILES = (
    " A data file is there, read-only, if it is in the master's folder and a given cell or a "
    'solution has its whole name in quotation marks, as in "lfs.csv".'
)


def release(master_path: Path, target: Path, private: bool = False) -> list[str]:
    """Write the students' version. Returns remarks on the master that do not stop its release.

    `private` states that students cannot read the repository that holds the master.
    """
    master = read_master(master_path)
    if target.is_dir() or target.suffix != ".ipynb":
        raise EconkitError(f"Give a notebook's name after -o, such as {target / master_path.name}.")
    refuse_overwrite([master_path], [target])
    earlier = _cells_in(target)
    if any(MARKER.search(cell.source) for cell in earlier):
        raise EconkitError(
            f"{target} is a master, which would be lost. Give another name after -o."
        )
    if mismatch := misnamed(master, earlier):
        raise EconkitError(f"{mismatch} If no student has {target} yet, you may delete it instead.")
    if not private:
        check_privacy(master, target)
    check_room(master.data, target)
    with ThreadPoolExecutor(cores()) as pool, _runner_for(master) as runner:
        runner.start()  # it gets ready while the keys are worked out
        keys = {student_id: keys_for(master, student_id) for student_id in TRIAL_IDS}
        check_prompts(master, keys[TRIAL_IDS[0]])
        remarks = _hidden_text(master) + _compare_keys(list(keys.values()))
        cells = handout_cells(master, keys[TRIAL_IDS[0]])
        _prove(master, keys, cells, partial(pool.map, runner.run))
    enclose(master.data, target)
    write_handout(master, cells, target)
    write_bundle(master.data, target)
    return remarks


def _cells_in(path: Path) -> list[Cell]:
    try:
        return parse(path.read_bytes()).cells
    except (FileNotFoundError, EconkitError):
        return []


def _hidden_text(master: Master) -> list[str]:
    """A cell with a mark scheme is hidden whole, even if it starts with a question."""
    starts = [HIDDEN.split(cell.source)[0].strip() for cell in master.hidden if cell.kind != "code"]
    return [
        f"Students will not see the text that starts {start[:60]!r}, since its cell is hidden. "
        "If they should, give it a cell of its own."
        for start in starts
        if start
    ]


def _runner_for(master: Master) -> Runner:
    try:
        return Runner(True, [master.path, master.path.resolve().parent], master.data)
    except EconkitError:  # the code is the instructor's own; a sandbox only makes the trial truer
        return Runner(sandbox=False, data=master.data)


def _prove(
    master: Master,
    keys: Mapping[str, Keys],
    handout: Sequence[Cell],
    run_all: Callable[[Iterable[Job]], Iterable[Report]],
) -> None:
    """The solutions must earn every point, and the untouched handout none."""
    first, secret = TRIAL_IDS[0], secrets.token_hex(16)
    solved = [prepare(master, master.cells, who, keys[who], secret) for who in keys]
    blank = prepare(master, handout, first, keys[first], secret)
    *reports, blank_report = run_all(attempt.job() for attempt in [*solved, blank])

    for who, attempt, report in zip(keys, solved, reports, strict=True):
        for name, part in _automatic_parts(attempt, report).items():
            if not part.right:
                raise EconkitError(
                    f"The master's solution of {name!r} does not earn its points for the ID "
                    f"{who!r}. A student would be told: {part.message}{_errors(attempt, report)}"
                )
        if errors := _errors(attempt, report):
            raise EconkitError(f"The master does not run cleanly for the ID {who!r}.{errors}")
        for name, exhibit in exhibits(attempt, [report]).items():
            if exhibit.is_cut or not exhibit.outputs:
                raise EconkitError(
                    f"The key {name!r} is Written and its cell is code, so the answer is what "
                    f"it shows. The master's shows {'too much' if exhibit.is_cut else 'nothing'}. "
                    "Draw a figure or end with a table; for words, use a Markdown cell."
                )
    for name, part in _automatic_parts(blank, blank_report).items():
        if part.right:
            raise EconkitError(
                f"The students' version would already hold the answer {name!r}. "
                "Move it between ### BEGIN SOLUTION and ### END SOLUTION."
            )


def _automatic_parts(attempt: Attempt, report: Report) -> dict[str, Part]:
    if report.failure:
        raise EconkitError(f"The master could not be run. {report.failure}")
    return score(attempt, [report])


def _errors(attempt: Attempt, report: Report) -> str:
    for outcome in report.outcomes:
        if outcome.faults:
            start = opening(attempt.readings[0][outcome.step].source)
            fault = outcome.faults[0]
            advice = WHICH_FILES * (fault.cause is Cause.MACHINE)
            return f" The cell that starts {start!r} failed with {fault.text}.{advice}"
    return ""


def _compare_keys(trials: Sequence[Keys]) -> list[str]:
    remarks = []
    for name in trials[0].keys:
        first, *others = [keys.questions[name] for keys in trials]
        if any(_messages(other) != _messages(first) for other in others):
            raise EconkitError(
                f"The feedback of {name!r} differs between students, so it may give away a key. "
                "Name each mistake in words, with no number from the data."
            )
        if any(expectation(other) != expectation(first) for other in others):
            raise EconkitError(f"The answer {name!r} must have the same shape for every student.")
        if isinstance(first, Number) and all(other.judge(first.value) for other in others):
            remarks.append(f"{name!r} is the same for every student, so it can be copied.")
        remarks += [
            f"For {name!r}, this mistake gives the right answer: {message}"
            for message in _harmless_mistakes(first)
        ]
    return remarks


def _messages(question: Question) -> list[str]:
    return [*getattr(question, "mistakes", []), *getattr(question, "feedback", {}).values()]


def _harmless_mistakes(question: Question) -> list[str]:
    if not isinstance(question, Number | Function):
        return []
    return [message for message, wrong in question.mistakes.items() if question.judge(wrong)]
