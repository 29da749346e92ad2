"""The fixed work that our workloads are timed against."""

import ctypes
import functools
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

COMPILER = shlex.split(os.environ.get("CC", "cc"))


@functools.cache
def reference_library(kernel):
    """reference.c, built for the same instructions as that kernel."""
    flags = ["-O3", "-shared", "-fPIC", *(["-mavx2"] if kernel == "avx2" else [])]
    with tempfile.TemporaryDirectory() as folder:
        built = f"{folder}/reference.so"
        source = Path(__file__).with_name("reference.c")
        subprocess.run([*COMPILER, *flags, source, "-o", built], check=True)
        return ctypes.CDLL(built)
