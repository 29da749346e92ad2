"""Load checked, precomputed tables and score poker hands with them."""

from .container import Info, Table
from .errors import CardError, TableError
from .evaluator import Evaluator, load
from .sources import cache_folder, open_table

# Importing typing would add a third to start-up, so no module that `load` needs does.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import tablefile
    from .cards import Cards, format_cards, parse_cards
    from .columns import parse_hands
    from .headers import get_include
    from .omaha import Omaha, load_omaha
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
    "get_include",
    "load",
    "load_omaha",
    "open_table",
    "parse_cards",
    "parse_hands",
    "tablefile",
]

# Each module costs start-up about a hundredth, so these wait until a name of theirs is used.
_LATE_MODULES = {
    "cards": ("Cards", "format_cards", "parse_cards"),
    "columns": ("parse_hands",),
    "headers": ("get_include",),
    "omaha": ("Omaha", "load_omaha"),
    "state": ("State",),
    "tablefile": (),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        from importlib import import_module

        for module_name, names in _LATE_MODULES.items():
            if name in (module_name, *names):
                module = import_module(f".{module_name}", __name__)
                globals()[name] = module if name == module_name else getattr(module, name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
