"""What ranges of two cards and of four have in common: look-ups, and algebra."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any, ClassVar, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pokerdat import CardError, Cards, parse_cards
from pokerdat.arrays import as_weights
from pokerdat_odds.combos import CELL_NAMES, CELLS, Floats, Hands
from pokerdat_odds.work import whole_number

from .errors import RangeError

# A remainder this far under the weight that it came from is rounding, and no hand.
_DUST = 1e-9


class Weighted(ABC):
    """A weight from 0 to 1 for each hand of some size."""

    __slots__ = ("_weights",)

    # With this, `numpy.float64(0.5) * hands` is left to `__rmul__`.
    __array_ufunc__ = None
    __pandas_priority__ = 5000
    # Otherwise Python would index it from 0, and pandas would spread it over a column.
    __iter__ = None

    _HAND_SIZE: ClassVar[int]
    _HANDS: ClassVar[int]
    _weights: Floats

    @abstractmethod
    def __init__(self, source: Any) -> None: ...

    @staticmethod
    @abstractmethod
    def _number_of(cards: tuple[int, ...], /) -> int: ...

    @staticmethod
    @abstractmethod
    def _name_of(number: int, /) -> str: ...

    @staticmethod
    @abstractmethod
    def _cards() -> Hands:
        """Those of each hand, the highest first."""

    @classmethod
    def _of(cls, weights: Floats) -> Self:
        """From weights that are known to be good, though they may all be 0."""
        hands = cls.__new__(cls)
        hands._weights = weights
        weights.flags.writeable = False
        return hands

    @classmethod
    def _checked(cls, source: ArrayLike) -> Floats:
        given = cls._for_each_hand(source)
        # Adding zero copies, and turns -0.0 into 0.0.
        weights: Floats = np.add(given, 0.0, dtype=np.float64)
        least, most = weights.min(), weights.max()
        if not 0 <= least <= most <= 1:
            bad = int(np.argmin((weights >= 0) & (weights <= 1)))
            raise RangeError(
                f"weights run from 0 to 1, but weight {bad} ({cls._name_of(bad)}) is {given[bad]}"
            )
        if not most:
            raise RangeError("the range is empty")
        weights.flags.writeable = False
        return weights

    @classmethod
    def _for_each_hand(cls, source: ArrayLike) -> NDArray[Any]:
        try:
            given = as_weights(source)
        except ValueError as error:
            wanted = f"a range is text or {cls._HANDS:,} numbers"
            raise RangeError(f"{wanted}, not this {type(source).__name__}: {error}") from None
        if cls._HAND_SIZE == 2 and given.shape in ((169,), (13, 13)):
            _check_labels(source)
            return given.take(CELLS)
        if given.shape != (cls._HANDS,):
            others = ", or 169 for the starting hands" * (cls._HAND_SIZE == 2)
            wanted = f"a range needs {cls._HANDS:,} weights{others}"
            raise RangeError(f"{wanted}, not an array of shape {given.shape}")
        return given

    def sample(
        self,
        count: int | None = None,
        *,
        dead: Cards | None = (),
        seed: int | np.random.Generator | None = None,
    ) -> NDArray[np.int64]:
        """Draw hands in proportion to their weights, each independently of the others.

        Args:
            count: How many, as the rows of an array of cards. By default it is one hand.
            dead: Cards that no hand may hold, such as the board and your own.
            seed: Fixes the result. It may also be a NumPy generator, which is then advanced.

        Raises:
            RangeError: No hand of the range avoids the dead cards.

        >>> from pokerdat_odds import Range
        >>> Range("AA").sample(dead="Ac Ad").tolist()
        [51, 50]
        """
        size = None if count is None else whole_number("count", count, 0, 10**9)
        numbers = np.flatnonzero(self._weights)
        hands = self._cards()[numbers]
        is_free = ~np.isin(hands, parse_cards(() if dead is None else dead)).any(axis=1)
        if not is_free.any():
            raise RangeError("the range has no hand without a dead card")
        weights = self._weights[numbers[is_free]]
        weights = weights / weights.max()
        generator = np.random.default_rng(seed)
        drawn = generator.choice(len(weights), size, p=weights / weights.sum())
        return np.array(hands[is_free][drawn], np.int64)

    def items(self) -> Iterator[tuple[str, float]]:
        """Each hand in the range, as ("AsAh", weight), from the highest cards down."""
        for number in np.flatnonzero(self._weights)[::-1].tolist():
            yield self._name_of(number), float(self._weights[number])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        """To NumPy a range is one object, though it has a length and can be indexed."""
        boxed = np.empty((), dtype=object)
        boxed[()] = self
        return boxed

    def __len__(self) -> int:
        """The number of hands with any weight."""
        return int(np.count_nonzero(self._weights))

    def __contains__(self, hands: Cards | Self) -> bool:
        """Whether the hand, or every hand of some text or range, has any weight."""
        return bool(self._weights_of(hands).all())

    def __getitem__(self, hands: Cards | Self) -> float:
        """The weight of the hand, or the mean weight of the hands of some text or range."""
        weights = self._weights_of(hands)
        if not len(weights):
            raise RangeError("the range is empty")
        # A mean of equal weights might be rounded.
        return float(weights[0] if (weights == weights[0]).all() else weights.mean())

    def __or__(self, other: Self | str) -> Self:
        """The union: each hand at the greater of its two weights."""
        return self._combined(other, np.maximum)

    def __and__(self, other: Self | str) -> Self:
        """The intersection: each hand at the lesser of its two weights."""
        return self._combined(other, np.minimum)

    def __sub__(self, other: Self | str) -> Self:
        """The difference: each hand's weight less the other's, down to 0."""
        return self._combined(other, _difference)

    def __rsub__(self, other: str) -> Self:
        return self._combined(other, lambda ours, theirs: _difference(theirs, ours))

    def __mul__(self, factor: float | Sequence[Any] | NDArray[Any] | Self) -> Self:
        """Every weight times a number, or times its hand's likelihood. None may then pass 1."""
        if isinstance(factor, np.ndarray) and not factor.ndim:
            return self * float(factor)
        if isinstance(factor, (Weighted, list, tuple)) or np.ndim(factor):
            return self._times_likelihoods(factor)
        if not isinstance(factor, Real):
            return NotImplemented
        heaviest, number = float(self._weights.max()), cast(float, factor)
        if not (number >= 0 and heaviest * number <= 1):
            raise RangeError(
                f"weights run from 0 to 1, so {heaviest:g} cannot be multiplied by {factor}"
            )
        return self._with_weights(self._weights * abs(float(number)))

    __ror__, __rand__, __rmul__ = __or__, __and__, __mul__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Weighted) and np.array_equal(self._weights, other._weights)

    def __hash__(self) -> int:
        return hash(self._weights.tobytes())

    def _times_likelihoods(self, given: Any) -> Self:
        factors = (
            self._operand(given) if isinstance(given, Weighted) else self._for_each_hand(given)
        )
        # A hand outside the range needs no likelihood, and an equity is NaN there.
        weights = self._weights * np.where(self._weights > 0, factors, 0) + 0.0
        for bad in np.flatnonzero(~((weights >= 0) & (weights <= 1)))[:1].tolist():
            product = f"{self._name_of(bad)} at {self._weights[bad]:g} cannot be multiplied"
            raise RangeError(f"weights run from 0 to 1, so {product} by {factors[bad]}")
        return self._with_weights(weights)

    def _combined(self, other: object, combine: Callable[[Floats, Floats], Floats]) -> Self:
        if not isinstance(other, (str, Weighted)):
            return NotImplemented  # type: ignore[no-any-return]
        return self._with_weights(combine(self._weights, self._operand(other)))

    def _with_weights(self, weights: Floats) -> Self:
        """A range of the same kind."""
        return self._of(weights)

    def _operand(self, other: str | Weighted) -> Floats:
        """The weights of the other side of an operator."""
        return type(self)(other)._weights

    def _weights_of(self, hands: Cards | Self) -> Floats:
        if isinstance(hands, str):
            # One hand is the commonest question, and needs no range to be built.
            with suppress(CardError):
                if len(hands) == 2 * self._HAND_SIZE and hands.isalnum():
                    return self._weights_of(parse_cards(hands))
        if isinstance(hands, (str, Weighted)):
            return self._weights[self._operand(hands) > 0]
        cards = parse_cards(hands)
        if len(cards) != self._HAND_SIZE:
            raise CardError(f"a hand of this range has {self._HAND_SIZE} cards, not {len(cards)}")
        return self._weights[[self._number_of(cards)]]


def _difference(ours: Floats, theirs: Floats) -> Floats:
    """As on paper: 1 - 0.7 is 0.3, and nothing is left when 0.3 is taken from that."""
    left = ours - theirs
    rounded = left.round(12)
    is_only_noise = (theirs > 0) & (abs(rounded - left) <= np.spacing(ours))
    return np.where(left > _DUST * ours, np.where(is_only_noise, rounded, left), 0.0)


def _check_labels(source: object) -> None:
    """A pandas object is read by position, so its labels must not say otherwise."""
    ranks = [name[0] for name in CELL_NAMES[::14]]
    for axis in getattr(source, "axes", ()):
        labels = list(map(str, axis))
        for right, name in [(CELL_NAMES, "STARTING_HANDS"), (ranks, "the ranks from A down")]:
            if set(labels) == set(right) and labels != right:
                raise RangeError(f"the weights' labels are in another order: reindex by {name}")
