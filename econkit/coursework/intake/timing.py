"""What the platform says of when each file was handed in. A file's own date is no evidence."""

from collections.abc import Sequence

from econkit.coursework.intake.claim import Claim
from econkit.coursework.intake.roster import Roster
from econkit.coursework.marks.ledger import IGNORE, Ledger
from econkit.coursework.marks.results import Timing

NO_TIME = "The download does not say when this was handed in."
FLAG_ONLY = "The platform says that this was late, but not when it was handed in."
NO_WORKSHEET = "No Moodle worksheet has given its time. Give `grade` a fresh one as --roster."
MISMATCH = (
    "Moodle's worksheet does not go with this file. One of them is out of date, or the student "
    "handed in the same file twice. Give `grade` a fresh download of both or, if you have, state "
    "the time that counts."
)


def add_timing(claims: Sequence[Claim], roster: Roster, ledger: Ledger) -> None:
    # For each account, the worksheet's time that went with the files first given in each run.
    dated: dict[str, dict[str, str]] = ledger.recall("worksheet times") or {}
    # For each account, whether Moodle called each of those times late.
    flags: dict[str, dict[str, str]] = ledger.recall("worksheet flags") or {}
    # A worksheet speaks of the last version that was handed in, even if that one is ignored.
    newest: dict[str, str] = {}
    for claim in sorted(claims, key=lambda claim: -claim.received.work.batch):
        entry, named = claim.entry, claim.named
        row = next(iter(roster.with_account(entry.account)), None)
        if not entry.account or (named.is_doubtful and not row):
            entry.timing = Timing(gap=NO_TIME)
        elif named.time:
            entry.timing = Timing(handed_in=named.time)
        elif named.late:
            entry.timing = Timing(named.late, gap=FLAG_ONLY)
        elif not (row and row.late):
            entry.timing = Timing(gap=NO_WORKSHEET)
        else:
            runs, run = dated.setdefault(entry.account, {}), str(claim.received.work.batch)
            time = row.handed_in or row.late
            was_late = flags.setdefault(entry.account, {})
            if row.handed_in:
                was_late[time] = row.late
            is_undated = runs.get(run) in (None, "yes", "no")
            if claim.counts or (entry.settled == IGNORE and not claim.replaced):
                newest.setdefault(entry.account, run)
            if newest.get(entry.account) == run and is_undated and time not in runs.values():
                runs[run] = time
            entry.timing = Timing(extension=row.extension, gap=MISMATCH)
            if runs.get(run) == time:
                entry.timing = Timing(row.late, row.handed_in, row.extension, FLAG_ONLY)
            elif time in runs.values() and (own := runs.get(run, "")) in was_late:
                # The worksheet speaks of another attempt, and an earlier one spoke of this.
                entry.timing = Timing(was_late[own], own, row.extension)
    ledger.remember("worksheet times", dated)
    ledger.remember("worksheet flags", flags)
