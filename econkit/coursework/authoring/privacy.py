"""Refuse to release a master that students could get from the same git repository."""

import re
import subprocess
from pathlib import Path

from econkit.coursework.authoring.master import Master
from econkit.errors import EconkitError

# A sample says that it is one, in a line that its handout shows. A copy under a new name is none.
SAMPLE_LINE = re.compile(r"^\*\*This is a sample\.\*\* .*`(?:.*/)?(.+\.ipynb)`.*\n*", re.MULTILINE)


def check_privacy(master: Master, handout: Path) -> None:
    """Refuse a master that goes out with its handout, or would with the next `git add`."""
    named = [name for cell in master.cells for name in SAMPLE_LINE.findall(cell.source)]
    path = master.path.resolve()
    nearest = next(folder for folder in handout.resolve().parents if folder.exists())
    repository = _git(path.parent, "rev-parse", "--show-toplevel")
    if path.name in named or repository != _git(nearest, "rev-parse", "--show-toplevel"):
        return
    if _git(path.parent, "ls-files", "--cached", "--others", "--exclude-standard", "--", path.name):
        raise EconkitError(
            f"git tracks {master.path}, or does not ignore it, in the same repository as "
            f"{handout}, so a clone could have the answers. Make a copy that git ignores with "
            f"`econkit new masters/{master.name} --from {master.path}`, and remove the original. "
            "If students cannot read this repository, add --private."
        )


def _git(folder: Path, *arguments: str) -> bytes:
    """What git prints; nothing outside a repository, or where there is no git."""
    command = ["git", "--literal-pathspecs", "-C", str(folder), *arguments]
    try:
        return subprocess.run(command, capture_output=True).stdout
    except FileNotFoundError:
        return b""
