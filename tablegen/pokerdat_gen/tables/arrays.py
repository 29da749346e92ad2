"""A table of a user's own arrays."""

from collections.abc import Callable, Iterator, Mapping
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat import Table, tablefile
from pokerdat.arrays import has_masked
from pokerdat_gen.content import Content, raw_bytes
from pokerdat_gen.definition import Definition
from pokerdat_gen.errors import FLOATS_MAY_DIFFER, NAME_RULE, BuildError
from pokerdat_gen.job import Job
from pokerdat_gen.rules.arrays import Arrays
from pokerdat_gen.verify import wrong_table

# So many lines fit the limit on a file's header.
MAX_ARRAYS = 4096

Sections = dict[str, NDArray[Any]]


def make(job: Job) -> Content:
    assert job.definition is not None
    table = job.definition.get("TABLE", Arrays)
    job.progress("computing the arrays", 0)
    given = _call(job.definition, "build", table.build)
    try:
        sections = _sections(given)
    except ValueError as error:
        raise BuildError(f"{job.definition.path}: {error}.") from None
    if table.check is not None:
        _run_check(job.definition, table.check, sections)
    has_only_integers = all(array.dtype.kind in "iu" for array in sections.values())
    version = job.recipe.version or table.version
    return Content("arrays", job.name, version, {}, sections, 1 if has_only_integers else 4)


def check(job: Job, table: Table, exhaustive: bool) -> Iterator[str]:
    """A function gives all its arrays at once, so every check is exhaustive."""
    assert job.definition is not None
    fresh, path = make(job), job.definition.path
    if fresh.digest() != table.info.digest:
        cause = f"it is not what {path} now gives, which must not depend on chance or the time"
        if any(array.dtype.kind == "f" for array in fresh.sections.values()):
            cause += f". {FLOATS_MAY_DIFFER}"
        raise wrong_table(table.origin, cause)
    yield f"arrays: all {len(fresh.sections):,} agree with a fresh build by {path}"
    if job.definition.get("TABLE", Arrays).check is not None:
        yield f"check: the one in {path} passes"


def _call(definition: Definition, field: str, function: Callable[..., Any], *arguments: Any) -> Any:
    if not callable(function):
        kind = type(function).__name__
        raise BuildError(f"{definition.path}: {field} must be a function, not this {kind}.")
    try:
        return function(*arguments)
    except (Exception, SystemExit) as error:
        cause = definition.failure(error)
        raise BuildError(f"{definition.path}: {field} failed: {cause}") from None


def _run_check(definition: Definition, function: Callable[..., Any], sections: Sections) -> None:
    result = _call(definition, "check", function, dict(sections))
    if result is None:
        return
    if not isinstance(result, (bool, np.bool_, np.ndarray)) or np.asarray(result).dtype != bool:
        cause = f"check must return True, False or nothing, not {result!r:.200}"
        raise BuildError(f"{definition.path}: {cause}.")
    if not np.all(result):
        raise BuildError(f"{definition.path}: check failed: it returned False.")


def _sections(given: object) -> Sections:
    """By name, so that their order in the dictionary does not change the digest."""
    if not isinstance(given, Mapping):
        found = type(given).__name__
        raise ValueError(f'build must return a dict such as {{"ev": array}}, not this {found}')
    if not 1 <= len(given) <= MAX_ARRAYS:
        raise ValueError(f"build must return 1 to {MAX_ARRAYS:,} arrays, not {len(given):,}")
    for name in given:
        if not (isinstance(name, str) and tablefile.is_name(name)):
            raise ValueError(f"the array name {name!r:.200} must be {NAME_RULE}")
    return {name: _section(name, given[name]) for name in sorted(given)}


def _section(name: str, given: Any) -> NDArray[Any]:
    """The array as a reader will get it: read-only, row by row and little-endian."""
    try:
        array = np.asarray(given)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} is not an array: {str(error).rstrip('.')}") from None
    if array.dtype.kind == "f" and isinstance(given, (list, tuple)):
        items = np.array(given, dtype=object).flat
        if any(isinstance(item, Integral) and abs(int(item)) > 2**53 for item in items):
            raise ValueError(f"NumPy would round the integers in {name}. Give it a dtype")
    if has_masked(given, array.ndim):
        raise ValueError(f"array {name} has masked items. Fill them with numbers")
    if array.dtype.kind not in "biu" and array.dtype.char not in "fd":
        types = "integers, float32, float64 or booleans"
        raise ValueError(f"array {name} has the dtype {array.dtype}, and a table holds {types}")
    if not array.ndim:
        raise ValueError(f"array {name} is a single number. Give it a dimension, as in [number]")
    if not array.size or array.ndim > tablefile.MAX_DIMENSIONS:
        limits = f"1 to {tablefile.MAX_DIMENSIONS} dimensions and at least one item"
        raise ValueError(f"array {name} has the shape {array.shape}, and must have {limits}")
    if array.nbytes > tablefile.MAX_SECTION_BYTES:
        raise ValueError(f"array {name} takes {array.nbytes:,} bytes, past the limit of 4 GiB")
    stored = raw_bytes(array).view(array.dtype.newbyteorder("<")).reshape(array.shape)
    stored.flags.writeable = False
    return stored
