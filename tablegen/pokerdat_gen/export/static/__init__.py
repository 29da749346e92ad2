"""A table as one header and one source in C99. docs/load/c.md is the manual."""

import hashlib
from collections.abc import Collection
from pathlib import Path

from pokerdat import Table
from pokerdat_gen.errors import BuildError
from pokerdat_gen.files.atomic import put_in_place, staged, write_durably, writing

from .code import Code
from .machines import add_machine
from .naming import check_prefix
from .scorers import add_evaluator, add_omaha, add_points
from .words import add_words

_KINDS = ("evaluator", "omaha", "hand-values", "machine")
_FIRST_WORDS = b"/* Written by tablegen export."


def c_files(
    table: Table,
    prefix: str,
    *,
    layout: str | None = None,
    sizes: Collection[int] | None = None,
    words: bool = True,
) -> dict[str, bytes]:
    """The header and the source, by their names. They depend on the arguments alone."""
    check_prefix(prefix)
    code = Code(prefix)
    _add_table(code, table, layout, sizes, words)

    info, declarations = table.info, "\n\n".join(code.declarations)
    export_id = hashlib.sha256(f"{info.digest}\n{declarations}".encode()).hexdigest()[:8]
    shared = {
        "table": info.name,
        "version": info.table_version,
        "digest": info.digest,
        "export_id": f"0x{export_id}",
    }
    header = code.fill("header.h", declarations=declarations, numbering=code.numbering, **shared)
    definitions = "\n\n".join(code.definitions)
    source = code.fill("source.c", header=f"{prefix}.h", definitions=definitions, **shared)
    return {
        f"{prefix}.h": f"{header}\n".encode("ascii"),
        f"{prefix}.c": f"{source}\n".encode("ascii"),
    }


def write_c_files(files: dict[str, bytes], folder: Path) -> list[Path]:
    """Neither file is replaced until both are on the disk, and only an export is ever replaced."""
    header, source = paths = [folder / name for name in files]
    for path in paths:
        _check_replaceable(path)
    with staged(header) as new_header:
        write_durably(new_header, [files[header.name]])
        with staged(source) as new_source:
            write_durably(new_source, [files[source.name]])
            put_in_place(new_source, source)
        put_in_place(new_header, header)
    return paths


def _add_table(
    code: Code, table: Table, layout: str | None, sizes: Collection[int] | None, words: bool
) -> None:
    kind = table.description.kind
    if kind not in _KINDS:
        cause = f"it is a table of kind {kind!r}, which has no form in C"
        raise BuildError(f"{table.origin}: {cause}. The kinds that do are {', '.join(_KINDS)}.")
    if kind != "evaluator" and (layout or sizes):
        cause = f"it is a table of kind {kind!r}, and only an evaluator has layouts and sizes"
        raise BuildError(f"{table.origin}: {cause}. Leave out --layout and --sizes.")

    if kind == "machine":
        add_machine(code, table)
        return
    if kind == "hand-values":
        # Only this kind needs an app.
        from .values import add_values

        add_values(code, table)
        return
    scorer = (
        add_omaha(code, table) if kind == "omaha" else add_evaluator(code, table, layout, sizes)
    )
    if "points" in table.description.sections:
        add_points(code, scorer)
    if words:
        add_words(code, table, scorer)


def _check_replaceable(path: Path) -> None:
    """A program's own poker.c may well stand where the export of poker.dat would go."""
    with writing(path):
        if not path.exists():
            return
        if path.is_file():
            with path.open("rb") as file:
                if file.read(len(_FIRST_WORDS)) in (_FIRST_WORDS, b""):
                    return
    cause = "it exists and is not an export, so it was not replaced"
    raise BuildError(f"{path}: {cause}. Choose another folder, or another --prefix.")
