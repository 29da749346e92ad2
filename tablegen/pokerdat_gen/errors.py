"""The generator's own failure."""

from pokerdat import TableError


class BuildError(TableError):
    """A table cannot be built, or is not what it should be."""
