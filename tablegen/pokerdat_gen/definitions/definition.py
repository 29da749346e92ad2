"""A team's Python file, and a clear error for whatever goes wrong in it."""

import os
import sys
import tempfile
import traceback
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager, nullcontext, suppress
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import source_from_cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from pokerdat import tablefile
from pokerdat_gen.errors import BuildError
from pokerdat_gen.files import fingerprints
from pokerdat_gen.files.names import file_name

from .importing import Imports
from .stage import STAGE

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
        self._root = os.path.abspath(root) if root else None
        self._is_shipped = text is not None

        folders = list(map(str, Path(self._file).parents))
        search = [folders[0], *filter(None, [self._root])]
        own = search[:]
        if self._package:
            depth = self._package.count(".")
            own += [] if self._is_shipped else [folders[depth]]
            search += [] if folders[depth + 1] in sys.path else [folders[depth + 1]]
        self._imports = Imports(search, own, hides_imported=not self._is_shipped)
        self._imports.hashes[self._file] = fingerprints.sha256(self._text)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (vars(self) | {"_module": None},)

    @property
    def hashes(self) -> dict[str, str | None]:
        """Of itself, and of what it has imported so far, by absolute path. None is no file."""
        return dict(self._imports.hashes)

    @property
    def outer_path(self) -> list[str]:
        """While it is active: the path for a child process, on which the team's folders are not."""
        return self._imports.outer_path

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
        with STAGE.held_by(self):
            yield

    def get(self, variable: str, kind: type[Defined]) -> Defined:
        """What the file sets. As when Python runs a script, it can import its neighbours."""
        with self.active(), STAGE.running:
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
        # The loader runs nothing. From Python 3.15 a traceback warns of a module that has none.
        module.__loader__ = loader = SourceFileLoader(name, self._file)
        module.__spec__ = ModuleSpec(name, loader)
        try:
            exec(compile(self._text, self._file, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            raise BuildError(f"{self.path}: {failure(error, self)}") from None
        return module

    @contextmanager
    def surroundings(self) -> Iterator[None]:
        """For the stage to set up."""
        # The root is where `inputs` start, so a relative path must mean the same to the code.
        in_root = chdir(self._root) if self._root and os.path.isdir(self._root) else nullcontext()
        with in_root, self._imports.active(), _on_the_table_path(self._needed):
            yield

    def watch(self, path: str) -> None:
        """Code and tables can be read by path too. A table that is needed must be the new one."""
        if self._is_shipped:
            return
        if path.endswith(".pyc"):
            with suppress(ValueError):
                path = source_from_cache(path)
        self._imports.note_file(path)
        for name, data in self._needed.items():
            is_that_table = os.path.basename(path) == file_name(name) and os.path.isfile(path)
            if (
                is_that_table
                and tablefile.read(path).info.digest != tablefile.read(data).info.digest
            ):
                way_out = f"Load it with pokerdat.load(rules={name!r}) or HandTable({name!r})"
                raise BuildError(f"{path} is an older build of {name}. {way_out}.")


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
