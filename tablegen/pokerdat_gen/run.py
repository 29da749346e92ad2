"""Run work in fresh processes, on this machine or on a Dask cluster.

The executor is the standard library's pool of threads, or Dask's, and each of its threads waits on
one child process. `multiprocessing` would run the caller's script again in each child, and neither
it nor loky passes progress back or ends a child whose parent is killed.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import islice
from queue import SimpleQueue
from typing import IO, Any, Generic, NamedTuple, TypeVar

from pokerdat import TableError
from pokerdat_io.endings import MissingPart
from pokerdat_io.extras import how_to_install
from pokerdat_io.processes import apart_from_ctrl_c

from .errors import BuildError

Item = TypeVar("Item")
Result = TypeVar("Result")

_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_KILLED = -9
_EXIT_SECONDS = 2
_PROGRESS_SECONDS = 0.1
_CONNECT_SECONDS = 15
_POLL_SECONDS = 3
_LEAST_IN_FLIGHT = 32
# A command reports these in one line. Any other exception is a bug, and gets a traceback too.
_EXPECTED_ERRORS = (TableError, MissingPart, ImportError, ValueError, OSError)

AT_EXIT = ExitStack()
"""In a child process: closed when it ends, even in the middle of a call."""

# In a child process: its path, folder and environment, before a definition could change them.
_start: tuple[list[str], str, dict[str, str]] | None = None


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Processes(Generic[Result]):
    """Calls one function in child processes: as many as there are threads that call at once.

    The function is pickled once for each child. Keyword arguments are callbacks, which run in the
    calling thread. `name` is what messages call a child.
    """

    def __init__(self, function: Callable[..., Result] | bytes, name: str = "A worker") -> None:
        self._name = name
        self._function = function if isinstance(function, bytes) else pickle.dumps(function)
        self._children: list[subprocess.Popen[bytes]] = []
        self._idle: list[subprocess.Popen[bytes]] = []
        self._lock = threading.Lock()
        self._is_closed = False

    def __call__(self, *arguments: Any, **callbacks: Callable[..., None]) -> Result:
        orders = [pickle.dumps((arguments, list(callbacks)))]
        with self._lock:
            if self._is_closed:
                raise CancelledError
            if not self._idle:
                self._children.append(_start_child())
                self._idle.append(self._children[-1])
                orders.insert(0, self._function)
            child = self._idle.pop()
        for topic, content in _exchange(child, orders):
            if topic in callbacks:
                callbacks[topic](*content)
            elif topic == "warning":
                warnings.warn(content, RuntimeWarning, stacklevel=1)
            else:
                self._idle.append(child)
                if topic == "error":
                    raise content
                result: Result = content
                return result
        if sys.platform != "win32":
            with suppress(OSError):  # The child is gone, but processes that it started may not be.
                os.killpg(child.pid, signal.SIGKILL)
        status = child.wait()
        guess = " It was killed, perhaps for lack of memory." if status == _KILLED else ""
        raise BuildError(f"{self._name} ended with status {status} before it was done.{guess}")

    def close(self) -> None:
        """End the children. Calls that are under way fail."""
        with self._lock:
            self._is_closed = True
        for child in self._children:
            assert child.stdin is not None
            with suppress(OSError):
                child.stdin.close()
        for child in self._children:
            with suppress(OSError), child:
                with suppress(subprocess.TimeoutExpired):
                    child.wait(_EXIT_SECONDS)
                child.kill()


def in_fresh_process(
    name: object, function: Callable[..., Result], *arguments: Any, **callbacks: Callable[..., None]
) -> Result:
    with closing(Processes(function, f"{name}: its process")) as process:
        return process(*arguments, **callbacks)


def _start_child() -> "subprocess.Popen[bytes]":
    path, folder, environment = _start or (sys.path, None, None)
    return subprocess.Popen(
        [sys.executable, "-c", _SERVE, *map(os.path.abspath, path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=folder,
        env=environment,
        **apart_from_ctrl_c(),
    )


def _exchange(child: Any, orders: list[bytes]) -> Iterator[tuple[str, Any]]:
    """Send the orders, and yield the child's messages until it is gone."""
    with suppress(OSError, ValueError, EOFError, pickle.UnpicklingError):
        child.stdin.writelines(map(pickle.dumps, orders))
        child.stdin.flush()
        while True:
            yield pickle.load(child.stdout)


