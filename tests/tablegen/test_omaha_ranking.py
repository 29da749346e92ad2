from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest

import pokerdat
from helpers import changed, checks_passed, content_of, write
from pokerdat import TableError
from pokerdat_gen.files.packing import as_table
from pokerdat_odds import OmahaRange, tablekit

CONTENT = content_of(pokerdat.open_table("omaha-ranking"))


@pytest.mark.slow
def test_regeneration_gives_the_embedded_table():
    regenerated = pokerdat.open_table("omaha-ranking", source="generate")
    assert regenerated.info.digest == pokerdat.open_table("omaha-ranking").info.digest


def test_the_embedded_table_passes():
    assert len(checks_passed("omaha-ranking", as_table(CONTENT))) == 2


@pytest.mark.parametrize(
    ("section", "spoil", "cause"),
    [
        ("cards", lambda cards: cards[::-1].copy(), "every class"),
        ("equities", lambda equities: equities + 2, "mean equity"),
        ("equities", lambda equities: 10**6 - equities, "where dealing gives"),
    ],
)
def test_a_wrong_table_is_caught(section, spoil, cause):
    wrong = changed(CONTENT, {section: spoil(CONTENT.sections[section])})
    with pytest.raises(TableError, match=cause):
        checks_passed("omaha-ranking", as_table(wrong))


def test_a_malformed_table_is_refused_by_the_app(tmp_path, monkeypatch):
    cards = CONTENT.sections["cards"].copy()
    cards[0] = cards[1]
    write(changed(CONTENT, {"cards": cards}, version=2), tmp_path / "omaha-ranking.dat")
    monkeypatch.setenv("POKERDAT_PATH", str(tmp_path))
    with pytest.raises(TableError, match="every class once"):
        OmahaRange("15%")


def test_points_by_kinds_are_those_of_every_pair_of_hands():
    random, stock = np.random.default_rng(1), np.array([4, 3, 0, 1, 2, 3], dtype=np.uint8)
    pair_scores = random.integers(1, 9, (6, 6), dtype=np.uint16)
    pair_scores = np.maximum(pair_scores, pair_scores.T)
    kind_of = np.repeat(np.arange(6), stock)
    cards = np.array([*combinations(range(len(kind_of)), 4)])
    kinds, masks = kind_of[cards], (1 << cards).sum(axis=1)
    scores = np.max([pair_scores[a, b] for a, b in combinations(kinds.T, 2)], axis=0).astype(int)
    points = ((np.sign(scores[:, None] - scores) + 1) * (masks[:, None] & masks == 0)).sum(axis=1)
    right = dict(zip(map(tuple, kinds.tolist()), points.tolist(), strict=True))

    hands = [*combinations_with_replacement(range(6), 4)]
    found = tablekit.omaha_points(np.array(hands, dtype=np.uint8), stock, pair_scores)
    assert found.tolist() == [right.get(hand, 0) for hand in hands]
