"""Sort Blackboard's download into attempts, by the receipt that comes with each.

An attempt's receipt is <title>_<username>_attempt_<time>.txt, and its files begin in the same way.
The title and the username may both have underscores, the word "attempt" and the receipt's labels
follow the site's language, and a file may have lost that beginning. So the receipt is read by its
layout alone:

    Name: Ann Lee (alee)
    Assignment: Problem set 1
    ...
    Files:
    <tab>Original filename: ps1.ipynb
    <tab>Filename: Problem set 1_alee_attempt_2027-01-04-09-00-00_ps1.ipynb
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import takewhile

from econkit.coursework.intake.listing import plain
from econkit.coursework.intake.platforms import origin

ATTEMPT = re.compile(
    r"(?P<stem>(?P<folder>(?:.*/)?)(?P<owner>[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5}))"
    r"(?:\.txt|_(?P<original>[^/]+))"
)
STUDENT = re.compile(r"(?P<name>.{0,200}?) ?\((?P<user>[^/()]{1,100})\)")


@dataclass(frozen=True)
class Receipt:
    """`files` has the paths that it lists."""

    name: str
    user: str
    title: str
    files: list[str]


def sort_attempts(files: Iterable[str], text_of: Callable[[str], str]) -> dict[str, str]:
    """The path under which to list each file of an attempt.

    A receipt's is empty or, if the attempt has no files, just the attempt's folder.
    """
    named = {file: ATTEMPT.fullmatch(file) for file in files}
    parts = {file: match for file, match in named.items() if match}
    receipts = {
        match["stem"]: receipt
        for file, match in parts.items()
        if not match["original"] and (receipt := _read_receipt(match, text_of(file)))
    }
    titles = {receipt.title for receipt in receipts.values()}
    listings = Counter(file for receipt in receipts.values() for file in set(receipt.files))

    paths, filled = {}, set()
    for file, match in parts.items():
        receipt = receipts.get(match["stem"]) or _without_receipt(match, titles)
        if receipt and match["original"]:
            paths[file] = _attempt_folder(match, receipt) + match["original"]
            filled.add(match["stem"])
    for stem, receipt in receipts.items():
        folder = _attempt_folder(parts[f"{stem}.txt"], receipt)
        mangled = [f for f in receipt.files if f in named and f not in parts and listings[f] == 1]
        paths |= {file: folder + file.rpartition("/")[2] for file in mangled}
        paths[f"{stem}.txt"] = "" if mangled or stem in filled else folder
    return paths


def _read_receipt(match: re.Match[str], text: str) -> Receipt | None:
    lines = [line for line in text.splitlines() if line.strip()]
    student = STUDENT.fullmatch(_value(lines[0])) if len(lines) > 1 else None
    if not student:
        return None
    title = _value(lines[1])
    if origin(match[0]).account and plain(match["owner"]) != plain(title + student["user"]):
        return None  # a student uploaded it to another platform
    # Only the last block is Blackboard's own: what the student typed comes before it.
    last_block = list(takewhile(lambda line: line[0].isspace(), reversed(lines)))
    files = [match["folder"] + _value(line) for line in last_block[::2]]
    return Receipt(student["name"].replace("/", " "), student["user"], title, files)


def _value(line: str) -> str:
    return re.split("[:：]", line, maxsplit=1)[-1].strip()


def _without_receipt(match: re.Match[str], titles: set[str]) -> Receipt | None:
    """The name shows the username if it can be split in only one way."""
    owner = match["owner"]
    users = [owner.removeprefix(f"{title}_") for title in titles if owner.startswith(f"{title}_")]
    if not users and not origin(match[0]).account and "_attempt_" in match["stem"]:
        users = owner.split("_")[1:]
    return Receipt("", users[0], "", []) if len(users) == 1 else None


def _attempt_folder(match: re.Match[str], receipt: Receipt) -> str:
    student = f"{receipt.name} ({receipt.user})".strip()
    return f"{match['folder']}{student}_attempt_{match['time']}/"
