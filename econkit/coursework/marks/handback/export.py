"""`econkit export`: make the file that uploads the final totals to the platform."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from econkit.coursework.intake.identity import is_borrowed
from econkit.coursework.intake.listing import Listing, read_listing
from econkit.coursework.intake.platforms import PLATFORMS, origin
from econkit.coursework.intake.roster import (
    NO_IDS,
    Roster,
    Student,
    is_same_person,
    remembered_roster,
    students,
)
from econkit.coursework.marks.deadlines.lateness import Deadlines, stated_terms
from econkit.coursework.marks.folder import (
    BACKUPS,
    PARCELS,
    UPLOADS,
    MarksFolder,
    open_folder,
    rewritten,
)
from econkit.coursework.marks.gradebook import publish
from econkit.coursework.marks.handback.parcel import Parcel, write_parcel
from econkit.coursework.marks.handback.upload import (
    decimal_mark,
    find_column,
    platform_number,
    scale_factor,
    stated_maximum,
    upload,
)
from econkit.coursework.marks.pages import page_name, page_stamps
from econkit.coursework.marks.results import NO_SUBMISSION, SUPERSEDED, Entry, Results
from econkit.coursework.overwriting import refuse_overwrite
from econkit.drafts import replacing
from econkit.errors import EconkitError


@dataclass
class Exported:
    """Each list has a line about a student.

    `changed` has the platform's marks that the upload would alter, `left_out` the submissions
    without an exported total, and `absent` the students who handed in nothing. `owners` pairs
    each exported entry with its row.
    """

    path: Path
    column: str
    filled: int = 0
    changed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    owners: list[tuple[Entry, Student]] = field(default_factory=list)
    parcel: Parcel | None = None


def export(
    path: Path,
    into: Path,
    target: Path | None = None,
    column: str | None = None,
    scale: bool = False,
) -> Exported:
    target = target or path / UPLOADS.replace("*", into.stem)
    _check_target(path, into, target)
    with open_folder(path) as folder:
        try:
            return _export(folder, into, target, column, scale)
        except BaseException:
            _remove_uploads(folder, spared=[into])
            raise


def _check_target(path: Path, into: Path, target: Path) -> None:
    refuse_overwrite([into], [target, *rewritten(path)])
    ours = [file.resolve() for file in [*rewritten(path), path / BACKUPS]]
    if any(target.resolve().is_relative_to(file) for file in ours):
        raise EconkitError(f"{target} belongs to the marks folder. Give another name after -o.")
    refuse_overwrite([target], rewritten(path))
    if target.exists() and target.suffix.lower() != ".csv":
        raise EconkitError(f"{target} would be lost. Give the name of a .csv file after -o.")


def _remove_uploads(folder: MarksFolder, spared: list[Path]) -> None:
    """After a refusal or a change of marks or feedback, an old upload could pass for the new."""
    written = folder.ledger.recall("uploads") or {}
    by_default = {file for kind in (UPLOADS, PARCELS) for file in folder.path.resolve().glob(kind)}
    for file in sorted({*by_default, *map(Path, written)} - {one.resolve() for one in spared}):
        with suppress(OSError):
            content = file.read_bytes()
            if sha256(content).hexdigest() != written.get(str(file)):
                if file not in by_default:
                    continue  # the name is someone else's by now
                folder.back_up(file.with_suffix(".old"), content)
            file.unlink()
            folder.notices.append(f"The earlier upload {file} may be stale, and has been removed.")


def _export(
    folder: MarksFolder, into: Path, target: Path, chosen: str | None, scale: bool
) -> Exported:
    results = _final_results(folder)
    table = read_listing(into)
    listed = Roster(students(table))
    if not listed.students:
        raise EconkitError(
            f"{into} lists no students by ID. Give your platform's gradebook file, in English."
        )
    column = find_column(table, results, chosen)
    done = Exported(target, table.headings[column], notices=folder.notices)
    if all(table.rows[student.row][column].strip() == "N/A" for student in listed.students):
        raise EconkitError(
            f"Every student has N/A under {done.column!r}. Canvas shows that while an anonymous "
            "assignment's grades are not posted, and refuses an upload until then. Post the "
            "grades, or turn off anonymous grading, and download the gradebook again. If it is "
            "not anonymous, it has not been assigned to these students."
        )
    _check_lateness(folder, results, listed, table)
    if listed.lacks_ids:
        done.notices.append(NO_IDS)
    stated = stated_maximum(table, column)
    if not stated:
        done.notices.append(f"The file does not say what {done.column!r} is out of. Check that.")
    factor = scale_factor(stated, results.maximum, done.column, scale)
    totals = _totals(results, listed, table, column, done)
    if not totals:
        raise EconkitError(
            f"No total can be exported yet. For example, {''.join(done.left_out[:1])}"
        )

    marks, point = {}, decimal_mark(table, column)
    unmarked = PLATFORMS[table.platform].unmarked
    for student, total in totals.items():
        old, new = table.rows[student.row][column].strip(), round(total * factor, 2)
        marks[student.row] = f"{new:g}".replace(".", point)
        if old.casefold() not in unmarked and platform_number(old) != new:
            done.changed.append(f"{_called(student)}: from {old} to {marks[student.row]}.")
    content = upload(into, table, column, marks)
    zipped = folder.path / PARCELS.replace("*", into.stem)
    stamps = page_stamps(folder.path)
    standing = {e.work: stamps[page_name(e)] for e in results.entries if e.total is not None}
    exported = folder.ledger.recall("exported") or {}
    if any(standing.get(work) != stamp for work, stamp in exported.items()):
        _remove_uploads(folder, spared=[into, target, zipped])
    folder.ledger.remember("exported", standing)
    _note_upload(folder, target, content)
    with replacing(target) as draft:
        draft.write_bytes(content)
    done.parcel = write_parcel(folder, results, done.owners, table.platform, zipped)
    if zipped.exists():
        _note_upload(folder, zipped, zipped.read_bytes())
    return done


def _note_upload(folder: MarksFolder, file: Path, content: bytes) -> None:
    written = {str(file.resolve()): sha256(content).hexdigest()}
    folder.ledger.remember("uploads", (folder.ledger.recall("uploads") or {}) | written)


def _final_results(folder: MarksFolder) -> Results:
    results = folder.results(final=True)
    published = publish(folder, results)
    published.refuse_conflicts()
    if published.newly_settled:
        file = published.newly_settled[0].file
        raise EconkitError(f"You have settled {file} since. Run `econkit grade` again.")
    return results


def _check_lateness(folder: MarksFolder, results: Results, listed: Roster, table: Listing) -> None:
    """Refuse a late penalty that the platform may take again, or that its times have outdated."""
    deadlines, known = Deadlines(stated_terms(folder.ledger)), remembered_roster(folder.ledger)
    if not deadlines.policy:
        return
    may_repeat = PLATFORMS[table.platform].has_late_policy
    is_off = deadlines.of_class.get("platform penalty")
    if may_repeat and not is_off and any(e.penalty for e in results.entries if e.total is not None):
        raise EconkitError(
            "If the course has a late policy on Canvas, that would come off these totals as well "
            "as your penalty. Look under Grades → Settings → Late Policies. If it is off, run "
            f"`econkit deadline {folder.path} --platform-penalty off`. If it is on, run "
            f"`econkit deadline {folder.path} --penalty none`."
        )
    senders = {entry.account for entry in results.entries if entry.parts}
    for now in (s for s in listed.students if s.handed_in and s.account in senders):
        times = {(before.handed_in, before.extension) for before in known.with_account(now.account)}
        if times - {(now.handed_in, now.extension)}:
            raise EconkitError(
                f"This worksheet has another time or extension for {_called(now)} than the one "
                "that the late penalties come from. Download the submissions again, and give "
                "them to `econkit grade` with a fresh worksheet as --roster."
            )


def _totals(
    results: Results, listed: Roster, table: Listing, column: int, done: Exported
) -> dict[Student, float]:
    """The total of each row that is certainly one submission's. `done` is told of the rest."""
    counted = [e for e in results.entries if e.status not in (SUPERSEDED, NO_SUBMISSION)]
    found = [(entry, *_rows_of(entry, listed)) for entry in counted]
    present = Counter(student for _, rows, _ in found for student in rows)
    totals: dict[Student, float] = {}
    untouchable = PLATFORMS[table.platform].untouchable
    for entry, rows, problem in found:
        cells = (table.rows[student.row][column].strip().casefold() for student in rows)
        problem = problem or next(filter(None, map(untouchable.get, cells)), "")
        if any(present[student] > 1 for student in rows):
            problem = problem or f"another file is also {_called(rows[0])}'s."
        if entry.total is None:
            problem = f"{entry.status}. {entry.reason}"
        elif not problem:
            totals |= dict.fromkeys(rows, entry.total)
            done.filled += 1
            done.owners.append((entry, rows[0]))
            if rows[0].draft:
                done.notices.append(f"Moodle has the work of {_called(rows[0])} as a draft.")
        if problem:
            done.left_out.append(f"{entry.file}: {problem}")
    done.absent = list(dict.fromkeys(_called(s) for s in listed.students if s not in present))
    return totals


