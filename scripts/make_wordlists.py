"""Make Lingo's word lists from SCOWL, as Debian's `scowl` package installs it.

Guesses are SCOWL's American and British words up to level 70, the highest level that its licence
lets us pass on without further terms. Secrets are the words up to level 35, without plurals, other
forms in -s, and the words in unfit_secrets.txt, which nobody wants on a projector.
"""

import argparse
import re
import shutil
from pathlib import Path

from pegboard.wordlists import LENGTHS

HERE = Path(__file__).parent
EXTRA_SECRETS = {"guava"}  # the lesson's example, which SCOWL has at level 50
SINGULAR = {"alias", "bias", "canvas", "chaos", "lens", "news", "series", "species"}


def scowl(folder: Path, spellings: list[str], level: int) -> set[str]:
    found = set()
    for spelling in spellings:
        for path in folder.glob(f"{spelling}-words.*"):
            if int(path.suffix[1:]) <= level:
                found.update(path.read_text(encoding="utf-8").split())
    return {word for word in found if re.fullmatch("[a-z]+", word)}


def stems(word: str, endings: dict[str, list[str]]) -> set[str]:
    """What the word would be without each of its possible endings."""
    return {
        word.removesuffix(end) + tail
        for end, tails in endings.items()
        if word.endswith(end)
        for tail in tails
    }


def is_plural(word: str, known: set[str]) -> bool:
    if word.endswith("ss") or word in SINGULAR:
        return False
    return bool(
        stems(word, {"s": [""], "es": [""], "ies": ["y"], "ves": ["f", "fe"], "men": ["man"]}) & known
    )


def is_unfit(word: str, unfit: set[str]) -> bool:
    forms = stems(word, {"": [""], "ed": ["", "e"], "ing": ["", "e"], "ly": [""]})
    return bool(forms & unfit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scowl", type=Path, default=Path("/usr/share/dict/scowl"))
    parser.add_argument("--copyright", type=Path, default=Path("/usr/share/doc/scowl/copyright"))
    parser.add_argument("--out", type=Path, default=HERE.parent / "course/pegboard/wordlists")
    options = parser.parse_args()
    guesses = scowl(options.scowl, ["english", "american", "british"], 70)
    if not guesses:
        parser.error(f"{options.scowl} holds no word lists: install SCOWL, or give its folder with --scowl")
    unfit = set(re.sub("#.*", "", (HERE / "unfit_secrets.txt").read_text(encoding="utf-8")).split())
    common = scowl(options.scowl, ["english", "american"], 35)
    secrets = {word for word in common if not is_plural(word, guesses) and not is_unfit(word, unfit)}
    options.out.mkdir(parents=True, exist_ok=True)
    for kind, found in ("guesses", guesses), ("secrets", secrets | EXTRA_SECRETS):
        for length in LENGTHS:
            text = "".join(word + "\n" for word in sorted(found) if len(word) == length)
            (options.out / f"{kind}-{length}.txt").write_text(text, encoding="ascii", newline="\n")
    shutil.copyfile(options.copyright, options.out / "COPYRIGHT")


if __name__ == "__main__":
    main()
