"""The ways in which an evaluator's table is laid out. docs/format.md specifies them.

Each module has a `Reader`, which takes the sections for one size of hand. Its plain look-ups serve
where there is no C, and are what the C is tested against:

- `read(hand)` gives the score of a legal hand's bytes. It takes no slice of a section, since
  without a GIL two threads that do so at once can release the memoryview.
- `read_columns(columns)` gives those of many, where `columns[i]` is the i-th card of each.
"""

from __future__ import annotations

from ..container import Table
from ..errors import table_fault
from ..facts import Facts, Sections, require_kind

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MODULES = {
    "hash": "hashed",
    "machine": "machine",
    "prime": "prime",
    "multiset": "multiset",
    "sorted": "descending",
}
LAYOUTS = tuple(_MODULES)


def readers(sections: Sections) -> dict[int, Any]:
    """One for each size. Making them is what unpacks the sections, and checks their shapes."""
    # importlib would itself have to be imported.
    module = __import__(f"{__name__}.{_MODULES[sections.facts.prefix]}", fromlist=["Reader"])
    return {size: module.Reader(sections, size) for size in sections.facts.sizes}


def layouts_of(table: Table) -> list[str]:
    """Those of LAYOUTS that a table has; none unless it is an evaluator's.

    Args:
        table: Any table.

    >>> import pokerdat
    >>> layouts_of(pokerdat.open_table("standard"))
    ['hash', 'machine']
    """
    return [name for name in LAYOUTS if f"{name}.sizes" in table.description.facts]


def layout_facts(table: Table, layout: str | None) -> Facts:
    """By default those of the first layout that the table has."""
    require_kind(table, "evaluator")
    present = layouts_of(table)
    if not present:
        raise table_fault(table.origin, "it is malformed: it has no known layout")
    if layout and layout not in present:
        way_out = f"Choose from {', '.join(present)}"
        raise table_fault(table.origin, f"it has no {layout} layout", way_out)
    return Facts(table, layout or present[0])
