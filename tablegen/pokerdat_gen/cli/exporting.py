"""The command that writes a table out for other programs."""

import json
from pathlib import Path
from typing import Annotated

import typer

import pokerdat
from pokerdat_gen.files.atomic import write_atomically
from pokerdat_gen.files.names import file_name
from pokerdat_io.options import AsJson
from pokerdat_io.text import opened, printable

from .reading import TablePath


def export(
    file: TablePath,
    vectors: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write hands and their answers, to test a reader with."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write a table out as test vectors."""
    if vectors is None:
        raise typer.BadParameter("say what to write: --vectors DIR")
    from pokerdat_gen.export.vectors import vectors_file

    table = _open_checked(file)
    files = {vectors / f"{_stem(table)}.vectors.json": vectors_file(table)}
    for path, content in files.items():
        write_atomically(path, content)
    if as_json:
        print(json.dumps({"digest": table.info.digest, "files": list(map(str, files))}, indent=2))
    else:
        print("\n".join(printable(str(path)) for path in files))


def _open_checked(file: Path) -> pokerdat.Table:
    """As an app would open it, so that no export is of a table that the pins refuse."""
    if str(file) != "-":
        return pokerdat.open_table(path=file)
    with opened("-") as piped:
        return pokerdat.open_table(path=piped)


def _stem(table: pokerdat.Table) -> str:
    """From the table's usual file name, since a release's files have a digest in theirs."""
    return file_name(table.info.name).removesuffix(".dat")
