"""Refuse to publish a master's solution or key, or a problem set that has been worked."""

import gzip
import html
import os
import re
import zlib
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from econkit.coursework.notebook import PLACEHOLDER, Cell, Outline, parse
from econkit.coursework.running.plan import work_on
from econkit.coursework.running.recognition import recognise
from econkit.coursework.running.written import written_answer
from econkit.errors import EconkitError
from econkit.publish.course import Course
from econkit.publish.course_file import COURSE_FILE
from econkit.publish.destination import MEMORY
from econkit.publish.fingerprints import Excerpt, Fingerprint, fingerprints, is_secret, masters_in
from econkit.workbook import PACKAGE

AUTHORING = "econkit/coursework/authoring/"  # it has the markers, and the example master
COURSES_OWN = re.compile(r"(\d\d-|primer-|mock-exam-|formula-sheet)[^/]*\.ipynb")
# The course may have a line as short as `answer = "b"` by chance, so such a line counts only in
# the instructor's own files. So do the answers that a week teaches under the same name.
SHORT = 30
TAUGHT = {"01-simple-regression.ipynb": ("slope", "intercept")}

PICTURES_AND_FONTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"wOF")
LARGEST_UNPACKED = 500_000_000
DEEPEST_ARCHIVE = 3
ESCAPE = re.compile(r"\\+(?:u([0-9a-fA-F]{4})|[nrt])")
BLOCK_END = re.compile(r"</(?:p|div|li|td|th|h\d|pre|w:p|si)>|<br ?/?>")
TAG = re.compile(r"</?[A-Za-z][^<>]*>")
ANSWER_CELL = re.compile(r"# [\d.]+ points?\n")


@dataclass(frozen=True)
class Secrets:
    """The solutions and keys of every master that could be found."""

    prints: list[Fingerprint]

    @classmethod
    def of(cls, course: Course) -> "Secrets":
        """Gather them, and check the course's sources, so that a leak is named where it starts."""
        masters = dict(master for place in course.masters for master in masters_in(place))
        prints = [one for path, cells in masters.items() for one in fingerprints(path, cells)]
        prints = [one for one in prints if one.name not in course.public]
        example = (PACKAGE.parent / AUTHORING).glob("*.py")
        public = Excerpt("\n".join(path.read_text(encoding="utf-8") for path in example))
        telling = [one for one in prints if one.size > SHORT and not one.found_in(public)]
        for chapter in course.chapters:
            if names := TAUGHT.get(chapter.name):
                lesson = Excerpt(_text(chapter.source.read_bytes()))
                asked = (one for one in telling if one.name.rpartition(".")[2] in names)
                taught = [one for one in asked if one.found_in(lesson)]
                telling = [one for one in telling if one not in taught]
        sources = {chapter.name: chapter.source for chapter in course.chapters} | course.files
        _refuse(
            fault
            for name, path in sources.items()
            for fault in cls(telling if COURSES_OWN.fullmatch(name) else prints)._faults(
                str(path), path.read_bytes()
            )
        )
        return cls(telling)

    def check(self, folder: Path, but: Container[str] = ()) -> None:
        """Raise an EconkitError if any file in the folder, however it is named, gives one away."""
        paths = []
        for parent, folders, inside in os.walk(folder):
            folders[:] = sorted(set(folders) - {".git", ".venv", "__pycache__", MEMORY})
            paths += [path for file in sorted(inside) if (path := Path(parent, file)).is_file()]
        names = {path.relative_to(folder).as_posix(): path for path in paths}
        files = ((name, path.read_bytes()) for name, path in names.items() if name not in but)
        _refuse(fault for name, content in files for fault in self._faults(name, content))

    def check_text(self, name: str, text: str) -> None:
        _refuse(self._faults(name, text.encode()))

    def _faults(self, name: str, content: bytes, depth: int = 0) -> Iterator[str]:
        if content.startswith(PICTURES_AND_FONTS):
            return
        if members := _unpacked(name, content) if depth < DEEPEST_ARCHIVE else {}:
            for member, inside in members.items():
                yield from self._faults(f"{member} in {name}", inside, depth + 1)
            return
        text, cells = _text(content), []
        with suppress(EconkitError):
            cells = parse(content).cells if b'"cell_type"' in content else []
        is_ours = AUTHORING in name and name.endswith(".py")
        if not is_ours and any(map(is_secret, cells or [Cell("code", text)])):
            yield f"{name} is a master, or part of one: it has a solution's markers or a key."
        elif _is_worked(cells):
            yield f"{name} is a problem set with answers in it. Release its master again."
        else:
            excerpt = Excerpt(text)
            for one in self.prints:
                if piece := one.found_in(excerpt):
                    yield (
                        f"{name} gives away an answer of {one.master}: {piece[:80]!r}. If that is "
                        f'no secret, put "{one.name}" in the list public of {COURSE_FILE}.'
                    )


def _refuse(faults: Iterable[str]) -> None:
    if found := list(dict.fromkeys(faults)):
        more = [f"There are {len(found) - 8} more."] * (len(found) > 8)
        heading = "Students would get answers, so publishing has stopped. Remove or mend these:"
        raise EconkitError("\n  ".join([heading, *found[:8], *more]))


def _unpacked(name: str, content: bytes) -> dict[str, bytes]:
    """The files in an archive, such as a zip or a Word document."""
    try:
        if content.startswith(b"\x1f\x8b"):
            inside = gzip.GzipFile(fileobj=BytesIO(content)).read(LARGEST_UNPACKED + 1)
            if len(inside) <= LARGEST_UNPACKED:
                return {"the file": inside}
        elif content.startswith(b"PK\x03\x04"):
            archive = ZipFile(BytesIO(content))
            if sum(member.file_size for member in archive.infolist()) <= LARGEST_UNPACKED:
                return {member: archive.read(member) for member in archive.namelist()}
        else:
            return {}
    except (BadZipFile, OSError, EOFError, RuntimeError, zlib.error):
        pass
    raise EconkitError(
        f"{name} cannot be checked for answers, since it is damaged, locked or unpacks to over "
        f"{LARGEST_UNPACKED // 10**6} MB. Leave it out."
    )


def _text(content: bytes) -> str:
    """A file as it is, and as it reads once JSON's escapes and HTML's tags are undone."""
    forms = [content.replace(b"\0", b"").decode(errors="replace")]  # UTF-16 is full of zeros
    forms[0] = re.sub(r"[A-Za-z0-9+/]{200,}", " ", forms[0])  # pictures in base 64
    if "\\" in forms[0]:
        forms.append(ESCAPE.sub(lambda found: chr(int(found[1] or "a", 16)), forms[0]))
    if "</" in forms[-1]:
        forms.append(html.unescape(TAG.sub("", BLOCK_END.sub("\n", forms[-1]))))
    return "\n".join(forms)


def _is_worked(cells: list[Cell]) -> bool:
    """A handout records its own cells. One that has lost the record still shows its blanks."""
    released = next((list(cell.released) for cell in cells if cell.released), [])
    blanks = {
        cell.tag: Cell(cell.kind, cell.source, cell.tag, asked=cell.source)
        for cell in released
        if cell.tag in {one.asks for one in cells} or cell.source == PLACEHOLDER
    }
    outline = Outline(released, blanks)
    known = recognise(outline, cells) if blanks else []
    work = work_on(outline, known)
    return any(
        work[name] if blank.kind == "code" else written_answer(outline, known, name).text
        for name, blank in blanks.items()
    ) or any(ANSWER_CELL.match(cell.source) and "..." not in cell.source for cell in cells)
