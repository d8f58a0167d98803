"""The instructor's rule for late work, and what it costs."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from math import ceil
from zoneinfo import ZoneInfo

from econkit.coursework.clock import read_span, span_in_words
from econkit.errors import EconkitError

RULE = re.compile(
    r"(?P<size>\d{1,4}(?:[.,]\d\d?)?|\.\d\d?) ?(?:(?P<percent>%|per ?cent)|points?|marks?)"
    r"(?P<earned>(?: of)? earned)?(?: ?(?:/|per|an?|each) ?(?P<unit>day|hour))?"
)
UNITS = {"day": timedelta(days=1), "hour": timedelta(hours=1)}


@dataclass(frozen=True)
class Charge:
    """So many points or percent, once or for each started `unit` of time."""

    size: float
    is_percent: bool
    of_earned: bool
    unit: str

    def points(self, earned: float, maximum: float) -> float:
        base = earned if self.of_earned else maximum
        return self.size * base / 100 if self.is_percent else self.size

    def __str__(self) -> str:
        base = "the marks earned" if self.of_earned else "full marks"
        amount = f"% of {base}" if self.is_percent else " point" + "s" * (self.size != 1)
        return f"{self.size:g}{amount}" + f" for each started {self.unit}" * bool(self.unit)


def read_charge(typed: str) -> Charge:
    found = RULE.fullmatch(" ".join(typed.lower().split()))
    if found:
        size, is_percent = float(found["size"].replace(",", ".")), bool(found["percent"])
        if size <= 100 if is_percent else not found["earned"]:
            return Charge(size, is_percent, bool(found["earned"]), found["unit"] or "")
    raise EconkitError(
        f'{typed!r} is not a penalty. Write it as in "10% per day", "2 points per hour", "20%" '
        'or "5% of earned per day".'
    )


@dataclass(frozen=True)
class Policy:
    """Work that is late by no more than `grace` costs nothing, and after `cutoff` earns nothing."""

    charge: Charge
    cap: Charge | None
    grace: timedelta
    cutoff: timedelta | None
    zone: ZoneInfo | None

    @property
    def is_flat(self) -> bool:
        """Whether all late work costs the same, so that its time is not needed."""
        return not (self.charge.unit or self.grace or self.cutoff)

    def delay(self, due: datetime, handed_in: datetime) -> timedelta:
        """Days go by the clock, and hours by the time that passed, even if the clocks changed."""
        if self.charge.unit == "hour" and handed_in > due:
            # Of an hour that comes twice, the student has the benefit of the doubt.
            start = due.replace(tzinfo=self.zone).astimezone(UTC)
            return handed_in.replace(tzinfo=self.zone).astimezone(UTC) - start
        return handed_in - due

    def cost(self, delay: timedelta, earned: float, maximum: float) -> float:
        if delay <= self.grace:
            return 0
        if self.cutoff and delay > self.cutoff:
            return earned
        units = ceil(delay / UNITS[self.charge.unit]) if self.charge.unit else 1
        cost = units * self.charge.points(earned, maximum)
        most = self.cap.points(earned, maximum) if self.cap else cost
        return min(round(min(cost, most), 2), earned)

    def __str__(self) -> str:
        words = f"The late penalty is {self.charge}" + f", up to {self.cap}" * bool(self.cap) + "."
        if self.grace:
            words += f" A delay of up to {span_in_words(self.grace)} costs nothing."
        if self.cutoff:
            words += f" Work more than {span_in_words(self.cutoff)} late earns nothing."
        return words


def read_policy(terms: dict[str, str]) -> Policy | None:
    """From the terms as they were typed. One that is missing or empty does not apply."""
    try:
        zone = ZoneInfo(terms["zone"]) if terms.get("zone") else None
    except (KeyError, ValueError, OSError):
        raise EconkitError(
            f"{terms['zone']!r} is not a time zone. Name it as in Europe/London or America/Chicago."
        ) from None
    if not terms.get("penalty"):
        return None
    charge = read_charge(terms["penalty"])
    cap = read_charge(terms["cap"]) if terms.get("cap") else None
    if cap and cap.unit:
        raise EconkitError('The cap is the most that lateness can cost in all, as in "30%".')
    if cap and cap.is_percent and charge.of_earned:
        cap = Charge(cap.size, True, True, "")
    if charge.unit == "hour" and not zone:
        raise EconkitError(
            "To count hours across a change of the clocks, give the time zone in which your "
            "platform shows its times, as in --zone Europe/London."
        )
    grace = read_span(terms["grace"]) if terms.get("grace") else timedelta(0)
    cutoff = read_span(terms["cutoff"]) if terms.get("cutoff") else None
    return Policy(charge, cap, grace, cutoff, zone)
