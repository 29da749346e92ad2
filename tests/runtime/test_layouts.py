"""Files whose checksums are all valid, and whose content is not."""

import numpy as np
import pytest

import pokerdat
from helpers import SMALL_RULES, changed, random_hands, write
from pokerdat import TableError


def with_item(array, value):
    copy = array.copy()
    copy.flat[-1] = value
    return copy


@pytest.mark.parametrize(
    ("layout", "name", "change", "cause"),
    [
        ("hash", "hash.keys", lambda a: a[:12], "wrong type or shape"),
        ("hash", "hash.7.scores", lambda a: a[:-1], "wrong type or shape"),
        ("hash", "hash.7.scores", lambda a: a.astype("u1"), "wrong type or shape"),
        ("hash", "hash.7.scores", lambda a: with_item(a, 60000), "value above"),
        ("hash", "hash.7.offsets", lambda a: a[:3], "wrong type or shape"),
        ("hash", "hash.6.flushes", lambda a: a[:4096], "wrong type or shape"),
        ("hash", "hash.5.flushes", lambda a: None, "missing"),
        ("machine", "machine.7.0", lambda a: a[:3], "rows of 13"),
        ("machine", "machine.7.3", lambda a: a.ravel()[:-1], "rows of 13"),
        ("machine", "machine.7.4", lambda a: with_item(a, 2**32 - 1), "value above"),
        ("machine", "machine.7.6", lambda a: a[:-4], "machine.7.5 holds a value above"),
        ("machine", "machine.5.4", lambda a: with_item(a, 60000), "value above"),
        ("machine", "machine.3.1", lambda a: None, "missing"),
        ("prime", "prime.5.scores", lambda a: a[:-1], "wrong type or shape"),
        ("prime", "prime.primes", lambda a: a[:51], "wrong type or shape"),
    ],
)
def test_an_unsafe_section_is_refused(kernel, small_content, tmp_path, layout, name, change, cause):
    bad = changed(small_content, {name: change(small_content.sections[name])})
    with pytest.raises(TableError, match=f"malformed: .*{cause}"):
        pokerdat.load(write(bad, tmp_path / "bad.dat"), layout=layout)


@pytest.mark.parametrize(
    "facts",
    [
        {"hash.sizes": (8,)},
        {"hash.sizes": (0,)},
        {"hash.sizes": ()},
        {"hash.sizes": (5, 5)},
        {"hash.sizes": None, "machine.sizes": None, "prime.sizes": None},
        {"ranks": (13,)},
        {"ranks": None},
        {"flush-size": (0,)},
        {"flush-size": (3,)},
        {"flush-size": (4,)},
        {"flush-size": (9,)},
        {"hand-size": (0,)},
        {"top-score": (65536,)},
        {"top-score": (5,)},
    ],
    ids=str,
)
def test_an_impossible_fact_is_refused(small_content, tmp_path, facts):
    with pytest.raises(TableError, match="malformed"):
        pokerdat.load(write(changed(small_content, facts=facts), tmp_path / "bad.dat"))


def test_names_that_do_not_fit_the_scale_are_refused(small_content, tmp_path):
    short = {name: small_content.sections[name][:-1] for name in ("descriptions", "playing-ranks")}
    poker = pokerdat.load(write(changed(small_content, short), tmp_path / "bad.dat"))
    with pytest.raises(TableError, match="a line for each score"):
        poker.describe(1)
    with pytest.raises(TableError, match="playing-ranks"):
        poker.best_hand("As")


def test_a_table_of_another_kind_or_layout_says_so(small_content, tmp_path, prime_file):
    with pytest.raises(TableError, match="open_table"):
        pokerdat.load(write(changed(small_content, kind="counts"), tmp_path / "counts.dat"))
    with pytest.raises(TableError, match="no machine layout. Choose from prime"):
        pokerdat.load(prime_file, layout="machine")


@pytest.mark.parametrize("layout", ["hash", "machine"])
def test_kernels_agree_even_on_a_safe_table_of_noise(
    kernel, small_content, tmp_path, monkeypatch, layout
):
    generator = np.random.default_rng(3)
    noise = {
        name: generator.integers(0, array.max(), array.shape, array.dtype, endpoint=True)
        for name, array in small_content.sections.items()
        if name.startswith(layout)
    }
    path = write(changed(small_content, noise), tmp_path / "noise.dat")
    poker = pokerdat.load(path, layout=layout)
    monkeypatch.setenv("POKERDAT_KERNEL", "python")
    plain = pokerdat.load(path, layout=layout)
    for size in poker.sizes:
        # A machine of noise depends on the cards' order, and a vector kernel sorts them.
        hands = np.sort(random_hands(1500, size, deck=SMALL_RULES.deck))
        expected = [plain.score(hand) for hand in hands.tolist()]
        assert poker.score_many(hands).tolist() == expected
        assert [poker.score(hand) for hand in hands.tolist()] == expected
