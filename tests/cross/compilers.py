"""Compile all the C with other compilers and for other machines, with every warning an error."""

import re
import shlex
import shutil
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from helpers import ROOT

from . import aarch64, fetching, free_threaded, windows
from .installs import BUILD, compile_flags
from .steps import Failure, call

_LIBRARY = Path("runtime/c")
_AS_MSVC = Path(__file__).with_name("as_msvc.h")
# Its keywords and pragmas are no faults there.
_MICROSOFTS_OWN = ("-fms-extensions", "-Wno-language-extension-token", "-Wno-unknown-pragmas")


class Compiler(NamedTuple):
    command: list
    headers: Callable[[], list]
    """The flags that find the headers of its platform's Python."""
    flags: tuple = ()
    is_free_threaded: bool = False


def _own_headers():
    return ["-isystem", sysconfig.get_path("include")]


def _debian_headers(root):
    (python,) = root.glob("usr/include/python3*")
    return ["-isystem", python, "-idirafter", root / "usr/include"]


def _i386_headers():
    return _debian_headers(fetching.debian("i386", "libpython3-dev"))


def _arm_headers():
    return _debian_headers(aarch64.root())


def _windows_headers():
    return ["-isystem", windows.root() / "include"]


def _free_threaded_headers():
    (python,) = free_threaded.root().glob("include/python3*t")
    return ["-isystem", python]


# Some of gcc's warnings come only with its optimiser. None of clang's do, so that time is saved.
COMPILERS = {
    "gcc": Compiler(["gcc"], _own_headers),
    "clang": Compiler(["clang"], _own_headers, ("-O0",)),
    "clang, free-threaded": Compiler(["clang"], _free_threaded_headers, ("-fsyntax-only",), True),
    "gcc for i686": Compiler(["i686-linux-gnu-gcc"], _i386_headers),
    "gcc for aarch64": Compiler(["aarch64-linux-gnu-gcc"], _arm_headers),
    "clang for aarch64": Compiler(["clang", "--target=aarch64-linux-gnu"], _arm_headers, ("-O0",)),
    "MinGW": Compiler([windows.COMPILER], _windows_headers),
    "clang in the place of MSVC": Compiler(
        ["clang", "--target=x86_64-w64-mingw32"],
        _windows_headers,
        ("-fsyntax-only", *_MICROSOFTS_OWN, "-include", _AS_MSVC),
    ),
}


def strict_flags():
    """The Makefile's warnings, and ISO C alone. MSVC has no arrays of variable length."""
    makefile = (ROOT / "Makefile").read_text(encoding="utf-8")
    warnings = shlex.split(re.search(r"^C_WARNINGS := (.*)", makefile, re.MULTILINE)[1])
    return [*warnings, "-std=c11", "-pedantic-errors", "-Wvla", "-Werror"]


def all_sources():
    extensions = [source for package in BUILD.packages() for source in BUILD.sources(package)]
    return [*extensions, *sorted(_LIBRARY.glob("*.c"))]


def _library_headers(folder):
    """zstd's are the same for every machine, but lie among this one's own."""
    for header in Path("/usr/include").glob("zstd*.h"):
        shutil.copy(header, folder)
    lock = ROOT / "runtime/pokerdat/data/tables.lock"
    (folder / "pins.inc").write_text(call("awk", "-f", ROOT / _LIBRARY / "pins.awk", lock))
    return ["-isystem", folder]


def compile_each(compiler, sources, folder):
    """Every file is tried, so that one run shows all that is wrong."""
    flags = [*strict_flags(), *compile_flags(compiler.command, compiler.is_free_threaded)]
    flags += [*compiler.headers(), *_library_headers(folder), *compiler.flags]
    complaints = []
    for source in sources:
        forbidden = _forbidden_builtins(source, folder) if _AS_MSVC in flags else []
        try:
            call(*compiler.command, *flags, *forbidden, "-c", source, "-o", folder / "last.o")
        except Failure as failure:
            complaints.append(str(failure))
    if complaints:
        raise Failure("\n".join(complaints))


def _forbidden_builtins(source, folder):
    """clang knows GNU's built-in functions whatever it is told, so each one in use is poisoned."""
    headers = [path for place in (source.parent, *BUILD.INCLUDE_FOLDERS) for path in _in(place)]
    text = "".join((ROOT / path).read_text(encoding="utf-8") for path in (source, *headers))
    names = sorted(set(re.findall(r"\b__(?:builtin|atomic|sync)_\w+", text)))
    (folder / "builtins.h").write_text("".join(f"#pragma GCC poison {name}\n" for name in names))
    return ["-include", folder / "builtins.h"]


def _in(folder):
    return (ROOT / folder).rglob("*.h")
