"""On a JupyterHub, do what `econkit lab` does, each time that a student follows a course's link.

nbgitpuller merges a student's files with the course's line by line, which can break a notebook.
So it pulls into a hidden folder in which nobody works, and the workbook is copied from there.
"""

import os
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_server.base.handlers import JupyterHandler
from tornado import web

from econkit import workbook
from econkit.errors import EconkitError

PULLED = ".econkit"  # jupyter/course-package.py looks here too
ROUTE = "econkit/open"
PAGE = """<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>Your workbook</title>
<body style="font: 1.1rem/1.5 system-ui; max-width: 36rem; margin: 3rem auto; padding: 0 1rem">
<p>{words}</p>
<p><a href="{address}">Go on to your workbook</a></p>
</html>
"""
OUTDATED = (
    "Your instructor has changed {name}. Your copy holds your work, so it was left as it is. "
    "To get the newer version beside yours, rename yours and follow the link again."
)


class OpenWorkbook(JupyterHandler):
    @web.authenticated
    def get(self, course: str, name: str) -> None:
        parent = os.environ.get("NBGITPULLER_PARENTPATH", "")
        top = Path(self.settings["server_root_dir"]).expanduser() / parent
        source, folder = top / PULLED / course / "notebooks", top / course
        if not source.is_dir():
            raise web.HTTPError(404, "Follow your course's JupyterHub link first.")
        try:
            outdated = workbook.update(source, folder).outdated
        except (EconkitError, OSError) as error:
            self._say(f"Your workbook could not be updated. {error}", Path(parent, course))
            return
        if name in outdated:
            self._say(OUTDATED.format(name=name), Path(parent, course, name))
        elif name in workbook.names_in(folder):
            self.redirect(self._in_lab(Path(parent, course, name)))
        else:
            self._say(f"{name} is not in the course.", Path(parent, course))

    def _in_lab(self, path: Path) -> str:
        return f"{self.base_url}lab/tree/{quote(path.as_posix())}"

    def _say(self, words: str, onward: Path) -> None:
        self.finish(PAGE.format(words=escape(words), address=escape(self._in_lab(onward))))


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    route = rf"{server.base_url}{ROUTE}/([\w~-][\w.~-]*)/(.+)"
    server.web_app.add_handlers(".*", [(route, OpenWorkbook)])
