"""Samples as the learner sees them: a choice of a colour for each peg of each code."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from bias_model import cells_of
from bias_offer import Offer
from bias_traits import Trait, traits_of


@dataclass(frozen=True)
class Choices:
    codes: np.ndarray  # [code, peg]
    taken: np.ndarray  # [colour, peg, code]: 1 for the colour that the chooser took
    traits: tuple[Trait, ...]
    answers: np.ndarray  # [trait, colour, peg, code]

    @classmethod
    def of(cls, codes: np.ndarray, colors: int) -> "Choices":
        """With the answers of every listed trait."""
        taken = np.ascontiguousarray(np.arange(colors)[:, None, None] == codes.T, np.float32)
        bare = cls(codes, taken, (), np.empty((0, *taken.shape), np.int16))
        return bare.plus(traits_of(codes.shape[1], colors).values())

    def plus(self, traits: Iterable[Trait]) -> "Choices":
        """With the answers of these traits too."""
        new = [trait for trait in dict.fromkeys(traits) if trait not in self.traits]
        rows, answers = np.ascontiguousarray(self.codes.T), np.empty((len(new), *self.taken.shape), np.int16)
        for peg in range(len(rows)):
            offer = Offer(rows[:peg], len(self.taken))
            for number, trait in enumerate(new):
                answers[number, :, peg] = trait.answers(offer)
        return replace(self, traits=(*self.traits, *new), answers=np.concatenate([self.answers, answers]))

    def only(self, places: np.ndarray) -> "Choices":
        """Some of the codes."""
        taken, answers = self.taken.take(places, axis=-1), self.answers.take(places, axis=-1)
        return Choices(self.codes[places], taken, self.traits, answers)

    def cells(self, traits: Sequence[Trait]) -> np.ndarray:
        """The cell of a table that each offer falls in, in one flat array."""
        cells = cells_of(traits, [self.answers[self.traits.index(trait)] for trait in traits])
        return np.broadcast_to(cells, self.taken.shape).flatten()
