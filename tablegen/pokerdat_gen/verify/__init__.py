"""Check a table against brute force, with none of the symmetry or merging code that built it."""

from pokerdat import Table, TableError
from pokerdat.errors import table_fault


def check_sections(table: Table) -> None:
    """Opening a table leaves each section's hash until it is used."""
    for name in table.description.sections:
        table.view(name)


def wrong_table(origin: str, cause: str) -> TableError:
    return table_fault(origin, f"it is wrong: {cause}", "Do not use it; rebuild it")
