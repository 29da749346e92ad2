import dataclasses

import numpy as np
import pytest

from helpers import SMALL_RULES
from pokerdat_gen.errors import BuildError
from pokerdat_gen.rules.standard import RULES as STANDARD
from pokerdat_gen.states.unfold import unfold
from pokerdat_gen.tables.evaluator.layouts import evaluator_content
from pokerdat_gen.tables.evaluator.layouts.perfect_hash import find_offsets


def test_state_counts(standard_content):
    facts = standard_content.facts
    assert facts["folded-states.5"] == (1, 13, 169, 741, 2535)
    assert facts["folded-states.7"] == (1, 13, 169, 1755, 16432, 42783, 101907)
    assert sum(facts["states.7"]) <= 144_042


def test_memory_of_each_layout(standard_content):
    def raw_bytes(layout):
        return sum(a.nbytes for name, a in standard_content.sections.items() if layout in name)

    assert 0 < raw_bytes("machine") <= 11_000_000
    assert 0 < raw_bytes("hash") < 1_000_000


@pytest.mark.parametrize(("size", "classes"), [(2, 169), (3, 1755), (4, 16432), (5, 134459)])
def test_where_no_suit_dies_the_classes_are_the_published_isomorphism_counts(size, classes):
    assert len(unfold(dataclasses.replace(STANDARD, flush_size=0), size).keys) == classes


@pytest.mark.parametrize("seed", range(10))
def test_the_hash_is_perfect(seed):
    buckets, starts = np.divmod(np.random.default_rng(seed).choice(2**17, 780, replace=False), 1024)
    offsets = find_offsets(starts, buckets, 1024, 128)
    assert len(set((starts + offsets[buckets]) % 1024)) == 780


def test_keys_that_cannot_fit_end_the_search():
    assert find_offsets(np.array([0, 1, 0, 2]), np.array([0, 0, 1, 1]), 4, 2) is None


def test_rules_that_the_hash_layout_cannot_hold_are_refused():
    def flushes_lose(cards):
        category, ranks = STANDARD.value(cards)
        return (0 if category == 5 else category), ranks

    with pytest.raises(BuildError, match="matter too much for the hash"):
        evaluator_content(dataclasses.replace(SMALL_RULES, value=flushes_lose), {"hash": (6,)})
