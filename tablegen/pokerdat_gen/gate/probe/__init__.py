"""Runs inside pytest, and measures each benchmark as the gate tells it to.

It is loaded apart from pokerdat_gen and uses only pokerdat's first public names, so that it can
measure any earlier release.
"""

import os
import sys
import tempfile
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

from .channel import Channel


def main() -> None:
    channel = Channel()
    orders = channel.receive()
    if orders["code"]:
        tests = {
            Path(os.path.relpath(path)).parts[0] for path in orders["tests"] if path != os.getcwd()
        }
        sys.path.insert(0, orders["code"])
        sys.meta_path.insert(0, _OlderCode(orders["code"], {"conftest", *tests}))

    import pytest

    from .plugin import Probe

    options = ["-q", "-p", "no:cacheprovider", "--benchmark-enable", "--benchmark-only"]
    options += ["--benchmark-quiet", "--rootdir", os.getcwd()]
    # A project's own options might spread the tests over processes.
    options += ["-n", "0"] if find_spec("xdist") else []
    with tempfile.TemporaryDirectory() as empty:
        sys.exit(pytest.main([*options, *(orders["tests"] or [empty])], [Probe(channel, orders)]))


class _OlderCode:
    """Finds a folder's packages first, even after pytest has put the project ahead on the path."""

    def __init__(self, folder: str, of_the_tests: set[str]) -> None:
        self._folder, self._of_the_tests = folder, of_the_tests

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if path is not None or name in self._of_the_tests:
            return None
        spec = PathFinder.find_spec(name, [self._folder])
        return spec if spec and spec.origin else None
