"""Choose what goes on a lesson's slides.

A lesson with a recap or a summary has marked what matters, so its slides keep to its main results.
Any other notebook is shown whole. A derivation's last words seldom stand alone, so an author can
give a slide words of its own in a note, which is a comment that no page shows.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from econkit.publish.lesson import (
    Block,
    Exercise,
    ExplorerCall,
    Fold,
    Lesson,
    PaperQuestion,
    Prediction,
    Prose,
    WorkedCode,
)
from econkit.publish.links import QUESTION
from econkit.publish.slides.passages import (
    LINE,
    LINES,
    LIST,
    height,
    in_slides,
    is_formula,
    is_paragraph,
    is_whole,
    letters,
    passages,
    sentences,
)

HEADING = re.compile(r"(#{1,6}) +(.*)")
REVIEW = re.compile(r"(?i)recap|summary")
TIMING = re.compile(r"About \d+ minutes")
CASE_STUDY = re.compile(r"(?:\d+\. )?Replication")
# A theorem, a rule or an assumption, whose name opens a paragraph or a list in bold.
STATEMENT = re.compile(
    r"(?:- )?\*\*(?!Step|Rule \d)(?:[A-Z]+\.?\d[.,]|"
    r"[^*]*\b(?i:theorem|lemma|definition|law of|inequality|rule)\b[^*]*\*\*)"
)
NOTE = re.compile(r"(?s)<!--\s*slide:(.*?)-->")
BOX = "[box]"  # in a note, the place of the formula
GOALS = re.compile(r"By the end")
# Sentences that speak to a reader of the notebook.
ASIDE = re.compile(
    r"About \d+ minutes|^Here (?:is|are) |`ek\.|`np\.|"
    r"\b(?:[Tt]he cell|[Ee]xercises?|[Ss]itting|the code|numpy)\b"
)
POINTS_BACK = re.compile(
    r"[a-z]|(?:Th(?:is|at|ese|ose|ey|en)|It|Its|Both|So|Hence|Here|But|And|Put|Set|Such|Each)\b"
    r"|The (?:last|first|second|third|bracket|same|new)\b"
)
MOVES_ON = re.compile(r"\*\*|(?:In (?:the|our) example|For example|With|Take|Substitute|To find)\b")
GLANCE = re.compile(r"\.describe\(\)|\.head\(|value_counts|simulate\(")  # these give no finding
MOST_LETTERS = 270  # before or after a result
FRAGMENT = 3.5  # lines, which are too few for a slide of their own


@dataclass(frozen=True)
class Slide:
    kind: str  # "title", "text", "result", "finding", "poll", "explorer" or "answer"
    heading: str = ""  # all words are Markdown
    section: str = ""  # in small type, above the heading
    text: str = ""
    block: Block | None = None  # the code, the prediction or the explorer


@dataclass
class Stretch:
    """All under one heading. Prose is in passages."""

    heading: str = ""
    above: str = ""
    items: list[str | Block] = field(default_factory=list)
    notes: dict[int, str] = field(default_factory=dict)  # by the place of the item that follows

    def passage(self, place: int) -> str:
        """Empty if there is something else at that place, or nothing."""
        item = self.items[place] if 0 <= place < len(self.items) else ""
        return item if isinstance(item, str) else ""

    def slide(self, kind: str, text: str = "", block: Block | None = None) -> Slide:
        return Slide(kind, self.heading, self.above, text, block)

    def texts(self, texts: Sequence[str]) -> list[Slide]:
        return [self.slide("text", text) for text in in_slides([*filter(None, texts)])]


def outline(lesson: Lesson) -> list[Slide]:
    opening, *sections = _sections(lesson)
    question = QUESTION.match(opening.passage(0))
    slides = [Slide("title", lesson.title, text=question[1] if question else "")]
    if question:
        opening.heading = question[1]
        opening.items[0] = opening.passage(0)[question.end() :].strip()
    asked = {block.label: block for block in lesson.blocks if isinstance(block, Prediction)}
    is_marked = any(REVIEW.match(section.heading) for section in sections)
    for section in opening, *sections:
        for place, item in enumerate(section.items):
            slides += _activity(section, item, asked)
            if not is_marked:
                slides += _everything(section, place)
            elif REVIEW.match(section.heading):
                slides += section.texts(_review(section)) if place == 0 else []
            elif place in section.notes:
                slides += _as_noted(section, place)
            elif section is opening and isinstance(item, str):
                slides += _opening(section, place)
            elif "(optional)" not in section.heading + section.above:
                slides += _main_result(section, place)
    return _gathered(slides)


def _gathered(slides: list[Slide]) -> list[Slide]:
    """Short neighbours under one heading share a slide, so that none is a mere fragment."""
    kept = slides[:1]
    for slide in slides[1:]:
        last = kept[-1]
        text = f"{last.text}\n\n{slide.text}"
        kinds = {last.kind, slide.kind} if last.heading == slide.heading else {"unrelated"}
        heights = [sum(map(height, passages(part.text))) for part in (last, slide)]
        room = LINES + (4.5 if min(heights) < FRAGMENT else 1)
        if kinds <= {"text", "result"} and sum(heights) <= room:
            kept[-1] = replace(last, text=text)
        elif kinds == {"text", "finding"} and last.kind == "text" and heights[0] < FRAGMENT:
            kept[-1] = replace(slide, text=text)
        else:
            kept.append(slide)
    return kept


def _sections(lesson: Lesson) -> list[Stretch]:
    sections, above = [Stretch(lesson.title)], ""
    for block in lesson.blocks:
        items: Sequence[str | Block] = passages(block.text) if isinstance(block, Prose) else [block]
        for item in items:
            if isinstance(item, str) and (found := HEADING.fullmatch(item)):
                is_minor = len(found[1]) > 2
                title = re.sub(r"^Sitting \d+ of \d+: ", "", found[2])
                sections.append(Stretch(title, above if is_minor else ""))
                above = above if is_minor else title
            elif isinstance(item, str) and (found := NOTE.fullmatch(item)):
                sections[-1].notes[len(sections[-1].items)] = found[1].strip()
            elif not (isinstance(item, WorkedCode) and (item.is_hidden or item.only_sets_up)):
                sections[-1].items.append(item)
    return sections


def _activity(section: Stretch, item: str | Block, asked: dict[str, Prediction]) -> list[Slide]:
    match item:
        case Prediction():
            return [Slide("poll", item.heading, section.heading, item.prompt, item)]
        case ExplorerCall():
            return [section.slide("explorer", block=item)]
        case Fold(title, text) if item.answers and item.answers in asked:
            return [Slide("answer", title, section.heading, text, asked[item.answers])]
    return []


def _opening(section: Stretch, place: int) -> list[Slide]:
    if place == 0:
        return section.texts(sentences(section.passage(0)))
    if GOALS.match(section.passage(place - 1)):
        return Stretch(section.passage(place - 1)).texts([section.passage(place)])
    return []


def _review(section: Stretch) -> list[str]:
    """A recap or the summary, without its reading list and its pointers to other notebooks."""
    kept = []
    for text in map(section.passage, range(len(section.items))):
        if is_paragraph(text):
            said = (
                []
                if text.startswith("**Further reading") or TIMING.match(text)
                else sentences(text)
            )
            pointers = [place for place, sentence in enumerate(said) if ".ipynb" in sentence]
            kept += _points(" ".join(said[: min(pointers, default=len(said))]))
        else:
            kept.append(text)
    return kept


def _as_noted(section: Stretch, place: int) -> list[Slide]:
    """The author's words for a formula, a cell's outputs or a passage. No words, no slide."""
    item, note = section.items[place], section.notes[place]
    if note and isinstance(item, WorkedCode):
        return [section.slide("finding", note, item)]
    if not note or not isinstance(item, str):
        return []
    if not is_formula(item):
        return section.texts(_points(note))
    lead, box, reading = note.partition(BOX)
    texts = [lead.strip(), item, reading.strip()] if box else _with_reading(section, place, [lead])
    return [section.slide("result", "\n\n".join(texts))]


def _with_reading(section: Stretch, place: int, lead: list[str]) -> list[str]:
    """A formula after its lead, and as many of the next words as there is room for."""
    texts, after = [*lead, section.passage(place)], section.passage(place + 1)
    room = min(LINE * (LINES + 1 - sum(map(height, texts))), MOST_LETTERS)
    return texts if MOVES_ON.match(after) else [*texts, _first_words(after, room)]


def _points(paragraph: str) -> list[str]:
    """A long paragraph is easier to read from the back of a room a sentence at a time."""
    return [paragraph] if height(paragraph) < FRAGMENT else sentences(paragraph)


def _main_result(section: Stretch, place: int) -> list[Slide]:
    item, text = section.items[place], section.passage(place)
    is_case_study = CASE_STUDY.match(section.above or section.heading)
    is_story = CASE_STUDY.match(section.heading) and letters(text) > LINE * 1.5
    if r"\boxed" in text:
        lead = _lead_in(section, place) if is_formula(text) else []
        return [section.slide("result", "\n\n".join(_with_reading(section, place, lead)))]
    if isinstance(item, WorkedCode):
        has_picture = any({*output.get("data", {})} - {"text/plain"} for output in item.outputs)
        reading = _first_words(section.passage(place + 1), MOST_LETTERS)
        is_first = not any(isinstance(other, WorkedCode) for other in section.items[:place])
        is_finding = has_picture or (is_case_study and is_first and item.outputs and reading)
        if is_finding and not GLANCE.search(item.source):
            reading = reading or _first_words(section.passage(place - 1), MOST_LETTERS)
            return [section.slide("finding", reading, item)]
    elif place == 0 and is_story and is_paragraph(text) and is_whole(text):
        return section.texts(_points(_spoken(text)))
    elif STATEMENT.match(text) or (place == 0 and is_story):
        return _statement(section, place)
    return []


def _statement(section: Stretch, place: int) -> list[Slide]:
    """A passage, with the formula or list that ends its sentence. Neighbours share a slide."""
    if STATEMENT.match(before := section.passage(place - 1)) and is_whole(before):
        return []
    texts = [section.passage(place)]
    while text := section.passage(place + len(texts)):
        goes_on = not is_whole(texts[-1]) or (text[0].islower() and is_formula(texts[-1]))
        if r"\boxed" in text and goes_on:
            return section.texts(texts[:-1])  # the last one is on the box's slide
        if not (goes_on or (STATEMENT.match(text) and not is_formula(texts[-1]))):
            break
        texts.append(text)
    return section.texts([_spoken(text) if is_paragraph(text) else text for text in texts])


def _lead_in(section: Stretch, place: int) -> list[str]:
    """The words that lead to a formula. If they point back to another one, it comes too."""
    text = section.passage(place - 1)
    if is_formula(text) or LIST.match(text):
        return [*_opener(section.passage(place - 2)), text]
    if not is_paragraph(text):
        return []
    said = sentences(re.sub(r"^\*\*Step \d+[^*]*\*\* +(?=\S)", "", text))
    # The longest ending that fits, and that does not open by pointing back if there is a choice.
    endings = [" ".join(said[start:]) for start in range(len(said))]
    fitting = [words for words in endings if letters(words) <= MOST_LETTERS] or endings[-1:]
    clear = [words for words in fitting if not POINTS_BACK.match(words) and letters(words) > 60]
    formula = section.passage(place - 2)
    if clear or len(fitting) < len(endings) or not is_formula(formula) or r"\boxed" in formula:
        return (clear or fitting)[:1]
    return [*_opener(section.passage(place - 3)), formula, fitting[0]]


def _opener(passage: str) -> list[str]:
    """A paragraph's unfinished last sentence. A mere "So" brings the sentence before it."""
    if not is_paragraph(passage) or is_whole(passage):
        return []
    said = sentences(passage)
    return [" ".join(said[-1:] if letters(said[-1]) > LINE / 2 else said[-2:])]


