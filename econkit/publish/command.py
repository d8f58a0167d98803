"""The `publish` command. It imports what it needs only when it runs."""

from argparse import Namespace
from pathlib import Path
from typing import Any


def add_command(subparsers: Any) -> None:
    about = "write all that students get: the book as a website, and their repository"
    command = subparsers.add_parser("publish", help=about, description=about)
    command.add_argument("folder", type=Path, metavar="DIR", help="where to write it")
    command.set_defaults(run=_publish)


def _publish(arguments: Namespace) -> None:
    from econkit.publish.build import publish

    publish(arguments.folder.expanduser().resolve())
