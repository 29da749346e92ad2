"""Hands with their right answers, and illegal ones, for testing another reader of a table.

docs/reference/format.md specifies the file.
"""

import json
from collections.abc import Iterator, Sequence
from itertools import cycle, product
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pokerdat import CardError, Evaluator, Machine, Omaha, Table, parse_cards, tablefile
from pokerdat_gen.errors import BuildError
from pokerdat_gen.machine.walks import graph_of, random_hands
from pokerdat_gen.rules.definition import FIRST_JOKER
from pokerdat_gen.verify.rows import rows_at
from pokerdat_odds import tablekit

from .spellings import PLAIN, SPELLINGS

Hands = NDArray[np.int64]
Record = dict[str, Any]

VECTORS_VERSION = 1

_DRAWS_A_SIZE = 4000
_HANDS_A_CATEGORY = 12
_VALUE_HANDS = 600
_BOARD_SIZES = (3, 4, 5)


def vectors_file(table: Table) -> bytes:
    """JSON with one hand to a line, so that two such files can be compared."""
    lines = []
    for key, value in vectors_of(table).items():
        if key in ("hands", "illegal", "sections"):
            records = ",\n".join(map(json.dumps, value))
            lines.append(f'"{key}": [\n{records}\n]')
        else:
            lines.append(f'"{key}": {json.dumps(value)}')
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode("ascii")


def vectors_of(table: Table) -> Record:
    kind, info = table.description.kind, table.info
    if kind not in _BY_KIND:
        cause = f"it is a table of kind {kind!r}, which has no hands to look up"
        raise BuildError(f"{table.origin}: {cause}. Vectors are for {', '.join(_BY_KIND)}.")
    identity = {"kind": kind, "name": info.name, "version": info.table_version}
    head = {"vectors": VECTORS_VERSION, **identity, "digest": info.digest}
    return head | _BY_KIND[kind](table, np.random.default_rng(0))


def _of_evaluator(table: Table, random: Generator) -> Record:
    first = tablefile.evaluator(table)
    by_layout = {name: tablefile.evaluator(table, name) for name in tablefile.layouts_of(table)}
    by_size = {size: scorer for scorer in by_layout.values() for size in scorer.sizes}
    hands = []
    for size, scorer in sorted(by_size.items()):
        drawn = _draw(scorer.deck, size, _DRAWS_A_SIZE, random)
        hands += _varied(scorer, drawn, scorer.score_many(drawn))
    for hand, spelling in zip(hands, cycle(SPELLINGS)):
        hand["text"] = spelling.write(hand["cards"])
        # Text names no joker but the first that is free.
        hand["cards"] = parse_cards(hand["text"], jokers=first.jokers)

    legal = random.permutation(first.deck)[: first.sizes[-1]].tolist()
    illegal = list(_spoiled(legal, first.deck))
    wrong_sizes = [0, min(by_size) - 1, max(by_size) + 1]
    for size in sorted(set(wrong_sizes)):
        if size <= len(first.deck):
            illegal.append({"cards": first.deck[:size], "cause": f"cards, not {size}"})
    if "points" in table.description.sections:
        hands = [hand | {"points": first.points(hand["score"])} for hand in hands]
    return {
        "layouts": {name: scorer.sizes for name, scorer in by_layout.items()},
        **_scale(first),
        "hands": hands,
        "illegal": illegal,
    }


def _of_omaha(table: Table, random: Generator) -> Record:
    omaha = tablefile.omaha(table)
    hands, spellings = [], cycle(SPELLINGS)
    for held, shown in product(omaha.sizes, _BOARD_SIZES):
        drawn = _draw(omaha.deck, held + shown, _DRAWS_A_SIZE, random)
        for hand in _varied(omaha, drawn, omaha.score_many(drawn[:, :held], drawn[:, held:])):
            hole, board, spelling = hand["cards"][:held], hand["cards"][held:], next(spellings)
            texts = {"text": spelling.write(hole), "board_text": spelling.write(board)}
            hands.append(hand | {"cards": hole, "board": board} | texts)

    legal = random.permutation(omaha.deck)[:9].tolist()
    hole, board = legal[:4], legal[4:]
    illegal = [
        fault | ({"board": board} if "cards" in fault else {"board_text": PLAIN.write(board)})
        for fault in _spoiled(hole, omaha.deck)
    ]
    illegal.append({"cards": hole, "board": [*board[1:], hole[0]], "cause": "repeated card"})
    illegal.append({"cards": hole, "board": [*board[1:], 64 + board[0]], "cause": "unknown card"})
    for held, shown, wrong in ((3, 5, 3), (7, 3, 7), (4, 2, 2), (4, 6, 6)):
        cards = {"cards": omaha.deck[:held], "board": omaha.deck[held : held + shown]}
        illegal.append(cards | {"cause": f"cards, not {wrong}"})
    return {**_scale(omaha), "hands": hands, "illegal": illegal}


