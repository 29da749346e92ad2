import io
import sys
import warnings
from typing import NamedTuple

import pytest

from pokerdat_bridge import cli


class Printed(NamedTuple):
    out: str
    err: str
    warnings: list[str]


@pytest.fixture
def deal(capsys, monkeypatch):
    """Run `bridgedeal` in this process, with a script on standard input. Errors are raised."""

    def run(text, *flags):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        capsys.readouterr()
        with warnings.catch_warnings(record=True, action="always") as found:
            cli.app(list(map(str, flags)), standalone_mode=False)
        return Printed(*capsys.readouterr(), [str(warning.message) for warning in found])

    return run
