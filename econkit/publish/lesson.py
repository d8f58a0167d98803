"""A notebook read as a lesson: typed blocks, which the book, the slides and the PDF all show.

A block is recognised by the course's conventions. Whatever follows none is `Prose` or `WorkedCode`.
"""

import mimetypes
import re
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from econkit.exercises.answer_cells import labels_in
from econkit.snapshots import OURS, WIDGET_POINTER

Output = dict[str, Any]  # as nbformat stores it

# What makes sense only beside a kernel is marked so: a cell with a tag, or words with a <span>.
LEFT_OUT = {"notebook-only", "remove-cell"}
NOTEBOOK_ONLY = re.compile(r'(?s)<span class="notebook-only">.*?</span>')
PICTURE = re.compile(r"""(?:!\[[^\]]*\]\(|<img\b[^>]*?\bsrc=["'])(?:<([^>]+)>|([^"'):]+\.\w+))""")
TITLE = re.compile(r"\A\s*# +(.+)\n*")
FOLD = re.compile(r"(?s)<details>\s*<summary>([^<]*)</summary>((?:(?!</?details).)*)</details>")
LETTER_AS_CODE = re.compile(r'```python\n\w+ = "([a-z])"\n```')
ANSWER_TITLE = re.compile(r"(?:Solution|Answer|Model answer) to (\S+).*")
# A question's heading, and the rest of its cell.
ASKING = re.compile(r"(?ms)^#{2,6} +((?:Exercise|Prediction|Question) +(\S+)[^\n]*)\n(.*)")
HEADING = re.compile(r"(?m)^#{2,6} ")
OPTION = re.compile(r"(?m)^- \*\*\((\w)\)\*\* (.*(?:\n +\S.*)*)\n?")
TRY_THIS = re.compile(r"(?ms)(.*?)^\*\*Try this\*\*\s*(.*)")
COURSE_EXPLORER = re.compile(r"(?m)^(?:\w+\.)?explore\.\w+\(.*\)\s*\Z")


@dataclass(frozen=True)
class Prose:
    """Markdown, headings included."""

    text: str


@dataclass(frozen=True)
class WorkedCode:
    source: str
    outputs: list[Output]
    is_hidden: bool = False  # no page shows it, but an explorer further on may need it

    @property
    def listing(self) -> str:
        """The code as a page prints it, without the lines that only configure Jupyter."""
        return re.sub(r"(?m)^%config .*\n*", "", self.source)

    @property
    def only_sets_up(self) -> bool:
        """Whether it just imports and configures, which a reader with no kernel can skip."""
        setting_up = re.compile(r"import |from \S+ import |%|$")
        return not self.outputs and all(map(setting_up.match, self.source.splitlines()))


@dataclass(frozen=True)
class Fold:
    """Markdown that is hidden until it is asked for."""

    title: str
    text: str

    @property
    def answers(self) -> str | None:
        """The label of the question that this answers, if it is a solution."""
        found = ANSWER_TITLE.fullmatch(self.title)
        return found[1] if found else None


@dataclass(frozen=True)
class Exercise:
    """A question with an answer cell. `find_question(label)` has its key."""

    label: str  # "3.7"
    heading: str  # "Exercise 3.7 (optional)"
    prompt: str  # without the options
    options: dict[str, str]  # the Markdown for each letter; empty unless it is multiple choice
    source: str  # the answer cell, with its blanks and its ek.check
    hint: str = ""
    solution: str = ""

    @property
    def given(self) -> str:
        """The answer cell without its check; empty if it gives nothing but a blank to fill."""
        code = "\n".join(line for line in self.source.splitlines() if not labels_in(line)).strip()
        return "" if re.fullmatch(r"\w+ = \.\.\.( *#.*)?", code) else code


@dataclass(frozen=True)
class Prediction(Exercise):
    """Its `solution` is empty: the answer is a `Fold` further on, after the explorer."""


@dataclass(frozen=True)
class ExplorerCall:
    source: str  # the cell, which ends in the call
    outputs: list[Output]  # the stored picture, with its settings and caption
    prediction: Prediction | None = None  # the one that it settles, which is also a block
    guide: str = ""  # Markdown on how to read the picture
    try_this: str = ""  # a Markdown list, without its heading


@dataclass(frozen=True)
class PaperQuestion:
    label: str  # "3.Q1"
    heading: str  # "Question 3.Q1 (derivation, 8 marks)"
    prompt: str
    model_answer: str


Block = Prose | WorkedCode | Fold | Exercise | ExplorerCall | PaperQuestion


@dataclass(frozen=True)
class Lesson:
    name: str  # the notebook's path among the notebooks: "03-sampling-distribution.ipynb"
    title: str  # Markdown: "Week 3: The sampling distribution". It is in none of the blocks.
    blocks: list[Block]
    attachments: dict[str, Any] = field(default_factory=dict)  # for `markup.markdown`

    @property
    def stem(self) -> str:
        return self.name.removesuffix(".ipynb")


