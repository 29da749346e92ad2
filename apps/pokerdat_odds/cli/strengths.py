"""`pokerodds strength`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pokerdat import format_cards
from pokerdat_io.options import AsJson
from pokerdat_odds.games import find_game

from . import shared

_FIGURES = {
    "hs": "hand strength",
    "ppot": "positive potential",
    "npot": "negative potential",
    "expected_hs": "expected strength",
    "expected_hs2": "expected squared strength",
}
_BAR_WIDTH = 40


def show_strength(
    hand: Annotated[str, typer.Argument(help=f"A hand, or a range of them. {shared.RANGE_HELP}")],
    cards: Annotated[
        str, typer.Argument(metavar="[BOARD]", help="3 to 5 cards.", show_default=False)
    ] = "",
    board: shared.Board = "",
    opponent: Annotated[
        str, typer.Option("--opponent", "-o", metavar="RANGE", help="A range.")
    ] = "random",
    ahead: Annotated[
        int | None,
        typer.Option(
            help="How many more board cards the potential covers.", show_default="to the river"
        ),
    ] = None,
    dead: shared.Dead = "",
    game: shared.RangeGame = "holdem",
    bins: Annotated[int, typer.Option(help="The bins of the histogram.")] = 10,
    plot: Annotated[
        Path | None, typer.Option(help="Draw the histogram or, for a range, its equity grid.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print a hand's strength against an opponent, and its potential.

    \b
    Examples:
      pokerodds strength AdQc 3h4cJh
      pokerodds strength AdQc 3h4cJh --opponent 15% --plot river.png
      pokerodds strength TT+,AQ+ 3h4cJh2d --json
    """
    import numpy as np

    from pokerdat_odds.combos import CARDS, by_cell
    from pokerdat_odds.equities.strength import strength, strengths
    from pokerdat_odds.ranges import Range

    if cards and board:
        raise typer.BadParameter("give the board once")
    board, draw = cards or board, plot and shared.plots()
    heroes = Range(shared.text_or_file(hand, find_game(game)), game=game)
    villains = shared.text_or_file(opponent, find_game(game))
    options: dict[str, Any] = {"dead": dead, "bins": bins, "game": game}
    combos = np.flatnonzero(heroes.weights).tolist()
    if len(combos) == 1:
        one = strength(CARDS[combos[0]], board, villains, ahead, **options)
        records = [_record(combos[0], vars(one))]
    else:
        every = strengths(board, villains, ahead, **options)
        held = [combo for combo in combos if not np.isnan(every.hs[combo])]
        held.sort(key=lambda combo: -every.expected_hs[combo])
        records = [
            _record(c, {key: all_of[c] for key, all_of in vars(every).items()}) for c in held
        ]
        if not records:
            raise ValueError("every hand in the range is blocked by a known card")

    against = f"on {format_cards(board)} against {shared.shortened(opponent)}"
    title = f"{shared.shortened(hand)} {against}"
    if draw and len(combos) == 1:
        draw.histogram(one, title, plot)
    elif draw:
        grid = draw.Grid(by_cell(every.expected_hs, heroes.weights), heroes.grid())
        draw.grids({title: grid}, plot)
    if as_json:
        found = records[0] if len(combos) == 1 else {"hands": records}
        shared.print_json({"board": format_cards(board), "opponent": opponent, **found})
        return
    print(title)
    if len(combos) == 1:
        _print_one(records[0])
    else:
        rows = [[record["hand"], *(f"{record[key]:.4f}" for key in _FIGURES)] for record in records]
        shared.print_table([["", *_FIGURES], *rows])


def _record(combo: int, figures: dict[str, Any]) -> dict[str, Any]:
    import numpy as np

    from pokerdat_odds.combos import combo_name

    return {"hand": combo_name(combo), **{key: np.array(v).tolist() for key, v in figures.items()}}


def _print_one(record: dict[str, Any]) -> None:
    shared.print_table([[words, f"{record[key]:.4f}"] for key, words in _FIGURES.items()])
    print("\nstrength on the river")
    chances = record["histogram"]
    digits = 2 if len(chances) <= 100 else 3
    for place, chance in enumerate(chances):
        low, high = (f"{edge / len(chances):.{digits}f}" for edge in (place, place + 1))
        print(
            f"{low}-{high} {chance:7.2%} {'#' * round(_BAR_WIDTH * chance / max(chances))}".strip()
        )
