"""The `grade`, `merge` and `export` commands. Each imports what it needs only when it runs."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from econkit.coursework.limits import CELL_SECONDS


def add_commands(subparsers: Any) -> None:
    about = "mark a folder or zip of submissions"
    command = subparsers.add_parser("grade", help=about, description=about)
    command.add_argument("master", type=Path, help="the instructor's notebook")
    command.add_argument(
        "submissions", type=Path, help="the platform's zip, a folder, or one notebook"
    )
    command.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    command.add_argument(
        "--roster",
        type=Path,
        metavar="FILE",
        help="the platform's gradebook file, or a table with the columns student_id and name",
    )
    command.add_argument(
        "--cell-seconds",
        type=float,
        default=CELL_SECONDS,
        metavar="N",
        help="stop a cell after this long (default: %(default)g)",
    )
    command.add_argument(
        "--no-sandbox",
        action="store_true",
        help="run without bubblewrap: students' code can then read and change all your files",
    )
    command.set_defaults(run=_grade)

    about = "take in what was typed in marking.xlsx, and in other markers' copies of it"
    command = subparsers.add_parser("merge", help=about, description=about)
    command.add_argument("folder", type=Path, metavar="DIR", help="the folder that grade wrote")
    command.add_argument("copies", type=Path, nargs="*", metavar="COPY", help="a marker's copy")
    command.set_defaults(run=_merge)

    about = "make the file that uploads the final totals to Canvas, Moodle or Blackboard"
    command = subparsers.add_parser("export", help=about, description=about)
    command.add_argument("folder", type=Path, metavar="DIR", help="the folder that grade wrote")
    command.add_argument("--into", type=Path, required=True, metavar="FILE", help="the download")
    command.add_argument("-o", "--output", type=Path, help="default: DIR/<FILE's name>-filled.csv")
    command.add_argument("--column", help="the assignment's name on the platform")
    command.add_argument("--scale", action="store_true", help="rescale to the platform's maximum")
    command.set_defaults(run=_export)


def _grade(arguments: Namespace) -> None:
    from econkit.coursework.grade import grade
    from econkit.coursework.marks.terminal import show_published

    published = grade(
        arguments.master,
        arguments.submissions,
        arguments.output,
        arguments.roster,
        sandbox=not arguments.no_sandbox,
        cell_seconds=arguments.cell_seconds,
    )
    show_published(published, arguments.output)


def _merge(arguments: Namespace) -> None:
    from econkit.coursework.marks.merge import merge
    from econkit.coursework.marks.terminal import show_published

    show_published(merge(arguments.folder, arguments.copies), arguments.folder)


def _export(arguments: Namespace) -> None:
    from econkit.coursework.marks.export import export
    from econkit.coursework.marks.terminal import show_exported

    options = arguments.output, arguments.column, arguments.scale
    show_exported(export(arguments.folder, arguments.into, *options))
