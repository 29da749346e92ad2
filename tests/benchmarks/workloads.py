"""What the gate measures. To gate a new hot path, add it here and run `make bench-accept`.

What is timed uses only public names, so that it also runs on an earlier release.
"""

import compileall
import ctypes
import functools
import hashlib
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import zstandard

import pokerdat
import pokerdat_odds
from pokerdat_bridge import Script
from pokerdat_odds import HandIndex, equity, strength

from .references import reference_library

SCRIPTS = Path(__file__).parents[1] / "fixtures/bridge"
SCORE_ONCE = "import pokerdat; print(pokerdat.load().score('As Kd 7h 7c 2s 9d Qs'))"
IMPORT_ZSTANDARD = "import zstandard"
RANGES = ["QQ+,AKs", "22+,A2s+,KTs+,ATo+"]
SAMPLED = {"trials": 200_000, "seed": 1}
EQUITIES = {
    "three-hands": (["AdAh", "QsQd", "6c5c"], {}),
    "ranges-preflop": (RANGES, {}),
    "ranges-flop": (RANGES, {"board": "Ks7h2h"}),
    "any-flop": (["random"] * 2, {"board": "Ks7h2h"}),
    "sampled-2": (["random"] * 2, SAMPLED),
    "sampled-6": (["random"] * 6, SAMPLED),
    "omaha": (["AsAhKsKh", "JdTd9c8c"], {"game": "omaha"}),
    "omaha-hilo": (["random"] * 2, SAMPLED | {"game": "omaha-hilo"}),
    "stud-hilo": (["random"] * 2, SAMPLED | {"game": "stud-hilo"}),
    "badugi": (["random"] * 2, SAMPLED | {"game": "badugi"}),
}


class Workload(NamedTuple):
    work: Callable
    """Ours. Its result must not change."""
    reference: Callable
    """Fixed work of the same kind."""
    rounds: int
    counted: Callable | None
    """The same path, small enough to run under callgrind."""


def noise(seed, dtype, count):
    """The same on every machine and with every NumPy."""
    return np.frombuffer(hashlib.shake_128(seed).digest(count * np.dtype(dtype).itemsize), dtype)


@functools.cache
def distinct_hands(count, size, deck=52, lowest=0):
    """Random hands, their cards in random order, of which no two are the same set of cards."""
    # This leaves enough after the illegal and the repeated are dropped.
    spare = 2 if size <= 7 and deck == 52 else 3
    numbers = noise(b"hands", "<u2", spare * count * size).reshape(-1, size)
    hands = (numbers.astype(np.uint32) * deck >> 16).astype(np.uint8) + lowest
    sets = masks_of(hands)
    firsts = np.sort(np.unique(sets, return_index=True)[1])
    hands = hands[firsts[np.bitwise_count(sets[firsts]) == size]][:count]
    assert len(hands) == count
    return hands


def masks_of(hands):
    return functools.reduce(np.bitwise_or, (np.uint64(1) << column for column in hands.T))


def call_each(function, arguments):
    for argument in arguments:
        result = function(argument)
    return result


def new_process(code):
    return subprocess.check_output([sys.executable, "-c", code])


def compile_runtime():
    """An installed package has its bytecode; a checkout may not."""
    compileall.compile_dir(Path(pokerdat.__file__).parent, quiet=1)


def hands_of_deck(count, size, deck):
    """The deck's cards must run on without a gap."""
    return distinct_hands(count, size, len(deck), lowest=deck[0])


