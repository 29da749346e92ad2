"""Plain child processes that answer through a pipe.

`multiprocessing` would run the caller's script again in each.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import suppress
from typing import IO, Any, TypeVar

from pokerdat import TableError
from pokerdat_gen.errors import BuildError
from pokerdat_io.processes import apart_from_ctrl_c

Item = TypeVar("Item")
Result = TypeVar("Result")

# A child is stopped by killing it. Python then removes its pool's locks, with a warning.
_QUIET_CLEAN_UP = "ignore:resource_tracker:UserWarning"


def start_child(main: Callable[[], None], path: Iterable[str]) -> "subprocess.Popen[bytes]":
    """Run a module's function, with these folders to import from. It must call `take_pipes`."""
    code = f"import sys; sys.path[:] = sys.argv[1:]; from {main.__module__} import {main.__name__}"
    return subprocess.Popen(
        [sys.executable, "-W", _QUIET_CLEAN_UP, "-c", f"{code}; {main.__name__}()", *path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        **apart_from_ctrl_c(),
    )


def take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """In a child: the pipes of its orders and its answers. A team's code may then print."""
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return orders, answers


def map_in_children(
    work: Callable[[Item], Result], items: Sequence[Item], count: int, path: Sequence[str]
) -> Generator[Result, None, None]:
    """As `map`. The children take the items in turns, so those should be alike in length."""
    children: list[Any] = []
    try:
        for _ in range(count):
            children.append(start_child(_serve, path))
        for turn, child in enumerate(children):
            # One that has died is found out when its answer is due.
            with suppress(OSError), child.stdin:
                pickle.dump((work, items[turn::count]), child.stdin)
        for turn in range(len(items)):
            yield _answer_of(children[turn % count])
    finally:
        for child in children:
            child.kill()
            with child:
                pass


def _answer_of(child: Any) -> Any:
    try:
        answer = pickle.load(child.stdout)
    except (EOFError, pickle.UnpicklingError):
        raise BuildError(f"A worker ended with status {child.wait()}.") from None
    if isinstance(answer, TableError):
        raise answer
    return answer


def _serve() -> None:
    orders, answers = take_pipes()
    work, items = pickle.load(orders)
    for item in items:
        try:
            answer = work(item)
        except TableError as error:
            answer = error
        sys.stdout.flush()
        try:
            answers.write(pickle.dumps(answer))
            answers.flush()
        except OSError:
            os._exit(0)  # The parent has gone.
