"""One unpacked copy of a large section, which all the processes of a machine map."""

import hashlib
import mmap
import os
import stat
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pokerdat
from pokerdat import tablefile

# Under this, a copy for each process costs less than a file.
_WORTH_SHARING = 1 << 20
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def shared_section(table: pokerdat.Table, name: str) -> NDArray[Any]:
    """Every process checks the copy against the table's own hash before it uses it."""
    section = table.description.sections.get(name)
    if section is None or section.raw_bytes < _WORTH_SHARING:
        return table.section(name)
    path = Path(pokerdat.cache_folder(), f"{table.info.name}-{section.sha256}.raw")
    try:
        mapped = _map(path, section.sha256) or _unpack_once(table, name, path)
    except OSError as error:
        _warn(f"{path}: cannot cache it ({error.strerror}), so this process unpacks its own copy.")
        return table.section(name)
    return np.frombuffer(mapped, section.type_code).reshape(section.shape)


def _map(path: Path, sha256: str) -> mmap.mmap | None:
    """Make the file read-only, and map it. None if it is absent or damaged."""
    if not path.is_file() or not path.stat().st_size:
        return None
    # Before the hash, so that no new writer can come between the check and the use.
    if (mode := stat.S_IMODE(path.stat().st_mode)) & _WRITABLE:
        with suppress(OSError):  # It is another user's, or on a read-only disk.
            path.chmod(mode & ~_WRITABLE)
    with path.open("rb") as file:
        # Hashing the map would make all of it resident in this process.
        if hashlib.file_digest(file, "sha256").hexdigest() != sha256:
            return None
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _unpack_once(table: pokerdat.Table, name: str, path: Path) -> mmap.mmap:
    from filelock import FileLock  # It imports asyncio, and only a first unpacking needs it.

    sha256 = table.description.sections[name].sha256
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")):
        if mapped := _map(path, sha256):
            return mapped
        if path.exists():
            _warn(f"{path} is damaged, so it is unpacked again.")
            if sys.platform == "win32":
                path.chmod(stat.S_IWRITE)  # A read-only file cannot be replaced there.
        # A new file, not new content: other processes may have the old one mapped.
        partial = path.with_name(f".{path.name}.{os.urandom(8).hex()}.partial")
        try:
            with partial.open("wb") as file:
                file.writelines(tablefile.pieces(table, name))
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    if not (mapped := _map(path, sha256)):
        raise OSError(0, "it does not read back as it was written")
    return mapped


def _warn(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=4)
