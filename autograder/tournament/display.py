"""What the instructor sees while an event is played, in a notebook or on a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from IPython.core.getipython import get_ipython
from IPython.display import display

from autograder.course import UserError
from autograder.tournament.folding import ChangingFold, Folded
from autograder.tournament.standings import Standings
from pegboard.checks.report import printable

PAUSE = 10  # seconds between lines of progress
STOPPED = "Stopped. What has been played is saved: play again for the rest."


class Interrupted(KeyboardInterrupt):
    """Ends a cell as an error does, so that the cells after it do not run, but with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [STOPPED]


def in_notebook() -> bool:
    return hasattr(get_ipython(), "kernel")


@contextmanager
def folding_errors() -> Iterator[None]:
    """For errors that may name a team's penalty or result. In a notebook their text is folded."""
    try:
        yield
    except UserError as error:
        if not in_notebook():
            raise
        display(Folded(printable(str(error))))
        raise UserError("This did not go through. Open the fold above to see why.") from error


class Display:
    """In a notebook the standings fill in, under a fold. Elsewhere a line of progress comes now and then."""

    def __init__(self) -> None:
        self._in_notebook = in_notebook()
        self._fold: ChangingFold | None = None
        self._status, self._said_at = "", time.monotonic()

    def say(self, text: str) -> None:
        print(text, file=sys.stdout if self._in_notebook else sys.stderr, flush=True)

    def confide(self, text: str) -> None:
        """Say something that the class may not see."""
        if self._in_notebook:
            display(Folded(text))
        else:
            self.say(text)

    def link(self, words: str, url: str) -> None:
        if self._in_notebook:
            html = f'<p style="font-size: 150%"><a href="{url}" target="_blank">{words}</a>: {url}</p>'
            display({"text/html": html, "text/plain": f"{words}: {url}"}, raw=True)
        else:
            print(f"{words}: {url}", flush=True)

    def show(self, standings: Standings) -> None:
        if standings.status == self._status:
            return
        self._status = standings.status
        if not self._in_notebook:
            if time.monotonic() > self._said_at + PAUSE:
                self._said_at = time.monotonic()
                self.say(standings.status)
            return
        self._fold = self._fold or ChangingFold("The standings so far")
        self._fold.update(standings.status, standings._repr_html_())

    def clear(self) -> None:
        if self._fold:
            self._fold.remove()

    def interrupted(self) -> None:
        """In a notebook this raises, since later cells would show the marks."""
        if self._in_notebook:
            raise Interrupted from None
        self.say(STOPPED)
