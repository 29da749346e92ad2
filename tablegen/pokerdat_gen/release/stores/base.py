"""What every store offers, and how long one is waited for."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from http import HTTPStatus
from typing import NamedTuple, TypeVar

from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.progress import Progress
from pokerdat_gen.release import RETRIES, TIMEOUT_SECONDS
from pokerdat_gen.release.manifest import MAX_MANIFEST_BYTES, Entry, Manifest, decode_json
from pokerdat_gen.release.versions import INDEX_NAME, is_version

Result = TypeVar("Result")
Chunks = Generator[bytes, None, None]

CHUNK_BYTES = 1 << 16
_SLOWEST_BYTES_A_SECOND = 10_000


class Missing(ReleaseError):
    """The store has no such file."""


class Transient(ReleaseError):
    """A failure that another attempt may not meet."""


class Upload(NamedTuple):
    entry: Entry
    data: bytes


@dataclass(frozen=True)
class Patience:
    timeout: float = TIMEOUT_SECONDS
    retries: int = RETRIES

    def retry(self, attempt: Callable[[], Result]) -> Result:
        failures = 0
        while True:
            try:
                return attempt()
            except Transient as error:
                failures += 1
                if failures > self.retries:
                    tries = "1 try" if failures == 1 else f"{failures} tries"
                    raise ReleaseError(f"{error}. Gave up after {tries}.") from None
            time.sleep(min(2**failures / 8, 10))

    def bounded(self, chunks: Chunks, most: int, origin: str) -> Iterator[bytes]:
        """Stop a source that sends too much, or that keeps a connection alive by dripping."""
        received, started = 0, None
        with closing(chunks):
            for chunk in chunks:
                started = started or time.monotonic()
                received += len(chunk)
                if received > most:
                    raise ReleaseError(f"{origin}: it is longer than the {most:,} bytes expected.")
                if time.monotonic() - started > self.timeout + received / _SLOWEST_BYTES_A_SECOND:
                    raise Transient(f"{origin}: it timed out, at under 10 kB a second")
                yield chunk

    def read(self, start: Callable[[], Chunks], origin: str, most: int | None = None) -> bytes:
        limit = most or MAX_MANIFEST_BYTES
        return self.retry(lambda: b"".join(self.bounded(start(), limit, origin)))


class Store(ABC):
    address: str
    """Safe to print: it holds no credentials."""
    patience = Patience()

    @abstractmethod
    def stream(self, version: str, name: str) -> Chunks:
        """One attempt to read a release's file. May raise Missing or Transient."""

    @abstractmethod
    def candidates(self) -> list[str]:
        """Every name that may be a release. Only a manifest makes it one."""

    def place(self, version: str, name: str) -> str:
        return f"{self.address}/{version}/{name}"

    def read(self, version: str, name: str, most: int | None = None) -> bytes:
        origin = self.place(version, name)
        return self.patience.read(lambda: self.stream(version, name), origin, most)


class WritableStore(Store):
    @abstractmethod
    def commit(self, manifest: Manifest, uploads: list[Upload], progress: Progress) -> bool:
        """Write a release, visibly only once it is whole. Return False if another came first."""

    @abstractmethod
    def announce(self, versions: list[str]) -> None:
        """Tell readers that cannot list the store of its releases, the highest last."""


def read_index(store: Store, start: Callable[[], Chunks]) -> list[str]:
    origin = f"{store.address}/{INDEX_NAME}"
    try:
        match decode_json(store.patience.read(start, origin)):
            case {"versions": [_, *_] as versions} if all(map(is_version, versions)):
                return list(versions)
        raise ValueError("it is no list of releases")
    except ValueError as error:
        raise ReleaseError(f"{origin}: {error}. Check the address.") from None


def status_fault(origin: str, status: int, detail: str = "") -> ReleaseError:
    """The server's own words are left out, since they may repeat a credential."""
    phrase = next((known.phrase for known in HTTPStatus if known == status), "")
    cause = f"{origin}: the server answered {status} {detail or phrase}".rstrip()
    if status in (404, 410):
        return Missing(f"{cause}.")
    if status in (401, 403):
        return ReleaseError(f"{cause}. Check the address, the credentials and their rights.")
    return Transient(cause) if status in (408, 429) or status >= 500 else ReleaseError(f"{cause}.")


def connection_fault(origin: str, error: BaseException) -> ReleaseError:
    """Name the root cause without the library's message, which may hold a signed URL."""
    while inner := error.__cause__ or error.__context__:
        if isinstance(error, TimeoutError):
            break
        error = inner
    if reason := getattr(error, "verify_message", None):
        return ReleaseError(f"{origin}: its TLS certificate is not trusted ({reason}).")
    reason = getattr(error, "strerror", None) or type(error).__name__
    if isinstance(error, TimeoutError):
        reason = "it timed out"
    elif reason in ("IncompleteRead", "ContentLengthError", "RemoteDisconnected"):
        reason = "it was cut off"
    return Transient(f"{origin}: the connection failed ({reason})")
