"""Jokers, wild cards and nine cards, in every kernel and every form of a call."""

import pickle
from itertools import combinations

import numpy as np
import pytest

import pokerdat
from helpers import random_hands
from pokerdat import CardError, format_cards, parse_cards, parse_hands

WILD = {"joker": {52}, "two-jokers": {52, 53}, "deuces-wild": {0, 1, 2, 3}}
TABLES = [*WILD, "standard-nine"]


def crowded_hands(poker, count, size):
    """Random ones, and then those of a deck in which wild cards, flushes and quads are common."""
    few = sorted({*poker.deck[:8], *poker.deck[3::4], *poker.deck[-4:]})
    return np.vstack([random_hands(count, size, size, deck) for deck in (poker.deck, few)])


@pytest.mark.parametrize("name", TABLES)
def test_every_form_of_a_call_gives_the_best_five(kernel, name):
    poker = pokerdat.load(rules=name)
    fives = pokerdat.load() if name == "standard-nine" else poker
    for size in poker.sizes:
        hands = crowded_hands(poker, 1100, size)
        subsets = list(combinations(range(size), min(size, 5)))
        right = fives.score_many(hands[:, subsets]).max(axis=1)
        padded = np.insert(hands.astype(np.int8), 1, -1, axis=1)
        for found in (
            poker.score_many(hands),
            poker.score_many(np.asfortranarray(hands, np.int64)),
            poker.score_many(hands.astype(">i2")),
            poker.score_many(hands[:, :2], board=hands[:, 2:].astype(np.int32)),
            poker.score_many(padded, pad=-1),
            poker.score_masks(np.bitwise_or.reduce(np.uint64(1) << hands, axis=1)),
        ):
            assert np.array_equal(found, right)
        for hand, score in zip(hands[::50].tolist(), right[::50], strict=True):
            state = poker.start(size).add(hand[:-1])
            assert poker.score(hand) == poker.score(format_cards(hand, "")) == score
            assert state.next_scores()[hand[-1]] == state.add(hand[-1]).score() == score
    assert pickle.loads(pickle.dumps(poker)).score(hand) == score


@pytest.mark.parametrize(
    ("name", "board"), [("two-jokers", "As X 9s"), ("standard-nine", range(7))]
)
def test_boards(kernel, name, board):
    poker, board = pokerdat.load(rules=name), parse_cards(board, jokers=2)
    pairs = [(low, high) for high in range(52) for low in range(high)]
    right = [0 if {*pair} & {*board} else poker.score(board + pair) for pair in pairs]
    assert poker.score_boards(board).tolist() == right


@pytest.mark.parametrize("name", [*TABLES, "standard"])
def test_each_illegal_card_is_refused_at_each_place(kernel, name):
    poker = pokerdat.load(rules=name)
    legal = random_hands(100, poker.sizes[-1], deck=poker.deck)
    for place in range(poker.sizes[-1]):
        for card in (len(poker.deck), 54, 63, 64, 116, 255, legal[40, place - 1]):
            hands = legal.copy()
            hands[40, place] = card
            for given in (hands, hands.astype(np.int64)):
                with pytest.raises(CardError, match="row 40: (unknown|repeated) card"):
                    poker.score_many(given)
            with pytest.raises(CardError):
                poker.score(hands[40].tolist())
    with pytest.raises(CardError, match="unknown card"):
        poker.score_masks([1 << len(poker.deck) | 15])
    with pytest.raises(CardError, match="not 10"):
        poker.score(range(10))


@pytest.mark.parametrize("joker", ["X", "x", "Xx", "Jk", "JK", "jk", "🃏", "🃏\ufe0f"])
def test_the_names_of_a_joker(kernel, joker):
    one, two = pokerdat.load(rules="joker"), pokerdat.load(rules="two-jokers")
    for hand in (f"As Ah Ad Ac {joker}", f"As{joker}AhAdAc", [51, joker, "Ah Ad", "Ac"]):
        assert one.describe(one.score(hand)) == "five of a kind, aces"
    both = f"{joker} Ks Kh,{joker} Kd"
    assert parse_cards(both, jokers=2) == (52, 47, 46, 53, 45)
    assert two.describe(two.score(both)) == "five of a kind, kings"
    assert two.start(5).add(joker).add([joker]).cards == (52, 53)
    for column in ([both], np.array([both])):
        assert parse_hands(column, jokers=2).tolist() == [[52, 47, 46, 53, 45]]
        with pytest.raises(CardError, match="row 0: repeated joker: the deck has only one"):
            parse_hands(column, jokers=1)
        with pytest.raises(CardError, match="row 0: unknown card"):
            parse_hands(column)
    with pytest.raises(CardError, match="only one"):
        one.score(both)
    with pytest.raises(CardError, match="unknown card"):
        pokerdat.load().score(f"As {joker}")


