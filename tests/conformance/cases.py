"""Write the conformance cases into a folder."""

import argparse
import json
from pathlib import Path

import numpy as np

from helpers import ROOT, changed, content_of
from pokerdat import tablefile
from pokerdat_gen.content import Content, text_lines
from pokerdat_gen.export.vectors import vectors_file
from pokerdat_gen.files.packing import FAST, pack
from pokerdat_gen.tables.boards import index_facts
from pokerdat_odds import HandIndex

from .damage import damaged_files

FORMAT_1 = next((ROOT / "tests/fixtures/format-1/1.0").glob("*.dat"))
FORMAT_2 = ROOT / "tests/fixtures/format-2/poker-fixture.dat"
MACHINES = sorted((ROOT / "tests/fixtures/format-3").glob("*.dat"))
OMAHA_LOW = Path(tablefile.DATA_FOLDER, "poker-omaha-low.dat")

AWKWARD_WORDS = ['"a" \\ b */ /* c', "??/ %s %n", "pâire ♠ 🃏", "\ufeffa\rb\u2028c\td", "</script>"]


def read_content(path):
    return content_of(tablefile.read(path))


def hand_values(rounds, dtype, row_shape=(), ranks=range(13), scale=1):
    """Of random bits, so that a wrong number gives a wrong value."""
    index = HandIndex(rounds, ranks=ranks)
    shape = (len(index), *row_shape)
    bits = np.random.default_rng(0).bytes(int(np.prod(shape)) * np.dtype(dtype).itemsize)
    facts = index_facts(index) | {"scale": (scale,)}
    values = np.frombuffer(bits, dtype).reshape(shape)
    return Content("hand-values", "values", 1, facts, {"values": values})


def by_subset(rounds, dtype, ranks=range(13)):
    content = hand_values(rounds, dtype, (2 ** sum(rounds),), ranks)
    return changed(content, facts={"by-subset": ()}, format_version=4)


def arrays():
    """One of each type."""
    types = ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f4", "f8", "bool"]
    numbers = np.random.default_rng(0).integers(-300, 300, (2, 3, 5)) * (np.arange(5) > 0)
    sections = {name: numbers.astype(name) for name in types}
    sections["special"] = np.array([np.nan, -np.inf, -0.0, 5e-324, 0.1])
    return Content("arrays", "arrays", 1, {}, sections, format_version=4)


def with_points(content):
    points = (np.arange(content.facts["top-score"][0] + 1) * (2**40 + 1)) % (2**53) - 2**45
    return changed(content, {"points": np.append(0, points[1:])})


def with_awkward_words(content):
    """Also with a fact and a section that no reader knows, and a later version of `standard`."""
    scores = range(content.facts["top-score"][0] + 1)
    lines = [f"{AWKWARD_WORDS[score % len(AWKWARD_WORDS)]} {score}" for score in scores]
    sections = {"descriptions": text_lines(lines), "future": np.arange(3, dtype="i8")}
    return changed(content, sections, {"future": (10**20 - 1,)}, name="standard", version=99)


def sound_files():
    for path in sorted(Path(tablefile.DATA_FOLDER).glob("*.dat")):
        if tablefile.read(path).description.kind in ("evaluator", "omaha"):
            yield path.stem, path.read_bytes()
    yield "format-1", FORMAT_1.read_bytes()
    yield "format-2", FORMAT_2.read_bytes()
    for path in MACHINES:
        yield path.stem.replace("poker", "machine"), path.read_bytes()
    yield "awkward-words", pack(with_awkward_words(read_content(FORMAT_1)))
    yield "values-flop", pack(hand_values((2, 3), "u1"), FAST)
    yield "values-rows", pack(hand_values((2, 1), "i2", (3,), scale=1000))
    yield "values-short-deck", pack(hand_values((2, 2, 1, 1), "u4", ranks=(0, 5, 11, 12)), FAST)
    yield "values-one-round", pack(hand_values((4,), "i8"), FAST)
    yield "values-by-subset", pack(by_subset((2, 2), "i2"), FAST)
    yield "points", pack(with_points(read_content(FORMAT_1)), FAST)
    yield "arrays", pack(arrays())


def write_cases(folder):
    (folder / "damaged").mkdir(parents=True, exist_ok=True)
    tables, damaged = [], []
    for name, data in sound_files():
        tables.append({"file": f"{name}.dat", "vectors": f"{name}.vectors.json"})
        (folder / tables[-1]["file"]).write_bytes(data)
        (folder / tables[-1]["vectors"]).write_bytes(vectors_file(tablefile.read(data)))

    plain, any_deck = read_content(FORMAT_1), read_content(FORMAT_2)
    omaha = changed(read_content(OMAHA_LOW), name="low")
    values, machine = hand_values((2, 1), "u1"), read_content(MACHINES[0])
    for case in damaged_files(plain, any_deck, omaha, values, machine):
        file = f"damaged/{case.name}.dat"
        (folder / file).write_bytes(case.data)
        asked = {"kind": case.kind, "layout": case.layout, "digest": case.digest}
        damaged.append({"file": file, **asked, "error": "TableError", "cause": case.cause})
    listing = {"tables": tables, "damaged": damaged}
    (folder / "cases.json").write_text(json.dumps(listing, indent=1) + "\n", encoding="ascii")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    write_cases(parser.parse_args().folder)
