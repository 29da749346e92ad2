"""The function `tricks`, through endplay's solver."""

import threading
from functools import lru_cache

import numpy as np

from pokerdat_io.endings import MissingPart

from .deals import make_deal

# The solver works in one shared slot of memory, and runs without the GIL.
_SOLVER = threading.Lock()


def require_solver() -> None:
    try:
        import endplay.dds  # noqa: F401
    except ImportError:
        raise MissingPart('tricks needs endplay: pip install "pokerdat[tricks]"') from None


@lru_cache(4096)
def tricks(hands: bytes, declarer: int, strain: int) -> int:
    """Seats and strains are numbered as endplay numbers them."""
    from endplay.dds import analyse_start
    from endplay.types import Deal, Denom, Player

    holdings = np.frombuffer(hands, dtype=np.uint16).reshape(4, 4).tolist()
    deal = Deal(make_deal(holdings, 1, None, None).to_pbn())
    deal.first, deal.trump = Player(declarer).lho, Denom(strain)
    with _SOLVER:
        return int(analyse_start(deal))
