"""Where a child runs, and under what limit on memory."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Sandbox:
    command: tuple[str, ...] = ()  # goes before Python's own; it must end all that the child starts
    memory_mb: int = 1024
    for_marks: bool = False  # then a stop that may be the machine's doing raises MachineFault
    fence: dict[str, Any] | None = None  # the arguments of fence.put_up, for a dry run


UNCONFINED = Sandbox()
