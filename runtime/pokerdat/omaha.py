"""Score Omaha hands: exactly two hole cards with exactly three of the board."""

from __future__ import annotations

from functools import partial
from itertools import combinations
from types import ModuleType
from typing import TYPE_CHECKING

from .cards import Cards
from .errors import CardError
from .facts import Facts, require_kind
from .files import Data, Readable
from .format import Table
from .kernels import open_kernel
from .layouts.omaha import BOARD_SIZES, HOLE_SIZES
from .loading import open_table
from .scorer import Scorer

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


def load_omaha(
    path: Readable | None = None,
    *,
    rules: str | None = None,
    source: str | None = None,
    digest: str | None = None,
    cache: bool = False,
    data: Data | None = None,
    package: str | ModuleType | None = None,
) -> Omaha:
    """Open an Omaha table, and return its scorer.

    Args:
        rules: "omaha", which is the default, or "omaha-low".
        path, source, digest, cache, data, package: As for `open_table`.

    Raises:
        TableError: The table is missing, damaged, or not the one asked for.

    >>> load_omaha().sizes
    (4, 5, 6)
    """
    if rules is None and path is None and data is None:
        rules = "omaha"
    table = open_table(
        rules, path, source=source, digest=digest, cache=cache, data=data, package=package
    )
    return omaha_of(table)


def omaha_of(table: Table) -> Omaha:
    require_kind(table, "omaha")
    return Omaha(open_kernel(Facts(table, "omaha")))


class Omaha(Scorer):
    """Scores 4 to 6 hole cards on 3 to 5 board cards, as their best five cards would score.

    `load_omaha` gives one. It has the attributes of an `Evaluator`, and is subclassed like one.

    >>> omaha = load_omaha()
    >>> omaha.describe(omaha.score("As Ah Ad Ac", "2c 7d 9h"))
    'pair, aces with nine-seven-two kickers'
    """

    _KIND, _OPENER = "omaha", "load_omaha"

    def score(self, hole: Cards, board: Cards) -> int:
        """The score of the best two hole cards with the best three of the board.

        Args:
            hole, board: Text such as "As Kd", or sequences of numbers or names.

        Raises:
            CardError: A card is unknown or repeated, or there are too few or too many.

        >>> load_omaha().score("As Ks 2c 2d", "Qs Js Ts")
        9841
        """
        score = self._kernel.try_omaha(hole, board)
        return score if score >= 0 else self._kernel.try_omaha(*self._check(hole, board))

    def score_many(
        self,
        holes: ArrayLike,
        boards: ArrayLike | None = None,
        *,
        board: ArrayLike | None = None,
        threads: int = 1,
        out: NDArray[np.uint16] | None = None,
    ) -> NDArray[np.uint16]:
        """Score each row of `holes` on the same row of `boards`.

        Args:
            holes, boards: Integers, with the cards along the last axis. Their other axes are
                broadcast against each other. One board for all may also be text.
            board: Another name for `boards`, as in `Evaluator.score_many`.
            threads, out: As for `Evaluator.score_many`.

        Raises:
            CardError: A hand is illegal, and the first such row is named; or the shapes are wrong.

        >>> load_omaha().score_many([[51, 47, 0, 1]], [[43, 39, 35]]).tolist()
        [9841]
        """
        from .arrays import as_board, as_cards, broadcast
        from .batch import run, with_rows

        given = [one for one in (boards, board) if one is not None]
        if len(given) != 1:
            raise TypeError("give the boards once: score_many(holes, board=boards)")
        held, shown = as_cards(holes), as_board(given[0])
        if held.shape == (0,):
            held = with_rows(held, HOLE_SIZES[0])
        if shown.shape == (0,) and not held.size:
            shown = with_rows(shown, BOARD_SIZES[0])
        held, shown = broadcast(held, shown)
        _check_sizes(held.shape[-1], shown.shape[-1])
        work = partial(self._kernel.score_hands, held, shown, None)
        return run(work, self._check, [held, shown], held.shape[:-1], threads, out)

    def best_hand(self, hole: Cards, board: Cards) -> tuple[int, ...]:
        """The five cards that play, the most significant first; none if no hand qualifies.

        Args:
            hole, board: As for `score`.

        Raises:
            CardError: The hand is illegal.

        >>> load_omaha().best_hand("As Ks 2c 2d", "Qs Js Ts")
        (51, 47, 43, 39, 35)
        """
        held, shown = self._check(hole, board)
        if not (score := self._kernel.try_omaha(held, shown)):
            return ()
        choices = (two + three for two in combinations(held, 2) for three in combinations(shown, 3))
        # Of choices with the same ranks, only a flush can be better than the others.
        return min(self._playing(score, choices), key=lambda cards: len({c % 4 for c in cards}) > 1)

    def _check(self, hole: Cards, board: Cards) -> tuple[list[int], list[int]]:
        held, shown = (list(self._kernel.check_cards(cards)) for cards in (hole, board))
        self._kernel.check_cards(held + shown)
        _check_sizes(len(held), len(shown))
        return held, shown


def _check_sizes(held: int, shown: int) -> None:
    if held not in HOLE_SIZES:
        raise CardError(f"an Omaha hand has 4, 5 or 6 hole cards, not {held}")
    if shown not in BOARD_SIZES:
        raise CardError(f"an Omaha board has 3 to 5 cards, not {shown}")
