"""The zip that returns every student's feedback to Canvas or Moodle in one upload."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

from econkit.coursework.intake.platforms import UNNAMED, origin
from econkit.coursework.intake.roster import Student, is_same_person
from econkit.coursework.marks.folder import MarksFolder
from econkit.coursework.marks.handback.feedback_notebook import feedback_notebook
from econkit.coursework.marks.handback.marked_work import Teller
from econkit.coursework.marks.pages import page_name
from econkit.coursework.marks.results import Entry, Results
from econkit.drafts import replacing


@dataclass
class Parcel:
    """`left_out` has a line for each student who has a total in the upload, and nothing here."""

    path: Path
    packed: int = 0
    left_out: list[str] = field(default_factory=list)


class NoAddress(Exception):
    """Why the platform cannot be relied on to give this feedback to its owner."""


def write_parcel(
    folder: MarksFolder,
    results: Results,
    owners: Iterable[tuple[Entry, Student]],
    platform: str,
    path: Path,
) -> Parcel | None:
    """`owners` pairs each final entry with the row that gets its total."""
    path.unlink(missing_ok=True)
    if platform not in ("canvas", "moodle"):
        return None
    post = CanvasPost(folder, results) if platform == "canvas" else MoodlePost(folder)
    parcel = Parcel(path)
    with replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for entry, student in owners:
            try:
                archive.writestr(post.address(entry, student), post.content(entry, student))
                parcel.packed += 1
            except NoAddress as reason:
                parcel.left_out.append(f"{entry.file}: {reason} Its page is {page_name(entry)}.")
    if not parcel.packed:
        path.unlink()
    return parcel


class CanvasPost:
    """Canvas attaches a file to the upload that its name points to, for all who handed that in."""

    def __init__(self, folder: MarksFolder, results: Results) -> None:
        self._teller, self._works = Teller(folder, results), folder.ledger.works()
        self._uploads = defaultdict(list)
        for work in self._works.values():
            named = origin(work.file)
            self._uploads[named.account].append((work.batch, named.number))

    def address(self, entry: Entry, student: Student) -> str:
        name, (platform, _, user) = PurePosixPath(entry.file).name, entry.account.partition(" ")
        upload = re.search(rf"(?:^|_){re.escape(user)}_(\d+)_", name)
        if platform != "canvas" or not upload:
            raise NoAddress("Canvas attaches feedback only to a file from its own download.")
        named, batch = origin(entry.file), self._works[entry.work].batch
        if entry.account != student.account and not named.is_anonymous:
            raise NoAddress("it came from another account than the one that gets its total.")
        if any(b > batch and n > named.number for b, n in self._uploads[named.account]):
            raise NoAddress(
                "Canvas attaches feedback only to the latest attempt, which this is not."
            )
        # The student sees the name of their own upload, whatever it is called here.
        is_understood = _as_canvas_reads(name) == [*user.split("_"), upload[1]]
        return name if is_understood else f"{user}_{upload[1]}_feedback.ipynb"

    def content(self, entry: Entry, student: Student) -> bytes:
        feedback = self._teller.feedback(entry)
        if not is_same_person(student, origin(entry.file).name, ""):
            # A whole group will read it, or someone anonymous who may have typed another's ID.
            feedback = replace(feedback, student="")
        return feedback_notebook(feedback, self._teller.prompts)


def _as_canvas_reads(name: str) -> Sequence[str]:
    """The user and upload that Canvas finds. It misreads team_1_71_900_a and lee_71_900_link."""
    pieces = [piece for piece in name.split("_") if piece != "LATE"]
    if pieces[-1].startswith("link"):
        return []
    return pieces[:3] if pieces[0] == "anon" else [p for p in pieces if p.isdecimal()][:2]


class MoodlePost:
    """Moodle gives a file to the participant whose number is in its name, whatever they sent."""

    def __init__(self, folder: MarksFolder) -> None:
        self._path = folder.path

    def address(self, entry: Entry, student: Student) -> str:
        platform, _, number = student.account.partition(" ")
        if platform != "moodle":
            raise NoAddress("its row of the worksheet has no participant number.")
        if not (entry.account == student.account or entry.settled or _names(entry.file, student)):
            raise NoAddress(
                "only the ID in the notebook says whose it is, and a slip there would show the "
                "work to a classmate. To confirm it, settle the file with that ID."
            )
        name = " ".join(re.findall(r"[^\W_]+", student.name))[:60] or UNNAMED
        return f"{name}_{number}_assignsubmission_file_feedback.html"

    def content(self, entry: Entry, student: Student) -> bytes:
        return (self._path / page_name(entry)).read_bytes()


def _names(file: str, student: Student) -> bool:
    """Whether a file's name holds every word of the student's name, or of their ID."""
    words = _words(file)
    return any(own and own <= words for own in map(_words, [student.name, student.student_id]))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))
