"""The generator: from the rules of a game to checked, versioned table files."""

from pokerdat_io.versions import require_numpy

require_numpy()

from .large.definition import HandValues
from .rules import Rules

__all__ = ["HandValues", "Rules"]
