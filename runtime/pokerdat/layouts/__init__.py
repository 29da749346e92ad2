"""The ways in which an evaluator's table is laid out. docs/reference/format.md specifies them.

Each module has a `Reader`, which takes the sections for one size of hand. Its plain look-ups serve
where there is no C, and are what the C is tested against:

- `read(hand)` gives the score of a legal hand's bytes. It takes no slice of a section, since
  without a GIL two threads that do so at once can release the memoryview.
- `read_columns(columns)` gives those of many, where `columns[i]` is the i-th card of each.
"""

from typing import Any

from ..errors import table_fault
from ..facts import Facts, Sections, require_kind
from ..format import Table
from . import descending, hashed, machine, multiset, prime
from .omaha import OmahaReader

_READERS = {
    "hash": hashed.Reader,
    "machine": machine.Reader,
    "prime": prime.Reader,
    "multiset": multiset.Reader,
    "sorted": descending.Reader,
}
LAYOUTS = tuple(_READERS)


def readers(sections: Sections) -> dict[int, Any]:
    """A reader for each size of hand. Making them unpacks the sections, and checks their shapes."""
    facts = sections.facts
    if facts.prefix == "omaha":
        return dict.fromkeys(facts.sizes, OmahaReader(sections))
    return {size: _READERS[facts.prefix](sections, size) for size in facts.sizes}


def layouts_of(table: Table) -> list[str]:
    """The layouts that a table has, in the order of LAYOUTS. Only an evaluator's has any.

    Args:
        table: Any table.

    >>> import pokerdat
    >>> layouts_of(pokerdat.open_table("standard"))
    ['hash', 'machine']
    """
    return [name for name in LAYOUTS if f"{name}.sizes" in table.description.facts]


def layout_facts(table: Table, layout: str | None) -> Facts:
    """The facts of that layout, or by default of the first that the table has."""
    require_kind(table, "evaluator")
    present = layouts_of(table)
    if not present:
        raise table_fault(table.origin, "it is malformed: it has no known layout")
    if layout and layout not in present:
        way_out = f"Choose from {', '.join(present)}"
        raise table_fault(table.origin, f"it has no {layout} layout", way_out)
    return Facts(table, layout or present[0])
