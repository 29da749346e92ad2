"""The odds beside their peers."""

import ctypes
import functools
from itertools import combinations, starmap

import numpy as np
import pkrbot
import poker_equity
import pokerfast.equity
from phevaluator._pheval import evaluate_7cards, evaluate_plo4_cards

import pokerdat
from helpers import PEER_GAMES, random_hands
from pokerdat import format_cards, parse_cards
from pokerdat.cards import CARD_NAMES
from pokerdat_odds import HandIndex, equity, equity_many, settle, settle_many, strength, winners

from .timing import MILLION, duration, markdown_table, race, rate, ratio
from .workloads import EQUITIES, distinct_hands, hands_of_deck

by_pokerfast = functools.partial(pokerfast.equity.equity, threads=1)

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
    ours, theirs = (functools.partial(each, function, spots) for function in (equity, by_pokerfast))
    np.testing.assert_allclose([result.equity for result in ours()], theirs(), atol=1e-6)
    return race(rounds, ours, theirs, repeats=1) / len(spots)


def many_flops():
    cards = distinct_hands(100_000, 7)
    hands, boards = cards[:, :4].reshape(-1, 2, 2).copy(), cards[:, 4:].copy()
    spots, answers = as_text(cards), []
    ours = functools.partial(equity_many, hands, boards)
    before = race(3, ours, repeats=1)
    (theirs,) = race(1, lambda: answers.extend(each(by_pokerfast, spots)), repeats=1)
    np.testing.assert_allclose(ours(), answers, atol=1e-6)
    return min(*before, *race(3, ours, repeats=1)), theirs


def everyday_odds():
    flops = as_text(distinct_hands(1000, 7))
    deals = distinct_hands(1000, 6)[:20].reshape(-1, 3, 2).tolist()
    three_hands = [([format_cards(hand, "") for hand in deal], "") for deal in deals]
    measured = [
        ("Two known hands on a flop, one call", one_call_each(flops, 20)),
        ("100,000 such spots", many_flops()),
        ("Three known hands, preflop", one_call_each(three_hands, 15)),
    ]
    for hands in (["AA", "KK", "QQ"], ["AKs", "QQ", "76s"], ["AKo", "AKo", "22"]):
        measured.append((f"{', '.join(hands)}, preflop", one_call_each([(hands, "")], 9)))
    for kind, flop in FLOPS.items():
        times = one_call_each([(["random", "random"], flop)], 3)
        measured.append((f"Any hand against any, on a flop of {kind}", times))
    rows = [
        [name, duration(ours), duration(theirs), ratio(theirs / ours)]
        for name, (ours, theirs) in measured
    ]
    return markdown_table(["Work", "pokerdat", "pokerfast", "Ratio"], rows)


def payouts():
    """Beside plain Python that checks no more than `score` does, and ignores odd chips."""
    poker, cards = pokerdat.load(), random_hands(MILLION, 17).astype(np.int8)
    hands, boards = cards[:, 5:].reshape(-1, 6, 2).copy(), cards[:, :5].copy()
    chips = np.random.default_rng(0).integers(1, 200, (MILLION, 6))
    deals = list(zip(*(part[:2000].tolist() for part in (hands, boards, chips)), strict=True))

    def plain_winners(seats, board):
        scores = [poker.score(hand + board) for hand in seats]
        best = max(scores)
        return [seat for seat, score in enumerate(scores) if score == best]

    def plain_settle(seats, board, amounts):
        scores, paid, below = [poker.score(hand + board) for hand in seats], [0] * 6, 0
        for level in sorted(set(amounts)):
            players = [seat for seat in range(6) if amounts[seat] >= level]
            best = max(scores[seat] for seat in players)
            tied = [seat for seat in players if scores[seat] == best]
            for seat in tied:
                paid[seat] += (level - below) * len(players) // len(tied)
            below = level
        return paid

    def calls(function, arguments):
        return functools.partial(each_deal, function, [deal[:arguments] for deal in deals])

    def each_deal(function, given):
        return list(starmap(function, given))

    in_python = "The same in plain Python over `score`"
    measured = [
        ("`winners`", in_python, race(9, calls(winners, 2), calls(plain_winners, 2)) / 2000),
        ("`settle`", in_python, race(9, calls(settle, 3), calls(plain_settle, 3)) / 2000),
        (
            "`settle_many`, a million hands",
            "`score_many` of the same hands",
            race(
                5,
                lambda: settle_many(hands, boards, chips),
                lambda: poker.score_many(hands, board=boards[:, None]),
            ),
        ),
    ]
    rows = [
        [work, duration(a), other, duration(b), ratio(b / a)] for work, other, (a, b) in measured
    ]
    return markdown_table(["Six seats", "Time", "Compared with", "Time", "Ratio"], rows)


