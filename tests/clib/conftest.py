import shlex
import subprocess

import pytest

from conformance.c_library import Library
from helpers import ROOT, program


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """The library as a user has it: installed, and away from its sources."""
    folder = tmp_path_factory.mktemp("prefix")
    subprocess.run(["make", "-s", "-C", ROOT, "clib-install", f"PREFIX={folder}"], check=True)
    return folder


@pytest.fixture(scope="session")
def library(prefix):
    return Library(prefix / "lib/libpokerdat.so")


@pytest.fixture
def build(prefix, tmp_path, monkeypatch):
    """Compile a program with the flags that pkg-config gives, and with warnings as errors."""
    monkeypatch.setenv("PKG_CONFIG_PATH", str(prefix / "lib/pkgconfig"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(prefix / "lib"))

    def build_program(compiler, *arguments, static=False):
        asked = ["--cflags", "--libs", *["--static"] * static, "pokerdat"]
        flags = shlex.split(subprocess.check_output([program("pkg-config"), *asked], text=True))
        warnings = ["-pedantic-errors", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Werror"]
        command = [program(compiler), "-O2", *warnings, *arguments, *flags, *["-static"] * static]
        subprocess.run([*command, "-o", tmp_path / "program"], check=True)
        return tmp_path / "program"

    return build_program
