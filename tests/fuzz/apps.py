"""Give the apps' C loops random work, down to the last card of the deck."""

import contextlib
import ctypes
import os
import warnings

import numpy as np

import pokerdat
from brute_force import random_weights
from pokerdat import CardError, format_cards
from pokerdat_bridge import Script, ScriptError
from pokerdat_bridge import _native as bridge_loops
from pokerdat_odds import (
    Board,
    HandIndex,
    RangeError,
    equity,
    equity_many,
    settle,
    settle_many,
    strength,
    strengths,
    tablekit,
)
from pokerdat_odds import _native as loops
from pokerdat_odds.games import GAMES
from random_scripts import mutated_script, partnership_script


def one_round(seed):
    os.environ["POKERDAT_KERNEL"] = ""
    with contextlib.suppress(CardError, RangeError):
        _odds(np.random.default_rng(seed))
    _known_hands(np.random.default_rng(seed))
    _payouts(np.random.default_rng(seed))
    _three_way(np.random.default_rng(seed))
    _hand_index(np.random.default_rng(seed))
    _lookups(np.random.default_rng(seed))
    _ranking(np.random.default_rng(seed))
    _clusters(np.random.default_rng(seed))
    run_script(mutated_script(np.random.default_rng(seed)))
    if seed % 4 == 0:
        run_script(partnership_script(np.random.default_rng(seed)))


def run_script(text):
    """Return whether it ran. Only a ScriptError may stop it."""
    with warnings.catch_warnings(action="ignore"):
        try:
            script = Script(text)
            script.sample(2, seed=1, generate=300, rotate=True)
            # Most scripts would never get past the plain deals that come first.
            run = script._run(1, None)
            run.skip_opening()
            deals = np.concatenate(list(run.batches(20, 300)))
        except ScriptError:
            return False
    bridge_loops.to_card_masks(deals=deals)
    assert (np.bitwise_count(deals) == 13).all()
    assert (deals.sum(axis=1) == 2**52 - 1).all()
    return True


