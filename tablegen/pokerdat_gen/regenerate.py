"""The entry point through which the runtime rebuilds a table."""

from .files.packing import FAST, pack
from .recipes import find_recipe


def regenerate(name: str) -> bytes:
    """Build a table as a lightly packed file, which the runtime checks like any other."""
    return pack(find_recipe(name).build(), FAST)
