"""`econkit grade`: mark new submissions, and with them all that the marks folder has kept."""

from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from econkit.coursework.authoring.keys import keys_for
from econkit.coursework.authoring.master import Master, read_master
from econkit.coursework.intake.archive import receive
from econkit.coursework.intake.claim import Claim
from econkit.coursework.intake.files import Upload, uploads
from econkit.coursework.intake.identity import absentees, triage
from econkit.coursework.intake.roster import NO_IDS, Roster, read_roster, remembered_roster
from econkit.coursework.intake.timing import add_timing
from econkit.coursework.intake.wording import handed_out, with_record
from econkit.coursework.limits import CELL_SECONDS
from econkit.coursework.marks.folder import MarksFolder, open_folder, rewritten
from econkit.coursework.marks.gradebook import Published, publish, refresh_sheet
from econkit.coursework.marks.judging.advice import safe_advice
from econkit.coursework.marks.judging.automatic import score_all
from econkit.coursework.marks.judging.model import Model
from econkit.coursework.marks.judging.runs import runs_in
from econkit.coursework.marks.marking import settlement
from econkit.coursework.marks.results import Entry, Results, save
from econkit.coursework.marks.showing import Shelves, shelves_for
from econkit.coursework.marks.spreadsheet.copies import take_own_sheet
from econkit.coursework.overwriting import refuse_overwrite
from econkit.coursework.running.runner import Runner
from econkit.errors import EconkitError
from econkit.exercises import Written

GIVE_AGAIN = "econkit 0.1.0 kept no copy of this file. Give it to `econkit grade` again."


def grade(
    master_path: Path,
    submissions: Path,
    path: Path,
    roster_path: Path | None = None,
    sandbox: bool = True,
    cell_seconds: float = CELL_SECONDS,
) -> Published:
    if not 0 < cell_seconds <= 3600:
        raise EconkitError("--cell-seconds must be above 0, and at most 3600.")
    if path.resolve() == submissions.resolve():
        raise EconkitError("The marks need a folder of their own. Give another after -o.")
    refuse_overwrite([master_path, submissions, roster_path], rewritten(path))
    master = read_master(master_path)
    given_roster = read_roster(roster_path) if roster_path else None
    results = _empty_results(master)
    own_files = [master_path, path, *([roster_path] if roster_path else [])]
    runner = Runner(sandbox, [*own_files, master_path.resolve().parent, submissions], master.data)

    with (
        uploads(submissions, leave_out=own_files) as files,
        open_folder(path, [master.name, master.title]) as folder,
    ):
        last_run = folder.last_run()
        # A run may be long, and marking goes on meanwhile in a sheet that is up to date.
        before = last_run.points if last_run else {}  # for marks on a question now worth 0
        most = {name: points or before.get(name, 0) for name, points in results.points.items()}
        if take_own_sheet(folder, most) and last_run:
            refresh_sheet(folder, last_run)
        # Until this run ends, the last one's results must not be exported.
        folder.ledger.remember("finished", False)
        roster = _roster(folder, given_roster)
        claims = _claims(folder, master, files, submissions, roster, last_run)
        _reuse(folder, [c for c in claims if c.received.has_no_copy], last_run, results)

        due = [claim for claim in claims if not (claim.entry.status or claim.entry.parts)]
        wording = handed_out([claim.wording for claim in due])
        work = ((c.entry.student_id, with_record(c.received.read().cells, wording)) for c in due)
        with shelves_for(master, path) as shelves, runs_in(path, runner, cell_seconds) as runs:
            model = Model(master, results.outputs, runs)
            for scored in tqdm(score_all(master, work, runs, folder.secret), "Marking", len(due)):
                if scored.failure:
                    due[scored.place].hold(scored.failure)
                else:
                    due[scored.place].entry.parts = scored.parts
                    shelves.keep(due[scored.place].entry.work, scored.responses, scored.values)
            _keep_model(model, [claim.entry for claim in due if claim.entry.parts], shelves)

        results.entries = [claim.entry for claim in claims]
        results.entries += absentees(results.entries, roster)
        save(path, "results", results)
        folder.ledger.remember("finished", True)
        return publish(folder, results)


def _keep_model(model: Model, entries: Sequence[Entry], shelves: Shelves) -> None:
    shelves.keep_model(model.shared())
    if entries and model.tables():
        each = model.tables_for([entry.student_id for entry in entries])
        for tables, entry in zip(tqdm(each, "Model tables", len(entries)), entries, strict=True):
            shelves.keep_own_model(entry.work, tables)


def _empty_results(master: Master) -> Results:
    model = keys_for(master, "model")
    points = {name: key.points for name, key in model.keys.items()}
    rubrics = {n: q.rubric for n, q in model.questions.items() if isinstance(q, Written)}
    headings = {name: master.heading(name) for name in points}
    weeks = {name: key.week for name, key in model.keys.items() if key.week is not None}
    advice = {name: safe_advice(question) for name, question in model.questions.items()}
    return Results(
        master.name, master.title, points, rubrics, [], headings, weeks, model.outputs, advice
    )


def _roster(folder: MarksFolder, given: Roster | None) -> Roster:
    """The last roster that was given still holds, so a late file is checked like the rest."""
    if given:
        folder.ledger.remember("roster", given.students)
    roster = remembered_roster(folder.ledger)
    if roster.lacks_ids:
        folder.notices.append(NO_IDS)
    return roster


def _claims(
    folder: MarksFolder,
    master: Master,
    files: Sequence[Upload],
    source: Path,
    roster: Roster,
    last_run: Results | None,
) -> list[Claim]:
    works = folder.ledger.works()
    received = receive(folder, works, files, source)
    settled = {work: settlement(folder.ledger, work) for work in works}
    before = last_run.by_work() if last_run else {}
    claims = triage(master, received, roster, works, settled, before)
    folder.ledger.keep(works.values())
    add_timing(claims, roster, folder.ledger)
    if kept := sum(claim.counts and not claim.received.fresh for claim in claims):
        folder.notices.append(f"Files kept from earlier runs, beside those given now: {kept}.")
    return claims


def _reuse(
    folder: MarksFolder, claims: Sequence[Claim], last_run: Results | None, results: Results
) -> None:
    """Without a copy of its file, an entry can only stay as it was last marked."""
    if last_run is None:
        return
    before, reused = last_run.by_work(), 0
    for claim in claims:
        entry, last = claim.entry, before[claim.entry.work]
        fits = last.student_id == entry.student_id and last_run.points == results.points
        if entry.status:
            entry.note = GIVE_AGAIN * claim.counts
        elif fits and last.parts:
            entry.parts, reused = last.parts, reused + 1
        else:
            claim.hold(GIVE_AGAIN)
    if reused:
        folder.notices.append(
            f"Students whose automatic marks are still as econkit 0.1.0 gave them: {reused}. "
            "A corrected key reaches them only if you give their files again."
        )
