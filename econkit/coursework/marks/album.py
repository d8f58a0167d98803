"""The pictures in students' answers: copied out for the sheet, and made fit to show only once."""

from base64 import b64decode
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from econkit.coursework.notebook import Cell, Picture, shown_attachments
from econkit.coursework.photographs import digest, fit_to_show, picture_file
from econkit.drafts import replacing


@dataclass(frozen=True)
class Album:
    folder: Path

    def copy_out(self, picture: Picture) -> None:
        """Into `pictures/`, just as it was handed in."""
        file = picture_file(picture)
        if file and not (self.folder / file).exists():
            with suppress(ValueError), replacing(self.folder / file) as draft:  # not base 64
                draft.write_bytes(b64decode(picture.content))

    def shown(self, picture: Picture) -> dict[str, str]:
        """The picture as a notebook's attachment, or nothing if it cannot be read."""
        stored = self.folder / "state" / "photographs" / digest(picture)
        if not stored.exists():
            if not (fit := fit_to_show(picture)):
                return {}
            with replacing(stored) as draft:
                draft.write_text(f"{fit.media_type} {fit.content}", encoding="utf-8")
        media_type, _, content = stored.read_text(encoding="utf-8").partition(" ")
        return {media_type: content}

    def linked_in(self, cell: Cell, allowed: Collection[Picture]) -> dict[str, dict[str, str]]:
        """The cell's attachments as they are shown, if `allowed`. A drawing in SVG is as it was."""
        linked = shown_attachments(cell)
        for picture in cell.pictures:
            if picture.name in linked and picture_file(picture):
                linked[picture.name] = self.shown(picture) if picture in allowed else {}
        return linked
