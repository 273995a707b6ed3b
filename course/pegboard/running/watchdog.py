"""Watches a child's processes from outside, and ends them when they pass a limit."""

import contextlib
import math
import os
import signal
import sys
import threading
import time
from pathlib import Path

import psutil

from pegboard.running import processes

TICK = 0.02  # seconds between looks
LONGEST_TICK = 0.25  # a longer gap means that the whole machine stood still, which is not counted
MOST_PRINTED = 4_000_000  # bytes for one request
MOST_PROCESSES = 32
SURVEY = 5  # one look in so many also does what is slow: finding new processes, and what memory they share
FLOOD = "output", "printed far too much. Is there a print in a loop that never ends?"
MARKER = "PEGBOARD_CHILD"  # in the environment of all that a child starts
CPU_CLOCK_STEP = 1 / 64 if sys.platform == "win32" else 0.0  # seconds
IDLE_SHARE = 0.02  # of a core. Where a status does not tell, a child that uses less is taken to be waiting.


class Watchdog:
    def __init__(self, pid: int, memory_mb: int, output: Path, marker: str | None) -> None:
        self.verdict: tuple[str, str] | None = None  # the kind of limit that was passed, and in words
        self.cpu_seen = 0.0  # CPU seconds of this request, at the last look
        self._root = psutil.Process(pid)
        self._family = [self._root]
        self._pids: list[int] = []  # of the whole machine, when the family was last looked for
        self._memory_mb, self._output, self._marker = memory_mb, output, marker
        self._cpu_limit = self._elapsed_limit = math.inf
        self._cpu_before = self._elapsed = 0.0
        self._cpu_of: dict[psutil.Process, float] = {}  # each one's last reading
        self._cpu_at_half_time = 0.0  # when half of the elapsed limit had passed
        self._began = time.perf_counter()
        self._printed_before = self._printed_in_all = 0  # bytes
        self._windows_jobs = contextlib.ExitStack()
        self._surveys_over_memory = 0  # in a row
        self._lock = threading.RLock()
        self._finished = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def started(self) -> None:
        """Take note that the child is ready, and has run none of the student's code yet."""
        self._find_family()
        self.pause()
        if sys.platform == "win32":
            from pegboard.running import windows_jobs

            for process in self._family:  # in a virtual environment, a launcher starts the real Python
                windows_jobs.end_with(self._windows_jobs, process.pid)

    def allow(self, cpu: float, elapsed: float) -> None:
        """Start the clocks again, with these limits in seconds. CPU time counts from the last look at it."""
        with self._lock:
            self._cpu_limit, self._elapsed_limit = cpu, elapsed
            self._cpu_before += self.cpu_seen
            self.cpu_seen = self._cpu_at_half_time = self._elapsed = 0.0
            self._began = time.perf_counter()
            self._printed_before = self._printed_in_all

    def pause(self) -> None:
        """Stop the clocks while the child waits for its parent."""
        with self._lock:
            self._cpu_limit = self._elapsed_limit = math.inf

    def cpu(self) -> float:
        """CPU seconds since `allow`, threads and subprocesses included."""
        with self._lock:
            if processes.ON_LINUX:
                self._cpu_of.clear()  # the time of those that have ended is in their parents' readings
            for process in self._family:
                self._cpu_of[process] = max(self._cpu_of.get(process, 0.0), processes.cpu_seconds(process))
            self.cpu_seen = max(self.cpu_seen, sum(self._cpu_of.values()) - self._cpu_before)
            return self.cpu_seen

    def cpu_estimate(self) -> float:
        """The last reading of `cpu`, for reports and not for limits.

        Windows's CPU clock is so coarse that a fast game reads as 0. There, the elapsed time says more.
        """
        if self.cpu_seen >= 2 * CPU_CLOCK_STEP:
            return self.cpu_seen
        return min(time.perf_counter() - self._began, self.cpu_seen + CPU_CLOCK_STEP)

    def ends_flood(self) -> bool:
        """End a child that has printed too much, and say so.

        The parent asks at every message, so the result does not depend on when the last look fell.
        """
        with self._lock:
            if not self.verdict and self._printed() > MOST_PRINTED:
                self.verdict = FLOOD
                self.end_all()
            return self.verdict == FLOOD

    def end_all(self) -> None:
        """End the child and everything that it started."""
        with self._lock:
            if self._finished.is_set():
                return
            self._finished.set()
            self._find_family()
            if sys.platform == "win32":
                self._windows_jobs.close()
            else:
                with contextlib.suppress(OSError):
                    os.killpg(self._root.pid, signal.SIGKILL)
                if self._marker:  # those that have left the family tree still carry it
                    self._family += processes.with_variable(MARKER, self._marker)
            for process in self._family:
                processes.kill(process)

    def _find_family(self) -> None:
        """To find descendants is slow, as it reads of every process. It is needless if none came or went."""
        with self._lock:
            if (pids := psutil.pids()) != self._pids:
                self._pids, self._family = pids, processes.with_descendants(self._root) or self._family

    def _watch(self) -> None:
        last, looks, surveyed_at = time.monotonic(), 0, -1.0
        while not self._finished.wait(TICK):
            before, last, looks = last, time.monotonic(), looks + 1
            with self._lock:
                if self._finished.is_set():
                    return
                self._elapsed += min(last - before, LONGEST_TICK)
                used = self._cpu_before + self.cpu_seen
                is_idle = used == surveyed_at  # processes that use no time start none, and don't grow
                if looks % SURVEY == 0 and (not is_idle or self._surveys_over_memory):
                    surveyed_at = used
                    self._find_family()
                    self._surveys_over_memory = self._surveys_over_memory + 1 if self._over_memory() else 0
                if looks % SURVEY and is_idle and self._elapsed_limit == math.inf:
                    continue  # it waits for its parent, so the surveys are enough
                self.verdict = self._limit_passed()
                if self._elapsed < self._elapsed_limit / 2:
                    self._cpu_at_half_time = self.cpu_seen
                if self.verdict or processes.has_ended(self._root):
                    self.end_all()

    def _printed(self) -> int:
        self._printed_in_all = self._output.stat().st_size
        return self._printed_in_all - self._printed_before

    def _over_memory(self) -> bool:
        """Forked processes share most of their pages, and each page counts once."""
        limit = self._memory_mb * 2**20
        at_most = sum(map(processes.resident_bytes, self._family))  # much the quicker to read
        return at_most > limit and processes.bytes_together(self._family) > limit

    def _limit_passed(self) -> tuple[str, str] | None:
        if self._printed() > MOST_PRINTED:
            return FLOOD
        if len(self._family) > MOST_PROCESSES:
            return "processes", f"started more than {MOST_PROCESSES} processes."
        # A process that ends during a survey hands its share of pages on, and they may be counted twice.
        largest = max(map(processes.resident_bytes, self._family))
        if self._surveys_over_memory > 1 or largest > self._memory_mb * 2**20:
            return "memory", f"used more than {self._memory_mb} MB of memory."
        if self.cpu() > self._cpu_limit:
            question = "Is there an endless loop, or a very slow one?"
            return "cpu", f"was still running after {self._cpu_limit:g} s of CPU time. {question}"
        if self._elapsed > self._elapsed_limit:
            if not self._is_waiting():
                return "starved", f"had not finished after {self._elapsed_limit:g} s."
            return "elapsed", f"was still waiting for something after {self._elapsed_limit:g} s."
        return None

    def _is_waiting(self) -> bool:
        """As opposed to computing, on a machine that is too busy to give it the time."""
        if processes.ON_LINUX:
            return all(map(processes.is_asleep, self._family))
        return self.cpu_seen - self._cpu_at_half_time < IDLE_SHARE * self._elapsed_limit / 2
