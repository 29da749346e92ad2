"""The rules of the games: the only source of what any table says."""

from .definition import Rules
from .standard import STANDARD

__all__ = ["STANDARD", "Rules"]
