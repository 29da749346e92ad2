"""What several test files need."""

import contextlib
import dataclasses
import importlib.util
import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import warnings
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

import pokerdat_odds
from pokerdat import cache_folder, tablefile
from pokerdat.format import file_checksum
from pokerdat_gen import Project
from pokerdat_gen.content import Content
from pokerdat_gen.files.names import name_with_digest
from pokerdat_gen.files.packing import FAST, pack
from pokerdat_gen.job import Job
from pokerdat_gen.project.make import make_content
from pokerdat_gen.rules.standard import RULES as STANDARD
from pokerdat_gen.tables import BUILT_IN, kind_of
from pokerdat_io import launch

ROOT = Path(__file__).resolve().parent.parent
EMBEDDED = ROOT / "runtime/pokerdat/data/poker.dat"
LOCK = ROOT / "artifacts/tables.lock"
SCRIPTS = ROOT / "tests/fixtures/bridge"
DEALER_EXAMPLES = Path("/usr/share/doc/dealer/examples")

IS_WINDOWS = sys.platform == "win32"
# `make cross` sets it to "qemu" or "wine".
EMULATOR = os.environ.get("POKERDAT_TEST_EMULATOR")

# 2 to 7 and the ace: every category occurs, and all 1,184,040 hands take a moment.
SMALL_RULES = dataclasses.replace(STANDARD, name="small", ranks=(0, 1, 2, 3, 4, 5, 12))

# Our game, the cards in a hand, and poker-equity's name for it.
PEER_GAMES = [
    ("holdem", 2, "holdem"),
    ("short-deck", 2, "short_deck"),
    ("omaha", 4, "omaha"),
    ("omaha", 5, "omaha_five"),
    ("omaha", 6, "omaha_six"),
    ("omaha-hilo", 4, "omaha_hi_lo"),
    ("omaha-hilo", 5, "omaha_five_hi_lo"),
    ("stud", 7, "stud"),
    ("stud-hilo", 7, "stud_hi_lo"),
    ("razz", 7, "razz"),
    ("deuce-to-seven", 5, "deuce_seven"),
    ("badugi", 4, "badugi"),
]


def random_hands(count, size, seed=0, deck=range(52)):
    decks = np.tile(np.array(deck, dtype=np.uint8), (count, 1))
    return np.random.default_rng(seed).permuted(decks, axis=1)[:, :size].copy()


def plain_value(hand):
    return max(map(STANDARD.value, combinations(hand, min(5, len(hand)))))


def changed(content, sections=None, facts=None, **fields):
    """A copy of a table's content. A section or fact given as None is left out."""

    def merged(old, new):
        return {key: value for key, value in (old | (new or {})).items() if value is not None}

    return dataclasses.replace(
        content,
        sections=merged(content.sections, sections),
        facts=merged(content.facts, facts),
        **fields,
    )


def content_of(table):
    said = table.description
    sections = {name: table.section(name) for name in said.sections}
    content = Content(said.kind, said.name, said.version, dict(said.facts), sections)
    return changed(content, format_version=table.info.format_version)


def write(content, path):
    path.write_bytes(pack(content, FAST))
    return path


def hand_table(rounds, dtype="u2", row_shape=(), scale=1):
    """A table of random bits."""
    shape = (len(pokerdat_odds.HandIndex(rounds)), *row_shape)
    bits = np.random.default_rng(0).bytes(int(np.prod(shape)) * np.dtype(dtype).itemsize)
    facts, values = {"rounds": rounds, "scale": (scale,)}, np.frombuffer(bits, dtype).reshape(shape)
    content = Content("hand-values", "random", 1, facts, {"values": values})
    return pokerdat_odds.HandTable(data=pack(content, FAST))


def resealed(data):
    """The same bytes under a recomputed file checksum."""
    return bytes(data[:32]) + file_checksum(data) + bytes(data[64:])


def program(name):
    """The path of a program that is not ours. CI installs them all, and insists on them."""
    if path := shutil.which(name) or shutil.which(name, path="/usr/games"):
        return path
    if os.environ.get("POKERDAT_REQUIRE_PROGRAMS"):
        pytest.fail(f"{name} is not installed")
    pytest.skip(f"{name} is not installed")


