"""Makes small calls that are like those of the tests. They are not the same, as the tests may be hidden."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import Any

from autograder.quiz.child.messages import Call
from autograder.quiz.tested_calls import Statement, TestedCall
from pegboard.running.graded_code import UNREADABLE

ATTEMPTS = 80  # for each function
PLENTY = 8  # of tested calls of one function. With so many, their parts need only be cut down.
LONG = 200  # characters of a call. In a longer one with tuples for keys, all tuples are cut short.

_value_of = lru_cache(maxsize=1024)(ast.literal_eval)  # the same long arguments come up again and again


def small_calls(tested: list[TestedCall], rng: Random) -> list[Call]:
    """Some of them break the function's rules. The model answer tells which."""
    by_name = defaultdict(list)
    for call in tested:
        by_name[call.name].append(call)
    found = [call for calls in by_name.values() for call in _calls_like(calls, rng)]
    secret = {Call(each.name, _source(each.statements), each.typed) for each in tested}
    secret -= {
        Call(each.name, _source(each.statements), each.typed) for each in tested if not _has_input(each)
    }
    return [call for call in dict.fromkeys(found) if call not in secret]


def _has_input(call: TestedCall) -> bool:
    return bool(call.typed) or any(each.arguments for each in call.statements)


def _calls_like(calls: list[TestedCall], rng: Random) -> Iterator[Call]:
    weights = [1 / max(len(_source(each.statements)), LONG // 2) for each in calls]
    for call in rng.choices(calls, weights, k=ATTEMPTS):
        if call.is_player:
            yield _game(call.name, rng)
            continue
        source = _source(call.statements)
        varying = _Varying(rng, len(calls) < PLENTY, len(source) > LONG and "{(" in source)
        statements = call.statements
        if not call.typed or len(calls) < PLENTY:  # the typed lines must go on fitting the arguments
            others = [each.statements[-1] for each in rng.choices(calls, k=3) if each.statements]
            statements = tuple(varying.statement(each, others) for each in statements)
        yield Call(call.name, _source(statements), varying.typed(call.typed))


def _game(name: str, rng: Random) -> Call:
    pegs, colors = rng.choice([(2, 2), (2, 3), (3, 2), (3, 3), (3, 4), (4, 3)])
    secret, *samples = (tuple(rng.choices(range(colors), k=pegs)) for _ in range(rng.choice([1, 4])))
    return Call(name, secret=secret, colors=colors, guesses=rng.randint(3, 6), samples=tuple(samples))


def _source(statements: tuple[Statement, ...]) -> str:
    return "\n".join(f"{callee}({', '.join(arguments)})" for callee, arguments in statements)


class _Varying:
    """Changes the values of one call. Those that were equal stay equal, as a key and its look-up must."""

    def __init__(self, rng: Random, is_bold: bool, is_long: bool) -> None:
        self._rng, self._is_bold = rng, is_bold
        self._chance = rng.choice([0.4, 0.8] if is_bold else [0, 0, 0.4])  # that a number or a word changes
        self._width = rng.randint(2, 3) if is_long else None  # of each tuple of numbers
        self._new: dict[object, Any] = {}

    def statement(self, statement: Statement, others: list[Statement]) -> Statement:
        arguments = []
        for place, text in enumerate(statement.arguments):
            alike = [each.arguments for each in others if each.callee == statement.callee]
            try:
                value = _value_of(text)
                more = [_value_of(each[place]) for each in alike if place < len(each)]
            except UNREADABLE:  # a function or an object
                arguments.append(text)
                continue
            arguments.append(_text(self._value(self._joined(value, more))))
        return Statement(statement.callee, tuple(arguments))

    def typed(self, lines: tuple[str, ...]) -> tuple[str, ...]:
        """A few of the lines. The last is kept, since it may be the one that ends the program."""
        if len(lines) > 4:
            lines = (*self._some(list(lines[:-1]), self._rng.randint(2, 3)), lines[-1])
        return tuple(self._word(line) if line.isdigit() and self._is_bold else line for line in lines)

    def _joined(self, value: Any, more: list[Any]) -> Any:
        """A short list or sentence is filled up from the same argument of other calls."""
        more = [each for each in more if type(each) is type(value)]
        if not self._is_bold or not more or self._rng.random() < 0.3:
            return value
        if isinstance(value, list):
            return value + [each for each in self._rng.choice(more) if each not in value]
        if isinstance(value, str) and any(" " in each for each in [value, *more]):
            return f"{value} {self._rng.choice(more)}".strip()
        return value

    def _value(self, value: Any) -> Any:
        rng = self._rng
        match value:
            case bool() | None:
                return value
            case int() | float():
                return self._kept(value, self._number(value))
            case str() if " " in value.strip():
                words = self._some(value.split(" "), rng.randint(2, 4))
                return " ".join(rng.sample(words, len(words)) if rng.random() < self._chance else words)
            case str():
                return self._kept(value, self._word(value[:8]))
            case tuple() if all(isinstance(each, int) for each in value):
                return tuple(self._value(each) if self._is_bold else each for each in value[: self._width])
            case tuple():
                return tuple(map(self._value, value))
            case dict():
                pairs = {self._value(key): item for key, item in value.items()}
                kept = self._some(list(pairs), 4 if rng.random() < 0.5 else 9)
                return {key: self._value(pairs[key]) for key in kept}
            case set():
                return set(self._value(sorted(value, key=repr)))
            case list():
                return self._list(value)
        return value

    def _list(self, items: list[Any]) -> list[Any]:
        """A sorted list stays sorted, distinct tuples stay distinct, and lists of one length keep one."""
        length = self._new.setdefault(("length", len(items)), self._rng.randint(2, 5))
        new = [self._value(each) for each in self._some(items, length)]
        if items and isinstance(items[0], tuple) and len(set(map(repr, items))) == len(items):
            new = list({repr(each): each for each in new}.values())
        kinds = set(map(type, items))
        if len(items) > 2 and kinds in ({int}, {float}, {str}) and items == sorted(items):
            return sorted(new)
        return self._rng.sample(new, len(new)) if self._rng.random() < self._chance else new

    def _number(self, number: float) -> float:
        rng = self._rng
        if isinstance(number, float):
            is_round = number * 8 % 1 == 0 and rng.random() >= self._chance
            return (
                number
                if is_round
                else rng.choice([0.125, 0.25, 0.5] if 0 < number < 1 else [1.5, 2.0, 2.5, 4.0])
            )
        if abs(number) > 9 and rng.random() < 0.5:
            return rng.randint(1, 9) * (1 if number > 0 else -1)
        if rng.random() >= self._chance:
            return number
        step = max(2, min(abs(number) // 8, 20))
        new = number + rng.randint(-step, step + 1)
        return max(new, min(number, 1)) if number >= 0 else min(new, -1)

    def _word(self, word: str) -> str:
        """With one of its characters replaced: a digit by a digit, and a letter by another of the word's."""
        if not word or self._rng.random() >= self._chance / (1 if word.isdigit() else 2):
            return word
        place = self._rng.randrange(len(word))
        others = "123456789" if word[place].isdigit() else word
        return word[:place] + self._rng.choice(others) + word[place + 1 :]

    def _kept(self, old: object, new: Any) -> Any:
        return self._new.setdefault((type(old), old), new)

    def _some(self, items: list[Any], count: int) -> list[Any]:
        """At most so many, in their order."""
        return [items[at] for at in sorted(self._rng.sample(range(len(items)), min(count, len(items))))]


def _text(value: object) -> str:
    """A set's own text would depend on this process's hashing."""
    return (
        "{" + ", ".join(sorted(map(repr, value))) + "}" if isinstance(value, set) and value else repr(value)
    )
