"""Files that every reader must refuse, each with words that its message must have.

All but the first group carry right checksums, since anyone can recompute those.
"""

import gzip
import struct
from typing import NamedTuple

import numpy as np
import zstandard

from helpers import changed, resealed
from pokerdat_gen.content import text_lines
from pokerdat_gen.files.packing import FAST, as_table, assemble, pack


class Damaged(NamedTuple):
    name: str
    data: bytes
    cause: str
    kind: str = "evaluator"
    layout: str | None = None
    digest: str | None = None


def with_bytes(data, offset, replacement):
    return data[:offset] + replacement + data[offset + len(replacement) :]


def flipped(data, offset):
    return with_bytes(data, offset, bytes([data[offset] ^ 1]))


def in_transit(content):
    """What a download, a disk or a wrong path does."""
    data = pack(content, FAST)
    yield Damaged("empty", b"", "it is empty")
    yield Damaged("text", b"not a table\n" * 20, "it is not a table file")
    yield Damaged("html", b"\n<!doctype html><h1>404</h1>", "an HTML or XML page")
    yield Damaged("gzip", gzip.compress(data, mtime=0), "a gzip file")
    yield Damaged("zip", b"PK\x03\x04" + bytes(200), "a zip archive")
    yield Damaged("zstd", zstandard.compress(data), "a plain zstd file")
    yield Damaged("lfs", b"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer")
    yield Damaged("signature", flipped(data, 9), "it is not a table file")
    yield Damaged("cut-in-header", data[:50], "inside its header")
    yield Damaged("cut", data[:-1], "it is cut off")
    yield Damaged("padded", data + b"\0", "padded with extra bytes")
    for place, offset in [("checksum", 40), ("digest", 70), ("description", 100), ("end", -2)]:
        cause = "the file checksum does not match"
        yield Damaged(f"bit-in-{place}", flipped(data, offset % len(data)), cause)


def in_header(content):
    data = pack(content, FAST)
    header_end = 8 + int.from_bytes(data[4:8], "little")

    def with_field(offset, form, value):
        return resealed(with_bytes(data, offset, struct.pack(form, value)))

    yield Damaged("format-0", with_field(16, "<I", 0), "it has format 0")
    yield Damaged("format-5", with_field(16, "<I", 5), "it has format 5, newer")
    yield Damaged("length-past-32-bits", with_field(24, "<Q", len(data) + 2**32), "it is cut off")
    yield Damaged("huge-header", with_field(4, "<I", 2**32 - 4), "its header is longer")
    yield Damaged("tiny-header", with_field(4, "<I", 0), "does not match its digest")
    yield Damaged("long-header", with_field(4, "<I", header_end - 7), "does not fit its sections")
    yield Damaged("huge-description", with_field(20, "<I", 2**32 - 1), "does not match its digest")
    yield Damaged("wrong-digest", resealed(flipped(data, 70)), "does not match its digest")
    yield Damaged("packing", with_field(header_end - 1, "B", 2), "the unknown packing 2")
    yield Damaged("huge-frame", with_field(header_end - 9, "<Q", 2**64 - 1), "do not add up")


def frames_of(content):
    packed = as_table(content)._frames
    return {name: (int(packing), bytes(frame)) for name, (packing, frame) in packed.items()}


def in_description(content):
    text, frames = content.description(), list(frames_of(content).values())
    keys = next(line for line in text.splitlines(keepends=True) if b"hash.keys" in line)
    bad_line = "of its description is"
    for name, old, new, cause in [
        ("no-last-line-feed", text, text[:-1], "its description is incomplete"),
        ("carriage-returns", b"\n", b"\r\n", bad_line),
        ("unknown-line", b"fact ranks", b"note ranks", bad_line),
        ("two-spaces", b"fact ranks", b"fact  ranks", bad_line),
        ("path-as-name", b"name ", b"name ../", bad_line),
        ("zero-byte", b"kind evaluator", b"kind evaluator\0", bad_line),
        ("negative-number", b"fact hand-size ", b"fact hand-size -", bad_line),
        ("21-digits", b"\nversion ", b"\nversion " + b"1" * 20, bad_line),
        ("repeated-fact", b"fact ranks", b"fact extra\nfact extra\nfact ranks", bad_line),
        ("repeated-section", keys, keys + keys, bad_line),
        ("unknown-type", b"hash.keys u8", b"hash.keys f16", bad_line),
        ("nine-dimensions", b"u8 13x4", b"u8 13x4" + b"x1" * 7, bad_line),
        ("empty-section", b"u8 13x4", b"u8 13x0", "is empty or past the limit"),
        ("shape-wraps", b"u8 13x4", b"u8 4611686018427387917x4", "is empty or past the limit"),
        ("bomb", b"u8 13x4", b"u8 4000000000", "past the limit for its size"),
    ]:
        assert old in text
        yield Damaged(name, assemble(text.replace(old, new), frames), cause)


