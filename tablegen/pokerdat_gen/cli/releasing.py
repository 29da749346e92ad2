"""The commands that write and read releases."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pokerdat import tablefile
from pokerdat_gen.release import RETRIES, TIMEOUT_SECONDS
from pokerdat_io.options import AsJson

from .display import print_columns, progress_bar
from .options import (
    BuiltFolder,
    LockPath,
    ProjectPath,
    RulesFiles,
    ValuesFiles,
    recipes_in,
    settings_for,
)

if TYPE_CHECKING:
    from pokerdat_gen.release.stores.base import Store

_PLACES = "A folder, s3://BUCKET/PREFIX or oci://HOST/REPOSITORY"
Source = Annotated[str, typer.Argument(help=f"{_PLACES}, or an HTTP(S) address.")]
Timeout = Annotated[float, typer.Option(min=0.01, max=3600, help="Seconds to wait for a server.")]
Retries = Annotated[int, typer.Option(min=0, max=20, help="Tries more after a passing failure.")]


def publish(
    dest: Annotated[str, typer.Argument(help=f"{_PLACES}.")],
    version: Annotated[str, typer.Option(help="The release's name, such as 1.4.0.")],
    built: BuiltFolder = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check, and write nothing.")] = False,
    exhaustive: Annotated[bool, typer.Option("--exhaustive", help="Verify every hand.")] = False,
    rules: RulesFiles = None,
    values: ValuesFiles = None,
    lock: LockPath = None,
    project: ProjectPath = None,
    timeout: Timeout = TIMEOUT_SECONDS,
    retries: Retries = RETRIES,
    as_json: AsJson = False,
) -> None:
    """Verify the built tables, and write them as a release that never changes."""
    from pokerdat_gen.project import publishing

    settings, store = settings_for(project, lock), _store(dest, timeout, retries)
    with progress_bar() as progress:
        outcome, manifest, unchecked = publishing.publish(
            settings,
            store,
            version,
            folder=built,
            given=recipes_in(settings, rules, values),
            dry_run=dry_run,
            exhaustive=exhaustive,
            progress=progress,
        )
    if as_json:
        result = {"outcome": outcome, "address": store.address, "unchecked": unchecked}
        print(json.dumps(result | manifest.as_dict(), indent=2))
        return
    for line in unchecked:
        print(f"not checked  {line}", file=sys.stderr)
    print(f"{outcome}: {version} at {store.address}\nrelease digest {manifest.digest}")
    rows = [[e.name, e.table_version, e.file_bytes, e.digest] for e in manifest.tables]
    print_columns(["table", "version", "bytes", "digest"], rows)


def fetch(
    source: Source,
    version: Annotated[str, typer.Option(help="A release's name, or latest.")],
    out: Annotated[
        Path | None, typer.Option(help="The folder to write to.", show_default="the user's cache")
    ] = None,
    table: Annotated[
        list[str] | None, typer.Option(help="Fetch only this table. May be repeated.")
    ] = None,
    digest: Annotated[
        list[str] | None,
        typer.Option(help="Pin the release's digest, or a table's to fetch only that."),
    ] = None,
    pin: Annotated[
        bool, typer.Option("--pin", help="Also write pins into --out, as `embed` does.")
    ] = False,
    max_bytes: Annotated[
        int, typer.Option(min=0, help="The most to download.")
    ] = tablefile.MAX_FILE_BYTES,
    timeout: Timeout = TIMEOUT_SECONDS,
    retries: Retries = RETRIES,
    as_json: AsJson = False,
) -> None:
    """Download a release's tables, and put them in place once they are verified."""
    from pokerdat_gen.project import embedding
    from pokerdat_gen.release.fetch import fetch as fetch_tables
    from pokerdat_gen.release.reading import find_release

    if pin:
        if out is None:
            raise typer.BadParameter("--pin needs --out, the folder of your package's tables")
        embedding.check_pins_folder(settings_for(None), out)
    store = _store(source, timeout, retries)
    with progress_bar() as progress:
        manifest = find_release(store, version)
        fetched = fetch_tables(
            store,
            manifest,
            out,
            tables=table or (),
            digests=digest or (),
            max_bytes=max_bytes,
            progress=progress,
        )
    if pin and out:
        embedding.pin_fetched(out, [path for _, path, _ in fetched], len(manifest.tables))
    files = [
        {"name": entry.name, "digest": entry.digest, "path": str(path), "fetched": is_new}
        for entry, path, is_new in fetched
    ]
    if as_json:
        release = {"version": manifest.version, "digest": manifest.digest}
        print(json.dumps(release | {"tables": files}, indent=2))
        return
    print(f"release {manifest.version}, digest {manifest.digest}")
    for file in files:
        print(f"{file['path']}: {'fetched' if file['fetched'] else 'already valid'}")


def releases(
    source: Source,
    timeout: Timeout = TIMEOUT_SECONDS,
    retries: Retries = RETRIES,
    as_json: AsJson = False,
) -> None:
    """List the releases, the latest first."""
    from pokerdat_gen.release.reading import releases as list_releases

    store = _store(source, timeout, retries)
    found = list(list_releases(store))
    if as_json:
        print(json.dumps([manifest.as_dict() for manifest in found], indent=2))
        return
    print(f"{store.address}: " + (f"the latest is {found[0].version}" if found else "no releases"))
    if found:
        rows = [
            [m.version, len(m.tables), sum(entry.file_bytes for entry in m.tables), m.digest]
            for m in found
        ]
        print_columns(["version", "tables", "bytes", "digest"], rows)


def _store(address: str, timeout: float, retries: int) -> "Store":
    from pokerdat_gen.release.stores import open_store
    from pokerdat_gen.release.stores.base import Patience

    return open_store(address, Patience(timeout, retries))
