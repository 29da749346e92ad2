"""The machine layout: merged states, each with one 13-entry row for each of its suit groups."""

import numpy as np
from numpy.typing import NDArray

from pokerdat_gen.content import Content
from pokerdat_gen.states.census import Census
from pokerdat_gen.states.merge import NO_TRANSITION, Layer, merge

# A reader proves a step safe by finding four rows from its target on, even for the last state.
_SPARE_ROWS = 3


def add_machine(content: Content, census: Census, sizes: tuple[int, ...]) -> None:
    for size in sizes:
        folded = census.machine(size)
        merged = merge(folded)
        content.facts[f"folded-states.{size}"] = tuple(len(layer.targets) for layer in folded)
        content.facts[f"states.{size}"] = tuple(len(layer.targets) for layer in merged)

        widths = [_widths(layer) for layer in merged]
        for depth, (targets, suit_maps) in enumerate(merged):
            if depth < size - 1:
                first_rows = np.cumsum(widths[depth + 1]) - widths[depth + 1]
                entries = first_rows.astype(np.uint32)[targets] << 8 | suit_maps
            else:
                entries = targets.astype(np.uint16)
            entries[targets == NO_TRANSITION] = 0
            rows = entries.reshape(len(entries), -1, 13)
            rows = rows[np.arange(rows.shape[1]) < widths[depth][:, None]]
            if depth == 0:
                # A reader starts with each suit in a group of its own, even if all are dead.
                rows = np.resize(rows, (4, 13))
            content.sections[f"machine.{size}.{depth}"] = np.pad(rows, ((0, _SPARE_ROWS), (0, 0)))


def _widths(layer: Layer) -> NDArray[np.intp]:
    """How many rows each state needs: up to its last group that can take a card."""
    used = (layer.targets != NO_TRANSITION).reshape(len(layer.targets), -1, 13).any(axis=2)
    widths: NDArray[np.intp] = used.shape[1] - used[:, ::-1].argmax(axis=1)
    return widths
