"""Where series are played: on this machine's cores, or on a Dask cluster."""

import logging
import time
from asyncio import CancelledError
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from autograder.course import UserError
from autograder.course.settings import Settings
from autograder.grading import workers
from autograder.tournament import series
from autograder.tournament.series import Played, Series

ANSWER_WITHIN = 20  # seconds for the scheduler to answer
WORKERS_RETURN_WITHIN = 20  # seconds for Dask to restart its workers


@dataclass(frozen=True)
class Pool:
    executor: Executor
    cores: int  # how many series it plays at once
    play: Callable[[Series], Played] = series.play  # the function to give the executor
    problem: Callable[[], str | None] = lambda: None  # why it will never finish them, if that is so


@contextmanager
def pool_for(settings: Settings) -> Iterator[Pool]:
    """Leaving the pool abandons what is under way."""
    if address := settings.tournament.dask:
        with _dask_pool(address) as pool:
            yield pool
    else:
        cores = settings.grading.workers or workers.cores()
        with workers.Workers(cores) as executor:
            yield Pool(executor, cores)


@contextmanager
def _dask_pool(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client
    except ImportError:
        raise UserError("tournament.dask is set, but Dask is not installed: add the extra `dask`") from None
    logging.getLogger("distributed.client").addFilter(_is_worth_logging)
    try:
        client = Client(address, set_as_default=False, timeout=ANSWER_WITHIN)
    except (OSError, ValueError) as error:
        raise UserError(
            f"the Dask scheduler at {address} can't be reached ({error}). "
            "Start it, or clear tournament.dask in course.toml to play on this machine."
        ) from None
    try:
        cluster = Cluster(client, address)
        if not (cores := cluster.cores()):
            raise UserError(f"the Dask scheduler at {address} has no workers")
        yield Pool(client.get_executor(pure=False), cores, _play_with_this_kit(), cluster.problem)
    finally:
        with suppress(Exception):  # a scheduler that has died can't be told goodbye
            client.close(timeout=2)


def _play_with_this_kit() -> Callable[[Series], Played]:
    """`series.play` for a worker on another machine, which must referee by the same rules as this one.

    Dask sends a nested function as its code and not as its name, so it runs whatever kit a worker has.
    """
    expected = series.kit_digest()

    def play(each: Series) -> Played:
        from distributed import get_worker

        if not hasattr(series, "kit_digest") or series.kit_digest() != expected:
            raise RuntimeError(
                f"the Dask worker at {get_worker().address} has another version of the kit. "
                "Install this machine's version there, and start the worker again."
            )
        return series.play(each)

    return play


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """A client that is closed while it looks for its lost scheduler logs a traceback about that."""
    return not (record.exc_info and isinstance(record.exc_info[1], CancelledError))


class Cluster:
    """Dask waits for ever for a scheduler or for workers that are gone. This notices."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._had_workers_at = time.monotonic()

    def cores(self) -> int | None:
        """None if the scheduler does not answer."""
        if self._client.status != "running":
            return None
        try:
            return sum(
                self._client.sync(self._client.scheduler.ncores, callback_timeout=ANSWER_WITHIN).values()
            )
        except Exception:  # what Dask raises depends on the moment at which the connection broke
            return None

    def problem(self) -> str | None:
        cores = self.cores()
        if cores is None:
            return f"the Dask scheduler at {self._address} has stopped answering. Start it again."
        if cores:
            self._had_workers_at = time.monotonic()
        elif time.monotonic() - self._had_workers_at > WORKERS_RETURN_WITHIN:
            return f"the Dask scheduler at {self._address} has lost all its workers. Start them again."
        return None
