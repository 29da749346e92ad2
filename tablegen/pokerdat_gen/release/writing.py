"""What publishing, mirroring and yanking share."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from pokerdat import TableError
from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.progress import Progress

from .contents import Conflict, TableContents
from .index import Index
from .manifest import MANIFEST_NAME, SIGNATURE_NAME, SUMS_NAME, Manifest, is_signature, is_sums
from .reading import (
    Damaged,
    ForeignManifest,
    Release,
    candidates,
    checked_tables,
    has_release_files,
    read_release,
    read_yank,
    readable_releases,
)
from .stores.base import ForeignFile, Missing, Store, WritableStore
from .versions import check_version
from .yanks import YANK_NAME, Yank, is_yank_record

_IS_OURS: dict[str, Callable[[bytes], object]] = {
    SUMS_NAME: is_sums,
    SIGNATURE_NAME: is_signature,
    YANK_NAME: is_yank_record,
}
# In seconds.
_WAITS_FOR_RIVAL = (0.25, 0.5, 1.0)


def writable(store: Store) -> WritableStore:
    if not isinstance(store, WritableStore):
        raise ReleaseError(f"{store.address} can only be read. Write to the folder that it serves.")
    return store


def existing_release(store: Store, version: str) -> Release | None:
    """None if the version is free to be written."""
    try:
        return read_release(store, version)
    except ForeignManifest:
        raise ForeignFile.at(store.place(version, MANIFEST_NAME)) from None
    except Missing:
        return None


def existing_manifests(store: Store) -> Iterator[Manifest]:
    """Of a store that may not exist yet."""
    with suppress(Missing):
        yield from (release.manifest for release in readable_releases(store))


def table_contents(store: Store) -> TableContents:
    return TableContents(store.address, existing_manifests(store))


def require_own_files(store: Store, version: str, *names: str) -> None:
    """Raise unless each file, by default each that a new release relies on, is absent or ours."""
    for name in names or _IS_OURS:
        data = store.read_optional(version, name)
        if data is not None and not _IS_OURS[name](data):
            raise ForeignFile.at(store.place(version, name))


def attach(store: WritableStore, version: str, name: str, data: bytes) -> None:
    require_own_files(store, version, name)
    store.attach(version, name, data)


def withdraw_if_conflicting(store: WritableStore, ours: Manifest, contents: TableContents) -> None:
    """Check a release that has just been committed, against `contents` read after the commit.

    Of two racing writers, at least the later sees the other, so both cannot pass. If each sees the
    other, the one with the lesser version string gives its rival a moment to withdraw.
    """
    conflict = contents.conflict(ours)
    for seconds in _WAITS_FOR_RIVAL:
        if conflict and ours.version < conflict.rival:
            time.sleep(seconds)
            conflict = table_contents(store).conflict(ours)
    if conflict:
        raise _withdraw(store, ours, conflict)


def _withdraw(store: WritableStore, ours: Manifest, conflict: Conflict) -> ReleaseError:
    # Where the last writer wins, the version may hold another publisher's release by now.
    if present := existing_release(store, ours.version):
        require_same_content(store, present.manifest, ours)
    cause = f"{conflict.description} They were written at the same time"
    try:
        store.withdraw(ours)
    except TableError as refusal:
        set_yank(store, ours.version, Yank(f"a table conflicts with release {conflict.rival}"))
        outcome = f"{ours.version} cannot be removed, so it is yanked. Delete it by hand"
        return ReleaseError(f"{cause}, and {outcome}. {refusal}")
    update_index(store)
    return ReleaseError(f"{cause}, so {ours.version} is withdrawn. Raise the table's version.")


def read_back(store: Store, ours: Manifest, progress: Progress) -> Release:
    """Even after our own write: where a store lets the last writer win, this tells the loser."""
    present = existing_release(store, ours.version)
    if present is None:
        cause = f"{ours.version} is taken by something that is not a release"
        raise ReleaseError(f"{store.address}: {cause}.")
    require_same_content(store, present.manifest, ours)
    for _ in checked_tables(present, progress):
        pass
    return present


def require_same_content(store: Store, present: Manifest, ours: Manifest) -> None:
    old, new = present.digests, ours.digests
    if changed := [name for name in old | new if old.get(name) != new.get(name)]:
        raise ReleaseError(
            f"Version {ours.version} already exists at {store.address} with other content (it "
            f"differs in {', '.join(changed)}). A release never changes, so use a new version."
        )


def set_yank(store: WritableStore, version: str, yank: Yank) -> tuple[bool, str | None]:
    """Return whether that changed anything, and which release is then the latest stable one."""
    check_version(version)
    # Its manifest need not be intact: damage is a good reason for a yank.
    if not _is_finished(store, version):
        raise ReleaseError(f"There is no release {version} at {store.address}.")
    store.require_own_index()
    before = read_yank(store, version) or Yank(None)
    is_change = before.reason != yank.reason
    if is_change:
        attach(store, version, YANK_NAME, yank._replace(serial=before.serial + 1).encode())
    return is_change, update_index(store).latest


def update_index(store: WritableStore) -> Index:
    """List again after writing, so that a slow writer cannot hide what a quicker one did."""
    written = None
    while (index := _index_of(store)) != written:
        store.write_index(index)
        written = index
    return index


def _index_of(store: Store) -> Index:
    index = Index([], [], {})
    for version in reversed(candidates(store)):
        if _is_finished(store, version):
            if yank := read_yank(store, version):
                index.yank_records[version] = yank
            (index.yanked if yank and yank.reason else index.versions).append(version)
    return index


def _is_finished(store: Store, version: str) -> bool:
    """A damaged release counts, but not a folder in which another program has a manifest.json."""
    try:
        return existing_release(store, version) is not None
    except (Damaged, ForeignFile):
        return has_release_files(store, version)
