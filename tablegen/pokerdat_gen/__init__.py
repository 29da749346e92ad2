"""The generator: from the rules of a game to checked, versioned table files."""

from .project.api import Project
from .rules import Rules
from .rules.arrays import Arrays
from .rules.hand_values import HandValues
from .rules.machine import CARDS, Machine

__all__ = ["CARDS", "Arrays", "HandValues", "Machine", "Project", "Rules"]
