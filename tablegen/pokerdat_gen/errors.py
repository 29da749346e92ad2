"""The generator's own failures."""

from pokerdat import TableError


class ProjectError(TableError):
    """A project's file has a mistake in it."""


class BuildError(TableError):
    """A table cannot be built, or is not what it should be."""


class ReleaseError(TableError):
    """A release cannot be written or read, or is not what it should be."""


class GateError(TableError):
    """The benchmarks cannot be run, or judged."""
