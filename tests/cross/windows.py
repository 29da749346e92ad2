"""conda-forge's Python for Windows, under Wine, with extensions from MinGW.

A program under Wine cannot wait for a Linux compiler, so the extensions are compiled from outside.
"""

import os
import shutil
import subprocess
import sys
import tempfile

from helpers import copy_of_the_source

from . import fetching
from .installs import BUILD, Install, built_wheel, compile_flags
from .steps import Failure, call

COMPILER = "x86_64-w64-mingw32-gcc"

_VERSION = "3.11"
# The newest typer needs a library of Windows that Wine 8 lacks. This is our oldest.
_TYPER = "typer==0.26.*"
# pip judges "on Windows only" by the machine that it runs on.
_WINDOWS_ONLY = ["colorama"]
# Wine is to download no add-ons, to add nothing to the desktop's menus, and to use Python's own
# C library.
_OVERRIDES = "mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b"


def root():
    return fetching.conda("win-64", f"python={_VERSION}")


def install(folder, at_the_end):
    environment = folder / "env"
    # micromamba puts pip where Linux would, in `lib`, which Windows cannot tell from `Lib`.
    shutil.copytree(root(), environment, ignore=shutil.ignore_patterns("lib", "*.pdb"))
    packages = environment / "Lib/site-packages"
    wheels = fetching.wheels(["win_amd64"], _VERSION, _TYPER, *_WINDOWS_ONLY)
    shutil.copytree(wheels, packages, dirs_exist_ok=True)

    source = copy_of_the_source(folder / "source")
    call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", folder=source, CC="absent-cc")
    settings = _start_wine(at_the_end) | {"POKERDAT_TEST_EMULATOR": "wine"}
    installed = Install(["wine", environment / "python.exe"], source, settings)
    installed.add(built_wheel(source, "*-none-any.whl").relative_to(source))

    flags = [*compile_flags([COMPILER]), f"-I{environment / 'include'}"]
    flags += ["-shared", *BUILD.MINGW_LINK_FLAGS]
    for package in BUILD.packages():
        extension = source / package / "_native.pyd"
        inputs = [*BUILD.sources(package), environment / "python3.dll"]
        call(COMPILER, *flags, *inputs, "-o", extension, folder=source)
        shutil.copy(extension, packages / package.name)
    return installed


def _start_wine(at_the_end):
    """Its prefix holds a link to the root folder, so it is kept out of the checkout."""
    if not shutil.which("wineserver"):
        raise Failure("Wine is absent: see docs/reference/platforms.md")
    prefix = at_the_end.enter_context(tempfile.TemporaryDirectory())
    settings = {"WINEPREFIX": prefix, "WINEDEBUG": "-all", "WINEDLLOVERRIDES": _OVERRIDES}
    # With no screen, no dialog can wait for a click.
    settings |= {"DISPLAY": "", "LC_ALL": "C.UTF-8"}

    def control(*command):
        # These leave processes behind, which would hold a pipe open.
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        return subprocess.run(command, env=os.environ | settings, timeout=600, **streams).returncode

    # A server belongs to one prefix, so this ends only what was started here.
    at_the_end.callback(control, "wineserver", "--wait")
    at_the_end.callback(control, "wineserver", "--kill")
    # Wine 8 has the pipes of Windows 10, but calls itself 7. Then Python's process pools hang.
    for command in ("wineserver --persistent", "wine wineboot --init", "wine winecfg -v win10"):
        if status := control(*command.split()):
            raise Failure(f"{command} ended with status {status}")
    return settings
