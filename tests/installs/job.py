"""What every install must be able to do. The argument is the kernel to expect: c or python."""

import os
import platform
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import pokerdat


def run(command, *arguments, text="", **settings):
    result = subprocess.run(
        [Path(sysconfig.get_path("scripts"), command), *arguments],
        input=text,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | settings,
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result.stdout + result.stderr


def main(has_c):
    assert Path(pokerdat.__file__).resolve().is_relative_to(Path(sys.prefix).resolve())
    for package in ("pokerdat", "pokerdat_odds", "pokerdat_bridge", "pokerdat_gen"):
        assert (files(package) / "py.typed").is_file()
        assert (files(package) / "_native.pyi").is_file() == (package != "pokerdat_gen")
    for command in ("tablegen", "pokerodds", "bridgedeal"):
        assert run(command, "--version") == f"{command} {pokerdat.__version__}\n"
        assert "--install-completion" in run(command, "--help", COLUMNS="120")

    assert "matches" in run("tablegen", "build", "standard", "omaha", "preflop", "bridge")
    assert "verified" in run("tablegen", "verify", "artifacts/poker.dat")
    for poker in (
        pokerdat.load(),
        pokerdat.load("artifacts/poker.dat"),
        pokerdat.load(source="generate"),
    ):
        assert (poker.info.kernel != "python") == has_c
        assert poker.score_many([[51, 47, 43, 39, 35]]).tolist() == [9841]
    with ProcessPoolExecutor(2) as pool:
        assert list(pool.map(poker.score, ["AsKsQsJsTs", "2c"])) == [9841, 1]
    assert pokerdat.load_omaha().score("AsKs2c2d", "QsJsTs") == 9841

    assert "46.21%" in run("pokerodds", "equity", "AhKh", "QsQd")
    three_ways = run("pokerodds", "equity", "AdAh", "QsQd", "6c5c")
    assert ("60.22%" if has_c else "needs the C extension") in three_ways
    deals = run("bridgedeal", "-p", "16", text="hcp(north) > 30")
    assert ("Produced 16 hands" if has_c else "needs the C extension") in deals
    assert "pokerdat[plot]" in run("pokerodds", "range", "AA", "--plot", "a.png")
    run("tablegen", "init", "team")
    assert "teen-patti" in run("tablegen", "build", "--project", "team")
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        for package in ("pokerdat", "pokerdat_odds", "pokerdat_bridge") if has_c else ():
            import_module(f"{package}._native")
        assert not sys._is_gil_enabled(), "an import has turned the GIL on"
    print(f"Python {platform.python_version()}, {poker.info.kernel} kernel")


if __name__ == "__main__":
    # The folder that it starts in may lie in a project, or hold an earlier run's files.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, chdir(folder):
        os.environ["POKERDAT_CACHE"] = os.path.join(folder, "cache")
        main(sys.argv[1] == "c")
