"""Compile the C extensions into the wheel. Without a compiler the install goes on without them.

It serves the full project and the runtime alone. `make cross` takes its sources and flags from it.
"""

import compileall
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError, CompileError

# Paths are from the folder of the pyproject.toml, where every build runs.
_HERE = Path() if Path("core/pokerdat.h").exists() else Path("runtime")
RUNTIME = _HERE / "pokerdat"
CORE = _HERE / "core"
INCLUDE_FOLDERS = [RUNTIME / "native", CORE]

# Such a Python has no stable ABI, so each version of it needs a wheel of its own.
IS_FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))

# From Visual Studio 2022 on, /fp:precise fuses no multiply and add.
MSVC_FLAGS = ["/std:c11", "/O2", "/fp:precise", "/utf-8"]
# Otherwise an extension needs a DLL that only MinGW's own users have.
MINGW_LINK_FLAGS = ["-static-libgcc"]


class CompileExtension(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            # Installers compile only what they copy, and compiling is most of an import's time.
            for folder in (RUNTIME, Path("apps"), Path("tablegen")):
                if folder.is_dir():
                    compileall.compile_dir(folder, quiet=1)
        for package in packages():
            try:
                built = compile_extension(package, Path(self._scratch.name, package.name))
            except (BaseError, CCompilerError) as error:
                if os.environ.get("POKERDAT_REQUIRE_EXTENSION"):
                    raise
                self.app.display_warning(f"{package.name} will have no C extension: {error}")
                continue
            if version == "editable":
                # A new file, not new content: a running process may have the old one mapped.
                (package / built.name).unlink(missing_ok=True)
                shutil.copy(built, package)
            else:
                build_data["force_include"][str(built)] = f"{package.name}/{built.name}"
                build_data.update(pure_python=False, tag=wheel_tag())

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


def packages() -> list[Path]:
    """Those that have an extension."""
    return [RUNTIME, *sorted(native.parent for native in Path("apps").glob("*/native"))]


def sources(package: Path) -> list[Path]:
    """Its own, and its part of the core."""
    of_odds = {*CORE.glob("index/*.c"), *CORE.glob("equity/*.c")}
    parts = {
        "pokerdat": set(CORE.rglob("*.c")) - of_odds,
        "pokerdat_odds": {*of_odds, *CORE.glob("text.c")},
    }
    return sorted([*package.glob("native/**/*.c"), *parts.get(package.name, ())])


def python_macros(is_free_threaded: bool) -> dict[str, str]:
    # On Windows, Python's headers do not say by themselves that it has no GIL.
    return {"Py_GIL_DISABLED": "1"} if is_free_threaded else {"Py_LIMITED_API": "0x030B0000"}


def gnu_flags(compiler: Sequence[str]) -> list[str]:
    """For gcc or clang. The compiler is asked for its target, which may not be this machine."""
    defined = _predefined_macros(compiler)
    # Python's own -fwrapv costs the kernels their simple addressing.
    flags = ["-std=c11", "-O3", "-g0", "-fno-wrapv"]
    # A fused multiply-add rounds differently, and a seed must give one result everywhere.
    flags.append("-ffp-contract=off")
    if "__i386__" in defined:
        # So does the x87, whose registers are wider than a double.
        flags += ["-msse2", "-mfpmath=sse"]
    if "_WIN32" not in defined:
        flags.append("-fvisibility=hidden")
    if "__ELF__" in defined:
        flags.append("-fno-plt")
    if "__MINGW64__" in defined:
        # Python's headers learn the width of a pointer only from Microsoft's compiler.
        flags.append("-DMS_WIN64=")
        if "__clang__" not in defined:
            # There gcc spills 32-byte vectors with aligned moves, to a stack aligned to 16.
            flags.append("-Wa,-muse-unaligned-vector-move")
    return flags


def _predefined_macros(compiler: Sequence[str]) -> set[str]:
    command = [*compiler, "-dM", "-E", "-x", "c", "-"]
    try:
        listing = subprocess.run(command, input=b"", stdout=subprocess.PIPE, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise CompileError(f"cannot run {compiler[0]}: {error}") from None
    return set(re.findall(r"#define (\w+)", listing.decode(errors="replace")))


class _BuildForTheCompiler(build_ext):
    """Which compiler is used is known only once the command runs."""

    def build_extension(self, ext: Extension) -> None:
        compiler: Any = self.compiler
        is_msvc = compiler.compiler_type == "msvc"
        ext.extra_compile_args = MSVC_FLAGS if is_msvc else gnu_flags(compiler.compiler_so)
        ext.extra_link_args = MINGW_LINK_FLAGS if compiler.compiler_type == "mingw32" else []
        super().build_extension(ext)

    def get_libraries(self, ext: Any) -> list[str]:
        libraries: list[str] = super().get_libraries(ext)
        if sys.platform != "win32":
            return [*libraries, "m"]
        if IS_FREE_THREADED:
            return [re.sub(r"^python\d+$", r"\g<0>t", name) for name in libraries]
        # MinGW would be given python311.dll, and the wheel would load in no other version.
        return [re.sub(r"^python\d+$", "python3", name) for name in libraries]


def compile_extension(package: Path, folder: Path) -> Path:
    extension = Extension(
        "_native",
        sources=list(map(str, sources(package))),
        include_dirs=list(map(str, INCLUDE_FOLDERS)),
        define_macros=list(python_macros(IS_FREE_THREADED).items()),
        py_limited_api=not IS_FREE_THREADED,
    )
    command = _BuildForTheCompiler(Distribution({"ext_modules": [extension]}))
    command.build_lib = command.build_temp = str(folder)
    if sys.platform == "win32" and re.search(r"gcc|clang(?!-cl)", os.environ.get("CC", "")):
        # Otherwise setuptools ignores CC there, and looks only for Microsoft's compiler.
        command.compiler = "mingw32"
    command.ensure_finalized()
    command.run()
    return Path(command.get_ext_fullpath(extension.name))


def wheel_tag() -> str:
    platform = platform_tag(sysconfig.get_platform(), sys.maxsize < 2**32, os.environ)
    if not IS_FREE_THREADED:
        return f"cp311-abi3-{platform}"
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    return f"{python}-{python}{getattr(sys, 'abiflags', 't')}-{platform}"


def platform_tag(platform: str, is_32_bit: bool, environment: Mapping[str, str]) -> str:
    """What pip calls the platform that sysconfig has named."""
    if platform.startswith("macosx-"):
        return _macos_tag(platform, environment)
    if is_32_bit:
        # Linux names the kernel's machine, which may be wider than this Python.
        narrower = {"linux-x86_64": "linux-i686", "linux-aarch64": "linux-armv7l"}
        platform = narrower.get(platform, platform)
    return re.sub(r"[-.]", "_", platform)


def _macos_tag(platform: str, environment: Mapping[str, str]) -> str:
    """The compiler obeys two variables, and otherwise builds for what Python was built for."""
    _, release, machine = platform.split("-")
    release = environment.get("MACOSX_DEPLOYMENT_TARGET") or release
    if machines := set(re.findall(r"-arch\s+(\S+)", environment.get("ARCHFLAGS", ""))):
        machine = "universal2" if machines == {"arm64", "x86_64"} else min(machines)
    major, minor = map(int, f"{release}.0".split(".")[:2])
    if machine == "arm64":
        major = max(major, 11)
    # From macOS 11 on, pip accepts no minor version but 0.
    return f"macosx_{major}_{minor if major < 11 else 0}_{machine}"
