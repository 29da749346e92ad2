import pickle
from itertools import combinations

import numpy as np
import pytest

import pokerdat
from helpers import changed, content_of, random_hands, write
from pokerdat import CardError, TableError


@pytest.fixture
def omaha(kernel):
    return pokerdat.load_omaha()


@pytest.mark.parametrize(
    ("rules", "five"), [("omaha", "standard"), ("omaha-low", "eight-or-better")]
)
def test_exactly_two_and_exactly_three(kernel, rules, five):
    omaha, poker = pokerdat.load_omaha(rules=rules), pokerdat.load(rules=five)
    assert omaha.info.kernel == kernel
    for held in (4, 5, 6):
        for shown in (3, 4, 5):
            # Two suits make flushes common, and few ranks full houses.
            decks = [range(52), range(0, 52, 2), [*range(16), *range(48, 52)]]
            cards = np.vstack([random_hands(700, held + shown, held, deck) for deck in decks])
            holes, boards = cards[:, :held], cards[:, held:]
            fives = [
                a + b
                for a in combinations(range(held), 2)
                for b in combinations(range(held, held + shown), 3)
            ]
            right = np.max([poker.score_many(cards[:, five]) for five in fives], axis=0)
            assert np.array_equal(omaha.score_many(holes, boards.astype(">i8")), right)
            for hole, board, score in zip(
                holes[::30].tolist(), boards[::30].tolist(), right[::30], strict=True
            ):
                assert omaha.score(hole, pokerdat.format_cards(board)) == score
                assert omaha.describe(score) == poker.describe(score)
                playing = omaha.best_hand(hole, board)
                if score:
                    assert (len({*playing} & {*hole}), poker.score(playing)) == (2, score)
                else:
                    assert playing == ()


@pytest.mark.parametrize(
    ("hole", "board", "cause"),
    [
        ([0, 1, 2], [4, 5, 6], "4, 5 or 6 hole cards, not 3"),
        ([0, 1, 2, 3, 7, 8, 9], [4, 5, 6], "hole cards, not 7"),
        ([0, 1, 2, 3], [4, 5], "3 to 5 cards, not 2"),
        ([0, 1, 2, 3], [4, 5, 6, 7, 8, 9], "3 to 5 cards, not 6"),
        ([0, 1, 2, 3], [4, 5, 3], "repeated card 2s"),
        ([0, 1, 2, 2], [4, 5, 6], "repeated card 2h"),
        ([0, 1, 2, 3], [4, 5, 5], "repeated card 3d"),
        ([0, 1, 2, 256 + 9], [4, 5, 6], "unknown card 265"),
        ([0, 1, 2, 3], [4, 5, -1], "unknown card -1"),
    ],
)
def test_bad_cards(omaha, hole, board, cause):
    with pytest.raises(CardError, match=cause):
        omaha.score(hole, board)
    with pytest.raises(CardError, match=cause):
        omaha.score_many([hole], [board])


def test_batches(omaha):
    cards = random_hands(140_000, 9)
    holes, boards, out = cards[:, :4], cards[:, 4:], np.empty(len(cards), dtype=np.uint16)
    assert omaha.score_many(holes, boards, threads=2, out=out) is out
    assert np.array_equal(out, pickle.loads(pickle.dumps(omaha)).score_many(holes, boards))
    with pytest.raises(CardError, match="do not broadcast"):
        omaha.score_many(holes, boards[:3])
    holes[-1, 0] = boards[-1, 4]
    with pytest.raises(CardError, match="row 139999: repeated"):
        omaha.score_many(holes, boards, threads=2, out=out)
    assert not out.any()


def test_each_loader_points_to_the_other():
    with pytest.raises(TableError, match="Open it with load_omaha"):
        pokerdat.load(rules="omaha")
    with pytest.raises(TableError, match="Open it with load\\."):
        pokerdat.load_omaha(rules="standard")


def test_both_tables_take_under_three_megabytes():
    assert sum(pokerdat.open_table(n).description.raw_bytes for n in ("omaha", "omaha-low")) < 3e6


@pytest.mark.parametrize(
    ("section", "bound"),
    [("steps", "state-rows"), ("state-rows", "scores"), ("flush-rows", "scores"), ("scores", None)],
)
def test_no_index_can_leave_the_table(kernel, tmp_path, section, bound):
    content = content_of(pokerdat.open_table("omaha-low"))
    array = content.sections[f"omaha.{section}"].copy()
    array.flat[-1] = len(content.sections[f"omaha.{bound}"]) if bound else 57
    path = write(changed(content, {f"omaha.{section}": array}, version=2), tmp_path / "a.dat")
    with pytest.raises(TableError, match=f"omaha.{section} holds a value above"):
        pokerdat.load_omaha(path)
