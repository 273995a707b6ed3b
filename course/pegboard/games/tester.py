"""Plays telling games against a program whose secret it can't see.

It finds the secret by playing under a seed, then starts again under that seed and types guesses made
for that secret. A replay counts only if it shows that the secret was the same. If it was not, the
tester types its guesses into a new game and plays that one to its end.

A game with a limit on turns is started again whenever a search or a plan needs more turns than it has.
"""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from pegboard.games.diagnosis import Diagnosis, diagnose, scoring_mistake
from pegboard.games.plans import UP_TO_THE_LIMIT, Plan, long_game, plain, tricky
from pegboard.games.secret_search import decision_tree, likely_secrets, usual_draws
from pegboard.games.specs import MastermindSpec, Meaning, Spec
from pegboard.games.terminal import Screen, Terminal
from pegboard.games.transcripts import SCORING, Aspect, Transcript, announcement, split_screen, statuses

BLIND_GUESSES = 60_000  # over all games, for a program whose replies are too wrong to steer by
LONGEST_SEARCH = 300  # guesses; a search that goes on for longer is blind
MOST_RESTARTS = 150  # in one search
REPLAYED_RUNS = 6  # that are played twice, to see whether the seed decides the secret
SCORED_RUNS = 6  # whose statuses are looked at, to find the mistake behind a wrong one
SAMPLED_RUNS = 25  # that are looked at to see whether only some secrets can be won


class CannotBeReplayed(Exception):
    """The program may be right, but the tester has no way to tell."""


class SearchOver(Exception):
    def __init__(self, secret: str | None) -> None:
        self.secret = secret


