"""Compile the C extensions into the wheel. Without a compiler the install goes on without them."""

import compileall
import os
import shutil
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

RUNTIME = Path("runtime/pokerdat")
PACKAGES = [RUNTIME, *sorted(native.parent for native in Path("apps").glob("*/native"))]
# Python's own -fwrapv costs the kernels their simple addressing.
FLAGS = ["-O3", "-g0", "-fvisibility=hidden", "-fno-wrapv", "-fno-plt"]
# A fused multiply-add rounds differently, and a seed must give one result everywhere.
FLAGS += ["-ffp-contract=off"]


class CompileExtension(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            # Installers compile only what they copy, and compiling is most of an import's time.
            for folder in ("runtime", "common", "apps", "tablegen"):
                compileall.compile_dir(folder, quiet=1)
        for package in PACKAGES:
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
                platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
                build_data["force_include"][str(built)] = f"{package.name}/{built.name}"
                build_data.update(pure_python=False, tag=f"cp311-abi3-{platform}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


def compile_extension(package: Path, folder: Path) -> Path:
    extension = Extension(
        "_native",
        sources=sorted(map(str, package.glob("native/*.c"))),
        include_dirs=[str(RUNTIME / "native")],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        libraries=[] if os.name == "nt" else ["m"],
        py_limited_api=True,
        extra_compile_args=[] if os.name == "nt" else FLAGS,
    )
    command = build_ext(Distribution({"ext_modules": [extension]}))
    command.build_lib = command.build_temp = str(folder)
    command.ensure_finalized()
    command.run()
    return Path(command.get_ext_fullpath(extension.name))
