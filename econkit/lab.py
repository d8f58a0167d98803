"""`econkit lab`: a student's own copy of the notebooks, open in JupyterLab."""

import argparse
from pathlib import Path
from typing import Any
from urllib.parse import quote

from econkit import workbook
from econkit.errors import EconkitError
from econkit.publish.course import START
from econkit.publish.course_file import find_course_file, read_course


def add_command(subparsers: Any) -> None:
    summary = "copy the notebooks into a working folder and open JupyterLab there"
    parser = subparsers.add_parser(
        "lab", help=summary, description=f"{summary}. Your work is never overwritten."
    )
    parser.add_argument(
        "folder", nargs="?", default="workbook", metavar="DIR", type=Path, help="default: workbook"
    )
    parser.add_argument("--no-launch", action="store_true", help="only copy the notebooks")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    folder = arguments.folder.expanduser().resolve()
    notebook = workbook.last_worked_on(folder) or START
    update = workbook.update(workbook.shipped_notebooks(), folder, _chosen(folder))
    print(_report(update, folder), flush=True)
    if not arguments.no_launch:
        _launch(folder, START if notebook in update.removed else notebook)


def _chosen(folder: Path) -> dict[str, bytes] | None:
    """The files that the course file chooses, if there is one."""
    path = find_course_file()
    if path is None or folder == workbook.shipped_notebooks():
        return None
    from econkit.publish.edition import edition  # slow to import

    course = read_course(path)
    originals = [path.resolve(), *course.files.values(), *(c.source for c in course.chapters)]
    if any(folder in original.parents for original in originals):
        raise EconkitError(f"{folder} holds the course's own files. Choose another folder.")
    return edition(course)


def _report(update: workbook.Update, folder: Path) -> str:
    kept = len(update.unchanged) + len(update.outdated)
    lines = [f"Your workbook is in {folder} ({len(update.added)} added, {kept} left as they were)."]
    if update.corrected:
        lines += ["These held no work, and are now up to date:"]
        lines += [f"  {name}" for name in update.corrected]
    if update.removed:
        lines += ["These are no longer in the course, and held no work, so they were removed:"]
        lines += [f"  {name}" for name in update.removed]
    if update.outdated:
        lines += ["These have a newer version, but hold your work, so they were left:"]
        lines += [f"  {name}" for name in update.outdated]
        lines += ["To get the newer version beside yours, rename yours and run this again."]
    return "\n".join(lines)


def _launch(folder: Path, notebook: str) -> None:
    from jupyterlab.labapp import LabApp  # slow to import

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.default_url=/lab/tree/{quote(notebook)}",
            # Containers often have no other user. The server still needs its token, and listens
            # only on this computer.
            "--allow-root",
        ]
    )
