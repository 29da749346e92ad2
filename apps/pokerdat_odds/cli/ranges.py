"""`pokerodds range`."""

from pathlib import Path
from typing import Annotated

import typer

from pokerdat_io.options import AsJson
from pokerdat_io.text import input_is_typed

from . import shared


def show_range(
    text: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="RANGE",
            help=f"Such as QQ+,AKs:0.5. {shared.RANGE_HELP}",
            show_default="standard input",
        ),
    ] = None,
    file: Annotated[
        str | None, typer.Option("--file", "-f", metavar="FILE[:NAME]", help="Read it from here.")
    ] = None,
    game: shared.RangeGame = "holdem",
    plot: Annotated[
        Path | None, typer.Option(help="Draw its equity grid against a random hand.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Draw a range on the 13 x 13 grid, and print it in compact form."""
    from pokerdat_odds.combos import CELL_NAMES
    from pokerdat_odds.equities import equity
    from pokerdat_odds.ranges import Range

    if text and file:
        raise typer.BadParameter("give a range or --file, not both")
    if not text and not file and input_is_typed():
        raise typer.BadParameter("give a range, --file, or a range on standard input")
    source = shared.range_in_file(file) if file else shared.text_or_file(" ".join(text or ["-"]))
    hands, every_hand = Range(source, game=game), len(Range("random", game=game))
    weight = float(hands.weights.sum())
    if plot:
        draw, names = shared.plots(), [shared.shortened(str(hands)), "random"]
        draw.equity_grids(equity([hands, "random"], game=game), names, "", plot, seats=[0])
    if as_json:
        record = {"range": str(hands), "combos": len(hands), "weight": weight}
        shared.print_json(record | {"grid": hands.grid().tolist(), "weights": dict(hands.items())})
        return

    cells = [_cell(*pair) for pair in zip(CELL_NAMES, hands.grid().ravel().tolist(), strict=True)]
    width = max(3, *map(len, cells))
    for start in range(0, len(cells), 13):
        print(" ".join(cell.ljust(width) for cell in cells[start : start + 13]).rstrip())
    count = f"{len(hands):,} combo{'s' * (len(hands) != 1)}"
    print(f"\n{hands}\n{count}, weight {weight:,g}: {weight / every_hand:.1%} of all hands")


def _cell(name: str, weight: float) -> str:
    """A hand that is only partly in the range shows its percentage."""
    if weight in (0, 1):
        return name if weight else "."
    return f"{name}:{min(max(round(100 * weight), 1), 99)}"
