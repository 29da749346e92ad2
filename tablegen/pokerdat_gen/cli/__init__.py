"""The `tablegen` command."""

import sys
from typing import Annotated

import typer

import pokerdat
from pokerdat_odds.extension import MissingExtension

from . import building, reading, releasing

app = typer.Typer(
    help="Build, check and publish pokerdat's tables.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for command in (
    *(building.build, building.embed),
    *(reading.inspect, reading.verify, reading.diff),
    *(releasing.publish, releasing.releases, releasing.fetch),
):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tablegen {pokerdat.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        app()
    except (pokerdat.TableError, MissingExtension, ValueError, OSError) as error:
        sys.exit(f"tablegen: {error}")
