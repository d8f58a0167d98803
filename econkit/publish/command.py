"""The `publish` command. It imports what it needs only when it runs."""

from argparse import Namespace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from econkit.errors import EconkitError, listing

TOOLS = ["furo", "pikepdf", "playwright", "sphinx", "ziamath"]  # the modules of the optional extra


def add_command(subparsers: Any) -> None:
    about = "write all that students get: the book as a website, and their repository"
    command = subparsers.add_parser("publish", help=about, description=about)
    command.add_argument("folder", type=Path, metavar="DIR", help="where to write it")
    command.add_argument(
        "--course",
        type=Path,
        metavar="FILE",
        help="your choice of weeks (default: course.toml, or else the whole course)",
    )
    command.add_argument(
        "--draft",
        action="store_true",
        help="a quick look: show new or changed explorers as still pictures, and print no PDF",
    )
    command.set_defaults(run=_publish)


def _publish(arguments: Namespace) -> None:
    if missing := [tool for tool in TOOLS if not find_spec(tool)]:
        raise EconkitError(
            f"Publishing needs {listing(missing)}, from the optional extra 'publish'. To get "
            f"what is missing, run: python -m pip install {' '.join(missing)}"
        )
    from econkit.publish.build import publish
    from econkit.publish.course_file import read_course

    course = read_course(arguments.course and arguments.course.expanduser())
    publish(course, arguments.folder.expanduser().resolve(), draft=arguments.draft)
