"""Releases on a static web server, or among GitHub's. They can only be read."""

import re
from contextlib import suppress
from functools import partial
from urllib.parse import SplitResult, quote

from pokerdat_gen.release.index import Index
from pokerdat_gen.release.manifest import MANIFEST_NAME, Manifest
from pokerdat_gen.release.versions import INDEX_NAME

from .base import Chunks, Missing, Patience, Store
from .web_client import WebClient


class WebStore(Store):
    def __init__(self, url: SplitResult, patience: Patience) -> None:
        path = quote(url.path.rstrip("/"), safe="/%:+=,~")
        self.address = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{path}"
        self.patience = patience
        self._client = WebClient(url, patience.timeout)

    def stream(self, version: str, name: str) -> Chunks:
        return self._client.get(self.place(version, name))

    def candidates(self) -> list[str]:
        return self.index().everything

    def index(self) -> Index:
        return self._index_in(self.address)

    def read_optional(self, version: str, name: str) -> bytes | None:
        data = super().read_optional(version, name)
        # Some servers answer with their front page for whatever they lack.
        if data and re.match(rb"\s*<(!doctype|!--|html|\?xml)", data, re.IGNORECASE):
            self.hides_absence = True
            return None
        return data

    def _index_in(self, folder: str) -> Index:
        origin = f"{folder}/{INDEX_NAME}"
        return Index.decode(self._read_at(origin), origin)

    def _read_at(self, origin: str) -> bytes:
        return self.patience.read(partial(self._client.get, origin), origin)


class GitHubStore(WebStore):
    """A release's files are the assets of the tag VERSION or vVERSION."""

    def __init__(self, url: SplitResult, patience: Patience) -> None:
        super().__init__(url, patience)
        self._tags: dict[str, str] = {}

    def place(self, version: str, name: str) -> str:
        return super().place(self._tags.get(version, version), name)

    def stream(self, version: str, name: str) -> Chunks:
        try:
            yield from super().stream(version, name)
        except Missing as absence:
            if name != MANIFEST_NAME or not version[0].isdigit():
                raise
            try:
                yield from super().stream(f"v{version}", name)
            except Missing:
                raise absence from None
            self._tags[version] = f"v{version}"

    def candidates(self) -> list[str]:
        # Any server may have such a path, and then has its index in the usual place.
        with suppress(Missing):
            return super().candidates()
        assets = f"{self.address.removesuffix('/download')}/latest/download"
        origin = f"{assets}/{MANIFEST_NAME}"
        latest = Manifest.decode(self._read_at(origin), origin).version
        try:
            return [latest, *self._index_in(assets).everything]
        except Missing:
            self.unlisted = f"only its latest release is listed, as that has no {INDEX_NAME}"
            return [latest]

    def may_hold(self, folder: str, version: str) -> bool:
        return folder in (version, f"v{version}")


def open_at(url: SplitResult, patience: Patience) -> Store:
    is_github = url.path.rstrip("/").endswith("/releases/download")
    return GitHubStore(url, patience) if is_github else WebStore(url, patience)
