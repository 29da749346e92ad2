"""A team's Python file, and a clear error for whatever goes wrong in it."""

import os
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from pokerdat import tablefile
from pokerdat_gen.errors import BuildError
from pokerdat_gen.files import fingerprints
from pokerdat_gen.files.names import file_name

from .importing import Imports

Defined = TypeVar("Defined")

_MODULE = "pokerdat_definition"


class Definition:
    """It pickles with every file that it has read, so a worker needs no shared disk."""

    def __init__(
        self,
        path: Path,
        root: Path | None = None,
        needed: Mapping[str, bytes] | None = None,
        text: bytes | None = None,
        package: str | None = None,
    ) -> None:
        """`needed` has the files of the tables that it may load by name. With `text` it is one
        that an app ships, and shares that app's modules; with `root`, one of that project."""
        if text is None and not path.is_file():
            raise BuildError(f"{path}: there is no such file.")
        self.path = path
        self._text = path.read_bytes() if text is None else text
        self._file = os.path.abspath(path)
        self._package = package_of(path) if package is None else package
        self._needed = dict(needed or {})
        self._identity = os.urandom(16)
        self._module: ModuleType | None = None

        folders = Path(self._file).parents
        own = [str(folders[0]), *([os.path.abspath(root)] if root else [])]
        above_package = [str(folders[self._package.count(".") + 1])] if self._package else []
        unreachable = [folder for folder in above_package if folder not in sys.path]
        self._imports = Imports([*own, *unreachable], own, hides_imported=text is None)
        self._imports.hashes[self._file] = fingerprints.sha256(self._text)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (vars(self) | {"_module": None},)

    @property
    def hashes(self) -> dict[str, str | None]:
        """Of itself, and of what it has imported so far, by absolute path. None is no file."""
        return dict(self._imports.hashes)

    def adopt(self, hashes: Mapping[str, str | None]) -> str | None:
        """Take on what another run of it has used, or else return a file that differs here."""
        known = self._imports.hashes
        for path, used in hashes.items():
            if used != (known[path] if path in known else fingerprints.of_file(path)):
                return path
        known.update(hashes)
        return None

    @contextmanager
    def active(self) -> Iterator[None]:
        """Its code may run only within this, since a function may import at any time."""
        with _STAGE.held_by(self):
            yield

    def get(self, variable: str, kind: type[Defined]) -> Defined:
        """What the file sets. As when Python runs a script, it can import its neighbours."""
        with self.active(), _STAGE.running:
            self._module = self._module or self._run()
        defined, path = vars(self._module).get(variable), self.path
        if not isinstance(defined, kind):
            raise BuildError(f"{path}: it must set {variable} = pokerdat_gen.{kind.__name__}(...).")
        name, version = vars(defined)["name"], vars(defined)["version"]
        if not (isinstance(name, str) and tablefile.is_name(name)):
            allowed = "up to 64 of a-z, 0-9, '.', '-', '_'"
            raise BuildError(f"{path}: the name {name!r} must be {allowed}.")
        if not (type(version) is int and 0 < version < 2**32):
            raise BuildError(f"{path}: the version must be a whole number from 1, not {version!r}.")
        return defined

    def _run(self) -> ModuleType:
        name = f"{self._package}.{_MODULE}" if self._package else _MODULE
        # Dataclasses look their module up by its name.
        module = sys.modules[name] = ModuleType(name)
        module.__file__, module.__package__ = self._file, self._package
        module.__spec__ = ModuleSpec(name, None)
        try:
            exec(compile(self._text, self._file, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            raise BuildError(f"{self.path}: {failure(error, self)}") from None
        return module

    @contextmanager
    def _surroundings(self) -> Iterator[None]:
        with self._imports.active(), _on_the_table_path(self._needed):
            yield


def package_of(path: Path) -> str:
    """The dotted name of the package that holds a file, for its relative imports; or ""."""
    names: list[str] = []
    for folder in Path(os.path.abspath(path)).parents:
        if not (folder.name.isidentifier() and (folder / "__init__.py").is_file()):
            break
        names.insert(0, folder.name)
    return ".".join(names)


def failure(error: BaseException, definition: Definition) -> str:
    """The error, after the last line of the team's code that it passed through."""
    if isinstance(error, SyntaxError | ValueError) and "null bytes" in str(error):
        return "it is not UTF-8 text; save it as UTF-8"
    place, known = "", definition.hashes
    for frame in traceback.extract_tb(error.__traceback__):
        if frame.filename == definition._file:
            place = f"line {frame.lineno}: "
        elif frame.filename in known:
            place = f"in {os.path.basename(frame.filename)}, line {frame.lineno}: "
    return f"{place}{type(error).__name__}: {error}"


class _Stage:
    """A process has one `sys.modules`: many threads may run one definition, but never two."""

    def __init__(self) -> None:
        self.running = threading.RLock()
        self._changed = threading.Condition()
        self._holder: Definition | None = None
        self._threads: list[int] = []
        self._set_up = ExitStack()

    @contextmanager
    def held_by(self, definition: Definition) -> Iterator[None]:
        thread = threading.get_ident()
        with self._changed:
            if self._holder is not definition and thread in self._threads:
                cause = "one definition cannot regenerate another; list that table in `needs`"
                raise BuildError(f"{definition.path}: {cause}.")
            self._changed.wait_for(lambda: self._holder in (None, definition))
            if self._holder is None:
                self._set_up.enter_context(definition._surroundings())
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


_STAGE = _Stage()


@contextmanager
def _on_the_table_path(tables: Mapping[str, bytes]) -> Iterator[None]:
    """Make `pokerdat.load(rules=NAME)` find just these."""
    if not tables:
        yield
        return
    before = os.environ.get("POKERDAT_PATH")
    with tempfile.TemporaryDirectory() as folder:
        for name, data in tables.items():
            Path(folder, file_name(name)).write_bytes(data)
        os.environ["POKERDAT_PATH"] = os.pathsep.join(filter(None, [folder, before]))
        try:
            yield
        finally:
            del os.environ["POKERDAT_PATH"]
            if before is not None:
                os.environ["POKERDAT_PATH"] = before


_last_restored: list[Definition] = []


def _restore(state: dict[str, Any]) -> Definition:
    """A pool sends the definition along with every task; run it only for the first."""
    for known in _last_restored[:]:
        if known._identity == state["_identity"]:
            return known
    definition = Definition.__new__(Definition)
    vars(definition).update(state)
    _last_restored[:] = [definition]
    return definition
