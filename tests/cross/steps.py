"""Run the programs of one check, and say how each step went."""

import os
import subprocess
import time
from contextlib import contextmanager

from helpers import ROOT

FOLDER = ROOT / "artifacts/cross"

# Several times the longest step, so that a hang ends as a failure.
_MOST_SECONDS = 1800


class Failure(Exception):
    pass


def call(*command, folder=ROOT, **settings):
    """The command's output. All three streams are pipes, since Python under Wine needs that."""
    words = list(map(str, command))
    # Nothing of this interpreter, and no choice of table or kernel, may reach another.
    inherited = {
        key: value
        for key, value in os.environ.items()
        if not key.startswith(("PYTHON", "PYTEST", "POKERDAT"))
    }
    try:
        result = subprocess.run(
            words,
            cwd=folder,
            env=inherited | {key: str(value) for key, value in settings.items()},
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_MOST_SECONDS,
        )
    except FileNotFoundError as error:
        raise Failure(f"{error.filename} is absent: see docs/reference/platforms.md") from None
    except subprocess.TimeoutExpired as error:
        raise Failure(str(error)) from None
    if result.returncode:
        said = result.stdout + result.stderr
        raise Failure(f"{' '.join(words)} ended with status {result.returncode}:\n{said}")
    return result.stdout


class Log:
    """Checks run side by side, so each line names its own."""

    def __init__(self, name):
        self.name = name
        self.failures = []

    @contextmanager
    def step(self, title):
        """A failure is recorded, and the check goes on. The body may add remarks to the list."""
        started, remarks = time.monotonic(), []
        try:
            yield remarks
            verdict = "ok  "
        except Failure as failure:
            self.failures.append(f"{self.name}: {title}")
            remarks.append(str(failure))
            verdict = "FAIL"
        line = f"{verdict} {self.name}: {title}, {time.monotonic() - started:.0f} s"
        print("\n     ".join([line, *remarks]), flush=True)
