"""Turn a folder of built tables into a release."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import pokerdat
from pokerdat import Table, tablefile
from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.progress import Progress, quiet
from pokerdat_gen.verify import LEVELS, Report

from .manifest import Entry, Manifest
from .reading import checked_tables, read_manifest, releases
from .stores.base import Missing, Store, Upload, WritableStore


class Published(NamedTuple):
    outcome: str
    """One of: published, unchanged, would publish."""
    manifest: Manifest
    unchecked: list[str]


def publish_uploads(
    uploads: list[Upload],
    reports: Mapping[str, Report],
    store: WritableStore,
    version: str,
    dry_run: bool = False,
    progress: Progress = quiet,
) -> Published:
    """The manifest claims for the whole release only what holds for its least checked table."""
    unchecked = [f"{name} {line}" for name, report in reports.items() for line in report.unchecked]
    levels = {name: report.level for name, report in reports.items()}
    options = {"verification": min(levels.values(), key=LEVELS.index), "verified": levels}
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


def verified_uploads(
    paths: Iterable[Path], verify: Callable[[Table, int], Report]
) -> tuple[list[Upload], dict[str, Report]]:
    """`verify` takes a table and its file's size. Both results are in the order of the names."""
    uploads: dict[str, Upload] = {}
    reports: dict[str, Report] = {}
    for path in paths:
        tablefile.read(path)  # Refuses a pipe or a huge foreign file without reading it.
        # The very bytes that are verified are sent, even if a build replaces the file meanwhile.
        data = path.read_bytes()
        table = tablefile.read(data, str(path))
        name = table.info.name
        if name in uploads:
            raise ReleaseError(f"{path}: another file in its folder also holds {name}. Keep one.")
        reports[name] = verify(table, len(data))
        uploads[name] = Upload(Entry.of(table, data), data)
    return [uploads[name] for name in sorted(uploads)], dict(sorted(reports.items()))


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
