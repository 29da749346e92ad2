"""Record what a definition reads: files, folders, environment variables and packages.

A recorder cannot be removed from its process, which is why each definition gets a fresh one.
"""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, wraps
from importlib.util import find_spec
from os.path import exists, isdir  # Before they are watched.
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from pokerdat import cache_folder

from .errors import BuildError
from .inputs import (
    EVERY_VARIABLE,
    UNSEEN,
    Inputs,
    Observer,
    describe,
    is_recorded_variable,
    relative_name,
)

_OUR_PACKAGES = ("pokerdat", "pokerdat_bridge", "pokerdat_gen", "pokerdat_io", "pokerdat_odds")
# What these read by themselves is the work of the build. Numba copies the whole environment.
_BUILD_PACKAGES = ("pokerdat_gen", "distributed", "tornado", "numba", "llvmlite")
# They list every folder on the import path.
_FINDERS = ("importlib._bootstrap", "_frozen_importlib", "importlib.metadata", "importlib_metadata")
# On Windows its compiled modules are in a folder apart.
_STANDARD_LIBRARY = (os.path.dirname(os.__file__), os.path.join(sys.base_exec_prefix, "DLLs"))
_PROCESS_EVENTS = {
    "subprocess.Popen", "os.system", "os.fork", "os.spawn", "os.posix_spawn",
    "_posixsubprocess.fork_exec", "_winapi.CreateProcess",
}  # fmt: skip
# These raise no audit event.
_PATH_TESTS = [(os.path, ("exists", "isdir", "isfile")), (Path, ("exists", "is_dir", "is_file"))]
_SITE_FOLDERS = {"site-packages", "dist-packages"}
_DEVICES = ("/dev", "/proc", "/sys")
_NAMED_BY_CONTENT = re.compile("[0-9a-f]{64}")
_WRITE_FLAGS = os.O_WRONLY | os.O_TRUNC | os.O_CREAT


