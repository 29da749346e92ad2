"""What the gate measures. To gate a new hot path, add it here and run `make bench-accept`.

What is timed must also run on an earlier release, so it uses public names where it can.
"""

import compileall
import hashlib
import os
import subprocess
import sys
from functools import cache, partial, reduce
from pathlib import Path

import numpy as np

import pokerdat
import pokerdat_odds
from pokerdat_bridge import Script
from pokerdat_odds import HandIndex, equity, strength

IS_COUNTING = bool(os.environ.get("TABLEGEN_COUNTING"))
# Instructions are counted at a fiftieth of the speed, so on fewer hands.
HANDS = 100_000 if IS_COUNTING else 1_000_000
SCRIPTS = Path(__file__).parents[1] / "fixtures/bridge"
SCORE_ONCE = "import pokerdat; print(pokerdat.load().score('As Kd 7h 7c 2s 9d Qs'))"
RANGES = ["QQ+,AKs", "22+,A2s+,KTs+,ATo+"]
SAMPLED = {"trials": 200_000, "seed": 1}
EQUITIES = {
    "three-hands": (["AdAh", "QsQd", "6c5c"], {}),
    "three-ranges": (["AKo", "AKo", "22"], {}),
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


def noise(seed, dtype, count):
    """The same on every machine and with every NumPy."""
    return np.frombuffer(hashlib.shake_128(seed).digest(count * np.dtype(dtype).itemsize), dtype)


@cache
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
    return reduce(np.bitwise_or, (np.uint64(1) << column for column in hands.T))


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


def batch(size, dtype=np.uint8, layout="hash", rules="standard"):
    poker = pokerdat.load(rules=rules, layout=layout)
    return partial(poker.score_many, hands_of_deck(HANDS, size, poker.deck).astype(dtype))


def single_calls(as_text):
    hands = distinct_hands(HANDS, 7)[:20_000].tolist()
    if as_text:
        hands = [pokerdat.format_cards(hand, "") for hand in hands]
    return partial(call_each, pokerdat.load().score, hands)


def other_form(form):
    """The same hands as `batch-7`, held another way."""
    poker, hands = pokerdat.load(), distinct_hands(HANDS, 7)
    if form == "masks":
        return partial(poker.score_masks, masks_of(hands))
    if form == "boards":
        return partial(poker.score_boards, hands[: HANDS // 500, :5])
    if form == "holes":
        return partial(poker.score_many, hands[:, :2].copy(), board=hands[:, 2:].copy())
    if form == "padded":
        padded = hands[: HANDS // 10].astype(np.int8)
        padded[padded[:, 0] % 3 == 0, 5:] = -1
        return partial(poker.score_many, padded, pad=-1)
    texts = list(map(pokerdat.format_cards, hands[: HANDS // 50].tolist())) * 5
    return partial(pokerdat.parse_hands, texts)


def card_by_card():
    poker, hands = pokerdat.load(), distinct_hands(HANDS, 7)[:5000].tolist()
    turns = [(poker.start(7).add(hand[:6]), hand[6]) for hand in hands]
    return lambda: sum(state.add(card).score() for state, card in turns)


def small_batches():
    batches = list(distinct_hands(HANDS, 7)[:9000].reshape(-1, 9, 7))
    return partial(call_each, pokerdat.load().score_many, batches)


def loading():
    return lambda: pokerdat.load().info.digest


def start_up():
    compile_runtime()
    return partial(new_process, SCORE_ONCE)


def regeneration():
    if not IS_COUNTING:
        return lambda: pokerdat.load(source="generate").info.digest
    # A smaller deck, in the same layouts. Only today's code is counted, so private names will do.
    from helpers import SMALL_RULES
    from pokerdat_gen.tables import BUILT_IN
    from pokerdat_gen.tables.evaluator.layouts import evaluator_content

    return partial(evaluator_content, SMALL_RULES, BUILT_IN["standard"].options["layouts"])


def odds(name):
    players, options = EQUITIES[name]
    return lambda: np.round(equity(players, **options).equity, 9)


def omaha_batch():
    cards = distinct_hands(HANDS // 5, 9)
    return partial(pokerdat.load_omaha().score_many, cards[:, :4].copy(), cards[:, 4:].copy())


def bridge_deals(name, deals):
    script = Script((SCRIPTS / f"{name}.dl").read_text() if name else "")

    # `sample` starts with plain dealing, which would hide a change in the planned deals.
    def planned_deals():
        run = script._run(1, None)
        run.skip_opening()
        return np.concatenate(list(run.batches(deals, None)))

    return planned_deals


def bridge_plan():
    text = (SCRIPTS / "notrump.dl").read_text()
    return lambda: Script(text)._dealer.planned.root


def bridge_lesson():
    text = (SCRIPTS / "easy-but-intricate.dl").read_text()
    return lambda: Script(text).sample(16, seed=1)


def hand_index():
    return partial(HandIndex((2, 5)).canonical, distinct_hands(HANDS, 7)[: HANDS // 10])


def single_indexes():
    return partial(call_each, HandIndex((2, 5)).index, distinct_hands(HANDS, 7)[:10_000].tolist())


def river_showdowns():
    reaches = list(noise(b"reach", np.uint16, 200 * 1326).reshape(-1, 1326) / 2**16)
    return partial(call_each, pokerdat_odds.Board("Ks7h2h9h3d").showdown, reaches)


def river_strengths():
    return lambda: np.nan_to_num(pokerdat_odds.strengths("Ks7h2h9c3d").hs)


def flop_strength():
    return lambda: np.round(np.hstack([*vars(strength("AdQc", "3h4cJh")).values()]), 9)


def flop_spots():
    cards = distinct_hands(HANDS, 7)[:2000]
    return cards[:, :4].reshape(-1, 2, 2), cards[:, 4:]


def single_flops():
    hands, boards = (part[:200].tolist() for part in flop_spots())
    texts = [list(map(pokerdat.format_cards, two)) for two in hands]
    spots = list(zip(texts, map(pokerdat.format_cards, boards), strict=True))
    return lambda: np.round([equity(*spot).equity for spot in spots], 9)


def many_flops():
    return partial(pokerdat_odds.equity_many, *flop_spots())


def payouts():
    keys = noise(b"deals", np.uint32, 520_000).reshape(-1, 52)
    cards = keys.argsort(axis=1, kind="stable").astype(np.uint8)
    committed = noise(b"chips", np.uint8, 60_000).reshape(-1, 6)
    hands, boards = cards[:, :12].reshape(-1, 6, 2), cards[:, 12:17]
    return partial(pokerdat_odds.settle_many, hands, boards, committed)


def range_on_board():
    return lambda: [len(part) for part in pokerdat_odds.breakdown(RANGES[1], "Kh7h2c").values()]


def omaha_ranges():
    players = ["AA**ds", "5%"]
    return lambda: np.round(equity(players, game="omaha", trials=50_000, seed=1).equity, 9)


def game_machine(form):
    machine = pokerdat.load_machine(SCRIPTS.parent / "format-3/poker-melds.dat")
    cards = distinct_hands(HANDS, 6)
    hands = (cards // 3)[(cards < 27).all(axis=1)]
    hands = np.resize(hands[hands.sum(axis=1) % 7 != 3], (HANDS // 10, 6))
    if form == "single":
        return partial(call_each, machine.score, hands.tolist())
    if form == "batch":
        return partial(machine.score_many, hands)
    return partial(machine.score_counts, (hands[..., None] == np.arange(9)).sum(1, np.uint8))


# Each prepares its input, and returns the function to measure.
WORKLOADS = {
    "batch-7": partial(batch, 7),
    "batch-6": partial(batch, 6),
    "batch-5": partial(batch, 5),
    "batch-7-int64": partial(batch, 7, np.int64),
    "batch-7-machine": partial(batch, 7, layout="machine"),
    "batch-5-machine": partial(batch, 5, layout="machine"),
    "score-list": partial(single_calls, False),
    "score-text": partial(single_calls, True),
    "batch-masks": partial(other_form, "masks"),
    "batch-boards": partial(other_form, "boards"),
    "batch-holes": partial(other_form, "holes"),
    "batch-padded": partial(other_form, "padded"),
    "parse-hands": partial(other_form, "text"),
    "card-by-card": card_by_card,
    "batch-of-nine": small_batches,
    "load": loading,
    "start-up": start_up,
    "regenerate": regeneration,
    **{f"equity-{name}": partial(odds, name) for name in EQUITIES},
    "settle-many": payouts,
    "equity-one-flop": single_flops,
    "equity-many-flops": many_flops,
    "equity-omaha-ranges": omaha_ranges,
    "range-breakdown": range_on_board,
    "bridge-any": partial(bridge_deals, "", 20_000),
    "bridge-notrump": partial(bridge_deals, "notrump", 20_000),
    "bridge-two-rare-hands": partial(bridge_deals, "two-rare-hands", 20_000),
    "bridge-partnership": partial(bridge_deals, "partnership-points", 5000),
    "bridge-plan": bridge_plan,
    "bridge-lesson": bridge_lesson,
    "hand-index": hand_index,
    "batch-omaha": omaha_batch,
    "batch-7-short-deck": partial(batch, 7, rules="short-deck"),
    "batch-7-joker": partial(batch, 7, layout="multiset", rules="joker"),
    "batch-7-deuces-wild": partial(batch, 7, layout="multiset", rules="deuces-wild"),
    "batch-9": partial(batch, 9, layout="multiset", rules="standard-nine"),
    "strength-flop": flop_strength,
    "strengths-river": river_strengths,
    "board-showdown": river_showdowns,
    "hand-index-single": single_indexes,
    "game-batch": partial(game_machine, "batch"),
    "game-counts": partial(game_machine, "counts"),
    "game-single": partial(game_machine, "single"),
}
