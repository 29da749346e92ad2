import os
import subprocess
import sys
from pathlib import Path

import pytest

import pokerdat
from helpers import cache_path, changed, write
from pokerdat_gen.files.names import packaged_pins
from pokerdat_gen.files.packing import FAST, pack
from pokerdat_gen.project import regenerate as regeneration

PINNED = packaged_pins()["standard"]["digest"]


@pytest.fixture
def cached(monkeypatch, standard_content):
    monkeypatch.setattr(regeneration, "make_bytes", lambda job: pack(standard_content, FAST))
    return Path(cache_path("standard", PINNED))


def load():
    return pokerdat.load(source="generate", cache=True)


@pytest.mark.slow
def test_sixteen_processes_build_once():
    code = "import pokerdat; print(pokerdat.load(source='generate', cache=True).info.source)"
    command = [sys.executable, "-W", "error", "-c", code]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(16)]
    sources = sorted(process.communicate()[0] for process in processes)
    assert sources == ["cache\n"] * 15 + ["generate\n"]


@pytest.mark.parametrize("damage", ["cut", "swapped"])
def test_a_damaged_file_is_rebuilt_with_a_warning(cached, standard_content, damage):
    load()
    if damage == "cut":
        cached.write_bytes(cached.read_bytes()[:-1])
    else:
        write(changed(standard_content, version=2), cached)
    with pytest.raises(pokerdat.TableError):
        pokerdat.load(source="cache")
    with pytest.warns(RuntimeWarning, match="damaged"):
        assert load().info.source == "generate"
    assert load().info.source == "cache"


def test_a_cache_that_cannot_be_written_costs_only_a_warning(cached):
    Path(os.environ["POKERDAT_CACHE"]).write_text("a file")
    with pytest.warns(RuntimeWarning, match="cannot be cached"):
        assert load().info.digest == PINNED


def test_nothing_is_kept_unasked_or_against_the_pin(cached, monkeypatch, standard_content):
    pokerdat.load(source="generate")
    monkeypatch.setattr(
        regeneration, "make_bytes", lambda job: pack(changed(standard_content, version=2), FAST)
    )
    with pytest.raises(pokerdat.TableError, match="pins"):
        load()
    assert not cached.exists()
    with pytest.raises(ValueError, match="goes with"):
        pokerdat.load(cache=True)
