"""Brings a course that an earlier release stored to today's format.

`format_1` reads the stores of format 1, and `conversion` turns them into facts. `format_2` copies the facts
of format 2. `conclusions` adds what those releases took for granted, so that their marks stay the same. A
student whose result would still differ is held back. `switch` backs the old stores up, and changes over.
"""

from autograder.commands.migration.switch import (
    awaits_views,
    check_old_stores,
    finish,
    is_needed,
    migrate_if_needed,
)

__all__ = ["awaits_views", "check_old_stores", "finish", "is_needed", "migrate_if_needed"]
