"""Which releases an address stands for, when it is to be verified."""

import os
from pathlib import Path

from pokerdat_gen.errors import ReleaseError

from .contents import require_one_content
from .manifest import MANIFEST_NAME, SUMS_NAME
from .reading import Release, find_release, read_release, readable_releases, releases
from .stores.base import Denied, Missing, Store
from .stores.folder import FolderStore
from .versions import INDEX_NAME, LATEST


def releases_to_check(store: Store, version: str | None, default: str | None) -> list[Release]:
    """The one of that version, or else of the default, or else all. Loose tables are in none.

    Raises if one gives a table's version another content than any other in the store does.
    """
    if isinstance(store, FolderStore):
        if alone := _release_at(store.root):
            if version not in (None, LATEST, alone.version):
                raise ReleaseError(
                    f"{store.address}: it is release {alone.version}, not {version}."
                )
            has_siblings = (store.root.resolve().parent / INDEX_NAME).exists()
            _require_one_content([alone], _listed(alone.store) if has_siblings else [])
            return [alone]
        if not _is_store(store.root):
            return []
    if wanted := version or default:
        chosen = [find_release(store, wanted)]
        _require_one_content(chosen, _listed(store))
        return chosen
    everything = _every_release(store)
    _require_one_content(everything, everything)
    return everything


def _require_one_content(chosen: list[Release], others: list[Release]) -> None:
    manifests = [other.manifest for other in others]
    advice = "Delete the wrong release, and then publish that table under a higher version."
    for release in chosen:
        require_one_content(release.store.address, release.manifest, manifests, advice)


def _release_at(folder: Path) -> Release | None:
    # What is left of a release without its manifest must not pass for a plain folder.
    if not any((folder / name).exists() for name in (MANIFEST_NAME, SUMS_NAME)):
        return None
    folder = Path(os.path.abspath(folder))
    store = FolderStore(folder.parent)
    return Release(store, folder.name, store.read(folder.name, MANIFEST_NAME))


def _is_store(folder: Path) -> bool:
    if (folder / INDEX_NAME).exists():
        return True
    return not any(folder.glob("*.dat")) and any(folder.glob(f"*/{MANIFEST_NAME}"))


def _listed(store: Store) -> list[Release]:
    """Another's damage is no fault of the one that is being verified."""
    try:
        return readable_releases(store)
    # A server may offer a release by name, and have no index.
    except (Missing, Denied):
        return []


def _every_release(store: Store) -> list[Release]:
    """As `releases`, but one that the index lists must be there."""
    found = {release.version: release for release in releases(store)}
    for version in store.announced().everything:
        if version not in found:
            found[version] = read_release(store, version)
    if not found:
        raise ReleaseError(f"{store.address} has no release.")
    return list(found.values())
