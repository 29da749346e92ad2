"""Refuse rules that cannot be built, before any long work."""

import random
import time
from itertools import combinations_with_replacement
from math import comb, prod
from typing import Any

from pokerdat import tablefile
from pokerdat_gen.errors import BuildError
from pokerdat_gen.rules import Rules
from pokerdat_gen.rules.definition import NO_FLUSHES

MAX_STATES = 1_000_000
MAX_AUDITED_HANDS = 25_000_000
MAX_AUDIT_SECONDS = 3600
_STATE_BYTES = 120


def check_size(rules: Rules[Any]) -> None:
    name, deck = rules.name, rules.deck
    for field, numbers, least, most in [
        ("ranks", rules.ranks, 0, 12),
        ("sizes", rules.sizes, 1, len(deck)),
        ("hand_size", [rules.hand_size], 1, max(rules.sizes, default=0)),
        ("flush_size", [rules.flush_size], 1, NO_FLUSHES),
    ]:
        if not numbers or not all(type(n) is int and least <= n <= most for n in numbers):
            given = getattr(rules, field)
            raise BuildError(f"{name}: {field} must be from {least} to {most}, not {given!r}.")

    largest, most_cards = max(rules.sizes), tablefile.MAX_CARDS
    states = sum(_states(rules, depth, largest - depth) for depth in range(largest))
    if states > MAX_STATES or largest > most_cards:
        raise BuildError(
            f"{name} is too large: hands of {largest} cards need about {states:,} states and "
            f"{states * _STATE_BYTES / 1e6:,.0f} MB. The limits are {most_cards} cards and "
            f"{MAX_STATES:,} states. Use fewer cards or ranks, or declare a larger flush_size."
        )

    hands = sum(comb(len(deck), size) for size in rules.played_sizes)
    generator, started, calls = random.Random(0), time.process_time(), 0
    deadline = time.monotonic() + 1
    while calls < 200 and time.monotonic() < deadline:
        rules.value(generator.sample(deck, rules.hand_size))
        calls += 1
    spent = time.process_time() - started if calls == 200 else time.monotonic() - deadline + 1
    if hands > MAX_AUDITED_HANDS or hands * spent / calls > MAX_AUDIT_SECONDS:
        raise BuildError(
            f"{name} is too large: checking its {hands:,} hands would take about "
            f"{hands * spent / calls / 60:,.0f} minutes. The limits are {MAX_AUDITED_HANDS:,} "
            "hands and an hour. Make `value` quicker or, if only some cards play, set hand_size."
        )


def _states(rules: Rules[Any], held: int, to_come: int) -> int:
    """Slightly over the classes of so many cards: live suits in any order, and the dead ranks."""
    ranks, needed, total = len(rules.ranks), max(rules.flush_size - to_come, 1), 0
    for live in range(5):
        for lengths in combinations_with_replacement(range(needed, ranks + 1), live):
            if 0 <= (dead := held - sum(lengths)) <= (4 - live) * (needed - 1):
                equals = [(comb(ranks, length), lengths.count(length)) for length in set(lengths)]
                total += prod(comb(n + k - 1, k) for n, k in [*equals, (ranks, dead)])
    return total
