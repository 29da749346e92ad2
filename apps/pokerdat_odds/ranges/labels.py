"""A range's own size, as charts print it beside the hands: `7.1%, 22+ ATs+`."""

import re

import numpy as np

from pokerdat_odds.combos import CELL_COMBOS, CELL_NAMES, Floats, within
from pokerdat_odds.games import Game

from .errors import Fault, two_readings
from .lists import Item, weights_of

# Charts state the size to within half a point. A little further off, it may be a slip.
_LABEL_POINTS = 0.5
_NEAR_POINTS, _NEAR_SHARE = 2.0, 0.15
_BEST_PAIRS = np.concatenate([CELL_COMBOS[CELL_NAMES.index(name)] for name in ("AA", "KK")])

_LEADING_PERCENTAGE = re.compile(r"(?<![{0-9.])([0-9]+(?:\.[0-9]+)?) ?% ?([:(])\s*$")


def without_label(items: list[Item], text: str, game: Game) -> list[Item]:
    """Drop a size that leads the list. One in any other place has two readings."""
    if len(items) < 2 or any(item.is_share for item in items[1:-1]):
        return items
    first, last = items[0], items[-1]
    if first.is_bare_share and not last.is_share:
        return _without_leading_label(items, game)
    if first.is_share:
        return items

    if last.is_bare_share:
        _refuse_if_label(last.found["top"], items[:-1], items, last, last.as_a_share, game)
    elif last.found["aside_percent"] and all(item.weight is None for item in items[:-1]):
        figure = last.found["aside"]
        as_weight = f"the weight of {last.text}", f"{last.text}:{figure}%"
        _refuse_if_label(figure, _unweighted(items), items, last, as_weight, game)
    elif first.weight is not None and all(item.weight == first.weight for item in items):
        start = first.found.start()
        if found := _LEADING_PERCENTAGE.search(text, max(0, start - 20), start):
            as_weight = "the weight of them all", f"[{found[1]}]...[/{found[1]}]"
            hands = _unweighted(items)
            if found[2] == ":" and first.weight < 1 and _is_near(found[1], weights_of(hands), game):
                raise _label_or(found[1], start, as_weight)
            _refuse_if_label(found[1], hands, items, first, as_weight, game)
    return items


def refuse_label_as_weight(at: int, figure: str, hands: list[Item], game: Game) -> None:
    """In a chart of several ranges, the column beside the hands holds their size."""
    if _is_label(figure, hands, game):
        as_weight = "the weight of these hands", f"[{figure}]...[/{figure}]"
        raise _label_or(figure, at, as_weight)


def _without_leading_label(items: list[Item], game: Game) -> list[Item]:
    first, *hands = items
    figure, weights = first.found["top"], weights_of(hands)
    if np.array_equal(weights, weights_of(items)):
        return hands
    # Hands that are weighted, or lack the best pairs, may be there to amend the share.
    stands_alone = all(item.weight is None for item in hands) and weights[_BEST_PAIRS].all()
    if stands_alone and _is_label(figure, hands, game):
        return hands
    if _is_near(figure, weights, game):
        raise _label_or(figure, first.found.start(), first.as_a_share)
    return items


def _refuse_if_label(
    figure: str,
    if_label: list[Item],
    otherwise: list[Item],
    place: Item,
    other_reading: tuple[str, str],
    game: Game,
) -> None:
    readings_differ = not np.array_equal(weights_of(if_label), weights_of(otherwise))
    if readings_differ and _is_label(figure, if_label, game):
        raise _label_or(figure, place.found.start(), other_reading)


def _is_label(figure: str, hands: list[Item], game: Game) -> bool:
    """A whole number may fit by chance, as in `6%,22+`, so it needs a list like a chart's."""
    weights = weights_of(hands)
    is_like_a_chart = "." in figure or (len(hands) > 1 and bool(weights[_BEST_PAIRS].all()))
    return is_like_a_chart and _points_off(figure, weights, game) <= _LABEL_POINTS


def _is_near(figure: str, weights: Floats, game: Game) -> bool:
    near = max(_LABEL_POINTS, min(_NEAR_POINTS, _NEAR_SHARE * float(figure)))
    return _points_off(figure, weights, game) <= near


def _points_off(figure: str, weights: Floats, game: Game) -> float:
    """How far a percentage is from a range's size: by count or by weight, of either deck."""
    decks = [weights]
    if not game.is_holdem:
        decks.append(weights[within(game.judges[0].deck)])
    sizes = [np.mean(counted) for deck in decks for counted in (deck, deck > 0)]
    return min(abs(100 * float(size) - float(figure)) for size in sizes)


def _unweighted(items: list[Item]) -> list[Item]:
    return [item.weighing(None) for item in items]


def _label_or(figure: str, at: int, other_reading: tuple[str, str]) -> Fault:
    as_label = "the size of the whole range", f"the hands without {figure}%"
    return two_readings(at, as_label, other_reading)
