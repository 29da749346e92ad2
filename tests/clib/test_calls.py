"""The library's calls give what the Python runtime's do, for good input and for bad."""

import ctypes
import functools
import os
import random
import sys
from pathlib import Path

import numpy as np
import pytest

import pokerdat
from conformance.c_library import Error
from conformance.cases import FORMAT_1, MACHINES, hand_values, read_content
from conformance.checking import check_all, read_json
from helpers import EMBEDDED, changed, random_hands
from pokerdat import CardError, TableError, tablefile
from pokerdat_gen.files.packing import FAST, pack
from pokerdat_odds import HandIndex

DATA = Path(tablefile.DATA_FOLDER)
KERNELS = pokerdat._native.KERNELS

pytestmark = pytest.mark.clib


def outcome(call, *arguments):
    try:
        return call(*arguments)
    except CardError:
        return CardError


def test_every_conformance_case(library, cases):
    listed = read_json(cases / "cases.json")
    checked = check_all(library.open, cases, KINDS)
    assert checked == len(listed["tables"] + listed["damaged"])


@pytest.mark.parametrize("kernel_name", KERNELS)
def test_batches_on_every_kernel(library, cases, kernel_name):
    for path in sorted(cases.glob("*.vectors.json")):
        vectors = read_json(path)
        data = (cases / path.name.replace(".vectors.json", ".dat")).read_bytes()
        for layout in vectors.get("layouts", [None] * (vectors["kind"] == "omaha")):
            table = library.open(data, layout=layout, kernel=kernel_name)
            assert table.info.kernel == kernel_name
            by_sizes = {}
            for hand in vectors["hands"] * 3:
                if len(hand["cards"]) in table.sizes:
                    sizes = (len(hand["cards"]), len(hand.get("board", ())))
                    by_sizes.setdefault(sizes, []).append(hand)
            for hands in by_sizes.values():
                keys = [key for key in ("cards", "board") if key in hands[0]]
                arrays = [np.array([hand[key] for hand in hands], np.uint8) for key in keys]
                assert table.score_many(*arrays) == [hand["score"] for hand in hands]


@pytest.mark.parametrize("row", [0, 1023, 1024, 4999])
@pytest.mark.parametrize("file", ["poker.dat", "poker-omaha.dat"])
def test_a_batch_names_its_first_illegal_row_and_gives_no_scores(library, file, row):
    hands = random_hands(5000, 9)
    hands[[row, -1], 6] = hands[[row, -1], 0]
    arrays = [hands[:, :4], hands[:, 4:]] if "omaha" in file else [hands[:, :7]]
    scores = (ctypes.c_uint16 * len(hands))(*[1] * len(hands))
    with pytest.raises(CardError, match=f"row {row}: repeated card") as raised:
        library.open(DATA / file).score_many(*arrays, out=scores)
    assert (raised.value.row, any(scores)) == (row, False)


@pytest.mark.parametrize("rules", ["standard", "joker", "two-jokers"])
def test_random_text_is_read_as_python_reads_it(library, rules):
    jokers = pokerdat.load(rules=rules).jokers
    table = library.open(DATA / ("poker.dat" if rules == "standard" else f"poker-{rules}.dat"))
    pieces = [*"AKJjTt2901cdhsCSXxkK ,-♠♡♣♧🃏\ufe0f\xa0é", "10", "As", "7d ", "Xx", "Jk"]
    generator, read = random.Random(0), 0
    for _ in range(20_000):
        text = "".join(generator.choices(pieces, k=generator.randrange(6)))
        expected = outcome(lambda text: bytes(pokerdat.parse_cards(text, jokers=jokers)), text)
        assert outcome(table.parse, text) == expected, text
        read += expected not in (CardError, b"")
    assert read > 500


def test_just_pythons_characters_part_two_cards(library):
    table, separators = library.open(EMBEDDED), 0
    for point in [*range(1, 0x3100), *range(0xFE00, 0x10000), 0x1F0CF, sys.maxunicode]:
        text = f"As{chr(point)}Kd"
        expected = outcome(lambda text: bytes(pokerdat.parse_cards(text)), text)
        assert outcome(table.parse, text) == expected, hex(point)
        separators += expected is not CardError
    assert separators == 50


