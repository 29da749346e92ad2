"""Read a table from a path, an open file, a resource or bytes, whichever table it is."""

import io
import os
import stat
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias, Union

from .errors import table_fault
from .format import FRAME_MAGIC, MAX_FILE_BYTES, Table, read_table

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

Readable: TypeAlias = Union[str, os.PathLike[str], BinaryIO, "Traversable"]
Data: TypeAlias = bytes | bytearray | memoryview

_LONGEST_PATH = 4096
_CHUNK_BYTES = 1 << 20


def read_any(path: Readable, source: str = "file") -> Table:
    """From a path, an open binary file or a resource."""
    given: Any = path
    if _is_content(given):
        way_out = "Pass a table's bytes as data=, and not as the path"
        raise table_fault("the path", "it is the content of a file", way_out)
    if isinstance(given, (str, bytes, os.PathLike)):
        return read_file(given, source)
    if hasattr(given, "read"):
        name = getattr(given, "name", None)
        return _read_stream(given, name if isinstance(name, str) else "the given file", source)
    if hasattr(given, "open"):
        try:
            with given.open("rb") as file:
                return _read_stream(file, str(given), source)
        except (OSError, KeyError) as error:
            cause = f"it cannot be read ({type(error).__name__})"
            raise table_fault(str(given), cause, "Check that it is packaged") from None
    raise TypeError(f"give a path, a binary file or a resource, not {type(given).__name__}")


def read_data(data: Data, origin: str = "the given data", source: str = "data") -> Table:
    """The table has a copy of its own, so the caller may go on to change the bytes."""
    try:
        content = data if isinstance(data, bytes) else memoryview(data).tobytes()
    except TypeError:
        raise TypeError(f"data must be bytes-like, not {type(data).__name__}") from None
    return read_table(io.BytesIO(content), origin, source)


def read_file(
    path: str | bytes | os.PathLike[str],
    source: str = "file",
    reader: Callable[[BinaryIO, str, str], Table] = read_table,
) -> Table:
    origin = os.fsdecode(path)
    try:
        # Opening a pipe or a device could wait for ever.
        if not stat.S_ISREG(os.stat(origin).st_mode):
            raise table_fault(origin, "it is not a regular file", "Give the path of a .dat file")
        with open(origin, "rb") as file:
            return reader(file, origin, source)
    except FileNotFoundError:
        way_out = "Check the path, or build it with `tablegen build`"
        raise table_fault(origin, "the file is missing", way_out) from None
    except (OSError, ValueError) as error:
        cause = f"it cannot be read ({getattr(error, 'strerror', error)})"
        raise table_fault(origin, cause, "Check the path and its permissions") from None


def _is_content(given: object) -> bool:
    """Bytes may name a file, but no name is that long or holds a zero."""
    if isinstance(given, bytes):
        return len(given) > _LONGEST_PATH or b"\0" in given
    return isinstance(given, (bytearray, memoryview))


def _read_stream(file: BinaryIO, origin: str, source: str) -> Table:
    """From where the file stands to its end. It need not be seekable, and is left open."""
    if isinstance(file, io.TextIOBase):
        raise table_fault(origin, "it is open as text", "Open it with the mode 'rb'")
    copy, start = io.BytesIO(), b""
    try:
        # Stop as soon as it is plain that this is not a table, or one past the limit.
        while FRAME_MAGIC.startswith(start) and copy.tell() <= MAX_FILE_BYTES:
            if not (chunk := file.read(_CHUNK_BYTES)):
                break
            start += chunk[: len(FRAME_MAGIC) - len(start)]
            copy.write(chunk)
    except (OSError, ValueError) as error:
        cause = f"it cannot be read ({error})"
        raise table_fault(origin, cause, "Give a file that is open for reading") from None
    return read_table(copy, origin, source)
