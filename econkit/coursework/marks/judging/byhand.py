"""Get an answer ready for a person to mark: words, photographs, or what its code shows."""

from collections.abc import Mapping
from hashlib import sha256
from urllib.parse import unquote

from econkit.coursework.limits import PHOTOGRAPHS
from econkit.coursework.marks.album import Album
from econkit.coursework.marks.judging.doubts import LOST_TO
from econkit.coursework.marks.marking import fingerprint
from econkit.coursework.marks.responses import Passage, Response, as_outputs
from econkit.coursework.marks.results import Part
from econkit.coursework.notebook import Picture, writable
from econkit.coursework.photographs import picture_file
from econkit.coursework.running.exhibits import Exhibit
from econkit.coursework.running.written import Writing
from econkit.errors import listing

LONGEST_TEXT = 3_000
NOT_SHOWN = "A picture cannot be shown: it is damaged, a HEIC file, or one too many. Open {}."
SHOWS_NOTHING = "There is work under the question, but it shows nothing."
CUT_SHORT = "Some output is left out, since there is too much of it. Open the notebook."


def in_writing(writing: Writing, album: Album) -> tuple[Part, Response]:
    passages, unseen, allowed = [], [], writing.pictures[:PHOTOGRAPHS]
    for cell in writing.cells:
        attachments, unlinked = {}, dict[str, dict[str, str]]()
        for picture in cell.pictures:
            album.copy_out(picture)
            if not (bundle := album.shown(picture) if picture in allowed else {}):
                unseen.append(picture_file(picture) or "the notebook")
            elif picture.name and f"attachment:{picture.name}" in unquote(cell.source):
                attachments[picture.name] = bundle
            else:
                unlinked[f"picture-{len(unlinked)}"] = bundle
        if cell.source:
            passages.append(
                Passage("code" if cell.kind == "code" else "markdown", cell.source, attachments)
            )
        if unlinked:
            links = "\n\n".join(f"![](attachment:{name})" for name in unlinked)
            passages.append(Passage("markdown", links, unlinked))
    doubts = [writing.doubt, NOT_SHOWN.format(listing(dict.fromkeys(unseen))) * bool(unseen)]
    held = " ".join(filter(None, doubts))
    return Part(writing.text, held=held, basis=fingerprint(writing.as_typed)), Response(passages)


def in_output(
    exhibit: Exhibit, writing: Writing, has_work: bool, files: Mapping[str, str], album: Album
) -> tuple[Part, Response]:
    """`writing` has any words beside the code, and `files` the digests of the data files."""
    words, beside = in_writing(writing, album)
    figures = [Picture("", *pair) for output in exhibit.outputs for pair in output.items()]
    for figure in figures:
        album.copy_out(figure)
    code = "\n\n".join(source.strip() for source, _ in exhibit.cells)
    error = writable(exhibit.error)
    lines = [code[:LONGEST_TEXT], exhibit.printed[:LONGEST_TEXT], error]
    lines += [f"({file})" for file in map(picture_file, figures) if file]
    doubts = [words.held, CUT_SHORT * exhibit.is_cut]
    if exhibit.accident:
        doubts.append(LOST_TO.format(exhibit.accident))
    elif has_work and not (exhibit.outputs or error):
        doubts.append(SHOWS_NOTHING)
    part = Part(
        "\n\n".join(filter(None, [*lines, words.answer])),
        held=writable(" ".join(filter(None, doubts))),
        basis=_basis(exhibit, words.answer, files),
    )
    shown = [Passage("code", code, {}, as_outputs(outputs)) for code, outputs in exhibit.cells]
    return part, Response(shown + beside.passages, error=error)


def _basis(exhibit: Exhibit, words: str, files: Mapping[str, str]) -> str:
    """A digest of what decides the output. Typed marks are tied to it, so it must never change.

    The output itself will not do: its pixels vary with matplotlib's version and with unseeded
    draws, and statsmodels prints the time of day.
    """
    lines = (line for source in exhibit.origin for line in source.splitlines())
    code = [line.rstrip() for line in lines if line.strip() and not line.lstrip().startswith("#")]
    outcome = f"{bool(exhibit.error)} {exhibit.pictures}"
    text = "\n".join([*code, words, *sorted(files.values()), outcome])
    return fingerprint(sha256(text.encode()).hexdigest())  # indentation counts too