class Tester:
    __test__ = False  # graders import it, and pytest would take it for a class of tests

    def __init__(self, spec: Spec, terminal: Terminal, seed: str) -> None:
        self.spec, self._terminal, self._seed = spec, terminal, seed
        terminal.must_repeat = bool(spec.max_turns)
        self._blind_guesses = BLIND_GUESSES
        self._searches: dict[tuple[int, int], Transcript] = {}
        self._games: dict[tuple[Plan, int, int], Transcript] = {}
        self._hung: dict[int, Transcript] = {}
        self._diagnosis = Diagnosis()
        self._length, self._run, self._restarts = 0, "", 0
        self._earlier_secrets: Sequence[str] = ()  # of the games before this one in the same run
        self._asked_earlier = 0  # guesses of this search, in games that the limit on turns cut short
        self._trusts_statuses = False
        self._is_long_shot = False  # whether the last guess came from the seed, and saved a blind search
        self._miscounts_exact = False  # then a status can look like that of the secret, and not be
        self.is_blind = False  # whether a secret was found only by trying one guess after another
        self._guesses: list[str] = []
        self._screens: list[Screen] = []
        self._prompt = ""  # as the game under way words it

    @cached_property
    def usual_length(self) -> int:
        """The length at which most checks are made: the lesson's own, with one exception.

        If no status leads to the secret and there are too many to try, a shorter game can still be won.
        """
        length = self.spec.usual_length
        if self.spec.max_turns:
            self._expect_repeatable(length)
        if self.spec.possible_secrets(length):
            return length
        shorter = max(each for each in range(1, length) if self.spec.possible_secrets(each))
        for each in length, shorter:
            for number in range(3 if each == length else 1):
                self._start(each, f"{self._seed} {each} {number}")
                found = self._search()
                if found.secret is not None:
                    return each
                if self._is_stuck(found):
                    return length
        return length

    def search(self, number: int = 0, length: int = 0) -> Transcript:
        """The game in which the secret of this numbered run of the program was looked for."""
        length = length or self.usual_length
        is_first = (length, number) == (self.usual_length, 0)
        if (length, number) not in self._searches:
            if not is_first:
                self.search()
            stuck = self._hung.get(length) or self._hung.get(self.usual_length)
            if not stuck:
                self._start(length, f"{self._seed} {length} {number}")
            found = stuck or self._search()
            if found.secret and (self._asked() > LONGEST_SEARCH or self._is_long_shot):
                self.is_blind = True
            if number == 0 and self._is_stuck(found):
                self._hung[length] = found
            elif is_first:
                source, can_be_won = self._terminal.program.source, found.secret is not None
                self._diagnosis = diagnose(self.spec, length, self._replies, source, can_be_won)
                self._trusts_statuses = found.is_won
                self._miscounts_exact = found.is_won and any(
                    each.aspects is Aspect.EXACT and not each.right for each in found.findings()
                )
            self._searches[length, number] = replace(found, diagnosis=self._diagnosis)
        return self._searches[length, number]

    def length_for_secrets(self) -> int:
        """The length at which to look for many secrets: a short one, if each has to be found blindly."""
        self.search()
        return self.spec.short_length if self.is_blind else self.usual_length

    @cached_property
    def unwinnable_game(self) -> Transcript | None:
        """A game that can't be won, if the program makes some such games, and some that can be won."""
        games: dict[bool, Transcript] = {}
        self.search()
        is_explained = self._diagnosis.draws_ten or self._diagnosis.why_no_win
        for number in range(SAMPLED_RUNS):
            game = self.search(number)
            games.setdefault(game.is_won, game)
            if len(games) == 2:
                return games[False]
            if self.is_blind or (number >= 2 and not games.get(True) and not is_explained):
                break
        return None

    def game(self, plan: Plan, number: int = 0, length: int = 0) -> Transcript:
        """A game with the plan's guesses and then the secret."""
        key = plan, number, length or self.usual_length
        if key not in self._games:
            first, *sequels = map(self._with_scoring_mistake, self._play(*key).parts)
            self._games[key] = replace(first, sequels=tuple(sequels)) if sequels else first
        return self._games[key]

    def game_with_bad_guesses(self, plan: Plan, number: int = 0, length: int = 0) -> Transcript:
        """The same, judged so that a count of turns that is off anyway is not held against it again."""
        first, *sequels = (
            replace(part, miscount=self._miscount(part, number))
            for part in self.game(plan, number, length).parts
        )
        return replace(first, sequels=tuple(sequels))

    def games_in_one_run(self) -> Iterator[Transcript]:
        """One new game after another, as when a student calls main() again and again."""
        yield (first := self.search(0, self.length_for_secrets()))
        run, earlier = f"{self._seed} {first.length} 0", [first.secret or ""]
        if self.spec.max_turns:  # a search needs many games, so each of them replays the run so far
            while True:
                self._start(first.length, run, earlier)
                yield (game := self._search())
                earlier = [*earlier, game.secret or ""]
        self._replay(first.length, run, earlier)
        while True:
            self._start(first.length, "")
            yield self._search()

    def _miscount(self, game: Transcript, number: int) -> int:
        """How far the count of turns is off in the same game without its bad guesses."""
        without = self.game(plain)
        if without.claimed_turns() != len(without.guesses) and game.is_won:
            valid = [guess for guess in game.guesses if self.spec.is_valid(guess, game.length)]
            again = self._play(lambda *_: valid, number, game.length)
            without = again if again.is_won else without
        return (without.claimed_turns() or 0) - len(without.guesses)

    @cached_property
    def _turn_limit(self) -> int:
        """After how many turns the program ends a game that is not won, or else the lesson's limit."""
        game = self.game(long_game)
        last = game.screens[-1]
        gave_up = not (last.waiting or last.fault) and game.secret not in game.guesses
        return len(game.guesses) if gave_up and len(game.guesses) > 2 else self.spec.max_turns

    def _with_scoring_mistake(self, game: Transcript) -> Transcript:
        if any(each.aspects & SCORING and not each.right for each in game.judged) and self._scoring_mistake:
            return replace(game, diagnosis=replace(game.diagnosis, scoring_mistake=self._scoring_mistake))
        return game

    @cached_property
    def _scoring_mistake(self) -> str | None:
        """Looks at many statuses, in games whose secret is beyond doubt because it won them."""
        spec, length, blind_guesses = self.spec, self.usual_length, self._blind_guesses
        if self._diagnosis.unsteady or self._hung:
            return None
        seen: list[tuple[str, str, Meaning]] = []
        for number in range(SCORED_RUNS):
            run = f"{self._seed} scoring {number}"
            self._start(length, run)
            search, rng = self._search(), random.Random(run)
            if not (search.is_won and search.secret and search.claimed_turns() is not None):
                break
            guesses = tricky(spec, search.secret, rng) + spec.near_guesses(search.secret, rng)[::5]
            for start in range(0, len(guesses), room := min(8, (spec.max_turns or 10) - 2)):
                if self._replay(length, run, [*guesses[start : start + room], search.secret]):
                    given = self._transcript(search.secret).statuses_given()
                    seen += [(guess, search.secret, said) for guess, said in given if guess != search.secret]
        self._blind_guesses = blind_guesses  # a hint must not use up what the checks need
        return scoring_mistake(spec, seen)

    def _play(self, plan: Plan, number: int, length: int) -> Transcript:
        search = self.search(number, length)
        if self._is_stuck(search):
            return search
        if not search.is_won and self.unwinnable_game:  # which the check of the secrets holds against it
            others = (100 * (number + 1) + step for step in range(SAMPLED_RUNS))
            number = next((other for other in others if self.search(other, length).is_won), number)
            search = self.search(number, length)
        run = f"{self._seed} {length} {number}"
        secret, *guesses = _planned(self.spec, plan, search.secret, length, run)
        first, *sequels = (
            self._play_guesses(plan, search, run, secret, part)
            for part in self._fitted(plan, guesses, length)
        )
        return replace(first, sequels=tuple(sequels))

    def _fitted(self, plan: Plan, guesses: list[str], length: int) -> list[list[str]]:
        """The guesses for each game. They stay clear of the limit, which only its own checks depend on."""
        if plan in UP_TO_THE_LIMIT or not self._turn_limit:
            return [guesses]
        if self.spec.max_turns:
            room = min(self.spec.max_turns, self._turn_limit) - 2
            return [guesses[start : start + room] for start in range(0, len(guesses), room)] or [[]]
        while sum(self.spec.is_valid(guess, length) for guess in guesses) > self._turn_limit - 2:
            guesses.pop()
        return [guesses]

    def _play_guesses(
        self, plan: Plan, search: Transcript, run: str, secret: str, guesses: list[str]
    ) -> Transcript:
        length = search.length
        if search.secret is None:
            self._replay(length, run, guesses)
            return self._transcript(None)
        if self._replay(length, run, [*guesses, secret]):
            return self._transcript(secret)
        replay = self._transcript(secret)
        end, usual_end = replay.screens[-1], search.screens[-1]
        if (
            replay.guesses == (*guesses, secret)
            and not end.waiting
            and bool(end.fault) == bool(usual_end.fault)
        ):
            return replay  # it ends at the secret as it did before, in strange words or with a crash
        if end.fault:
            return replace(replay, secret=None)
        if self.spec.max_turns or self._is_always_the_secret(length, run, secret):
            return replay  # the secret is the same every time, so the replay went wrong by itself
        rng = random.Random(f"{run} again")
        more = [guess for _ in range(3) for guess in plan(self.spec, self.spec.stand_in(length, rng), rng)]
        if self._replay(length, run, (guesses + more)[: max(len(guesses), 30)]):
            return self._transcript(self._guesses[-1])
        if self._screens[-1].waiting:
            return self._search()
        return self._transcript(self._guesses[-1] if self._guesses and self._has_won() else None)

    def _is_always_the_secret(self, length: int, run: str, secret: str) -> bool:
        """Try often enough that chance would give the same secret less than once in a billion times."""
        if length < min(4, self.usual_length):
            return False
        times = math.ceil(9 / math.log10(self.spec.count_secrets(length)))
        return all(self._replay(length, run, [secret]) for _ in range(times))

    def _expect_repeatable(self, length: int) -> None:
        """Under a limit on turns, a secret can be found only if the same seed gives it again."""
        guesses = self.spec.simple_guesses(length)
        for number in range(REPLAYED_RUNS):
            said = []
            for _ in range(2):
                self._replay(length, f"{self._seed} repeat {number}", guesses)
                if self._is_stuck(self._transcript(None)):
                    return
                said.append([self._said(step) for step in range(1, len(self._screens))])
            if said[0] != said[1]:
                raise CannotBeReplayed(
                    "The same seed and the same guesses gave two different games. A game with a limit on "
                    "turns is checked by replaying it, so its secret must be drawn with the random module."
                )

    def _replay(self, length: int, run: str, guesses: list[str]) -> bool:
        """Type the guesses into a new game. Say whether the last of them, and no other, was the secret."""
        self._start(length, run)
        for guess in guesses:
            if not self._screens[-1].waiting or self._has_won():
                return False
            self._type(guess)
        return self._has_won()

    def _replies(self, guesses: list[str]) -> list[str | None]:
        """Type the guesses into a new game. Give the reply to each, or None if the game did not go on."""
        self._start(self.usual_length, f"{self._seed} diagnosis")
        replies: list[str | None] = []
        for guess in guesses:
            screen = self._type(guess) if self._screens[-1].waiting else self._screens[-1]
            replies.append(
                split_screen(screen, self._prompt)[0].replace("\n", " ") if screen.waiting else None
            )
        return replies

    def _search(self) -> Transcript:
        """Play the game that is under way until its secret shows."""
        self._restarts = self._asked_earlier = 0
        self._is_long_shot = False
        try:
            tree = decision_tree(self.spec, self._length) if self._trusts_statuses else None
            while tree:
                tree = tree.branches.get(self._ask(tree.guess))
                self._trusts_statuses = tree is not None
            for guess in likely_secrets(self.spec, self._length, self._ask, self._long_shots()):
                self._ask(guess)
                if not self._screens[-1].waiting and not self._said():
                    raise SearchOver(guess)  # it breaks just where it should announce the win
            for pool in self.spec.possible_secrets(self._length):
                for guess in pool:
                    self._ask(guess)
        except SearchOver as over:
            return self._transcript(over.secret)
        return self._transcript(None)

    def _long_shots(self) -> Iterator[str]:
        if isinstance(self.spec, MastermindSpec) and self._run and not self._earlier_secrets:
            self._is_long_shot = self.spec.count_secrets(self._length) > LONGEST_SEARCH
            yield from usual_draws(self.spec, self._length, _seed_of(self._run))
            self._is_long_shot = False

    def _ask(self, guess: str) -> Meaning | None:
        """Type a guess for the search. If the game broke off at the last one, start it again first."""
        if not self._screens[-1].waiting and self._guesses and self._run and self._restarts < MOST_RESTARTS:
            self._restarts += 1
            self._start(self._length, self._run, self._earlier_secrets)
        elif len(self._guesses) + 1 == self.spec.max_turns:  # the last turn is left to the limit's own checks
            self._asked_earlier += len(self._guesses)
            self._start(self._length, self._run, self._earlier_secrets)
        blind = self._asked() > LONGEST_SEARCH
        self._blind_guesses -= blind
        if not self._screens[-1].waiting or (blind and self._blind_guesses < 0):
            raise SearchOver(None)
        screen = self._type(guess)
        if self._has_won():
            raise SearchOver(guess)
        if screen.fault and screen.fault.kind != "error":
            raise SearchOver(None)
        if not screen.waiting and len(self._guesses) > 1 and self._run:
            return self._ask(guess)  # perhaps it only ran out of turns
        return self._said()

    def _asked(self) -> int:
        return self._asked_earlier + len(self._guesses)

    def _said(self, step: int = 0) -> Meaning | None:
        """The status that a guess got, by default the last one."""
        step = step or len(self._guesses)
        reply, _ = split_screen(self._screens[step], self._prompt)
        return next(iter(statuses(self.spec, reply, self._guesses[step - 1]).values()), None)

    def _has_won(self) -> bool:
        """Whether the last guess proved to be the secret, even if the game did not say so as it should."""
        if not self._guesses or not self.spec.is_valid(self._guesses[-1], self._length):
            return False
        guess, screen, said = self._guesses[-1], self._screens[-1], self._said()
        if said == self.spec.meaning(guess, guess) and not (screen.waiting and self._miscounts_exact):
            return True
        if screen.waiting:
            return said is None and bool(
                announcement(self.spec, screen.text.removesuffix(self._screens[0].text))
            )
        if not screen.text.strip() and self.spec.read(screen.returned, guess):
            return False  # it returned the status in place of printing it
        return bool(announcement(self.spec, screen.text)) or not (screen.fault or screen.text.strip())

    def _is_stuck(self, game: Transcript) -> bool:
        """A game that never starts, or that hangs or exits on plain guesses, would only do so again."""
        fault = game.screens[-1].fault
        return not game.screens[0].waiting or (fault is not None and fault.kind != "error")

    def _start(self, length: int, run: str, earlier_secrets: Sequence[str] = ()) -> None:
        """Start the named run afresh, or with no name one more game. Any earlier games are won at once."""
        self._length, self._run, self._earlier_secrets = length, run, earlier_secrets
        opening = self._terminal.start(length, _seed_of(run) if run else None)
        for secret in earlier_secrets:
            if opening.waiting:
                self._terminal.type(secret)
                opening = self._terminal.start(length, None)
        self._guesses, self._screens = [], [opening]
        _, self._prompt = split_screen(opening, self.spec.prompt(length))

    def _type(self, guess: str) -> Screen:
        screen = self._terminal.type(guess)
        self._guesses.append(guess)
        self._screens.append(
            screen if len(screen.text) <= 2000 else replace(screen, text=_ends_of(screen.text))
        )
        return screen

    def _transcript(self, secret: str | None) -> Transcript:
        played = tuple(self._guesses), tuple(self._screens)
        return Transcript(self.spec, self._length, secret, *played, diagnosis=self._diagnosis)


@lru_cache(maxsize=10_000)  # students who draw their secrets in the same way get the same ones
def _planned(spec: Spec, plan: Plan, secret: str | None, length: int, run: str) -> tuple[str, ...]:
    """The secret, or one to make guesses from if it is not known, and then the plan's guesses."""
    rng = random.Random(run)
    secret = secret or spec.stand_in(length, rng)
    return secret, *(guess for guess in plan(spec, secret, rng) if guess != secret)


def _seed_of(run: str) -> int:
    """The child gets a number that says nothing about the course's seed."""
    return random.Random(run).getrandbits(48)


def _ends_of(text: str) -> str:
    return text[:1000] + "\n...\n" + text[-1000:]
