"""Copy releases from one store to another, byte for byte, so that their signatures still hold."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pokerdat import TableError
from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.progress import Progress, quiet

from .contents import require_one_content
from .manifest import SIGNATURE_NAME
from .reading import AllYanked, Release, candidates, download, find_release
from .stores.base import Denied, Store, Unreachable, Upload, WritableStore
from .trust import Trust
from .versions import LATEST, version_order
from .writing import announce, present_manifests, present_release, read_back, require_same_content
from .yanks import YANK_NAME

_SIGNATURE = re.compile(rb"untrusted comment: .*\n\S{100}\r?\ntrusted comment: .*\n\S{88}\s*\Z")


class Mirrored(NamedTuple):
    version: str
    outcome: str
    """One of: copied, updated, unchanged, refused."""
    detail: str = ""


def versions_to_copy(source: Store, dest: Store, named: Sequence[str], stable: bool) -> list[str]:
    """Rising, so that of two releases that cannot share a store, the earlier is taken."""
    if not named:
        return sorted(candidates(source, stable), key=version_order)
    # What was copied as the latest before may have been yanked since.
    versions = {old.version for old in present_manifests(dest)} if LATEST in named else set()
    for name in named:
        try:
            versions.add(find_release(source, name, stable).version)
        except AllYanked as error:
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
) -> Iterator[Mirrored]:
    """A release that is refused does not hold up the others."""
    outcomes = set()
    for version in versions:
        try:
            release = present_release(source, version)
            if release is None:
                continue
            mirrored = _mirror_one(release, dest, trust, progress)
        except (Denied, Unreachable):
            raise
        except TableError as error:
            mirrored = Mirrored(version, "refused", str(error))
        outcomes.add(mirrored.outcome)
        yield mirrored
    if not outcomes:
        raise ReleaseError(f"{source.address} has no release to copy.")
    if outcomes != {"refused"}:
        announce(dest)


def _mirror_one(
    release: Release, dest: WritableStore, trust: Trust, progress: Progress
) -> Mirrored:
    trust.check(release)
    if release.signature is not None and not _SIGNATURE.match(release.signature):
        raise ReleaseError(f"{release.origin}: its signature is malformed. Sign it again.")
    present = present_release(dest, release.version)
    if present is None:
        _copy(release, dest, progress)
        return Mirrored(release.version, "copied")
    require_same_content(dest, present.manifest, release.manifest)
    changes = []
    # First, since a refusal must come before anything is changed.
    if release.signature and release.signature != present.signature:
        if present.data == release.data:
            dest.attach(release.version, SIGNATURE_NAME, release.signature)
            changes.append("signed")
        else:
            trust.check(present)
            cause = f"{present.origin} was published apart, so the source's signature does not fit"
            warnings.warn(f"{cause} it, and is not copied", stacklevel=1)
    if release.yank and release.yank.overrules(present.yank):
        dest.attach(release.version, YANK_NAME, release.yank.encode())
        changes.append("yanked" if release.yanked else "no longer yanked")
    return Mirrored(release.version, "updated" if changes else "unchanged", ", ".join(changes))


def _copy(release: Release, dest: WritableStore, progress: Progress) -> None:
    manifest, version = release.manifest, release.version
    require_one_content(dest.address, manifest, present_manifests(dest), "It is not copied.")
    for entry in manifest.tables:
        _, data = download(release.store, release.folder, entry, progress)
        if dest.add_table(version, Upload(entry, data)) != entry:
            cause = f"{dest.place(version, '')} holds part of another publish"
            raise ReleaseError(f"{cause}. If that was abandoned, delete it.")
    # Before the manifest, so that no kill can leave a yanked release as the latest.
    if release.yank:
        dest.attach(version, YANK_NAME, release.yank.encode())
    dest.commit(manifest, release.data, release.signature)
    read_back(dest, manifest, progress)
