"""Bridge deals to order, from scripts in the language of Hans van Staveren's `dealer`.

>>> script = Script("shape(south, any 4333) and hcp(south) >= 15")
>>> deal = next(script.deals(seed=1))
>>> sorted(deal.south.shape), deal.south.hcp >= 15
([3, 3, 3, 4], True)
"""

from pokerdat_io.versions import require_numpy

require_numpy()

from .deals import Deal, Hand
from .errors import ImpossibleError, ScriptError, ScriptWarning
from .files import write_html, write_lin, write_pbn
from .planning.probability import Probability
from .script import Script
from .tables import holding_names

__all__ = [
    "Deal",
    "Hand",
    "ImpossibleError",
    "Probability",
    "Script",
    "ScriptError",
    "ScriptWarning",
    "holding_names",
    "write_html",
    "write_lin",
    "write_pbn",
]
