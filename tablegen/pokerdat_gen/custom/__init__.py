"""The door for a user's own definitions: load the file, size the work up, and check it."""

from .games import rules_recipe
from .hand_values import table_recipe

__all__ = ["rules_recipe", "table_recipe"]
