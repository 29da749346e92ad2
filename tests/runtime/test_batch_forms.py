"""Batches as people hold them, each against one hand at a time on the plain reader."""

import functools
from itertools import combinations

import numpy as np
import pytest

import pokerdat
from helpers import EMBEDDED, SMALL_RULES, random_hands, write
from pokerdat import CardError, tablefile

COMBOS = [(high, low) for high in range(52) for low in range(high)]


@functools.cache
def plain():
    return tablefile.evaluator(tablefile.read(EMBEDDED), kernel="python")


def each(hands):
    """By the single call, which other tests hold against the rules."""
    score = pokerdat.load().score
    return [score([card for card in hand if card >= 0]) for hand in np.asarray(hands).tolist()]


def masks_of(hands):
    bits = np.where(hands >= 0, np.int64(1) << hands.astype(np.int64).clip(0), 0)
    return bits.sum(axis=-1).astype(np.uint64)


def ragged(count, sizes, width, seed=0):
    """Hands of mixed sizes, with -1 anywhere among their cards."""
    generator = np.random.default_rng(seed)
    hands = random_hands(count, min(width, 52), seed).astype(np.int64)
    hands = np.pad(hands, [(0, 0), (0, width - hands.shape[1])])
    hands[np.arange(width) >= generator.choice(sizes, (count, 1))] = -1
    return generator.permuted(hands, axis=1)


def test_masks_of_one_size_and_of_mixed_sizes(any_layout):
    for size in any_layout.sizes:
        hands = random_hands(2100, size, size)
        assert any_layout.score_masks(masks_of(hands)).tolist() == each(hands)
    hands = ragged(2100, any_layout.sizes, 7)
    assert any_layout.score_masks(masks_of(hands)).tolist() == each(hands)


def test_masks_of_every_multiset_of_ranks_and_every_flush(poker):
    fives = np.array(list(combinations(range(13 + 4), 5))) - np.arange(5)
    hands = (4 * fives + np.arange(5) % 4)[fives[:, 0] != fives[:, 4]]
    suited = 4 * np.array(list(combinations(range(13), 7)))
    for some in (hands, *(suited + suit for suit in range(4))):
        assert poker.score_masks(masks_of(some)).tolist() == each(some)


def test_masks_in_any_shape_and_type(poker):
    hands = random_hands(120, 7)
    masks, expected = masks_of(hands), np.array(each(hands))
    for form in (masks.astype(np.int64), masks.astype(">u8"), masks.tolist()):
        assert (poker.score_masks(form) == expected).all()
    turned = poker.score_masks(masks.reshape(4, 30).T)
    assert (turned == expected.reshape(4, 30).T).all()
    assert poker.score_masks(int(masks[0])) == expected[0]
    assert poker.score_masks([]).shape == (0,)


def test_every_bad_mask_is_found(any_layout):
    masks = masks_of(random_hands(1100, 5))
    faults = {0: "not 0", 2**8 - 1: "not 8", 2**52 - 1: "not 52", 2**64 - 1: "unknown card 52"}
    faults |= {15 | 1 << bit: f"unknown card {bit}" for bit in range(52, 64)}
    faults |= {2 ** (16 + 5) - 1: "not 21"}
    for number, (mask, cause) in enumerate(faults.items()):
        bad, row = masks.copy(), number * 67
        bad[[row, -1]] = mask
        with pytest.raises(CardError, match=f"row {row}: .*{cause}"):
            any_layout.score_masks(bad)


@pytest.mark.parametrize(
    "masks",
    [np.arange(1, 8, dtype=np.uint8), [3.0], np.array([3.0]), [True], [-1], [2**64], "AsKd",
     [np.array([3, 7]), np.array([3])], np.array([-1]), np.ma.array([3, 5], mask=[0, 1])],
    ids=repr,
)  # fmt: skip
def test_what_is_no_mask_is_refused(masks):
    with pytest.raises(CardError):
        pokerdat.load().score_masks(masks)


@pytest.mark.parametrize("dtypes", [("u1", "u1"), ("i8", "i8"), (">i2", "i1"), ("u1", "i4")])
def test_hole_cards_with_boards(any_layout, dtypes):
    size = any_layout.sizes[-1]
    hands = random_hands(1100, size)
    expected = each(hands)
    for held in range(size + 1):
        holes, boards = hands[:, :held].astype(dtypes[0]), hands[:, held:].astype(dtypes[1])
        assert any_layout.score_many(holes, board=boards).tolist() == expected


