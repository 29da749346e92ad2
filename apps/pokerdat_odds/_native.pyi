from typing import Any

from numpy.typing import NDArray

_Array = NDArray[Any]

def enumerate(
    setting: tuple[object, ...],
    sums: _Array,
    by_score: _Array | None,
    by_combo: _Array | None,
    hands: list[_Array],
    weights: list[_Array],
    by_classes: bool,
    /,
) -> int: ...
def sample(
    setting: tuple[object, ...],
    sums: _Array,
    by_score: _Array | None,
    by_combo: _Array | None,
    places: bytes,
    plan: tuple[_Array, ...],
    seed: int,
    trials: int,
    attempts: int,
    /,
) -> int: ...
def score(tables: object, combos: _Array, boards: _Array, size: int, rows: _Array, /) -> int: ...
def duel(boards: int, heroes: _Array, villains: _Array, wins: _Array, ties: _Array, /) -> int: ...
def weigh(hero: _Array, rows: _Array, weights: _Array, points: _Array, met: _Array, /) -> int: ...
def sweep(
    rows: _Array, combos: _Array, weights: _Array, by_board: bool, first: _Array, second: _Array, /
) -> int: ...
def index(fields: tuple[object, ...], cards: _Array, indexes: _Array, /) -> int: ...
def unindex(fields: tuple[object, ...], indexes: _Array, as_cards: bool, out: _Array, /) -> int: ...
