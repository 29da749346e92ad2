"""Find out whether two tables give the same answers."""

from collections.abc import Iterator

import numpy as np

from pokerdat import Table, format_cards
from pokerdat_gen.progress import Progress, quiet
from pokerdat_gen.verify import check_sections

from .difference import EXAMPLES, Comparison, Difference
from .evaluators import compare_evaluators
from .machines import compare_machines


def compare(a: Table, b: Table, progress: Progress = quiet) -> Comparison:
    check_sections(a)
    check_sections(b)
    kinds = a.description.kind, b.description.kind
    if kinds[0] != kinds[1]:
        return Comparison([Difference(f"kinds: {kinds[0]} and {kinds[1]}", None, [])])
    if kinds[0] == "evaluator":
        return compare_evaluators(a, b, progress)
    if kinds[0] == "machine":
        return compare_machines(a, b, progress)
    return Comparison(list(_different_items(a, b)))


def changed_sections(a: Table, b: Table) -> list[str]:
    first, second = a.description.sections, b.description.sections
    return [
        name
        for name in first | second
        if name not in first or name not in second or vars(first[name]) != vars(second[name])
    ]


def _different_items(a: Table, b: Table) -> Iterator[Difference]:
    first, second = a.description.facts, b.description.facts
    for key in first | second:
        if first.get(key) != second.get(key):
            old, new = (" ".join(map(str, facts.get(key, ["none"]))) for facts in (first, second))
            yield Difference("the facts", None, [{"at": key, "a": old, "b": new}])
    for name in changed_sections(a, b):
        both = [table.section(name) for table in (a, b) if name in table.description.sections]
        if len(both) < 2 or both[0].shape != both[1].shape:
            yield Difference(f"the presence or shape of section {name}", None, [])
        elif (a.description.kind, name) == ("hand-values", "values"):
            yield from _different_values(a, b, both[0], both[1])
        elif both[0].dtype != both[1].dtype:
            types = {"at": name, "a": str(both[0].dtype), "b": str(both[1].dtype)}
            yield Difference(f"the type of section {name}", None, [types])
        else:
            yield _different_bits(name, both[0], both[1])


def _different_bits(name: str, old: np.ndarray, new: np.ndarray) -> Difference:
    """By their bits, so that a NaN equals itself and -0.0 differs from 0.0, as in the digest."""
    bits = f"u{old.itemsize}"
    found = np.flatnonzero(old.view(bits) != new.view(bits))
    places = np.transpose(np.unravel_index(found[:EXAMPLES], old.shape)).tolist()
    examples = [{"at": f"{name}{at}", "a": str(old[*at]), "b": str(new[*at])} for at in places]
    where = f"items of section {name}"
    if old.dtype.kind == "f":
        with np.errstate(all="ignore"):
            gaps = np.abs(old.flat[found] - new.flat[found])
        if len(gaps := gaps[~np.isnan(gaps)]):
            where += f", by at most {gaps.max():.3g}{' apart from NaN' * (len(gaps) < len(found))}"
    return Difference(where, len(found), examples)


def _different_values(a: Table, b: Table, old: np.ndarray, new: np.ndarray) -> Iterator[Difference]:
    from pokerdat_odds import tablekit

    (index, old_scale), (_, new_scale) = tablekit.read_index(a), tablekit.read_index(b)
    rows = np.flatnonzero((old != new).reshape(len(old), -1).any(axis=1))
    examples = [
        {
            "at": format_cards(index.unindex(row)),
            "a": str(old[row] / old_scale if old_scale > 1 else old[row]),
            "b": str(new[row] / new_scale if new_scale > 1 else new[row]),
        }
        for row in rows[:EXAMPLES].tolist()
    ]
    if examples:
        yield Difference("classes of hands", len(rows), examples)
