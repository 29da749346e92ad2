"""The command that writes a table out for other programs."""

import json
import re
from pathlib import Path
from typing import Annotated

import typer

import pokerdat
from pokerdat_gen.files.atomic import write_atomically
from pokerdat_gen.files.names import file_name
from pokerdat_io.options import AsJson
from pokerdat_io.text import opened, printable

from .inspecting import TablePath


def export(
    file: TablePath,
    c: Annotated[
        Path | None,
        typer.Option("--c", metavar="DIR", help="Write NAME.h and NAME.c, with the table in them."),
    ] = None,
    vectors: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write hands and their answers, to test a reader with."),
    ] = None,
    prefix: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="For C: the prefix of the files and functions.",
            show_default="from the file's name",
        ),
    ] = None,
    layout: Annotated[
        str | None,
        typer.Option(
            help="For C: which of an evaluator's layouts to write.",
            show_default="its first",
        ),
    ] = None,
    sizes: Annotated[
        str | None,
        typer.Option(
            metavar="N,N",
            help="For C: the sizes of hand to keep, such as 5,7.",
            show_default="all",
        ),
    ] = None,
    no_words: Annotated[
        bool,
        typer.Option("--no-words", help="For C: leave out categories and descriptions."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Write a table as self-contained C, or as test vectors.

    \b
    Examples:
      tablegen export artifacts/poker.dat --c firmware
      tablegen export artifacts/poker.dat --c firmware --sizes 7 --no-words
      tablegen export artifacts/poker-omaha.dat --vectors cases
    """
    if c is None and vectors is None:
        raise typer.BadParameter("say what to write: --c DIR, --vectors DIR or both")
    if c is None and (no_words or (prefix, layout, sizes) != (None, None, None)):
        raise typer.BadParameter("--prefix, --layout, --sizes and --no-words go with --c DIR")
    kept_sizes = None if sizes is None else _read_sizes(sizes)

    table = _open_checked(file)
    written: list[Path] = []
    if c is not None:
        from pokerdat_gen.export.static import c_files, write_c_files
        from pokerdat_gen.export.static.naming import default_prefix

        prefix = default_prefix(table, file) if prefix is None else prefix
        files = c_files(table, prefix, layout=layout, sizes=kept_sizes, words=not no_words)
        written += write_c_files(files, c)
    if vectors is not None:
        from pokerdat_gen.export.vectors import vectors_file

        written.append(vectors / f"{_stem(table)}.vectors.json")
        write_atomically(written[-1], vectors_file(table))

    if as_json:
        print(json.dumps({"digest": table.info.digest, "files": list(map(str, written))}, indent=2))
    else:
        print("\n".join(printable(str(path)) for path in written))


def _read_sizes(text: str) -> list[int]:
    words = text.replace(",", " ").split()
    if not words or not all(re.fullmatch("[0-9]{1,2}", word) for word in words):
        cause = f"give numbers of cards, such as 5,7, not {text[:200]!r}"
        raise typer.BadParameter(cause, param_hint="--sizes")
    return list(map(int, words))


def _open_checked(file: Path) -> pokerdat.Table:
    """As an app would open it, so that no export is of a table that the pins refuse."""
    if str(file) != "-":
        return pokerdat.open_table(path=file)
    with opened("-") as piped:
        return pokerdat.open_table(path=piped)


def _stem(table: pokerdat.Table) -> str:
    """From the table's usual file name, since a release's files have a digest in theirs."""
    return file_name(table.info.name).removesuffix(".dat")
