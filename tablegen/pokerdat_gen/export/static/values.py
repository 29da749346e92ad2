"""Tables of hand values in C. docs/reference/format.md defines the numbering, and its words."""

from collections import Counter
from itertools import accumulate, product
from math import comb, prod

from pokerdat import Table
from pokerdat_odds.tablekit import read_index

from .code import Code, bit_mask, c_type, check_size

_PATTERN_BITS = 21

Pattern = tuple[int, ...]
"""How many cards one suit has in each round, from the last round back."""


def add_values(code: Code, table: Table) -> None:
    check_size(table, ("values",), "Read the file with libpokerdat")
    index, scale = read_index(table)
    values = table.section("values").reshape(-1)
    columns = len(values) // len(index)

    configurations = _configurations(index.rounds, len(index.ranks))
    counts = [_count_classes(suits, len(index.ranks)) for suits in configurations]
    code.define_deck(4 * rank + suit for rank in index.ranks for suit in range(4))
    code.array("rounds", index.rounds, "uint8")
    code.array("keys", [_key(suits, index.rounds) for suits in configurations], "uint64")
    code.array("firsts", [0, *accumulate(counts[:-1])], "uint32")
    code.array("values", values)
    code.declare(
        "values",
        rounds=", then ".join(map(str, index.rounds)),
        cards=sum(index.rounds),
        classes=len(index),
        columns=columns,
        scale=scale,
        type=c_type(values),
    )
    code.define(
        "values", ranks=bit_mask(index.ranks), pattern_bits=_PATTERN_BITS, type=c_type(values)
    )
    if "by-subset" in table.description.facts:
        code.declare("subsets", type=c_type(values))
        code.define("subsets", type=c_type(values))
    # With any other values, -1 could be one of them, or an int32_t could not hold them all.
    if columns == 1 and c_type(values) in ("uint8_t", "uint16_t"):
        code.declare("value")
        code.define("value")


def _configurations(rounds: tuple[int, ...], rank_count: int) -> list[tuple[Pattern, ...]]:
    """In ascending order, each with its four patterns from the highest."""
    found: set[tuple[Pattern, ...]] = {((),) * 4}
    for size in rounds:
        longer = set()
        for suits in found:
            choices = (range(min(size, rank_count - sum(pattern)) + 1) for pattern in suits)
            for shares in product(*choices):
                if sum(shares) == size:
                    patterns = ((share, *old) for share, old in zip(shares, suits, strict=True))
                    longer.add(tuple(sorted(patterns, reverse=True)))
        found = longer
    return sorted(found)


def _count_classes(suits: tuple[Pattern, ...], rank_count: int) -> int:
    def holdings(pattern: Pattern) -> int:
        return prod(comb(rank_count - sum(pattern[:at]), size) for at, size in enumerate(pattern))

    alike = Counter(suits)
    return prod(comb(holdings(pattern) + count - 1, count) for pattern, count in alike.items())


def _key(suits: tuple[Pattern, ...], rounds: tuple[int, ...]) -> int:
    """As the template makes it. Keys ascend as configurations do."""
    key = 0
    for pattern in suits[:3]:
        digits = 0
        for count, size in zip(pattern, reversed(rounds), strict=True):
            digits = digits * (size + 1) + count
        key = key << _PATTERN_BITS | digits
    return key
