"""What the generator needs to know about a game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pokerdat import parse_cards

Value = TypeVar("Value")

NO_FLUSHES = 8
MAX_PLAIN_CARDS = 7
FIRST_JOKER, JOKER_RANK = 52, 13


class LargestSize(int):
    """A `hand_size` that is only the default. Unlike a small int, each has its own identity."""


@dataclass(frozen=True, kw_only=True)
class Rules(Generic[Value]):
    """A way to rank hands. docs/generate/rules.md has examples.

    A card is 4 * rank + suit, with the ranks 2 to A as 0 to 12 and the suits c, d, h, s as 0 to 3.
    The jokers are 52 and 53.
    """

    name: str
    """The table's name, in lower case."""
    version: int = 1
    """Raise it whenever a score or a name changes."""
    ranks: Sequence[int] = tuple(range(13))
    """The ranks in the deck, each in all four suits."""
    sizes: Sequence[int]
    """The numbers of cards that can be scored, up to 9."""
    hand_size: int = 0
    """At most this many cards play: a larger hand is worth its best subset. By default all do."""
    flush_size: int = 1
    """Suits matter only to cards of which at least this many share one; 8 if they never do.

    Jokers and wild cards count toward every suit.
    """
    value: Callable[[Sequence[int]], Value | None]
    """From up to `hand_size` cards to something sortable. Higher wins; None does not qualify."""
    category: Callable[[Value], str]
    describe: Callable[[Value], str] | None = None
    """The value in full. By default, its category."""
    playing_ranks: Callable[[Value], Sequence[int]] | None = None
    """The ranks of the cards that play, in the order in which players show them."""
    points: Callable[[Value], int] | None = None
    """The game's own whole number for a value, such as its payout. No hand gets 0."""
    no_hand: str = "no qualifying hand"
    """The words for None."""
    has_classic_ranks: bool = False
    """Whether to number the scores from the best down. Any field below this turns it off."""
    jokers: int = 0
    """How many the deck has: up to two. `value` decides what they are worth."""
    wild_ranks: Sequence[int] = ()
    """Ranks whose cards `value` treats all alike, so that only their number matters."""
    suits_alike: bool = True
    """Whether no suit is worth more than another. If not, `value` may tell any two cards apart."""
    missing_cards: Sequence[int] | str = ()
    """Single cards that are taken out of the deck, such as "2c 2d"."""
    _default_hand_size: int | None = field(default=None, repr=False, compare=False)
    """`dataclasses.replace` passes this on beside `hand_size`, which shows that nobody set that."""

    def __post_init__(self) -> None:
        hand_size = self.hand_size
        if not hand_size or hand_size is self._default_hand_size:
            hand_size = LargestSize(max(self.sizes, default=0))
            object.__setattr__(self, "_default_hand_size", hand_size)
        # Finding the cards that play means scoring them alone.
        sizes = {*self.sizes, *(+hand_size for size in self.sizes if size > hand_size)}
        object.__setattr__(self, "hand_size", hand_size)
        object.__setattr__(self, "sizes", tuple(sorted(sizes)))
        object.__setattr__(self, "ranks", tuple(sorted(set(self.ranks))))
        object.__setattr__(self, "wild_ranks", tuple(sorted(set(self.wild_ranks))))
        object.__setattr__(self, "missing_cards", tuple(sorted(parse_cards(self.missing_cards))))
        if self.jokers or self.wild_ranks or not is_folded(self):
            object.__setattr__(self, "has_classic_ranks", False)

    @property
    def deck(self) -> list[int]:
        """The cards, ascending."""
        cards = (4 * rank + suit for rank in self.ranks for suit in range(4))
        jokers = range(FIRST_JOKER, FIRST_JOKER + self.jokers)
        return [*(card for card in cards if card not in self.missing_cards), *jokers]

    @property
    def wild_cards(self) -> frozenset[int]:
        """The jokers, and the cards of the wild ranks."""
        return frozenset(card for card in self.deck if card // 4 in (*self.wild_ranks, JOKER_RANK))

    @property
    def played_sizes(self) -> list[int]:
        """The numbers of cards that `value` is given."""
        return [size for size in self.sizes if size <= self.hand_size]

    def words(self, value: Value | None) -> tuple[str, str]:
        """The category and the description."""
        if value is None:
            return self.no_hand, self.no_hand
        return self.category(value), (self.describe or self.category)(value)


def is_folded(rules: Rules[Any]) -> bool:
    """Whether hands that differ only in the names of their suits are alike."""
    return rules.suits_alike and not rules.missing_cards


def is_plain(rules: Rules[Any]) -> bool:
    """Whether the layouts that fold suits step by step can hold them."""
    return is_folded(rules) and not rules.wild_cards and max(rules.sizes) <= MAX_PLAIN_CARDS


def sort_key(value: Any) -> tuple[Any, ...]:
    """Orders values, with None lowest."""
    return () if value is None else (value,)
