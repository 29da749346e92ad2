"""What a reader of columns must know of a notation, to tell its hands from titles and weights."""

import re
from collections.abc import Callable
from typing import NamedTuple


class Notation(NamedTuple):
    starts_with_an_entry: Callable[[str], bool]
    holds_hands: Callable[[str], bool]
    """Whether some word of a title is hands."""
    is_figure: Callable[[str], re.Match[str] | None]
    """Whether a cell may be a weight."""
    is_also_a_hand: Callable[[str], object]
    """Whether such a figure may be a hand instead, as 75 may in hold'em."""
