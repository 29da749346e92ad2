"""Every argument is checked, and a ValueError names the one at fault. Arrays are contiguous."""

from collections.abc import Callable
from typing import Any, TypedDict, type_check_only

from numpy.typing import NDArray

_Array = NDArray[Any]
_Solver = Callable[[bytes, int, int], int]

@type_check_only
class Outcome(TypedDict):
    done: int
    attempts: int
    solved: int
    failed_node: int | None

# These three check their arrays once, and return a capsule that holds a copy.
def program(
    *, nodes: _Array, counts: _Array, shape_sets: bytes, shape_numbers: _Array, imp_steps: _Array
) -> object: ...
def plan(
    *,
    held: _Array,
    order: _Array,
    shaped: int,
    first_items: _Array,
    first_totals: _Array,
    items: _Array,
    totals: _Array,
    starts: _Array,
    holdings: _Array,
    class_starts: _Array,
    shapes: _Array,
) -> object: ...
def pair_plan(
    *,
    held: _Array,
    order: _Array,
    shapes: _Array,
    first_totals: _Array,
    major_points: _Array,
    majors: _Array,
    minor_points: _Array,
    minors: _Array,
    completions: _Array,
    passes: _Array,
    layouts: _Array,
    layout_ways: _Array,
    suit_ways: _Array,
    spots: int,
    has_shapes: bool,
) -> object: ...
def deal(
    *,
    program: object,
    root: int,
    tricks: _Solver,
    par: _Solver,
    random: _Array,
    plan: object,
    swaps: int,
    turn: int,
    shuffled: _Array,
    attempts: int,
    deals: _Array,
) -> Outcome: ...
def evaluate(
    *,
    program: object,
    root: int,
    tricks: _Solver,
    par: _Solver,
    random: _Array,
    deals: _Array,
    values: _Array,
) -> Outcome: ...
def to_card_masks(*, deals: _Array) -> None: ...
