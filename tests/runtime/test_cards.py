import itertools

import numpy as np
import pytest

from pokerdat import CardError, format_cards, parse_cards

ACE_AND_KING = [
    "AsKd", "as kd", "AS,KD", "A♠ K♦", "A♠\ufe0fK♦\ufe0f", "A♤K♢", "[As Kd]", "['As', 'Kd']",
    " As\u00a0Kd\r\n", "As-Kd", "As;Kd;", "\ufeffAs\tKd", "\u201cAs Kd\u201d",
    ["As", "Kd"], ("AsKd",), [51, "kd"], [51, 45], (51, 45), np.array([51, 45], dtype=np.uint8),
    [np.int64(51), np.int8(45)], np.array(["As", "Kd"]),
]  # fmt: skip

BAD = [
    ("As As", "repeated card As"),
    ([51, "As"], "repeated card As"),
    ("As Xd", "unknown card 'Xd'"),
    ("AKs", "unknown card 'AKs'"),
    ("AsK", "unknown card 'K'"),
    ("A s", "unknown card 'A'"),
    ("1s", "unknown card '1s'"),
    ("110s", "unknown card '110s'"),
    ("51 45", "unknown card '51'"),
    ("As\0Kd", "unknown card"),
    ("As\ud800", "unknown card"),
    ("A\u017f", "unknown card"),
    ([52], "unknown card 52"),
    ([-1], "unknown card -1"),
    ([256], "unknown card 256"),
    ([2**32], "unknown card 4294967296"),
    ([10**5000], "unknown card of 16610 bits"),
    ([1.0], "unknown card 1.0"),
    ([True], "unknown card True"),
    ([np.True_], "unknown card"),
    ([None], "unknown card None"),
    ([[1, 2]], "unknown card"),
    (["As", ""], "empty"),
    (np.ma.array([1, 2], mask=[0, 1]), "unknown card masked"),
    (b"23", "not bytes"),
    ({1: 2}, "not dict"),
    (None, "not NoneType"),
    (7, "not int"),
    (np.array(7), "not ndarray"),
    (itertools.count(), "unknown card 52"),
    (itertools.cycle([1, 2]), "repeated card"),
]


@pytest.mark.parametrize("cards", ACE_AND_KING, ids=range(len(ACE_AND_KING)))
def test_every_way_to_write_a_hand_gives_the_same_cards_and_score(poker, cards):
    assert parse_cards(cards) == (51, 45)
    assert poker.describe(poker.score(cards)) == "high card, ace-king"


def test_numbering_and_round_trip():
    assert parse_cards("2c 2d 2h 2s 3c 10h") == (0, 1, 2, 3, 4, 34)
    assert parse_cards(format_cards(range(52))) == tuple(range(52))
    assert format_cards([51, 45], "") == "AsKd"


@pytest.mark.parametrize(("cards", "cause"), BAD, ids=range(len(BAD)))
def test_a_bad_card_is_named(poker, cards, cause):
    for read in (parse_cards, poker.score, poker.best_hand):
        with pytest.raises(CardError, match="unknown card" if "52" in cause else cause):
            read(cards)


def test_the_message_stays_short_for_long_text():
    with pytest.raises(CardError) as error:
        parse_cards("As " + "x" * 10**6)
    assert len(str(error.value)) < 200


def test_the_quick_reader_and_the_full_one_agree_on_random_text(poker):
    generator = np.random.default_rng(1)
    pieces = ["As", "kd", "TH", "10c", "2c", "9S", "7d", "Qh", "3s", " ", ",", "s", "A", "0", "♠"]
    accepted = 0
    for _ in range(3000):
        text = "".join(generator.choice(pieces, generator.integers(9)))
        try:
            expected = poker.score(parse_cards(text))
        except CardError:
            with pytest.raises(CardError):
                poker.score(text)
        else:
            accepted += 1
            assert poker.score(text) == expected
    assert accepted > 300
