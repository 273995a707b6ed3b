"""Finds a game's secret by playing it."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache

from pegboard.games.specs import MastermindSpec, Meaning, Spec

Ask = Callable[[str], Meaning | None]  # types a guess, and reads the status if there is one


class DecisionTree:
    """A guess among some secrets, and the tree for each status that it can get. It grows as it is used."""

    def __init__(self, spec: Spec, secrets: Sequence[str]) -> None:
        self._spec, self._secrets = spec, secrets
        sample = secrets[:: 1 + len(secrets) // 37]
        self.guess = max(sample, key=lambda guess: (not guess.startswith("0"), len(set(guess))))

    @cached_property
    def branches(self) -> dict[Meaning | None, "DecisionTree"]:
        parts = defaultdict(list)
        for secret in self._secrets:
            if secret != self.guess:
                parts[self._spec.meaning(self.guess, secret)].append(secret)
        return {meaning: DecisionTree(self._spec, part) for meaning, part in parts.items()}


@lru_cache(maxsize=16)  # a whole class is searched with the same few trees
def decision_tree(spec: Spec, length: int) -> DecisionTree | None:
    """The quick way to a secret, which works only if the whole of each status is right."""
    pools = spec.possible_secrets(length)
    return DecisionTree(spec, pools[0]) if pools else None


def usual_draws(spec: MastermindSpec, length: int, seed: int) -> list[str]:
    """The secrets that the commonest ways of drawing one give under this seed. Only a win proves one."""
    one_by_one, all_at_once = random.Random(seed), random.Random(seed)
    draws = (
        [one_by_one.choice(spec.symbols) for _ in range(length)],
        all_at_once.choices(spec.symbols, k=length),
    )
    return [secret for secret in map("".join, draws) if spec.is_valid(secret, length)]


def likely_secrets(spec: Spec, length: int, ask: Ask, long_shots: Iterator[str]) -> Iterator[str]:
    """Play, and yield each guess that the replies point to. A win on the way is for `ask` to notice.

    This leans on exact matches alone, the part least often wrong. The `long_shots` are for a game that gives
    no status, before it is given every secret in turn.
    """
    if isinstance(spec, MastermindSpec):
        yield from _by_symbols(spec.symbols, length, ask)
    for pool in spec.possible_secrets(length):
        left, rng = list(pool), random.Random(length)
        replies: dict[str, Meaning | None] = {}
        while len(left) > 1:
            guess = left[place := rng.randrange(len(left))]
            replies[guess] = said = ask(guess)
            if said:
                fitting = _by_exact_part(spec, guess, tuple(left)).get(said[0], ())
                left = [each for each in fitting if each != guess]
            else:  # a game with no statuses gets thousands of guesses, so the list is not made anew
                del left[place]
                yield from long_shots if len(replies) == 1 else ()
        yield from left
        # A guess that got no status may have been the secret, if it fits the statuses that there were.
        known = {guess: said[0] for guess, said in replies.items() if said}
        for silent in (guess for guess in replies if known and guess not in known):
            if all(spec.exact_part(guess, silent) == exact for guess, exact in known.items()):
                yield silent


@lru_cache(maxsize=1000)  # every search starts with the same few guesses
def _by_exact_part(spec: Spec, guess: str, secrets: tuple[str, ...]) -> dict[object, tuple[str, ...]]:
    parts = defaultdict(list)
    for secret in secrets:
        parts[spec.exact_part(guess, secret)].append(secret)
    return {exact: tuple(part) for exact, part in parts.items()}


def _by_symbols(symbols: str, length: int, ask: Ask) -> Iterator[str]:
    """Count each symbol but one, then place it. That one is 0 if it can be, as some programs mishandle 0."""
    unprobed = "0" if "0" in symbols else symbols[0]
    replies = {symbol: ask(symbol * length) for symbol in symbols if symbol != unprobed}
    if not all(replies.values()):
        return
    for column in 0, 1:  # the two numbers may be the wrong way round
        counts = {symbol: _number(said, column) for symbol, said in replies.items()}
        filler = min(counts, key=counts.__getitem__)
        code = [unprobed] * length
        for symbol in counts:
            for place in range(length):
                if (
                    symbol != filler
                    and code[place] == unprobed
                    and (counts[filler] or code.count(symbol) < counts[symbol])
                ):
                    probe = filler * place + symbol + filler * (length - place - 1)
                    change = _number(ask(probe), column) - counts[filler]
                    code[place] = {1: symbol, -1: filler}.get(change, unprobed)
        yield "".join(code)


def _number(said: Meaning | None, column: int) -> int:
    number = said[column] if said else 0
    return number if isinstance(number, int) else 0
