"""What one file says of itself: whose it is, and whether it is this problem set."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from econkit.coursework.authoring.master import Master
from econkit.coursework.intake.archive import Received
from econkit.coursework.intake.platforms import Origin, origin
from econkit.coursework.intake.roster import LONGEST_ID
from econkit.coursework.intake.wording import unrecorded
from econkit.coursework.marks.ledger import IGNORE
from econkit.coursework.marks.results import NEEDS_ATTENTION, SUPERSEDED, Entry, Settlement
from econkit.coursework.notebook import PLACEHOLDER, Cell, assigns, typed_ids, with_id
from econkit.coursework.running.recognition import misnamed, recognise
from econkit.errors import EconkitError

UNTOUCHED = re.compile(rf"(^|=|return) *\.\.\. *(#.*)?$|\A\W*{PLACEHOLDER}\W*\Z", re.MULTILINE)


@dataclass
class Claim:
    """A file and its entry. One whose status is still empty at the end is to be marked.

    A `stray` one is not this problem set at all. `content` is a hash of its cells apart from the
    ID, and `answered` counts its answers; both are None if its cells are not known. `wording`
    has the text of its prompts, if it does not record how they were handed out. A `replaced`
    one is only listed, for as long as a later file stands in its place.
    """

    received: Received
    named: Origin
    entry: Entry
    stray: bool = False
    content: int | None = None
    answered: int | None = None
    wording: set[str] = field(default_factory=set)
    replaced: bool = False

    def hold(self, reason: str, status: str = NEEDS_ATTENTION) -> None:
        self.entry.status, self.entry.reason = status, reason

    @property
    def counts(self) -> bool:
        return self.entry.status != SUPERSEDED

    def has_other_id_than(self, other: "Claim") -> bool:
        return len({self.entry.student_id, other.entry.student_id} - {""}) == 2

    def has_content_of(self, other: "Claim") -> bool:
        return self.content is not None and self.content == other.content


def grouped(claims: Iterable[Claim], label: Callable[[Claim], str]) -> list[list[Claim]]:
    """The sets of two or more claims that share a label."""
    groups = defaultdict(list)
    for claim in claims:
        groups[label(claim)].append(claim)
    return [group for name, group in groups.items() if name and len(group) > 1]


def inspect(master: Master, received: Received, settled: Settlement, last: Entry | None) -> Claim:
    """`last` is the file's entry in the last run, which is all we have of a file without a copy."""
    work = received.work
    named = origin(work.file)
    entry = Entry(work.file, "", named.name, named.account, named.late, work=work.id)
    claim = Claim(received, named, entry)
    doubt = "" if received.has_no_copy else _read(master, claim)
    entry.student_id, entry.settled = work.typed_id, settled.value
    if settled.conflict:
        claim.hold(settled.conflict)
    elif settled.value == IGNORE:
        claim.hold("Ignored, as you settled it.", SUPERSEDED)
    elif settled.value:
        entry.student_id, claim.stray = settled.value, claim.stray and claim.content is None
    elif doubt:
        claim.hold(doubt)
    elif received.has_no_copy and last and not (last.parts or last.settled):
        claim.hold(last.reason, last.status)
    return claim


def _read(master: Master, claim: Claim) -> str:
    """Fill in what the notebook shows. Returns any doubt that a typed ID would settle."""
    work = claim.received.work
    try:
        notebook = claim.received.read()
    except EconkitError as error:
        claim.stray = not work.file.lower().endswith(".ipynb")
        claim.hold(str(error))
        return ""
    cells = recognise(master, notebook.cells)
    claim.content = hash(tuple((with_id(cell.source, ""), cell.pictures) for cell in cells))
    claim.wording = unrecorded(master, cells)
    found = [_cells_of(name, cells) for name in master.answers]
    claim.answered = sum(any(map(_is_filled_in, own)) for own in found)
    ids = [typed for typed in typed_ids(notebook.cells) if re.search(r"\w", typed)]
    work.typed_id = ids[0][:LONGEST_ID] if len(ids) == 1 else ""

    claim.stray, present = True, sum(map(bool, found))
    if notebook.stamp and {master.name, master.title}.isdisjoint(notebook.stamp):
        return f"This is another assignment: {notebook.stamp[-1][:100]!r}."
    if present < (1 if notebook.stamp else len(master.answers) / 3):
        return f"This looks like another assignment: it has {present} of this one's answer cells."
    claim.stray = False
    if mismatch := misnamed(master, cells):
        return mismatch
    if len(ids) > 1:
        return f"The notebook gives several IDs: {', '.join(ids[:3])}."
    if not ids:
        return "STUDENT_ID is missing."
    return f"STUDENT_ID is longer than {LONGEST_ID} characters." * (len(ids[0]) > LONGEST_ID)


def _cells_of(name: str, cells: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.tag == name or assigns(cell, name)]


def _is_filled_in(cell: Cell) -> bool:
    return bool(cell.source.strip()) and not UNTOUCHED.search(cell.source)
