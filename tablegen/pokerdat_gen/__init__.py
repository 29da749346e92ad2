"""The generator: from the rules of a game to checked, versioned table files."""

from .rules import Rules

__all__ = ["Rules"]
