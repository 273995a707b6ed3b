"""The templates of this folder's HTML pages. Text that is put into one is escaped."""

from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from jinja2 import Environment, FileSystemLoader, StrictUndefined


def number(points: float) -> str:
    """With two decimals at most, and no zeros at the end."""
    return f"{round(points, 2) + 0:.2f}".rstrip("0").rstrip(".")


def moment(time: datetime, zone: ZoneInfo) -> str:
    """A time with no zone is in UTC."""
    local = (time if time.tzinfo else time.replace(tzinfo=UTC)).astimezone(zone)
    return f"{local:%Y-%m-%d %H:%M:%S %Z}"


TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {"number": number, "moment": moment}
