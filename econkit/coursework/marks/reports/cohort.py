"""Find each student in the results of several problem sets. In doubt, two stay two."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from econkit.coursework.intake.platforms import UNNAMED, origin
from econkit.coursework.intake.roster import Roster, letters
from econkit.coursework.marks.results import NEEDS_ATTENTION, Entry

ID, ACCOUNT, NAME = "id", "account", "name"


@dataclass(frozen=True)
class Sighting:
    """A student in problem set number `place`. `clues` has what is known of who they are.

    Their ID is `confirmed` if the roster lists it or the instructor typed it. A name is enough to
    find them `by_name` only if they have no ID, or if the roster knows its students by name alone.
    """

    place: int
    entry: Entry
    clues: dict[str, str]
    confirmed: bool
    by_name: bool


@dataclass(eq=False)
class Person:
    sightings: dict[int, Sighting] = field(default_factory=dict)

    def _surest(self, clue: str) -> Entry:
        """Of the entries that show this clue, the last that is confirmed, or else the last."""
        seen = [one for one in self.sightings.values() if clue in one.clues]
        return max(seen, key=lambda one: (one.confirmed, one.place)).entry if seen else Entry()

    @property
    def name(self) -> str:
        return self._surest(NAME).name

    @property
    def student_id(self) -> str:
        return self._surest(ID).student_id

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.name, self.student_id and f"ID {self.student_id}"]))


class Cohort:
    """`entries` and `rosters` have an item for each problem set."""

    def __init__(self, entries: Sequence[Sequence[Entry]], rosters: Sequence[Roster]) -> None:
        self.people: list[Person] = []
        self._index: dict[tuple[str, str], list[Person]] = defaultdict(list)
        seen = []
        for place, roster in enumerate(rosters):
            seen += [_sighting(place, entry, roster) for entry in entries[place]]
        sound = [one for one in seen if one.entry.status != NEEDS_ATTENTION]
        names = Counter((one.place, one.clues.get(NAME)) for one in sound)
        self._shared_names = {name for (_, name), count in names.items() if count > 1}
        # The surest come first, so that the others have someone to be matched with.
        for one in sorted(
            seen, key=lambda s: (s.entry.status == NEEDS_ATTENTION, ID not in s.clues)
        ):
            self._add(one)

    def doubts(self) -> list[list[Person]]:
        """The rows that share an ID or a name, and so may be one student's."""
        groups = []
        for (kind, _), people in self._index.items():
            places = [place for person in people for place in person.sightings]
            # Two with one name who are in the same problem set are namesakes.
            are_apart = kind == NAME and len(set(places)) < len(places)
            if len(people) > 1 and not are_apart:
                groups.append(tuple(people))
        return [list(group) for group in dict.fromkeys(groups)]

    def _add(self, one: Sighting) -> None:
        person = self._find(one)
        if one.entry.status == NEEDS_ATTENTION and (
            (person and one.place in person.sightings) or not (person or one.entry.account)
        ):
            return  # a further file of theirs, or a file of nobody whom we know
        if person is None or one.place in person.sightings:
            self.people.append(person := Person())
        person.sightings[one.place] = one
        for clue in one.clues.items():
            if person not in self._index[clue]:
                self._index[clue].append(person)

    def _find(self, one: Sighting) -> Person | None:
        for kind, value in one.clues.items():
            if kind == NAME and (not one.by_name or value in self._shared_names):
                continue
            known = self._index.get((kind, value), [])
            fitting = [p for p in known if all(_agree(one, s) for s in p.sightings.values())]
            if len(fitting) == 1:
                return fitting[0]
        return None


def _sighting(place: int, entry: Entry, roster: Roster) -> Sighting:
    """The clues are in order of trust. Moodle's and anonymous numbers hold for one assignment."""
    named = origin(entry.file)
    lasts = not (entry.account.startswith("moodle") or named.is_anonymous or named.is_doubtful)
    name = "" if entry.name == UNNAMED else letters(entry.name)
    account = entry.account if lasts else ""
    # The ID is often the very reason why a file needs attention.
    is_suspect = entry.status == NEEDS_ATTENTION and bool(named.name or account)
    student_id = "" if is_suspect else entry.student_id
    clues = {ACCOUNT: account, ID: student_id, NAME: name}
    confirmed = bool(student_id and (entry.settled or roster.with_id(student_id)))
    known = {kind: clue for kind, clue in clues.items() if clue}
    return Sighting(place, entry, known, confirmed, not student_id or roster.lacks_ids)


def _agree(one: Sighting, other: Sighting) -> bool:
    """Whether nothing says that these are two people. The surest clue that both have decides."""
    order = [ID] if one.confirmed and other.confirmed else [ACCOUNT, NAME, ID]
    shared = [kind for kind in order if kind in one.clues and kind in other.clues]
    return not shared or one.clues[shared[0]] == other.clues[shared[0]]
