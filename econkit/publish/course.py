"""A course as an instructor has chosen it: its notebooks, its other files and its addresses."""

import posixpath
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path

START = "00-start-here.ipynb"
TITLE = "The econkit workbook"
GITHUB = re.compile(r"https?://(?:www\.)?github\.com/(.+?)(?:\.git)?", re.IGNORECASE)


@dataclass(frozen=True)
class Chapter:
    """One notebook. Its `name` is its path among the students' notebooks: "coursework/ps1.ipynb".

    Its `kind` is "start", "week", "coursework" (a problem set) or "extra" (such as a primer).
    """

    name: str
    source: Path
    title: str
    kind: str


@dataclass(frozen=True)
class Course:
    """`chapters` are in reading order: Start here, the weeks, the problem sets, then the rest.

    `files` are all else that goes beside the notebooks, such as modules and data, by name.
    `folder` holds the course file. An address that was not given is empty. `masters` are the
    places to look for masters, and `public` names those of their answers that are no secret.
    `untaught` are those of the `dropped` that went unasked, since they cover no chosen week.
    """

    chapters: tuple[Chapter, ...]
    dropped: tuple[Chapter, ...] = ()
    files: dict[str, Path] = field(default_factory=dict)
    folder: Path = Path()
    title: str = TITLE
    repository: str = ""
    branch: str = "main"
    hub: str = ""
    masters: tuple[Path, ...] = ()
    public: tuple[str, ...] = ()
    untaught: tuple[Chapter, ...] = ()

    @property
    def weeks(self) -> list[Chapter]:
        return [chapter for chapter in self.chapters if chapter.kind == "week"]

    def beside(self, name: str) -> list[str]:
        """The folder of the notebook `name`, and then those of the instructor's own modules."""
        modules = [file for file in sorted(self.files) if file.endswith(".py")]
        return list(dict.fromkeys(map(posixpath.dirname, [name, *modules])))

    def copy_files(self, folder: Path) -> None:
        for name, source in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / name)

    @property
    def on_github(self) -> str:
        """OWNER/NAME, or nothing if the repository is elsewhere."""
        found = GITHUB.fullmatch(self.repository)
        return found[1] if found else ""


def week_number(name: str) -> int | None:
    """3 for "03-sampling-distribution.ipynb". Start here is no week."""
    found = re.fullmatch(r"([0-9]{2})-[^/]*\.ipynb", name)
    return int(found[1]) if found and int(found[1]) else None
