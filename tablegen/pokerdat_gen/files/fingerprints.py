"""Tell by content whether files and code have changed."""

import hashlib
import os
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec

_SOURCE = (".py",)
_COMPILED = (".so", ".pyd")
_ALWAYS_USED = ("pokerdat", "pokerdat_gen")


def sha256(data: bytes | str) -> str:
    return hashlib.sha256(data.encode() if isinstance(data, str) else data).hexdigest()


def of_file(path: str | os.PathLike[str]) -> str | None:
    """None if there is no such file."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def of_code(apps: Iterable[str], *, compiled: bool = True) -> str:
    """Of the generator, the runtime and these apps. Their C compiles differently by machine."""
    suffixes = _SOURCE + _COMPILED if compiled else _SOURCE
    return sha256(" ".join(_of_package(name, suffixes) for name in (*_ALWAYS_USED, *apps)))


@cache
def _of_package(name: str, suffixes: tuple[str, ...]) -> str:
    spec, checksum = find_spec(name), hashlib.sha256()
    for top in (spec and spec.submodule_search_locations) or ():
        for folder, subfolders, names in os.walk(top):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
            for file_name in sorted(name for name in names if name.endswith(suffixes)):
                with open(os.path.join(folder, file_name), "rb", buffering=0) as file:
                    content = file.read()
                # Git on Windows changes line ends, and Python reads both kinds alike.
                is_source = file_name.endswith(_SOURCE)
                checksum.update(content.replace(b"\r\n", b"\n") if is_source else content)
    return checksum.hexdigest()