@pytest.mark.parametrize(
    ("rounds", "rank_count"),
    [((1,), 13), ((5,), 13), ((2, 3), 9), ((1, 1, 1, 1), 13), ((3, 2, 2), 4), ((1,) * 8, 2),
     ((4,), 1), ((6, 6), 3), ((2, 3, 1, 1), 5)],
)  # fmt: skip
def test_any_rounds_are_numbered_as_in_python(library, rounds, rank_count):
    ranks = range(13 - rank_count, 13)
    index = HandIndex(rounds, ranks=ranks)
    table = library.open(pack(hand_values(rounds, "u1", ranks=ranks), FAST))
    hands = random_hands(500, sum(rounds), deck=table.deck)
    assert (table.info.classes, table.sizes) == (len(index), [sum(rounds)])
    assert [table.class_of(hand) for hand in hands] == index.index(hands).tolist()


KINDS = ("evaluator", "omaha", "hand-values", "machine", "arrays")


@pytest.fixture
def deal(library, build):
    """Score cards one by one, or give the error's message."""
    built = ctypes.CDLL(build("cc", "-shared", "-fPIC", Path(__file__).with_name("one_by_one.c")))

    def one_by_one(table, size, cards):
        error, numbers = Error(), (ctypes.c_int * len(cards))(*cards)
        score = built.deal(table and table.handle, size, numbers, len(cards), ctypes.byref(error))
        return score if score >= 0 else (score, error.message.decode())

    return one_by_one


def test_card_by_card_gives_the_vectors_scores_and_causes(library, cases, deal):
    for case in read_json(cases / "cases.json")["tables"]:
        vectors = read_json(cases / case["vectors"])
        for place, layout in enumerate(vectors.get("layouts", ())):
            table = library.open(cases / case["file"], layout=layout)
            for hand in vectors["hands"]:
                if len(hand["cards"]) in table.sizes:
                    assert deal(table, len(hand["cards"]), hand["cards"]) == hand["score"]
            for hand in vectors["illegal"] if place == 0 else ():
                if "cards" in hand:
                    code, message = deal(table, len(hand["cards"]), hand["cards"])
                    assert (code, hand["cause"] in message) == (-1, True), message


@pytest.mark.parametrize("layout", ["hash", "machine"])
def test_card_by_card_reports_the_first_fault(library, deal, layout):
    table = library.open(EMBEDDED, layout=layout)
    for size, cards, cause in [
        (3, [0, 0, 99], "repeated card 2c (0)"),
        (3, [256, 1, 1], "unknown card 256"),
        (3, [1, 2, -1], "unknown card -1"),
        (7, [0, 4, 8, 12, 16, 20, 4], "repeated card 3c (4)"),
        (3, [1, 2], "takes 3 cards, not 2"),
        (3, [], "takes 3 cards, not 0"),
        (5, list(range(0, 52, 4)), "takes 5 cards, not 13"),
        (0, [], "cards, not 0"),
        (-1, [1], "cards, not -1"),
        (40, list(range(40)), "cards, not 40"),
    ]:
        code, message = deal(table, size, cards)
        assert (code, cause in message) == (-1, True), message
    assert deal(None, 2, [1, 2]) == (-3, "the table is NULL")
    assert deal(library.open(DATA / "poker-omaha.dat"), 4, [1, 2, 3, 4])[0] == -2


