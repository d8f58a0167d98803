"""Decide whose each file is, and what needs the instructor's attention."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from econkit.coursework.authoring.master import Master
from econkit.coursework.intake.archive import Received
from econkit.coursework.intake.attempts import choose_attempts
from econkit.coursework.intake.claim import Claim, grouped, inspect
from econkit.coursework.intake.platforms import origin
from econkit.coursework.intake.roster import Roster, Student, is_same_person, is_test_student
from econkit.coursework.marks.ledger import IGNORE, Work
from econkit.coursework.marks.results import NO_SUBMISSION, SUPERSEDED, Entry, Settlement

DRAFT = "Moodle has this as a draft, not as submitted. To leave it out, settle it by ignoring it."
NOTHING_LEFT = "No other file of this student's counts, so they now have no submission."
GROUP_WORK = (
    "This is named for a Moodle group, whose number is no student's. To mark it for one member, "
    "type that student's ID; then enter the others' marks on the platform yourself."
)


def triage(
    master: Master,
    received: Sequence[Received],
    roster: Roster,
    works: Mapping[str, Work],
    settled: Mapping[str, Settlement],
    last_run: Mapping[str, Entry],
) -> list[Claim]:
    """The claims that are left to list. Each of `works` is given its sender."""
    claims = [
        inspect(master, one, settled[one.work.id], last_run.get(one.work.id))
        for one in received
        if not one.has_no_copy or one.work.id in last_run
    ]
    corrections = _corrections(works, settled)
    for claim in claims:
        entry = claim.entry
        correction = corrections.get((entry.account, claim.received.work.typed_id))
        if correction and claim.content is not None and not (claim.stray or entry.settled):
            entry.student_id, entry.status, entry.reason = correction, "", ""
            entry.note = "The ID is as you settled it for this sender's earlier file."
        _check_account(claim, roster)
    claims = choose_attempts(claims, works, roster, master.name)
    users = grouped((c for c in claims if c.counts and not c.stray), lambda c: c.entry.student_id)
    _name_senders([claim for claim in claims if not claim.replaced], works)
    for claim in claims:
        _compare_with_roster(claim, roster)
        claim.entry.addressee = _addressee(claim, roster)
    _note_who_is_left_out(claims)
    for sharing in users:
        for claim in sharing:
            others = [other.entry.file for other in sharing[:4] if other is not claim]
            if not claim.entry.status:
                claim.hold(f"The ID {claim.entry.student_id} is also in {', '.join(others[:3])}.")
    return claims


def absentees(entries: Sequence[Entry], roster: Roster) -> list[Entry]:
    counted = [entry for entry in entries if entry.status != SUPERSEDED]
    linked = {student.account for student in roster.students} - {""}
    present = {e.account if e.account in linked else e.student_id for e in counted} - {""}
    return [
        Entry("", student.student_id, student.name, student.account, status=NO_SUBMISSION)
        for student in roster.students
        if present.isdisjoint([student.account, student.student_id])
    ]


def _corrections(
    works: Mapping[str, Work], settled: Mapping[str, Settlement]
) -> dict[tuple[str, str], str]:
    """The ID that was settled for each account and wrong ID, since students repeat a slip."""
    return {
        (named.account, work.typed_id): settled[work.id].value
        for work in works.values()
        if settled[work.id].value not in ("", IGNORE)
        and (named := origin(work.file)).account
        and not named.is_doubtful
    }


def _check_account(claim: Claim, roster: Roster) -> None:
    entry, named = claim.entry, claim.named
    if roster.is_group_work(named, entry.student_id):
        entry.account = ""
        if claim.counts and not entry.settled:
            claim.hold(GROUP_WORK)
    is_listed = roster.with_account(named.account)
    if is_test_student(named.platform, named.name) and not (is_listed or entry.settled):
        claim.hold(f"This is from {named.platform.capitalize()}'s Test Student.", SUPERSEDED)


def _name_senders(claims: Sequence[Claim], works: Mapping[str, Work]) -> None:
    """A sender is the platform's account. Without one, it is whoever the file's ID now names.

    The marks are the work's own, so they go with it when its ID is corrected.
    """
    accounts = defaultdict(set)
    for claim in claims:
        claim.received.work.student_id = claim.entry.student_id
        accounts[claim.entry.student_id].add(claim.entry.account)
    own = {claim.entry.work: claim.entry.account for claim in claims}
    for work in works.values():
        latest = work
        while latest.successor and latest.id not in own:
            latest = works[latest.successor]
        holders = accounts[latest.student_id] - {""} if latest.student_id else set()
        by_id = holders.pop() if len(holders) == 1 else f"id {latest.student_id or latest.id}"
        work.sender = own.get(latest.id) or by_id


def _note_who_is_left_out(claims: Sequence[Claim]) -> None:
    """Someone who ignores a file may be counting on an earlier attempt that is not there."""
    present = {label for c in claims if c.counts for label in (c.entry.account, c.entry.student_id)}
    for entry in (claim.entry for claim in claims if not (claim.stray or claim.replaced)):
        labels = {entry.account, entry.student_id} - {""}
        if entry.settled == IGNORE and labels and present.isdisjoint(labels):
            entry.note = NOTHING_LEFT


def _compare_with_roster(claim: Claim, roster: Roster) -> None:
    entry = claim.entry
    typed = entry.student_id
    holder = next(iter(roster.with_id(typed)), None)
    sender = next(iter(roster.with_account(entry.account)), None)
    if not (sender or entry.settled) and len(namesakes := roster.with_name(entry.name)) == 1:
        sender = namesakes[0]
    if student := sender or holder:
        entry.name = student.name or entry.name
        if student.draft and claim.counts:
            entry.note = f"{entry.note} {DRAFT}".strip()
    if entry.status:
        entry.student_id = typed or (sender.student_id if sender else "")
    elif sender and sender.student_id not in ("", typed):
        claim.hold(f"The ID is {typed}, but the roster gives {sender.name} {sender.student_id}.")
    elif holder and not sender and is_borrowed(entry, holder):
        entry.name = claim.named.name
        claim.hold(f"The ID is {holder.name}'s, but the file came from another account.")
    elif roster.students and not student and not (roster.lacks_ids and entry.settled):
        claim.hold(roster.not_listed(typed))


def _addressee(claim: Claim, roster: Roster) -> str:
    """The platform's name for the sender, unless the roster or the instructor confirms the ID."""
    entry = claim.entry
    if entry.settled or roster.with_id(entry.student_id) or claim.named.is_doubtful:
        return ""
    return entry.account and f"{entry.name[:40]} {entry.account}"


def is_borrowed(entry: Entry, holder: Student) -> bool:
    """Whether a file has this student's ID, and came from someone else's account."""
    named = origin(entry.file)
    if entry.settled or named.is_doubtful or named.is_anonymous or not entry.account:
        return False
    other_account = holder.account.startswith(named.platform) and holder.account != entry.account
    return other_account and not is_same_person(holder, named.name, "")
