import gc
import pickle
from functools import reduce

import numpy as np
import pytest

from helpers import random_hands
from pokerdat import CardError, State, format_cards, load


def test_next_scores_are_those_of_the_whole_hands(any_layout):
    for size in any_layout.sizes:
        for hand in random_hands(10, size - 1).tolist():
            expected = [
                -1 if card in hand else any_layout.score([*hand, card]) for card in range(52)
            ]
            assert any_layout.start(size).add(hand).next_scores() == expected


def test_adding_leaves_the_old_state_as_it_was(poker):
    flop = poker.start(7).add("As Ks").add(["Qs", 39, "2d"])
    royal, pair = flop.add("Ts").add(0), flop.add("2c 3d")
    assert flop.cards == (51, 47, 43, 39, 1)
    assert (royal.score(), poker.category(pair.score())) == (9841, "pair")
    assert pickle.loads(pickle.dumps(royal)).score() == 9841


def test_misuse_is_refused(poker):
    state = poker.start(3).add("As")
    for attempt, cause in [
        (lambda: poker.start(8), "not 8"),
        (lambda: state.add("As"), "repeated card As"),
        (lambda: state.add(True), "unknown card True"),
        (lambda: state.add(-1), "unknown card -1"),
        (lambda: state.add([3, 3]), "repeated card"),
        (lambda: state.add(52), "unknown card 52"),
        (lambda: state.add("2c 3c 4c"), "takes 3 cards, not 4"),
        (state.score, "needs 3 of 3 cards, not 1"),
        (state.next_scores, "needs 2 of 3 cards, not 1"),
    ]:
        with pytest.raises(CardError, match=cause):
            attempt()


def test_every_way_of_adding_gives_the_score_of_the_whole(any_layout):
    forms = [int, np.uint8, lambda card: [card], lambda card: format_cards([card])]
    for size in any_layout.sizes:
        for hand in random_hands(20, size).tolist():
            state = any_layout.start(size)
            for place, card in enumerate(hand):
                state = state.add(cards=forms[place % 4](card))
            assert isinstance(state, State)
            assert (state.cards, state.score()) == (tuple(hand), any_layout.score(hand))
            assert State.score(reduce(State.add, hand, any_layout.start(size))) == state.score()


def test_a_state_outlives_its_evaluator(kernel):
    state = load().start(2).add("7c")
    gc.collect()
    assert state.add("7d").score() == 3865
