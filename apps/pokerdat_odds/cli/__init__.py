"""The `pokerodds` command."""

import sys
import warnings
from typing import Annotated

import typer

import pokerdat
from pokerdat_odds.extension import MissingExtension

from . import equities, ranges, scores, strengths

app = typer.Typer(
    help="Poker answers from precomputed tables.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.command("score")(scores.score)
app.command("equity")(equities.show_equity)
app.command("range")(ranges.show_range)
app.command("strength")(strengths.show_strength)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"pokerodds {pokerdat.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    warnings.formatwarning = lambda message, *_, **__: f"pokerodds: warning: {message}\n"


def main() -> None:
    try:
        app()
    except (pokerdat.TableError, MissingExtension, ValueError, OSError) as error:
        sys.exit(f"pokerodds: {error}")
