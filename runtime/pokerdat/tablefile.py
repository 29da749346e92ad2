"""For tools that write, check and move table files. An app needs only `load` and `open_table`.

Nothing here compares a table with the pins, so a tool can open a table that is new or wrong.
"""

from .description import MAX_DIMENSIONS, MAX_SECTION_BYTES, is_digest, is_name
from .evaluator import Evaluator
from .facts import MAX_CARDS, MAX_EVALUATOR_BYTES
from .files import Data, Readable, read_any, read_data
from .format import MAX_FILE_BYTES, Table
from .kernels import open_kernel
from .layouts import LAYOUTS, layout_facts, layouts_of
from .omaha import Omaha, omaha_of
from .pins import DATA_FOLDER, LOCK_NAME, parse_lock
from .streaming import pieces, scan

__all__ = [
    "DATA_FOLDER",
    "LAYOUTS",
    "LOCK_NAME",
    "MAX_CARDS",
    "MAX_DIMENSIONS",
    "MAX_EVALUATOR_BYTES",
    "MAX_FILE_BYTES",
    "MAX_SECTION_BYTES",
    "evaluator",
    "is_digest",
    "is_name",
    "layouts_of",
    "omaha",
    "parse_lock",
    "pieces",
    "read",
    "scan",
]


def read(file: Readable | Data, origin: str = "the given data", source: str = "file") -> Table:
    """Check that a table file is intact, whatever table it holds.

    Args:
        file: A path, a binary file, a resource, or the file's bytes.
        origin: What messages call the bytes.
        source: What the table's `info.source` will say.

    Raises:
        TableError: It is missing or damaged.

    >>> read(f"{DATA_FOLDER}/poker.dat").info.name
    'standard'
    """
    if isinstance(file, (bytes, bytearray, memoryview)):
        return read_data(file, origin, source)
    return read_any(file, source)


def evaluator(table: Table, layout: str | None = None, kernel: str | None = None) -> Evaluator:
    """Prove that no look-up can leave one layout of the table, and return its evaluator.

    Args:
        table: One of the kind "evaluator".
        layout: By default the first that it has.
        kernel: Overrules POKERDAT_KERNEL.

    Raises:
        TableError: It is of another kind, lacks the layout, or is malformed.
        ValueError: The kernel cannot run here.

    >>> evaluator(read(f"{DATA_FOLDER}/poker.dat"), "machine").sizes
    (3, 5, 7)
    """
    return Evaluator(open_kernel(layout_facts(table, layout), kernel))


def omaha(table: Table) -> Omaha:
    """Prove that no look-up can leave an Omaha table, and return its scorer.

    Args:
        table: One of the kind "omaha".

    Raises:
        TableError: It is of another kind, or malformed.

    >>> omaha(read(f"{DATA_FOLDER}/poker-omaha-low.dat")).sizes
    (4, 5, 6)
    """
    return omaha_of(table)
