"""`pokerodds equity`."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import pokerdat
from pokerdat import format_cards
from pokerdat_io.options import AsJson
from pokerdat_odds.games import GAMES, Game, find_game

from . import equity_tables, shared

if TYPE_CHECKING:
    from pokerdat_odds.combos import Floats


def show_equity(
    players: Annotated[
        list[str] | None,
        typer.Argument(help=f"A hand or range each: AdAh, QQ+, Ah*, random. {shared.RANGE_HELP}"),
    ] = None,
    board: shared.Board = "",
    dead: shared.Dead = "",
    game: shared.GameName = None,
    committed: Annotated[
        str | None,
        typer.Option(metavar="CHIPS", help="Each player's chips, for side pots: 100,300,300."),
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            "--file",
            "-f",
            help="Answer each row of a CSV file, or of - for standard input. Its header names the "
            "columns player1, player2, ..., and any of board, dead and game.",
        ),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="With --file: a player's column. Repeat it for each."),
    ] = None,
    board_column: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="With --file: the board's column. Repeat it to join."),
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="With --file: a column to copy, whatever it holds."),
    ] = None,
    committed_column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="With --file: the chips that a player put in. Repeat it for each, in their order.",
        ),
    ] = None,
    street_column: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="With --file: the street at which to cut the board."),
    ] = None,
    keep_going: Annotated[
        bool,
        typer.Option("--keep-going", help="With --file: give a bad row an error, and go on."),
    ] = False,
    table: Annotated[
        Path | None, typer.Option(help="A table file to score with, in place of --game.")
    ] = None,
    rules: Annotated[
        str | None, typer.Option(help="A table to score with, by name, such as deuces-wild.")
    ] = None,
    board_size: Annotated[
        int | None,
        typer.Option(help="With --table or --rules: how many shared cards there will be."),
    ] = None,
    exact: Annotated[
        bool | None,
        typer.Option(
            "--exact/--sample",
            help="Count every deal, or some.",
            show_default="exact where it is quick",
        ),
    ] = None,
    trials: Annotated[int | None, typer.Option(help="Sample this many deals.")] = None,
    target_error: Annotated[
        float | None, typer.Option(help="Sample down to this standard error, such as 0.0001.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Repeat a sampled result.")] = None,
    threads: Annotated[
        int | None, typer.Option(help="Threads to use.", show_default="one for each core")
    ] = None,
    categories: Annotated[bool, typer.Option("--categories", help="Add final hands.")] = False,
    outs: Annotated[bool, typer.Option("--outs", help="Add outs, on a flop or turn.")] = False,
    combos: Annotated[bool, typer.Option("--combos", help="Add each combo's equity.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Draw each range's equity grid.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print each player's share of the pot, wins and ties.

    \b
    Examples:
      pokerodds equity AhKh QsQd --board 2h7hJc --outs
      pokerodds equity QQ+,AKs 15% random --target-error 0.0005
      pokerodds equity AdAh QsQd 6c5c --committed 100,300,300
      pokerodds equity "AA**ds" 15% --game omaha-hilo
      pokerodds equity --file spots.csv > answers.csv
    """
    from pokerdat_odds.equities import equity

    if (table or rules) and game not in (None, "holdem"):
        raise typer.BadParameter(f"give --game or {'--table' if table else '--rules'}, not both")
    evaluator = pokerdat.load(table, rules=rules) if table or rules else None
    options: dict[str, Any] = {
        "board_size": board_size,
        "exact": exact,
        "trials": trials,
        "target_error": target_error,
        "seed": seed,
        "threads": (os.cpu_count() or 1) if threads is None else threads,
    }
    street = [street_column] if street_column else None
    named_columns = [column, board_column, ignore, committed_column, street]
    if file:
        from .spot_files import Columns
        from .spot_tables import print_spots

        if players or committed or categories or outs or combos or plot:
            raise typer.BadParameter(
                "--file takes no players, --committed, --categories, --outs, --combos or --plot"
            )
        setting: dict[str, Any] = {"board": board, "dead": dead, "game": evaluator or game}
        columns = Columns(*(names or [] for names in named_columns))
        print_spots(
            file, columns, **setting, options=options, as_json=as_json, keep_going=keep_going
        )
        return
    if not players or any(named_columns) or keep_going:
        raise typer.BadParameter("give a hand or range for each player, or else --file")

    game = "holdem" if game is None else game
    named = None if evaluator else find_game(game)
    # A table of ours, given by --rules or --table, reads a file's 15% as its game does.
    reading = GAMES.get(evaluator.info.name) if evaluator else named
    hands = [shared.text_or_file(player, reading) for player in players]
    amounts = None if committed is None else _read_chips(committed)
    draw = plot and shared.plots()
    with shared.progress_bar() as progress, shared.advice_as_options():
        result = equity(
            hands, board, dead, evaluator or game, committed=amounts, progress=progress, **options
        )
        records = [
            equity_tables.record_of(result, seat, name, categories, outs, combos)
            for seat, name in enumerate(players)
        ]
        for seat, record in enumerate(records):
            record |= equity_tables.money(result, seat, bool(named and named.low), amounts)
        if draw:
            names = [shared.shortened(name) for name in players]
            draw.equity_grids(result, names, board, plot, _weight_grids(hands, named))

    spot = {
        "game": evaluator.info.name if evaluator else find_game(game).name,
        "board": format_cards(board),
        "dead": format_cards(dead),
    }
    if as_json:
        how = {"exact": result.exact, "deals": result.deals, "seed": result.seed}
        pots = {"pots": [pot._asdict() for pot in result.pots]} if result.pots else {}
        shared.print_json({**spot, **how, "players": records, **pots})
        return
    equity_tables.print_shares(records, not result.exact)
    how_found = (
        "exact: {0.deals:,} deals" if result.exact else "sampled: {0.deals:,} trials, seed {0.seed}"
    )
    shown = [f"{key} {spot[key]}" for key in ("board", "dead") if spot[key]]
    print(", ".join([how_found.format(result), *shown]))
    equity_tables.print_halves(records, not result.exact)
    equity_tables.print_chips(records, not result.exact)
    equity_tables.print_details(records, not result.exact)


def _read_chips(text: str) -> list[float]:
    amounts = [amount.strip() for amount in text.split(",")]
    for amount in amounts:
        # A leading zero suggests that 1,000 or 2,05 was split at its comma.
        if not re.fullmatch(r"(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|\.[0-9]+", amount):
            raise typer.BadParameter(
                f"--committed takes plain numbers, such as 1000,2500.5, not {amount!r}"
            )
    return list(map(float, amounts))


def _weight_grids(hands: list[Any], game: Game | None) -> dict[int, "Floats"]:
    """By seat, for each player whose words are a range."""
    from pokerdat_odds.ranges import Range, RangeError

    grids = {}
    for seat, source in enumerate(hands):
        with suppress(RangeError):
            grids[seat] = Range(source, game=game.name if game else None).grid()
    return grids