def read_lesson(name: str, notebook: Any, folder: Path | None = None) -> Lesson:
    """`notebook` is as `nbformat.read` gives it, and `folder` is where its pictures are."""
    attachments = _pictures_beside(notebook, folder) if folder else {}
    blocks: list[Block] = []
    for block in _cells(notebook, attachments):
        last = blocks.pop() if blocks else None
        blocks += _joined(last, block) if last else [block]
    title = PurePosixPath(name).stem
    texts = [(place, block.text) for place, block in enumerate(blocks) if isinstance(block, Prose)]
    for place, text in texts[:1]:
        if found := TITLE.match(text):
            title, blocks[place] = found[1].strip(), Prose(text[found.end() :])
    return Lesson(name, title, [block for block in blocks if block != Prose("")], attachments)


def _pictures_beside(notebook: Any, folder: Path) -> dict[str, Any]:
    """The picture files that its text shows, in the form of attachments."""
    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    pictures = {}
    for name in (unquote("".join(forms)) for forms in PICTURE.findall(text)):
        kind = mimetypes.guess_type(name)[0] or ""
        if kind.startswith("image/") and (folder / name).is_file():
            pictures[name] = {kind: b64encode((folder / name).read_bytes()).decode()}
    return pictures


def _cells(notebook: Any, attachments: dict[str, Any]) -> Iterator[Block]:
    """A block for each cell, judged by itself."""
    for place, cell in enumerate(notebook.cells):
        source = cell.source.strip("\n").rstrip()
        if not source or cell.cell_type == "raw":
            continue
        if LEFT_OUT & {*cell.metadata.get("tags", [])}:
            if cell.cell_type == "code":
                yield WorkedCode(source, [], is_hidden=True)
            continue
        if cell.cell_type == "markdown":
            source = NOTEBOOK_ONLY.sub("", source).rstrip()
            for file, picture in cell.get("attachments", {}).items():
                # Pasted pictures are all called image.png, each in its own cell.
                attachments[f"{place}-{file}"] = picture
            source = re.sub(r"""(?<=[("'])attachment:""", f"attachment:{place}-", source)
            fold = FOLD.fullmatch(LETTER_AS_CODE.sub(r"The answer is **(\1)**.", source))
            yield Fold(fold[1].strip(), fold[2].strip()) if fold else Prose(source)
            continue
        shown = [output for output in cell.outputs if OURS not in output.get("metadata", {})]
        if len(shown) < len(cell.outputs) or COURSE_EXPLORER.search(source):
            yield ExplorerCall(source, shown)
        elif (labels := labels_in(source)) and "..." in source:
            # An answer cell's stored output only says to fill in the blanks.
            asking = Exercise(labels[0], f"Exercise {labels[0]}", "", {}, source)
            yield asking if len(labels) == 1 else WorkedCode(source, [])
        else:
            yield WorkedCode(source, list(filter(_is_for_readers, shown)))


def _is_for_readers(output: Output) -> bool:
    """A widget needs a kernel, and a warning names files on the author's computer."""
    return output.get("name") != "stderr" and WIDGET_POINTER not in output.get("data", {})


def _joined(last: Block, block: Block) -> list[Block]:
    """What two neighbours become: often a question takes in its next cell."""
    match last, block:
        case Prose(text), Exercise() if found := _last_question(text):
            return [Prose(text[: found.start()].strip()), _asked(found, block)]
        case Prediction(), ExplorerCall():
            return [last, replace(block, prediction=last)]
        case Prediction(), _:
            pass
        case Exercise(hint=""), Fold("Hint", text):
            return [replace(last, hint=text)]
        case Exercise(solution=""), Fold() if block.answers == last.label:
            return [replace(last, solution=block.text)]
        case ExplorerCall(try_this=""), Prose(text) if found := TRY_THIS.fullmatch(text):
            if not HEADING.search(text):
                return [replace(last, guide=found[1].strip(), try_this=found[2])]
        case Prose(text), Fold() if (found := _last_question(text)) and found[2] == block.answers:
            question = PaperQuestion(found[2], found[1], found[3].strip(), block.text)
            return [Prose(text[: found.start()].strip()), question]
    return [last, block]


def _last_question(text: str) -> re.Match[str] | None:
    """The question under the text's last heading, if that heading is a question's."""
    headings = list(HEADING.finditer(text))
    return ASKING.match(text, headings[-1].start()) if headings else None


def _asked(question: re.Match[str], cell: Exercise) -> Exercise:
    """An answer cell, with the heading and prompt above it."""
    heading, _, text = question.groups()
    kind = Prediction if heading.startswith("Prediction") else Exercise
    options = dict(OPTION.findall(text))
    return kind(cell.label, heading, OPTION.sub("", text).strip(), options, cell.source)
