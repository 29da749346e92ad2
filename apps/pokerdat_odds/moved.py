"""A pickle names the module of each class in it, so a released module's name must keep working."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_HOMES_NOW = {
    "pokerdat_odds.hand_index": "pokerdat_odds.indexing.hand_index",
    "pokerdat_odds.hand_strength": "pokerdat_odds.equities.strength",
    "pokerdat_odds.hand_tables": "pokerdat_odds.indexing.hand_tables",
    "pokerdat_odds.showdowns": "pokerdat_odds.games.showdowns",
}


class FormerNames:
    """For `sys.meta_path`: importing a former name gives the module that now has its contents."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _HOMES_NOW else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(_HOMES_NOW[module.__name__])
