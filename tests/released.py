"""Run the code of the released commit, without its C, as its users still do."""

import os
import subprocess
import sys
import tarfile

import pytest

from helpers import ROOT

COMMIT = "cf88ebe"


class Released:
    def __init__(self, folder):
        archive = folder / "source.tar"
        command = ["git", "archive", "--output", archive, COMMIT, "runtime", "apps", "tablegen"]
        if subprocess.run(command, cwd=ROOT, capture_output=True).returncode:
            pytest.skip(f"this clone's history does not reach {COMMIT}")
        with tarfile.open(archive) as source:
            source.extractall(folder, filter="data")
        self.folder = folder

    def python(self, code, *arguments):
        path = os.pathsep.join(str(self.folder / name) for name in ("runtime", "apps", "tablegen"))
        guard = f"import pokerdat; assert pokerdat.__file__.startswith({str(self.folder)!r})\n"
        return subprocess.run(
            [sys.executable, "-c", guard + code, *map(str, arguments)],
            env=os.environ | {"PYTHONPATH": path},
            cwd=self.folder,
            capture_output=True,
            text=True,
        )

    def tablegen(self, *arguments):
        return self.python("from pokerdat_gen.cli import main; main()", *arguments)
