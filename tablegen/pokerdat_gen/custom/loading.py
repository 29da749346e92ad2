"""Run a user's Python file, and turn whatever goes wrong in it into a clear error."""

import operator
import sys
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from pokerdat import format_cards
from pokerdat.description import is_name
from pokerdat_gen.errors import BuildError
from pokerdat_gen.rules import Rules

Defined = TypeVar("Defined")


def read_source(path: Path) -> bytes:
    if not path.is_file():
        raise BuildError(f"{path}: there is no such file.")
    return path.read_bytes()


def run_definition(path: Path, source: bytes, variable: str, kind: type[Defined]) -> Defined:
    """As when Python runs a script, the file can import its neighbours."""
    sys.path.insert(0, str(path.resolve().parent))
    # Dataclasses look their module up by its name.
    module = sys.modules["pokerdat_definition"] = ModuleType("pokerdat_definition")
    module.__file__ = str(path)
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise BuildError(f"{path}: {failure(error, path)}") from None
    defined = vars(module).get(variable)
    if not isinstance(defined, kind):
        raise BuildError(f"{path}: it must set {variable} = pokerdat_gen.{kind.__name__}(...).")
    name, version = vars(defined)["name"], vars(defined)["version"]
    if not (isinstance(name, str) and is_name(name)):
        raise BuildError(f"{path}: the name {name!r} must be up to 64 of a-z, 0-9, '.', '-', '_'.")
    if not (type(version) is int and 0 < version < 2**32):
        raise BuildError(f"{path}: the version must be a whole number from 1, not {version!r}.")
    return defined


def failure(error: BaseException, path: Path) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    if isinstance(error, SyntaxError | ValueError) and "null bytes" in str(error):
        return "it is not UTF-8 text; save it as UTF-8"
    return f"{f'line {lines[-1]}: ' if lines else ''}{type(error).__name__}: {error}"


def load_rules(path: Path) -> Rules[Any]:
    """The file's RULES, whose functions now say on which hand or value they failed."""
    rules: Rules[Any] = run_definition(path, read_source(path), "RULES", Rules)

    def guarded(name: str, show: Callable[[Any], str], check: Callable[[Any], Any]) -> Any:
        function = getattr(rules, name)

        def call(argument: Any) -> Any:
            try:
                return check(function(argument))
            except Exception as error:
                cause = failure(error, path)
                raise BuildError(f"{path}: {name} failed on {show(argument)}: {cause}") from None

        return None if function is None and name not in ("value", "category") else call

    value = guarded("value", format_cards, _frozen)
    return replace(
        rules,
        # A tuple, so that the function cannot change the hand.
        value=lambda cards: value(tuple(cards)),
        category=guarded("category", repr, _one_line),
        describe=guarded("describe", repr, _one_line),
        playing_ranks=guarded("playing_ranks", repr, _ranks),
    )


def _frozen(value: Any) -> Any:
    """Lists sort as tuples do, but cannot be looked up."""
    try:
        hash(value)
    except TypeError:
        if not isinstance(value, (list, tuple)):
            raise
        items: Sequence[Any] = list(map(_frozen, value))
        return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
    return value


def _ranks(ranks: Any) -> list[int]:
    listed = list(map(operator.index, ranks))
    if not all(0 <= rank <= 12 for rank in listed):
        raise ValueError(f"ranks run from 0 to 12, unlike {listed}")
    return listed


def _one_line(words: Any) -> str:
    if not (isinstance(words, str) and words.strip() and words.isprintable() and len(words) <= 200):
        raise ValueError(f"it must give one line of up to 200 characters, not {words!r}")
    return words
