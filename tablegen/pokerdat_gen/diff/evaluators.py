"""Compare two evaluators by what their scores mean: each hand's words, and its place in the order.

One new value renumbers every score above it, so the scores alone would say little.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerdat import Evaluator, Table, format_cards, tablefile
from pokerdat_gen.progress import Progress
from pokerdat_gen.tables.evaluator.checks.reference import WrongScore
from pokerdat_gen.tables.evaluator.checks.transitions import check_transitions
from pokerdat_gen.verify import hand_classes
from pokerdat_gen.verify.subsets import blocks

from .difference import EXAMPLES, Comparison, Difference

Pair = tuple[int, int]
"""The scores of one hand in the two tables."""

_MOST_HANDS = 200_000_000
_SCORES = 1 << 16
_RANKS = "23456789TJQKA"
_SCORING_FACTS = (
    "ranks", "flush-size", "jokers", "wild-ranks", "missing-cards", "multiset.flush-size",
)  # fmt: skip


class _Side:
    def __init__(self, table: Table) -> None:
        self.table = table
        names = tablefile.layouts_of(table) or tablefile.LAYOUTS[:1]
        self.layouts = {name: tablefile.evaluator(table, name) for name in names}
        self.sizes = {size for poker in self.layouts.values() for size in poker.sizes}
        self.deck = set(self.layouts[names[0]].deck)
        self.words = _words_by_score(table)

    def having(self, size: int) -> dict[str, Evaluator]:
        return {name: poker for name, poker in self.layouts.items() if size in poker.sizes}

    def scoring_data(self, poker: Evaluator, size: int) -> list[object]:
        """All that a layout's scores of one size depend on."""
        layout, description = poker.info.layout, self.table.description
        shared = f"{layout}.keys", f"{layout}.primes"
        return [description.facts.get(key) for key in _SCORING_FACTS] + [
            (name, vars(section))
            for name, section in description.sections.items()
            if name.startswith(f"{layout}.{size}.") or name in shared
        ]


class _Part(NamedTuple):
    """The hands of one size, in one layout of each side."""

    size: int
    first: Evaluator
    second: Evaluator


class _Tally:
    """How many hands have each pair of scores, and one of those hands."""

    def __init__(self, part: _Part, batches: Iterable[NDArray[np.uint8]]) -> None:
        self.counts, self.hands = Counter[Pair](), dict[Pair, list[int]]()
        # Nearly every score has one partner, so only the exceptions are sorted.
        partners, usual = np.full(_SCORES, -1, np.int32), np.zeros(_SCORES, np.int64)
        for hands in batches:
            first, second = part.first.score_many(hands), part.second.score_many(hands)
            is_usual = partners[first] == second
            usual += np.bincount(first[is_usual], minlength=_SCORES)
            rows = np.flatnonzero(~is_usual)
            codes = first[rows].astype(np.int64) * _SCORES + second[rows]
            found = np.unique(codes, return_index=True, return_counts=True)
            for code, at, count in zip(*(array.tolist() for array in found), strict=True):
                pair = divmod(code, _SCORES)
                self.counts[pair] += count
                if pair not in self.hands:
                    self.hands[pair] = hands[rows[at]].tolist()
                if partners[pair[0]] < 0:
                    partners[pair[0]] = pair[1]
        for score in np.flatnonzero(usual).tolist():
            self.counts[score, int(partners[score])] += int(usual[score])

    def total(self, pairs: Iterable[Pair]) -> int:
        return sum(self.counts[pair] for pair in pairs)


def compare_evaluators(first: Table, second: Table, progress: Progress) -> Comparison:
    a, b = _Side(first), _Side(second)
    found = Comparison(notes=[*_only_in("A", a, b), *_only_in("B", b, a)])
    deck = sorted(a.deck & b.deck)
    parts = [part for size in sorted(a.sizes & b.sizes) for part in _parts(a, b, size, deck)]
    if not parts:
        found.differences.append(Difference("no hand is scored by both", None, []))
    changed = [
        part
        for part in parts
        if a.scoring_data(part.first, part.size) != b.scoring_data(part.second, part.size)
    ]
    if not changed and a.words == b.words:
        return found

    tallies = {part: _Tally(part, _batches(a, b, deck, part, progress)) for part in parts}
    counts = sum((tally.counts for tally in tallies.values()), Counter[Pair]())
    reworded = {(old, new) for old, new in counts if a.words.get(old) != b.words.get(new)}
    moved = counts.keys() - _kept_order(counts, reworded)
    for part, tally in tallies.items():
        is_counted = comb(len(deck), part.size) <= _MOST_HANDS
        note = f"hands of {part.size} cards were compared by classes, and a sample"
        if not is_counted and note not in found.notes:
            found.notes.append(note)
        # Those that have moved come first, and then the best hands.
        pairs = sorted(tally.counts, key=lambda pair: (pair in moved, pair), reverse=True)
        changes = {pair: _change(pair in reworded, pair in moved) for pair in pairs}
        unlike = [pair for pair in pairs if changes[pair]]
        shifted = [pair for pair in pairs if not changes[pair] and pair[0] != pair[1]]
        if unlike:
            examples = [_example(a, b, part, tally.hands[p], changes[p]) for p in unlike[:EXAMPLES]]
            number = tally.total(unlike) if is_counted else None
            found.differences.append(Difference(_where(part), number, examples))
        if shifted:
            number = tally.total(shifted) if is_counted else None
            found.renumbered.append(Difference(_where(part), number, []))
        if part in changed and is_counted and not (unlike or shifted):
            found.differences += _different_orders(a, b, deck, part, progress)
    return found


