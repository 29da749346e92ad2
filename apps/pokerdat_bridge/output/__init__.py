"""What `bridgedeal` prints. Each writer takes the deals a batch at a time."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

from pokerdat_bridge.tables import Deals


class Writer(ABC):
    @abstractmethod
    def add(self, deals: Deals, first_board: int) -> Iterable[str]:
        """Take a batch, and return what to print for it now, in pieces of bounded size."""

    @abstractmethod
    def finish(self) -> Iterator[str]:
        """What to print at the end."""
