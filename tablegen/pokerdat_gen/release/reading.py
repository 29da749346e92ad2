"""Find releases in a store, and hold their files against their manifests."""

import io
from collections.abc import Iterator
from dataclasses import asdict

from pokerdat import Table
from pokerdat.container import read_table
from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.progress import Progress, quiet
from pokerdat_gen.verify import check_sections

from .manifest import MANIFEST_NAME, SUMS_NAME, Entry, Manifest
from .stores.base import Missing, Store, Transient
from .versions import LATEST, check_version, is_version, version_order


def read_manifest(store: Store, version: str) -> Manifest:
    origin = store.place(version, MANIFEST_NAME)
    manifest = Manifest.decode(store.read(version, MANIFEST_NAME), origin)
    if manifest.version != version:
        raise ReleaseError(f"{origin}: it is the manifest of version {manifest.version}.")
    return manifest


def releases(store: Store) -> Iterator[Manifest]:
    """The finished releases, the highest first."""
    for version in sorted(filter(is_version, store.candidates()), key=version_order, reverse=True):
        try:
            yield read_manifest(store, version)
        except Missing:
            continue


def find_release(store: Store, version: str) -> Manifest:
    try:
        if version == LATEST:
            if highest := next(releases(store), None):
                return highest
            raise ReleaseError(f"{store.address} has no release.")
        check_version(version)
        return read_manifest(store, version)
    except Missing as error:
        way_out = "Check the address, and list its versions with `tablegen releases`"
        raise ReleaseError(f"There is no release {version}. {error} {way_out}.") from None


def download(
    store: Store, version: str, entry: Entry, progress: Progress = quiet
) -> tuple[Table, bytes]:
    """One of a release's tables, checked in full."""
    origin = store.place(version, entry.file)

    def attempt() -> bytes:
        buffer = io.BytesIO()
        chunks = store.stream(version, entry.file)
        for chunk in store.patience.bounded(chunks, entry.file_bytes, origin):
            buffer.write(chunk)
            progress(f"reading {entry.name}", buffer.tell() / entry.file_bytes)
        if buffer.tell() < entry.file_bytes:
            raise Transient(f"{origin}: it is cut off at {buffer.tell():,} of {entry.file_bytes:,}")
        return buffer.getvalue()

    data = store.patience.retry(attempt)
    return check_file(entry, data, origin), data


def check_file(entry: Entry, data: bytes, origin: str) -> Table:
    table = read_table(io.BytesIO(data), origin)
    found = asdict(Entry.of(table, data))
    if wrong := [key for key, value in asdict(entry).items() if found[key] != value]:
        cause = f"it is not the file that the manifest lists (it differs in {', '.join(wrong)})"
        raise ReleaseError(f"{origin}: {cause}. Do not use it; restore the release.")
    check_sections(table)
    return table


def checked_tables(
    store: Store, folder: str, manifest: Manifest, progress: Progress = quiet
) -> Iterator[Table]:
    """Read the whole release, as its users would."""
    if store.read(folder, SUMS_NAME) != manifest.sums():
        origin = store.place(folder, SUMS_NAME)
        raise ReleaseError(f"{origin}: it disagrees with the manifest. Restore the release.")
    for entry in manifest.tables:
        yield download(store, folder, entry, progress)[0]
