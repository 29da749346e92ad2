"""The function `tricks`, through endplay's solver."""

from functools import lru_cache

import numpy as np

from .deals import make_deal
from .errors import MissingPart


def require_solver() -> None:
    try:
        import endplay.dds  # noqa: F401
    except ImportError:
        raise MissingPart("tricks needs endplay: pip install 'pokerdat[tricks]'") from None


@lru_cache(4096)
def tricks(hands: bytes, declarer: int, strain: int) -> int:
    """Seats and strains are numbered as endplay numbers them."""
    from endplay.dds import analyse_start
    from endplay.types import Deal, Denom, Player

    holdings = np.frombuffer(hands, dtype=np.uint16).reshape(4, 4).tolist()
    deal = Deal(make_deal(holdings, 1, None, None).to_pbn())
    deal.first, deal.trump = Player(declarer).lho, Denom(strain)
    return int(analyse_start(deal))