def _rows_of(entry: Entry, listed: Roster) -> tuple[list[Student], str]:
    """The student's rows, by the platform's number or else by ID, and any reason to doubt them."""
    named, by_id = origin(entry.file), listed.with_id(entry.student_id)
    if listed.lacks_ids:
        by_id = listed.with_username(entry.student_id)
    by_account = listed.with_account(entry.account)
    if entry.account and listed.is_group_work(named, entry.student_id):
        if not entry.settled:
            return [], "it is named for a Moodle group. Run `econkit grade` with this as --roster."
        by_account = []
    if by_account and by_id and by_account != by_id:
        return by_account, f"it came from {by_account[0].name}, but has the ID of {by_id[0].name}."
    by_number_alone = by_account and not by_id and named.may_be_lookalike
    if by_number_alone and not is_same_person(by_account[0], named.name, ""):
        return [], f"its number is that of {by_account[0].name}, but its name and ID are not."
    if by_id and not by_account and is_borrowed(entry, by_id[0]):
        return [], f"it has the ID of {by_id[0].name}, but came from another account."
    rows = by_account or by_id
    return rows, "" if rows else f"the student {entry.student_id} is not in the file."


def _called(student: Student) -> str:
    number = student.student_id or student.account.replace("moodle", "participant")
    return f"{student.name} ({number})" if student.name else number
