"""The bare WebAssembly module, under wasmtime."""

import re
import shutil
import struct
import subprocess

import pytest

import pokerdat
from helpers import ROOT, random_hands
from pokerdat_gen import Project

pytestmark = pytest.mark.clib


def test_the_manuals_host_scores_a_batch_and_gives_odds(monkeypatch, capsys):
    subprocess.run(["make", "-s", "-C", ROOT, "wasm"], check=True)
    monkeypatch.chdir(ROOT)
    page = (ROOT / "docs/load/c.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], host := {})
    assert capsys.readouterr().out == "9841\n"
    store, calls, copy_in, table = (host[name] for name in ("store", "calls", "copy_in", "table"))
    assert not host["module"].imports

    def call(name, *arguments):
        return calls[f"pokerdat_{name}"](store, table, *arguments, host["error"])

    def read(address, length):
        return bytes(calls["memory"].read(store, address, address + length))

    for size in range(1, 8):
        hands, scores = random_hands(5000, size).astype("u1"), copy_in(bytes(10_000))
        assert call("score_many", copy_in(hands.tobytes()), size, 5000, scores) == 0
        assert read(scores, 10_000) == pokerdat.load().score_many(hands).tobytes()
    assert call("score", copy_in(bytes([5, 5])), 2) == -1
    assert read(host["error"] + 8, 16) == b"repeated card 3d"

    hands, odds = copy_in(bytes(pokerdat.parse_cards("AhKh QsQd"))), copy_in(bytes(336))
    assert call("equity", copy_in(struct.pack("<5I36x", hands, 0, 0, 2, 2)), odds) == 0
    figures = struct.unpack("<d312xqi", read(odds, 332))
    assert figures == (pytest.approx(0.46214457), 1_712_304, 1)


def test_the_npm_packages_table_is_what_the_rules_give(tmp_path):
    (tmp_path / "tables").mkdir()
    for name in ("tablegen.toml", "tables/tables.lock"):
        shutil.copy(ROOT / "runtime/js" / name, tmp_path / name)
    Project(tmp_path).build(locked=True)
    files = (root / "tables/poker-holdem.dat" for root in (tmp_path, ROOT / "runtime/js"))
    built, committed = (pokerdat.load(file).info.digest for file in files)
    assert built == committed
