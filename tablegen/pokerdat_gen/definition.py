"""A user's Python file that defines a table, and a clear error for whatever goes wrong in it."""

import inspect
import os
import sys
import tempfile
import traceback
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeVar

from pokerdat import tablefile

from .errors import NAME_RULE, BuildError
from .files import fingerprints
from .files.names import file_name
from .inputs import Inputs, Observer
from .recipe import Recipe
from .recorder import Recorder
from .run import AT_EXIT

Defined = TypeVar("Defined")

_MODULE = "pokerdat_definition"


@dataclass
class Definition:
    """Running it takes over the process: its folder, its import path and its recorder.

    So it is sent to a fresh process first. It pickles with the modules that it has imported, so a
    Dask worker needs no shared disk.
    """

    path: Path
    """As messages name it."""
    text: bytes
    package: str
    recipe: Recipe
    """It has the parameters."""
    project: Path | None = None
    """The project's root, in which it runs."""
    out: Path = Path()
    declared: Sequence[str] = ()
    """The keys of the project's `inputs`."""
    needed: Mapping[str, bytes] = field(default_factory=dict)
    """The files of the tables that it may load by name."""
    carried: Mapping[str, tuple[str, bytes | None]] = field(default_factory=dict)
    """The file and text of each module that came with it. A namespace package has no text."""

    def __post_init__(self) -> None:
        self._file, self._out = os.path.abspath(self.path), os.path.abspath(self.out)
        self._root = os.path.abspath(self.project or "")

    @classmethod
    def read(cls, recipe: Recipe, *settings: Any) -> "Definition":
        """`settings` are the fields from `project` on."""
        if not ((path := recipe.definition) and path.is_file()):
            raise BuildError(f"{path}: there is no such file.")
        return cls(path, path.read_bytes(), package_of(path), recipe, *settings)

    def __getstate__(self) -> dict[str, Any]:
        state = dict(vars(self))
        state.pop("_module", None)
        state.pop("_called", None)
        if state.pop("_recorder", None):
            state["carried"] = self._own_modules()
        return state

    def get(self, variable: str, kind: type[Defined]) -> Defined:
        """What the file sets. As when Python runs a script, it can import its neighbours."""
        defined, path = vars(self._module).get(variable), self.path
        wanted = f"pokerdat_gen.{kind.__name__}(...)"
        if callable(defined) and not isinstance(defined, kind):
            if variable not in self._called:
                self._called[variable] = self._call_with_params(variable, defined)
            if not isinstance(defined := self._called[variable], kind):
                found = f"this {type(defined).__name__}"
                raise BuildError(f"{path}: {variable} must return {wanted}, not {found}.")
        elif not isinstance(defined, kind):
            raise BuildError(f"{path}: it must set {variable} = {wanted}.")
        elif self.recipe.params:
            key = next(iter(self.recipe.params))
            cause = f"{variable} in {path} takes none. Make it a function that returns {wanted}"
            raise self._param_fault(f"unknown parameter {key}: {cause}", key)
        name, version = vars(defined)["name"], vars(defined)["version"]
        if not (isinstance(name, str) and tablefile.is_name(name)):
            raise BuildError(f"{path}: the name {name!r} must be {NAME_RULE}.")
        if not (type(version) is int and 0 < version < 2**32):
            raise BuildError(f"{path}: the version must be a whole number from 1, not {version!r}.")
        return defined

    def inputs(self) -> Inputs:
        """All that it has read so far, here and in the processes whose inputs were adopted."""
        files = [self._file, *(file for file, _ in self.carried.values())]
        return self._recorder.inputs(carried=map(self._recorder.key_of, files))

    def adopt(self, inputs: Inputs) -> str | None:
        """Add what it has read in another process, or else return a key that differs here."""
        return self._recorder.adopt(inputs)

    def failure(self, error: BaseException) -> str:
        """The error, after the last line of the user's code that it passed through."""
        if isinstance(error, SyntaxError | ValueError) and "null bytes" in str(error):
            return "it is not UTF-8 text; save it as UTF-8"
        place = ""
        for frame in traceback.extract_tb(error.__traceback__):
            if frame.filename == self._file:
                place = f"line {frame.lineno}: "
            elif os.path.isabs(frame.filename) and not self._recorder.is_library(frame.filename):
                place = f"in {os.path.basename(frame.filename)}, line {frame.lineno}: "
        return f"{place}{type(error).__name__}: {error}".removesuffix(": ")

    def _call_with_params(self, variable: str, function: Callable[..., object]) -> object:
        params, taken = self.recipe.params, inspect.signature(function).parameters.values()
        named = [one for one in taken if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)]
        names = [one.name for one in named]
        takes = f"{variable} in {self.path} takes {', '.join(names) or 'none'}"
        if not any(one.kind is one.VAR_KEYWORD for one in taken):
            for key in (key for key in params if key not in names):
                hint = "".join(f"Did you mean {n}? " for n in get_close_matches(key[:99], names, 1))
                raise self._param_fault(f"unknown parameter {key}. {hint}{takes}", key)
        for one in named:
            # The text "false" would count as true.
            if isinstance(one.default, bool) and isinstance(params.get(one.name), str):
                raise self._param_fault(f"{one.name} must be true or false, unquoted", one.name)
        for one in named:
            if one.default is one.empty and one.name not in params:
                way_out = f"Set params = {{ {one.name} = ... }} for the table in the project's file"
                cause = f"{variable} in {self.path} needs the parameter {one.name}. {way_out}"
                raise self._param_fault(cause, one.name)
        try:
            return function(**deepcopy(params))
        except BaseException as error:
            place = f"{self.recipe.place}: " * bool(params and self.recipe.place)
            raise BuildError(f"{place}{self.path}: {self.failure(error)}") from None

    def _param_fault(self, cause: str, key: str) -> BuildError:
        place = self.recipe.param_places.get(key, self.recipe.place)
        return BuildError(f"{place}: {cause}." if place else f"{cause}.")

    @cached_property
    def _called(self) -> dict[str, object]:
        """What each function with parameters has returned. It may do long work, so it runs once."""
        return {}

    @cached_property
    def _recorder(self) -> Recorder:
        """Set the process up for the definition."""
        if self.project and os.path.isdir(self._root):
            os.chdir(self._root)
        folders = [os.path.dirname(self._file), *([self._root] if self.project else [])]
        if self.package:
            folders.append(str(Path(self._file).parents[self.package.count(".") + 1]))
        observer = Observer(os.getcwd(), self._out, least_cached_bytes=0)
        recorder = Recorder(observer, self._root, folders, self._refuse_older_build)
        recorder.add(recorder.key_of(self._file), fingerprints.sha256(self.text))
        recorder.add("package numpy")
        for key in self.declared:
            if state := observer.state(key):
                recorder.add(key, state)
        for file, text in self.carried.values():
            if text is not None:
                recorder.add(recorder.key_of(file), fingerprints.sha256(text))
        scratch = AT_EXIT.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        recorder.ignored.append(scratch)
        _put_on_table_path(self.needed, scratch)
        # Numba's cached code keeps the data that a function was first compiled with.
        os.environ["NUMBA_CACHE_DIR"] = scratch
        sys.path[:0] = folders
        sys.meta_path.insert(0, self)
        recorder.start()
        return recorder

    @cached_property
    def _module(self) -> ModuleType:
        self._recorder  # noqa: B018
        name = f"{self.package}.{_MODULE}" if self.package else _MODULE
        # Dataclasses look their module up by its name.
        module = sys.modules[name] = ModuleType(name)
        module.__file__, module.__package__ = self._file, self.package
        # The loader runs nothing. From Python 3.15 a traceback warns of a module that has none.
        module.__loader__ = loader = SourceFileLoader(name, self._file)
        module.__spec__ = ModuleSpec(name, loader)
        try:
            exec(_compile(self.text, self._file), vars(module))
        except BaseException as error:
            raise BuildError(f"{self.path}: {self.failure(error)}") from None
        return module

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """As a finder, it has the carried modules."""
        if name not in self.carried:
            return None
        file, text = self.carried[name]
        if text is not None:
            return spec_from_file_location(name, file, loader=_TextLoader(name, file, text))
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [file]
        return spec

    def _own_modules(self) -> dict[str, tuple[str, bytes | None]]:
        found: dict[str, tuple[str, bytes | None]] = {}
        for name, module in list(sys.modules.items()):
            # Through its dictionary, since a lazy module would load at any other look.
            spec = getattr(module, "__dict__", {}).get("__spec__")
            if not isinstance(spec, ModuleSpec):
                continue
            if isinstance(spec.loader, SourceFileLoader) and spec.origin:
                if not self._recorder.is_library(spec.origin) and os.path.isfile(spec.origin):
                    found[name] = spec.origin, Path(spec.origin).read_bytes()
            elif spec.origin is None:
                folders = list(spec.submodule_search_locations or ())
                if len(folders) == 1 and not self._recorder.is_library(folders[0]):
                    found[name] = folders[0], None
        return found

    def _refuse_older_build(self, path: str) -> None:
        """A needed table that is read by its path, or from a package, must be the new one."""
        for name, data in self.needed.items():
            if (
                os.path.basename(path) == file_name(name)
                and os.path.isfile(path)
                and tablefile.read(path).info.digest != tablefile.read(data).info.digest
            ):
                way_out = f"Load it with pokerdat.load(rules={name!r}) or HandTable({name!r})"
                raise BuildError(f"{path} is an older build of {name}. {way_out}.")


class _TextLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, text: bytes) -> None:
        super().__init__(name, path)
        self._text = text

    def get_code(self, fullname: str) -> CodeType:
        return _compile(self._text, self.path)


def _compile(text: bytes, file: str) -> CodeType:
    """A definition's own checks run under `python -O` too."""
    return compile(text, file, "exec", dont_inherit=True, optimize=0)


def package_of(path: Path) -> str:
    """The dotted name of the package that holds a file, for its relative imports; or ""."""
    names: list[str] = []
    for folder in Path(os.path.abspath(path)).parents:
        if not (folder.name.isidentifier() and (folder / "__init__.py").is_file()):
            break
        names.insert(0, folder.name)
    return ".".join(names)


def _put_on_table_path(tables: Mapping[str, bytes], folder: str) -> None:
    """Make `pokerdat.load(rules=NAME)` find these first."""
    for name, data in tables.items():
        Path(folder, file_name(name)).write_bytes(data)
    others = os.environ.get("POKERDAT_PATH")
    os.environ["POKERDAT_PATH"] = os.pathsep.join(filter(None, [folder, others]))
