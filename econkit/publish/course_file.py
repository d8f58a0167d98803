"""Read an instructor's choice of weeks from the file course.toml."""

import ast
import os
import re
import tomllib
from pathlib import Path, PurePosixPath
from typing import Any

from econkit.coursework.notebook import REVIEW_CALL, parse, statements
from econkit.errors import EconkitError, did_you_mean, listing
from econkit.publish.course import GITHUB, START, Chapter, Course, week_number
from econkit.publish.needs import weeks_needed
from econkit.workbook import names_in, shipped_notebooks

COURSE_FILE = "course.toml"
FIRST_PRIMER = "primer-probability.ipynb"  # week 1 uses it, and matrices wait until week 3
ASSESSMENTS = re.compile(r"(coursework/ps|mock-exam-)[0-9]\.ipynb")  # the course's own
USUAL_PLACES = "masters", "instructor"
EXAMPLES = {
    "title": '"Econometrics 1"',
    "repository": '"https://github.com/OWNER/NAME"',
    "branch": '"main"',
    "hub": '"https://hub.example.edu"',
    "weeks": '[1, 2, "my-week.ipynb", 5]',
    "add": '["homework.py", "quiz1.ipynb"]',
    "drop": '["ps5", "mock-exam-2"]',
    "masters": '["../private"]',
    "public": '["quiz1.variance"]',
}
# These go into links and commands, so they hold no password, query, space or quotation mark.
HOST = r"https?://[A-Za-z0-9.-]+(:\d+)?"
FORMS = {
    "repository": re.compile(rf"{HOST}(/[\w.~-]+)+", re.ASCII),
    "hub": re.compile(rf"{HOST}(/[\w.~-]+)*", re.ASCII),
    "branch": re.compile(r"\w[\w.-]*", re.ASCII),
    "title": re.compile(r"[^\x00-\x1f]+"),
}


def find_course_file() -> Path | None:
    """The course file of this folder, or else that of the clone from which econkit runs."""
    places = Path(COURSE_FILE).absolute(), shipped_notebooks().parent / COURSE_FILE
    return next((path for path in places if path.is_file()), None)


def read_course(path: Path | None = None) -> Course:
    """The course in this file, or in the one that is found. With neither, it is the whole."""
    path = path or find_course_file()
    if path is None:
        usual = [str(one.absolute()) for one in map(Path, USUAL_PLACES) if one.is_dir()]
        return _choose(shipped_notebooks().parent, {"masters": usual})
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return _choose(path.resolve().parent, {k: _checked(k, v) for k, v in settings.items()})
    except EconkitError as error:
        raise EconkitError(f"{path}: {error}") from None
    except OSError as error:
        raise EconkitError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise EconkitError(f"{path} is not in UTF-8. Save it again in that encoding.") from None
    except tomllib.TOMLDecodeError as error:
        raise EconkitError(
            f"{path} is not valid TOML: {error}. Text goes between straight quotation marks, "
            f"paths use /, and numbers have no leading 0, as in: weeks = {EXAMPLES['weeks']}"
        ) from None


def _checked(key: str, value: Any) -> Any:
    if key not in EXAMPLES:
        raise EconkitError(
            f"There is no setting {key!r}.{did_you_mean(key, EXAMPLES)} "
            f"The settings are {listing(EXAMPLES, most=len(EXAMPLES))}."
        )
    if key in FORMS:
        if isinstance(value, str):
            value = value.strip() if key == "title" else value.strip().rstrip("/")
        is_right = isinstance(value, str) and FORMS[key].fullmatch(value) is not None
        if is_right and key == "repository" and (found := GITHUB.fullmatch(value)):
            is_right = found[1].count("/") == 1
    else:
        kinds = (int, str) if key == "weeks" else (str,)
        is_right = isinstance(value, list) and all(type(item) in kinds for item in value)
    if not is_right:
        raise EconkitError(f"{key} is not in the right form. Write it as: {key} = {EXAMPLES[key]}")
    return value


def _choose(folder: Path, settings: dict[str, Any]) -> Course:
    if "hub" in settings and "repository" not in settings:
        raise EconkitError("A hub fetches the course from its repository, so set that too.")
    shipped = shipped_notebooks()
    sources = {name: shipped / name for name in names_in(shipped)}
    numbered = [name for name in sources if week_number(name)]
    added = [name for entry in settings.get("add", []) for name in _add(entry, folder, sources)]
    weeks = [_week(entry, folder, sources, numbered) for entry in settings.get("weeks", numbered)]
    if "weeks" in settings and not weeks:
        raise EconkitError(f"weeks is empty. Write it as: weeks = {EXAMPLES['weeks']}")
    if twice := [name for name in weeks if weeks.count(name) > 1]:
        raise EconkitError(f"weeks has {twice[0]} twice.")
    others = [name for name in sources if name not in (START, *numbered, *weeks)]
    out = {name for entry in settings.get("drop", []) for name in _to_drop(entry, others)}
    out |= set(numbered) - set(weeks)
    notebooks = {
        name: _chapter(name, source, name in (*weeks, *numbered))
        for name, source in sources.items()
        if name.endswith(".ipynb")
    }
    offered = [notebooks[n] for n in others if ASSESSMENTS.fullmatch(n) and n not in (*out, *added)]
    untaught = _untaught(offered, weeks)
    out |= {chapter.name for chapter in untaught}
    needed: dict[str, Path] = {}
    for handout in (chapter for chapter in notebooks.values() if chapter.kind == "coursework"):
        if handout.name in out:  # with its data goes the zip that `release` makes of both
            out |= {*_data_files(handout), f"{handout.name.removesuffix('.ipynb')}.zip"}
        else:
            needed |= _data_files(handout)
    if missing := [path for path in needed.values() if not path.is_file()]:
        raise EconkitError(f"A problem set needs {missing[0]}. Release its master again.")
    files = {name: sources[name] for name in others if name not in notebooks and name not in out}
    rest = [notebooks[name] for name in others if name in notebooks and name not in out]
    rest.sort(key=_reading_order)
    first = [notebooks[name] for name in (START, *weeks) if name in notebooks]
    return Course(
        (*first, *rest),
        tuple(chapter for name, chapter in notebooks.items() if name in out),
        files | needed,
        folder,
        masters=(folder, *(_place(entry, folder) for entry in settings.get("masters", []))),
        public=tuple(settings.get("public", [])),
        untaught=untaught,
        **{key: value for key, value in settings.items() if key in FORMS},
    )


