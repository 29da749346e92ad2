"""Copy releases from one store to another, byte for byte, so that their signatures still hold."""

import warnings
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pokerdat import TableError
from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.progress import Progress, quiet

from .contents import TableContents
from .manifest import SIGNATURE_NAME, is_signature, with_lf
from .reading import NoLatest, Release, candidates, download, find_release, read_release
from .stores.base import Denied, Missing, Store, Unreachable, Unsupported, Upload, WritableStore
from .trust import Trust
from .versions import LATEST, version_order
from .writing import (
    attach,
    existing_manifests,
    existing_release,
    read_back,
    require_own_files,
    require_same_content,
    table_contents,
    update_index,
    withdraw_if_conflicting,
)
from .yanks import YANK_NAME


class Mirrored(NamedTuple):
    version: str
    outcome: str
    """One of: copied, updated, unchanged, refused."""
    detail: str = ""


def versions_to_copy(
    source: Store, dest: Store, named: Sequence[str], pre: bool | None
) -> list[str]:
    """Rising, so that of two releases that cannot share a store, the earlier is taken."""
    if not named:
        return sorted(candidates(source, stable=pre is False), key=version_order)
    # What was copied as the latest before may have been yanked since.
    versions = {old.version for old in existing_manifests(dest)} if LATEST in named else set()
    for name in named:
        try:
            versions.add(find_release(source, name, pre).version)
        except NoLatest as error:
            if not versions:
                raise
            warnings.warn(str(error), stacklevel=1)
    return sorted(versions, key=version_order)


def mirror(
    source: Store,
    dest: WritableStore,
    versions: Iterable[str],
    trust: Trust,
    progress: Progress = quiet,
) -> list[Mirrored]:
    """A release that is refused does not hold up the others."""
    dest.require_own_index()
    contents = table_contents(dest)
    results = []
    for version in versions:
        try:
            if release := _source_release(source, version):
                results.append(_mirror_one(release, dest, trust, contents, progress))
        except TableError as error:
            results.append(_refusal(version, error))
    if not results:
        raise ReleaseError(f"{source.address} has no release to copy.")
    if all(result.outcome == "refused" for result in results):
        return results
    # Reading the store once for all the copies keeps the work linear.
    contents = table_contents(dest)
    results = [_check_after_commit(result, dest, contents) for result in results]
    update_index(dest)
    return results


def _source_release(source: Store, version: str) -> Release | None:
    try:
        return read_release(source, version)
    except Missing:
        return None


def _refusal(version: str, error: TableError) -> Mirrored:
    """A failure of a whole store is raised, since every other release would meet it too."""
    if isinstance(error, (Denied, Unreachable, Unsupported)):
        raise error
    return Mirrored(version, "refused", str(error))


def _check_after_commit(result: Mirrored, dest: WritableStore, contents: TableContents) -> Mirrored:
    if result.outcome == "refused":
        return result
    try:
        manifest = read_release(dest, result.version).manifest
        if result.outcome == "copied":
            withdraw_if_conflicting(dest, manifest, contents)
        else:
            contents.require_no_conflict(manifest)
    except TableError as error:
        return _refusal(result.version, error)
    return result


def _mirror_one(
    release: Release, dest: WritableStore, trust: Trust, contents: TableContents, progress: Progress
) -> Mirrored:
    trust.check(release)
    if release.signature is not None and not is_signature(release.signature):
        raise ReleaseError(f"{release.origin}: its signature is malformed. Sign it again.")
    present = existing_release(dest, release.version)
    if present is None:
        contents.require_no_conflict(release.manifest, "It is not copied.")
        is_committed = _copy(release, dest, progress)
        contents.add(release.manifest)
        return Mirrored(release.version, "copied" if is_committed else "unchanged")
    require_same_content(dest, present.manifest, release.manifest)
    changes = []
    # First, since a refusal must come before anything is changed.
    if release.signature and _takes_signature(present, release, trust):
        attach(dest, release.version, SIGNATURE_NAME, release.signature)
        changes.append("signature replaced" if present.signature else "signed")
    if release.yank and release.yank.overrules(present.yank):
        attach(dest, release.version, YANK_NAME, release.yank.encode())
        changes.append("yanked" if release.yanked else "no longer yanked")
    return Mirrored(release.version, "updated" if changes else "unchanged", ", ".join(changes))


def _takes_signature(present: Release, source: Release, trust: Trust) -> bool:
    """Only a signature that a trusted key has vouched for may replace another."""
    if with_lf(present.signature or b"") == with_lf(source.signature or b""):
        return False
    if with_lf(present.data) != with_lf(source.data):
        trust.check(present)
        cause = (
            "was published separately, so the source's signature does not fit it, and is not copied"
        )
    elif present.signature and not trust.has_keys:
        cause = "keeps its own signature. To take the source's, give that one's public key as --key"
    else:
        return True
    warnings.warn(f"{present.origin} {cause}", stacklevel=1)
    return False


def _copy(release: Release, dest: WritableStore, progress: Progress) -> bool:
    """Return False if another writer committed the same release first."""
    manifest, version = release.manifest, release.version
    require_own_files(dest, version)
    for entry in manifest.tables:
        _, data = download(release.store, release.folder, entry, progress)
        if dest.add_table(version, Upload(entry, data)) != entry:
            cause = f"{dest.place(version, '')} holds part of another publish"
            raise ReleaseError(f"{cause}. If that was abandoned, delete it.")
    # Before the manifest, so that no kill can leave a yanked release as the latest.
    if release.yank:
        dest.attach(version, YANK_NAME, release.yank.encode())
    is_committed = dest.commit(manifest, release.data, release.signature)
    read_back(dest, manifest, progress)
    return is_committed
