"""The generator: from the rules of a game to checked, versioned table files."""

from .large.definition import HandValues
from .rules import Rules

__all__ = ["HandValues", "Rules"]
