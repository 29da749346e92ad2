"""What a table that scores hands says of itself, and its sections by name.

A checksum says nothing of safety, since anyone can recompute it. So every fact, type and shape is
checked here, and every value that is used as an index is bounded: by the core, or by `prove`.
"""

from __future__ import annotations

from collections.abc import Sequence

from .container import Table
from .errors import TableError, table_fault

MAX_CARDS = 7
MAX_EVALUATOR_BYTES = 1 << 28
NAMING_SECTIONS = ("categories", "descriptions", "playing-ranks", "classic-ranks")

Shapes = Sequence[tuple[int, ...]] | None
"""Those that a section may have. None allows any."""

_OPENERS = {"evaluator": "load", "omaha": "load_omaha"}


class Facts:
    """Of the part of a table whose sections begin with `prefix`: a layout's name, or "omaha"."""

    def __init__(self, table: Table, prefix: str) -> None:
        self.table, self.prefix = table, prefix
        if table.description.raw_bytes > MAX_EVALUATOR_BYTES:
            raise self.malformed("it unpacks to more than the limit of 256 MiB")
        self.sizes = self._fact(f"{prefix}.sizes", 1, MAX_CARDS, most=MAX_CARDS)
        self.rank_mask = sum(1 << rank for rank in self._fact("ranks", 0, 12, most=13))
        (self.hand_size,) = self._fact("hand-size", 1, MAX_CARDS)
        (self.flush_size,) = self._fact("flush-size", 0, MAX_CARDS + 1)
        (self.top_score,) = self._fact("top-score", 1, 0xFFFF)
        self.deck = tuple(card for card in range(52) if self.rank_mask >> card // 4 & 1)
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

    def _fact(self, key: str, low: int, high: int, most: int = 1) -> tuple[int, ...]:
        values = self.table.description.facts.get(key, ())
        ascending = list(values) == sorted(set(values))
        if not (0 < len(values) <= most and ascending and low <= values[0] <= values[-1] <= high):
            raise self.malformed(f"the fact {key} is missing or out of range")
        return values


class Sections:
    """Those that a reader has taken, each unpacked once."""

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
