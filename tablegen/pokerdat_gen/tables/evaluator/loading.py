"""A user's rules, whose functions say on which hand or value they failed."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, SupportsAbs

from pokerdat import format_cards
from pokerdat_gen.definition import Definition
from pokerdat_gen.errors import BuildError
from pokerdat_gen.rules import Rules
from pokerdat_gen.rules.definition import JOKER_RANK

# JavaScript holds no larger integer exactly.
_MAX_POINTS = 2**53


def load_rules(definition: Definition) -> Rules[Any]:
    rules: Rules[Any] = definition.get("RULES", Rules)
    path = definition.path

    def guarded(name: str, show: Callable[[Any], str], check: Callable[[Any], Any]) -> Any:
        function = getattr(rules, name)

        def call(argument: Any) -> Any:
            try:
                return check(function(argument))
            except (Exception, SystemExit) as error:
                cause = definition.failure(error)
                raise BuildError(f"{path}: {name} failed on {show(argument)}: {cause}") from None

        return None if function is None and name not in ("value", "category") else call

    value = guarded("value", format_cards, _frozen)
    return replace(
        rules,
        # A tuple, so that the function cannot change the hand.
        value=lambda cards: value(tuple(cards)),
        category=guarded("category", repr, _one_line),
        describe=guarded("describe", repr, _one_line),
        playing_ranks=guarded("playing_ranks", repr, _ranks),
        points=guarded("points", repr, _points),
    )


def _frozen(value: Any) -> Any:
    """Lists sort as tuples do, but cannot be looked up."""
    try:
        hash(value)
    except TypeError:
        if not isinstance(value, (list, tuple)):
            raise
        items: Sequence[Any] = list(map(_frozen, value))
        return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
    return value


def _ranks(ranks: Any) -> list[int]:
    listed = list(map(operator.index, ranks))
    if not all(0 <= rank <= JOKER_RANK for rank in listed):
        raise ValueError(f"ranks run from 0 to 12, and 13 is a joker, unlike {listed}")
    return listed


def _points(points: Any) -> int:
    is_number = isinstance(points, SupportsAbs)
    if not (is_number and abs(points) <= _MAX_POINTS):
        raise ValueError(f"it must give a whole number within ±2**53, not {points!r}")
    if points != int(points):
        way_out = "For fractions, count in a smaller unit"
        raise ValueError(f"it must give a whole number, not {points!r}. {way_out}")
    return int(points)


def _one_line(words: Any) -> str:
    if not (isinstance(words, str) and words.strip() and words.isprintable() and len(words) <= 200):
        raise ValueError(f"it must give one line of up to 200 characters, not {words!r}")
    return words
