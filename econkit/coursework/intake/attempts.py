"""Decide which files are one student's, and which of those counts.

A file gives way to another only where that is certain. Otherwise a person chooses.
No attempt gives way for good: it counts again if the files that came after it are ignored.
"""

from collections.abc import Mapping, Sequence
from itertools import permutations
from pathlib import PurePosixPath

from econkit.coursework.intake.claim import Claim, grouped
from econkit.coursework.intake.platforms import Origin
from econkit.coursework.intake.roster import Roster
from econkit.coursework.marks.ledger import IGNORE, Work
from econkit.coursework.marks.results import SUPERSEDED

# A platform may stamp files with the moment of download, so a small gap proves nothing.
SAME_MOMENT = 10
CHOOSE = "Ignore the one that does not count."
RETURNED = (
    "An earlier attempt has come again, after a later one. Either the student went back to it, or "
    "the download is an old one."
)
TWO_IDS = (
    "Two files are named like one Canvas account's, but have different IDs. If they are two "
    "students', give each its ID. Otherwise ignore one."
)


def choose_attempts(
    claims: Sequence[Claim], works: Mapping[str, Work], roster: Roster, handout: str
) -> list[Claim]:
    """The claims to list, whether or not they count. `handout` is the master's name."""
    claims = _without_mishaps(claims)
    by_work = {claim.entry.work: claim for claim in claims}
    for claim in claims:
        _follow_successors(claim, by_work, works)
    for files in grouped(claims, _account):
        if not roster.with_account(files[0].entry.account) and _is_no_account(files):
            for claim in files:
                claim.named = Origin()
                claim.entry.name = claim.entry.account = claim.entry.late = ""
    attempts = Attempts(roster, handout)

    for label in (_file_name, _account, _plain_id):
        for files in grouped((claim for claim in claims if not claim.replaced), label):
            kept = [claim for claim in files if not claim.received.fresh]
            fresh = [claim for claim in files if claim.received.fresh]
            for old in kept:
                if new := next((new for new in fresh if attempts.replaces(new, old)), None):
                    old.received.work.successor = new.received.work.id
                    _give_way(old, new)
                    if not new.entry.account and new.received.name != old.received.name:
                        new.entry.note = f"This replaces {old.entry.file}, which had the same ID."
    claims = _without_mishaps(claims)

    for label in (_account, _plain_name_and_id):
        for files in grouped((claim for claim in claims if claim.counts), label):
            attempts.keep_latest(files)
    for files in grouped((c for c in claims if c.counts and not c.entry.account), _file_name):
        attempts.hold_namesakes(files)
    _number(claims)
    return claims


def _number(claims: Sequence[Claim]) -> None:
    """A student's attempts may all have one name, so they need more to tell them apart."""
    for label in (_account, _plain_name_and_id):
        for files in grouped((claim for claim in claims if not claim.stray), label):
            for place, claim in enumerate(sorted(files, key=_order), 1):
                claim.entry.attempt = f"attempt {place} of {len(files)}"


def _without_mishaps(claims: Sequence[Claim]) -> list[Claim]:
    """A file that is unreadable, or not this problem set, is forgotten once it has a successor."""
    return [c for c in claims if not (c.received.work.successor and (c.stray or c.content is None))]


def _follow_successors(old: Claim, claims: Mapping[str, Claim], works: Mapping[str, Work]) -> None:
    """A file stays replaced while a successor counts as the same student's."""
    work = old.received.work
    while work.successor:
        work = works[work.successor]
        if (new := claims.get(work.id)) is None or new.entry.settled == IGNORE:
            continue
        if old.entry.account or new.has_content_of(old) or not new.has_other_id_than(old):
            _give_way(old, new)
        elif not old.entry.settled:
            old.hold(
                f"This was replaced by {new.entry.file}, which now has the ID "
                f"{new.entry.student_id}. Type whose this earlier one is."
            )
        return


def _give_way(old: Claim, new: Claim) -> None:
    old.replaced = True
    if old.counts:
        later = "a later file of this name" if new.entry.file == old.entry.file else new.entry.file
        old.hold(f"This was replaced by {later}. To count this one, ignore that.", SUPERSEDED)


def _account(claim: Claim) -> str:
    return claim.entry.account


def _file_name(claim: Claim) -> str:
    return claim.entry.file


def _plain_id(claim: Claim) -> str:
    return "" if claim.entry.account else claim.entry.student_id


def _plain_name_and_id(claim: Claim) -> str:
    return _plain_id(claim) and f"{claim.entry.file} {claim.entry.student_id}"


def _is_no_account(files: Sequence[Claim]) -> bool:
    """Whether names that look like Canvas's, such as econ_2027_1001_quiz, are several people's."""
    if not files[0].named.may_be_lookalike:
        return False
    counted = [claim for claim in files if claim.counts and not claim.stray]
    ids = {claim.entry.student_id for claim in counted} - {""}
    settled = {claim.entry.settled for claim in counted} - {""}
    names = {claim.named.name for claim in counted}
    return len(ids) > 2 or len(settled) == 2 or (len(ids) == 2 and len(names) > 1)


