"""Compile a table's static C, and call it."""

import ctypes
import subprocess

import numpy as np

from helpers import program
from pokerdat_gen.export.static import c_files, write_c_files

STRICT = ["-pedantic-errors", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]
C99 = ["-std=c99", *STRICT]


def compile_in(folder, compiler, *arguments):
    result = subprocess.run(
        [program(compiler), *map(str, arguments)], cwd=folder, capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (0, ""), result.stderr


def export(table, folder, prefix="table", **options):
    """Return the source."""
    return write_c_files(c_files(table, prefix, **options), folder)[1]


class Exported:
    """It is linked with no library at all, so it can call none."""

    def __init__(self, table, folder, **options):
        source = export(table, folder, **options)
        alone = ["-ffreestanding", "-fno-stack-protector", "-nostdlib", "-shared", "-fPIC"]
        compile_in(folder, "gcc", *C99, "-O2", *alone, "-Wl,-z,defs", source, "-o", "table.so")
        self._library = ctypes.CDLL(str(folder / "table.so"))

    def call(self, name, result_type, *arguments):
        function = getattr(self._library, f"table_{name}")
        function.restype = result_type
        return function(*arguments)

    def look_up(self, name, *parts):
        arguments = [argument for part in parts for argument in (bytes(part), len(part))]
        return self.call(name, ctypes.c_int32, *arguments)

    def score(self, *parts):
        return self.look_up("score", *parts)

    def text(self, name, score):
        address = self.call(name, ctypes.c_void_p, score)
        length = self.call("text_length", ctypes.c_size_t, ctypes.c_void_p(address))
        if address is None:
            assert length == 0
            return None
        text = ctypes.string_at(address, length + 1)
        assert text[-1] == 0
        return text[:-1].decode()

    def row(self, index, dtype, columns):
        address = self.call("row", ctypes.c_void_p, index)
        if address is None:
            return None
        return np.frombuffer(ctypes.string_at(address, dtype.itemsize * columns), dtype).tolist()
