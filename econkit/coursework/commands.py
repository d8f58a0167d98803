"""The commands that mark and return work. Each imports what it needs only when it runs."""

from argparse import BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from econkit.coursework.limits import CELL_SECONDS


def add_commands(subparsers: Any) -> None:
    about = "mark a folder or zip of submissions"
    command = subparsers.add_parser("grade", help=about, description=about)
    command.add_argument("master", type=Path, help="the instructor's notebook")
    command.add_argument(
        "submissions", type=Path, help="the platform's zip, a folder, or one notebook"
    )
    command.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    command.add_argument(
        "--roster",
        type=Path,
        metavar="FILE",
        help="the platform's gradebook file, or a table with the columns student_id and name",
    )
    command.add_argument(
        "--cell-seconds",
        type=float,
        default=CELL_SECONDS,
        metavar="N",
        help="stop a cell after this long (default: %(default)g)",
    )
    command.add_argument(
        "--no-sandbox",
        action="store_true",
        help="run without bubblewrap: students' code can then read and change all your files",
    )
    command.set_defaults(run=_grade)

    about = "mark on screen, in your browser"
    command = subparsers.add_parser("mark", help=about, description=about)
    command.add_argument(
        "folder", type=Path, metavar="DIR", help="the folder that grade wrote, or a share's file"
    )
    command.add_argument("--no-browser", action="store_true", help="only print the page's address")
    command.add_argument("--port", type=int, metavar="N", help="default: the one used last time")
    command.set_defaults(run=_mark)

    about = "give assistants a share of the marking, as one file each"
    command = subparsers.add_parser("share", help=about, description=about)
    command.add_argument("folder", type=Path, metavar="DIR", help="the folder that grade wrote")
    command.add_argument(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="such as anna.marks; the students are dealt evenly among several files",
    )
    command.add_argument("--questions", nargs="+", default=[], metavar="NAME", help="default: all")
    command.add_argument(
        "--students", nargs="+", default=[], metavar="WHO", help="IDs or names; default: all"
    )
    command.add_argument("--names", action="store_true", help="include names and IDs")
    command.set_defaults(run=_share)

    about = "take in marking.xlsx, other markers' copies of it, and assistants' shares"
    command = subparsers.add_parser("merge", help=about, description=about)
    command.add_argument("folder", type=Path, metavar="DIR", help="the folder that grade wrote")
    command.add_argument("copies", type=Path, nargs="*", metavar="FILE", help="a copy or share")
    _add_rubric_option(command)
    command.set_defaults(run=_merge)

    _add_deadline(subparsers)

    about = "make the file that uploads the final totals to Canvas, Moodle or Blackboard"
    command = subparsers.add_parser("export", help=about, description=about)
    command.add_argument("folder", type=Path, metavar="DIR", help="the folder that grade wrote")
    command.add_argument("--into", type=Path, required=True, metavar="FILE", help="the download")
    command.add_argument("-o", "--output", type=Path, help="default: DIR/<FILE's name>-filled.csv")
    command.add_argument("--column", help="the assignment's name on the platform")
    command.add_argument("--scale", action="store_true", help="rescale to the platform's maximum")
    _add_rubric_option(command)
    command.set_defaults(run=_export)

    about = "report on a class across several problem sets"
    command = subparsers.add_parser("report", help=about, description=about)
    command.add_argument(
        "folders", type=Path, nargs="+", metavar="DIR", help="the marks folders, earliest first"
    )
    command.add_argument(
        "-o", "--output", type=Path, default=Path("term-report"), help="default: %(default)s"
    )
    command.set_defaults(run=_report)


def _add_rubric_option(command: Any) -> None:
    command.add_argument(
        "--show-rubric",
        action=BooleanOptionalAction,
        help="show students the rubric's lines that were ticked for them; this is remembered",
    )


def _remember_rubric_option(arguments: Namespace) -> None:
    from econkit.coursework.marks.folder import open_folder
    from econkit.coursework.marks.handback.marked_work import SHOW_RUBRIC

    if arguments.show_rubric is not None:
        with open_folder(arguments.folder) as folder:
            folder.ledger.remember(SHOW_RUBRIC, arguments.show_rubric)


