"""Load each table once."""

import functools
import os
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from numpy.typing import NDArray

import pokerdat

_Arguments = ParamSpec("_Arguments")
_Loaded = TypeVar("_Loaded")


def kept(load: Callable[_Arguments, _Loaded]) -> Callable[_Arguments, _Loaded]:
    """Keep what was loaded for as long as the settings that chose it stay the same."""
    loaded: dict[object, _Loaded] = {}

    @functools.wraps(load)
    def load_once(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Loaded:
        key = args, *kwargs.items(), os.getenv("POKERDAT_PATH"), os.getenv("POKERDAT_KERNEL")
        if key not in loaded:
            loaded[key] = load(*args, **kwargs)
        return loaded[key]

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
