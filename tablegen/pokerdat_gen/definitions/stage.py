"""A process has one `sys.modules` and one current folder, so definitions must take turns."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any, Protocol

from pokerdat_gen.errors import BuildError


class Actor(Protocol):
    path: Path

    def surroundings(self) -> AbstractContextManager[None]: ...

    def watch(self, path: str) -> None:
        """Is told of each file of code, and each table, that it opens."""


class _Stage:
    """Many threads may run one definition at a time, as on a Dask worker, but never two."""

    def __init__(self) -> None:
        self.running = threading.RLock()
        self._changed = threading.Condition()
        self._holder: Actor | None = None
        self._threads: list[int] = []
        self._set_up = ExitStack()
        self._is_listening = False
        self._watching = threading.local()

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        """An audit hook. It cannot be removed, so it acts only in a definition's threads."""
        holder = self._holder
        if event != "open" or holder is None or threading.get_ident() not in self._threads:
            return
        path = os.fspath(arguments[0]) if isinstance(arguments[0], (str, os.PathLike)) else ""
        is_watched = isinstance(path, str) and path.endswith((".py", ".pyc", ".dat"))
        if is_watched and not getattr(self._watching, "now", False):
            self._watching.now = True
            try:
                holder.watch(os.path.abspath(path))
            finally:
                self._watching.now = False

    @contextmanager
    def held_by(self, definition: Actor) -> Iterator[None]:
        thread = threading.get_ident()
        with self._changed:
            if self._holder is not definition and thread in self._threads:
                cause = "one definition cannot regenerate another; list that table in `needs`"
                raise BuildError(f"{definition.path}: {cause}.")
            self._changed.wait_for(lambda: self._holder in (None, definition))
            if not self._is_listening:
                sys.addaudithook(self._hear)
                self._is_listening = True
            if self._holder is None:
                self._set_up.enter_context(definition.surroundings())
                self._holder = definition
            self._threads.append(thread)
        try:
            yield
        finally:
            with self._changed:
                self._threads.remove(thread)
                if not self._threads:
                    self._holder = None
                    self._set_up.close()
                    self._changed.notify_all()


STAGE = _Stage()