def test_leading_axes_broadcast(poker):
    holes = random_hands(6 * 70, 2, deck=range(30)).reshape(6, 1, 70, 2)
    boards = random_hands(5, 5, deck=range(30, 52)).reshape(5, 1, 5)
    for cards, board in [(holes, boards), (holes[0, 0, 0], boards), (holes[::-2], boards[0, 0])]:
        shape = np.broadcast_shapes(cards.shape[:-1], board.shape[:-1])
        whole = [np.broadcast_to(part, (*shape, part.shape[-1])) for part in (cards, board)]
        whole = np.concatenate(whole, axis=-1)
        expected = np.reshape(each(whole.reshape(-1, 7)), shape)
        for scores in (poker.score_many(cards, board=board), poker.score_many(whole)):
            assert (scores.shape, scores.tolist()) == (shape, expected.tolist())
        assert (poker.score_many(whole.swapaxes(0, -2)) == expected.swapaxes(0, -1)).all()
    assert poker.score_many([51, 47], board=[43, 39, 35]) == 9841
    assert poker.score_many([], board=[43, 39, 35]).shape == (0,)
    assert poker.score_many([[20, 21]], board=[]).tolist() == [3865]
    assert poker.score_many(holes[:0], board=boards).shape == (0, 5, 70)

    holes[4, 0, 9, 0] = boards[3, 0, 0]
    for cards, board, cause in [
        (holes, boards, r"row \(4, \d, 9\) of the shape \(6, 5, 70\): repeated card"),
        (holes[:, 0], boards, "do not broadcast"),
        (holes, np.arange(6), "not 8"),
        ("As Ks", boards, "last axis.*parse_hands"),
        ([], boards[:, 0], "do not broadcast"),
        (holes, [[1.0, 2.0, 3.0]], "float64"),
    ]:
        with pytest.raises(CardError, match=cause):
            poker.score_many(cards, board=board)


def test_omaha_takes_leading_axes(kernel):
    omaha, cards = pokerdat.load_omaha(), random_hands(60, 9).reshape(3, 20, 9)
    expected = [[omaha.score(hand[:4], hand[4:]) for hand in some] for some in cards.tolist()]
    assert omaha.score_many(cards[..., :4], cards[..., 4:]).tolist() == expected


@pytest.mark.parametrize(("dtype", "pad"), [("i1", -1), ("u1", 255), (">i4", 52), ("i8", -(2**40))])
def test_padded_rows(any_layout, dtype, pad):
    for width in (7, 9, 64):
        hands = ragged(1100, any_layout.sizes, width, width)
        padded, expected = np.where(hands < 0, pad, hands).astype(dtype), each(hands)
        assert any_layout.score_many(padded, pad=pad).tolist() == expected
        assert (
            any_layout.score_many(padded[:, :2], board=padded[:, 2:], pad=pad).tolist() == expected
        )
    full = random_hands(1100, 5)
    assert any_layout.score_many(full.astype(dtype), pad=pad).tolist() == each(full)


def test_the_first_bad_padded_row_is_named(poker):
    hands = ragged(1500, [5, 6, 7], 9)
    faults = {
        "not 0": [-1] * 9,
        "not 8": [*range(8), -1],
        "repeated card": [*range(6), 0, -1, -1],
        "unknown card -2": [*range(5), -2, -1, -1, -1],
        "unknown card 254": [*range(4), 254, -1, -1, -1, -1],
    }
    for row, (cause, hand) in zip(range(700, 0, -100), faults.items(), strict=False):
        hands[row] = hand
        with pytest.raises(CardError, match=f"row {row}: .*{cause}"):
            poker.score_many(hands, pad=-1)


def test_padding_is_never_guessed(poker):
    assert poker.score_many([[0], [20, 21]], pad=-1).tolist() == [1, 3865]
    for number, pad in [(255, -1), (254, 255), (254, -1)]:
        with pytest.raises(CardError, match=f"unknown card {number}"):
            poker.score_many(np.array([[0, number]], dtype=np.uint8), pad=pad)
    for pad in (0, 51, True):
        with pytest.raises(ValueError, match="not a card"):
            poker.score_many([[1, 2]], pad=pad)
    with pytest.raises(CardError, match="at most 64"):
        poker.score_many(np.full((1, 65), -1), pad=-1)


