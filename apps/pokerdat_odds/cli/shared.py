"""The options, arguments and forms of output that the commands share."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pokerdat import CardError
from pokerdat_io.extras import how_to_install
from pokerdat_io.text import printable
from pokerdat_odds.games import GAMES, Game

if TYPE_CHECKING:
    from pokerdat_odds.ranges import OmahaRange, Range

Board = Annotated[
    str, typer.Option("--board", "-b", metavar="CARDS", help="The shared cards so far.")
]
Dead = Annotated[
    str, typer.Option("--dead", "-d", metavar="CARDS", help="Cards that are out of play.")
]
GameName = Annotated[
    str | None,
    typer.Option("--game", "-g", help=f"One of {', '.join(GAMES)}.", show_default="holdem"),
]
RangeGame = Annotated[str, typer.Option("--game", "-g", help="Any game with two hole cards.")]
RANGE_HELP = "@FILE or @FILE:NAME reads a range from a file, and - from standard input."


def text_or_file(argument: str, game: Game | None) -> Any:
    """The text itself, or else the range in the file that it names."""
    if argument == "-" or argument.startswith("@"):
        words = argument.removeprefix("@")
        if game and game.has_omaha_ranges:
            return _omaha_range_in_file(words)
        return _range_in_file(words, game.name if game and game.has_ranges else None)
    if len(argument) < 200 and Path(argument).suffix[1:].isalpha() and os.path.isfile(argument):
        raise ValueError(f"to read the file {argument}, write @{argument}")
    return argument


def _omaha_range_in_file(path: str) -> "OmahaRange":
    from pokerdat_odds.ranges import OmahaRange

    return OmahaRange.from_file(os.path.expanduser(path))


def _range_in_file(words: str, game: str | None) -> "Range":
    """FILE or FILE:NAME. Either may hold colons, so the file is the longest start that exists."""
    from pokerdat_odds.ranges import Range

    whole = os.path.expanduser(words)
    ends = [len(whole), *(at for at in reversed(range(len(whole))) if whole[at] == ":")]
    for end in ends:
        path = whole[:end]
        if path == "-" or os.path.exists(path):
            return Range.from_file(path, whole[end + 1 :] if end < len(whole) else None, game=game)
    return Range.from_file(whole)


@contextmanager
def advice_as_options() -> Iterator[None]:
    """Where an error recommends an argument of `equity`, name the command's option instead."""
    try:
        yield
    except CardError as error:
        raise CardError(re.sub(r'give (game|board)="(\w+)"', r"give --\1 \2", str(error))) from None


def plots() -> ModuleType:
    try:
        from . import plots
    except ImportError:
        raise ValueError(f"--plot needs matplotlib. {how_to_install('plot')}") from None
    return plots


@contextmanager
def progress_bar() -> Iterator[Callable[[float], object] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("dealing", total=1)
        yield lambda done: bar.update(task, completed=done)


def print_json(record: Any) -> None:
    print(json.dumps(record, indent=2, allow_nan=False))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """The first column is text, and the others are figures."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        print("  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]).rstrip())


def shortened(text: str, most: int = 40) -> str:
    text = printable(" ".join(text.split()))
    return text if len(text) <= most else text[: most - 3] + "..."