def holdem():
    rows = []
    for name in ("three-hands", "ranges-preflop", "ranges-flop", "any-flop"):
        players, options = EQUITIES[name]
        ours = functools.partial(equity, players, **options)
        theirs = functools.partial(
            pokerfast.equity.equity, players, options.get("board", ""), threads=1
        )
        mine, peer = race(4 if name in ("ranges-preflop", "any-flop") else 40, ours, theirs)
        rows.append([name, duration(mine), duration(peer), ratio(peer / mine)])
    for players in (2, 6):
        ours = functools.partial(equity, ["random"] * players, trials=5_000_000, seed=1)
        turns = [(race(1, ours)[0] / 5_000_000, _peer_seconds_a_trial(players)) for _ in range(5)]
        mine, peer = map(min, zip(*turns, strict=True))
        rows.append([f"sampled-{players}", rate(mine, 1), rate(peer, 1), ratio(peer / mine)])
    mine, peer = race(4, lambda: strength("AdQc", "3h4cJh"), _strength_by_phevaluator)
    rows.append(["strength-flop", duration(mine), duration(peer), ratio(peer / mine)])
    return markdown_table(["Hold'em", "pokerdat", "Peer", "Ratio"], rows)


def other_games():
    def row(work, mine, peer, show):
        return [work, show(mine), show(peer), ratio(peer / mine)]

    cards = distinct_hands(MILLION, 9)
    holes, boards, few = cards[:, :4].copy(), cards[:, 4:].copy(), cards[:20_000].tolist()
    omaha, hands = pokerdat.load_omaha(), EQUITIES["omaha"][0]
    mine, peer = race(
        10, lambda: omaha.score_many(holes, boards), lambda: list(starmap(evaluate_plo4_cards, few))
    )
    rows = [row("Omaha batch", mine / MILLION, peer / len(few), lambda s: f"{s * 1e9:.0f} ns")]
    times = race(
        3,
        lambda: equity(hands, game="omaha"),
        lambda: poker_equity.exact_from_text("omaha", hands, "", ""),
    )
    rows.append(row("Omaha, exact", *times, duration))
    for game, size, name in PEER_GAMES:
        players = ["*" * size] * 2
        times = race(
            3,
            functools.partial(equity, players, game=game, trials=300_000, seed=1),
            functools.partial(
                poker_equity.chunk_from_text, name, players, samples=300_000, seed=1, threads=1
            ),
            repeats=2,
        )
        rows.append(row(f"{game}, {size} cards, sampled", *times, lambda s: rate(s, 300_000)))
    return markdown_table(["Other games", "pokerdat", "Peer", "Ratio"], rows)


def other_rules():
    names = ["standard", "short-deck", "short-deck-trips", "ace-to-five", "eight-or-better"]
    scorers = [pokerdat.load(rules=name) for name in names]
    works = [functools.partial(s.score_many, hands_of_deck(MILLION, 7, s.deck)) for s in scorers]
    times = race(40, *works)
    rows = [[name, rate(t), f"{t / times[0]:.2f}x"] for name, t in zip(names, times, strict=True)]
    return markdown_table(["Seven cards", "Speed", "Time over standard"], rows)


def hand_indexes():
    hands, rows = distinct_hands(MILLION, 7), []
    cards = [pkrbot.Card(name) for name in CARD_NAMES]
    theirs = [[cards[card] for card in hand] for hand in hands.tolist()]
    for index in map(HandIndex, [(2, 3), (2, 5), (2, 3, 1, 1)]):
        ours = hands[:, : sum(index.rounds)].copy()
        works = (
            functools.partial(index.index, ours),
            functools.partial(index.unindex, index.index(ours)),
        )
        peer, *times = race(6, lambda: list(map(pkrbot.evaluate, theirs)), *works)
        rows.append([index.rounds, *(f"{rate(t)}, {ratio(peer / t)}" for t in times), rate(peer)])
    return markdown_table(["Rounds", "`index`", "`unindex`", "pkrbot"], rows)


def _peer_seconds_a_trial(players):
    """Only pokerfast's private call says how many trials it ran."""
    ranges = (ctypes.c_char_p * players)(*[b"random"] * players)
    shares, trials = (ctypes.c_double * players)(), ctypes.c_uint64()
    arguments = [ranges, players, b"", b"", 0, 0.0, 1, 0.5, shares, ctypes.byref(trials)]
    (seconds,) = race(1, lambda: pokerfast.equity._load().pf_equity(*arguments), repeats=1)
    return seconds / trials.value


def _strength_by_phevaluator():
    """Only the scoring and comparing, through its fastest call: less than the figures need."""
    hand, board = parse_cards("AdQc"), parse_cards("3h4cJh")
    deck = sorted(set(range(52)) - {*hand, *board})
    (x, y), (f1, f2, f3), ahead = hand, board, 0
    for turn, river in combinations(deck, 2):
        ours = evaluate_7cards(x, y, f1, f2, f3, turn, river)
        for a, b in combinations([card for card in deck if card not in (turn, river)], 2):
            ahead += ours < evaluate_7cards(a, b, f1, f2, f3, turn, river)
    return ahead
