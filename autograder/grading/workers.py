"""Runs jobs on every core. A job that takes its process down takes no other job with it."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from tqdm import tqdm

Job = TypeVar("Job")
Result = TypeVar("Result")

# A worker never inherits this process's gradebook or threads. On Linux, workers share one import of the kit.
STARTER: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers(Executor):
    """Leaving it abandons what is under way, and so does the death of this process.

    Each worker is a pool of one process, because a pool breaks whole when any of its processes dies.
    """

    def __init__(self, count: int = 0) -> None:
        count = count or cores()
        self._lifeline, self._held = STARTER.Pipe(duplex=False)
        self._waiters = ThreadPoolExecutor(count)  # each waits for one worker
        self._idle = [self._new_worker() for _ in range(count)]

    def submit(self, work: Callable[..., Result], /, *arguments: Any, **keywords: Any) -> Future[Result]:
        STARTER.set_forkserver_preload([work.__module__])
        return self._waiters.submit(self._run, partial(work, *arguments, **keywords))

    def each(
        self, work: Callable[[Job], Result], jobs: Sequence[Job], label: str
    ) -> Iterator[tuple[Job, Result | BaseException]]:
        """Each job with its result, or with the exception that it met, in the order that they end."""
        due = {self.submit(work, job): job for job in jobs}
        bar = {"desc": label, "unit": "", "disable": not jobs, "mininterval": 1, "ncols": 80}
        for future in tqdm(as_completed(due), total=len(jobs), **bar):
            yield due.pop(future), future.exception() or future.result()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        self._waiters.shutdown(wait=False, cancel_futures=True)
        self._held.close()  # which ends every worker
        self._waiters.shutdown()
        for worker in self._idle:
            worker.shutdown()

    def _run(self, job: Callable[[], Result]) -> Result:
        worker = self._idle.pop()
        try:
            return worker.submit(job).result()
        except BrokenProcessPool:
            worker = self._new_worker()
            raise
        finally:
            self._idle.append(worker)

    def _new_worker(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, STARTER, _follow, (self._lifeline,))


def _follow(lifeline: Connection) -> None:
    """End this worker as soon as its parent lets go of the line, as it does when it is killed."""

    def watch() -> None:
        with suppress(EOFError):
            lifeline.recv()
        os._exit(1)

    gc.freeze()  # what the kit has imported is never garbage
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
