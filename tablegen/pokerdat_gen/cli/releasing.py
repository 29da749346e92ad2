"""The commands that write and read releases."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from pokerdat.container import MAX_FILE_BYTES
from pokerdat_gen.files.lock import Lock
from pokerdat_gen.release.fetch import fetch as fetch_tables
from pokerdat_gen.release.publish import publish as publish_tables
from pokerdat_gen.release.reading import find_release
from pokerdat_gen.release.reading import releases as list_releases
from pokerdat_gen.release.stores import open_store
from pokerdat_gen.release.stores.base import Patience
from pokerdat_io.options import AsJson

from .building import LockPath
from .display import print_columns, progress_bar

_PLACES = "A folder, s3://BUCKET/PREFIX or oci://HOST/REPOSITORY"
Source = Annotated[str, typer.Argument(help=f"{_PLACES}, or an HTTP(S) address.")]
Timeout = Annotated[float, typer.Option(min=0.01, max=3600, help="Seconds to wait for a server.")]
Retries = Annotated[int, typer.Option(min=0, max=20, help="Tries more after a passing failure.")]


def publish(
    dest: Annotated[str, typer.Argument(help=f"{_PLACES}.")],
    version: Annotated[str, typer.Option(help="The release's name, such as 1.4.0.")],
    built: Annotated[Path, typer.Option("--from", help="The built tables.")] = Path("artifacts"),
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check, and write nothing.")] = False,
    exhaustive: Annotated[bool, typer.Option("--exhaustive", help="Verify every hand.")] = False,
    lock: LockPath = None,
    timeout: Timeout = Patience.timeout,
    retries: Retries = Patience.retries,
    as_json: AsJson = False,
) -> None:
    """Verify the built tables, and write them as a release that never changes."""
    store, pins = open_store(dest, Patience(timeout, retries)), Lock.read(lock)
    with progress_bar() as progress:
        outcome, manifest, unchecked = publish_tables(
            built, store, version, pins, dry_run=dry_run, exhaustive=exhaustive, progress=progress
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
    max_bytes: Annotated[int, typer.Option(min=0, help="The most to download.")] = MAX_FILE_BYTES,
    timeout: Timeout = Patience.timeout,
    retries: Retries = Patience.retries,
    as_json: AsJson = False,
) -> None:
    """Download a release's tables, and put them in place once they are verified."""
    store = open_store(source, Patience(timeout, retries))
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
    timeout: Timeout = Patience.timeout,
    retries: Retries = Patience.retries,
    as_json: AsJson = False,
) -> None:
    """List the releases, the latest first."""
    store = open_store(source, Patience(timeout, retries))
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