def _spoken(paragraph: str) -> str:
    return " ".join(sentence for sentence in sentences(paragraph) if not ASIDE.search(sentence))


def _first_words(passage: str, most: float) -> str:
    """As many whole sentences as fit, from the start of a paragraph. The first always does."""
    kept: list[str] = []
    for sentence in sentences(_spoken(passage)) if is_paragraph(passage) else []:
        if not is_whole(sentence) or (kept and letters(" ".join([*kept, sentence])) > most):
            break
        kept.append(sentence)
    while kept and kept[-1].endswith("?"):  # its answer did not fit
        kept.pop()
    return " ".join(kept)


def _everything(section: Stretch, place: int) -> Iterator[Slide]:
    match item := section.items[place]:
        case str() if place == 0 or not isinstance(section.items[place - 1], str):
            texts = [item]
            while text := section.passage(place + len(texts)):
                texts.append(text)
            # Whatever is folded away may be an answer.
            shown = re.sub(r"(?s)<details.*</details>", "", "\n\n".join(texts))
            yield from section.texts(passages(shown))
        case WorkedCode(source, outputs):
            listing = f"```python\n{source}\n```"
            is_short = height(listing) < LINES / 3
            if outputs:
                yield section.slide("finding", listing if is_short else "", item)
        case Exercise() | PaperQuestion() if not isinstance(item, Prediction):
            options = item.options if isinstance(item, Exercise) else {}
            listed = "\n".join(f"- **({letter})** {words}" for letter, words in options.items())
            yield from Stretch(item.heading, section.heading).texts(
                [*passages(item.prompt), listed]
            )
