"""Releases in S3-compatible storage, through s3fs and its usual settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import SplitResult

import s3fs
from botocore import exceptions

from pokerdat_gen.errors import ReleaseError

from .base import Chunks, Missing, Patience, Transient, connection_fault, status_fault
from .keyed import KeyedStore

_RANGE_BYTES = 4 << 20


class _Exists(ReleaseError):
    pass


class S3Store(KeyedStore):
    def __init__(self, url: SplitResult, patience: Patience) -> None:
        self._root = url.netloc + url.path.rstrip("/")
        self.address = f"s3://{self._root}"
        self.patience = patience
        # Retries are made in one place only, or their numbers would multiply.
        settings = {
            "connect_timeout": patience.timeout,
            "read_timeout": patience.timeout,
            "retries": {"total_max_attempts": 1},
        }
        self._files = s3fs.S3FileSystem(
            config_kwargs=settings, use_listings_cache=False, skip_instance_cache=True
        )
        self._files.retries = 1

    def get(self, key: str) -> Chunks:
        with self._at(key) as path:
            size = self._files.size(path)
            for start in range(0, size, _RANGE_BYTES):
                yield self._files.cat_file(path, start=start, end=min(start + _RANGE_BYTES, size))

    def create(self, key: str, data: bytes) -> bool:
        try:
            with self._at(key) as path:
                # For a store that ignores the condition, this at least keeps what is there.
                if self._files.exists(path):
                    return False
                self._files.pipe_file(path, data, mode="create")
        except _Exists:
            return False
        return True

    def put(self, key: str, data: bytes) -> None:
        with self._at(key) as path:
            self._files.pipe_file(path, data)

    def delete(self, key: str) -> None:
        with self._at(key) as path:
            self._files.rm_file(path)

    def candidates(self) -> list[str]:
        def list_folders() -> list[str]:
            with self._at("") as path:
                found = self._files.ls(path, detail=True)
            return [item["name"].split("/")[-1] for item in found if item["type"] == "directory"]

        return self.patience.retry(list_folders)

    @contextmanager
    def _at(self, key: str) -> Iterator[str]:
        origin = f"{self.address}/{key}"
        try:
            yield f"{self._root}/{key}"
        # s3fs lets through the errors of botocore, aiohttp and asyncio, which share no base.
        except Exception as error:
            raise _explain(origin, error) from None


def _explain(origin: str, error: Exception) -> ReleaseError:
    answer = error.__cause__ or error
    if isinstance(answer, exceptions.ClientError):
        status = answer.response["ResponseMetadata"]["HTTPStatusCode"]
        code = str(answer.response["Error"].get("Code"))
        if status == 412:
            return _Exists(f"{origin}: it exists.")
        if code in ("ConditionalRequestConflict", "RequestTimeout"):
            return Transient(f"{origin}: the server answered {status} {code}")
        return status_fault(origin, status, code if code.isalpha() else "")
    if isinstance(error, FileNotFoundError):
        return Missing(f"{origin}: it is missing.")
    if isinstance(error, (exceptions.NoCredentialsError, exceptions.PartialCredentialsError)):
        return ReleaseError(f"{origin}: no credentials were found. Set them as for the AWS CLI.")
    is_network = isinstance(error, (exceptions.ConnectionError, exceptions.HTTPClientError))
    is_network = is_network or isinstance(error, exceptions.IncompleteReadError)
    if isinstance(error, (exceptions.BotoCoreError, ValueError)) and not is_network:
        return ReleaseError(f"{origin}: {type(error).__name__}. Check it and the AWS settings.")
    return connection_fault(origin, error)
