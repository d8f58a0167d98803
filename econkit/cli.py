"""The `econkit` command."""

import argparse
import sys
from collections.abc import Sequence

from econkit import lab
from econkit.coursework import commands
from econkit.coursework.authoring.setting import add_authoring_commands
from econkit.errors import EconkitError
from econkit.publish import command as publishing
from econkit.startup import skip_unused_imports


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and give its exit status."""
    skip_unused_imports()
    parser = argparse.ArgumentParser(
        prog="econkit", description="Open the econometrics workbook; set and mark its coursework."
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    lab.add_command(subparsers)
    add_authoring_commands(subparsers)
    commands.add_commands(subparsers)
    publishing.add_command(subparsers)
    arguments = parser.parse_args(argv)
    try:
        arguments.run(arguments)
    except (EconkitError, OSError) as error:
        print(f"econkit: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("econkit: interrupted.", file=sys.stderr)
        return 130
    return 0
