"""Find releases in a store, and hold their files against their manifests."""

import io
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from pokerdat import Table, tablefile
from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.progress import Progress, quiet
from pokerdat_gen.verify import check_sections

from .manifest import MANIFEST_NAME, SUMS_NAME, Entry, Manifest
from .stores.base import Missing, Store, Transient
from .stores.folder import FolderStore
from .versions import INDEX_NAME, LATEST, check_version, is_version, version_order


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
    table = tablefile.read(data, origin)
    found = asdict(Entry.of(table, data))
    if wrong := [key for key, value in asdict(entry).items() if found[key] != value]:
        cause = f"it is not the file that the manifest lists (it differs in {', '.join(wrong)})"
        raise ReleaseError(f"{origin}: {cause}. Do not use it; restore the release.")
    check_sections(table)
    return table


def checked_tables(
    store: Store, folder: str, manifest: Manifest, progress: Progress = quiet
) -> Iterator[tuple[Table, int]]:
    """Read the whole release, as its users would. Each table comes with its file's size."""
    if store.read(folder, SUMS_NAME) != manifest.sums():
        origin = store.place(folder, SUMS_NAME)
        raise ReleaseError(f"{origin}: it disagrees with the manifest. Restore the release.")
    for entry in manifest.tables:
        yield download(store, folder, entry, progress)[0], entry.file_bytes


def releases_in(folder: Path) -> list[tuple[Store, str, Manifest]] | None:
    """The one release that a folder is, or all that it holds; None if it is a plain folder."""
    # What is left of a release without its manifest must not pass for a plain folder.
    if any((folder / name).exists() for name in (MANIFEST_NAME, SUMS_NAME)):
        store, name = FolderStore(folder.resolve().parent), folder.resolve().name
        origin = store.place(name, MANIFEST_NAME)
        return [(store, name, Manifest.decode(store.read(name, MANIFEST_NAME), origin))]
    if not (folder / INDEX_NAME).exists():
        return None
    store = FolderStore(folder)
    found = {manifest.version: manifest for manifest in releases(store)}
    for version in store.announced():
        found[version] = read_manifest(store, version)
    return [(store, version, manifest) for version, manifest in found.items()]