class Attempts:
    def __init__(self, roster: Roster, handout: str) -> None:
        self._roster, self._handout = roster, handout

    def replaces(self, new: Claim, old: Claim) -> bool:
        """Whether a kept file gives way: this one has taken its name, or its place."""
        before, after = old.received.work, new.received.work
        same_place = before.source in ("", after.source)
        same_name = before.file == after.file or (
            old.received.name == new.received.name and not new.has_other_id_than(old)
        )
        if not (same_place or (same_name and after.batch > before.batch)):
            return False
        if old.answered and not (new.answered and new.counts and not new.stray):
            return False
        if new.entry.account or old.entry.account:
            return self._has_one_sender(old, new) and new.named.number >= old.named.number
        if new.entry.student_id and new.entry.student_id == old.entry.student_id:
            return True
        unclaimed = not (old.entry.student_id and old.counts)
        corrected = new.has_content_of(old) and not old.entry.settled
        return self._is_personal(old, new) and (unclaimed or corrected)

    def keep_latest(self, files: Sequence[Claim]) -> None:
        *earlier, latest = sorted(files, key=_order)
        for claim in earlier:
            if not (claim.stray or self._has_one_sender(claim, latest)):
                _hold_both(claim, latest, TWO_IDS)
                continue
            if _has_returned(claim, latest):
                _hold_both(claim, latest, f"{RETURNED} {CHOOSE}")
                continue
            # Where there is doubt, an ID that was typed beside one of the two chooses it.
            if not (claim.stray or latest.entry.settled) and (doubt := _doubt(claim, latest)):
                if not (claim.entry.settled and _together(claim, latest)):
                    _hold_both(claim, latest, f"{doubt} {CHOOSE}")
                    continue
                claim, latest = latest, claim
            when = "" if _together(claim, latest) else ", from another run"
            claim.hold(f"The attempt that counts is {latest.entry.file}{when}.", SUPERSEDED)

    def hold_namesakes(self, files: Sequence[Claim]) -> None:
        """A file that returns with another ID may be a correction, or another student's."""
        for old, new in permutations(files, 2):
            before, after = old.received.work, new.received.work
            if before.batch >= after.batch or not new.has_other_id_than(old):
                continue
            if before.typed_id == after.typed_id and not new.entry.settled:
                new.hold(
                    f"An earlier file of this name had the same ID, {after.typed_id}, and was "
                    f"settled as {old.entry.student_id}. Type whose this one is."
                )
            elif self._is_personal(old, new) and not old.entry.settled:
                old.hold(
                    f"A later file of this name has the ID {new.entry.student_id}. "
                    "Type whose this earlier one is."
                )

    def _has_one_sender(self, one: Claim, other: Claim) -> bool:
        account = one.entry.account
        if account != other.entry.account:
            return False
        if not (one.named.may_be_lookalike and one.has_other_id_than(other)):
            return True
        if self._roster.with_account(account):
            return True
        corrected = one.has_content_of(other) and not _together(one, other)
        return corrected and not one.named.is_doubtful

    def _is_personal(self, old: Claim, new: Claim) -> bool:
        """Whether a shared name ties two files together. Anyone's file may have the handout's."""
        before, after = old.received.work, new.received.work
        generic = PurePosixPath(after.file).stem == self._handout and "/" not in after.file
        return before.file == after.file and (before.source == after.source or not generic)


def _has_returned(earlier: Claim, latest: Claim) -> bool:
    """Whether a newer download has the earlier file alone, and no platform's number orders them."""
    if earlier.stray or earlier.content is None or earlier.named.number:
        return False
    is_newer = earlier.received.download > latest.received.download
    return is_newer and not earlier.has_content_of(latest)


def _doubt(earlier: Claim, latest: Claim) -> str:
    """Why the latest of a student's files may not be the one that they meant."""
    fewer = latest.answered is not None and latest.answered < (earlier.answered or 0)
    if fewer and (_together(earlier, latest) or not latest.answered):
        return "Of a student's two files, the later has fewer answers."
    gap = latest.received.work.saved - earlier.received.work.saved
    same = earlier.has_content_of(latest) and not earlier.has_other_id_than(latest)
    if _rank(earlier) == _rank(latest) and gap < SAME_MOMENT and not same:
        return "Nothing shows which of two files is the later attempt."
    return ""


def _hold_both(one: Claim, other: Claim, reason: str) -> None:
    for claim, rival in [(one, other), (other, one)]:
        file = rival.entry.file
        which = "has the same name" if file == claim.entry.file else f"is {file}"
        claim.hold(f"{reason} The other {which}.")


def _rank(claim: Claim) -> tuple[bool, int, int]:
    return not claim.stray, claim.named.number, claim.received.work.batch


def _order(claim: Claim) -> tuple[tuple[bool, int, int], float]:
    return _rank(claim), claim.received.work.saved


def _together(one: Claim, other: Claim) -> bool:
    return one.received.work.batch == other.received.work.batch
