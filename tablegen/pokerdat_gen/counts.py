"""How many hands of a table have each score or category."""

from collections import Counter, defaultdict
from collections.abc import Callable
from math import comb
from typing import Any

import numpy as np

from pokerdat import Evaluator, Table, TableError, tablefile

from .machine.walks import count_legal_hands, graph_of, tally
from .progress import Progress
from .verify.subsets import blocks


def count_hands(table: Table, progress: Progress) -> dict[str, Any]:
    """`counts` are of all a machine's hands, or of an evaluator's largest."""
    kind = table.description.kind
    if kind == "machine":
        return _by_score(table, progress)
    if kind != "evaluator":
        cause = f"it is a table of kind {kind!r}, and only machines and evaluators have counts"
        raise TableError(f"{table.origin}: {cause}.")
    # The first layout is the fastest, and goes last so that it wins.
    scorers = [tablefile.evaluator(table, name) for name in tablefile.layouts_of(table)[::-1]]
    by_size = {
        size: scorer for scorer in scorers or [tablefile.evaluator(table)] for size in scorer.sizes
    }
    hands = {size: _hands_by_score(by_size[size], size, progress) for size in sorted(by_size)}
    poker, largest = by_size[max(hands)], max(hands)
    counts = {size: _grouped(hands[size], poker.category) for size in hands}
    found: dict[str, Any] = {"counts": counts[largest], "counts_by_size": counts}
    if "points" in table.description.sections:
        by_points = {size: _grouped(hands[size], poker.points) for size in hands}
        means = {size: _mean(by_points[size]) for size in hands}
        found["counts_by_points"] = dict(sorted(by_points[largest].items(), reverse=True))
        found |= {"mean": means[largest], "mean_by_size": means}
    return found


def _by_score(table: Table, progress: Progress) -> dict[str, Any]:
    graph, by_size = graph_of(table), defaultdict[int, dict[int, int]](dict)
    counts = Counter[int]()
    for (size, _, score), (hands, _) in sorted(tally([graph], progress).items()):
        by_size[size][score] = hands
        counts[score] += hands
    return {
        "counts": dict(sorted(counts.items())),
        "counts_by_size": by_size,
        "without_value": count_legal_hands(graph) - counts.total(),
        "mean": _mean(counts),
    }


def _hands_by_score(poker: Evaluator, size: int, progress: Progress) -> dict[int, int]:
    """Every hand is scored. The best score comes first."""
    by_score, total = np.zeros(poker.top_score + 1, np.int64), comb(len(poker.deck), size)
    for block in blocks(poker.deck, size):
        by_score += np.bincount(poker.score_many(block.cards.T), minlength=len(by_score))
        progress(f"hands of {size} cards", block.numbers.stop / total)
    return {score: int(by_score[score]) for score in np.flatnonzero(by_score)[::-1].tolist()}


def _grouped(hands: dict[int, int], group_of: Callable[[int], Any]) -> Counter[Any]:
    counts = Counter[Any]()
    for score, count in hands.items():
        counts[group_of(score)] += count
    return counts


def _mean(counts: Counter[int]) -> float:
    return sum(number * hands for number, hands in counts.items()) / (counts.total() or 1)
