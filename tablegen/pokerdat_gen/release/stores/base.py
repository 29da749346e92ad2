"""What every store offers, and how long one is waited for."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple, TypeVar
from urllib.parse import SplitResult

from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.release import RETRIES, TIMEOUT_SECONDS
from pokerdat_gen.release.index import Index
from pokerdat_gen.release.manifest import MAX_MANIFEST_BYTES, Entry, Manifest
from pokerdat_gen.release.yanks import Yank

Result = TypeVar("Result")
Chunks = Generator[bytes, None, None]

CHUNK_BYTES = 1 << 16
MAX_WAIT_SECONDS = 120
_SLOWEST_BYTES_A_SECOND = 10_000


class Missing(ReleaseError):
    """The store has no such file."""


class Denied(ReleaseError):
    """The credentials, if there are any, do not allow it."""

    may_be_absence = True
    """To those who may not list it, a bucket answers 403 for what it does not have."""


class Rejected(ReleaseError):
    """The server will not do it, for a reason of its own."""


class TooLong(ReleaseError):
    """A file is over the size that is read of it."""


class Transient(ReleaseError):
    """A failure that another attempt may not meet."""

    wait = 0.0
    """The seconds for which the server asked to be left alone."""


class Unreachable(ReleaseError):
    """Every attempt failed."""


class Unsupported(ReleaseError):
    """The service lacks something that a safe write needs."""


class ForeignFile(ReleaseError):
    """A write would replace a file that tablegen does not recognise as its own."""

    @classmethod
    def at(cls, place: object) -> "ForeignFile":
        return cls(
            f"{place}: it is another program's, or badly damaged, so it is not "
            "replaced. Move it away, or choose another destination."
        )


class Upload(NamedTuple):
    entry: Entry
    data: bytes


@dataclass(frozen=True)
class StoreOptions:
    timeout: float = TIMEOUT_SECONDS
    retries: int = RETRIES
    use_oras_variables: bool = True
    """Whether ORAS_USER and ORAS_PASS are meant for this store's host."""
    allow_unconditional_writes: bool = False
    """Whether to write to an S3 service that cannot create a file only if it is absent."""


def registry_scheme(url: SplitResult) -> str:
    """The protocol of an oci, oci+http or oci+https address."""
    is_local = url.scheme == "oci" and url.hostname in ("localhost", "127.0.0.1", "::1")
    return "http" if is_local or url.scheme == "oci+http" else "https"


class Store(ABC):
    address: str
    """Safe to print: it holds no credentials."""
    options = StoreOptions()
    unlisted = ""
    """Why `candidates` may have missed some releases, if it may."""
    hides_absence = False
    """Whether `read_optional` has had to guess that a file is absent."""

    @abstractmethod
    def stream(self, version: str, name: str) -> Chunks:
        """One attempt to read a release's file. May raise Missing or Transient."""

    @abstractmethod
    def candidates(self) -> list[str]:
        """Every name that may be a release. Only a manifest makes it one."""

    def index(self) -> Index:
        raise Missing(f"{self.address}: it has no index.")

    def announced(self) -> Index:
        """What the index lists; nothing if there is none."""
        try:
            return self.index()
        except (Missing, Denied):
            return Index([], [], {})

    def indexed_yank(self, version: str) -> Yank | None:
        """A record from the index, in a store where the release's own may be out of date."""
        return None

    def may_hold(self, folder: str, version: str) -> bool:
        """Whether the release of this version may be served under that name."""
        return folder == version

    def place(self, version: str, name: str) -> str:
        return f"{self.address}/{version}/{name}"

    def read(self, version: str, name: str, most: int | None = None) -> bytes:
        origin = self.place(version, name)
        return self.read_stream(lambda: self.stream(version, name), origin, most)

    def read_optional(self, version: str, name: str) -> bytes | None:
        """A file beside a manifest that has just been read, or None if it is absent."""
        try:
            return self.read(version, name)
        except Missing:
            return None
        except Denied as denial:
            if not denial.may_be_absence:
                raise
            self.hides_absence = True
            return None

    def retry(self, attempt: Callable[[], Result]) -> Result:
        failures = 0
        while True:
            try:
                return attempt()
            except Transient as error:
                failures += 1
                if failures > self.options.retries:
                    tries = "1 try" if failures == 1 else f"{failures} tries"
                    raise Unreachable(f"{error}. Gave up after {tries}.") from None
                if error.wait > MAX_WAIT_SECONDS:
                    cause = f"{error}, and asks for a wait of {error.wait:,.0f} s"
                    raise Unreachable(f"{cause}. Try again then.") from None
                time.sleep(max(error.wait, min(2**failures / 8, 10)))

    def limit_stream(self, chunks: Chunks, most: int, origin: str) -> Iterator[bytes]:
        """Stop a source that sends too much, or that keeps a connection alive by dripping."""
        received, started = 0, None
        with closing(chunks):
            for chunk in chunks:
                started = started or time.monotonic()
                received += len(chunk)
                if received > most:
                    raise TooLong(f"{origin}: it is longer than the {most:,} bytes expected.")
                allowed = self.options.timeout + received / _SLOWEST_BYTES_A_SECOND
                if time.monotonic() - started > allowed:
                    raise Transient(f"{origin}: it timed out, at under 10 kB a second")
                yield chunk

    def read_stream(
        self, start: Callable[[], Chunks], origin: str, most: int | None = None
    ) -> bytes:
        limit = most or MAX_MANIFEST_BYTES
        return self.retry(lambda: b"".join(self.limit_stream(start(), limit, origin)))


class WritableStore(Store):
    def require_own_index(self) -> None:
        """Raise if `write_index` would replace a file that is not ours."""

    @abstractmethod
    def add_table(self, version: str, upload: Upload) -> Entry:
        """Write a file that no reader sees yet. Return the entry of the one that is then there."""

    @abstractmethod
    def commit(self, manifest: Manifest, data: bytes, signature: bytes | None) -> bool:
        """Make the added tables a release, in one step. Return False if another came first."""

    @abstractmethod
    def withdraw(self, manifest: Manifest) -> None:
        """Undo a commit, and free its version."""

    @abstractmethod
    def attach(self, version: str, name: str, data: bytes) -> None:
        """Set or replace a release's signature or its yank, which are all that may change."""

    @abstractmethod
    def write_index(self, index: Index) -> None:
        """Tell readers that cannot list the store of its releases."""
