"""A dense index of hands up to suit symmetry. docs/reference/format.md defines the numbering."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate, islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from pokerdat import CardError, format_cards, parse_cards
from pokerdat.arrays import as_cards, as_integers, broadcast, row_name
from pokerdat.caching import cached_property
from pokerdat.compiled import Compiled, compile_entry
from pokerdat_odds import _native
from pokerdat_odds.combos import Hands
from pokerdat_odds.work import short_runs, whole_number

from .configurations import list_configurations

MAX_ROUNDS = 8
MAX_SUBSET_CARDS = 16
ALL_RANKS = tuple(range(13))

# Adding to this makes a NumPy integer. `np.int64()` would nearly double the time of one `index`.
_INT64_ZERO: Any = np.int64(0)
_PLACES_A_RUN = 1 << 15

_BATCH_OF_TEXTS = "For a batch of texts, pass pokerdat.parse_hands(texts)"


class HandIndex:
    """Numbers hands from 0 to `len(index) - 1`.

    Hands share a number if they differ only by a renaming of suits, or by the order of the cards
    within a round. Each call takes a batch, or one hand or number.

    Args:
        rounds: How many cards come in each round, such as (2, 3) for a hand and a flop.
        ranks: Those in the deck, with 2 to A as 0 to 12. A short deck has `range(4, 13)`.

    Raises:
        ValueError: The rounds do not fit the deck, or make too many classes.

    >>> len(HandIndex([2])), len(HandIndex([2], ranks=range(4, 13)))
    (169, 81)
    """

    def __init__(self, rounds: Iterable[int], *, ranks: Iterable[int] = ALL_RANKS) -> None:
        self.ranks = _read_ranks(ranks)
        deck_size = 4 * len(self.ranks)
        if not isinstance(rounds, Iterable):
            raise ValueError(f"give the cards of each round, such as (2, 3), not {rounds!r}")
        sizes = islice(rounds, MAX_ROUNDS + 1)
        self.rounds = tuple(whole_number("the cards of a round", size, 1, 52) for size in sizes)
        if not 1 <= len(self.rounds) <= MAX_ROUNDS or sum(self.rounds) > deck_size:
            raise ValueError(
                f"an index has 1 to {MAX_ROUNDS} rounds, and at most {deck_size} cards"
            )
        self._length = list_configurations(self.rounds, len(self.ranks)).length

    def __len__(self) -> int:
        return self._length

    def __repr__(self) -> str:
        deck = "" if self.ranks == ALL_RANKS else f", ranks={self.ranks}"
        return f"HandIndex({self.rounds}{deck})"

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(HandIndex, ranks=self.ranks), (self.rounds,)

    def index(self, cards: ArrayLike, board: ArrayLike | None = None) -> NDArray[np.int64]:
        """The number of each hand.

        Args:
            cards: Integers of the shape (n, cards), round after round; or one hand, which may be
                text.
            board: The later rounds, if `cards` has only the first. It is broadcast against `cards`,
                as in `Evaluator.score_many`.

        Raises:
            CardError: A card is repeated or not in the deck, or the shape is wrong.

        >>> int(HandIndex((2, 3)).index("AdQc 3h4cJh"))
        704196
        """
        number = _native.index_one(self._configured, cards, board)
        return self._index_batch(cards, board) if number < 0 else _INT64_ZERO + number

    def unindex(self, indexes: ArrayLike) -> Hands:
        """The canonical hand of each number.

        Args:
            indexes: Integers in any shape, or one.

        Raises:
            ValueError: One is not from 0 to `len(self) - 1`.

        >>> HandIndex([2]).unindex(0).tolist()
        [3, 2]
        """
        return self._read(indexes, as_cards=True, dtype=np.uint8)

    def canonical(self, cards: ArrayLike, board: ArrayLike | None = None) -> Hands:
        """The one hand that stands for all with the same number.

        Args:
            cards, board: As for `index`.

        Raises:
            CardError: As from `index`.

        >>> format_cards(HandIndex([2]).canonical("KcAc"))
        'As Ks'
        """
        return self.unindex(self.index(cards, board))

    def multiplicity(self, indexes: ArrayLike) -> NDArray[np.int64]:
        """How many hands have each number: 1 to 24.

        Args:
            indexes: As for `unindex`.

        Raises:
            ValueError: As from `unindex`.

        >>> int(HandIndex([2]).multiplicity(range(169)).sum())
        1326
        """
        return self._read(indexes, as_cards=False, dtype=np.int64)[()]

    def compiled(self) -> Compiled:
        """`index` of one hand, as a function that code under `numba.njit` can call.

        It takes a 1-D array of any integers, and gives -1 for an illegal hand. It lasts until the
        process ends, whatever becomes of this index.

        Raises:
            ImportError: Numba is not installed.
            RuntimeError: The C extension is missing.

        >>> number = HandIndex([2]).compiled()
        >>> number(np.array([0, 1])), number(np.array([0, 0]))
        (0, -1)
        """
        return compile_entry(_CompiledIndex(self), key=(self.rounds, self.ranks))

    @cached_property
    def _configured(self) -> object:
        """Only on first use, since an index has a length without the C extension too."""
        return _configure(self.rounds, self.ranks)

    def _read(self, indexes: ArrayLike, as_cards: bool, dtype: DTypeLike) -> NDArray[Any]:
        given = as_integers(indexes, "number", ValueError)
        row_shape = (sum(self.rounds),) if as_cards else ()
        found = np.empty((given.size, *row_shape), dtype=dtype)
        flat, configured = given.reshape(-1), self._configured
        for part in short_runs(given.size):
            numbers = np.ascontiguousarray(flat[part], dtype=np.int64)
            rows = np.empty((len(numbers), *row_shape), dtype=np.uint8)
            if as_cards:
                done = _native.unindex(configured=configured, indexes=numbers, cards=rows)
            else:
                done = _native.multiplicity(
                    configured=configured, indexes=numbers, multiplicities=rows
                )
            if done < len(numbers):
                row = part.start + done
                raise ValueError(f"row {row}: {flat[row]} is not from 0 to {self._length - 1:,}")
            found[part] = rows
        return found.reshape(given.shape + row_shape)

    def _index_batch(self, cards: ArrayLike, board: ArrayLike | None = None) -> NDArray[np.int64]:
        """It takes one hand too, in any form, and raises the error for an illegal one."""
        given = _read_deals(cards, board, self.rounds)
        rows = given.reshape(-1, given.shape[-1])
        indexes = np.empty(len(rows), dtype=np.int64)
        for part in short_runs(len(rows)):
            hands = _as_bytes(rows[part])
            done = _native.index(configured=self._configured, cards=hands, indexes=indexes[part])
            if done < len(hands):
                raise _illegal_row(given, part.start + done, self.ranks)
        return indexes.reshape(given.shape[:-1])[()]


def values_by_subset(
    index: HandIndex, values: NDArray[Any], cards: ArrayLike, board: ArrayLike | None = None
) -> NDArray[Any]:
    """Each hand's row of a table by subset, with the columns for its own order of cards."""
    given = _read_deals(cards, board, index.rounds)
    rows, columns = given.reshape(-1, given.shape[-1]), values.shape[1]
    found = np.empty((len(rows), columns), values.dtype)
    step = max(1, _PLACES_A_RUN // columns)
    for start in range(0, len(rows), step):
        hands = _as_bytes(rows[start : start + step])
        places = np.empty((len(hands), columns), np.int64)
        done = _native.place_subsets(configured=index._configured, cards=hands, places=places)
        if done < len(hands):
            raise _illegal_row(given, start + done, index.ranks)
        found[start : start + step] = values.take(places)
    return found.reshape(*given.shape[:-1], columns)


@dataclass(frozen=True)
class _CompiledIndex:
    """Keeps the index alive for `compile_entry`, and pickles without its addresses."""

    index: HandIndex

    def entry(self) -> tuple[int, int]:
        return _native.entry(self.index._configured)


def _read_ranks(ranks: Iterable[int]) -> tuple[int, ...]:
    if isinstance(ranks, (str, bytes)) or not isinstance(ranks, Iterable):
        raise ValueError(f"give the deck's ranks, such as range(4, 13) for 6 to A, not {ranks!r}")
    listed = [whole_number("a rank", rank, 0, 12) for rank in islice(ranks, 14)]
    if not listed or len(set(listed)) < len(listed):
        raise ValueError(f"a deck has 1 to 13 ranks, each listed once, not {listed}")
    return tuple(sorted(listed))


def _as_bytes(hands: NDArray[Any]) -> Hands:
    """An illegal card stays illegal, where a plain cast could wrap it into the deck."""
    if hands.itemsize > 1 and not 0 <= hands.min() <= hands.max() < 52:
        hands = np.where(hands < 0, 52, np.minimum(hands, 52))
    return np.ascontiguousarray(hands, dtype=np.uint8)


def _illegal_row(hands: NDArray[Any], number: int, ranks: tuple[int, ...]) -> CardError:
    place = tuple(map(int, np.unravel_index(number, hands.shape[:-1])))
    row = row_name(place, hands.shape[:-1])
    try:
        cards = parse_cards(hands[place].tolist())
    except CardError as error:
        return CardError(f"{row}: {error}")
    for card in cards:
        if card // 4 not in ranks:
            return CardError(f"{row}: card {format_cards([card])} is not in the index's deck")
    return CardError(f"{row} changed while it was being read")


@lru_cache(32)
def _configure(rounds: tuple[int, ...], ranks: tuple[int, ...]) -> object:
    layout = list_configurations(rounds, len(ranks))
    return _native.configure(
        rounds=bytes(rounds),
        patterns=layout.patterns,
        rank_mask=sum(1 << rank for rank in ranks),
        length=layout.length,
    )


def _read_deals(cards: Any, board: Any, rounds: tuple[int, ...]) -> NDArray[Any]:
    """Whole hands along the last axis, which may yet be illegal."""
    if board is None:
        return _read_hands(cards, sum(rounds))
    parts = (parse_cards(part) if _has_names(part) else part for part in (cards, board))
    held, shown = broadcast(*map(as_cards, parts))
    sizes = held.shape[-1], shown.shape[-1]
    if sum(sizes) != sum(rounds) or (len(rounds) > 1 and sizes[0] not in accumulate(rounds)):
        given = f"{sizes[0]} cards on a board of {sizes[1]}"
        raise CardError(f"a hand comes in rounds of {rounds} cards, which are not {given}")
    common = np.result_type(held, shown)
    dtype = common if common.kind in "iu" else np.int64
    return np.concatenate([held, shown], axis=-1, dtype=dtype, casting="unsafe")


def _read_hands(cards: ArrayLike, size: int) -> NDArray[Any]:
    """Integers of the shape (size,) or (hands, size), which may yet be illegal cards."""
    if not isinstance(cards, (str, list, tuple)):
        with suppress(ValueError):  # `as_cards` raises a clearer one for ragged rows.
            cards = np.asanyarray(cards)
    if _has_names(cards):
        given: NDArray[Any] = _named_hand(cards, size)
    elif isinstance(cards, (list, tuple)) and any(map(_has_names, cards[:1])):
        raise CardError(f"the rows of a batch must be integers. {_BATCH_OF_TEXTS}.")
    else:
        given = as_cards(cards)
    if given.ndim == 1 and len(given) != size:
        raise CardError(
            f"a hand needs {size} cards, not {len(given)}; a batch has the shape (hands, {size})"
        )
    if given.ndim not in (1, 2) or given.shape[-1] != size:
        raise CardError(f"cards must have the shape (hands, {size}), not {given.shape}")
    return given


def _has_names(cards: object) -> bool:
    if isinstance(cards, np.ndarray):
        may_hold_text = cards.ndim == 1 and cards.dtype.kind in "UTO"
        return may_hold_text and any(isinstance(item, str) for item in cards)
    if isinstance(cards, (list, tuple)):
        return any(isinstance(item, str) for item in cards)
    return isinstance(cards, str)


def _named_hand(cards: Any, size: int) -> Hands:
    """A sequence of texts is the parts of one hand."""
    # An array with one text may be a batch of one, whose result would lack an axis.
    may_be_batch = isinstance(cards, np.ndarray) or (not isinstance(cards, str) and len(cards) > 1)
    if may_be_batch and len(parse_cards(cards[:1])) == size:
        raise CardError(
            f"the first item is a whole hand. {_BATCH_OF_TEXTS}; for one hand, pass its text."
        )
    return np.array(parse_cards(cards), dtype=np.uint8)
