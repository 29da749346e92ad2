"""Find releases in a store, and compare their files with their manifests."""

import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property

from pokerdat import Table, TableError, tablefile
from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.progress import Progress, quiet
from pokerdat_gen.verify import check_sections

from .index import InvalidIndex
from .manifest import MANIFEST_NAME, SIGNATURE_NAME, SUMS_NAME, Entry, Manifest, is_sums
from .stores.base import Denied, Missing, Store, TooLong, Transient, Unreachable
from .versions import LATEST, check_version, is_stable, is_version, version_order
from .yanks import YANK_NAME, Yank

OnFailure = Callable[[str, TableError], None]
"""Is given the version of a release that cannot be used, and the reason."""


class NoLatest(ReleaseError):
    """A store has releases, but each is yanked or a pre-release."""


class Damaged(ReleaseError):
    """A manifest is there, and is not that of its release."""


class ForeignManifest(Missing):
    """Another program has a manifest.json in a folder that is not a release."""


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
    data = None
    try:
        data = store.read(version, MANIFEST_NAME)
        release = Release(store, version, data)
        release.require_own_name()
    except ReleaseError as error:
        if data is None and not isinstance(error, TooLong):
            raise
        if has_release_files(store, version) or _is_indexed(store, version):
            raise Damaged(str(error)) from None
        raise ForeignManifest(str(error)) from None
    return release


def has_release_files(store: Store, folder: str) -> bool:
    """Whether tablegen wrote its SHA256SUMS or its manifest, even if one of them is damaged."""
    with suppress(TooLong):
        if is_sums(store.read_optional(folder, SUMS_NAME) or b""):
            return True
    with suppress(TooLong):
        return b'"file_sha256"' in (store.read_optional(folder, MANIFEST_NAME) or b"")
    return False


def _is_indexed(store: Store, version: str) -> bool:
    try:
        return version in store.announced().everything
    except InvalidIndex:
        return False


def read_yank(store: Store, version: str) -> Yank | None:
    record = store.read_optional(version, YANK_NAME)
    records = [None if record is None else Yank.decode(record), store.indexed_yank(version)]
    if newest := max(filter(None, records), key=lambda yank: yank.serial, default=None):
        return newest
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


def releases(
    store: Store, stable: bool = False, on_failure: OnFailure | None = None
) -> Iterator[Release]:
    """The finished releases, yanked ones too, the highest first.

    With `on_failure`, one that cannot be read is reported and skipped. A store that cannot be
    reached, or that refuses the credentials, still raises.
    """
    for version in candidates(store, stable):
        try:
            yield read_release(store, version)
        except Missing:
            continue
        except ReleaseError as error:
            if on_failure is None or isinstance(error, (Denied, Unreachable)):
                raise
            on_failure(version, error)


def readable_releases(store: Store) -> Iterator[Release]:
    """As `releases`, for work that one damaged release must not hold up."""

    def skip_if_damaged(version: str, error: TableError) -> None:
        if not isinstance(error, Damaged):
            raise error
        warnings.warn(f"{error} It is passed over", stacklevel=1)

    return releases(store, on_failure=skip_if_damaged)


def find_release(store: Store, version: str, pre: bool | None = None) -> Release:
    """By default a pre-release is found by name only. `pre` allows or forbids one either way."""
    try:
        if version == LATEST:
            return _latest(store, bool(pre))
        check_version(version)
        if pre is False and not is_stable(version):
            raise ReleaseError(f"{version} is a pre-release. Leave out --stable to take it.")
        return read_release(store, version)
    except Missing as error:
        way_out = "Check the address, and list its versions with `tablegen releases`"
        raise ReleaseError(f"There is no release {version}. {error} {way_out}.") from None


def _latest(store: Store, pre: bool) -> Release:
    """Stable releases are tried first, and a pre-release after them only to name it."""
    versions, has_yanked = candidates(store), False
    for version in sorted(versions, key=lambda version: not (pre or is_stable(version))):
        is_eligible = pre or is_stable(version)
        try:
            release = read_release(store, version)
        except Missing:
            continue
        except Damaged:
            if is_eligible and not is_yanked(store, version):
                raise
            has_yanked |= is_eligible
            continue
        if release.yanked:
            has_yanked = True
        elif is_eligible:
            return release
        else:
            raise NoLatest(
                f"{store.address} has no stable release{' that is not yanked' * has_yanked}. For "
                f"the pre-release, give --version {version} or, to `fetch` and `mirror`, --pre."
            )
    if has_yanked:
        raise NoLatest(f"{store.address} has no release that is not yanked.")
    raise ReleaseError(f"{store.address} has no release.")


def download(
    store: Store, version: str, entry: Entry, progress: Progress = quiet
) -> tuple[Table, bytes]:
    """One of a release's tables, checked in full."""
    origin = store.place(version, entry.file)

    def attempt() -> bytes:
        buffer = io.BytesIO()
        chunks = store.stream(version, entry.file)
        for chunk in store.limit_stream(chunks, entry.file_bytes, origin):
            buffer.write(chunk)
            progress(f"reading {entry.name}", buffer.tell() / entry.file_bytes)
        if buffer.tell() < entry.file_bytes:
            raise Transient(f"{origin}: it is cut off at {buffer.tell():,} of {entry.file_bytes:,}")
        return buffer.getvalue()

    data = store.retry(attempt)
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
    if store.read(folder, SUMS_NAME).split() != release.manifest.sums().split():
        origin = store.place(folder, SUMS_NAME)
        raise ReleaseError(f"{origin}: it disagrees with the manifest. Restore the release.")
    for entry in release.manifest.tables:
        yield download(store, folder, entry, progress)[0], entry.file_bytes
