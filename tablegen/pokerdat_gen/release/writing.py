"""What publishing, mirroring and yanking share."""

from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.progress import Progress

from .index import Index
from .manifest import MANIFEST_NAME, Manifest
from .reading import (
    Release,
    candidates,
    checked_tables,
    is_yanked,
    read_release,
    read_yank,
    readable_releases,
)
from .stores.base import Missing, Store, WritableStore
from .versions import check_version
from .yanks import YANK_NAME, Yank


def writable(store: Store) -> WritableStore:
    if not isinstance(store, WritableStore):
        raise ReleaseError(f"{store.address} can only be read. Write to the folder that it serves.")
    return store


def present_release(store: Store, version: str) -> Release | None:
    try:
        return read_release(store, version)
    except Missing:
        return None


def present_manifests(store: Store) -> list[Manifest]:
    """Of a store that may not exist yet."""
    try:
        return [release.manifest for release in readable_releases(store)]
    except Missing:
        return []


def read_back(store: Store, ours: Manifest, progress: Progress) -> Release:
    """Even after our own write: where a store lets the last writer win, this tells the loser."""
    present = present_release(store, ours.version)
    if present is None:
        cause = f"{ours.version} is taken by something that is no release"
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
    """Return whether that changed anything, and which release is then the latest."""
    check_version(version)
    # Its manifest need not be intact: damage is a good reason for a yank.
    if not _is_finished(store, version):
        raise ReleaseError(f"There is no release {version} at {store.address}.")
    before = read_yank(store, version) or Yank(None)
    is_change = before.reason != yank.reason
    if is_change:
        store.attach(version, YANK_NAME, yank._replace(serial=before.serial + 1).encode())
    return is_change, announce(store).latest


def announce(store: WritableStore) -> Index:
    """List again after writing, so that a slow writer cannot hide what a quicker one did."""
    announced = None
    while (index := _index_of(store)) != announced:
        store.announce(index)
        announced = index
    return index


def _index_of(store: Store) -> Index:
    index = Index([], [])
    for version in reversed(candidates(store)):
        if _is_finished(store, version):
            (index.yanked if is_yanked(store, version) else index.versions).append(version)
    return index


def _is_finished(store: Store, version: str) -> bool:
    return store.read_optional(version, MANIFEST_NAME) is not None
