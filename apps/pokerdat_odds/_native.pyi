"""Every argument is checked, and a ValueError names the one at fault. Arrays are contiguous."""

from typing import Any, TypedDict, Unpack, type_check_only

from numpy.typing import NDArray

_Array = NDArray[Any]
_Figures = tuple[float, ...]

@type_check_only
class Setting(TypedDict):
    high: object
    low: object | None
    players: int
    hole_size: int
    board_size: int
    contenders: int
    deck: bytes
    board: bytes

def enumerate(
    *,
    sums: _Array,
    by_score: _Array | None,
    by_combo: _Array | None,
    hands: tuple[_Array, ...],
    weights: tuple[_Array, ...],
    by_classes: bool,
    renamings: _Array,
    **setting: Unpack[Setting],
) -> None: ...
def sample(
    *,
    sums: _Array,
    by_score: _Array | None,
    by_combo: _Array | None,
    known: tuple[bytes, ...],
    seats: _Array,
    first_groups: _Array,
    group_masks: _Array,
    group_weights: _Array,
    first_combos: _Array,
    combos: _Array,
    cumulative: _Array,
    guides: _Array,
    ways: _Array,
    seed: int,
    trials: int,
    attempts: int,
    **setting: Unpack[Setting],
) -> None: ...

# None unless the cards are plainly written and legal. Otherwise the players' equities, wins and
# ties; the number of deals; and the cards of all the hands, of the board, and that are dead.
def known_spot(
    *,
    high: object,
    low: object | None,
    fewest_cards: int,
    most_cards: int,
    board_size: int,
    hands: object,
    board: object,
    dead: object,
) -> tuple[_Figures, _Figures, _Figures, int, tuple[bytes, bytes, bytes]] | None: ...

# The rules are the capsules `high` and `low`, the fewest and most cards of a hand, and those of a
# board. The result is None unless the cards and chips are plainly written and legal.
def winners(rules: object, hands: object, board: object, /) -> list[int] | None: ...
def settle(
    rules: object, hands: object, board: object, committed: object, /
) -> tuple[int, ...] | None: ...

# Returns how many rows came before a bad one. 255 fills a folded seat, and pads a short board.
def settle_many(
    *,
    high: object,
    low: object | None,
    seats: int,
    hole_size: int,
    board_size: int,
    hands: _Array,
    boards: _Array,
    committed: _Array,
    paid: _Array,
) -> int: ...

# Returns how many rows came before a bad one. 255 fills an empty seat, and pads the other rows.
def known_spots(
    *,
    high: object,
    low: object | None,
    players: int,
    hole_size: int,
    board_size: int,
    hands: _Array,
    board_width: int,
    boards: _Array,
    dead_width: int,
    dead: _Array,
    equities: _Array,
) -> int: ...
def count_outcomes(*, high: object, ranks: _Array, subsets: _Array, counts: _Array) -> None: ...
def weigh_orders(*, table: _Array, weights: _Array, sums: _Array) -> int: ...
def omaha_points(*, stock: _Array, pair_scores: _Array, hands: _Array, points: _Array) -> None: ...
def score(
    *, tables: object, combos: _Array, board_size: int, boards: _Array, rows: _Array
) -> None: ...
def compare(
    *,
    board_count: int,
    hero_count: int,
    villain_count: int,
    heroes: _Array,
    villains: _Array,
    wins: _Array,
    ties: _Array,
) -> None: ...
def weigh(
    *, hero: _Array, weights: _Array, villains: _Array, points: _Array, met: _Array
) -> None: ...
def sweep(*, combos: _Array, weights: _Array, rows: _Array, wins: _Array, ties: _Array) -> None: ...
def sweep_each(
    *, combos: _Array, weights: _Array, rows: _Array, points: _Array, met: _Array
) -> None: ...

# The capsule that this returns is the `ranking` of the other two, which return the first row with a
# bad weight, or -1.
def ranking(*, scores: _Array) -> object: ...
def margins(*, ranking: object, weights: _Array, results: _Array, is_exact: bool) -> int: ...
def unblocked(*, ranking: object, weights: _Array, results: _Array, is_exact: bool) -> int: ...

# The capsule that this returns is the `configured` of the other three, which return how many rows
# came before a bad one.
def configure(*, rounds: bytes, patterns: bytes, rank_mask: int, length: int) -> object: ...
def index(*, configured: object, cards: _Array, indexes: _Array) -> int: ...
def place_subsets(*, configured: object, cards: _Array, places: _Array) -> int: ...
def unindex(*, configured: object, indexes: _Array, cards: _Array) -> int: ...
def multiplicity(*, configured: object, indexes: _Array, multiplicities: _Array) -> int: ...
def nearest_histograms(
    *, points: _Array, centres: _Array, numbers: _Array, distances: _Array
) -> None: ...
def nearest_shares(
    *, points: _Array, centres: _Array, numbers: _Array, distances: _Array
) -> None: ...
def nearest_sequences(
    *,
    steps: int,
    histograms: _Array,
    points: _Array,
    centres: _Array,
    numbers: _Array,
    distances: _Array,
) -> None: ...
def group_shares(*, scores: _Array, groups: _Array, shares: _Array, points: _Array) -> None: ...

# These take one hand, as text, a list or a tuple. For another form or an illegal hand, the first
# returns -1 and the second False. The second writes the values, divided by the scale, into `row`.
def index_one(configured: object, cards: object, board: object, /) -> int: ...
def scale_one(held: object, cards: object, board: object, row: _Array, /) -> bool: ...

# The capsule that this returns is the `held` of `scale_one`. Only `entry` uses the column.
def hold_values(
    *, configured: object, values: _Array, column: int, scale: int, by_subset: int
) -> object: ...

# For the capsule of `configure` or of `hold_values`: the addresses of a function, as in the
# runtime's native/entry.h, and of its context.
def entry(capsule: object, /) -> tuple[int, int]: ...
