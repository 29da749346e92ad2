"""Find releases in a store, and hold their files against their manifests."""

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property

from pokerdat import Table, tablefile
from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.progress import Progress, quiet
from pokerdat_gen.verify import check_sections

from .manifest import MANIFEST_NAME, SIGNATURE_NAME, SUMS_NAME, Entry, Manifest
from .stores.base import Missing, Store, Transient
from .versions import LATEST, check_version, is_stable, is_version, version_order
from .yanks import YANK_NAME, Yank


class AllYanked(ReleaseError):
    """A store has releases, but none that can be the latest."""


class Damaged(ReleaseError):
    """A manifest is there, and is not that of its release."""


@dataclass
class Release:
    """A manifest as a store has it. What lies beside it is read when first asked for."""

    store: Store
    folder: str
    """Its version, unless it is a copy that stands alone."""
    data: bytes
    """The manifest's very bytes, which a signature covers."""

    def __post_init__(self) -> None:
        self.origin = self.store.place(self.folder, MANIFEST_NAME)
        self.manifest = Manifest.decode(self.data, self.origin)
        self.version = self.manifest.version

    @cached_property
    def signature(self) -> bytes | None:
        return self.store.read_optional(self.folder, SIGNATURE_NAME)

    @cached_property
    def yank(self) -> Yank | None:
        return read_yank(self.store, self.folder)

    @property
    def yanked(self) -> str | None:
        """The reason, if it is."""
        return self.yank.reason if self.yank else None

    def require_own_name(self) -> None:
        if not self.store.may_hold(self.folder, self.version):
            cause = f"it is the manifest of version {self.version}, served as {self.folder}"
            raise ReleaseError(f"{self.origin}: {cause}. Do not use it.")

    def require_fitting_name(self) -> None:
        """A copy that stands alone may be called "downloads", but not after another version."""
        is_other_version = re.match(r"v?\d", self.folder) and self.folder != f"v{self.version}"
        if is_other_version or self.folder in self.store.announced().everything:
            self.require_own_name()


def read_release(store: Store, version: str) -> Release:
    data = store.read(version, MANIFEST_NAME)
    try:
        release = Release(store, version, data)
        release.require_own_name()
    except ReleaseError as error:
        raise Damaged(str(error)) from None
    return release


def read_yank(store: Store, version: str) -> Yank | None:
    record = store.read_optional(version, YANK_NAME)
    if record is not None:
        return Yank.decode(record)
    if store.hides_absence and version in store.announced().yanked:
        return Yank(f"the index says so, and its {YANK_NAME} cannot be read")
    return None


def is_yanked(store: Store, version: str) -> bool:
    yank = read_yank(store, version)
    return bool(yank and yank.reason)


def candidates(store: Store, stable: bool = False) -> list[str]:
    """The versions that may be releases, the highest first."""
    versions = set(filter(is_version, store.candidates()))
    if stable:
        versions = set(filter(is_stable, versions))
    return sorted(versions, key=version_order, reverse=True)


def releases(store: Store, stable: bool = False) -> Iterator[Release]:
    """The finished releases, yanked ones too, the highest first."""
    for version in candidates(store, stable):
        try:
            yield read_release(store, version)
        except Missing:
            continue


def readable_releases(store: Store) -> list[Release]:
    """As `releases`, for work that one damaged release must not hold up."""
    found = []
    for version in candidates(store):
        try:
            found.append(read_release(store, version))
        except Missing:
            continue
        except Damaged as damage:
            warnings.warn(f"{damage} It is passed over", stacklevel=1)
    return found


def find_release(store: Store, version: str, stable: bool = False) -> Release:
    try:
        if version == LATEST:
            return _latest(store, stable)
        check_version(version)
        if stable and not is_stable(version):
            raise ReleaseError(f"{version} is a pre-release. Leave out --stable to take it.")
        return read_release(store, version)
    except Missing as error:
        way_out = "Check the address, and list its versions with `tablegen releases`"
        raise ReleaseError(f"There is no release {version}. {error} {way_out}.") from None


def _latest(store: Store, stable: bool) -> Release:
    kind = "stable release" if stable else "release"
    has_yanked = False
    for version in candidates(store, stable):
        try:
            release = read_release(store, version)
            if not release.yanked:
                return release
        except Missing:
            continue
        except Damaged:
            if not is_yanked(store, version):
                raise
        has_yanked = True
    if has_yanked:
        raise AllYanked(f"{store.address} has no {kind} that is not yanked.")
    raise ReleaseError(f"{store.address} has no {kind}.")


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


def checked_tables(release: Release, progress: Progress = quiet) -> Iterator[tuple[Table, int]]:
    """Read the whole release, as its users would. Each table comes with its file's size."""
    store, folder = release.store, release.folder
    if store.read(folder, SUMS_NAME) != release.manifest.sums():
        origin = store.place(folder, SUMS_NAME)
        raise ReleaseError(f"{origin}: it disagrees with the manifest. Restore the release.")
    for entry in release.manifest.tables:
        yield download(store, folder, entry, progress)[0], entry.file_bytes
