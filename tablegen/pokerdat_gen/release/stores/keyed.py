"""Publishing to a store of named files that can create one only if it is absent."""

import json
from abc import abstractmethod
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pokerdat import TableError, tablefile
from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.progress import Progress
from pokerdat_gen.release.manifest import MANIFEST_NAME, SUMS_NAME, Entry, Manifest
from pokerdat_gen.release.versions import INDEX_NAME
from pokerdat_gen.verify import check_sections

from .base import Chunks, Upload, WritableStore, read_index


class KeyedStore(WritableStore):
    @abstractmethod
    def get(self, key: str) -> Chunks: ...

    @abstractmethod
    def create(self, key: str, data: bytes) -> bool:
        """Write atomically, unless the key exists. Return whether it was written."""

    @abstractmethod
    def put(self, key: str, data: bytes) -> None: ...

    @abstractmethod
    def delete(self, key: str) -> None: ...

    def stream(self, version: str, name: str) -> Chunks:
        return self.get(f"{version}/{name}")

    def commit(self, manifest: Manifest, uploads: list[Upload], progress: Progress) -> bool:
        """Whoever creates SHA256SUMS owns the version, so no loser can alter the winner's files."""
        version, entries = manifest.version, []
        for done, upload in enumerate(uploads):
            progress(f"writing {upload.entry.name}", done / len(uploads))
            entries.append(self._add_table(version, upload))
        manifest = replace(manifest, tables=tuple(entries))

        if not self._create(version, SUMS_NAME, manifest.sums()):
            claimed = self.read(version, SUMS_NAME)
            if claimed != manifest.sums():
                for entry in entries:
                    if entry.file.encode() not in claimed:
                        with suppress(TableError):
                            self.delete(f"{version}/{entry.file}")
                raise ReleaseError(
                    f"Another publisher has taken version {version} at {self.address}, with other "
                    f"content. Use a new version or, if that publish was abandoned before its "
                    f"{MANIFEST_NAME}, delete {self.place(version, '')}."
                )
        return self._create(version, MANIFEST_NAME, manifest.encode())

    def announced(self) -> list[str]:
        return read_index(self, partial(self.get, INDEX_NAME))

    def announce(self, versions: list[str]) -> None:
        with suppress(ReleaseError):
            if self.announced() == versions:
                return
        index = json.dumps({"latest": versions[-1], "versions": versions}, indent=2) + "\n"
        self.patience.retry(partial(self.put, INDEX_NAME, index.encode()))

    def _create(self, version: str, name: str, data: bytes) -> bool:
        return self.patience.retry(partial(self.create, f"{version}/{name}", data))

    def _add_table(self, version: str, upload: Upload) -> Entry:
        """Keep an intact file that an earlier attempt left, though another zstd packed it."""
        entry = upload.entry
        if self._create(version, entry.file, upload.data):
            return entry
        present = self.read(version, entry.file, tablefile.MAX_FILE_BYTES)
        with suppress(TableError):
            table = tablefile.read(present, entry.file)
            check_sections(table)
            if table.info.digest == entry.digest:
                return Entry.of(table, present)
        self.patience.retry(partial(self.put, f"{version}/{entry.file}", upload.data))
        return entry
