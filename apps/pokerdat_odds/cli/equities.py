"""`pokerodds equity`."""

import os
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from pokerdat import format_cards
from pokerdat_odds.combos import combo_name
from pokerdat_odds.equities import Equity, equity

from . import shared


def show_equity(
    players: Annotated[
        list[str],
        typer.Argument(help=f"A hand or range each: AdAh, QQ+, Ah*, random. {shared.RANGE_HELP}"),
    ],
    board: shared.Board = "",
    dead: shared.Dead = "",
    game: shared.GameName = "holdem",
    exact: Annotated[
        bool | None, typer.Option("--exact/--sample", show_default="exact where it is quick")
    ] = None,
    trials: Annotated[int | None, typer.Option(help="Sample this many deals.")] = None,
    target_error: Annotated[
        float | None, typer.Option(help="Sample down to this standard error, such as 0.0001.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Repeat a sampled result.")] = None,
    threads: Annotated[int | None, typer.Option(show_default="one for each core")] = None,
    categories: Annotated[bool, typer.Option("--categories", help="Add final hands.")] = False,
    outs: Annotated[bool, typer.Option("--outs", help="Add outs, on a flop or turn.")] = False,
    combos: Annotated[bool, typer.Option("--combos", help="Add each combo's equity.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Draw each range's equity grid.")] = None,
    as_json: shared.AsJson = False,
) -> None:
    """Print each player's share of the pot, and how often they win and tie."""
    draw = plot and shared.plots()
    with shared.progress_bar() as progress:
        result = equity(
            [shared.text_or_file(player) for player in players],
            board,
            dead,
            game,
            exact=exact,
            trials=trials,
            target_error=target_error,
            seed=seed,
            threads=os.cpu_count() or 1 if threads is None else threads,
            progress=progress,
        )
        records = [
            _record(result, seat, name, categories, outs, combos)
            for seat, name in enumerate(players)
        ]
        if draw:
            draw.equity_grids(result, [shared.shortened(name) for name in players], board, plot)

    spot = {"game": game, "board": format_cards(board), "dead": format_cards(dead)}
    if as_json:
        how = {"exact": result.exact, "deals": result.deals, "seed": result.seed}
        shared.print_json({**spot, **how, "players": records})
        return
    _print_shares(result, records)
    how_found = (
        "exact: {0.deals:,} deals" if result.exact else "sampled: {0.deals:,} trials, seed {0.seed}"
    )
    shown = [f"{key} {spot[key]}" for key in ("board", "dead") if spot[key]]
    print(", ".join([how_found.format(result), *shown]))
    _print_details(records)


def _record(
    result: Equity, seat: int, name: str, categories: bool, outs: bool, combos: bool
) -> dict[str, Any]:
    record: dict[str, Any] = {"hand": name}
    record |= {key: getattr(result, key)[seat] for key in ("equity", "win", "tie", "stderr")}
    if categories:
        record["categories"] = result.categories[seat]
    if outs:
        if result.outs is None:
            raise ValueError("--outs needs a board of 3 or 4 cards")
        record["outs"] = format_cards(result.outs[seat]).split()
    if combos:
        shares = result.combo_equity[seat]
        best_first = np.argsort(-shares, kind="stable")[: np.isfinite(shares).sum()]
        record["combos"] = {combo_name(combo): shares[combo] for combo in best_first}
    return record


def _print_shares(result: Equity, records: list[dict[str, Any]]) -> None:
    columns = {"equity": ".2%", "win": ".2%", "tie": ".2%"}
    if not result.exact:
        columns["stderr"] = ".3%" if max(result.stderr) >= 1e-4 else ".5%"
    rows = [
        [
            shared.shortened(record["hand"]),
            *(format(record[k], form) for k, form in columns.items()),
        ]
        for record in records
    ]
    shared.print_table([["", *columns], *rows])


def _print_details(records: list[dict[str, Any]]) -> None:
    names = [shared.shortened(record["hand"], 20) for record in records]
    if "categories" in records[0]:
        print()
        found = [record["categories"] for record in records]
        reached = [name for name in found[0] if any(shares[name] for shares in found)]
        rows = [[name, *(f"{shares[name]:.2%}" for shares in found)] for name in reached]
        shared.print_table([["", *names], *rows])
    if "outs" in records[0]:
        print()
        for name, record in zip(names, records, strict=True):
            count = len(record["outs"])
            print(f"{name}: {count} out{'s' * (count != 1)}", *record["outs"])
    for name, record in zip(names, records, strict=True):
        if "combos" in record:
            print()
            rows = [[combo, f"{share:.2%}"] for combo, share in record["combos"].items()]
            shared.print_table([[name, "equity"], *rows])
