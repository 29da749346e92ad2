"""What every kernel shares: checked hands, checked sections, and the choice of kernel."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .cards import CARD_NAMES, parse_cards
from .container import Table
from .errors import CardError
from .layouts import Layout

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from .cards import Cards

KERNELS = ("avx2", "portable", "python")


class Kernel:
    """Scores hands through one layout of a table."""

    name: str
    score: Callable[[Cards], int]
    score_rows: Callable[[NDArray[Any], NDArray[Any]], int]
    """Fill the second array with scores. Return the first illegal row, or -1."""
    score_omaha: Callable[[Cards, Cards], int]
    score_omaha_rows: Callable[[NDArray[Any], NDArray[Any], NDArray[Any]], int]
    next_scores: Callable[[bytes], list[int]]
    """The score with each of the 52 cards added, or -1 where that is illegal."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def __reduce__(self) -> tuple[Any, ...]:
        # The packed sections travel along, so a worker needs neither the file nor the same CPU.
        return _restore, (self.layout.table, self.layout.name)

    def capsule(self) -> object:
        return None

    def check(self, cards: Cards) -> bytes:
        """Return a legal hand's cards. The C kernels call this for whatever they cannot read."""
        hand = self.check_cards(cards)
        self.check_size(len(hand))
        return hand

    def check_omaha(self, hole: Cards, board: Cards) -> tuple[bytes, bytes]:
        held, shown = self.check_cards(hole), self.check_cards(board)
        self.check_cards([*held, *shown])
        self.check_size(len(held))
        self.check_board_size(len(shown))
        return held, shown

    def check_board_size(self, size: int) -> None:
        if not 3 <= size <= 5:
            raise CardError(f"an Omaha board has 3 to 5 cards, not {size}")

    def check_cards(self, cards: Cards) -> bytes:
        hand = parse_cards(cards)
        for card in hand:
            if not self.layout.rank_mask >> card // 4 & 1:
                table = self.layout.table.info.name
                raise CardError(f"card {CARD_NAMES[card]} ({card}) is not in the deck of {table}")
        return bytes(hand)

    def check_size(self, size: int) -> None:
        if size not in self.layout.sizes:
            *most, last = map(str, self.layout.sizes)
            sizes = f"{', '.join(most)} or {last}" if most else last
            if self.layout.name == "omaha":
                raise CardError(f"an Omaha hand has {sizes} hole cards, not {size}")
            scorer = f"the {self.layout.name} layout of {self.layout.table.info.name}"
            raise CardError(f"{scorer} scores {sizes} cards, not {size}")


def open_kernel(table: Table, layout_name: str | None, forced: str | None = None) -> Kernel:
    """Use the fastest kernel at hand, or the one that `forced` or POKERDAT_KERNEL names."""
    forced = forced or os.environ.get("POKERDAT_KERNEL")
    if forced and forced not in KERNELS:
        raise ValueError(f"POKERDAT_KERNEL is {forced!r}: choose from {', '.join(KERNELS)}")
    layout = Layout(table, layout_name)
    if forced != "python":
        try:
            from .c_kernel import CKernel
        except ImportError as error:
            if forced:
                cause = f"POKERDAT_KERNEL is {forced!r}, but the C extension is missing ({error})"
                raise ValueError(f"{cause}: reinstall pokerdat with a C compiler") from None
        else:
            return CKernel(layout, forced)
    from .python_kernel import PythonKernel

    return PythonKernel(layout)


_last_restored: dict[tuple[Any, ...], Kernel] = {}


def _restore(table: Table, layout_name: str) -> Kernel:
    """A pool sends the evaluator along with every task; unpack it only for the first."""
    key = (table.info, layout_name, os.environ.get("POKERDAT_KERNEL"))
    kernel = _last_restored.get(key)
    if kernel is None:
        _last_restored.clear()
        kernel = _last_restored[key] = open_kernel(table, layout_name)
    return kernel
