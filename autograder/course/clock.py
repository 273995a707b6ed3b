"""The present time. It has a module of its own so that a test can set it."""

from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
