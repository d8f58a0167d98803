"""The commands that set coursework. Each imports what it needs only when it runs."""

import os
import shlex
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any


def add_authoring_commands(subparsers: Any) -> None:
    about = "start a master problem set, in a folder that git ignores"
    command = subparsers.add_parser("new", help=about, description=about)
    command.add_argument("folder", type=Path, metavar="DIR", help="the master takes its name")
    command.add_argument("--from", type=Path, dest="model", metavar="MASTER", help="copy this one")
    command.set_defaults(run=_new)

    about = "check a master problem set, and write the students' version"
    command = subparsers.add_parser("release", help=about, description=about)
    command.add_argument("master", type=Path, help="the instructor's notebook")
    command.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    command.add_argument(
        "--private",
        action="store_true",
        help="state that students cannot read the git repository that holds the master",
    )
    command.set_defaults(run=_release)


def _new(arguments: Namespace) -> None:
    from econkit.coursework.authoring.starting import new_master

    path = new_master(arguments.folder.expanduser(), arguments.model)
    command = [sys.executable, "-m", "jupyterlab", str(path)]
    if os.name == "posix" and os.getuid() == 0:  # containers often have no other user
        command.append("--allow-root")
    print(f"Wrote {path}. git ignores its folder, so keep a backup of your own.")
    if arguments.model:
        print(f"Whoever can read {arguments.model} knows its answers, so change the questions.")
    print(f"Open it with: {shlex.join(command)}")


def _release(arguments: Namespace) -> None:
    from econkit.coursework.authoring.enclosures import note_for_instructor
    from econkit.coursework.authoring.master import read_master
    from econkit.coursework.authoring.release import TRIAL_IDS, release

    for remark in release(arguments.master, arguments.output, arguments.private):
        print(f"Note: {remark}")
    print(f"The master earns full marks for {len(TRIAL_IDS)} IDs. Wrote {arguments.output}.")
    if (data := read_master(arguments.master).data).digests:
        print(note_for_instructor(data, arguments.output))
