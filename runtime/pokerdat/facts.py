"""What a table that scores hands says of itself, and its sections by name.

A checksum says nothing of safety, since anyone can recompute it. So every fact, type and shape is
checked here, and every value that is used as an index is bounded: by the core, or by `prove`.
"""

from collections.abc import Sequence

from .errors import TableError, table_fault
from .format import Table

MAX_CARDS = 9
WHOLE_DECK, JOKER_RANK = 54, 13
ANY_DECK_LAYOUTS = ("multiset", "sorted")
"""The other layouts take up to seven cards, from a deck with all four suits of each rank."""
MAX_EVALUATOR_BYTES = 1 << 28
NAMING_SECTIONS = ("categories", "descriptions", "playing-ranks", "classic-ranks", "points")

Shapes = Sequence[tuple[int, ...]] | None
"""The shapes that a section may have. None allows any."""

_MAX_PLAIN_CARDS = 7
_OPENERS = {"evaluator": "load", "omaha": "load_omaha", "machine": "load_machine"}


class Facts:
    """Of the part of a table whose sections begin with `prefix`: a layout's name, or "omaha"."""

    def __init__(self, table: Table, prefix: str) -> None:
        self.table, self.prefix = table, prefix
        if table.description.raw_bytes > MAX_EVALUATOR_BYTES:
            raise self.malformed("it unpacks to more than the limit of 256 MiB")
        most_cards = MAX_CARDS if prefix in ANY_DECK_LAYOUTS else _MAX_PLAIN_CARDS
        self.sizes = self._fact(f"{prefix}.sizes", 1, most_cards, most=most_cards)
        (self.hand_size,) = self._fact("hand-size", 1, most_cards)
        (self.top_score,) = self._fact("top-score", 1, 0xFFFF)
        if prefix == "multiset":
            (self.flush_size,) = self._fact("multiset.flush-size", 1, MAX_CARDS + 1)
        else:
            (self.flush_size,) = self._fact("flush-size", 0, _MAX_PLAIN_CARDS + 1)
        self._read_deck()
        self.table = table.subset(
            name
            for name in table.description.sections
            if name.startswith(f"{prefix}.") or name in NAMING_SECTIONS
        )

    def malformed(self, cause: str) -> TableError:
        return table_fault(self.table.origin, f"it is malformed: {cause}")

    def has(self, name: str) -> bool:
        return name in self.table.description.sections

    def view(self, name: str, type_name: str, shapes: Shapes = None) -> memoryview:
        section = self.table.description.sections.get(name)
        if section is None:
            raise self.malformed(f"section {name} is missing")
        if section.type != type_name or (shapes is not None and section.shape not in shapes):
            raise self.malformed(f"section {name} has the wrong type or shape")
        return self.table.view(name)

    def _read_deck(self) -> None:
        ranks = self._fact("ranks", 0, 12, most=13)
        missing = self._optional_fact("missing-cards", 0, 51, most=52)
        self.wild_ranks = self._optional_fact("wild-ranks", 0, 12, most=13)
        self.jokers = sum(self._optional_fact("jokers", 1, 2, most=1))
        if (missing or self.wild_ranks or self.jokers) and self.prefix not in ANY_DECK_LAYOUTS:
            raise self.malformed(f"its deck does not fit the {self.prefix} layout")
        cards = [card for card in range(52) if card // 4 in ranks and card not in missing]
        self.deck = (*cards, *range(52, 52 + self.jokers))
        if not self.deck:
            raise self.malformed("its deck is empty")
        wild_ranks = (*self.wild_ranks, JOKER_RANK)
        self.wild_cards = frozenset(card for card in self.deck if card // 4 in wild_ranks)

    def _optional_fact(self, key: str, low: int, high: int, most: int) -> tuple[int, ...]:
        return self._fact(key, low, high, most) if key in self.table.description.facts else ()

    def _fact(self, key: str, low: int, high: int, most: int = 1) -> tuple[int, ...]:
        values = self.table.description.facts.get(key, ())
        ascending = list(values) == sorted(set(values))
        if not (0 < len(values) <= most and ascending and low <= values[0] <= values[-1] <= high):
            raise self.malformed(f"the fact {key} is missing or out of range")
        return values


class Sections:
    """The sections that a layout's reader has asked for, each unpacked once."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.by_name: dict[str, memoryview] = {}
        self._highest: dict[str, int] = {}

    def take(
        self, name: str, type_name: str, shapes: Shapes = None, highest: int | None = None
    ) -> memoryview:
        if name not in self.by_name:
            self.by_name[name] = self.facts.view(name, type_name, shapes)
        if highest is not None:
            self._highest[name] = highest
        return self.by_name[name]

    def take_scores(self, name: str, shapes: Shapes = None) -> memoryview:
        return self.take(name, "u16", shapes, self.facts.top_score)

    def prove(self) -> None:
        for name, highest in self._highest.items():
            if max(self.by_name[name]) > highest:
                raise self.facts.malformed(f"section {name} holds a value above {highest}")


def require_kind(table: Table, kind: str) -> None:
    found = table.description.kind
    if found != kind:
        cause = f"it is a table of kind {found!r}, not {kind!r}"
        raise table_fault(table.origin, cause, f"Open it with {_OPENERS.get(found, 'open_table')}")