class Recorder:
    def __init__(
        self,
        observer: Observer,
        root: str,
        folders: Sequence[str],
        on_open: Callable[[str], None],
    ) -> None:
        """`root` is the project's where the build runs, and `observer.root` where this process
        finds it. `folders` are the definition's own, and `on_open` is told of each new file."""
        self._observer, self._root = observer, root
        self._folders, self._on_open = folders, on_open
        specs = filter(None, map(find_spec, _OUR_PACKAGES))
        self._ours = [os.path.dirname(spec.origin or "") for spec in specs]
        self._cache = os.path.abspath(cache_folder())
        self.ignored = [*_DEVICES]
        self._inputs: Inputs = {}
        self._handled: set[tuple[str, str]] = set()
        self._read_at: dict[str, str] = {}
        """Each key's full path, which its name does not give on a worker in another folder."""
        self._written: set[str] = set()
        """The definition's own logs, caches and scratch files."""
        self._imported: set[str] = set()
        self._is_library: dict[str, bool] = {}

    def start(self) -> None:
        sys.dont_write_bytecode = True
        sys.meta_path.insert(0, self)
        sys.addaudithook(self._on_event)
        for environment in (os.environ, getattr(os, "environb", None)):
            if environment is not None:
                environment.__class__ = _watched(type(environment), self._on_variable)
        for owner, names in _PATH_TESTS:
            for name in names:
                setattr(owner, name, self._watched_test(getattr(owner, name)))

    def add(self, key: str, state: str | None = None) -> None:
        if key not in self._inputs:
            self._inputs[key] = state or self._state(key)

    def inputs(self, carried: Iterable[str] = ()) -> Inputs:
        """Raise if a file is no longer as it was read. The `carried` were not read from disk."""
        self._add_packages()
        for key in self._inputs.keys() - carried:
            kind = key.partition(" ")[0]
            if kind in ("file", "path") and self._path_of(key) in self._written:
                self._inputs[key] = self._state(key)
            elif kind == "file" and self._state(key) != self._inputs[key]:
                raise BuildError(f"{describe(key)} changed during the build. Build again.")
        return dict(self._inputs)

    def adopt(self, inputs: Inputs) -> str | None:
        """Add what another process has read, or else return the key of an input that differs."""
        for key, state in inputs.items():
            is_known = key in self._inputs and self._path_of(key) not in self._written
            if state != (self._inputs[key] if is_known else self._state(key)):
                return key
        self._inputs.update(inputs)
        return None

    def key_of(self, path: str, kind: str = "file") -> str:
        start = self._root if os.path.isabs(path) else self._observer.root
        return f"{kind} {relative_name(path, start)}"

    def is_library(self, path: str) -> bool:
        """Whether the file is Python's, pokerdat's or an installed package's."""
        if path not in self._is_library:
            is_own = any(_is_installed(own) and _is_within(path, own) for own in self._folders)
            is_ours = any(_is_within(path, folder) for folder in self._ours)
            self._is_library[path] = is_ours or (_is_installed(path) and not is_own)
        return self._is_library[path]

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        """As a finder it finds nothing. It notes where a new file would change the import."""
        top = name.partition(".")[0]
        if top in sys.stdlib_module_names or top in _OUR_PACKAGES:
            return
        if top == name and self._is_for_definition(through_imports=True):
            self._imported.add(name)
        if self._is_for_definition():
            for folder in path or self._folders:
                stem = os.path.join(folder, name.rpartition(".")[2])
                for file in (f"{stem}.py", os.path.join(stem, "__init__.py")):
                    if not (self.is_library(file) or exists(file)):
                        self.add(self.key_of(file))

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        match event:
            case "open":
                self._on_path("write" if arguments[2] & _WRITE_FLAGS else "file", arguments[0])
            case "sqlite3.connect" if str(arguments[0]).startswith("file:"):
                self._on_path("file", unquote(urlsplit(str(arguments[0])).path))
            case "sqlite3.connect" | "ctypes.dlopen":
                self._on_path("file", arguments[0])
            case "import":  # It has a file only for a compiled module.
                self._on_path("file", arguments[1])
            case "os.listdir" | "os.scandir":
                if not sys._getframe(1).f_globals.get("__name__", "").startswith(_FINDERS):
                    self._on_path("folder", "." if arguments[0] is None else arguments[0])
            case "os.rename":
                self._on_path("write", arguments[1])
            case "os.remove" | "os.mkdir":
                self._on_path("write", arguments[0])
            case _ if event in _PROCESS_EVENTS and self._is_for_definition():
                self.add(f"{UNSEEN} a child process")
            case "tempfile.mkdtemp":
                self.ignored.append(os.path.abspath(os.fsdecode(arguments[0])))

    def _on_path(self, kind: str, given: object) -> None:
        if not isinstance(given, str | bytes | os.PathLike):
            return
        name = os.fsdecode(given)
        path = os.path.abspath(name)
        if os.pardir in name and os.path.realpath(name) != os.path.realpath(path):
            name = path = os.path.realpath(name)  # It goes up from a symbolic link.
        if (kind, path) in self._handled or self.is_library(path):
            return
        is_cached_code = "__pycache__" in path.split(os.sep)
        if is_cached_code and kind == "file" and path.endswith(".pyc"):
            # Python trusts cached bytecode by size and date alone. Now it reads the source.
            raise FileNotFoundError(path)
        if is_cached_code or any(_is_within(path, folder) for folder in self.ignored):
            return
        folder, file = os.path.split(path)
        if folder == self._cache and _NAMED_BY_CONTENT.search(file):
            return
        if not self._is_for_definition(through_imports=_is_within(path, self._observer.root)):
            return
        if kind == "write":
            # `tempfile` reports the folder of a new file as opened for writing.
            if not isdir(path):
                self._written.add(path)
        elif path not in self._written:
            self._read_at.setdefault(key := self.key_of(name, kind), path)
            self.add(key)
            if kind != "path":
                self._on_open(path)
        self._handled.add((kind, path))

    def _watched_test(self, test: Callable[..., bool]) -> Callable[..., bool]:
        @wraps(test)
        def watched(path: object, **options: object) -> bool:
            self._on_path("path", path)
            return test(path, **options)

        return watched

    def _on_variable(self, name: str) -> None:
        key = f"variable {name.upper() if os.name == 'nt' else name}"
        if key not in self._inputs and is_recorded_variable(name) and self._is_for_definition():
            self.add(key)

    def _add_packages(self) -> None:
        """A module that could not be imported is recorded too, since it may be installed later."""
        while self._imported:
            name = self._imported.pop()
            file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__") or ""
            if file and not self.is_library(file) and _is_within(file, self._root):
                continue
            owners = _distributions().get(name, []) if name in sys.modules else [name]
            for owner in owners:
                self.add(f"package {owner}")
            if file and not owners:
                self.add(self.key_of(file))

    def _is_for_definition(self, through_imports: bool = False) -> bool:
        """Whether the definition's code led to this call, and not the build's.

        What a library reads as it is imported counts only with `through_imports`.
        """
        frame: Any = sys._getframe()
        while frame := frame.f_back:
            module, code = frame.f_globals.get("__name__") or "", frame.f_code
            if module == __name__ or code.co_filename.startswith("<"):
                continue
            if module.partition(".")[0] in _BUILD_PACKAGES:
                return False
            if not self.is_library(code.co_filename):
                return True
            if code.co_name == "<module>" and not through_imports:
                return False
        return True

    def _state(self, key: str) -> str | None:
        kind, _, name = key.partition(" ")
        return self._observer.state(f"{kind} {self._read_at.get(key, name)}")

    def _path_of(self, key: str) -> str:
        name = self._read_at.get(key, key.partition(" ")[2])
        return os.path.normpath(os.path.join(self._observer.root, name))


def _watched(base: Any, on_read: Callable[[str], None]) -> Any:
    """Every way to read `os.environ` ends in one of these two methods."""

    class Watched(base):  # type: ignore[misc]
        def __getitem__(self, name: Any) -> Any:
            on_read(os.fsdecode(name))
            return super().__getitem__(name)

        def __iter__(self) -> Iterator[Any]:
            on_read(EVERY_VARIABLE)
            yield from super().__iter__()

    return Watched


@cache
def _distributions() -> Mapping[str, list[str]]:
    """The distributions that provide each top-level module. Finding them takes a while."""
    from importlib.metadata import packages_distributions

    return packages_distributions()


def _is_installed(path: str) -> bool:
    in_site = not _SITE_FOLDERS.isdisjoint(os.path.normcase(path).split(os.sep))
    return in_site or any(_is_within(path, folder) for folder in _STANDARD_LIBRARY)


def _is_within(path: str, folder: str) -> bool:
    """Or is that folder. On Windows the case of a path makes no difference."""
    path, folder = (os.path.normcase(os.path.join(name, "")) for name in (path, folder))
    return path.startswith(folder)
