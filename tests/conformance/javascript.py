"""Write Python's answers to seeded random input, for the JavaScript reader's tests to match."""

import base64
import json
import random
import sys
from pathlib import Path

import zstandard

import pokerdat

CARDS = ["As", "kD", "10h", "Tc", "2♣", "7♡", "9S", "qc", "3d", "Jh", "4♠\ufe0f", "8c", "6h", "5s"]
JOKERS = ["X", "Xx", "XX", "xx", "jk", "🃏"]
GAPS = [*" ,;|/-[](){}'\"\t\n\x1c\x85\xa0\u2003\u200b\u2019\ufeff", "", "", ", "]
JUNK = [*"1A0s.\\\x00\x7fé\u0141\u0173\u212a\u202e\ud83c😀", "11c", "a longer run of nonsense" * 2]


def random_text(rng):
    gaps = rng.choice([GAPS, [" "], [""]])
    pools = rng.choices([CARDS, JOKERS, JUNK], [20, 2, 1], k=rng.randrange(9))
    return "".join(rng.choice(pool) + rng.choice(gaps) for pool in pools)


def random_items(rng):
    pools = [range(52), CARDS, [-1, 52, 53, 54, 64, 256, 2**32, "", "3", "As Kd", *JOKERS]]
    return [rng.choice(pool) for pool in rng.choices(pools, [12, 8, 1], k=rng.randrange(11))]


def typed_hands(rng):
    for name in ("standard", "short-deck", "joker", "two-jokers"):
        poker = pokerdat.load(rules=name)
        for make in [random_text, random_items] * 1500:
            cards = make(rng)
            try:
                answer = poker.score(cards)
            except pokerdat.CardError as error:
                answer = str(error)
            yield {"table": name, "cards": cards, "answer": answer}


def random_content(rng, size):
    """Stretches of noise, of few letters, of one byte and of repeats, for every kind of block."""
    content = bytearray()
    while len(content) < size:
        length = rng.randrange(1, 2 + size // rng.choice([2, 50]))
        letters = rng.choice([range(256), range(5), b"aaaaaaabbbc~", b"z"])
        if content and rng.random() < 0.5:
            content += content[rng.randrange(len(content)) :][:length]
        else:
            content += bytes(rng.choices(letters, k=length))
    return bytes(content[:size])


def frames(rng):
    """Sound and spoiled frames, each with what libzstd makes of it."""
    for size in [*range(1, 70), *range(70, 3000, 40), 70_000, 300_000, 400_000]:
        parameters = zstandard.ZstdCompressionParameters.from_level(
            rng.choice([-5, 1, 3, 9, 19]),
            source_size=size,
            window_log=rng.choice([10, 17, 23]),
            write_checksum=size % 3 == 0,
        )
        packer = zstandard.ZstdCompressor(compression_params=parameters)
        frame = packer.compress(random_content(rng, size))
        yield frame_case(frame, size, is_sound=True)
        for _ in range(30 if size < 3000 else 0):
            spoiled = bytearray(frame)
            reach = min(len(frame), rng.choice([40, 3000]))
            spoiled[rng.randrange(reach)] ^= 1 << rng.randrange(8)
            yield frame_case(bytes(spoiled), size, is_sound=False)


def frame_case(frame, size, is_sound):
    content = None
    try:
        if zstandard.frame_content_size(frame) == size:
            unpacked = zstandard.ZstdDecompressor().decompress(frame, allow_extra_data=False)
            content = base64.b64encode(unpacked).decode()
    except zstandard.ZstdError:
        assert not is_sound
    packed = base64.b64encode(frame).decode()
    return {"frame": packed, "size": size, "content": content, "isSound": is_sound}


if __name__ == "__main__":
    seeded = random.Random(1)
    answers = {
        "version": pokerdat.__version__,
        "hands": list(typed_hands(seeded)),
        "frames": list(frames(seeded)),
    }
    Path(sys.argv[1]).write_text(json.dumps(answers), encoding="ascii")
