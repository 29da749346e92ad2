"""Bridge deals to order, from scripts in the language of Hans van Staveren's `dealer`."""

from pokerdat_io.versions import require_numpy

require_numpy()

from .deals import Deal, Hand
from .errors import ImpossibleError, ScriptError, ScriptWarning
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
]
