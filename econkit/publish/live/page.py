"""The HTML of a lesson's explorers and questions, and the script and stylesheet that it needs.

An instructor's own modules must be importable, and their data in the working folder.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

from econkit import widgets
from econkit.errors import EconkitError
from econkit.exercises import Choice, find_question
from econkit.markup import code, markdown
from econkit.publish.lesson import Exercise, ExplorerCall, Fold, Lesson
from econkit.publish.live.frames import draw, write_frames
from econkit.publish.live.groundwork import groundwork, run
from econkit.publish.live.stops import needed_axes
from econkit.publish.live.verdicts import verdict_table
from econkit.publish.typesetting import templates_of
from econkit.widgets.controls import Control, Slider
from econkit.widgets.widget import Explorer

HERE, WIDGETS = Path(__file__).parent, Path(widgets.__file__).parent
SCRIPTS = [WIDGETS / "screen.js", HERE / "explorers.js", HERE / "numbers.js", HERE / "questions.js"]
STYLESHEETS = [WIDGETS / "explorer.css", HERE / "live.css"]
# What a solution calls on when a calculator will not do.
NEEDS_PYTHON = re.compile(r"\b(?:ek\.(?!check)|pd\.|stats\.|linalg\.)")

_templates = templates_of(HERE)


def write_assets(folder: Path) -> None:
    """Write live.js and live.css in a folder at the top of the site. Pages need `markup.STYLE` too.

    The modules become one plain script, since a page that is opened from a disk may import none.
    """
    script, style = (
        "\n".join(file.read_text(encoding="utf-8") for file in files)
        for files in (SCRIPTS, STYLESHEETS)
    )
    script = re.sub(r"(?m)^(?:import .*|export default .*|export )", "", script)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "live.js").write_text(f'"use strict";(() => {{\n{script}}})()\n', encoding="utf-8")
    (folder / "live.css").write_text(style, encoding="utf-8")


@dataclass(frozen=True)
class Staging:
    """All that an explorer takes from its notebook. No other edit there changes its frames."""

    notebook: str
    program: list[str]
    text: str  # the prediction, "Try this" and the answer, which name the settings that matter
    prediction: str = ""  # its label, since its feedback may name settings too


def stage(lesson: Lesson, block: ExplorerCall) -> Staging:
    passages = [block.try_this or block.guide]
    if asked := block.prediction:
        folds = (fold for fold in lesson.blocks if isinstance(fold, Fold))
        passages += [asked.prompt, *asked.options.values()]
        passages += [fold.text for fold in folds if fold.answers == asked.label]
    program = groundwork(lesson, block, block.source)
    return Staging(lesson.name, program, "\n".join(passages), asked.label if asked else "")


def instructions(staging: Staging) -> str:
    """All that a reader is told to do with the explorer. Its program must have been run."""
    question = staging.prediction and find_question(staging.prediction)
    feedback = question.feedback.values() if isinstance(question, Choice) else []
    return "\n".join([staging.text, *feedback])


def staged_explorer(staging: Staging) -> Explorer:
    explorer = run(staging.program, staging.notebook)
    if not isinstance(explorer, Explorer):
        raise EconkitError(
            f"In {staging.notebook}, a cell shows an explorer but does not end in it. "
            "Give each explorer a cell of its own, with the call as the last line."
        )
    return explorer


def write_explorer(site: Path, staging: Staging) -> Markup:
    """Write its frames under `site`/frames, and give its controls and opening frame."""
    explorer = staged_explorer(staging)
    film, opening = explorer.film, explorer.settings
    axes = needed_axes(film, opening, instructions(staging))
    reel = write_frames(film, axes, site / "frames", owner=repr(staging))
    place = (0, *map(list.index, reel.stops[1:], opening.values()))
    frame = draw(film, reel.stops, place)
    controls = zip(film.controls.items(), reel.stops[1:], place[1:], strict=True)
    return _render(
        "explorer.html",
        title=film.title,
        controls=[_control(*control) for control in controls],
        screen=Markup(film.html(frame["marks"], frame["caption"])),
        reel={"folder": reel.folder, "tile": reel.tile, "samples": len(reel.stops[0])},
    )


def question_form(lesson: Lesson, block: Exercise, course: str, link: str = "") -> Markup | None:
    """A form with the options or the givens; None unless the answer is a letter or one number.

    A browser remembers answers under the name `course`. `link` is the address of the notebook.
    """
    run(groundwork(lesson, block), lesson.name)
    table = verdict_table(find_question(block.label))
    if table is None:
        return None
    letters = [] if "edges" in table else table["said"]
    return _render(
        "question.html",
        block=block,
        course=course,
        table=table,
        options={x: markdown(block.options.get(x, ""), lesson.attachments) for x in letters},
        given=block.given and code(block.given),
        needs_python=NEEDS_PYTHON.search(block.given + block.solution),
        link=link,
    )


def memory_note(course: str) -> Markup:
    """A line for the foot of a page: where answers are kept, and a button to clear them."""
    return _render("memory.html", course=course)


def _control(named: tuple[str, Control], stops: list[Any], place: int) -> dict[str, Any]:
    name, control = named
    is_slider, shown = isinstance(control, Slider), stops
    if is_slider:
        decimals = max(len(f"{x:.12f}".rstrip("0").partition(".")[2]) for x in stops)
        shown = [f"{value:.{decimals}f}".replace("-", "−") for value in stops]
    return {"name": name, "label": control.label, "slides": is_slider, "shown": shown, "at": place}


def _render(template: str, **parts: Any) -> Markup:
    return Markup(_templates.get_template(template).render(parts))