def test_text_that_could_be_one_joker_or_two(kernel):
    one, two = pokerdat.load(rules="joker"), pokerdat.load(rules="two-jokers")
    for name in ("XX", "xx", "xX"):
        assert one.score(f"AsKd7h2c{name}") == one.score("As Kd 7h 2c X")
        with pytest.raises(CardError, match="one joker or two: write Xx, or Xx Xx"):
            two.score(f"AsKd7h2c{name}")
    assert parse_cards(format_cards([52, 53, 0], ""), jokers=2) == (52, 53, 0)
    with pytest.raises(ValueError, match="jokers must be 0, 1 or 2"):
        parse_cards("As", jokers=3)


def test_a_pad_may_be_a_jokers_number_only_in_a_deck_without(kernel):
    assert pokerdat.load().score_many([[0, 52]], pad=52).tolist() == [1]
    joker = pokerdat.load(rules="joker")
    assert joker.score_many([[53, 52, 48, 49, 50, 51]], pad=53).tolist() == [joker.top_score]
    with pytest.raises(ValueError, match="not a card"):
        joker.score_many([[0, 1, 2, 3, 4, 52]], pad=52)


@pytest.mark.parametrize("name", WILD)
def test_what_wild_cards_stand_for_makes_the_same_hand(name):
    poker, standard = pokerdat.load(rules=name), pokerdat.load()
    seen = set()
    for hand in (hand for size in (5, 7) for hand in crowded_hands(poker, 500, size).tolist()):
        best, stand_ins, score = poker.best_hand(hand), poker.stands_for(hand), poker.score(hand)
        assert poker.score(best) == score
        assert list(stand_ins) == [card for card in best if card in WILD[name]]
        natural = [stand_ins.get(card, card) for card in best]
        seen.add(poker.category(score))
        if poker.category(score) == "five of a kind":
            assert len({card // 4 for card in natural}) == 1
            continue
        assert standard.describe(standard.score(natural)) == poker.describe(score)
        assert [card // 4 for card in standard.best_hand(natural)] == [c // 4 for c in natural]
        assert not {meant for card, meant in stand_ins.items() if meant != card} & set(hand)
    assert seen >= set(standard.categories)


@pytest.mark.parametrize(
    ("name", "hand", "words", "meant"),
    [
        ("deuces-wild", "4d 5c 6h 7d 9c Tc 2s", "straight, ten high", "8s"),
        ("deuces-wild", "Ah 2s 3h 4h 5h", "straight flush, five high", "2h"),
        ("deuces-wild", "Ah 2c 2h 3h 4h", "straight flush, five high", "5h 2h"),
        ("joker", "As Ks 9s 5s X", "flush, ace-king-queen-nine-five", "Qs"),
        ("joker", "X As Ks Qs Js Ts", "straight flush, ace high", ""),
        ("standard-nine", "As Ks 9s 5s 3s Ah Ad Kh", "full house, aces over kings", ""),
    ],
)
def test_known_hands(name, hand, words, meant):
    poker = pokerdat.load(rules=name)
    assert poker.describe(poker.score(hand)) == words
    assert format_cards(poker.stands_for(hand).values()) == meant


def test_c_that_knows_only_the_older_layouts_is_not_given_these(kernel):
    names = {name: repr(pokerdat.load(rules=name).capsule) for name in ("standard", "joker")}
    if kernel != "python":
        assert '"pokerdat.tables.1"' in names["standard"]
        assert '"pokerdat.tables.2"' in names["joker"]
    else:
        assert set(names.values()) == {"None"}
