"""Everything that a script says."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pokerdat_bridge.tables import HOLDINGS, RANKS, Integers, count_by_cards, tables

from .expressions import Graph


class Axis(NamedTuple):
    expression: int
    low: int
    high: int


class Action(NamedTuple):
    """`items` are texts and expressions; for `print`, seats; for `frequency`, one or two axes."""

    name: str
    items: tuple[str | int, ...] = ()
    label: str | None = None
    axes: tuple[Axis, ...] = ()


@dataclass
class Program:
    graph: Graph
    condition: int
    actions: list[Action] = field(default_factory=lambda: [Action("printall")])
    generate: int | None = None
    produce: int | None = None
    dealer: int | None = None
    vulnerable: int | None = None
    held: Integers = field(default_factory=lambda: np.zeros((4, 4), dtype=np.int64))
    """The predealt holdings, by seat and suit."""
    lengths: dict[tuple[int, int], int] = field(default_factory=dict)
    """The predealt lengths, by seat and suit."""
    card_values: dict[str, list[int]] = field(default_factory=dict)
    """The counts that `pointcount` and `altcount` have changed."""

    def count(self, function: str) -> Integers:
        """A function's value for every holding. A rank's letter counts that rank."""
        if function in self.card_values:
            return count_by_cards(self.card_values[function])
        if len(function) == 1:
            return np.arange(HOLDINGS) >> RANKS.index(function) & 1
        return tables().counts[function]
