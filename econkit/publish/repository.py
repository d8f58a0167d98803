"""The students' repository. It is made from a list of what goes in, never by leaving things out."""

import json
import re
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from econkit.publish.course import Course
from econkit.publish.destination import digest
from econkit.publish.edition import edition
from econkit.publish.for_colab import colab_copies
from econkit.publish.launch import COLAB, NOTEBOOKS, buttons
from econkit.publish.links import LINK, link_to
from econkit.publish.paths import reached
from econkit.workbook import PACKAGE

KIT = Path(__file__).with_name("kit")
# These go in as they are in the project. pyproject.toml puts the same into the wheel's metadata.
PROJECT_FILES = (
    "pyproject.toml",
    "binder/.dockerignore",
    "binder/environment.yml",
    "binder/postBuild",
    "jupyter/*.json",
    "jupyter/*.py",
    "docs/students.md",
    "docs/reference.md",
    "docs/reference/*.md",
)
MANIFEST = ".econkit-published.json"
IGNORED = "/workbook/\n/.venv/\n/dist/\n__pycache__/\n.ipynb_checkpoints/\n"
ATTRIBUTES = """\
# Scripts and data files reach every computer byte for byte.
* -text
# A merge line by line can break a notebook. Without one, nbgitpuller keeps a student's file whole.
* -merge
"""


def write_repository(folder: Path, course: Course) -> None:
    """Fill an empty folder."""
    files = _package() | _project()
    files |= {f"{NOTEBOOKS}/{name}": content for name, content in edition(course).items()}
    files |= {f"{COLAB}/{name}": content for name, content in colab_copies(course).items()}
    environment = files["binder/environment.yml"].decode().partition("\n")[2]
    texts = {
        "README.md": _readme(course),
        "Makefile": (KIT / "Makefile").read_text(encoding="utf-8"),
        "environment.yml": f"{environment}      - --editable .\n",
        ".gitignore": IGNORED,
        ".gitattributes": ATTRIBUTES,
    }
    texts |= {name: _with_live_links(name, files) for name in files if name.startswith("docs/")}
    files |= {name: text.encode() for name, text in texts.items()}
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    (folder / "binder/postBuild").chmod(0o755)
    digests = {name: digest(folder / name) for name in sorted(files)}
    (folder / MANIFEST).write_bytes(json.dumps(digests, indent=1).encode())


def published_in(folder: Path) -> dict[str, str]:
    """The digest of each file as it was written. A clone has this record, wherever it is made."""
    with suppress(OSError, ValueError, TypeError):
        recorded: dict[str, str] = json.loads((folder / MANIFEST).read_bytes())
        return recorded | {MANIFEST: digest(folder / MANIFEST)}
    return {}


def _package() -> dict[str, bytes]:
    """A wheel holds every notebook inside the package, and those must not come along."""
    paths = (path.relative_to(PACKAGE) for path in sorted(PACKAGE.rglob("*")) if path.is_file())
    return {
        f"econkit/{path.as_posix()}": (PACKAGE / path).read_bytes()
        for path in paths
        if path.parts[0] != NOTEBOOKS
        and not any(part.startswith((".", "__pycache__")) for part in path.parts)
    }


def _project() -> dict[str, bytes]:
    root = PACKAGE.parent
    if (PACKAGE / NOTEBOOKS).is_dir():  # installed from a wheel
        installed = metadata.files("econkit-workbook") or []
        first = next(file for file in installed if file.match("extra_metadata/pyproject.toml"))
        root = Path(first.locate()).parent
    paths = [path for pattern in PROJECT_FILES for path in sorted(root.glob(pattern))]
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def _with_live_links(name: str, files: dict[str, bytes]) -> str:
    """A page of the docs, without its links to the instructors' pages."""

    def follow(link: re.Match[str]) -> str:
        if link["code"]:
            return link[0]
        return link[0] if reached(link["path"], name) in files else link["text"]

    return LINK.sub(follow, files[name].decode())


def _readme(course: Course) -> str:
    rows = ["| Notebook | Open it on |", "|---|---|"] if course.repository else []
    for chapter in course.chapters:
        ways = [f"[{label}]({url})" for label, url in buttons(course, chapter.name).items()]
        link = link_to(chapter, folder=NOTEBOOKS)
        rows.append(f"| {link} | {' · '.join(ways)} |" if ways else f"- {link}")
    clone = f"git clone --branch {course.branch} {course.repository} course\ncd course\n"
    return (
        (KIT / "README.md")
        .read_text(encoding="utf-8")
        .format(
            title=re.sub(r"([\\`*_\[\]<>&#$~])", r"\\\1", course.title),
            clone=clone if course.repository else "",
            source=f"git+{course.repository}@{course.branch}" if course.repository else ".",
            notebooks="\n".join(rows),
        )
    )
