"""Check the fields of a user's `HandValues`."""

from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from pokerdat_gen.errors import BuildError
from pokerdat_gen.rules.hand_values import HandValues
from pokerdat_odds import HandIndex
from pokerdat_odds.tablekit import MAX_SUBSET_CARDS

MAX_SHARDS = 1_000_000


def check_fields(table: HandValues, path: Path) -> None:
    try:
        index = HandIndex(table.rounds, ranks=table.ranks)
        _check_function(table, index)
        _check_dtype(table.dtype)
        if not all(
            type(number) is int and 0 < number < 2**63 for number in (table.scale, table.shard_size)
        ):
            raise ValueError("scale and shard_size must be whole numbers from 1")
        if len(index) > MAX_SHARDS * table.shard_size:
            raise ValueError(f"its {len(index):,} classes make more than {MAX_SHARDS:,} shards")
    except (TypeError, ValueError) as error:
        raise BuildError(f"{path}: {error}.") from None


def _check_function(table: HandValues, index: HandIndex) -> None:
    if (table.values is None) == (table.board_values is None):
        raise ValueError("give just one of values, which takes hands, and board_values")
    if table.by_subset and (table.values is None or sum(index.rounds) > MAX_SUBSET_CARDS):
        raise ValueError(f"by_subset needs values, for hands of up to {MAX_SUBSET_CARDS} cards")
    if table.board_values is not None and (index.rounds[0] != 2 or len(index.rounds) < 2):
        raise ValueError(
            "board_values needs rounds of two hole cards and then a board, such as (2, 3), "
            f"not {index.rounds}"
        )


def _check_dtype(dtype: DTypeLike) -> None:
    with suppress(TypeError, ValueError, SyntaxError):
        if np.dtype(dtype).kind in "iu":
            return
    raise ValueError(
        f"dtype must be an integer type, not {getattr(dtype, '__name__', dtype)!r}, so that every "
        'machine gets the same table. For fractions from 0 to 1, set dtype="uint16" and scale=65535'
    )
