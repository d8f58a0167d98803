"""The one kind of exception that econkit raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice


class EconkitError(ValueError):
    """A refusal. Its message names the column, row or argument, and says what to do."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a traceback through our internals.
        return [f"\x1b[31mEconkitError\x1b[0m: {self}"]


class MissingFile(EconkitError):
    """A file is not where its name says, though it may be on another computer."""


def did_you_mean(name: str, known: Iterable[object]) -> str:
    """A sentence to append to a message, naming the nearest known name; empty if none is near."""
    spellings = {str(candidate).casefold(): str(candidate) for candidate in known}
    nearest = get_close_matches(name.casefold().replace("−", "-"), spellings, n=1)
    return f" Did you mean {spellings[nearest[0]]!r}?" if nearest else ""


def listing(items: Iterable[object], total: int | None = None, most: int = 6) -> str:
    """'a, b and c', cut short where the list is long. With their `total`, the rest go unread."""
    rest = iter(items)
    shown = [str(item) for item in islice(rest, most)]
    if more := len(list(rest)) if total is None else total - len(shown):
        shown.append(f"{more:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
