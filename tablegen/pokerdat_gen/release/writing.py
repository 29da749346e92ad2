"""What publishing, mirroring and yanking share."""

from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.progress import Progress

from .index import Index
from .manifest import Manifest
from .reading import Release, checked_tables, find_release, read_release, releases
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
        return [release.manifest for release in releases(store)]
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
    is_change = find_release(store, version).yanked != yank.reason
    if is_change:
        store.attach(version, YANK_NAME, yank.encode())
    return is_change, announce(store).latest


def announce(store: WritableStore) -> Index:
    """List again after writing, so that a slow writer cannot hide what a quicker one did."""
    announced = None
    while (index := _index_of(store)) != announced:
        store.announce(index)
        announced = index
    return index


def _index_of(store: Store) -> Index:
    rising = list(releases(store))[::-1]
    return Index(
        versions=[release.version for release in rising if not release.yanked],
        yanked=[release.version for release in rising if release.yanked],
    )
