"""The classic mistakes in 01-games, as edits of the model answers."""

DRAW = '"".join(random.choice("0123456789") for _ in range(length))'
USE_UP = "unused.remove(guess[place])"
COUNTS = "return self.length - len(misses), misplaced"
STATUS = 'f"You have {exact} digits exactly correct and another {misplaced} in the wrong place."'
TOO_SHORT = 'print(f"A guess must be {self.length} digits long.")'

# The edits, the parts that lose marks, and words that the feedback must hold.
MASTERMIND = {
    "a digit matches twice": ({USE_UP: "pass"}, "scoring", "counted twice"),
    "anywhere in the secret": (
        {"in unused:": "in self.secret:", USE_UP: "pass"},
        "scoring",
        "counted twice",
    ),
    "repeats count once": (
        {USE_UP: "unused = [each for each in unused if each != guess[place]]"},
        "scoring",
        "only once",
    ),
    "exact digits count again": (
        {COUNTS: "return self.length - len(misses), misplaced + self.length - len(misses)"},
        "scoring",
        "counted again",
    ),
    "the numbers swapped": ({"exact, misplaced =": "misplaced, exact ="}, "scoring", "wrong way round"),
    "the winning turn is not counted": ({"turns = 1": "turns = 0"}, "turns", "the winning one too"),
    "ten turns at most": (
        {"turns += 1": "turns += 1\n            if turns > 10: return"},
        "turns",
        "no limit",
    ),
    "a bad guess is a turn": (
        {
            "turns = 1": "self.turns = 0",
            "turns += 1": "pass",
            "{turns}": "{self.turns}",
            "while True:": "while True:\n            self.turns += 1",
        },
        "bad-guesses",
        "not a turn",
    ),
    "letters are scored": (
        {"not (guess.isascii() and guess.isdigit())": "False"},
        "bad-guesses",
        "no status",
    ),
    "long guesses are scored": ({"len(guess) != self": "len(guess) < self"}, "bad-guesses", "no status"),
    "a bad guess gets no message": ({TOO_SHORT: "pass"}, "bad-guesses", "in your own words"),
    "a bad guess crashes": ({TOO_SHORT: "raise ValueError(guess)"}, "bad-guesses", "raise ValueError(guess)"),
    "a space is missing from the prompt": ({"numbers: ": "numbers:"}, "wording", "ends with a space"),
    "a full stop is missing": ({"wrong place.": "wrong place"}, "wording", "expected: 'You have"),
    "good grammar": ({"{turns} turns!": "{turns} turn{'s' * (turns > 1)}!"}, "wording", '"1 turns"'),
    "a win in other words": ({"You won in {turns} turns!": "That took {turns} tries."}, "wording", "You won"),
    "a status on two lines": (
        {"correct and another": "correct\\nand another"},
        "wording",
        "a line of its own",
    ),
    "a status in other words": (
        {STATUS: 'f"{guess}: {exact} black, {misplaced} white"'},
        "wording",
        "worded as in",
    ),
    "no f before the prompt": ({'f"Enter': '"Enter'}, "wording", "Put an f before"),
    "the spaces that print adds": (
        {'f"You won in {turns} turns!"': '"You won in ", turns, " turns!"'},
        "wording",
        "space between its arguments",
    ),
    "the win is returned": (
        {'print(f"You won in {turns} turns!")': 'return f"You won in {turns} turns!"'},
        "wording",
        "Use print",
    ),
    "counts that are never reset": (
        {
            "misplaced = 0": "misplaced = self.misplaced",
            "self.length = length": "self.length, self.misplaced = length, 0",
        }
        | {COUNTS: f"self.misplaced = misplaced\n        {COUNTS}"},
        "scoring",
        "afresh for each guess",
    ),
    "one vague message": (
        {
            TOO_SHORT: 'print("bad guess:", guess)',
            '"A guess may hold only the digits 0 to 9."': '"bad guess:", guess',
        },
        "bad-guesses",
        "the same message",
    ),
    "no zero": ({'random.choice("0123456789")': "str(random.randint(1, 9))"}, "secrets", "never 0"),
    "a ten among the digits": (
        {'random.choice("0123456789")': "str(random.randint(0, 10))"},
        "secrets",
        "can give 10",
    ),
    "one count for all games": (
        {
            "class MasterMind:": "turns = 0\nclass MasterMind:",
            "turns = 1": "global turns\n        turns += 1",
        },
        "turns",
        "counts anew",
    ),
    "a greeting": ({"turns = 1": 'turns = 1\n        print("Welcome!")'}, "wording", "Print nothing but"),
    "4 in the prompt": (
        {"of {self.length} numbers": "of 4 numbers"},
        "lengths",
        "the length that was passed",
    ),
    "always 4 digits": ({"self.length = length": "self.length = length = 4"}, "lengths", "MasterMind(3)"),
    "no leading zero": (
        {DRAW: "str(random.randrange(10 ** (length - 1), 10**length))"},
        "secrets",
        "digit number 1 of the secret was never 0",
    ),
    "no nine": ({'random.choice("0123456789")': "str(random.randrange(9))"}, "secrets", "never 9"),
    "no repeats": (
        {DRAW: '"".join(random.sample("0123456789" * (1 + (length > 10)), length))'},
        "secrets",
        "no secret had a repeated digit",
    ),
    "a constant secret": ({DRAW: '("3224" * 3)[:length]'}, "secrets", "no secret but 3224"),
    "a seed left in": (
        {"class MasterMind:": "random.seed(22665)\nclass MasterMind:"},
        "secrets",
        "random.seed",
    ),
    "one secret for all games": (
        {"class MasterMind:": "DIGITS = random.choices('0123456789', k=20)\nclass MasterMind:"}
        | {DRAW: '"".join(DIGITS[:length])'},
        "secrets",
        "in one run",
    ),
}

