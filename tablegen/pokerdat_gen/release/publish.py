"""Turn a folder of built tables into a release."""

import io
from pathlib import Path
from typing import NamedTuple

import pokerdat
from pokerdat.container import read_table
from pokerdat.sources import read_file
from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.files.lock import Lock
from pokerdat_gen.progress import Progress, quiet
from pokerdat_gen.verify.report import check_table

from .manifest import Entry, Manifest
from .reading import checked_tables, read_manifest, releases
from .stores.base import Missing, Store, Upload, WritableStore
from .versions import check_version


class Published(NamedTuple):
    outcome: str
    """One of: published, unchanged, would publish."""
    manifest: Manifest
    unchecked: list[str]


def publish(
    built: Path,
    store: Store,
    version: str,
    lock: Lock,
    *,
    dry_run: bool = False,
    exhaustive: bool = False,
    progress: Progress = quiet,
) -> Published:
    check_version(version)
    if not isinstance(store, WritableStore):
        raise ReleaseError(f"{store.address} can only be read. Publish to the folder it serves.")
    uploads, unchecked = _verified_uploads(built, lock, exhaustive, progress)
    options = {"verification": "exhaustive" if exhaustive else "sample"}
    generator = {"name": "tablegen", "version": pokerdat.__version__, "options": options}
    ours = Manifest(version, generator, tuple(upload.entry for upload in uploads))

    is_written = False
    if _present(store, version) is None:
        if dry_run:
            return Published("would publish", ours, unchecked)
        is_written = store.commit(ours, uploads, progress)

    # Read back even our own release: where a store lets the last writer win, this tells the loser.
    present = _present(store, version)
    if present is None:
        raise ReleaseError(f"{store.address}: {version} is taken by something that is no release.")
    _require_same_content(store, present, ours)
    for _ in checked_tables(store, version, present, progress):
        pass
    if not dry_run:
        _announce(store)
    return Published("published" if is_written else "unchanged", present, unchecked)


def table_files(folder: Path) -> list[Path]:
    paths = sorted(path for path in folder.glob("*.dat") if not path.name.startswith("."))
    if not paths:
        raise ReleaseError(f"{folder}: it is no folder of .dat files. Run `tablegen build` first.")
    return paths


def _verified_uploads(
    built: Path, lock: Lock, exhaustive: bool, progress: Progress
) -> tuple[list[Upload], list[str]]:
    uploads: dict[str, Upload] = {}
    unchecked = []
    for path in table_files(built):
        read_file(path)  # Refuses a pipe or a huge foreign file without reading it.
        # The very bytes that are verified are sent, even if a build replaces the file meanwhile.
        data = path.read_bytes()
        table = read_table(io.BytesIO(data), str(path))
        name = table.info.name
        if name in uploads:
            raise ReleaseError(f"{path}: another file in its folder also holds {name}. Keep one.")
        report = check_table(table, lock, exhaustive=exhaustive, progress=progress)
        unchecked += [f"{name} {line}" for line in report.unchecked]
        uploads[name] = Upload(Entry.of(table, data), data)
    return [uploads[name] for name in sorted(uploads)], unchecked


def _present(store: Store, version: str) -> Manifest | None:
    try:
        return read_manifest(store, version)
    except Missing:
        return None


def _require_same_content(store: Store, present: Manifest, ours: Manifest) -> None:
    old, new = ({entry.name: entry.digest for entry in m.tables} for m in (present, ours))
    if changed := [name for name in old | new if old.get(name) != new.get(name)]:
        raise ReleaseError(
            f"Version {ours.version} already exists at {store.address} with other content (it "
            f"differs in {', '.join(changed)}). A release never changes, so use a new version."
        )


def _announce(store: WritableStore) -> None:
    """List again after writing, so that a slow publisher cannot hide a quicker one's release."""
    announced = None
    while (versions := [manifest.version for manifest in releases(store)][::-1]) != announced:
        store.announce(versions)
        announced = versions
