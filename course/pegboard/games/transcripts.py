"""Compares a played game with the right one, aspect by aspect, so that one slip costs one thing."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Flag, auto
from functools import cached_property

from pegboard.games.diagnosis import Diagnosis
from pegboard.games.hints import EXTRA_SPACES, MISSING_F, PRINT_ADDS_SPACES, has_placeholder, wording_hint
from pegboard.games.specs import LingoSpec, MastermindSpec, Meaning, Spec
from pegboard.games.terminal import Screen

SHOWN_TURNS = 8
SHOWN_WIDTH = 160


class Aspect(Flag):
    PROMPT = auto()  # its wording
    LENGTH = auto()  # the number in the prompt
    STATUS = auto()  # its wording, whatever the score
    WIN = auto()  # its wording, whatever the number
    NOTHING_ELSE = auto()
    ACCEPTS = auto()  # a valid guess gets a status
    EXACT = auto()
    MISPLACED = auto()
    TURNS = auto()
    ENDING = auto()
    REJECTS = auto()  # a bad guess gets no status, and the game goes on
    EXPLAINS = auto()  # and it gets a message
    NOT_A_TURN = auto()
    LIMIT = auto()  # a game with a limit is lost after just that many turns
    LOSE = auto()  # the wording of that


EVERYTHING = ~Aspect(0)
AFTER_A_GUESS = ~(Aspect.PROMPT | Aspect.LENGTH)
AT_THE_WIN = Aspect.WIN | Aspect.TURNS | Aspect.ENDING | Aspect.NOT_A_TURN
SCORING = Aspect.EXACT | Aspect.MISPLACED
NEEDS_THE_SECRET = AT_THE_WIN | SCORING


@dataclass(frozen=True)
class Finding:
    """One thing that was seen to be right or wrong, on the screen after `step` guesses."""

    aspects: Aspect
    right: bool
    step: int
    hint: str
    expected: str = ""
    actual: str = ""


def announcement(spec: Spec, text: str) -> str:
    """The line that announces a win, however it is spelt, or an empty string."""
    return next(filter(spec.announces_win, text.splitlines(keepends=True)[:50]), "")


def split_screen(screen: Screen, usual_prompt: str) -> tuple[str, str]:
    """What a screen says in reply to the last guess, and the prompt that follows."""
    if not screen.waiting:
        return screen.text, ""
    if screen.text.endswith(usual_prompt):
        return screen.text.removesuffix(usual_prompt), usual_prompt
    start = screen.text.rstrip().rfind("\n") + 1
    return screen.text[:start], screen.text[start:]


def statuses(spec: Spec, reply: str, guess: str) -> dict[str, Meaning]:
    """The lines of a reply that read as a status. One may also be spread over all its lines."""
    lines = {line: said for line in reply.splitlines(keepends=True)[:50] if (said := spec.read(line, guess))}
    whole = None if lines else spec.read(reply.replace("\n", " "), guess)
    return {reply: whole} if whole else lines


@dataclass(frozen=True)
class Transcript:
    spec: Spec
    length: int
    secret: str | None  # None if it could not be found
    guesses: tuple[str, ...]
    screens: tuple[Screen, ...]  # the opening one, then one for each guess
    miscount: int = 0  # how far this program's count of turns is off, even with no bad guess
    diagnosis: Diagnosis = Diagnosis()
    sequels: tuple["Transcript", ...] = ()  # further games, with the guesses that a limit left no room for

    @property
    def parts(self) -> tuple["Transcript", ...]:
        return self, *self.sequels

    @cached_property
    def judged(self) -> tuple[Finding, ...]:
        """The findings, kept because many checks look at the same game."""
        return tuple(self.findings())

    @property
    def is_won(self) -> bool:
        """Whether the secret was found, and ended the game."""
        return self.secret is not None and not self.screens[-1].waiting

    def findings(self) -> Iterator[Finding]:
        opening = self.screens[0]
        if not opening.waiting:
            hint = str(opening.fault or "play() ended without asking for a guess.")
            if f"TypeError: {self.spec.name}() takes no arguments" in hint:
                hint += "\nThe class has no method called __init__, with two underscores on each side."
            yield Finding(EVERYTHING, False, 0, hint)
            return
        before, usual = split_screen(opening, self.spec.prompt(self.length))
        yield from self._prompt(0, usual)
        yield self._nothing_else(0, before)
        turns = 0
        for step, guess in enumerate(self.guesses, start=1):
            screen = self.screens[step]
            reply, prompt = split_screen(screen, usual)
            valid = self.spec.is_valid(guess, self.length)
            turns += valid
            if guess == self.secret:
                yield from self._win(step, reply, turns)
                return
            if valid and turns == self.spec.max_turns:
                yield from self._loss(step, reply)
                return
            if not screen.waiting:
                yield Finding(AFTER_A_GUESS, False, step, self._why_it_ended(step, valid, turns))
                return
            if valid:
                yield from self._status(step, reply)
                yield from self._prompt(step, prompt)
            else:
                yield from self._bad_guess(step, screen.text.removesuffix(usual))
        cause = self.diagnosis.why_no_win or "Print the secret while you test, and try typing it."
        hint = f"No guess could be found that wins this game, so it could not be checked. {cause}"
        yield Finding(NEEDS_THE_SECRET, False, len(self.guesses), hint)

    def messages(self) -> dict[str, str]:
        """What the game said to each bad guess."""
        _, prompt = split_screen(self.screens[0], self.spec.prompt(self.length))
        return {
            guess: (screen.aside + screen.text.removesuffix(prompt)).strip()
            for part in self.parts
            for guess, screen in zip(part.guesses, part.screens[1:], strict=True)
            if not self.spec.is_valid(guess, self.length)
        }

    def claimed_turns(self) -> int | None:
        line, wording = self._last_word(), self.spec.win_line
        if self.secret and "secret" in wording.fields and not wording.match(line):
            line = line.replace(self.secret, "", 1)
        return next(iter(wording.numbers(line)), None)

    def _last_word(self) -> str:
        """How the win was announced. If the words are strange, it is the line that ends the game."""
        screen = self.screens[-1]
        lines = [] if screen.waiting or screen.fault else screen.text.splitlines(keepends=True)[-50:]
        others = [line for line in lines if line.strip() and not self.spec.read(line, self.secret or "")]
        return announcement(self.spec, screen.text) or "".join(others[-1:]) or screen.returned

    def _prompt(self, step: int, prompt: str) -> Iterator[Finding]:
        expected = self.spec.prompt(self.length)
        is_right, wording = prompt == expected, self.spec.prompt_line
        # A prompt with no number is a fault of wording alone.
        numbers = wording.numbers(prompt) if wording.fields and not is_right else []
        gives_length = not numbers or self.length in map(abs, numbers)
        hint = "The prompt should give the length that was passed to the class."
        yield Finding(Aspect.LENGTH, gives_length, step, hint, expected, prompt)
        hint = "" if is_right else wording_hint(expected, prompt)
        yield Finding(Aspect.PROMPT, is_right, step, hint, expected, prompt)

    def _nothing_else(self, step: int, extra: str) -> Finding:
        hint = "Print nothing but the lines of the example: no greeting, blank line or debugging output."
        line = "".join(extra.splitlines(keepends=True)[:1])
        if line and step and self.guesses[step - 1] == self.secret and self.spec.read(line, self.secret):
            hint = "The winning guess gets no status, only the line that announces the win."
        return Finding(Aspect.NOTHING_ELSE, not extra, step, hint, "", line)

    def _status(self, step: int, reply: str) -> Iterator[Finding]:
        spec, guess = self.spec, self.guesses[step - 1]
        expected = spec.status(guess, self.secret) + "\n" if self.secret else ""
        readable = statuses(spec, reply, guess)
        if not readable:
            yield from self._no_status(step, expected, reply)
            return
        line = expected if expected in readable else list(readable)[-1]
        said = readable[line]
        yield Finding(Aspect.ACCEPTS, True, step, "")
        yield self._nothing_else(step, reply.replace(line, "", 1))
        worded = spec.worded(said) + "\n"
        rule = "worded as in the example" if any(spec.status_line.texts) else "letters and dashes"
        hint = (
            "" if line == worded else wording_hint(worded, line, f"A status is {rule}, on a line of its own.")
        )
        yield Finding(Aspect.STATUS, line == worded, step, hint, worded, line)
        if self.secret:
            exact, misplaced = spec.meaning(guess, self.secret)
            for aspect, right in (Aspect.EXACT, said[0] == exact), (Aspect.MISPLACED, said[1] == misplaced):
                yield Finding(aspect, right, step, "" if right else self._why(aspect, guess), expected, line)

    def _no_status(self, step: int, expected: str, reply: str) -> Iterator[Finding]:
        """A valid guess got nothing that reads as a status. That costs only what it hides."""
        guess, diagnosis = self.guesses[step - 1], self.diagnosis
        if diagnosis.unsteady:
            yield Finding(Aspect.ACCEPTS, True, step, "")
            yield Finding(SCORING, False, step, diagnosis.unsteady, expected, reply)
        elif diagnosis.gives_statuses:
            hint = f"{guess} is a valid guess, so it should get a status."
            if diagnosis.about_zeros and guess.startswith("0"):
                hint += f" {diagnosis.about_zeros}"
            elif isinstance(self.spec, LingoSpec) and set() < set(reply.strip().lower()) <= {*guess, "-"}:
                hint = "A status has one character for each letter of the guess, in that letter's place."
            elif isinstance(self.spec, LingoSpec) and guess not in self.spec.secret_words(self.length):
                hint += " Every word in words(n) is valid, common or not."
            yield Finding(Aspect.ACCEPTS | SCORING, False, step, hint, expected, reply)
        else:
            hint = (
                "That can't be read as a status, so the scoring can't be checked. Word it as in the example."
            )
            if has_placeholder(reply):
                hint = MISSING_F
            elif not reply.strip():
                hint = "Nothing was printed for this guess. Its status must be printed."
            if diagnosis.can_be_won:
                yield Finding(Aspect.ACCEPTS, True, step, "")
            aspects = Aspect.STATUS | SCORING if diagnosis.can_be_won else AFTER_A_GUESS
            yield Finding(aspects, False, step, hint, expected, reply)

    def _why(self, aspect: Aspect, guess: str) -> str:
        """The cause of a wrong score if one has been proven, and else the rule."""
        if guess.startswith("0") and self.diagnosis.about_zeros:
            return self.diagnosis.about_zeros
        if cause := self.diagnosis.unsteady or self.diagnosis.scoring_mistake:
            return cause
        if aspect is Aspect.EXACT:
            return "Exact means the same symbol in the same place, and every place counts."
        return "Set the exact matches aside. Then match the rest of the guess with the rest of the secret."

    def statuses_given(self) -> list[tuple[str, Meaning]]:
        """The valid guesses that got a status, each with what it said. A long game is read only in part."""
        return [
            (guess, meaning)
            for guess, screen in zip(self.guesses[:50], self.screens[1:], strict=False)
            if self.spec.is_valid(guess, self.length)
            for meaning in list(statuses(self.spec, screen.text.rpartition("\n")[0], guess).values())[-1:]
        ]

    def _win(self, step: int, reply: str, turns: int) -> Iterator[Finding]:
        spec, screen, secret = self.spec, self.screens[step], self.guesses[step - 1]
        expected = spec.win(turns, secret) + "\n"
        line, claimed = self._last_word(), self.claimed_turns()
        if turns == spec.max_turns:
            is_lost = any(spec.closest(each) is spec.lose_line for each in reply.splitlines()[:50])
            hint = "A right guess on the last turn wins."
            yield Finding(Aspect.LIMIT, not is_lost, step, hint, expected, reply)
        if not line:
            yield Finding(AT_THE_WIN, False, step, self._why_no_win(screen), expected, reply)
            return
        hint = str(screen.fault or "After the winning guess, play() should return, and not ask again.")
        yield Finding(Aspect.ENDING, not (screen.waiting or screen.fault), step, hint)
        yield self._nothing_else(step, reply.replace(line, "", 1))
        worded = spec.win(turns if claimed is None else claimed, secret) + "\n"
        if line == screen.returned and line not in screen.text:
            yield Finding(Aspect.WIN, False, step, _returned_hint(screen), worded, "")
        else:
            yield Finding(Aspect.WIN, line == worded, step, wording_hint(worded, line), worded, line)
        if claimed is None:
            hint = wording_hint(expected, line, "The win gives no number, so the turns can't be checked.")
            yield Finding(Aspect.TURNS | Aspect.NOT_A_TURN, False, step, hint, expected, line)
            return
        # A valid guess that was refused has cost its marks, whether or not it was counted.
        refused = (
            turns - 1 - len(self.statuses_given()) if self.diagnosis.gives_statuses and step <= 50 else 0
        )
        counts = turns, turns - max(refused, 0)
        hint = (
            "Every valid guess is one turn: the winning one too, and a repeated one. Each game counts anew."
        )
        yield Finding(Aspect.TURNS, claimed in counts, step, hint, expected, line)
        hint = "A bad guess is not a turn. Count a guess only once it is known to be valid."
        yield Finding(Aspect.NOT_A_TURN, claimed - self.miscount in counts, step, hint, expected, line)

    def _loss(self, step: int, reply: str) -> Iterator[Finding]:
        """The last turn is over. The game should print its status, say that the game is lost, and end."""
        spec, screen, guess = self.spec, self.screens[step], self.guesses[step - 1]
        hint = f"That was turn {spec.max_turns}, the last one. The game is lost, so play() should return."
        yield Finding(Aspect.LIMIT, not (screen.waiting or screen.fault), step, str(screen.fault or hint))
        if screen.waiting or screen.fault or self.secret is None:
            return
        expected = spec.lose(self.secret) + "\n"
        before = reply.replace(expected, "", 1)
        if (
            self.diagnosis.gives_statuses
            and not self.diagnosis.unsteady
            and not statuses(spec, before, guess)
        ):
            status = spec.status(guess, self.secret) + "\n"
            hint = "The last guess gets its status too, before the line that ends the game."
            yield Finding(
                Aspect.LOSE, False, step, hint, status, "".join(reply.splitlines(keepends=True)[:1])
            )
        lines = [line for line in reply.splitlines(keepends=True)[-50:] if not spec.read(line, guess)]
        line = "".join(lines[-1:])
        hint = _returned_hint(screen) if screen.returned else wording_hint(expected, line)
        yield Finding(Aspect.LOSE, expected in reply, step, hint, expected, line)

    def _why_no_win(self, screen: Screen) -> str:
        if screen.fault:
            return str(screen.fault)
        if not screen.waiting:
            return "The game ended without announcing the win. That line must be printed."
        cause = self.diagnosis.why_no_win or "Print the guess and the secret with repr(), and compare them."
        return f"By its own status that guess is the secret, but the game goes on. {cause}"

    def _bad_guess(self, step: int, reply: str) -> Iterator[Finding]:
        guess = self.guesses[step - 1]
        status = "".join(
            line for line in reply.splitlines(keepends=True)[:50] if self._is_status(line, guess)
        )
        hint = f"{guess!r} is a bad guess: it should get a message and a new prompt, but no status."
        yield Finding(Aspect.REJECTS, not status, step, hint, "", status)
        message = reply.replace(status, "") + self.screens[step].aside
        hint = f"{guess!r} is a bad guess: tell the player what is wrong with it, in your own words."
        yield Finding(Aspect.EXPLAINS, any(map(str.isalpha, message)), step, hint)
        if any(placeholder in message for placeholder in self.diagnosis.code.placeholders):
            yield Finding(Aspect.EXPLAINS, False, step, MISSING_F)

    def _is_status(self, line: str, guess: str) -> bool:
        """Stricter than reading a status, because a message in the student's own words can say anything."""
        if not self.diagnosis.gives_statuses and line.strip():  # then a status is what valid guesses get
            pairs = zip(self.guesses[:50], self.screens[1:], strict=False)
            if any(self.spec.is_valid(typed, self.length) and line in got.text for typed, got in pairs):
                return True
        if isinstance(self.spec, MastermindSpec):
            return self.spec.closest(line) is self.spec.status_line
        labelled = self.spec.status_line.match(line)
        shown = (labelled["marks"] if labelled else line).strip().lower()
        fits = all(mark in ("-", guess[place : place + 1]) for place, mark in enumerate(shown))
        return fits and shown.strip("-") not in ("", guess) and len(shown) in (len(guess), self.length)

    def _why_it_ended(self, step: int, valid: bool, turns: int) -> str:
        screen, guess = self.screens[step], self.guesses[step - 1]
        if screen.fault:
            if "invalid literal for int()" in str(screen.fault) and not valid:
                return (
                    f"{screen.fault}\nint() fails on a bad guess. Check the guess while it is still a string."
                )
            if valid and guess.startswith("0") and self.diagnosis.about_zeros:
                return f"{screen.fault}\n{self.diagnosis.about_zeros}"
            return str(screen.fault)
        if screen.returned and not screen.text.strip():
            return _returned_hint(screen)
        if limit := self.spec.max_turns:
            hint = f"The game ended after {turns} of its {limit} turns."
            if turns < step:
                hint += " A bad guess is not a turn, and after one the game should ask again."
            return hint
        if valid:
            rule = "Only the secret ends a game: no other guess does, and no limit on turns."
            return f"The game ended here, but that guess is not the secret. {rule}"
        return "The game ended here. After a bad guess it should ask again."

    def explain(self, finding: Finding) -> str:
        """The game up to a finding, the line that differs, and the hint."""
        secret = f", and the secret was {self.secret}" if self.secret else ""
        parts = [f"The game was {self.spec.name}({self.length}){secret}."]
        first = max(0, finding.step - SHOWN_TURNS)
        played = f"... ({first} guesses earlier)\n" if first else ""
        for step in range(first, finding.step):
            played += _clipped(self.screens[step].text) + self.guesses[step] + "\n"
        played += _clipped(self.screens[finding.step].text)
        parts += ["    " + line for line in played.splitlines()]
        if finding.expected != finding.actual:
            parts += side_by_side(finding.expected, finding.actual)
        spaced = self.diagnosis.code.spaced_arguments
        if finding.hint == EXTRA_SPACES and any(text in finding.actual for text in spaced):
            return "\n".join([*parts, f"{finding.hint} {PRINT_ADDS_SPACES}"])
        return "\n".join([*parts, finding.hint])


def side_by_side(expected: str, actual: str) -> list[str]:
    """Feedback that shows two lines one above the other, and points at their first difference."""
    quoted = [_quoted(expected), _quoted(actual)]
    lines = ["The first line that differs:", f"    expected: {quoted[0]}", f"    actual:   {quoted[1]}"]
    return [*lines, " " * (14 + first_difference(*quoted)) + "^"] if expected and actual else lines


def first_difference(first: str, second: str) -> int:
    """The index at which two texts differ, or at which the shorter one ends."""
    shorter = min(len(first), len(second))
    return next((index for index in range(shorter) if first[index] != second[index]), shorter)


def _returned_hint(screen: Screen) -> str:
    return f"play() returned {screen.returned!r:.120}. Use print: return shows nothing, and it ends the game."


def _clipped(text: str) -> str:
    lines = [line[:SHOWN_WIDTH] for line in text.split("\n")]
    return "\n".join(lines if len(lines) <= 6 else [*lines[:3], "...", *lines[-2:]])


def _quoted(line: str) -> str:
    return repr(line[:SHOWN_WIDTH]) if line else "nothing"
