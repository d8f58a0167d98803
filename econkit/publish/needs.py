"""Which weeks a notebook needs, as its own opening says."""

import re

from econkit.coursework.notebook import parse
from econkit.errors import listing
from econkit.publish.course import Chapter, Course, week_number

BEFORE = re.compile(r"^\*\*Before you start\b.*(?:\n.+)*", re.MULTILINE)
# A problem set "covers weeks 3 and 4", and a mock exam has its weeks in its title.
COVERS = re.compile(r"(?:\bcovers|\A# .*:) (weeks? \d[^.\n]*)")
WEEKS = re.compile(r"\bweeks? (\d+(?:(?:, and |, | and | to |–|-)\d+)*)", re.IGNORECASE)
RUN = re.compile(r"(\d+)(?:(?: to |–|-)(\d+))?")
CLAUSE = re.compile(r"(?<=[.;]) |, (?:and|but) (?=week \d+ is not|weeks [^,.]* are not)")
DENIAL = re.compile(r"\bnot need|\bneeds? no\b|\bnone of the weeks\b")


def weeks_needed(chapter: Chapter) -> set[int]:
    cells = parse(chapter.source.read_bytes()).cells
    opening = "\n\n".join([cell.source for cell in cells if cell.kind == "markdown"][:3])
    opening = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", opening)
    before = " ".join(BEFORE.findall(opening)).replace("\n", " ")
    if "none of the weeks" in before:  # a primer, which goes on to name the weeks that need it
        return set()
    clauses = CLAUSE.split(before) if before else COVERS.findall(opening)
    return {
        number
        for clause in clauses
        if not DENIAL.search(clause)
        for weeks in WEEKS.findall(clause)
        for first, last in RUN.findall(weeks)
        for number in range(int(first), min(int(last or first), 99) + 1)
    }


def unmet_needs(course: Course) -> list[str]:
    """A sentence for each kept notebook that needs a dropped week, or one that comes after it."""
    dropped = {number for chapter in course.dropped if (number := week_number(chapter.name))}
    order = [week_number(week.name) for week in course.weeks]
    sentences = []
    for chapter in course.chapters:
        needed = weeks_needed(chapter)
        later = order[course.weeks.index(chapter) + 1 :] if chapter.kind == "week" else []
        if gone := needed & dropped:
            sentence = f"{chapter.title} needs {_weeks(gone)}, which you dropped."
            if chapter.kind != "week":
                sentence += f' To leave it out, put "{chapter.name}" under drop.'
            sentences.append(sentence)
        if early := {number for number in needed if number in later}:
            sentences.append(f"{chapter.title} needs {_weeks(early)}, which you put after it.")
    return sentences


def left_out(course: Course) -> list[str]:
    """A sentence for each problem set or mock exam that went with its weeks."""
    return [
        f"{chapter.title} is left out, since you dropped all its weeks. "
        f'To keep it, put "{chapter.name}" under add.'
        for chapter in course.untaught
    ]


def _weeks(numbers: set[int]) -> str:
    return f"week{'s' * (len(numbers) > 1)} {listing(sorted(numbers), most=len(numbers))}"