def test_a_path_that_is_no_table(library, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    long_name = tmp_path / ("é" * 100) / ("é" * 100) / ("é" * 100)
    for path, cause in [
        (tmp_path / "absent", "absent: the file is missing"),
        (long_name, "éé: the file is missing"),
        (tmp_path, "not a regular file"),
        (tmp_path / "pipe", "not a regular file"),
        (DATA / "preflop.dat", "kind 'preflop', which has no look-ups here"),
    ]:
        with pytest.raises(TableError, match=cause):
            library.open(path)


def test_options(library):
    digest = pokerdat.load().info.digest
    assert library.open(EMBEDDED, digest=f" SHA256:{digest.upper()}\n").info.digest == digest
    assert library.open(EMBEDDED, name="standard").info.kernel == KERNELS[0]
    false = changed(read_content(FORMAT_1), name="standard", version=1)
    assert library.open(pack(false, FAST), digest=false.digest()).info.name == "standard"
    for error, cause, options in [
        (TableError, "holds the table 'standard', not 'joker'", {"name": "joker"}),
        (TableError, f"not the pinned '{digest}0'", {"digest": digest + "0"}),
        (ValueError, "unknown kind 'hand_values'", {"kind": "hand_values"}),
        (ValueError, "unknown layout 'hush'", {"layout": "hush"}),
        (ValueError, "has no kernel 'python'", {"kernel": "python"}),
    ]:
        with pytest.raises(error, match=cause):
            library.open(EMBEDDED, **options)


def test_batches_of_a_machine(library):
    machine, table = pokerdat.load_machine(MACHINES[0]), library.open(MACHINES[0], "machine")
    assert (table.info.pieces, table.sizes) == (9, [2, 5, 6])
    hands = random_hands(300, 6, deck=[*range(9)] * 3)
    hands[::3, 2] = 255
    hands = hands[(hands * (hands < 255)).sum(axis=1) % 7 != 3]
    counts = np.array([np.bincount(hand, minlength=256)[:9] for hand in hands], np.uint8)
    right = machine.score_many(hands, pad=255).tolist()
    assert table.score_pieces(hands) == table.score_pieces(counts, are_counts=True) == right

    counts[77] = [4, 1, *[0] * 7]
    with pytest.raises(CardError, match="too many copies of '1m'") as refusal:
        table.score_pieces(counts, are_counts=True)
    assert refusal.value.row == 77
    with pytest.raises(ValueError, match="parts"):
        library.open(MACHINES[1]).score_pieces(counts, are_counts=True)
    with pytest.raises(ValueError, match="NULL"):
        table.call("score_pieces", None, 2, ctypes.c_size_t(1), None)
    with pytest.raises(TableError, match="of kind 'machine'"):
        table.call("score_text", b"1m 2m")
    with pytest.raises(TableError, match="of kind 'evaluator'"):
        library.open(DATA / "poker.dat").score_pieces(hands)


def test_calls_on_the_wrong_kind_of_table_or_on_nothing(library):
    poker, omaha = library.open(EMBEDDED), library.open(DATA / "poker-omaha.dat")
    values = library.open(pack(hand_values((2,), "i2", (3,))))
    for call in [
        lambda: omaha.score([1, 2, 3, 4, 5]),
        lambda: omaha.score_many(random_hands(2, 5)),
        lambda: poker.score([1, 2, 3, 4], [5, 6, 7]),
        lambda: poker.class_of([1, 2]),
        lambda: values.describe(1),
    ]:
        with pytest.raises(TableError, match="it is a table of kind"):
            call()
    one_row = ctypes.c_size_t(1)
    for call in [
        functools.partial(library.call, "open", None, None),
        functools.partial(library.call, "open_buffer", None, one_row, None),
        functools.partial(library.call, "score", None, b"ab", 2),
        functools.partial(library.call, "describe", None, 1),
        functools.partial(poker.call, "score", None, 2),
        functools.partial(poker.call, "score_text", None),
        functools.partial(poker.call, "score_many", b"\1\2", 2, one_row, None),
        functools.partial(omaha.call, "score_omaha", b"\1\2\3\4", 4, None, 3),
        functools.partial(values.call, "index", None, 2),
    ]:
        with pytest.raises(ValueError, match="NULL"):
            call()
    with pytest.raises(ValueError, match="room for 3 values, not 2"):
        values.stored([1, 2], room=2)
    with pytest.raises(CardError, match="more than 2 cards"):
        poker.parse("As Ks Qs", room=2)
    assert poker.score_many(np.empty((0, 7), np.uint8)) == []


def test_sections(library, cases):
    table, right = library.open(DATA / "bridge.dat", "arrays"), pokerdat.open_table("bridge")
    listed = table.info.sections[: table.info.section_count]
    assert [section.name.decode() for section in listed] == list(right.description.sections)
    assert table.info.kind == "bridge"
    assert table.section("shapes", b"u8") == ("u8", [560, 4], bytes(right.view("shapes")))
    with pytest.raises(TableError, match="section shapes has the type u8, not 'f32'"):
        table.section("shapes", b"f32")
    with pytest.raises(TableError, match="it has no section 'ev'"):
        table.section("ev")
    with pytest.raises(TableError, match="of kind 'arrays'"):
        library.open(cases / "arrays.dat").score("As Ks")
    with pytest.raises(TableError, match="it was opened as arrays"):
        library.open(cases / "poker.dat", "arrays").score([0, 1])


def test_the_points_of_a_batch(library, cases):
    table, poker = library.open(cases / "points.dat"), pokerdat.load(cases / "points.dat")
    scores, points = np.arange(poker.top_score + 2, dtype=np.uint16), (ctypes.c_int64 * 65536)()
    table.call("points_many", scores.tobytes(), ctypes.c_size_t(len(scores) - 1), points)
    assert points[: len(scores) - 1] == poker.points(scores[:-1]).tolist()
    with pytest.raises(ValueError, match="is not a score"):
        table.call("points_many", scores.tobytes(), ctypes.c_size_t(len(scores)), points)
    with pytest.raises(ValueError, match="standard has no points"):
        library.open(cases / "poker.dat").points(1)
