"""Hands that stand for all those of a size that has too many to try."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, combinations, combinations_with_replacement, product

import numpy as np
from numpy.typing import NDArray

from pokerdat_gen.rules.definition import FIRST_JOKER, JOKER_RANK

Hands = NDArray[np.uint8]

MAX_TRIED_HANDS = 1_100_000_000
"""Enough for eight cards of any deck."""
SAMPLE = 5_000_000

_NO_CARD = 255
_ROWS_AT_ONCE = 1 << 16


def classes(
    deck: Sequence[int], wild_ranks: Collection[int], flush_size: int, size: int
) -> Iterator[Hands]:
    """Every multiset of ranks, and every flush beside every multiset of other cards, in blocks."""
    ranks = sorted({card // 4 for card in deck})
    wild_ranks = [*wild_ranks, JOKER_RANK]
    naturals = [rank for rank in ranks if rank not in wild_ranks]
    has_whole_ranks = sum(card < FIRST_JOKER for card in deck) == 4 * len(set(ranks) - {JOKER_RANK})
    wilds = sum(card // 4 in wild_ranks for card in deck)
    yield from _legal(_dealt(deck, size, spared=None), deck)
    for suit in (3,) if has_whole_ranks else range(4):
        for length in range(max(1, flush_size - wilds), size + 1):
            others = _dealt(deck, size - length, spared=suit)
            others = others[length + np.isin(others // 4, wild_ranks).sum(axis=1) >= flush_size]
            for suited in combinations(naturals, length):
                cards = np.array(suited, dtype=np.uint8) * 4 + suit
                yield from _legal(np.hstack([np.tile(cards, (len(others), 1)), others]), deck)


def sample(deck: Sequence[int], size: int) -> Iterator[Hands]:
    """SAMPLE random hands, their cards in random order, in blocks."""
    generator = np.random.default_rng(size)
    # Each shuffled deck is dealt out in full.
    hands_a_deck = len(deck) // size
    decks = np.tile(np.array(deck, dtype=np.uint8), (-(-_ROWS_AT_ONCE // hands_a_deck), 1))
    for start in range(0, SAMPLE, _ROWS_AT_ONCE):
        hands = generator.permuted(decks, axis=1)[:, : hands_a_deck * size].reshape(-1, size)
        yield hands[: min(_ROWS_AT_ONCE, SAMPLE - start)]


def _dealt(deck: Sequence[int], size: int, spared: int | None) -> Hands:
    """Every multiset of ranks, dealt round the suits. The spared one comes only if no other can."""
    suits = [suit for suit in range(4) if suit != spared]
    # By a rank and the place where its run begins: its cards in their turn, and then no cards.
    in_turn = np.full((JOKER_RANK + 1, size, max(size, 4)), _NO_CARD, dtype=np.uint8)
    for rank, start in product(range(JOKER_RANK + 1), range(size)):
        order = [*np.roll(suits, -start), *{0, 1, 2, 3}.difference(suits)]
        cards = [4 * rank + suit for suit in order if 4 * rank + suit in deck]
        in_turn[rank, start, : len(cards)] = cards

    multisets = list(combinations_with_replacement(sorted({card // 4 for card in deck}), size))
    ranks = np.fromiter(chain.from_iterable(multisets), np.uint8).reshape(len(multisets), size)
    starts = np.zeros(ranks.shape, dtype=np.intp)
    for place in range(1, size):
        starts[:, place] = np.where(
            ranks[:, place] == ranks[:, place - 1], starts[:, place - 1], place
        )
    hands: Hands = in_turn[ranks, starts, np.arange(size) - starts]
    return hands


def _legal(hands: Hands, deck: Sequence[int]) -> Iterator[Hands]:
    ascending = np.sort(hands, axis=1)
    hands = hands[np.isin(hands, deck).all(axis=1) & np.diff(ascending, axis=1).all(axis=1)]
    for start in range(0, len(hands), _ROWS_AT_ONCE):
        yield hands[start : start + _ROWS_AT_ONCE]
