"""Load each table once."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import pokerdat
from pokerdat_io.endings import MissingPart

if TYPE_CHECKING:
    from numpy.typing import NDArray

BLOCKED = 2**15 - 1
"""The score of a hand that shares a card with the board. A table's own scores are under it."""

_Arguments = ParamSpec("_Arguments")
_Loaded = TypeVar("_Loaded")


def cached(load: Callable[_Arguments, _Loaded]) -> Callable[_Arguments, _Loaded]:
    """Cache the result for as long as the settings that chose it stay the same."""
    loaded: dict[object, _Loaded] = {}

    @functools.wraps(load)
    def load_once(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Loaded:
        key = args, *kwargs.items(), os.getenv("POKERDAT_PATH"), os.getenv("POKERDAT_KERNEL")
        if key in loaded:
            return loaded[key]
        # Two threads may both load it. Both get the result of the first to finish.
        return loaded.setdefault(key, load(*args, **kwargs))

    return load_once


def section_of(
    table: pokerdat.Table, name: str, shape: tuple[int, ...], largest: int
) -> NDArray[Any]:
    """A section that must have this shape, and items from 0 to `largest`."""
    section = table.section(name)
    if section.shape != shape or section.dtype.kind != "u" or section.max() > largest:
        raise pokerdat.TableError(
            f"{table.origin}: section {name} is malformed. Rebuild it with `tablegen build`."
        )
    return section


def require_capsule(capsule: object) -> object:
    """An evaluator's capsule, which the python kernel does not have."""
    if capsule is None:
        raise MissingPart(
            "this needs the C extension: unset POKERDAT_KERNEL=python, or reinstall pokerdat "
            "with a C compiler"
        )
    return capsule


def require_capsules(
    evaluators: Sequence[pokerdat.Evaluator | pokerdat.Omaha],
) -> tuple[object, object | None]:
    """Those of a game's high half and, if it has one, of its low half."""
    high, *lows = (require_capsule(evaluator.capsule) for evaluator in evaluators)
    return high, lows[0] if lows else None