LINGO = {
    "a letter matches twice": ({"unused.remove(guessed)": "pass"}, "scoring", "counted twice"),
    "one pass": (
        {" if guessed != hidden]": "]"}
        | {"upper()": "upper()\n                if guessed in unused: unused.remove(guessed)"},
        "scoring",
        "exact matches first",
    ),
    "from right to left": (
        {"strict=True))": "strict=True))[::-1]", "return shown": "return shown[::-1]"},
        "scoring",
        "left to right",
    ),
    "six turns at most": (
        {"turns += 1": 'turns += 1\n            if turns > 6: return print("You didn\'t win.")'},
        "turns",
        "no limit",
    ),
    "any letters are a word": ({"guess not in words(self.length)": "False"}, "bad-guesses", "no status"),
    "only common words are valid": (
        {"not in words(": "not in secret_words("},
        "bad-guesses",
        "common or not",
    ),
    "no newline after a status": ({"status(guess))": 'status(guess), end="")'}, "wording", "of its own"),
    "a win in other words": ({"You won in {turns} turns!": "That took {turns} tries."}, "wording", "You won"),
    "an underscore for a dash": ({'+= "-"': '+= "_"'}, "wording", "letters and dashes"),
    "spaces between the letters": (
        {"print(self.status(guess))": "print(*self.status(guess))"},
        "wording",
        "extra spaces",
    ),
    "a status that is never reset": (
        {
            'shown = ""': 'shown = getattr(self, "shown", "")',
            "return shown": "self.shown = shown\n        return shown",
        },
        "scoring",
        "afresh for each guess",
    ),
    "one vague message": (
        {
            'f"A guess must be {self.length} letters long."': '"Oops!"',
            "That word is not in the dictionary.": "Oops!",
        },
        "bad-guesses",
        "the same message",
    ),
    "always five letters": ({"self.length = length": "self.length = length = 5"}, "lengths", "Lingo(4)"),
    "secrets from all the words": ({"choice(secret_words": "choice(words"}, "secrets", "not in secret_words"),
    "secrets from the first 100": ({"secret_words(length))": "secret_words(length)[:100])"}, "secrets", ""),
}
