"""Turn a folder of built tables into a release."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pokerdat
from pokerdat import Table, tablefile
from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.progress import Progress, quiet
from pokerdat_gen.verify import LEVELS, Report

from .contents import TableContents
from .manifest import SIGNATURE_NAME, Entry, Manifest, with_lf
from .reading import Release
from .stores.base import Upload, WritableStore
from .writing import (
    attach,
    existing_manifests,
    existing_release,
    read_back,
    require_own_files,
    table_contents,
    update_index,
    withdraw_if_conflicting,
)

if TYPE_CHECKING:
    from .keys import Signer


class Published(NamedTuple):
    outcome: str
    """One of: published, signed, unchanged, would publish, would sign."""
    release: Release
    unchecked: list[str]


def publish_uploads(
    uploads: list[Upload],
    reports: Mapping[str, Report],
    provenance: dict[str, Any],
    store: WritableStore,
    version: str,
    *,
    signer: Signer | None = None,
    dry_run: bool = False,
    progress: Progress = quiet,
) -> Published:
    unchecked = [f"{name} {line}" for name, report in reports.items() for line in report.unchecked]
    entries = tuple(upload.entry for upload in uploads)
    ours = Manifest(version, _generator(reports), entries, provenance)
    draft = Release(store, version, ours.encode())

    outcome = "unchanged"
    store.require_own_index()
    if existing_release(store, version) is None:
        require_own_files(store, version)
        _require_one_content(store, ours)
        if dry_run:
            return Published("would publish", draft, unchecked)
        if _write(store, ours, uploads, signer, progress):
            outcome = "published"

    present = read_back(store, ours, progress)
    if outcome == "unchanged":
        # An earlier run may have been killed between its commit and its check.
        table_contents(store).require_no_conflict(ours)
    if signer and not signer.has_signed(present.data, present.signature):
        _check_claims(present, ours, signer)
        if outcome == "unchanged":
            outcome = "would sign" if dry_run else "signed"
        if not dry_run:
            present.signature = _signature(signer, present.manifest, present.data)
            attach(store, version, SIGNATURE_NAME, present.signature)
    if present.yanked:
        warnings.warn(f"release {version} stays yanked: {present.yanked}", stacklevel=1)
    if not dry_run:
        update_index(store)
    return Published(outcome, present, unchecked)


def table_files(folder: Path) -> list[Path]:
    paths = sorted(path for path in folder.glob("*.dat") if not path.name.startswith("."))
    if not paths:
        raise ReleaseError(
            f"{folder}: it is not a folder of .dat files. Run `tablegen build` first."
        )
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


def _generator(reports: Mapping[str, Report]) -> dict[str, Any]:
    """For the whole release it claims only what holds for the least checked table."""
    levels = {name: report.level for name, report in reports.items()}
    options = {"verification": min(levels.values(), key=LEVELS.index), "verified": levels}
    return {"name": "tablegen", "version": pokerdat.__version__, "options": options}


def _require_one_content(store: WritableStore, ours: Manifest) -> None:
    # A rival for the same version is told so by the store.
    others = (other for other in existing_manifests(store) if other.version != ours.version)
    advice = "Raise the table's version, and build again."
    TableContents(store.address, others).require_no_conflict(ours, advice)


def _write(
    store: WritableStore,
    ours: Manifest,
    uploads: list[Upload],
    signer: Signer | None,
    progress: Progress,
) -> bool:
    entries = []
    for done, upload in enumerate(uploads):
        progress(f"writing {upload.entry.name}", done / len(uploads))
        entries.append(store.add_table(ours.version, upload))
    manifest = replace(ours, tables=tuple(entries))
    data = manifest.encode()
    # Uploads take long, and another release may have come meanwhile.
    _require_one_content(store, manifest)
    signature = _signature(signer, manifest, data) if signer else None
    is_committed = store.commit(manifest, data, signature)
    if is_committed:
        withdraw_if_conflicting(store, manifest, table_contents(store))
    return is_committed


def _signature(signer: Signer, manifest: Manifest, data: bytes) -> bytes:
    return signer.sign(with_lf(data), f"release {manifest.version} digest {manifest.digest}")


def _check_claims(present: Release, ours: Manifest, signer: Signer) -> None:
    """The tables are known to be ours, but the rest is the word of whoever wrote the manifest."""
    theirs = present.manifest
    if (theirs.generator, theirs.provenance) == (ours.generator, ours.provenance):
        return
    if signer.is_named_in(present.signature):
        cause = "it was changed after this key signed it"
        way_out = f"Restore it or, if you have read it and it is true, delete its {SIGNATURE_NAME}"
        raise ReleaseError(f"{present.origin}: {cause}. {way_out}.")
    cause = f"{present.origin} has the same tables, but another provenance"
    warnings.warn(f"{cause}. The signature covers it as it stands, so read it", stacklevel=1)
