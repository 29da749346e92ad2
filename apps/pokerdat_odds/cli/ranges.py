"""`pokerodds range`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pokerdat import format_cards
from pokerdat_io.options import AsJson
from pokerdat_io.text import input_is_typed
from pokerdat_odds.games import find_game

from . import drawing, shared

if TYPE_CHECKING:
    from pokerdat_odds.ranges import OmahaRange, Range

_LONGEST_OMAHA_TEXT = 1000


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
        str | None,
        typer.Option("--file", "-f", metavar="FILE[:NAME]", help="Read the range from this file."),
    ] = None,
    board: Annotated[
        str,
        typer.Option(
            "--board", "-b", metavar="CARDS", help="Show the range's hands on this board."
        ),
    ] = "",
    dead: Annotated[
        str,
        typer.Option(
            "--dead", "-d", metavar="CARDS", help="With --board: cards that are out of play."
        ),
    ] = "",
    game: Annotated[
        str, typer.Option("--game", "-g", help="Any game with two hole cards, or omaha.")
    ] = "holdem",
    plot: Annotated[
        Path | None, typer.Option(help="Draw the range's equity grid against a random hand.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Draw a range's grid, or show what it has on a board.

    \b
    Examples:
      pokerodds range "QQ+, AKs, AQs:0.5"
      pokerodds range 22+,AT+ --board Kh7h2c --dead AsKs
      pokerodds range 15% --plot grid.png
      pokerodds range "AA**ds" --game omaha
    """
    from pokerdat_odds.ranges import OmahaRange, Range

    if text and file:
        raise typer.BadParameter("give a range or --file, not both")
    if not text and not file and input_is_typed():
        raise typer.BadParameter("give a range, --file, or a range on standard input")
    if dead and not board:
        raise typer.BadParameter("--dead goes with --board")
    is_omaha = find_game(game).has_omaha_ranges
    if is_omaha and (board or plot):
        raise typer.BadParameter("--board and --plot need a game with two hole cards")
    words = f"@{file}" if file else " ".join(text or ["-"])
    source = shared.text_or_file(words, find_game(game))
    if is_omaha:
        _show_omaha(OmahaRange(source), as_json)
        return

    hands = Range(source, game=game)
    on_board = _on_board(hands, board, dead, game) if board else None
    if plot:
        _plot(hands, board, dead, game, plot)
    if on_board and as_json:
        shared.print_json(on_board)
    elif on_board:
        _print_on_board(on_board)
    elif as_json:
        details = {"grid": hands.grid().tolist(), "weights": dict(hands.items())}
        shared.print_json(_summary(hands) | details)
    else:
        _print_grid(hands, len(Range("random", game=game)))


def _summary(hands: "Range | OmahaRange") -> dict[str, Any]:
    return {"range": str(hands), "combos": len(hands), "weight": float(hands.weights.sum())}


def _size(summary: dict[str, Any]) -> str:
    combos = summary["combos"]
    return f"{combos:,} combo{'s' * (combos != 1)}, weight {summary['weight']:,g}"


def _print_grid(hands: "Range", every_hand: int) -> None:
    from pokerdat_odds.combos import CELL_NAMES

    summary = _summary(hands)
    drawing.print_grid(CELL_NAMES, hands.grid().ravel().tolist())
    print()
    drawing.print_range(summary["range"])
    print(f"{_size(summary)}: {summary['weight'] / every_hand:.1%} of all hands")


def _show_omaha(hands: "OmahaRange", as_json: bool) -> None:
    summary = _summary(hands)
    if as_json:
        shared.print_json(summary)
        return
    if len(summary["range"]) <= _LONGEST_OMAHA_TEXT:
        drawing.print_range(summary["range"])
    else:
        print(f"{summary['range'][:50].rpartition(',')[0]}, ... (--json has them all)")
    print(f"{_size(summary)}: {summary['weight'] / len(hands.weights):.2%} of all hands")


def _on_board(hands: "Range", board: str, dead: str, game: str) -> dict[str, Any]:
    from pokerdat_odds.ranges.breakdown import DRAWS, MADE_HANDS, breakdown

    parts = {name: _summary(part) for name, part in breakdown(hands, board, dead, game).items()}
    combos, weight = (sum(parts[name][key] for name in MADE_HANDS) for key in ("combos", "weight"))
    if not combos:
        raise ValueError("every hand in the range is blocked by a known card")

    def listed(names: tuple[str, ...]) -> list[dict[str, Any]]:
        return [{"name": n, **parts[n], "share": parts[n]["weight"] / weight} for n in names]

    spot = {"range": str(hands), "board": format_cards(board), "dead": format_cards(dead)}
    left = {"combos": combos, "weight": weight, "blocked": len(hands) - combos}
    return spot | left | {"made": listed(MADE_HANDS), "draws": listed(DRAWS)}


def _print_on_board(record: dict[str, Any]) -> None:
    dead = f", dead {record['dead']}" if record["dead"] else ""
    print(f"{shared.shortened(record['range'])} on {record['board']}{dead}")
    print(f"{_size(record)}; {record['blocked']:,} more are blocked")
    longest = max(part["share"] for part in record["made"] + record["draws"])
    drawing.print_bars("made hand", record["made"], "green", longest)
    drawing.print_bars("draw, as well", record["draws"], "blue", longest)


def _plot(hands: "Range", board: str, dead: str, game: str, path: Path) -> None:
    from pokerdat_odds.equities import equity

    draw, names = shared.plots(), [shared.shortened(str(hands)), "a random hand"]
    result = equity([hands, "random"], board, dead, game)
    draw.equity_grids(result, names, board, path, {0: hands.grid()}, seats=[0])