def in_frames(content):
    raw = content.sections["hash.keys"].tobytes()
    frame = zstandard.compress(raw)
    sizeless = zstandard.ZstdCompressor(write_content_size=False).compress(raw)
    wrong_size, unreadable = "is not of the size described", "cannot be unpacked"
    for name, spoiled, cause in [
        ("frame-too-long", zstandard.compress(raw + b"\0"), wrong_size),
        ("frame-without-size", sizeless, wrong_size),
        ("frame-cut", frame[:-1], unreadable),
        ("frame-padded", frame + b"\0", unreadable),
        ("two-frames", frame + zstandard.compress(b""), unreadable),
        ("other-content", zstandard.compress(flipped(raw, 0)), "does not match its checksum"),
    ]:
        frames = frames_of(content) | {"hash.keys": (0, spoiled)}
        yield Damaged(name, assemble(content.description(), list(frames.values())), cause)


def with_item(content, section, value):
    array = content.sections[section].copy()
    array.flat[-1] = value
    return {section: array}


def malformed(content, name, cause, sections=None, facts=None, layout=None):
    data = pack(changed(content, sections, facts), FAST)
    return Damaged(name, data, cause, content.kind, layout)


def in_facts(content):
    out_of_range = "is missing or out of range"
    for name, key, values in [
        ("no-top-score", "top-score", None),
        ("top-score-wraps", "top-score", (2**32 + content.facts["top-score"][0],)),
        ("top-score-past-64-bits", "top-score", (2**64 + content.facts["top-score"][0],)),
        ("rank-13", "ranks", (0, 13)),
        ("ranks-descend", "ranks", (12, 0)),
        ("eight-cards-hashed", "hash.sizes", (5, 8)),
        ("no-sizes", "hash.sizes", ()),
        ("flush-size-9", "flush-size", (9,)),
        ("hand-size-0", "hand-size", (0,)),
        ("three-jokers", "jokers", (3,)),
    ]:
        yield malformed(content, name, f"the fact {key} {out_of_range}", facts={key: values})
    for key in ("jokers", "wild-ranks", "missing-cards"):
        yield malformed(content, f"{key}-hashed", "does not fit the hash layout", facts={key: (1,)})
    short_flushes = {"flush-size": (2,), "hash.sizes": (5,)}
    yield malformed(content, "two-flushes", "could hold two flushes", facts=short_flushes)
    no_layouts = {key: None for key in content.facts if key.endswith(".sizes")}
    yield malformed(content, "no-layout", "it has no known layout", facts=no_layouts)


def in_plain_layouts(content):
    held = content.sections
    past_top = content.facts["top-score"][0] + 1
    rows = len(held["machine.5.2"])
    primed = f"prime.{content.facts['prime.sizes'][0]}.scores"
    wrong, above = "has the wrong type or shape", "holds a value above"
    for layout, name, sections, cause in [
        ("hash", "no-keys", {"hash.keys": None}, "section hash.keys is missing"),
        ("hash", "flat-keys", {"hash.keys": held["hash.keys"].ravel()}, wrong),
        ("hash", "signed-scores", {"hash.5.scores": held["hash.5.scores"].view("i2")}, wrong),
        ("hash", "boolean-keys", {"hash.keys": held["hash.keys"].view(bool)}, wrong),
        ("machine", "float-steps", {"machine.5.1": held["machine.5.1"].view("f4")}, wrong),
        ("hash", "odd-length", {"hash.5.scores": held["hash.5.scores"][:3]}, wrong),
        ("hash", "few-flushes", {"hash.5.flushes": held["hash.5.flushes"][:4096]}, wrong),
        ("hash", "score-past-top", with_item(content, "hash.5.flushes", past_top), above),
        ("machine", "step-past-end", with_item(content, "machine.5.1", rows - 3 << 8), above),
        ("machine", "step-top-bit", with_item(content, "machine.5.1", 1 << 31), above),
        ("machine", "three-rows", {"machine.5.0": held["machine.5.0"][:3]}, "is not 4 to 2**24"),
        ("prime", "few-scores", {primed: held[primed][1:]}, wrong),
    ]:
        yield malformed(content, name, cause, sections, layout=layout)
    for section in ("categories", "descriptions"):
        cause = f"section {section} does not have a line for each score"
        yield malformed(content, f"few-{section}", cause, {section: text_lines(["one"])})


def in_any_deck_layouts(content):
    held = content.sections
    last_start = len(held["sorted.5.2"]) - 54
    wrong, above = "has the wrong type or shape", "holds a value above"
    for layout, name, sections, cause in [
        ("multiset", "few-ranks", {"multiset.5.ranks": held["multiset.5.ranks"][1:]}, wrong),
        ("multiset", "rank-score-past-top", with_item(content, "multiset.5.ranks", 65535), above),
        ("sorted", "start-past-end", with_item(content, "sorted.5.1", last_start + 1), above),
        ("sorted", "short-layer", {"sorted.5.0": held["sorted.5.0"][:53]}, wrong),
    ]:
        yield malformed(content, name, cause, sections, layout=layout)
    no_cards = {"missing-cards": tuple(range(52)), "jokers": None}
    yield malformed(content, "empty-deck", "its deck is empty", facts=no_cards)


