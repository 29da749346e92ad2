"""Load checked, precomputed tables and score poker hands with them."""

from . import tablefile
from .cards import Cards, format_cards, parse_cards
from .columns import parse_hands
from .container import Info, Table
from .errors import CardError, TableError
from .evaluator import Evaluator, load
from .omaha import Omaha, load_omaha
from .sources import cache_folder, open_table
from .state import State

__version__ = "0.1.0"

__all__ = [
    "CardError",
    "Cards",
    "Evaluator",
    "Info",
    "Omaha",
    "State",
    "Table",
    "TableError",
    "cache_folder",
    "format_cards",
    "load",
    "load_omaha",
    "open_table",
    "parse_cards",
    "parse_hands",
    "tablefile",
]
