"""Run a team's Python file, apart from every other, and know just which files it has used."""

from .definition import Definition, failure, package_of

__all__ = ["Definition", "failure", "package_of"]
