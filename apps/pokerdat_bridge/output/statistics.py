"""`average` and `frequency`, in `dealer`'s layouts or as data."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from pokerdat_bridge.boards import Boards
from pokerdat_bridge.language.program import Action
from pokerdat_io.text import printable

from . import Evaluate, Writer


class Average(Writer):
    def __init__(self, action: Action, evaluate: Evaluate) -> None:
        self._action, self._evaluate = action, evaluate
        self._sum = self._count = 0

    def add(self, boards: Boards) -> list[str]:
        values = self._evaluate(self._action.expressions[0], boards.deals)
        self._sum += int(values.sum(dtype=np.int64))
        self._count += len(values)
        return []

    def record(self) -> dict[str, Any]:
        mean = self._sum / self._count if self._count else None
        return {"action": "average", "label": self._action.label, "value": mean}

    def finish(self) -> Iterator[str]:
        label, mean = self._action.label, self.record()["value"]
        start = "" if label is None else f"{printable(label)}: "
        yield f"{start}{np.nan if mean is None else mean:g}\n"


class Frequency(Writer):
    """Along each axis, the first count is of the values too low, and the last of those too high."""

    def __init__(self, action: Action, evaluate: Evaluate) -> None:
        self._action, self._evaluate = action, evaluate
        self._counts = np.zeros([axis.high - axis.low + 3 for axis in action.axes], dtype=np.int64)

    def add(self, boards: Boards) -> list[str]:
        cells = None
        for expression, low, high in self._action.axes:
            places = self._evaluate(expression, boards.deals).astype(np.int64)
            places -= low - 1
            places.clip(0, high - low + 2, out=places)
            cells = places if cells is None else cells * (high - low + 3) + places
        np.add.at(self._counts.reshape(-1), cells, 1)  # type: ignore[arg-type]
        return []

    def record(self) -> dict[str, Any]:
        ranges = [[axis.low, axis.high] for axis in self._action.axes]
        found = {"ranges": ranges, "counts": self._counts.tolist()}
        return {"action": "frequency", "label": self._action.label, **found}

    def finish(self) -> Iterator[str]:
        yield f"Frequency {printable(self._action.label or '')}:\n"
        rows, *columns = (range(axis.low, axis.high + 1) for axis in self._action.axes)
        if not columns:
            for name, count in zip(["Low", *rows, "High"], self._counts.tolist(), strict=True):
                if isinstance(name, int):
                    yield f"{name:5}\t{count:8}\n"
                elif count:
                    yield f"{name}\t{count:8}\n"
            return
        yield f"        Low{_cells(columns[0])}   High    Sum\n"
        names = ["Low ", *(f"{row:4}" for row in rows), "High", "Sum "]
        for label, counts in zip(names, [*self._counts, self._counts.sum(axis=0)], strict=True):
            yield f"{label}{_cells([*counts, counts.sum()])}\n"
        yield "\n"


def _cells(numbers: Iterable[int]) -> str:
    return "".join(f" {number:6}" for number in numbers)
