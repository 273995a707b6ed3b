"""Traits: the questions that the bias model can ask about putting a colour on the next peg.

A trait sees the pegs so far and the colour on offer, and answers with a small whole number. No trait is a
rule by itself. The learner builds rules by crossing traits, and finds out which answers the chooser likes.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from bias_offer import Offer

from pegboard.rules import COLOR_NAMES

REACH = 12  # a trait of its own goes to at most this many colours, and this many earlier pegs
MOST_ANSWERS = 64  # larger counts are lumped together


@dataclass(frozen=True)
class Trait:
    name: str  # saved models refer to it
    phrases: tuple[str, ...]  # what each answer means
    question: Callable[[Offer], np.ndarray | int]
    price: float = 0  # nats, for any numbers that were fitted to the samples

    def answers(self, offer: Offer) -> np.ndarray:
        return np.minimum(np.asarray(self.question(offer), np.int16), len(self.phrases) - 1)


def color_name(color: int) -> str:
    return COLOR_NAMES[color] if color < len(COLOR_NAMES) else f"colour {color}"


def counted(name: str, phrase: str, most: int, question: Callable[[Offer], np.ndarray]) -> Trait:
    numbers = [*map(str, range(most + 1))]
    if most >= MOST_ANSWERS:
        numbers[MOST_ANSWERS - 1 :] = [f"{MOST_ANSWERS - 1} or more"]
    return Trait(name, worded(phrase, numbers), question)


def worded(phrase: str, fillers: Iterable[object]) -> tuple[str, ...]:
    return tuple(map(phrase.format, fillers))


@cache
def traits_of(pegs: int, colors: int) -> dict[str, Trait]:
    """Every trait for a size, by name."""
    found = [*places(pegs, colors), *repetition(pegs), *arithmetic(pegs, colors), *stretches(pegs, colors)]
    found += relations("the opposite peg", lambda o: o.at(pegs - 1 - o.peg), colors)
    found += relations("peg 1", lambda o: o.at(0), colors)
    for steps in sorted({*range(1, min(pegs, REACH)), pegs // 2} - {0}):
        found += relations(f"the peg {steps} back", lambda o, steps=steps: o.back(steps), colors)  # type: ignore[misc]
    for peg in range(1, min(pegs - 1, REACH)):
        found += relations(f"peg {peg + 1}", lambda o, peg=peg: o.at(peg), colors)[:1]  # type: ignore[misc]
    for color in range(colors if colors <= REACH else 0):
        found += amounts(color, pegs)
    return {trait.name: trait for trait in found}


def places(pegs: int, colors: int) -> Iterator[Trait]:
    """Where the peg is, and which colour is on offer."""
    yield Trait("peg", worded("this is peg {}", range(1, pegs + 1)), lambda o: o.peg)
    yield Trait("colour", worded("it is {}", map(color_name, range(colors))), lambda o: o.color)
    yield Trait("odd peg", worded("this is an {} peg", ["odd", "even"]), lambda o: o.peg % 2)
    yield Trait("half", worded("this is the {} half", ["first", "second"]), lambda o: 2 * o.peg >= pegs)
    yield Trait("odd colour", worded("its colour is {}", ["even", "odd"]), lambda o: o.color % 2)
    yield Trait("high colour", worded("its colour is {}", ["low", "high"]), lambda o: 2 * o.color >= colors)


def relations(other: str, color_of: Callable[[Offer], np.ndarray], colors: int) -> list[Trait]:
    """How the offer stands to one earlier peg: neighbours, order and symmetry."""
    absent = f"{other} is not an earlier one"

    def given(answer: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Callable[[Offer], np.ndarray]:
        return lambda o: (1 + answer(o.color, color_of(o))) * (color_of(o) >= 0)

    return [
        Trait(
            f"same as {other}",
            worded(f"it {{}} {other}", ["does not repeat", "repeats"]),
            lambda o: o.color == color_of(o),
        ),
        Trait(
            f"order with {other}",
            (absent, *worded(f"it is {{}} {other}", ["lower than", "the same as", "higher than"])),
            given(lambda this, that: 1 + np.sign(this - that)),
        ),
        Trait(
            f"colour of {other}",
            (absent, *worded(f"{other} is {{}}", map(color_name, range(colors)))),
            lambda o: 1 + color_of(o),
        ),
        Trait(
            f"step from {other}",
            (absent, *worded(f"it is {{}} round the colours from {other}", range(colors))),
            given(lambda this, that: this - that + (this < that) * np.int16(colors)),
        ),
    ]


def amounts(color: int, pegs: int) -> list[Trait]:
    """How much of one colour the code has, with the offer."""
    name = color_name(color)

    def count(offer: Offer) -> np.ndarray:
        return offer.uses[color] + (offer.color == color)

    return [
        Trait(f"has {name}", worded(f"the code so far {{}} {name}", ["lacks", "has"]), count),
        counted(f"count of {name}", f"the count of {name} comes to {{}}", pegs, count),
    ]


def repetition(pegs: int) -> Iterator[Trait]:
    """Counts, runs and ranks, whatever their colours."""
    yield Trait("used", worded("its colour is {}", ["new", "already used"]), lambda o: o.uses)
    questions: dict[str, Callable[[Offer], np.ndarray]] = {
        "the count of its colour": lambda o: o.uses + 1,
        "the number of colours": lambda o: o.by_colors(lambda count: count > 0),
        "the number of colours used once": lambda o: o.by_colors(lambda count: count == 1),
        "the number of colours with an odd count": lambda o: o.by_colors(lambda count: count % 2),
        "the largest count": lambda o: np.maximum(o.uses.max(axis=0), o.uses + 1),
        "the run": lambda o: o.runs[0],
        "the longest run": lambda o: o.runs[1],
        "the number of changes": lambda o: o.steps(np.not_equal),
        "the number of rises": lambda o: o.steps(np.greater),
        "the number of falls": lambda o: o.steps(np.less),
        "the number of higher pegs": lambda o: o.peg - o.uses.cumsum(axis=0),
        "the number of lower pegs": lambda o: o.uses.cumsum(axis=0) - o.uses,
        "the count of its step": lambda o: o.by_stride(o.strides.uses + 1),
        "the number of different steps": lambda o: o.by_stride(o.strides.by_colors(lambda count: count > 0)),
        "the distance to its colour's last use": Offer.since,
        "the repeated stretch": Offer.echo,
    }
    for name, question in questions.items():
        yield counted(name, name + " comes to {}", pegs, question)


def arithmetic(pegs: int, colors: int) -> Iterator[Trait]:
    """Colours taken as numbers."""
    questions: dict[str, tuple[int, Callable[[Offer], np.ndarray]]] = {
        "the sum": (pegs * (colors - 1), lambda o: o.total(np.positive)),
        "the number of odd colours": (pegs, lambda o: o.total(lambda color: color % 2)),
        "the number of high colours": (pegs, lambda o: o.total(lambda color: 2 * color >= colors)),
        "the highest colour": (colors - 1, Offer.highest),
        "the lowest colour": (colors - 1, Offer.lowest),
        "the spread of the colours": (colors - 1, lambda o: o.highest() - o.lowest()),
        "the size of the step": (colors - 1, lambda o: abs(o.color - o.back(1)) * (o.peg > 0)),
        "the step modulo 2": (1, lambda o: (o.color - o.back(1)) % 2 * (o.peg > 0)),
        "the change of step": (colors - 1, lambda o: (o.color - 2 * o.back(1) + o.back(2)) % colors),
        "its lead over the last two pegs": (colors - 1, lambda o: (o.color - o.back(1) - o.back(2)) % colors),
    }
    for name, (most, question) in questions.items():
        yield counted(name, name + " comes to {}", most, question)
    for modulus in sorted({2, 3, 4, 5, colors}):
        yield remainders(modulus)


def stretches(pegs: int, colors: int) -> Iterator[Trait]:
    """Questions about a part of the code, and about the balance between two parts."""
    middle = (pegs + 1) // 2
    parts: dict[str, Callable[[int], slice]] = {
        "in this half": lambda peg: np.s_[middle if peg >= middle else 0 :],
        "on every other peg": lambda peg: np.s_[peg % 2 :: 2],
        "in the last three pegs": lambda peg: np.s_[max(peg - 2, 0) :],
        "in the last four pegs": lambda peg: np.s_[max(peg - 3, 0) :],
    }
    for where, part in parts.items():
        yield from within(where, part, min(max(middle, 4), pegs), colors)
    yield balance("the first half less the second", np.where(np.arange(pegs) < middle, 1, -1), colors)
    yield balance("the odd pegs less the even", (-1) ** np.arange(pegs), colors)


def within(where: str, part: Callable[[int], slice], length: int, colors: int) -> Iterator[Trait]:
    def inside(question: Callable[[Offer], np.ndarray]) -> Callable[[Offer], np.ndarray]:
        return lambda o: question(Offer(o.rows[part(o.peg)], colors))

    questions: dict[str, tuple[int, Callable[[Offer], np.ndarray]]] = {
        f"the count of its colour {where}": (length, lambda o: o.uses + 1),
        f"the number of colours {where}": (length, lambda o: o.by_colors(lambda count: count > 0)),
        f"the sum {where}": (length * (colors - 1), lambda o: o.total(np.positive)),
    }
    for name, (most, question) in questions.items():
        yield counted(name, name + " comes to {}", most, inside(question))


def balance(name: str, signs: np.ndarray, colors: int) -> Trait:
    most = min(len(signs) * (colors - 1) // 2 + 1, MOST_ANSWERS // 3)
    amounts = [f"{-most} or less", *range(1 - most, most), f"{most} or more"]
    return Trait(
        name,
        worded(name + " comes to {}", amounts),
        lambda o: np.maximum(signs[: o.peg] @ o.rows + signs[o.peg] * o.color + most, 0),
    )


def remainders(modulus: int) -> Trait:
    name = f"the sum modulo {modulus}"
    return counted(name, name + " comes to {}", modulus - 1, lambda o: o.total(np.positive) % modulus)
