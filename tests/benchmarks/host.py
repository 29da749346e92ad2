"""The machine that is measured on."""

import ctypes
import functools
import os
import platform
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

import numpy as np

COMPILER = shlex.split(os.environ.get("CC", "cc"))


def _cpu_field(name):
    cpuinfo = Path("/proc/cpuinfo")
    found = cpuinfo.exists() and re.search(rf"^{name}\s*: (.*)", cpuinfo.read_text(), re.MULTILINE)
    return found[1] if found else ""


def best_kernel():
    """Asked of the system, not of our extension, which might have been built without AVX2."""
    return "avx2" if "avx2" in _cpu_field("flags").split() else "portable"


def processor():
    name = _cpu_field("model name") or platform.machine()
    return f"{name}, family {_cpu_field('cpu family')}, model {_cpu_field('model')}"


def toolchain():
    compiler = subprocess.check_output([*COMPILER, "--version"], text=True).splitlines()[0]
    return f"Python {platform.python_version()}, NumPy {np.__version__}, {compiler}"


@functools.cache
def reference_library(kernel):
    """reference.c, built for the same instructions as that kernel."""
    flags = ["-O3", "-shared", "-fPIC", *(["-mavx2"] if kernel == "avx2" else [])]
    with tempfile.TemporaryDirectory() as folder:
        built = f"{folder}/reference.so"
        source = Path(__file__).with_name("reference.c")
        subprocess.run([*COMPILER, *flags, source, "-o", built], check=True)
        return ctypes.CDLL(built)
