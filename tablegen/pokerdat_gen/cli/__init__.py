"""The `tablegen` command."""

from typing import Annotated

import typer

from pokerdat_io import launch
from pokerdat_io.options import version_option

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


@app.callback()
def _options(version: Annotated[bool, version_option("tablegen")] = False) -> None:
    pass


main = launch.tablegen
