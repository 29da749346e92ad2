"""Check an Omaha table against the best of its hands of five cards."""

from collections.abc import Iterator
from itertools import combinations, product
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pokerdat
from pokerdat import Evaluator, Table, format_cards, tablefile
from pokerdat_gen.job import Job
from pokerdat_gen.progress import Progress
from pokerdat_gen.verify import wrong_table
from pokerdat_gen.verify.subsets import blocks

Cards = NDArray[Any]

NAMING_SECTIONS = ("categories", "descriptions", "playing-ranks", "classic-ranks")

_SAMPLE, _LARGE_SAMPLE = 3000, 200_000


def check(job: Job, table: Table, exhaustive: bool) -> Iterator[str]:
    (rules,) = job.recipe.needs
    omaha, poker = tablefile.omaha(table), pokerdat.load(rules=rules)
    yield "bounds: no look-up can leave the table"
    theirs = pokerdat.open_table(rules).description.sections
    for name in NAMING_SECTIONS:
        ours = table.description.sections.get(name)
        if (ours and ours.sha256) != (theirs[name].sha256 if name in theirs else None):
            raise wrong_table(table.origin, f"its section {name} is not that of {rules}")

    generator, count = np.random.default_rng(0), _LARGE_SAMPLE if exhaustive else _SAMPLE
    for held, shown in product(omaha.sizes, (3, 4, 5)):
        decks = generator.permuted(np.tile(np.arange(52, dtype=np.uint8), (count, 1)), axis=1)
        holes, boards = decks[:, :held], decks[:, held : held + shown]
        _compare(table, holes, boards, omaha.score_many(holes, boards), _best(poker, holes, boards))
    yield f"sample: {9 * count:,} random hands agree with the best two and three under {rules}"
    if exhaustive:
        yield from _check_every_entry(table, poker, job.progress)


def _best(poker: Evaluator, holes: Cards, boards: Cards) -> NDArray[np.uint16]:
    best = np.zeros(len(holes), dtype=np.uint16)
    for pair, triple in product(
        combinations(range(holes.shape[1]), 2), combinations(range(boards.shape[1]), 3)
    ):
        np.maximum(best, poker.score_many(np.hstack([holes[:, pair], boards[:, triple]])), out=best)
    return best


def _check_every_entry(table: Table, poker: Evaluator, progress: Progress) -> Iterator[str]:
    """A hand's score is the best of its pairs', so every pair on every board covers every hand.

    The steps are checked apart, so that one order of a board's cards stands for all.
    """
    steps, state_rows, flush_rows, scores = (
        table.section(f"omaha.{name}") for name in ("steps", "state-rows", "flush-rows", "scores")
    )
    states = np.zeros(1, dtype=np.intp)
    for _ in range(4):
        two_on = steps[steps[states] % len(steps)]
        if (two_on != two_on.transpose(0, 2, 1)).any():
            raise wrong_table(table.origin, "its rows depend on the order of the board's cards")
        states = np.unique(steps[states]) % len(steps)
    yield "steps: every order of every board leads to one row"

    pairs = np.array(list(combinations(range(52), 2)), dtype=np.uint8)
    low, high = pairs.T.astype(np.intp) // 4
    by_column = scores[:, high * (high + 1) // 2 + low].view(np.int16)
    suits = np.where(pairs[:, 0] % 4 == pairs[:, 1] % 4, pairs[:, 0] % 4, -1)
    is_free = (np.arange(52)[:, None, None] != pairs).all(axis=2)

    # By the number of a triple; then a larger board is the best of its triples.
    (triples,) = (block.cards.T for block in blocks(range(52), 3))
    rows, columns = np.nonzero(is_free[triples].all(axis=1))
    by_triple = np.zeros((len(triples), len(pairs)), dtype=np.int16)
    by_triple[rows, columns] = poker.score_many(np.hstack([pairs[columns], triples[rows]]))
    choose = np.array([[comb(n, k) for n in range(52)] for k in (1, 2, 3)])

    for size in (3, 4, 5):
        for block in blocks(range(52), size):
            progress(f"every board of {size} cards", block.numbers.start / comb(52, size))
            for boards in np.array_split(block.cards.T, block.cards.shape[1] // 128 + 1):
                state = np.zeros(len(boards), dtype=np.intp)
                for cards in boards.T:
                    state = steps[state % len(steps), cards // 4]
                given = by_column[state_rows[state]]
                for suit in range(4):
                    masks = ((boards % 4 == suit) << (boards // 4).astype(np.intp)).sum(axis=1)
                    some = np.flatnonzero(np.bitwise_count(masks) >= 3)
                    flushes = by_column[flush_rows[masks[some]]] * (suits == suit)
                    given[some] = np.maximum(given[some], flushes)
                right = np.zeros_like(given)
                for triple in combinations(range(size), 3):
                    np.maximum(
                        right, by_triple[choose[range(3), boards[:, triple]].sum(1)], out=right
                    )
                is_wrong = (given != right) & is_free[boards].all(axis=1)
                if is_wrong.any():
                    at = np.nonzero(is_wrong)
                    _compare(table, pairs[at[1]], boards[at[0]], given[at], right[at])
        yield f"{size}-card boards: all {comb(52, size):,}, with every two hole cards"


def _compare(table: Table, holes: Cards, boards: Cards, given: Cards, right: Cards) -> None:
    for row in np.flatnonzero(given != right)[:1]:
        hand = f"{format_cards(holes[row])} on {format_cards(boards[row])}"
        raise wrong_table(table.origin, f"it scores {hand} as {given[row]}, not {right[row]}")
