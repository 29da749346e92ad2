"""What can be wrong with a script."""

from typing import NamedTuple


class ScriptError(ValueError):
    """A script cannot be read or run. The message gives the line, the column and the cause."""


class ImpossibleError(ScriptError):
    """No deal meets the script."""


class ScriptWarning(UserWarning):
    """A script keeps the meaning that `dealer` gives it, which is probably not the one meant."""


class Place(NamedTuple):
    line: int
    column: int

    def says(self, cause: str) -> str:
        return f"line {self.line}, column {self.column}: {cause}"

    def error(self, cause: str) -> ScriptError:
        return ScriptError(self.says(cause))