def _of_hand_values(table: Table, random: Generator) -> Record:
    index, scale = tablekit.read_index(table)
    deck = [card for card in range(52) if card // 4 in index.ranks]
    drawn = _draw(deck, sum(index.rounds), _VALUE_HANDS, random).tolist()
    drawn += index.unindex([0, len(index) - 1]).tolist()
    numbers = index.index(drawn)
    if "by-subset" in table.description.facts:
        rows = tablekit.values_by_subset(index, table.section("values"), drawn)
    else:
        rows = rows_at(table, "values", numbers).reshape(len(drawn), -1)
    hands = [
        {"cards": cards, "text": spelling.write(cards), "index": number, "values": values}
        for cards, number, values, spelling in zip(
            drawn, numbers.tolist(), rows.tolist(), cycle(SPELLINGS)
        )
    ]
    illegal = [*_spoiled(drawn[0], deck), {"cards": drawn[0][1:], "cause": "cards"}]
    return {"rounds": index.rounds, "scale": scale, "hands": hands, "illegal": illegal}


def _of_machine(table: Table, random: Generator) -> Record:
    machine, graph = Machine(table), graph_of(table)
    pieces, copies, parts = form = graph.form
    hands = []
    for drawn in random_hands(graph, _VALUE_HANDS):
        in_parts = np.split(
            np.array(drawn, int), np.cumsum([sizes[0] for sizes in parts[:-1]], dtype=int)
        )
        hand = np.concatenate([random.permutation(part) for part in in_parts]).tolist()
        hands.append({"cards": hand, "text": form.text_of(hand), "score": machine.score(hand)})

    legal = max((hand["cards"] for hand in hands), key=len)
    wrong = [[*legal[1:], number] for number in (len(pieces), 254)] + [legal[:1] * len(legal)]
    stock = np.arange(form.sizes[-1] + 1) % len(pieces)
    wrong += [stock[:size].tolist() for size in range(len(stock) + 1)]
    wrong += [random.choice(len(pieces), len(legal)).tolist() for _ in range(_HANDS_A_CATEGORY)]
    illegal = [
        {"text": f"{form.text_of(legal[1:])} {max(pieces, key=len)}?", "cause": "unknown piece"}
    ]
    for hand in wrong:
        try:
            machine.score(hand)
        except CardError as error:
            causes = [
                "unknown piece",
                "too many copies",
                "has no value",
                f"pieces, not {len(hand)}",
            ]
            illegal.append({"cards": hand, "cause": next(c for c in causes if c in str(error))})
    return {"pieces": pieces, "copies": copies, "parts": parts, "hands": hands, "illegal": illegal}


def _of_arrays(table: Table, random: Generator) -> Record:
    return {
        "sections": [
            {"name": name, "type": section.type, "shape": section.shape, "sha256": section.sha256}
            for name, section in table.description.sections.items()
        ]
    }


_BY_KIND = {
    "evaluator": _of_evaluator,
    "omaha": _of_omaha,
    "hand-values": _of_hand_values,
    "machine": _of_machine,
    "arrays": _of_arrays,
}


def _scale(scorer: Evaluator | Omaha) -> Record:
    non_scores = [-1, scorer.top_score + 1]
    try:
        scorer.category(0)
    except ValueError:
        non_scores.append(0)
    return {
        "deck": scorer.deck,
        "top_score": scorer.top_score,
        "categories": scorer.categories,
        "non_scores": sorted(non_scores),
    }


def _varied(scorer: Evaluator | Omaha, hands: Hands, scores: NDArray[np.uint16]) -> list[Record]:
    """Of each category that turns up, the first few hands with different scores."""
    firsts = np.sort(np.unique(scores, return_index=True)[1])
    categories = scorer.category_index(scores[firsts])
    records = []
    for place, name in enumerate(scorer.categories):
        for row in firsts[categories == place][:_HANDS_A_CATEGORY]:
            words = {"category": name, "description": scorer.describe(scores[row])}
            records.append({"cards": hands[row].tolist(), "score": int(scores[row]), **words})
    return records


def _draw(deck: Sequence[int], size: int, count: int, random: Generator) -> Hands:
    """Each hand favours a few neighbouring ranks or a few suits, so that rare ones turn up too."""
    cards = np.array(deck)
    lowest_ranks, first_suits = random.integers(13, size=(2, count, 1))
    rank_counts = random.choice([2, 3, 5, 5, 7, 13, 13], size=(count, 1))
    suit_counts = random.choice([1, 2, 4], size=(count, 1))
    has_rank = (cards // 4 - lowest_ranks) % 13 < rank_counts
    has_suit = (cards - first_suits) % 4 < suit_counts
    wants_jokers = random.random((count, 1)) < 0.5
    is_favoured = np.where(cards >= FIRST_JOKER, wants_jokers, has_rank & has_suit)

    order = np.argsort(random.random(is_favoured.shape) - is_favoured, axis=1)
    return random.permuted(cards[order[:, :size]], axis=1)


def _spoiled(legal: list[int], deck: Sequence[int]) -> Iterator[Record]:
    """A legal hand with one card changed, so that it has just one fault."""
    *others, last = legal
    jokers = sum(card >= FIRST_JOKER for card in deck)
    # A reader that keeps only a card's low bits would take some of these for the last card.
    for number in (FIRST_JOKER + jokers, 63, 64 + last, 128 + last, 255):
        yield {"cards": [*others, number], "cause": "unknown card"}
    for name in ("1c", "A", "Az", "cA", PLAIN.write([last]) + "?", "\u00c4s", "\uff2bh"):
        yield {"text": f"{PLAIN.write(others)} {name}", "cause": "unknown card"}
    naturals = [card for card in others if card < FIRST_JOKER]
    for card in naturals[:1] + naturals[-1:]:
        yield {"cards": [*others, card], "cause": "repeated card"}
        yield {"text": PLAIN.write([*others, card]), "cause": "repeated card"}
    absent = [card for card in range(52) if card not in deck]
    for card in absent[:1] + absent[-1:]:
        yield {"cards": [*others, card], "cause": "is not in the"}
        yield {"text": PLAIN.write([*others, card]), "cause": "is not in the"}
