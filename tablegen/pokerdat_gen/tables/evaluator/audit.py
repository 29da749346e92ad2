"""Hold rules to what they declare.

The generator asks for the value of one hand of each class, so a rule that tells a class's hands
apart would be built wrongly without a sign. Only asking for every hand can rule that out.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerdat import format_cards
from pokerdat_gen.errors import BuildError
from pokerdat_gen.progress import Progress
from pokerdat_gen.rules import Rules
from pokerdat_gen.states.census import Census
from pokerdat_gen.states.symmetry import cards_of, class_keys, hands_of
from pokerdat_gen.verify.subsets import blocks

_FIRST_LOOK = 5000


def audit(rules: Rules[Any], progress: Progress) -> None:
    census = Census(rules)
    census.scores(rules.hand_size)  # This refuses values that cannot be ranked.
    for size in rules.played_sizes:
        keys, values = census.classes(size).keys, census.values[size]
        examples = cards_of(census.classes(size).hands).tolist()
        _check_playing_ranks(rules, examples, values)

        for cards in _shuffled_hands(rules.deck, size, progress):
            classes = np.searchsorted(keys, class_keys(hands_of(cards), rules.flush_size))
            for hand, kind in zip(cards.tolist(), classes.tolist(), strict=True):
                if rules.value(hand) != values[kind]:
                    raise BuildError(f"{rules.name}: {_cause(rules, hand, examples[kind])}")


def _shuffled_hands(deck: list[int], size: int, progress: Progress) -> Iterator[NDArray[np.uint8]]:
    """Random hands, which show most faults at once, and then all."""
    generator = np.random.default_rng(0)
    decks = np.tile(np.array(deck, dtype=np.uint8), (_FIRST_LOOK, 1))
    yield generator.permuted(decks, axis=1)[:, :size]
    for block in blocks(deck, size):
        progress(f"checking hands of {size} cards", block.numbers.start / comb(len(deck), size))
        yield generator.permuted(block.cards.T, axis=1)


def _check_playing_ranks(rules: Rules[Any], hands: list[list[int]], values: list[Any]) -> None:
    for hand, value in zip(hands, values, strict=True):
        if rules.playing_ranks and value is not None:
            ranks = rules.playing_ranks(value)
            if not ranks or Counter(ranks) - Counter(card // 4 for card in hand):
                cause = f"playing_ranks gives {ranks} for {format_cards(hand)}"
                raise BuildError(f"{rules.name}: {cause}, which are not ranks of that hand.")


def _cause(rules: Rules[Any], hand: list[int], example: list[int]) -> str:
    """Why two hands of one class got different values."""

    def differ(first: Sequence[int], second: Sequence[int]) -> str:
        a, b = rules.value(first), rules.value(second)
        return f"{format_cards(first)} is {a!r}, but {format_cards(second)} is {b!r}" * (a != b)

    for _ in range(50):
        if found := differ(hand, hand):
            return f"the value of a hand changes from call to call: {found}."
    if found := differ(hand, sorted(hand)):
        return f"the value depends on the order of the cards: {found}."
    for cards in (hand, example):
        for suits in permutations(range(4)):
            renamed = sorted(card - card % 4 + suits[card % 4] for card in cards)
            if found := differ(sorted(cards), renamed):
                return f"the rules favour a suit: {found}."
    if found := differ(sorted(hand), example):
        return f"suits matter below the declared flush_size of {rules.flush_size}: {found}."
    return f"the value of {format_cards(hand)} changes from call to call."
