"""What pokerdat-runtime must be able to do. The argument is the folder of conformance cases."""

import importlib.metadata
import sys
from pathlib import Path

from checking import check_all, open_in_python

import pokerdat

installed = {found.name for found in importlib.metadata.distributions()} - {"pip", "setuptools"}
assert installed == {"pokerdat-runtime", "zstandard"}, installed
assert Path(pokerdat.__file__).is_relative_to(sys.prefix)
assert importlib.metadata.version("pokerdat-runtime") == pokerdat.__version__
assert "pokerdat_open" in Path(pokerdat.get_include(), "pokerdat.h").read_text(encoding="utf-8")
kernel = pokerdat.load().info.kernel
assert kernel != "python"

kinds = "evaluator", "omaha", "machine", "arrays"
checked = check_all(open_in_python, Path(sys.argv[1]), kinds)
files = importlib.metadata.files("pokerdat-runtime")
megabytes = sum(file.locate().stat().st_size for file in files) / 1e6
print(f"{megabytes:.1f} MB, {kernel} kernel, {checked} conformance files")
