"""The `bridgedeal` command. Its one-letter flags are `dealer`'s."""

import os
import sys
from collections.abc import Sequence
from typing import Any

from pokerdat_io import launch

from .dealing import deal
from .options import read_quickly


class App:
    """Stands for the Typer of `commands`, which takes far longer to start than 16 boards to deal.

    It is imported only for help, completion and mistakes.
    """

    def __call__(self, args: Sequence[str] | None = None, **settings: Any) -> None:
        is_completing = "_BRIDGEDEAL_COMPLETE" in os.environ
        options = None if is_completing else read_quickly(sys.argv[1:] if args is None else args)
        if options is not None:
            deal(options)
            return
        from .commands import app

        app(args, **settings)

    def __getattr__(self, name: str) -> Any:
        from .commands import app

        return getattr(app, name)


app = App()
main = launch.bridgedeal
