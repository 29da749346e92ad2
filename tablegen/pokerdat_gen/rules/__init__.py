"""The rules of the games: the only source of what any table says.

Each game's module defines RULES, just as a file given to `tablegen build --rules` does.
"""

from .definition import Rules

__all__ = ["Rules"]
