"""Run tasks here, on threads, on processes or on a Dask cluster, through one interface."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from typing import NamedTuple, TypeVar

from pokerdat_gen.errors import BuildError
from pokerdat_gen.job import Sharding
from pokerdat_io.extras import how_to_install

Result = TypeVar("Result")

_CONNECT_SECONDS = 15
_QUIET_SECONDS = 3
_LEAST_IN_FLIGHT = 32
# A pool there waits on all its processes in one call, which takes no more.
_MOST_WORKERS_ON_WINDOWS = 61
_RESUME = "Finished shards are kept: run the build again to go on."


class _Pool(NamedTuple):
    executor: Executor
    count_workers: Callable[[], int]
    """How many tasks can run at once just now."""


def as_finished(
    work: Callable[[int], Result], shards: Iterable[int], how: Sharding, frees_gil: bool = False
) -> Generator[tuple[int, Result], None, None]:
    """Work that frees the GIL for nearly all of its time needs no processes on this machine."""
    if how.workers == 1 and not how.scheduler:
        yield from ((shard, work(shard)) for shard in shards)
        return
    waiting, running = iter(shards), dict[Future[Result], int]()
    with _pool_for(how, frees_gil) as pool:
        width = pool.count_workers()
        if not width:
            _tell_of_waiting(how.scheduler)
        while True:
            # A window, so that results never pile up in memory.
            room = max(2 * width, _LEAST_IN_FLIGHT) - len(running)
            for shard in islice(waiting, max(room, 0)):
                running[pool.executor.submit(work, shard)] = shard
            if not running:
                return
            finished = wait(running, _QUIET_SECONDS, FIRST_COMPLETED).done
            for future in finished:
                yield running.pop(future), future.result()
            if not finished or not width:
                had_workers, width = width > 0, pool.count_workers()
                if had_workers and not width:
                    _tell_of_waiting(how.scheduler)


def _tell_of_waiting(address: str | None) -> None:
    """A cluster may be about to grow, so the build waits."""
    warnings.warn(
        f"the cluster at {address} has no workers, so the build is waiting. Start one with "
        f"`dask worker {address}`, or stop with Ctrl-C; finished shards are kept.",
        RuntimeWarning,
        stacklevel=1,
    )


def _pool_for(how: Sharding, frees_gil: bool) -> AbstractContextManager[_Pool]:
    if how.scheduler:
        return _cluster(how.scheduler)
    return _threads(how.workers) if frees_gil else _processes(how.workers)


@contextmanager
def _threads(count: int) -> Iterator[_Pool]:
    """They import nothing, and their results pass through no pipe."""
    pool = ThreadPoolExecutor(count)
    try:
        yield _Pool(pool, lambda: count)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _processes(count: int) -> Iterator[_Pool]:
    if sys.platform == "win32":
        count = min(count, _MOST_WORKERS_ON_WINDOWS)
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _follow_the_parent)
    try:
        yield _Pool(pool, lambda: count)
    except BrokenExecutor:
        raise BuildError(f"A worker died, perhaps for lack of memory. {_RESUME}") from None
    finally:
        # Running shards may take long, and their results would be dropped.
        for worker in list(pool._processes.values()):
            worker.kill()
        pool.shutdown(cancel_futures=True)


def _follow_the_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def end_with(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with, args=[multiprocessing.parent_process()], daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[_Pool]:
    try:
        import distributed
    except ImportError:
        raise BuildError(f"--scheduler needs Dask. {how_to_install('dask')}") from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BuildError(f"{address}: cannot reach a Dask scheduler there ({error}).") from None
    with client:
        try:
            yield _Pool(client.get_executor(pure=False), lambda: sum(client.nthreads().values()))
        except (
            CancelledError,
            ImportError,
            distributed.KilledWorker,
            distributed.comm.CommClosedError,
        ) as error:
            cause = f"{type(error).__name__}: {error}"
            raise BuildError(f"{address}: the cluster failed ({cause}). {_RESUME}") from None
