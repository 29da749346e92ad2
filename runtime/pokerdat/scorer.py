"""What every scorer has: its table's identity, and what each score means."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, SupportsIndex, overload

from .caching import cached_property
from .facts import JOKER_RANK
from .kernels import Kernel

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

_NO_CLASSIC_RANK = "has no classic rank: it belongs to fewer than five cards"


class Scorer:
    """What an Evaluator and an Omaha scorer share."""

    _KIND: ClassVar[str]
    _OPENER: ClassVar[str]

    def __init__(self, scorer: Scorer | Kernel) -> None:
        kernel = scorer._kernel if isinstance(scorer, Scorer) else scorer
        if not isinstance(kernel, Kernel) or kernel.facts.table.description.kind != self._KIND:
            wanted = f"{type(self).__name__} takes what {self._OPENER} gives"
            raise TypeError(f"{wanted}, not this {type(scorer).__name__}")
        self._attach(kernel)

    def _attach(self, kernel: Kernel) -> None:
        """Set the attributes that come from the kernel. An unpickled copy sets them again."""
        self._kernel: Kernel = kernel
        self._facts = facts = self._kernel.facts
        self.info = facts.table.info._replace(layout=facts.prefix, kernel=self._kernel.name)
        self.sizes = facts.sizes
        self.top_score = facts.top_score
        self.deck = facts.deck
        self.jokers = facts.jokers
        self.capsule = self._kernel.capsule()

    def __repr__(self) -> str:
        kind, info = type(self).__name__, self.info
        return f"<{kind} {info.name}: {info.source}, {info.layout} layout, {info.kernel} kernel>"

    def __reduce__(self) -> tuple[Any, ...]:
        # A subclass keeps its own attributes, and its __init__ is not called again.
        plain = vars(_attached(type(self), self._kernel))
        own = {
            name: value
            for name, value in vars(self).items()
            if name not in plain and not isinstance(getattr(Scorer, name, None), cached_property)
        }
        return _attached, (type(self), self._kernel), own or None

    @cached_property
    def categories(self) -> tuple[str, ...]:
        """The names of the kinds of hand, the worst first."""
        return tuple(filter(None, dict.fromkeys(self._category_by_score)))

    def category(self, score: SupportsIndex) -> str:
        """The kind of hand.

        Args:
            score: One of this table's.

        Raises:
            ValueError: No hand has that score.

        >>> import pokerdat
        >>> pokerdat.load().category(3865)
        'pair'
        """
        return self._category_by_score[self._check_score(score)]

    def category_index(self, scores: ArrayLike) -> NDArray[np.intp]:
        """The index of each score's category in `categories`.

        Args:
            scores: An array of any shape, which the result then has.

        Raises:
            ValueError: No hand has one of the scores.
            TypeError: They are not integers.

        >>> import pokerdat
        >>> poker = pokerdat.load()
        >>> [poker.categories[index] for index in poker.category_index([3865, 9841])]
        ['pair', 'straight flush']
        """
        return self._look_up(self._category_indexes, scores, "is not a score")

    def describe(self, score: SupportsIndex) -> str:
        """The hand in words.

        Args:
            score: One of this table's.

        Raises:
            ValueError: No hand has that score.

        >>> import pokerdat
        >>> pokerdat.load().describe(3865)
        'pair, sevens'
        """
        return self._descriptions[self._check_score(score)]

    @overload
    def classic_rank(self, score: int | np.integer[Any]) -> int: ...
    @overload
    def classic_rank(self, score: NDArray[Any] | Sequence[int]) -> NDArray[np.intp]: ...
    def classic_rank(self, score: Any) -> Any:
        """The rank among five-card hands as treys and phevaluator give it: 1 (best) to 7462.

        Args:
            score: A score, or an array of them.

        Raises:
            ValueError: It is not a score of five or more cards, or the table has no classic ranks.

        >>> import pokerdat
        >>> poker = pokerdat.load()
        >>> poker.classic_rank(9841), poker.classic_rank([9841, 9840]).tolist()
        (1, [1, 2])
        """
        if _is_array(score):
            return self._look_up(self._classic_rank_array, score, _NO_CLASSIC_RANK)
        if rank := self._classic_ranks[self._check_score(score)]:
            return rank
        raise ValueError(f"score {score} {_NO_CLASSIC_RANK}")

    @overload
    def points(self, score: int | np.integer[Any]) -> int: ...
    @overload
    def points(self, score: NDArray[Any] | Sequence[int]) -> NDArray[np.int64]: ...
    def points(self, score: Any) -> Any:
        """The game's own number for a score, such as its payout. It is 0 for no hand.

        Args:
            score: A score, or an array of them.

        Raises:
            ValueError: It is not a score, or the table's rules have no `points`.

        Example: `pokerdat.load("poker-pair-plus.dat").points(741)`
        """
        if _is_array(score):
            from .arrays import as_scores

            return self._point_array.take(as_scores(score, self.top_score))
        return self._points[operator.index(score) and self._check_score(score)]

    def _look_up(
        self, by_score: NDArray[np.intp], scores: ArrayLike, lack: str
    ) -> NDArray[np.intp]:
        """`by_score` has -1 for a score that has no answer, and `lack` says why not."""
        from .arrays import as_scores

        array = as_scores(scores, self.top_score)
        found = by_score.take(array)
        if found.size and found.min() < 0:
            score = self._check_score(array.flat[found.argmin()])
            raise ValueError(f"score {score} {lack}")
        return found

    def _playing(self, score: int, choices: Iterable[tuple[int, ...]]) -> list[tuple[int, ...]]:
        """The choices of cards that have just the ranks that play, the most significant first."""
        ranks = self._playing_ranks(score)
        found = [
            tuple(sorted(cards, key=lambda card: ranks.index(card // 4)))
            for cards in choices
            if sorted(card // 4 for card in cards) == sorted(ranks)
        ]
        if not found:
            raise self._facts.malformed(f"no cards of this hand make its score, {score}")
        return found

    def _playing_ranks(self, score: int) -> list[int]:
        width = self._facts.hand_size
        return [
            rank for rank in self._ranks_by_score[score * width :][:width] if rank <= JOKER_RANK
        ]

    def _check_score(self, score: SupportsIndex) -> int:
        number = operator.index(score)
        # A score that the rules never give, as 0 in most games, has an empty category.
        if not (0 <= number <= self.top_score and self._category_by_score[number]):
            raise ValueError(f"{number} is not a score: they run from 1 to {self.top_score}")
        return number

    @cached_property
    def _category_by_score(self) -> list[str]:
        return self._lines("categories")

    @cached_property
    def _category_indexes(self) -> NDArray[np.intp]:
        import numpy as np

        indexes = {name: index for index, name in enumerate(self.categories)}
        return np.array([indexes.get(name, -1) for name in self._category_by_score], dtype=np.intp)

    @cached_property
    def _descriptions(self) -> list[str]:
        return self._lines("descriptions")

    @cached_property
    def _ranks_by_score(self) -> memoryview:
        shape = (self.top_score + 1, self._facts.hand_size)
        return self._facts.view("playing-ranks", "u8", [shape])

    @cached_property
    def _classic_ranks(self) -> memoryview:
        if not self._facts.has("classic-ranks"):
            raise ValueError(f"{self.info.name} has no classic ranks: they are for standard poker")
        return self._facts.view("classic-ranks", "u16", [(self.top_score + 1,)])

    @cached_property
    def _classic_rank_array(self) -> NDArray[np.intp]:
        import numpy as np

        # Through a list, since without a GIL two threads must not make arrays of one memoryview.
        ranks = np.array(self._classic_ranks.tolist(), dtype=np.intp)
        return np.where(ranks > 0, ranks, -1)

    @cached_property
    def _points(self) -> list[int]:
        if not self._facts.has("points"):
            raise ValueError(f"{self.info.name} has no points: build it with Rules(points=...)")
        return self._facts.view("points", "i64", [(self.top_score + 1,)]).tolist()

    @cached_property
    def _point_array(self) -> NDArray[np.int64]:
        import numpy as np

        return np.array(self._points, dtype=np.int64)

    def _lines(self, name: str) -> list[str]:
        """A section of text, which has a line for each score."""
        *lines, rest = str(self._facts.view(name, "u8"), "utf-8", "replace").split("\n")
        if rest or len(lines) != self.top_score + 1:
            raise self._facts.malformed(f"section {name} does not have a line for each score")
        shared: dict[str, str] = {}
        return [shared.setdefault(line, line) for line in lines]


def _is_array(score: object) -> bool:
    return hasattr(score, "__len__") and getattr(score, "ndim", None) != 0


def _attached(kind: type[Scorer], kernel: Kernel) -> Scorer:
    scorer = kind.__new__(kind)
    scorer._attach(kernel)
    return scorer