def not_on_windows(reason):
    return pytest.mark.skipif(IS_WINDOWS, reason=reason)


def not_under(emulator, reason):
    return pytest.mark.skipif(emulator == EMULATOR, reason=reason)


def build_hook():
    """The module hatch_build.py, which is in no package."""
    spec = importlib.util.spec_from_file_location("hatch_build", ROOT / "runtime/hatch_build.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def copy_of_the_source(folder):
    """What git would commit, so that nothing built or ignored comes along."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in filter(None, subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")):
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


def command(name):
    return sys.executable if name == "python" else str(Path(sysconfig.get_path("scripts"), name))


def run_for_bytes(name, *arguments, stdin=b"", env=None, **options):
    return subprocess.run(
        [command(name), *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env=os.environ | (env or {}),
        timeout=300,
        **options,
    )


def run(name, *arguments, **options):
    """The output is text, with "\\n" for the platform's own line end."""
    result = run_for_bytes(name, *arguments, **options)
    result.stdout = result.stdout.decode().replace(os.linesep, "\n")
    result.stderr = result.stderr.decode().replace(os.linesep, "\n")
    return result


def run_here(name, *arguments, stdin=b"", cwd="."):
    """As `run`, but a command's entry point runs in this process, which is far quicker."""

    def show_warning(*warning):
        sys.stderr.write(warnings.formatwarning(*warning[:4]))

    words = [name, *map(str, arguments)]
    out, err = io.StringIO(), io.StringIO()
    with (
        pytest.MonkeyPatch.context() as patch,
        contextlib.chdir(cwd),
        warnings.catch_warnings(action="default"),
    ):
        warnings.simplefilter("ignore", ResourceWarning)
        patch.setattr(sys, "argv", words)
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        patch.setattr(sys, "stdout", out)
        patch.setattr(sys, "stderr", err)
        patch.setattr(warnings, "showwarning", show_warning)
        # The command replaces these two.
        patch.setattr(warnings, "formatwarning", warnings.formatwarning)
        patch.setattr(sys, "excepthook", sys.excepthook)
        with pytest.raises(SystemExit) as ending:
            getattr(launch, name)()
    status = ending.value.code or 0
    return subprocess.CompletedProcess(words, status, out.getvalue(), err.getvalue())


@contextlib.contextmanager
def on_a_terminal(name, *arguments, env=None):
    """Start a command with a terminal as stderr. Also gives a way to read that up to some text."""
    if IS_WINDOWS:
        pytest.skip("Windows has no pseudo-terminals")
    screen, terminal = os.openpty()

    def read_until(text):
        shown = b""
        with contextlib.suppress(OSError):
            while text is None or text not in shown:
                shown += os.read(screen, 4096)
        return shown

    with subprocess.Popen(
        [command(name), *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"} | (env or {}),
        # A shell's background job ignores Ctrl-C, and passes that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        try:
            yield process, read_until
        finally:
            process.kill()
            os.close(screen)


def refusal(result):
    """The message of a command that must have failed cleanly."""
    assert result.returncode in (1, 2), result.stdout + result.stderr
    assert "Traceback" not in result.stderr
    return result.stderr


def files_in(folder):
    paths = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def made(source):
    """The content of a built-in table, or of the one that a file defines."""
    if isinstance(source, str):
        return make_content(Job(BUILT_IN[source]))
    text = source.read_text(encoding="utf-8")
    key = "values" if "HandValues" in text else "rules"
    name = re.search(r"""\bname=["']([\w-]+)""", text)
    with tempfile.TemporaryDirectory() as folder:
        listing = f"[tables.{name[1] if name else 'mine'}]\n{key} = {json.dumps(str(source))}"
        Path(folder, "tablegen.toml").write_text(listing)
        project = Project(folder)
        return content_of(tablefile.read(project.path_of(*project.build(workers=1))))


def checks_passed(name, table, exhaustive=False):
    """Check a table as the built-in one of this name."""
    return list(kind_of(BUILT_IN[name]).check(Job(BUILT_IN[name]), table, exhaustive))


def cache_path(name, digest):
    return os.path.join(cache_folder(), name_with_digest(name, digest))


needs_three_way_table = pytest.mark.skipif(
    not (ROOT / "artifacts/preflop-three.dat").exists(), reason="run `make three-way-check`"
)