def _untaught(assessments: list[Chapter], weeks: list[str]) -> tuple[Chapter, ...]:
    """Those that cover none of the chosen weeks."""
    taught = set(map(week_number, weeks))
    covered = {chapter: weeks_needed(chapter) for chapter in assessments}
    return tuple(
        chapter for chapter, numbers in covered.items() if numbers and not numbers & taught
    )


def _reading_order(chapter: Chapter) -> tuple[str, bool, bool]:
    """The problem sets, the primers as they are needed, and then all else."""
    return chapter.kind, not chapter.name.startswith("primer-"), chapter.name != FIRST_PRIMER


def _place(entry: str, folder: Path) -> Path:
    path = folder / Path(entry).expanduser()
    if not path.exists():
        raise EconkitError(f"masters names {entry!r}, and there is no {path}.")
    return path.resolve()


def _add(entry: str, folder: Path, sources: dict[str, Path]) -> list[str]:
    """Take in a file or a folder of the instructor's, and give the names that students will see."""
    path = Path(os.path.normpath(folder / entry))
    if entry in sources and not path.exists():  # one of the course's own
        return [entry]
    if folder not in path.parents:
        raise EconkitError(f"{entry!r} is not inside {folder}. Move it there.")
    if not path.exists():
        near = [*sources, *(os.path.relpath(other, folder) for other in path.parent.glob("*"))]
        raise EconkitError(f"There is no {entry!r} in {folder}.{did_you_mean(entry, near)}")
    names = []
    for file in [path / name for name in names_in(path)] if path.is_dir() else [path]:
        name = file.relative_to(folder).as_posix().removeprefix("notebooks/")
        if any(part.startswith((".", "__")) for part in name.split("/")):
            raise EconkitError(f"{entry!r} is hidden, as checkpoints are, so it cannot go out.")
        sources[name] = file  # under the name of one of the course's own, it takes its place
        names.append(name)
    return names


def _week(entry: int | str, folder: Path, sources: dict[str, Path], numbered: list[str]) -> str:
    if isinstance(entry, int) or entry.isdecimal():
        found = [name for name in numbered if week_number(name) == int(entry)]
        if not found:
            known = listing(map(week_number, numbered), most=len(numbered))
            raise EconkitError(f"There is no week {entry}. The weeks are {known}.")
        if len(found) > 1:
            raise EconkitError(f"Week {entry} could be {' or '.join(found)}. Give its file's name.")
        return found[0]
    if not entry.endswith(".ipynb") or (folder / entry).is_dir():
        raise EconkitError(
            f"weeks takes numbers and notebooks, and {entry!r} is neither."
            f"{did_you_mean(entry, sources)} Other files go under add."
        )
    name = _add(entry, folder, sources)[0]
    if name == START:
        raise EconkitError("Start here always comes first, so leave it out of weeks.")
    return name


def _to_drop(entry: str, names: list[str]) -> list[str]:
    """A file goes by its path, its name or its stem, and a folder stands for all that is in it."""

    def spellings(name: str) -> list[str]:
        path = PurePosixPath(name)
        return [name, path.name, path.stem, name.removesuffix(path.suffix), *map(str, path.parents)]

    wanted = entry.removeprefix("notebooks/").rstrip("/")
    if found := [name for name in names if wanted in spellings(name)]:
        return found
    near = did_you_mean(entry, [spelling for name in names for spelling in spellings(name)])
    raise EconkitError(
        f"There is no {entry!r} to drop.{near} To drop a week, leave it out of weeks."
    )


def _data_files(handout: Chapter) -> dict[str, Path]:
    """The files that a problem set's self-check lists, by their names among the notebooks."""
    checks = [c for c in parse(handout.source.read_bytes()).cells if REVIEW_CALL in c.source]
    nodes = (node for c in checks for top in statements(c.source) for node in ast.walk(top))
    lists = [node.value for node in nodes if isinstance(node, ast.keyword) and node.arg == "files"]
    names = [PurePosixPath(name) for one in lists for name in ast.literal_eval(one)]
    inside = [name for name in names if not name.is_absolute() and ".." not in name.parts]
    folder = PurePosixPath(handout.name).parent
    return {str(folder / name): handout.source.parent / name for name in inside}


def _chapter(name: str, source: Path, is_week: bool) -> Chapter:
    try:
        notebook = parse(source.read_bytes())
    except EconkitError as error:
        raise EconkitError(f"Cannot read {source}. {error}") from None
    text = "\n".join(cell.source for cell in notebook.cells if cell.kind == "markdown")
    heading = re.search(r"^# +(.+)", text, re.MULTILINE)
    other = "start" if name == START else "coursework" if notebook.stamp else "extra"
    title = heading[1].strip() if heading else source.stem
    return Chapter(name, source, title, "week" if is_week else other)
