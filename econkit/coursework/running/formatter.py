"""What the kernel shows: nothing, apart from the cells whose output a marker will see."""

import sys
from collections.abc import Mapping
from io import StringIO
from typing import Any

from econkit.coursework.limits import PRINTED
from econkit.coursework.running.outputs import FORMS, PLAIN
from econkit.coursework.running.records import Shows


class Printed(StringIO):
    """Takes the place of standard output, and forgets whatever is past the limit."""

    def write(self, text: str) -> int:
        super().write(text[: max(PRINTED + 1 - self.tell(), 0)])
        return len(text)


class Display:
    """`shows` has the source of each cell whose output is wanted. To draw the rest is slow."""

    def __init__(self, shell: Any, shows: Mapping[str, Shows]) -> None:
        self._shell, self._shows, self._now = shell, shows, Shows.NOTHING
        self._format, self._printed = shell.display_formatter.format, Printed()
        shell.display_formatter.format = self.format
        shell.events.register("pre_run_cell", self.begin)
        shell.events.register("post_execute", self.flush)
        sys.stdout = self._printed

    def begin(self, cell: Any) -> None:
        self._now = self._shows.get(cell.raw_cell, Shows.NOTHING)

    def format(self, value: object, *_: Any, **__: Any) -> Any:
        if self._now is Shows.NOTHING or value is ...:
            return {}, {}
        self.flush()
        return self._format(value, include=FORMS if self._now is Shows.ALL else [PLAIN])

    def flush(self) -> None:
        """Publish what has been printed, so that it keeps its place among the figures."""
        text = self._printed.getvalue()
        self._printed.seek(0)
        self._printed.truncate()
        if text.strip() and self._now is not Shows.NOTHING:
            self._shell.display_pub.publish({PLAIN: text})
