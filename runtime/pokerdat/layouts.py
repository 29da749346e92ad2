"""Which sections each layout has, and the proof that no look-up can leave them.

A checksum says nothing of safety, since anyone can recompute it. The kernels index without
bounds checks, so they get their sections only from here.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from .container import Table
from .errors import TableError, table_fault

LAYOUTS = ("hash", "machine", "prime")
MAX_CARDS = 7
MAX_EVALUATOR_BYTES = 1 << 28
OMAHA_STEP_ROWS = 4096
NAMING_SECTIONS = ("categories", "descriptions", "playing-ranks", "classic-ranks")

_POWERS_OF_TWO = [(1 << bits,) for bits in range(17)]


class Layout:
    """One layout of an evaluator's table; by default the first of LAYOUTS that it has."""

    def __init__(self, table: Table, name: str | None) -> None:
        self.table = table
        description = table.description
        kind, known = ("omaha", ("omaha",)) if name == "omaha" else ("evaluator", LAYOUTS)
        if description.kind != kind:
            cause = f"it is a table of kind {description.kind!r}, not {kind!r}"
            opener = {"evaluator": "load", "omaha": "load_omaha"}.get(description.kind)
            raise table_fault(table.origin, cause, f"Open it with {opener or 'open_table'}")
        if description.raw_bytes > MAX_EVALUATOR_BYTES:
            raise self.malformed("it unpacks to more than the limit of 256 MiB")
        present = [layout for layout in known if f"{layout}.sizes" in description.facts]
        if not present:
            raise self.malformed("it has no known layout")
        self.name = name or present[0]
        if self.name not in present:
            way_out = f"Choose from {', '.join(present)}"
            raise table_fault(table.origin, f"it has no {name} layout", way_out)

        self.sizes = self._fact(f"{self.name}.sizes", 1, MAX_CARDS, most=MAX_CARDS)
        if name == "omaha" and self.sizes != (4, 5, 6):
            raise self.malformed("it is not for 4 to 6 hole cards")
        self.rank_mask = sum(1 << rank for rank in self._fact("ranks", 0, 12, most=13))
        (self.hand_size,) = self._fact("hand-size", 1, MAX_CARDS)
        (self.flush_size,) = self._fact("flush-size", 0, MAX_CARDS + 1)
        (self.top_score,) = self._fact("top-score", 1, 0xFFFF)
        self.table = table.subset(
            section
            for section in description.sections
            if section.startswith(f"{self.name}.") or section in NAMING_SECTIONS
        )

    def malformed(self, cause: str) -> TableError:
        return table_fault(self.table.origin, f"it is malformed: {cause}")

    def all_parts(self, largest: Callable[[memoryview], int]) -> dict[int, list[memoryview]]:
        """By size. Omaha's sections serve every size, and are given once."""
        sizes = self.sizes[:1] if self.name == "omaha" else self.sizes
        return {size: self.parts(size, largest) for size in sizes}

    def parts(self, size: int, largest: Callable[[memoryview], int]) -> list[memoryview]:
        """Unpack and check the sections that score `size` cards. `largest` is a quick `max`."""

        def bounded(name: str, view: memoryview, bound: int) -> memoryview:
            if largest(view) > bound:
                raise self.malformed(f"section {name} holds a value above {bound}")
            return view

        def scores(name: str, shapes: Sequence[tuple[int, ...]] | None) -> memoryview:
            return bounded(name, self.view(name, "u16", shapes), self.top_score)

        prefix = f"{self.name}.{size}"
        if self.name == "hash":
            if size >= 2 * self.flush_size:
                raise self.malformed(f"a hand of {size} cards could hold two flushes")
            # Indexes are masked by these lengths, so any content is safe.
            parts = [
                self.view("hash.keys", "u8", [(13, 4)]),
                self.view(f"{prefix}.offsets", "u16", _POWERS_OF_TWO),
                scores(f"{prefix}.scores", _POWERS_OF_TWO),
            ]
            if size >= self.flush_size:
                parts.append(scores(f"{prefix}.flushes", [(1 << 13,)]))
            return parts
        if self.name == "omaha":
            rows = scores("omaha.scores", None)
            states, flushes = (
                bounded(name, self.view(name, "u16", shapes), len(rows) // 91 - 1)
                for name, shapes in [("omaha.state-rows", None), ("omaha.flush-rows", [(8192,)])]
            )
            steps = self.view("omaha.steps", "u16", [(OMAHA_STEP_ROWS, 13)])
            return [bounded("omaha.steps", steps, len(states) - 1), states, flushes, rows]
        if self.name == "prime":
            products = self.view(f"{prefix}.products", "u64", None)
            primes = self.view("prime.primes", "u8", [(52,)])
            return [primes, products, scores(f"{prefix}.scores", [(len(products),)])]

        # A step reads one of four rows from its target on, so four must remain after each.
        layers = [scores(f"{prefix}.{size - 1}", None)]
        for depth in reversed(range(size)):
            count, spare = divmod(len(layers[0]), 13)
            if spare or not 4 <= count <= 1 << 24:
                raise self.malformed(f"section {prefix}.{depth} is not 4 to 2**24 rows of 13")
            if depth:
                name = f"{prefix}.{depth - 1}"
                layers.insert(
                    0, bounded(name, self.view(name, "u32", None), (count - 4) << 8 | 255)
                )
        return layers

    def view(
        self, name: str, type_name: str, shapes: Sequence[tuple[int, ...]] | None
    ) -> memoryview:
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