def _hand_index(random):
    rounds = [[2, 3, 1], [1, 1, 1, 1, 1], [13], [50, 1], [52], [4, 4]][random.integers(6)]
    rank_count = random.choice([13, random.integers(-(-sum(rounds) // 4), 14)])
    index = HandIndex(rounds, ranks=random.permutation(13)[:rank_count])
    numbers = np.append(random.integers(len(index), size=70), len(index) - 1)
    hands = index.unindex(numbers)
    assert np.array_equal(index.index(hands), numbers)
    with contextlib.suppress(CardError):
        index.index(random.integers(256, size=hands.shape, dtype=np.uint8))
    text = format_cards(hands[0].tolist())
    for form in (hands[0], hands[0].tolist(), text, text.split()):
        assert index.index(form) == numbers[0]
        for spoilt in (form[: random.integers(len(form))], form[::-1], form * 2):
            with contextlib.suppress(CardError):
                index.index(spoilt)


def _through_entry(addresses, cards):
    """As a compiled loop calls it."""
    function, context = addresses
    entry = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_size_t] * 2, *[ctypes.c_ssize_t] * 3)
    return entry(function)(context, cards.ctypes.data, len(cards), *cards.strides, cards.itemsize)


def _lookups(random):
    dtypes = [f"{kind}{size}" for kind in "iu" for size in (1, 2, 4, 8)]
    index, columns = HandIndex([2, 1]), int(random.integers(1, 4))
    values = random.integers(-99, 99, (len(index), columns)).astype(random.choice(dtypes))
    held = loops.hold_values(
        configured=index._configured,
        values=values if columns > 1 else values.ravel(),
        column=columns - 1,
        scale=int(random.choice([1, 7])),
        by_subset=0,
    )
    poker = pokerdat.load(layout=str(random.choice(["hash", "machine"])))
    for size in (3, 3, 5, 7, *random.integers(60, size=4)):
        pool = random.permutation(random.choice([52, 56, 300]))
        cards = np.resize(pool, 2 * size).astype(random.choice(dtypes))[:: random.choice([2, -2])]
        is_legal = len(set(cards.tolist()) & set(range(52))) == size
        is_scored = is_legal and size in poker.sizes
        assert _through_entry(poker._kernel.entry(), cards) == (
            poker.score(cards) if is_scored else -1
        )
        is_held = is_legal and size == 3
        stored = values[index.index(cards), -1].astype(np.int64) if is_held else -1
        assert _through_entry(loops.entry(held), cards) == stored
        for hand in (cards.tolist(), tuple(cards.tolist())):
            assert loops.scale_one(held, hand, None, np.empty(columns)) == is_held
            assert (loops.index_one(index._configured, hand, None) >= 0) == is_held


def _ranking(random):
    """Scores that no board has, and any bits for weights."""
    scores = Board(random.permutation(52)[: random.integers(3, 6)]).scores.copy()
    places = random.integers(1326, size=random.choice([0, 5, 200, 3000]))
    scores[places] = random.integers(random.choice([1, 30, 2**16]), size=len(places))
    weights = random.integers(2 ** int(random.choice([40, 62, 63])), size=1326).view(np.float64)
    with contextlib.suppress(ValueError):
        ranking, results = loops.ranking(scores=scores), np.empty(1326)
        for loop in (loops.margins, loops.unblocked):
            if loop(ranking=ranking, weights=weights, results=results, is_exact=False) < 0:
                assert np.isfinite(results).all()
                assert not results[scores == 0].any()


def _clusters(random):
    """Any bytes are points, and any numbers are scores."""

    def rows(below, width, dtype):
        return random.integers(below, size=(random.integers(1, 40), width), dtype=dtype)

    top, histograms = random.choice([2, 256]), rows(256, 50, np.uint8)
    steps = random.integers(1, 53)
    for below, width, dtype, parts in [
        (top, 8, np.uint8, None),
        (top, 50, np.uint8, None),
        (len(histograms), steps, np.uint16, histograms),
    ]:
        centres = rows(below, width, dtype)
        numbers, _ = tablekit.nearest_centres(rows(below, width, dtype), centres, parts)
        assert numbers.max() < len(centres)
    scores = rows(random.choice([1, 2, 300, 65536]), 1326, np.uint16)[:3]
    groups = random.integers(random.integers(1, 9), size=1326, dtype=np.uint8)
    assert tablekit.group_shares(scores, groups)[1].max() <= 2 * 1225


def _known_hands(random):
    """Legal spots, and then the same with any byte for a card or a letter."""
    game = GAMES[random.choice([*GAMES, "holdem", "holdem"])]
    size, cards = game.hole_sizes[-1], random.permutation(game.evaluators[0].deck)
    count = random.integers(2, min(10, (len(cards) - game.board_size) // size) + 1)
    hands, board = cards[: count * size].reshape(count, size), cards[count * size :]
    board = board[: random.integers(min(2, game.board_size), game.board_size + 1)]
    texts = [format_cards(hand.tolist(), "") for hand in hands]
    found = equity(texts, board.tolist(), game=game.name)
    assert found.equity == tuple(equity_many([hands], [board], game=game.name)[0])
    hands.flat[random.integers(hands.size)] = random.integers(256)
    texts[0] = texts[0][: random.integers(2 * size + 1)] + chr(random.integers(256))
    with contextlib.suppress(CardError):
        equity_many([hands], [board], game=game.name)
    with contextlib.suppress(CardError, RangeError):
        equity(texts, board.tolist(), game=game.name)


def _payouts(random):
    """A legal hand with any chips, and then the same with any number for a card."""
    game = GAMES[random.choice([*GAMES, "holdem", "holdem"])]
    size, cards = game.hole_sizes[-1], random.permutation(game.evaluators[0].deck).astype(int)
    count = random.integers(2, (len(cards) - game.board_size) // size + 1)
    hands, board = cards[: count * size].reshape(count, size), cards[count * size :]
    board = board[: game.board_size]
    hands[1:][random.random(count - 1) < 0.3] = -1
    committed = random.integers(0, 10 ** random.integers(1, 18), count)
    paid = settle(hands, board, committed, game.name)
    assert sum(paid) == sum(committed.tolist())
    assert paid == tuple(settle_many([hands], [board], [committed], game.name)[0])
    hands.flat[random.integers(hands.size)] = random.integers(-2, 256)
    with contextlib.suppress(ValueError):
        settle(hands, board, committed, game.name)
    with contextlib.suppress(ValueError):
        settle_many([hands], [board], [committed], game.name)


def _three_way(random):
    """Any ranks and subsets, even those that no deal has. A flush only moves boards."""
    ranks = random.integers(random.integers(13), 13, 6, dtype=np.uint8)
    subsets = random.integers(256, size=3, dtype=np.uint8)
    counts = tablekit.count_orders(GAMES["holdem"].evaluators[0], ranks, subsets)
    is_legal = np.bincount(ranks).max() <= 3
    assert not is_legal or counts.sum(axis=1).tolist() == [1_370_754, 0, 0, 0]


def _odds(random):
    game = GAMES[random.choice([*GAMES, "holdem", "holdem"])]
    cards = random.permutation(game.evaluators[0].deck).tolist()
    size = int(random.choice(game.hole_sizes))
    count = random.choice([2, 2, 3, min(10, (len(cards) - game.board_size) // size)])
    spare = len(cards) - count * size - game.board_size
    dead = [cards.pop() for _ in range(max(0, spare - random.integers(8)))]
    board = [cards.pop() for _ in range(random.integers(game.board_size + 1))]
    if game.has_ranges and random.random() < 0.7:
        players = [random_weights(random, random.integers(1, 40), cards) for _ in range(count)]
    else:
        known = random.integers(size - 1, size + 1, count)
        players = [[cards.pop() for _ in range(n)] + ["*"] * (size - n) for n in known]
    trials = int(random.integers(1, 400)) if count > 3 or random.random() < 0.5 else None
    committed = random.integers(1, 4, count)
    result = equity(players, board, dead, game.name, committed=committed, trials=trials, seed=1)
    assert np.isclose(sum(result.chips), committed.sum())
    assert np.allclose([sum(result.equity), sum(result.categories[0].values())], 1)
    if game.has_ranges and len(board) >= 3:
        strength(cards[:2], board, dead=dead, game=game.name)
        strengths(board, dead=dead, game=game.name)