def _only_in(label: str, own: _Side, other: _Side) -> Iterator[str]:
    if sizes := sorted(own.sizes - other.sizes):
        yield f"only {label} scores hands of {', '.join(map(str, sizes))} cards"
    ranks = {*own.table.description.facts["ranks"]} - {*other.table.description.facts["ranks"]}
    if ranks:
        yield f"only {label} has the ranks {' '.join(_RANKS[rank] for rank in sorted(ranks))}"
    if cards := [card for card in sorted(own.deck - other.deck) if card // 4 not in ranks]:
        yield f"only {label} has the cards {format_cards(cards)}"


def _parts(a: _Side, b: _Side, size: int, deck: list[int]) -> Iterator[_Part]:
    """A layout that one side lacks is compared with that side's default."""
    sides = a.having(size), b.having(size)
    for name in sides[0] | sides[1] if size <= len(deck) else ():
        yield _Part(size, *(side.get(name) or next(iter(side.values())) for side in sides))


def _words_by_score(table: Table) -> dict[int, tuple[str, ...]]:
    """The description, category, ranks that play and points, as far as the table has them."""
    sections, columns = table.description.sections, []
    for name in ("descriptions", "categories"):
        text = str(table.view(name), "utf-8", "replace") if name in sections else ""
        columns.append(text.split("\n")[:-1])
    rows = table.section("playing-ranks").tolist() if "playing-ranks" in sections else []
    columns.append(["".join((_RANKS + "X")[rank : rank + 1] for rank in row) for row in rows])
    points = table.view("points") if "points" in sections else ()
    columns.append([f"{number} points" for number in points])
    return dict(enumerate(zip_longest(*columns, fillvalue="")))


def _batches(
    a: _Side, b: _Side, deck: list[int], part: _Part, progress: Progress
) -> Iterator[NDArray[np.uint8]]:
    """Every hand or, where those are too many, every class and a sample."""
    progress(_where(part), 0)
    if (total := comb(len(deck), part.size)) <= _MOST_HANDS:
        for block in blocks(deck, part.size):
            progress(_where(part), block.numbers.start / total)
            yield block.cards.T
        return
    facts = [side.table.description.facts for side in (a, b)]
    wild_ranks = {rank for said in facts for rank in said.get("wild-ranks", ())}
    flush_size = min(said.get("multiset.flush-size", said["flush-size"])[0] for said in facts)
    classes = hand_classes.classes(deck, wild_ranks, flush_size, part.size)
    yield from chain(classes, hand_classes.sample(deck, part.size))


def _kept_order(counts: Counter[Pair], reworded: set[Pair]) -> set[Pair]:
    """The pairs that rise in both tables, with the most hands. All others have moved past them.

    This is a heaviest increasing subsequence, by a Fenwick tree over the second score. A hand with
    unchanged words outweighs all that are reworded, so those are the ones said to have moved.
    """
    heavy = counts.total() + 1
    best: list[tuple[int, Pair]] = [(0, (-1, -1))] * (_SCORES + 1)
    previous: dict[Pair, Pair] = {}

    def heaviest_below(score: int) -> tuple[int, Pair]:
        found = best[0]
        while score:
            found, score = max(found, best[score]), score & (score - 1)
        return found

    # Pairs with one first score come with the second falling, so no two of them are both kept.
    for pair in sorted(counts, key=lambda pair: (pair[0], -pair[1])):
        weight, previous[pair] = heaviest_below(pair[1])
        weight += counts[pair] * (1 if pair in reworded else heavy)
        node = pair[1] + 1
        while node <= _SCORES:
            best[node], node = max(best[node], (weight, pair)), node + (node & -node)
    kept, pair = set(), heaviest_below(_SCORES)[1]
    while pair in previous:
        kept.add(pair)
        pair = previous[pair]
    return kept


def _different_orders(
    a: _Side, b: _Side, deck: list[int], part: _Part, progress: Progress
) -> Iterator[Difference]:
    """A machine may yet differ when the same cards come in another order."""
    sides = [(a, part.first), (b, part.second)]
    machines = [side.table for side, poker in sides if poker.info.layout == "machine"]
    if not machines:
        return
    scores = np.empty(comb(len(deck), part.size), dtype=np.uint16)
    for block in blocks(deck, part.size):
        part.first.score_many(block.cards.T, out=scores[block.numbers])
    try:
        for table in machines:
            check_transitions(table, deck, scores, part.size, progress)
    except WrongScore as fault:
        example = _example(a, b, part, list(fault.hand), "score")
        yield Difference(f"{_where(part)}, in some orders of their cards", None, [example])


def _where(part: _Part) -> str:
    layouts = dict.fromkeys(str(poker.info.layout) for poker in (part.first, part.second))
    return f"hands of {part.size} cards ({' against '.join(layouts)})"


def _change(is_reworded: bool, has_moved: bool) -> str:
    return " and ".join(["words"] * is_reworded + ["order"] * has_moved)


def _example(a: _Side, b: _Side, part: _Part, hand: list[int], change: str) -> dict[str, str]:
    """The category, the ranks that play and the points are shown only where they differ."""
    scores = part.first.score(hand), part.second.score(hand)
    old, new = (
        side.words.get(score, ("",) * 4) for side, score in zip((a, b), scores, strict=True)
    )
    optional = (3,) if old[0] != new[0] else (1, 2, 3)
    shown = [0, *(at for at in optional if old[at] != new[at])]
    verdicts = [
        f"{score} ({'; '.join(words[at] or 'none' for at in shown)})"
        for score, words in zip(scores, (old, new), strict=True)
    ]
    return {"at": format_cards(hand), "a": verdicts[0], "b": verdicts[1], "change": change}
