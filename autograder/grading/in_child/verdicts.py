"""The result of one test, under any kind of grader."""

from dataclasses import dataclass

WHOLE_TEST = ""  # among the parts that were skipped


@dataclass(frozen=True)
class Verdict:
    key: str  # the same for every student
    label: str
    cell: str  # the test cell that it gives marks for, or "" if it does not say
    weight: float  # among that cell's tests
    share: float = 0  # of its points that the work earned, from 0 to 1
    message: str = ""
    skipped: tuple[str, ...] = ()  # its subtests, or WHOLE_TEST
    doubts: tuple[str, ...] = ()  # what the guard noticed
    on_second_try: bool = False

    @property
    def name(self) -> str:
        """As the teacher knows it."""
        return self.key.rpartition(" ")[0].partition("::")[2]

    @property
    def is_clear_pass(self) -> bool:
        return self.share == 1 and not self.skipped
