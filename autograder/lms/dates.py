"""Reads a date and a time as people and LMSs write them, but only where a day can't be taken for a month."""

import re
from collections import defaultdict
from datetime import datetime, timedelta, timezone
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from autograder.course import UserError
from autograder.course.settings import parse_time

LANGUAGES = "ca cs da de el es et eu fi fr gl he hr hu id it lt nb nl pl pt ro ru sk sl sv tr uk"
WORD = r"[^\W\d_]+(?:-[^\W\d_]+)?"
WEEKDAY = rf"(?:{WORD}\.?,? )?"
DATES = (
    r"(?P<year>\d{4})[-/年] ?(?P<month>\d\d?)[-/月] ?(?P<day>\d\d?)(?:日 ?\(?\w*\)?)?",
    rf"{WEEKDAY}(?P<day>\d\d?)(?:\.|er)? (?:de )?(?P<month>{WORD})\.?,? (?:de )?(?P<year>\d{{4}})",
    rf"{WEEKDAY}(?P<month>{WORD})\.? (?P<day>\d\d?),? (?P<year>\d{{4}})",
)
CLOCK = (
    r",? (?:at |à |um )?(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?(?: ?(?P<half>[ap])\.? ?m\.?)?"
)


def written_time(written: str) -> datetime:
    """It has a zone only if it is written with an offset, as in 2027-02-01T23:59:00-05:00."""
    text = " ".join(written.casefold().split())
    if re.match(r"\d\d?[-/.]\d\d?[-/.]\d\d", text):
        raise UserError(
            f"the day can't be told from the month in {written}. Put the year first, as in 2027-02-01 23:59. "
            "If a spreadsheet rewrites that, save the file as .xlsx"
        )
    try:
        for date in DATES:
            if found := re.fullmatch(date + CLOCK, text):
                return _time_in(found)
        return parse_time(written)
    except ValueError:
        raise UserError(f"write a date and a time, as in 2027-02-01T23:59:00, not {written}") from None


def stamped_time(written: str, zone: ZoneInfo | None = None) -> datetime | None:
    """A time as nbgrader writes it, in a timestamp.txt or an exchange folder's name. None if it is in doubt.

    It may end in a zone's abbreviation. One such as CST, which has several meanings, must be that of `zone`.
    """
    found = re.fullmatch(r"(.+\d) ([A-Z][A-Za-z]{1,4})", written)
    try:
        if not found or found[2] == "UTC":
            return parse_time(re.sub(r" (?=[+-]\d\d(:?\d\d)?$)", "", written))
        time = parse_time(found[1])
    except ValueError:
        return None
    own = zone and _offsets(zone.key, time.year).get(found[2])
    offsets = {own} if isinstance(own, timedelta) else _meanings(found[2], time.year)
    return time.replace(tzinfo=timezone(min(offsets))) if len(offsets) == 1 else None


@cache
def _meanings(abbreviation: str, year: int) -> set[timedelta]:
    known = [_offsets(zone, year) for zone in available_timezones()]
    return {each[abbreviation] for each in known if abbreviation in each}


def _offsets(zone: str, year: int) -> dict[str | None, timedelta]:
    """A zone's offsets from UTC in winter and in summer, by their abbreviations."""
    times = [datetime(year, month, 15, tzinfo=ZoneInfo(zone)) for month in (1, 7)]
    return {time.tzname(): time.utcoffset() or timedelta() for time in times}


def _time_in(found: re.Match[str]) -> datetime:
    hour = int(found["hour"])
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError("no such hour")
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    year, month, day = int(found["year"]), _month(found["month"]), int(found["day"])
    return datetime(year, month, day, hour, int(found["minute"]), int(found["second"] or 0))


def _month(word: str) -> int:
    if word.isdecimal():
        return int(word)
    numbers = _months("en en_GB").get(word) or _months(LANGUAGES).get(word, set())
    if len(numbers) != 1:  # listopada is November in Polish, and October in Croatian
        raise ValueError("no such month")
    return min(numbers)


@cache
def _months(languages: str) -> dict[str, set[int]]:
    from babel.dates import get_month_names

    months = defaultdict[str, set[int]](set)
    for language in languages.split():
        for context in "format", "stand-alone":
            for width in "wide", "abbreviated":
                for number, name in get_month_names(width, context, language).items():
                    months[name.casefold().removeprefix("de ").rstrip(".")].add(number)
    return months
