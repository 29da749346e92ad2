"""Score hands."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Iterable
from itertools import combinations
from types import ModuleType
from typing import TYPE_CHECKING

from .cards import Cards
from .files import Data, Readable
from .kernels import Kernel, open_kernel
from .layouts import LAYOUTS, layout_facts
from .loading import open_table
from .scorer import Scorer
from .state import State, new_state
from .wilds import Played, line_up, stand_ins

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


def load(
    path: Readable | None = None,
    *,
    rules: str | None = None,
    layout: str | None = None,
    source: str | None = None,
    digest: str | None = None,
    cache: bool = False,
    data: Data | None = None,
    package: str | ModuleType | None = None,
) -> Evaluator:
    """Open a table, and return its evaluator.

    Args:
        rules: The table's name. By default it is whatever the path, the data or a package of one
            table holds, or with none of those "standard".
        layout: "hash", "machine", "prime", "multiset" or "sorted". By default it is the first of
            them that the table has.
        path, source, digest, cache, data, package: As for `open_table`.

    Raises:
        TableError: The table is missing, damaged, or not the one asked for.
        ValueError: The arguments contradict each other, or POKERDAT_KERNEL cannot be obeyed.

    >>> load(rules="three-card").score("As Ks Qs")
    741
    """
    if layout is not None and layout not in LAYOUTS:
        raise ValueError(f"unknown layout {layout!r}: choose from {', '.join(LAYOUTS)}")
    if rules is None and path is None and data is None and package is None:
        rules = "standard"
    if rules == "standard" and layout == "prime":
        rules = "prime"
    table = open_table(
        rules, path, source=source, digest=digest, cache=cache, data=data, package=package
    )
    return Evaluator(open_kernel(layout_facts(table, layout)))


def get_include() -> str:
    """The folder of pokerdat.h, for a Cython or C extension that uses an evaluator's `capsule`.

    >>> os.path.isfile(os.path.join(get_include(), "pokerdat.h"))
    True
    """
    package = os.path.dirname(os.path.abspath(__file__))
    in_wheel, in_checkout = os.path.join(package, "native"), os.path.join(package, "..", "core")
    return in_wheel if os.path.isfile(os.path.join(in_wheel, "pokerdat.h")) else in_checkout


class Evaluator(Scorer):
    """Scores hands; the higher score wins. It can be shared between threads, and pickled.

    `load` gives one. To change a method, subclass this and wrap what `load` gives.

    Args:
        scorer: Another evaluator, whose table is shared.

    Raises:
        TypeError: It is not an evaluator.

    Attributes:
        info: The table's name, versions, digest and source, and the layout and kernel in use.
        sizes: The numbers of cards that a hand may have.
        deck: The cards that it may hold.
        jokers: How many of those are jokers, from card 52 on.
        top_score: The score of the best hand.
        capsule: For C code that includes pokerdat.h; None on the python kernel.

    >>> class Lowest(Evaluator):
    ...     def score(self, cards):
    ...         return -super().score(cards)
    >>> Lowest(load()).score("7c 7d")
    -3865
    """

    _KIND, _OPENER = "evaluator", "load"

    def _attach(self, kernel: Kernel) -> None:
        super()._attach(kernel)
        # Bound directly, unless it is overridden: a method in between would double a call's time.
        if type(self).score is Evaluator.score:
            self.score = self._kernel.score  # type: ignore[method-assign]

    def score(self, cards: Cards, /, board: Cards | None = None) -> int:
        """The score of one hand. The higher wins.

        Args:
            cards: Text such as "As Kd", or a sequence of numbers or names.
            board: More cards, in the same forms.

        Raises:
            CardError: A card is unknown or repeated, or there are too few or too many.

        >>> load().score("As Ks Qs Js Ts"), load().score([20, 21])
        (9841, 3865)
        """
        return self._kernel.score(cards, board)

    def score_many(
        self,
        cards: ArrayLike,
        *,
        board: ArrayLike | None = None,
        pad: int | None = None,
        threads: int = 1,
        out: NDArray[np.uint16] | None = None,
    ) -> NDArray[np.uint16]:
        """Score an array of hands.

        Args:
            cards: Integers, with each hand along the last axis. The result has the other axes.
            board: More cards for each hand, in the same way. The other axes of the two are
                broadcast against each other, as in NumPy. One board for all may also be text.
            pad: A number, such as -1, that stands for no card, so that hands may differ in size.
            threads: How many may share the work. The scores are the same.
            out: A uint16 array to fill and return. After a bad hand it holds zeros.

        Raises:
            CardError: A hand is illegal, and the first such row is named; or the shapes are wrong.
            ValueError: `pad` is a card, or `out` does not fit.

        >>> poker = load()
        >>> poker.score_many([[51, 47], [20, 21]], board=[43, 39, 35]).tolist()
        [9841, 4040]
        >>> poker.score_many([[0, -1], [20, 21]], pad=-1).tolist()
        [1, 3865]
        """
        from . import batch

        return batch.score_hands(self._kernel, cards, board, pad, threads, out)

    def score_masks(
        self, masks: ArrayLike, *, threads: int = 1, out: NDArray[np.uint16] | None = None
    ) -> NDArray[np.uint16]:
        """Score hands that are sets of bits, where each card is the bit of its number.

        Args:
            masks: 64-bit integers, in any shape. Each is a whole hand, of any size that is scored.
            threads, out: As for `score_many`.

        Raises:
            CardError: A mask has a bit that is not a card, or too few or too many.

        >>> load().score_masks([1 << 0, 1 << 20 | 1 << 21]).tolist()
        [1, 3865]
        """
        from . import batch

        return batch.score_masks(self._kernel, masks, threads, out)

    def score_boards(
        self, boards: ArrayLike, *, threads: int = 1, out: NDArray[np.uint16] | None = None
    ) -> NDArray[np.uint16]:
        """Score every two hole cards on each board.

        Args:
            boards: Integers, with each board along the last axis.
            threads, out: As for `score_many`.

        Returns:
            For each board 1,326 scores, for hole cards that are no jokers. That of the cards
            hi > lo is at hi * (hi - 1) // 2 + lo, as in a range's weights. It is 0 if either is on
            the board, or not in the deck.

        Raises:
            CardError: A board is illegal, or with two more cards it is of no size that is scored.

        >>> scores = load().score_boards([[43, 39, 35]])
        >>> scores.shape, int(scores[0, 51 * 50 // 2 + 47])
        ((1, 1326), 9841)
        """
        from . import batch

        return batch.score_boards(self._kernel, boards, threads, out)

    def compiled(self) -> Callable[[NDArray[np.integer]], int]:
        """`score` as a function that code under `numba.njit` can call, in `prange` too.

        It takes a 1-D array of any integers, and gives -1 for an illegal hand. The table stays in
        memory until the process ends, whatever becomes of this evaluator.

        Raises:
            ImportError: Numba is not installed.
            RuntimeError: The C extension is missing, or not in use.

        >>> import numpy as np
        >>> score = load().compiled()
        >>> score(np.array([20, 21])), score(np.array([20, 20]))
        (3865, -1)
        """
        from .compiled import compile_kernel

        return compile_kernel(self._kernel)

    def start(self, size: int) -> State:
        """An empty hand, to be dealt card by card.

        Args:
            size: How many cards it will have.

        Raises:
            CardError: That is none of `sizes`.

        >>> load().start(2).add("7c").add("7d").score()
        3865
        """
        self._kernel.check_size(operator.index(size))
        return new_state(self._kernel, operator.index(size))

    def best_hand(self, cards: Cards, board: Cards | None = None) -> tuple[int, ...]:
        """The cards that play, the most significant first; none if no hand qualifies.

        Args:
            cards, board: As for `score`. Of equal choices, natural cards are taken before wild
                ones, and then the earlier cards.

        Raises:
            CardError: The hand is illegal.

        >>> load().best_hand("2c 7c 7d Ah 3d 9s Kd")
        (20, 21, 50, 45, 31)
        """
        score, best = self._best_subset(self._kernel.check(cards, board))
        if not (score and self._facts.has("playing-ranks")):
            return tuple(sorted(best, reverse=True))
        return tuple(played.card for played in self._line_up(score, best))

    def stands_for(self, cards: Cards, board: Cards | None = None) -> dict[int, int]:
        """For each joker or wild card of `best_hand`, in that order, the card that it stands for.

        A wild card may stand for itself. Only in five of a kind does it stand for a card that is
        already playing.

        Args:
            cards, board: As for `score`.

        Raises:
            CardError: The hand is illegal.
            ValueError: A wild card plays, and the table's rules gave no `playing_ranks`.

        >>> load(rules="joker").stands_for("As Ks Qs Js X 2c")
        {52: 35}
        """
        hand = self._kernel.check(cards, board)
        if not self._facts.wild_cards.intersection(hand):
            return {}
        score, best = self._best_subset(hand)
        if not self._facts.wild_cards.intersection(best):
            return {}
        if not self._facts.has("playing-ranks"):
            cause = f"{self.info.name} does not say what its wild cards stand for"
            raise ValueError(f"{cause}: build it from rules that have playing_ranks")
        return stand_ins(self._line_up(score, best), hand, self._facts, self._kernel.score)

    def _best_subset(self, hand: bytes) -> tuple[int, tuple[int, ...]]:
        """A legal hand's score, and a subset of `hand_size` cards that has the same score."""
        score_of, wild_cards = self._kernel.score, self._facts.wild_cards
        score = score_of(tuple(hand))
        if not score:
            return 0, ()
        subsets: Iterable[tuple[int, ...]]
        subsets = combinations(hand, min(self._facts.hand_size, len(hand)))
        if wild_cards:
            subsets = sorted(subsets, key=lambda some: len(wild_cards.intersection(some)))
        for some in subsets:
            if score_of(some) == score:
                return score, some
        raise self._facts.malformed(f"no cards of this hand make its score, {score}")

    def _line_up(self, score: int, best: tuple[int, ...]) -> list[Played]:
        if played := line_up(best, self._playing_ranks(score), self._facts):
            return played
        raise self._facts.malformed(f"no cards of this hand make its score, {score}")