def _add_deadline(subparsers: Any) -> None:
    about = "state or show the deadline, the late penalty, extensions and waivers"
    epilog = "What you state is remembered. To remove a term, give it the value none."
    command = subparsers.add_parser("deadline", help=about, description=about, epilog=epilog)
    command.add_argument("folder", type=Path, metavar="DIR", help="the folder that grade wrote")
    add = command.add_argument_group("for the class").add_argument
    add("--due", metavar="TIME", help='by the clock of your platform, as in "2027-01-15 17:00"')
    add("--penalty", help='as in "10%% per day", "2 points per hour", "20%%" or "5%% of earned"')
    add("--cap", help='the most that lateness can cost, as in "30%%" or "10 points"')
    add("--grace", metavar="DELAY", help='a delay that costs nothing, as in "15 minutes"')
    add("--cutoff", metavar="DELAY", help='work later than this earns nothing, as in "5 days"')
    add("--zone", help="the platform's time zone, which a penalty per hour needs: Europe/London")
    add("--platform-penalty", choices=["off", "none"], help="Canvas's own late policy is off")
    add = command.add_argument_group("for named students").add_argument
    add("--student", nargs="+", action="extend", metavar="WHO", help="IDs, usernames or names")
    add("--extension", metavar="TIME", help="their own deadline")
    add(
        "--waive",
        dest="waiver",
        nargs="?",
        const="yes",
        choices=["yes", "none"],
        help="charge them nothing",
    )
    add(
        "--handed-in",
        metavar="TIME",
        help='when their file came, or "on time". Without --student, "on time" goes to every file '
        "of which the platform says nothing",
    )
    command.set_defaults(run=_deadline)


def _deadline(arguments: Namespace) -> None:
    from econkit.coursework.marks.deadlines.deadline import TERMS, deadline
    from econkit.coursework.marks.terminal import show_stated

    given = {name: getattr(arguments, name.replace(" ", "_")) for name in TERMS}
    typed = {name: text for name, text in given.items() if text is not None}
    show_stated(deadline(arguments.folder, typed, arguments.student or []), arguments.folder)


def _grade(arguments: Namespace) -> None:
    from econkit.coursework.grade import grade
    from econkit.coursework.marks.terminal import show_published

    published = grade(
        arguments.master,
        arguments.submissions,
        arguments.output,
        arguments.roster,
        sandbox=not arguments.no_sandbox,
        cell_seconds=arguments.cell_seconds,
    )
    show_published(published, arguments.output)


def _mark(arguments: Namespace) -> None:
    from econkit.coursework.screen.sitting import mark

    mark(arguments.folder, arguments.port, open_browser=not arguments.no_browser)


def _share(arguments: Namespace) -> None:
    from econkit.coursework.marks.sharing.shares import deal_shares

    choice = arguments.questions, arguments.students, arguments.names
    for file, dealt in deal_shares(arguments.folder, arguments.files, *choice).items():
        results = dealt.results
        print(f"Wrote {file}. Students: {len(results.entries)}. Questions: {len(results.points)}.")
        for who, count in dealt.overlaps.items():
            print(
                f"  Unmarked answers that are also in the share of {who}: {count}. "
                "If both mark one differently, you will have to choose."
            )
    print("An assistant opens a share with `econkit mark FILE`, and sends the same file back.")
    print("A share holds model answers, so keep it from students.")


def _merge(arguments: Namespace) -> None:
    from econkit.coursework.marks.sharing.merge import merge
    from econkit.coursework.marks.terminal import show_published

    _remember_rubric_option(arguments)
    show_published(merge(arguments.folder, arguments.copies), arguments.folder)


def _export(arguments: Namespace) -> None:
    from econkit.coursework.marks.handback.export import export
    from econkit.coursework.marks.terminal import show_exported

    _remember_rubric_option(arguments)
    options = arguments.output, arguments.column, arguments.scale
    show_exported(export(arguments.folder, arguments.into, *options))


def _report(arguments: Namespace) -> None:
    from econkit.coursework.marks.reports.term_report import PAGE, TABLE, report
    from econkit.coursework.marks.terminal import show_term

    output = arguments.output
    show_term(report(arguments.folders, output), output / PAGE, output / TABLE)
