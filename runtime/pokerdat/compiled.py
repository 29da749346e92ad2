"""Look-ups as functions that Numba can call. The odds compile theirs here too."""

import ctypes
from collections.abc import Callable, Hashable
from importlib import import_module
from typing import Any

import numpy as np

from .facts import Facts
from .kernels import Kernel

Compiled = Callable[[Any], int]

# As `entry_function` in native/entry.h.
_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_size_t] * 2, *[ctypes.c_ssize_t] * 3)

# Each size that is inlined adds its sections to the caller's machine code.
_INLINED_SIZES = 3

_compiled: dict[Hashable, Compiled] = {}
"""Machine code holds its owner's address, and Numba never frees machine code. So neither do we."""


def compile_kernel(kernel: Kernel) -> Compiled:
    if not hasattr(kernel, "entry"):
        raise RuntimeError(
            "compiled() needs the C extension: unset POKERDAT_KERNEL=python, or reinstall pokerdat "
            "with a C compiler"
        )
    facts = kernel.facts
    key = facts.table.info.digest, facts.prefix
    return compile_entry(kernel, key, facts if facts.prefix == "hash" else None)


def compile_entry(owner: Any, key: Hashable, hash_layout: Facts | None = None) -> Compiled:
    """Wrap the C function whose address, and whose context's, `owner.entry()` gives.

    Owners with the same key must give the same answers, since only the first is kept. The largest
    sizes of a `hash_layout` are looked up inline.
    """
    try:
        # By name, so that a frozen app carries Numba only if it imports Numba itself.
        numba = import_module("numba")
    except ImportError as error:
        raise ImportError(f"compiled() needs Numba: run `pip install numba` ({error})") from None
    if key not in _compiled:
        function = _call_into_c(numba, *owner.entry())
        if hash_layout:
            for size in hash_layout.sizes[-_INLINED_SIZES:]:
                function = _inline_hash(numba, hash_layout, size, otherwise=function)
        function = _for_arrays_of_cards(numba, function)
        # This keeps the owner alive. Another process has other addresses, and so compiles anew.
        function.__reduce_ex__ = lambda protocol: (compile_entry, (owner, key, hash_layout))
        _compiled.setdefault(key, function)
    return _compiled[key]


def _call_into_c(numba: Any, function_address: int, context_address: int) -> Any:
    function, context = _ENTRY(function_address), np.uintp(context_address)

    def call(cards: Any) -> Any:
        return function(context, cards.ctypes.data, len(cards), cards.strides[0], cards.itemsize)

    return numba.njit(call, forceinline=True)


def _inline_hash(numba: Any, facts: Facts, size: int, otherwise: Any) -> Any:
    """The hash layout's look-up for one size, as in pokerdat.h. A call into C would take half as
    long again. The core has proved the sections' lengths, so the masks bound every index."""
    card_keys, card_bits = _card_keys(facts), _card_bits(facts)
    offsets = facts.table.section(f"hash.{size}.offsets")
    scores = facts.table.section(f"hash.{size}.scores")
    flushes = np.zeros(1 << 13, dtype=np.uint16)
    if size >= facts.flush_size:
        flushes = facts.table.section(f"hash.{size}.flushes")

    # Numba makes a float of a signed and an unsigned integer, so all of these are unsigned.
    word = np.uint64
    offset_mask, score_mask = word(len(offsets) - 1), word(len(scores) - 1)
    empty_key = word((16 - facts.flush_size) * 0x0800_0800_0800_0800)
    flush_bits, key_bytes = word(0x8000_8000_8000_8000), word(0x00FF_00FF_00FF_00FF)
    count_bits = _bit_counter(numba, id(facts))

    def score(cards: Any) -> Any:
        if len(cards) != size:
            return otherwise(cards)
        key, held, all_bits = empty_key, word(0), word(0)
        for place in range(size):
            card = word(cards[place])
            key += card_keys[card & word(255)]
            held += card_bits[card & word(255)]
            all_bits |= card
        # A repeated card carries, and an unknown one adds nothing: both leave too few bits.
        if all_bits > word(255) or count_bits(held) != size:
            return -1
        flush = key & flush_bits
        if flush:
            ranks = held & (flush - (flush >> word(15)))
            ranks |= ranks >> word(32)
            ranks |= ranks >> word(16)
            return np.int64(flushes[ranks & word(0x1FFF)])
        packed = key & key_bytes
        packed |= packed >> word(24)
        offset = offsets[packed >> word(16) & offset_mask]
        return np.int64(scores[(packed + offset) & score_mask])

    return numba.njit(score, forceinline=True)


def _card_keys(facts: Facts) -> Any:
    """By any byte: its rank's key bytes 0, 2, 1 and 3 in four lanes, and a count of its suit."""
    lanes = np.zeros((64, 4, 4), dtype="<u2")
    lanes[:13] = facts.table.section("hash.keys")[:, None, [0, 2, 1, 3]]
    lanes += np.eye(4, dtype="<u2") << 11
    return lanes.view("<u8").reshape(256)


def _card_bits(facts: Facts) -> Any:
    """By any byte: its rank's bit in its suit's lane, or 0 if it is not in the deck."""
    bits = np.zeros(256, dtype=np.uint64)
    for card in facts.deck:
        bits[card] = 1 << (16 * (card % 4) + card // 4)
    return bits


def _bit_counter(numba: Any, table_address: int) -> Any:
    """A population count that also keeps the caller out of Numba's cache.

    The cache's key knows nothing of the table, but Numba does not cache code that holds an address.
    An inlined look-up needs none, so an unused one is added, with a linkage that stops the
    optimiser from dropping it.
    """

    def count_bits(typing_context: Any, bits: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            address = context.add_dynamic_addr(builder, table_address, info="a pokerdat table")
            address.operands[0].linkage = "weak"
            return builder.ctpop(arguments[0])

        return numba.int64(numba.uint64), generate

    return numba.extending.intrinsic(count_bits)


def _for_arrays_of_cards(numba: Any, score: Any) -> Any:
    """Refuse other arguments when the caller is compiled: C would take their bytes for integers."""

    def checked(cards: Any) -> Any:
        """Never run: it is only the name of what `choose` gives."""

    def choose(cards: Any) -> Any:
        is_row = isinstance(cards, numba.types.Array) and cards.ndim == 1
        if not (is_row and isinstance(cards.dtype, numba.types.Integer)):
            raise numba.TypingError(f"a hand must be a 1-D array of integers, not {cards}")
        return lambda cards: score(cards)

    numba.extending.overload(checked, strict=False, jit_options={"forceinline": True})(choose)
    return numba.njit(lambda cards: checked(cards), forceinline=True)
