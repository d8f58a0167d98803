"""Read a date and time as people write them, and refuse one that could mean two things.

Moodle and Blackboard give times without a zone, so every time here is by the platform's clock.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from econkit.errors import EconkitError

TIME = re.compile(
    r"(?:(?<=[\s,t])|^)(?P<hour>\d\d?)(?:[:.h](?P<minute>\d\d)(?::\d\d)?(?![.\d])|(?= ?[ap]\.?m))"
    r" ?(?:(?P<half>[ap])\.?m\b\.?)?"
)
WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*")
DATES = ["%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"]


def read_time(typed: str, by_hand: bool = True) -> str:
    """As "2027-01-15 17:00". Seconds are dropped, so all of a deadline's minute is on time."""

    def refusal(problem: str) -> EconkitError:
        return EconkitError(f'{typed!r} {problem}. Write a time as in "2027-01-15 17:00".')

    text = " ".join(typed.lower().replace("noon", "12:00").split())
    if "midnight" in text:
        raise refusal("could be the start of that day or its end, which is 23:59")
    if not (clock := TIME.search(text)):
        raise refusal("has no time of day")
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    if hour > (12 if clock["half"] else 23) or minute > 59:
        raise refusal("has no such time of day")
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    elif by_hand and (len(clock["hour"]) == 1 or (hour, minute) == (11, 59)):
        raise refusal("could be in the morning or the evening, so add am or pm")

    rest = f"{text[: clock.start()]} {text[clock.end() :]}"
    days = _dates(rest)
    if not days:
        raise refusal("needs a real day, month and four-digit year, and no time zone")
    if len(days) > 1:
        raise refusal(f"could be {' or '.join(f'{day.day} {day:%B}' for day in days)}")
    if (weekday := WEEKDAY.search(rest)) and weekday[1] != f"{days[0]:%a}".lower():
        raise refusal(f"is a {days[0]:%A}")
    return f"{days[0]} {hour:02}:{minute:02}"


def _dates(text: str) -> list[date]:
    words = re.findall(r"\d+|[a-z]+", WEEKDAY.sub("", text).replace("sept ", "sep "))
    kept = " ".join(w for w in words if w not in ("t", "at", "on", "of", "st", "nd", "rd", "th"))
    days = set()
    for form in DATES:
        with suppress(ValueError):
            days.add(datetime.strptime(kept, form).date())
    return sorted(days)


def stored_time(text: str) -> str:
    """A platform's time as we store it, or nothing if it cannot be read for certain."""
    try:
        return read_time(text, by_hand=False)
    except EconkitError:
        return ""


def read_span(typed: str) -> timedelta:
    found = re.fullmatch(r"([1-9]\d{0,3}) ?(week|day|hour|min)(?:ute)?s?", typed.lower())
    if not found:
        raise EconkitError(
            f'{typed!r} is not a length of time. Write it as in "15 minutes" or "5 days".'
        )
    return timedelta(**{f"{found[2].replace('min', 'minute')}s": int(found[1])})


def now() -> str:
    """For the history, which is in UTC."""
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S UTC")


def in_words(stored: str) -> str:
    moment = datetime.fromisoformat(stored)
    return f"{moment:%H:%M} on {moment:%A} {moment.day} {moment:%B %Y}"


def span_in_words(span: timedelta) -> str:
    hours, minutes = divmod(span.seconds // 60, 60)
    counts = {"day": span.days, "hour": hours, "minute": minutes}
    return " ".join(f"{n} {unit}{'s' * (n != 1)}" for unit, n in counts.items() if n)
