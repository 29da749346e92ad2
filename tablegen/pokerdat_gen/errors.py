"""The generator's own failures."""

from pokerdat import TableError

NAME_RULE = "1 to 64 of a-z, 0-9, '.', '-' and '_', starting with a letter or digit"
FLOATS_MAY_DIFFER = (
    "If you changed nothing, the cause may be its floats, whose last bits differ between machines "
    "and versions of NumPy. For the same table everywhere, round them, or store scaled integers"
)


class ProjectError(TableError):
    """A project's file has a mistake in it."""


class BuildError(TableError):
    """A table cannot be built, or is not what it should be."""


class ReleaseError(TableError):
    """A release cannot be written or read, or is not what it should be."""


class GateError(TableError):
    """The benchmarks cannot be run, or judged."""
