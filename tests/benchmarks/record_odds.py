"""The everyday odds beside pokerfast, on one thread. A missed target makes the run fail."""

import functools
import sys

import numpy as np
import pokerfast.equity

from pokerdat import format_cards
from pokerdat_odds import equity, equity_many

from .racing import race
from .record_kernels import held, missed
from .report import markdown_table
from .workloads import distinct_hands

peer = functools.partial(pokerfast.equity.equity, threads=1)

# A board's suits decide how much work can be shared, so each kind has a row.
FLOPS = {"two suits": "Ks7h2h", "three suits": "Ks7h2c", "one suit": "Kh7h2h"}


def as_text(cards):
    """Rows of two hands and a flop, as both packages take one spot."""
    names = [[format_cards(row[part], "") for part in np.s_[:2, 2:4, 4:]] for row in cards.tolist()]
    return [([first, second], flop) for first, second, flop in names]


def each(function, spots):
    return [function(players, board) for players, board in spots]


def one_call_each(spots, rounds):
    """Our time and the peer's for a spot, once they have agreed on every one."""
    ours, theirs = (functools.partial(each, function, spots) for function in (equity, peer))
    np.testing.assert_allclose([result.equity for result in ours()], theirs(), atol=1e-6)
    return race(rounds, ours, theirs, repeats=1) / len(spots)


def many_flops():
    cards = distinct_hands(100_000, 7)
    hands, boards = cards[:, :4].reshape(-1, 2, 2).copy(), cards[:, 4:].copy()
    spots, answers = as_text(cards), []
    ours = functools.partial(equity_many, hands, boards)
    before = race(3, ours, repeats=1)
    (theirs,) = race(1, lambda: answers.extend(each(peer, spots)), repeats=1)
    np.testing.assert_allclose(ours(), answers, atol=1e-6)
    return min(*before, *race(3, ours, repeats=1)), theirs


def everyday_odds():
    flops = as_text(distinct_hands(1000, 7))
    deals = distinct_hands(1000, 6)[:20].reshape(-1, 3, 2).tolist()
    three_hands = [([format_cards(hand, "") for hand in deal], "") for deal in deals]
    measured = [
        ("Two known hands on a flop, one call", one_call_each(flops, 20), 1.5),
        ("100,000 such spots", many_flops(), 15),
        ("Three known hands, preflop", one_call_each(three_hands, 15), 8),
    ]
    for kind, flop in FLOPS.items():
        times = one_call_each([(["random", "random"], flop)], 3)
        measured.append((f"Any hand against any, on a flop of {kind}", times, 150))
    rows = [
        [name, _time(ours), _time(theirs), held(name, theirs / ours, least=least)]
        for name, (ours, theirs), least in measured
    ]
    return markdown_table(["Work", "pokerdat", "pokerfast", "Ratio"], rows)


def _time(seconds):
    for unit, size in [("s", 1), ("ms", 1e-3)]:
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} us"


if __name__ == "__main__":
    print(everyday_odds())
    sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)
