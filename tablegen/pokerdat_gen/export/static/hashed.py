"""The hash layout in C. templates/hash.c.in says how one sum both checks and hashes a hand."""

from pokerdat import Evaluator, Table

from .code import Code, hexadecimal

_FIFTEENTH = (1 << 64) // 15
_NOT_A_CARD = 1 << 63
# Where a key holds each byte of the hash, and each suit's count. A byte's sum has three more bits
# for its carries, and a count has four bits. Only five bits of the last byte fit.
_BYTE_SHIFTS = (0, 32, 16, 48)
_BYTE_MASKS = (0xFF, 0xFF, 0xFF, 0x1F)
_COUNT_SHIFTS = (11, 27, 43, 56)
_MOST_OFFSETS = 1 << 13


def add_hash(code: Code, table: Table, scorer: Evaluator, sizes: list[int]) -> dict[int, str]:
    (flush_size,) = table.description.facts["flush-size"]
    if any(_last(table, size, "offsets") >= _MOST_OFFSETS for size in sizes):
        return _add_wide_hash(code, table, scorer, sizes)

    _add_cards(code, table, scorer.deck)
    flush_shifts = [shift + 3 for shift in _COUNT_SHIFTS]
    code.define(
        "hash",
        fifteenth=hexadecimal(_FIFTEENTH),
        empty_key=hexadecimal(sum(8 - flush_size << shift for shift in _COUNT_SHIFTS)),
        flush_bits=hexadecimal(sum(1 << shift for shift in flush_shifts)),
    )
    if max(sizes) >= flush_size:
        _, diamonds, hearts, spades = flush_shifts
        code.define("hash_flush", diamonds=diamonds, hearts=hearts, spades=spades)
    for size in sizes:
        _add_size(code, table, size, can_flush=size >= flush_size)
    return {size: f"{code.prefix}_score_{size}(cards)" for size in sizes}


def _add_cards(code: Code, table: Table, deck: tuple[int, ...]) -> None:
    """They are by any byte, so that a card needs no comparison of its own."""
    bits, terms = [_NOT_A_CARD] * 256, [0] * 256
    key_bytes = table.section("hash.keys").tolist()
    for card in deck:
        rank, suit = divmod(card, 4)
        key = 1 << _COUNT_SHIFTS[suit]
        for byte, mask, shift in zip(key_bytes[rank], _BYTE_MASKS, _BYTE_SHIFTS, strict=True):
            key += (byte & mask) << shift
        bits[card] = 1 << 13 * suit + rank
        terms[card] = (key + bits[card] * _FIFTEENTH) % (1 << 64)
    code.array("by_card", bits + terms, "uint64")


def _add_size(code: Code, table: Table, size: int, can_flush: bool) -> None:
    """Each card has a line of its own, since at -O2 a compiler may leave a loop as it is."""
    code.section(f"offsets_{size}", table, f"hash.{size}.offsets")
    code.section(f"scores_{size}", table, f"hash.{size}.scores")
    flush_or_repeat = "-1"
    if can_flush:
        code.section(f"flushes_{size}", table, f"hash.{size}.flushes")
        flush_or_repeat = code.fill("hash_flush_score.c", size=size)

    # The hash's upper half then needs no mask of its own.
    high, low = divmod(_last(table, size, "offsets"), 256)
    masks = zip((0xFF, 0xFF, low, high), _BYTE_SHIFTS, strict=True)
    code.define(
        "hash_size",
        size=size,
        takes="\n".join(code.fill("hash_take.c", place=place) for place in range(size)),
        flush_or_repeat=flush_or_repeat,
        byte_mask=hexadecimal(sum(mask << shift for mask, shift in masks)),
        last_score=_last(table, size, "scores"),
    )


def _add_wide_hash(code: Code, table: Table, scorer: Evaluator, sizes: list[int]) -> dict[int, str]:
    """The plain look-up, for a table with more offsets than a key has room to tell apart."""
    (flush_size,) = table.description.facts["flush-size"]
    code.define_deck(scorer.deck)
    code.section("keys", table, "hash.keys")
    code.define("wide_hash", flush_size=flush_size)
    calls = {}
    for size in sizes:
        arguments = ["NULL"]
        if size >= flush_size:
            arguments = [code.section(f"flushes_{size}", table, f"hash.{size}.flushes")]
        for part in ("offsets", "scores"):
            arguments.append(code.section(f"{part}_{size}", table, f"hash.{size}.{part}"))
            arguments.append(f"{_last(table, size, part)}u")
        calls[size] = code.look_up(size, *arguments)
    return calls


def _last(table: Table, size: int, part: str) -> int:
    return table.description.sections[f"hash.{size}.{part}"].shape[0] - 1
