"""A package's embedded tables, and the lock beside them that pins each one's digest."""

import os
from types import ModuleType

from .description import is_name
from .errors import TableError, table_fault
from .files import read_data
from .format import Table

DATA_FOLDER = os.path.join(os.path.dirname(__file__), "data")
LOCK_NAME = "tables.lock"

Pins = dict[str, dict[str, str]]


def parse_lock(text: str) -> Pins:
    """Read a lock's lines of `TABLE FIELD VALUE`, as fields by table.

    Args:
        text: The lock's. A # begins a comment.

    Raises:
        ValueError: A line is malformed, or repeats a field.

    >>> parse_lock("mine version 2  # a comment")
    {'mine': {'version': '2'}}
    """
    entries: Pins = {}
    for number, line in enumerate(text.splitlines(), start=1):
        words = line.partition("#")[0].split()
        if not words:
            continue
        if len(words) < 3 or words[1] in entries.setdefault(words[0], {}):
            raise ValueError(f"line {number} is not a new `TABLE FIELD VALUE`")
        entries[words[0]][words[1]] = " ".join(words[2:])
    return entries


class Embedded:
    """The tables that pokerdat itself ships. An app that loads only its own may leave them out."""

    owner = "this release"
    way_out = "Reinstall pokerdat or, in a checkout, run `make embed`"
    package: str | None = None

    def __init__(self) -> None:
        self.pins = self._read_pins()

    def table(self, file_name: str) -> Table:
        data = self._read(file_name)
        if data is None:
            raise self.missing(file_name)
        return read_data(data, self._origin(file_name), "embedded")

    def missing(self, file_name: str) -> TableError:
        return table_fault(self._origin(file_name), "it is missing from the package", self.way_out)

    def file_names(self, name: str) -> list[str]:
        """What a table's file may be called, the usual name first."""
        pinned = self.pins.get(name, {}).get("file")
        return [pinned] if pinned else [f"poker-{name}.dat", f"{name}.dat"]

    def _origin(self, file_name: str) -> str:
        return os.path.join(DATA_FOLDER, file_name)

    def _read(self, file_name: str) -> bytes | None:
        """Through the module's loader, which serves zips too and costs no import."""
        try:
            data: bytes = __spec__.loader.get_data(self._origin(file_name))  # type: ignore[union-attr]
        except OSError:
            return None
        return data

    def _read_pins(self) -> Pins:
        try:
            pins = parse_lock((self._read(LOCK_NAME) or b"").decode("utf-8").lstrip("\ufeff"))
            for pin in pins.values():
                if not {"version", "digest", "embedded"} <= pin.keys():
                    raise ValueError("an entry is incomplete")
                if "file" in pin and not is_name(pin["file"].removesuffix(".dat")):
                    raise ValueError("an entry's file is not a plain name")
        except ValueError as error:
            raise table_fault(self._origin(LOCK_NAME), str(error), self.way_out) from None
        return pins


class EmbeddedInPackage(Embedded):
    """A team's tables, as `tablegen embed` or `tablegen fetch --pin` leaves them."""

    way_out = "Run `tablegen embed`, and ship the folder's .dat and .lock files in the package"

    def __init__(self, package: str | ModuleType) -> None:
        from importlib.resources import files

        self.package = self.owner = getattr(package, "__name__", str(package))
        try:
            self._folder = files(package)
        except (ImportError, TypeError, ValueError, AttributeError) as error:
            cause = f"it is not a package that can be imported ({error})"
            way_out = "Check its name, and that `tablegen embed` has written it"
            raise table_fault(self.owner, cause, way_out) from None
        super().__init__()
        if not self.pins:
            raise self.missing(LOCK_NAME)

    def _origin(self, file_name: str) -> str:
        return f"{self.owner}/{file_name}"

    def _read(self, file_name: str) -> bytes | None:
        try:
            return self._folder.joinpath(file_name).read_bytes()
        except (OSError, KeyError):
            return None
