"""What a contract scores, by Law 77 of duplicate bridge."""

from typing import NamedTuple


class Scoring(NamedTuple):
    """The data of a SCORE node, in the order of dealer.h."""

    needed: int
    each_down: int
    contract: int
    each_over: int
    more_from_second: int = 0
    """What the second undertrick, and each after it, costs beyond `each_down`."""
    more_from_fourth: int = 0


def scoring(level: int, strain: str, doubles: int, is_vulnerable: bool) -> Scoring:
    """`strain` is one of CDHSN, and `doubles` is 1 if doubled and 2 if redoubled."""
    each_trick = 20 if strain in "CD" else 30
    contract = level * each_trick
    if strain == "N":
        contract += 10
    contract *= 2**doubles
    contract += _bonus(level, contract >= 100, is_vulnerable)
    each_down = 100 if is_vulnerable else 50
    if not doubles:
        return Scoring(level + 6, each_down, contract, each_trick)
    doubled_trick = 2 * each_down * doubles
    return Scoring(
        needed=level + 6,
        each_down=doubled_trick,
        contract=contract + 50 * doubles,
        each_over=doubled_trick,
        more_from_second=100 * doubles,
        more_from_fourth=0 if is_vulnerable else 100 * doubles,
    )


def _bonus(level: int, is_game: bool, is_vulnerable: bool) -> int:
    if not is_game:
        return 50
    game, small_slam, grand_slam = (500, 750, 1500) if is_vulnerable else (300, 500, 1000)
    return game + {6: small_slam, 7: grand_slam}.get(level, 0)
