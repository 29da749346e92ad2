"""What `bridgedeal` prints. Each writer takes the deals a batch at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from pokerdat_bridge.boards import Boards
from pokerdat_bridge.tables import Deals

Evaluate = Callable[[int, Deals], NDArray[np.int32]]
"""An expression's value for each deal."""


class Writer(ABC):
    @abstractmethod
    def add(self, boards: Boards) -> Iterable[str]:
        """Take a batch, and return what to print for it now, in pieces of bounded size."""

    @abstractmethod
    def finish(self) -> Iterator[str]:
        """What to print at the end."""