def on_board(poker, board):
    def score(combo):
        is_live = {*combo} <= {*poker.deck} - {*board}
        return poker.score([*board, *combo]) if is_live else 0

    return list(map(score, COMBOS))


def test_every_combo_on_boards(any_layout):
    reference = pokerdat.load() if any_layout.info.kernel != "python" else plain()
    for size in (size - 2 for size in any_layout.sizes if size >= 2):
        boards = random_hands(3, size, size).tolist()
        # With every number of cards in one suit.
        boards += [[4 * (2 * i + 1) + (3 if i < suited else i % 3) for i in range(size)]
                   for suited in range(3, size + 1)]  # fmt: skip
        scores = any_layout.score_boards(np.array(boards, dtype=np.int64))
        assert scores.tolist() == [on_board(reference, board) for board in boards]
        assert not size or (any_layout.score_boards(boards[0]) == scores[0]).all()


@pytest.mark.parametrize("rules", ["short-deck", "eight-or-better", "three-card", "badugi"])
def test_other_rules_by_masks_and_boards(kernel, rules):
    poker = pokerdat.load(rules=rules)
    for size in poker.sizes:
        hands = random_hands(300, size, size, poker.deck)
        assert (poker.score_masks(masks_of(hands)) == poker.score_many(hands)).all()
    boards = hands[:4, 2:]
    assert poker.score_boards(boards).tolist() == [on_board(poker, b) for b in boards.tolist()]


def test_cards_outside_the_deck_and_bad_boards(kernel, small_content, tmp_path):
    small = pokerdat.load(write(small_content, tmp_path / "small.dat"))
    hands = random_hands(300, 5, deck=SMALL_RULES.deck)
    hands[200, 0] = 45
    for score, form in [(small.score_masks, masks_of(hands)), (small.score_boards, hands)]:
        with pytest.raises(CardError, match="row 200: card Kd .* not in the deck"):
            score(form)
    for boards, cause in [([[0, 1, 1]], "row 0: repeated"), ([range(6)], "two cards.*not 8")]:
        with pytest.raises(CardError, match=cause):
            small.score_boards(boards)


def test_threads_and_out_in_every_form(native):
    poker, hands = pokerdat.load(), ragged(150_000, [5, 6, 7], 7)
    boards = random_hands(900, 5).reshape(30, 30, 5)
    for score, given in [
        (functools.partial(poker.score_many, pad=-1), hands.reshape(3, -1, 7)),
        (poker.score_masks, masks_of(hands)),
        (poker.score_boards, boards),
    ]:
        expected = score(given)
        for out in (np.empty_like(expected), np.empty_like(expected, order="F")):
            assert score(given, threads=3, out=out) is out
            assert (out == expected).all()


def test_categories_and_classic_ranks_of_arrays():
    poker = pokerdat.load()
    assert poker.categories[::4] == ("high card", "straight", "straight flush")
    scores = poker.score_many(random_hands(600, 7).reshape(20, 30, 7))
    names = np.array(poker.categories)[poker.category_index(scores)]
    assert names.ravel().tolist() == list(map(poker.category, scores.flat))
    assert poker.classic_rank(scores).ravel().tolist() == list(map(poker.classic_rank, scores.flat))
    assert poker.category_index([]).shape == (0,)
    assert pokerdat.load(rules="eight-or-better").category_index([0]).tolist() == [0]
    for method in (poker.category_index, poker.classic_rank):
        for bad in (0, -1, 9842, 65536 + 5):
            with pytest.raises(ValueError, match=f"{bad} is not a score"):
                method([9841, bad])
        for bad, cause in [(1.0, "integers"), (True, "boolean")]:
            with pytest.raises(TypeError, match=cause):
                method([9841, bad])
    with pytest.raises(ValueError, match="3865 has no classic rank"):
        poker.classic_rank([9841, 3865])


def test_card_numbers_are_not_scored_as_masks():
    poker, royal = pokerdat.load(), [51, 47, 43, 39, 35]
    for cards in ([royal[:2]], [royal], np.array([royal] * 3)):
        with pytest.raises(CardError, match="card numbers, not masks"):
            poker.score_masks(cards)
    assert poker.score_masks([1, 2, 4, 8, 16])[-1] == poker.score_masks([[16, 1 << 51]])[0, 0]