def cached_reference(poker, size, count):
    """For work that the processor limits: the arithmetic of a batch, over one block many times.

    A whole batch streams through the shared cache, so a busy host can double its time.
    """
    mix, rows = reference_library(poker.info.kernel).mix_bytes, 20_480
    hands, out = noise(b"block", np.uint8, rows * size), np.empty(rows, dtype=np.uint16)
    table = noise(b"table", np.uint16, 1 << 15)
    arguments = hands.ctypes, ctypes.c_size_t(rows), size, table.ctypes, out.ctypes

    def reference():
        for _ in range(count // rows):
            mix(*arguments)

    return reference


def batch(size, dtype, layout, count, rules="standard"):
    poker = pokerdat.load(rules=rules, layout=layout)
    hands = hands_of_deck(count, size, poker.deck).astype(dtype)
    work = functools.partial(poker.score_many, hands)
    if layout == "multiset":
        return Workload(work, cached_reference(poker, size, count), 300, work)

    library = reference_library(poker.info.kernel)
    if layout == "machine":
        function, table = library.chase, noise(b"table", np.uint32, 1 << 20).copy()
    else:
        function = library.mix_bytes if dtype == np.uint8 else library.mix_words
        table = noise(b"table", np.uint16, 1 << 15)

    def reference():
        out = np.empty(count, dtype=np.uint16)
        function(hands.ctypes, ctypes.c_size_t(count), size, table.ctypes, out.ctypes)

    return Workload(work, reference, 300 if layout != "machine" and dtype == np.uint8 else 60, work)


def single_calls(as_text, count):
    hands = distinct_hands(count, 7)[:20_000].tolist()
    if as_text:
        hands = [pokerdat.format_cards(hand, "") for hand in hands]
    work = functools.partial(call_each, pokerdat.load().score, hands)
    return Workload(work, lambda: call_each(str.upper if as_text else sum, hands), 300, work)


def other_form(form, count):
    """The same hands as `batch-7`, held another way."""
    poker, hands = pokerdat.load(), distinct_hands(count, 7)
    if form == "masks":
        work = functools.partial(poker.score_masks, masks_of(hands))
    elif form == "boards":
        work = functools.partial(poker.score_boards, hands[: count // 500, :5])
    elif form == "holes":
        work = functools.partial(poker.score_many, hands[:, :2].copy(), board=hands[:, 2:].copy())
    elif form == "padded":
        padded = hands[: count // 10].astype(np.int8)
        padded[padded[:, 0] % 3 == 0, 5:] = -1
        work = functools.partial(poker.score_many, padded, pad=-1)
    else:
        texts = list(map(pokerdat.format_cards, hands[: count // 50].tolist())) * 5
        work = functools.partial(pokerdat.parse_hands, texts)
    if form in ("padded", "text"):
        # With a tenth of the hands, they hardly wait for memory.
        return Workload(work, cached_reference(poker, 7, count), 100, work)
    return Workload(work, batch(7, np.uint8, "hash", count).reference, 100, work)


def card_by_card(count):
    poker, hands = pokerdat.load(), distinct_hands(count, 7)[:5000].tolist()
    turns = [(poker.start(7).add(hand[:6]), hand[6]) for hand in hands]

    def work():
        return sum(state.add(card).score() for state, card in turns)

    return Workload(work, lambda: call_each(sum, hands), 100, work)


def small_batches(count):
    batches = list(distinct_hands(count, 7)[:9000].reshape(-1, 9, 7))
    work = functools.partial(call_each, pokerdat.load().score_many, batches)
    return Workload(work, lambda: call_each(np.sort, batches), 100, work)


def loading(count):
    data = bytes(noise(b"file", np.uint8, 1 << 20) & 15)
    packed = zstandard.compress(data[:400_000])

    def work():
        return pokerdat.load().info.digest

    def reference():
        hashlib.sha256(data + zstandard.decompress(packed))
        call_each(str.split, ["section a u8 1"] * 3000)

    return Workload(work, reference, 150, work)


def start_up(count):
    compile_runtime()
    return Workload(
        lambda: new_process(SCORE_ONCE), lambda: new_process(IMPORT_ZSTANDARD), 30, None
    )


def small_regeneration():
    # Only counted, and so never run on an earlier release, which has other private names.
    from helpers import SMALL_RULES
    from pokerdat_gen.tables import BUILT_IN
    from pokerdat_gen.tables.evaluator.layouts import evaluator_content

    return evaluator_content(SMALL_RULES, BUILT_IN["standard"].options["layouts"])


def regeneration(count):
    keys = noise(b"keys", np.uint32, 1 << 20).astype(np.uint64) >> 14

    def reference():
        for _ in range(4):
            np.unique(keys, return_inverse=True)
            for shift in range(30):
                np.maximum(keys >> shift, keys & 255)
            call_each(sorted, keys[:200_000].reshape(-1, 5).tolist())

    return Workload(
        lambda: pokerdat.load(source="generate").info.digest,
        reference,
        3,
        small_regeneration,
    )


def app_call(work, trials, small_calls, rounds=100):
    """An app's call is a C loop and some calls on small arrays, so its reference is too."""
    draw, table = reference_library("portable").draw, noise(b"table", np.uint16, 1 << 15)

    def reference():
        draw(ctypes.c_size_t(trials), table.ctypes)
        for _ in range(small_calls):
            np.flatnonzero(table[:1326] * 0.5 > 30_000)

    return Workload(work, reference, rounds, work)


def odds(name, trials, small_calls, rounds, count):
    players, options = EQUITIES[name]
    return app_call(
        lambda: np.round(equity(players, **options).equity, 9), trials, small_calls, rounds
    )


def omaha_batch(count):
    cards = distinct_hands(count // 5, 9)
    holes, boards = cards[:, :4].copy(), cards[:, 4:].copy()
    work = functools.partial(pokerdat.load_omaha().score_many, holes, boards)
    return app_call(work, 200_000, 0, 60)


def bridge_deals(name, deals, trials, count):
    script = Script((SCRIPTS / f"{name}.dl").read_text() if name else "")

    def planned_deals():
        run = script._run(1, None)
        run.skip_opening()
        return np.concatenate(list(run.batches(deals, None)))

    return app_call(planned_deals, trials, 0, 60)


def bridge_plan(count):
    text = (SCRIPTS / "notrump.dl").read_text()
    return app_call(lambda: Script(text)._dealer.planned.root, 100_000, 600, 20)


def bridge_lesson(count):
    text = (SCRIPTS / "easy-but-intricate.dl").read_text()
    return app_call(lambda: Script(text).sample(16, seed=1), 20_000, 300, 40)


def hand_index(count):
    index, hands = HandIndex((2, 5)), distinct_hands(count, 7)[: count // 10]
    return app_call(lambda: index.canonical(hands), 400_000, 0, 40)


def single_indexes(count):
    hands = distinct_hands(count, 7)[:10_000].tolist()
    work = functools.partial(call_each, HandIndex((2, 5)).index, hands)
    return Workload(work, lambda: call_each(sum, hands), 100, work)


def river_showdowns(count):
    river = pokerdat_odds.Board("Ks7h2h9h3d")
    reaches = list(noise(b"reach", np.uint16, 200 * 1326).reshape(-1, 1326) / 2**16)
    return app_call(lambda: call_each(river.showdown, reaches), 15_000, 50, 200)


def river_strengths(count):
    return app_call(lambda: np.nan_to_num(pokerdat_odds.strengths("Ks7h2h9c3d").hs), 0, 80, 300)


def flop_strength(count):
    def work():
        return np.round(np.hstack([*vars(strength("AdQc", "3h4cJh")).values()]), 9)

    return app_call(work, 30_000, 80)


def flop_spots(count):
    cards = distinct_hands(count, 7)[:2000]
    return cards[:, :4].reshape(-1, 2, 2), cards[:, 4:]


def single_flops(count):
    hands, boards = (part[:200].tolist() for part in flop_spots(count))
    texts = [list(map(pokerdat.format_cards, two)) for two in hands]
    spots = list(zip(texts, map(pokerdat.format_cards, boards), strict=True))
    return app_call(lambda: np.round([equity(*spot).equity for spot in spots], 9), 20_000, 150)


def many_flops(count):
    hands, boards = flop_spots(count)
    return app_call(lambda: pokerdat_odds.equity_many(hands, boards), 120_000, 10)


def range_on_board(count):
    def work():
        return [len(part) for part in pokerdat_odds.breakdown(RANGES[1], "Kh7h2c").values()]

    return app_call(work, 0, 100)


def omaha_ranges(count):
    def work():
        return np.round(equity(["AA**ds", "5%"], game="omaha", trials=50_000, seed=1).equity, 9)

    return app_call(work, 600_000, 300, 15)


# Each takes the number of hands in a batch.
WORKLOADS = {
    "batch-7": functools.partial(batch, 7, np.uint8, "hash"),
    "batch-6": functools.partial(batch, 6, np.uint8, "hash"),
    "batch-5": functools.partial(batch, 5, np.uint8, "hash"),
    "batch-7-int64": functools.partial(batch, 7, np.int64, "hash"),
    "batch-7-machine": functools.partial(batch, 7, np.uint8, "machine"),
    "batch-5-machine": functools.partial(batch, 5, np.uint8, "machine"),
    "score-list": functools.partial(single_calls, False),
    "score-text": functools.partial(single_calls, True),
    "batch-masks": functools.partial(other_form, "masks"),
    "batch-boards": functools.partial(other_form, "boards"),
    "batch-holes": functools.partial(other_form, "holes"),
    "batch-padded": functools.partial(other_form, "padded"),
    "parse-hands": functools.partial(other_form, "text"),
    "card-by-card": card_by_card,
    "batch-of-nine": small_batches,
    "load": loading,
    "start-up": start_up,
    "regenerate": regeneration,
    "equity-three-hands": functools.partial(odds, "three-hands", 8000, 20, 300),
    "equity-ranges-preflop": functools.partial(odds, "ranges-preflop", 0, 80, 300),
    "equity-ranges-flop": functools.partial(odds, "ranges-flop", 20_000, 80, 200),
    "equity-any-flop": functools.partial(odds, "any-flop", 400_000, 80, 40),
    "equity-sampled-2": functools.partial(odds, "sampled-2", 250_000, 30, 40),
    "equity-sampled-6": functools.partial(odds, "sampled-6", 600_000, 30, 30),
    "equity-omaha": functools.partial(odds, "omaha", 25_000, 20, 200),
    "equity-omaha-hilo": functools.partial(odds, "omaha-hilo", 900_000, 30, 20),
    "equity-stud-hilo": functools.partial(odds, "stud-hilo", 500_000, 30, 20),
    "equity-badugi": functools.partial(odds, "badugi", 400_000, 30, 20),
    "equity-one-flop": single_flops,
    "equity-many-flops": many_flops,
    "equity-omaha-ranges": omaha_ranges,
    "range-breakdown": range_on_board,
    "bridge-any": functools.partial(bridge_deals, "", 20_000, 60_000),
    "bridge-notrump": functools.partial(bridge_deals, "notrump", 20_000, 250_000),
    "bridge-two-rare-hands": functools.partial(bridge_deals, "two-rare-hands", 20_000, 250_000),
    "bridge-partnership": functools.partial(bridge_deals, "partnership-points", 5000, 200_000),
    "bridge-plan": bridge_plan,
    "bridge-lesson": bridge_lesson,
    "hand-index": hand_index,
    "batch-omaha": omaha_batch,
    "batch-7-short-deck": functools.partial(batch, 7, np.uint8, "hash", rules="short-deck"),
    "batch-7-joker": functools.partial(batch, 7, np.uint8, "multiset", rules="joker"),
    "batch-7-deuces-wild": functools.partial(batch, 7, np.uint8, "multiset", rules="deuces-wild"),
    "batch-9": functools.partial(batch, 9, np.uint8, "multiset", rules="standard-nine"),
    "strength-flop": flop_strength,
    "strengths-river": river_strengths,
    "board-showdown": river_showdowns,
    "hand-index-single": single_indexes,
}