def in_omaha(content):
    held, above = content.sections, "holds a value above"
    for section, bound in [
        ("omaha.steps", len(held["omaha.state-rows"])),
        ("omaha.state-rows", len(held["omaha.scores"])),
        ("omaha.flush-rows", len(held["omaha.scores"])),
    ]:
        yield malformed(content, f"{section}-past-end", above, with_item(content, section, bound))
    few_steps = {"omaha.steps": held["omaha.steps"][1:]}
    yield malformed(content, "few-steps", "has the wrong type or shape", few_steps)
    yield malformed(content, "three-held", "4 to 6 hole cards", facts={"omaha.sizes": (3, 4)})


def in_hand_values(content):
    values, cause = content.sections["values"], "it is not a table of hands"
    yield malformed(content, "few-values", cause, {"values": values[1:]})
    yield malformed(content, "float-values", cause, {"values": values.astype("f4")})
    yield malformed(content, "boolean-values", cause, {"values": values.astype(bool)})
    few_subsets = {"values": np.zeros((len(values), 4), "u1")}
    yield malformed(content, "few-subsets", cause, few_subsets, {"by-subset": ()})
    yield malformed(content, "no-values", cause, {"values": None, "other": np.zeros(1, "u1")})
    for name, facts in [
        ("no-rounds", {"rounds": None}),
        ("empty-round", {"rounds": (2, 0)}),
        ("round-wraps", {"rounds": (258, 1)}),
        ("too-many-classes", {"rounds": (6,) * 8}),
        ("scale-0", {"scale": (0,)}),
        ("values-rank-13", {"ranks": (12, 13)}),
    ]:
        yield malformed(content, name, cause, facts=facts)


def in_machine(content):
    targets, layers = content.sections["targets"], content.sections["layers"]
    no_state, misfit = "a transition leads to no state", "layers do not fit"
    yield malformed(content, "past-the-end", no_state, with_item(content, "targets", 2))
    past_the_layer = np.append(layers[1] + 1, targets[1:]).astype("u4")
    yield malformed(content, "past-the-layer", no_state, {"targets": past_the_layer})
    yield malformed(content, "few-layers", misfit, {"layers": layers[:-1]})
    yield malformed(
        content, "layer-wraps", misfit, with_item(content, "layers", layers[-1] + 2**30)
    )
    yield malformed(content, "wider-steps", misfit, facts={"copies": (4,)})
    yield malformed(content, "few-points", "points do not fit", {"points": targets[1:]})
    yield malformed(content, "narrow-targets", "wrong type", {"targets": targets.astype("u2")})
    yield malformed(content, "float-targets", "wrong type", {"targets": targets.view("f4")})
    yield malformed(content, "no-start", "section start is missing", {"start": None})
    for name, sections, facts in [
        ("piece-twice", {"pieces": text_lines("abcdefgha")}, None),
        ("piece-with-space", {"pieces": text_lines([*"abcdefgh", "i j"])}, None),
        ("pieces-cut-off", {"pieces": text_lines("abcdefghij")[:-1]}, None),
        ("no-copies", None, {"copies": (0,)}),
        ("no-hand-sizes", None, {"sizes": None}),
        ("hand-size-wraps", None, {"sizes": (2, 5, 262)}),
        ("empty-part", None, {"parts": (0,)}),
    ]:
        yield malformed(content, name, "pieces, copies or parts are out of range", sections, facts)


def not_the_one_asked_for(content, omaha):
    data = pack(content, FAST)
    yield Damaged("other-digest", data, "not the pinned", digest="ab" * 32)
    yield Damaged("part-of-digest", data, "not the pinned", digest=content.digest()[:16])
    yield Damaged("false-standard", pack(changed(content, name="standard", version=1)), "pins")
    yield Damaged("evaluator-as-omaha", data, "it is a table of kind 'evaluator'", "omaha")
    yield Damaged("omaha-as-evaluator", pack(omaha, FAST), "it is a table of kind 'omaha'")
    yield Damaged("absent-layout", data, "it has no sorted layout", layout="sorted")


def damaged_files(plain, any_deck, omaha, hand_values, machine):
    """From the content of five sound tables. None may have a built-in table's name."""
    for spoil in (in_transit, in_header, in_description, in_frames, in_facts, in_plain_layouts):
        yield from spoil(plain)
    yield from in_any_deck_layouts(any_deck)
    yield from in_omaha(omaha)
    yield from in_hand_values(hand_values)
    yield from in_machine(machine)
    yield from not_the_one_asked_for(plain, omaha)
