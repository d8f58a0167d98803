"""How each learning platform names its files and lays out its gradebook."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from econkit.coursework.clock import stored_time


@dataclass(frozen=True)
class Platform:
    """Headings are in lower case, without spaces or punctuation. The defaults fit any table."""

    name: str = ""
    # A file's path, with the groups name and user, and perhaps late, upload and time.
    path: str = ""
    # Whether a name that a student chose, such as econ_2027_1001_quiz, may fit `path` by chance.
    has_lookalikes: bool = False
    # The name of the account with which an instructor tries the students' view.
    test_student: str = ""
    # Its gradebook has every heading of one of these sets. "|" stands for any that ends in |123.
    signs: tuple[set[str], ...] = ()
    # The gradebook's column for the `user` of `path`, and that user within a cell.
    user_heading: str = ""
    user: str = r"\d+"
    # An assignment's heading, with any of the groups title, maximum and display.
    assignment: str = r"(?:Assignment: )?(?P<title>.*?) ?\((?:\d+|Real)\)|grade"
    # Cells that hold no mark yet, and cells that must be left alone, each with its reason.
    unmarked: tuple[str, ...] = ("", "-")
    untouchable: Mapping[str, str] = field(default_factory=dict)
    # An upload keeps these columns beside ours, or else all of them.
    student_headings: tuple[str, ...] = ()
    uploads_every_row: bool = False
    takes_semicolons: bool = True
    quotes_every_cell: bool = False
    # Whether it may take a late penalty of its own off an uploaded mark, without showing that.
    has_late_policy: bool = False


# lastfirst[_LATE]_<user>_<upload>_<original name>; a link or typed text has no upload number.
CANVAS = Platform(
    "canvas",
    path=r"(?:(?P<name>[^/\s]*?)_)??(?P<late>LATE_|)(?P<user>\d+|anon_[^\W_]+)_"
    r"(?:(?P<upload>\d+)_[^/]+|(?:text|link)\.html)$",
    has_lookalikes=True,
    test_student="studenttest|teststudent",
    signs=({"id", "section", "sisuserid"}, {"id", "section", "sisloginid"}),
    user_heading="id",
    has_late_policy=True,
    untouchable={
        "ex": "Canvas has this student as excused.",
        "n/a": "Canvas has not assigned this work to this student.",
    },
    student_headings=(
        *("student", "lastname", "firstname", "id", "sisuserid", "sisloginid"),
        *("integrationid", "rootaccount", "section"),
    ),
)
# Full Name_<participant>_assignsubmission_file, as a folder or a prefix. Group work has the
# group's name and number there instead, and the default group has no number.
MOODLE = Platform(
    "moodle",
    path=r"(?P<name>[^/]*?)(?:_(?P<user>\d+))?_assignsubmission_",
    signs=({"identifier", "grade"}, {"identifier", "status"}),
    user_heading="identifier",
    uploads_every_row=True,
)
# Full Name (username)_attempt_<time>/, a folder in which receipts.py lists each attempt's files.
BLACKBOARD = Platform(
    "blackboard",
    path=r"(?P<name>[^/]*?) ?\((?P<user>[^/()]+)\)_attempt_(?P<time>\d{4}(?:-\d\d){5})/",
    test_student=".*previewuser",
    signs=({"username", "|"}, {"username", "lastaccess", "availability"}),
    user_heading="username",
    user=r"\S.*",
    assignment=r"(?P<title>.*?)(?: ?\[[^][:]*: ?(?P<maximum>[^][]*\d) ?(?P<display>[^][]*)\])?"
    r" ?\|\d+",
    unmarked=("", "-", "needs grading", "needs marking", "in progress"),
    untouchable={"exempt": "Blackboard has this student as exempt."},
    student_headings=("lastname", "surname", "firstname", "username", "studentid"),
    takes_semicolons=False,
    quotes_every_cell=True,
)
UNNAMED = "Participant"  # Moodle's name for each student, where marking is anonymous
PLATFORMS = {platform.name: platform for platform in (MOODLE, BLACKBOARD, CANVAS, Platform())}


@dataclass(frozen=True)
class Origin:
    """What the platform put in a file's name. A later attempt has a higher `number`."""

    name: str = ""
    account: str = ""
    late: str = ""
    number: int = 0
    time: str = ""

    @property
    def platform(self) -> str:
        return self.account.partition(" ")[0]

    @property
    def may_be_lookalike(self) -> bool:
        return PLATFORMS[self.platform].has_lookalikes

    @property
    def is_doubtful(self) -> bool:
        """Canvas writes names in lower case, so this one may only look like one of its own."""
        return self.may_be_lookalike and self.name != self.name.lower()

    @property
    def is_anonymous(self) -> bool:
        return self.account.startswith("canvas anon_")


def origin(file: str) -> Origin:
    """The platform's part of a path comes before the student's, so the first match decides."""
    matches = [
        (found, platform)
        for platform in PLATFORMS.values()
        if platform.path and (found := re.search(f"(?:^|/){platform.path}", file))
    ]
    if not matches:
        return Origin()
    found, platform = min(matches, key=lambda match: match[0].start())
    parts = found.groupdict("")
    late = ("yes" if parts["late"] else "no") if "late" in parts else ""
    stamp = parts.get("time", "").split("-")
    number = int((parts.get("upload") or "".join(stamp) or "0")[:30])
    time = stored_time(f"{'-'.join(stamp[:3])} {':'.join(stamp[3:])}") if "time" in parts else ""
    return Origin(parts["name"], account(platform, parts["user"] or "0"), late, number, time)


def account(platform: Platform, user: str) -> str:
    """As in "canvas 4711". Blackboard's usernames are the same in any letter case."""
    return f"{platform.name} {user.lower() if platform is BLACKBOARD else user}"
