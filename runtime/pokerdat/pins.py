"""The files inside the package: embedded tables, and the lock that pins every table's digest."""

from __future__ import annotations

import os

from .errors import table_fault

DATA_FOLDER = os.path.join(os.path.dirname(__file__), "data")
LOCK_NAME = "tables.lock"


def read_resource(file_name: str) -> bytes:
    """Read through the module's loader, which serves zips too and costs no import."""
    path = os.path.join(DATA_FOLDER, file_name)
    try:
        data: bytes = __spec__.loader.get_data(path)  # type: ignore[union-attr]
    except OSError:
        way_out = "Reinstall pokerdat or, in a checkout, run `make embed`"
        raise table_fault(path, "it is missing from the package", way_out) from None
    return data


def parse_lock(text: str) -> dict[str, dict[str, str]]:
    """Read lines of `TABLE FIELD VALUE`. A malformed line raises a ValueError."""
    entries: dict[str, dict[str, str]] = {}
    for number, line in enumerate(text.splitlines(), start=1):
        words = line.partition("#")[0].split()
        if not words:
            continue
        if len(words) < 3 or words[1] in entries.setdefault(words[0], {}):
            raise ValueError(f"line {number} is not a new `TABLE FIELD VALUE`")
        entries[words[0]][words[1]] = " ".join(words[2:])
    return entries


def packaged_pins() -> dict[str, dict[str, str]]:
    """The lock that this release was built against."""
    try:
        pins = parse_lock(read_resource(LOCK_NAME).decode())
        if not all({"version", "digest", "embedded"} <= pin.keys() for pin in pins.values()):
            raise ValueError("an entry is incomplete")
    except ValueError as error:
        path = os.path.join(DATA_FOLDER, LOCK_NAME)
        raise table_fault(path, str(error), "Reinstall pokerdat") from None
    return pins