def serve() -> None:
    """The main function of a child. Its first order is the function, and each further a call."""
    global _start
    _start = sys.path[:], os.getcwd(), dict(os.environ)
    # A definition may print and read, so the pipes move away from the standard streams.
    pipe, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform != "win32":
        # A fork that held the pipe open would hide this process's death from the parent.
        os.register_at_fork(after_in_child=partial(os.dup2, 0, replies.fileno()))
    orders: SimpleQueue[bytes | None] = SimpleQueue()
    busy, sending = threading.Lock(), threading.Lock()
    threading.Thread(target=_read_orders, args=[pipe, orders, busy], daemon=True).start()

    def send(topic: str, content: object) -> None:
        with sending, suppress(OSError):
            sys.stdout.flush()
            replies.write(pickle.dumps((topic, content)))
            replies.flush()

    warnings.showwarning = lambda message, *_, **__: send("warning", str(message))
    pickled_function, function = orders.get() or b"", None
    with AT_EXIT:
        while order := orders.get():
            with busy:
                try:
                    function = function or pickle.loads(pickled_function)
                    arguments, topics = pickle.loads(order)
                    callbacks = {topic: _callback(topic, send) for topic in topics}
                    reply = "result", function(*arguments, **callbacks)
                except _EXPECTED_ERRORS as error:
                    reply = "error", error
                except BaseException as error:
                    traceback.print_exc()
                    reply = "error", BuildError(f"{type(error).__name__}: {error}")
            send(*reply)


def _read_orders(pipe: IO[bytes], orders: "SimpleQueue[bytes | None]", busy: Any) -> None:
    """The pipe closes when the parent is done with this process, or is killed."""
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        while True:
            orders.put(pickle.load(pipe))
    if orders.empty() and not busy.locked():
        orders.put(None)
        orders.put(None)
        time.sleep(_EXIT_SECONDS)
    AT_EXIT.close()
    os._exit(1)


def _callback(topic: str, send: Callable[[str, object], None]) -> Callable[..., None]:
    """Progress within one step is sent only a few times a second."""
    last_step, due = None, 0.0

    def call(*arguments: Any) -> None:
        nonlocal last_step, due
        if topic != "progress" or arguments[0] != last_step or time.monotonic() >= due:
            last_step, due = arguments[0], time.monotonic() + _PROGRESS_SECONDS
            send(topic, arguments)

    return call


class _Pool(NamedTuple):
    executor: Executor
    work: Callable[[Any], Any]
    count_workers: Callable[[], int]


def as_finished(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    workers: int = 1,
    scheduler: str | None = None,
    frees_gil: bool = False,
) -> Generator[tuple[Item, Result], None, None]:
    """Yield each item with its result. Work that seldom holds the GIL needs no local processes."""
    if workers == 1 and not scheduler:
        yield from ((item, work(item)) for item in items)
        return
    waiting, running = iter(items), dict[Future[Result], Item]()
    with _cluster(scheduler, work) if scheduler else _local(workers, work, frees_gil) as pool:
        width = pool.count_workers()
        if not width:
            _warn_of_waiting(scheduler)
        while True:
            # A window, so that results never pile up in memory.
            for item in islice(waiting, max(max(2 * width, _LEAST_IN_FLIGHT) - len(running), 0)):
                running[pool.executor.submit(pool.work, item)] = item
            if not running:
                return
            finished = wait(running, _POLL_SECONDS, FIRST_COMPLETED).done
            for future in finished:
                yield running.pop(future), future.result()
            if not finished or not width:
                had_workers, width = width > 0, pool.count_workers()
                if had_workers and not width:
                    _warn_of_waiting(scheduler)


def _warn_of_waiting(address: str | None) -> None:
    """A cluster may be about to grow, so the build waits."""
    warnings.warn(
        f"the cluster at {address} has no workers, so the build is waiting. Start one with "
        f"`dask worker {address}`, or stop with Ctrl-C; finished shards are cached.",
        RuntimeWarning,
        stacklevel=1,
    )


@contextmanager
def _local(count: int, work: Callable[[Any], Any], frees_gil: bool) -> Iterator[_Pool]:
    with ExitStack() as stack:
        threads = ThreadPoolExecutor(count)
        stack.callback(threads.shutdown, cancel_futures=True)
        work = work if frees_gil else stack.enter_context(closing(Processes(work)))
        yield _Pool(threads, work, lambda: count)


@contextmanager
def _cluster(address: str, work: Callable[[Any], Any]) -> Iterator[_Pool]:
    try:
        import distributed
    except ImportError:
        raise BuildError(f"--scheduler needs Dask. {how_to_install('dask')}") from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BuildError(f"{address}: cannot reach a Dask scheduler there ({error}).") from None
    key = os.urandom(16)
    failures = (CancelledError, distributed.KilledWorker, distributed.comm.CommClosedError)
    with client:
        try:
            remote = partial(_call_on_dask_worker, key, pickle.dumps(work))
            executor = client.get_executor(pure=False)
            yield _Pool(executor, remote, lambda: sum(client.nthreads().values()))
        except (*failures, ImportError) as error:
            raise BuildError(
                f"{address}: the cluster failed ({type(error).__name__}: {error}). Finished shards "
                "are cached: run the build again to resume."
            ) from None
        finally:
            with suppress(*failures, OSError):
                client.run(_close_on_dask_worker, key, on_error="ignore")


# On a Dask worker: the child processes of each build.
_builds: dict[bytes, Processes[Any]] = {}


def _call_on_dask_worker(key: bytes, work: bytes, item: object) -> Any:
    return _builds.setdefault(key, Processes(work))(item)


def _close_on_dask_worker(key: bytes) -> None:
    if processes := _builds.pop(key, None):
        processes.close()
