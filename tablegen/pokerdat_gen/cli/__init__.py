"""The `tablegen` command. Each command imports the heavy steps that it needs, when it runs."""

from typing import Annotated

import typer

from pokerdat_io import launch
from pokerdat_io.options import version_option

from . import benching, building, fetching, publishing, reading, verifying

app = typer.Typer(
    help="Build, check, embed and publish tables: a project's own, or else pokerdat's.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for command in (
    *(building.init, building.build, building.status, building.embed, benching.bench),
    *(reading.inspect, verifying.verify, reading.diff),
    *(publishing.keygen, publishing.publish, publishing.yank, publishing.mirror),
    *(fetching.releases, fetching.fetch),
):
    app.command()(command)


@app.callback()
def _options(version: Annotated[bool, version_option("tablegen")] = False) -> None:
    pass


main = launch.tablegen
