"""What is played at an event: rounds of secret codes, made from the course's seed."""

from dataclasses import dataclass, field
from random import Random

from autograder.course import Course, UserError
from autograder.course.settings import Challenge
from autograder.hidden_choosers import changed_samples, hidden_choosers, samples_of
from pegboard import Chooser, Code, random_codes


@dataclass(frozen=True)
class Round:
    """The codes that every entry meets at one size, from one chooser."""

    name: str  # "fixed", a size such as "10x10", or a test chooser's name
    challenge: Challenge
    pegs: int
    colors: int
    secrets: list[Code] = field(repr=False)
    to_pass: int = 0  # on the ladder, how many must be solved
    samples: list[Code] = field(default_factory=list, repr=False)

    @property
    def chooser(self) -> Chooser:
        return Chooser(self.name if self.challenge == "learning" else "uniform", tuple(self.samples))


def programme(course: Course, purpose: str, live: bool) -> list[Round]:
    """The full programme or the short one. Each purpose has codes of its own."""
    rules = course.settings.tournament
    fixed, ladder, learning, short = rules.fixed, rules.scalability, rules.learning, rules.live

    def seed(name: str) -> str:
        return course.seed_for(f"event {purpose} {'live' if live else 'full'} {name}")

    rounds = []
    if "fixed" in rules.challenges:
        count = short.fixed_codes if live else fixed.codes
        codes = random_codes(fixed.pegs, fixed.colors, count, seed("fixed"))
        rounds.append(Round("fixed", "fixed", fixed.pegs, fixed.colors, codes))
    if "scalability" in rules.challenges:
        for name in short.sizes if live else ladder.sizes:
            pegs, colors = map(int, name.split("x"))
            codes = random_codes(pegs, colors, ladder.codes, seed(name))
            rounds.append(Round(name, "scalability", pegs, colors, codes, ladder.to_pass))
    if "learning" in rules.challenges:
        if changed := changed_samples(course):
            raise UserError(
                f"the samples that were written for {', '.join(changed)} are no longer theirs: undo the "
                "change to the choosers, or run `pegboard samples` and hand the new ones out"
            )
        size = learning.pegs, learning.colors
        for name, draw in hidden_choosers(course, *size).items():
            rng = Random(seed(name))
            codes = [draw(rng) for _ in range(short.learning_codes if live else learning.codes)]
            samples = samples_of(course, name, *size, learning.samples)
            rounds.append(Round(name, "learning", *size, codes, samples=samples))
    return rounds
