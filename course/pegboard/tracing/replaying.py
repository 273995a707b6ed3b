"""The child's side of a traced run: it plays the parent's part from a list of messages, and records.

The child is seeded, so the same messages give the same run. That holds for a call, a game and a player alike.
"""

import base64
import inspect
import io
import json
import os
import pickle
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from pegboard.player import GameOver
from pegboard.running import console
from pegboard.tracing.recorder import SECONDS, Recorder
from pegboard.tracing.steps import Ending, Step, packed

if TYPE_CHECKING:
    from pegboard.running.host import Host

LAST_TURNS = 3  # that are recorded in detail, however long the run has been
MOST_SENT = 250_000  # characters of JSON in a trace, which is saved with the notebook
STUCK_SECONDS = 5 * SECONDS  # for a run that is in no line of the student's, and so can't be cut off there


class Replay:
    """Takes the place of the host's two ends of the line to the parent.

    `exchanges` has each message with the answer that it got the first time, if that is known. Recording
    begins at the one numbered `first`. `files` is for the Recorder, where "" stands for the program itself.
    """

    def __init__(self, host: "Host", exchanges: list[list[str]], first: int, files: dict[str, int]) -> None:
        self._host, self._exchanges, self._first = host, exchanges, first
        self._paths = {str(Path(name).resolve() if name else host.file): at for name, at in files.items()}
        self._recorder: Recorder | None = None
        self._sent, self._error = 0, ""
        self._ending = threading.Lock()
        self._timer: threading.Timer | None = None
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or all that the earlier games print counts as a flood
        self._real_send = host.send
        vars(host).update(send=self._send, receive=self._receive, step_through=self._step_through)

    def _receive(self) -> Any:
        message = json.loads(self._exchanges[self._sent][0])
        left = len(self._exchanges) - self._sent - 1
        if self._sent == self._first:
            self._recorder = Recorder(self._paths, lambda: self._end("cut off"))
            self._recorder.start()
        elif self._recorder:
            self._recorder.answered(message if isinstance(message, str) else None, left < LAST_TURNS)
        if not left:
            self._timer = threading.Timer(STUCK_SECONDS, self._end, ["cut off", True])
            self._timer.start()
        self._sent += 1
        return message

    def _send(self, kind: str, value: object = None) -> None:
        is_over = kind in ("done", "error")
        if self._sent == len(self._exchanges) or (is_over and self._recorder):
            self._error = str(value) if kind == "error" else ""
            self._end("finished" if is_over else "waiting", not is_over)
        earlier = self._exchanges[self._sent - 1][1] if self._sent else ""
        if (
            earlier
            and not is_over
            and json.loads(earlier) != json.loads(self._host.encoder.encode([kind, value]))
        ):
            self._end("differed", True)

    def _end(self, ending: Ending, is_in_a_line: bool = False) -> NoReturn:
        with self._ending:  # the timer's thread may get here too
            steps: tuple[Step, ...] = ()
            if self._recorder:
                if is_in_a_line:
                    self._recorder.waits()
                steps = self._recorder.stop()
            while len(json.dumps(packed(steps))) > MOST_SENT and len(steps) > 3:
                steps = _halved(steps)
            self._real_send("done", [packed(steps), ending, self._error])
            while True:  # the parent ends this process
                threading.Event().wait()

    def _step_through(self, call: str, module: str) -> None:
        """Make a pickled call. What it takes from the notebook's `module` is looked up in the program."""
        host = self._host

        class Unpickler(pickle.Unpickler):
            def find_class(self, home: str, name: str) -> Any:
                return super().find_class(host.namespace["__name__"] if home == module else home, name)

        def next_line() -> str:
            host.send("ask")
            if (line := host.receive()) is None:
                raise GameOver
            return f"{line}\n"

        function, arguments, keywords = Unpickler(io.BytesIO(base64.b64decode(call))).load()
        console.connect(next_line)
        result = function(*arguments, **keywords)
        if inspect.isgenerator(result):  # its lines run only when its items are asked for
            for _ in result:
                pass


def _halved(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """The first and the last quarter of the steps, with one gap for all that is between them."""
    kept = max(1, len(steps) // 4)
    start = min([kept, *(at for at, step in enumerate(steps) if step.event == "gap")])
    end = max([len(steps) - kept, *(at + 1 for at, step in enumerate(steps) if step.event == "gap")])
    left_out = sum(int(step.value) if step.event == "gap" else 1 for step in steps[start:end])
    return (*steps[:start], Step("gap", value=str(left_out)), *steps[end:])


def start(host: "Host", **arguments: Any) -> NoReturn:
    """Serve the listed messages in place of the parent's, then send the trace."""
    Replay(host, **arguments)
    host.serve()
