"""Releases in an OCI registry: an artifact for each, tagged with its version, a layer a file."""

import hashlib
import re
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult

import oras.container

from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.progress import Progress
from pokerdat_gen.release.manifest import MANIFEST_NAME, SUMS_NAME, Manifest, decode_json
from pokerdat_gen.release.versions import LATEST

from .base import CHUNK_BYTES, Chunks, Missing, Patience, Upload, WritableStore
from .registry_client import RegistryClient

_RELEASE_TYPE = "application/vnd.pokerdat.release.v1+json"
_TABLE_TYPE = "application/vnd.pokerdat.table.v1"
_ARTIFACT_TYPE = "application/vnd.oci.image.manifest.v1+json"
# A registry answers 404 for a tag whose type is not accepted, and the tag would then seem free.
_ACCEPTED = (
    _ARTIFACT_TYPE,
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.docker.distribution.manifest.v2+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
)
_TITLE = "org.opencontainers.image.title"


class OciStore(WritableStore):
    def __init__(self, url: SplitResult, patience: Patience) -> None:
        self._repository = url.path.strip("/")
        self.address = f"{url.scheme}://{url.netloc}/{self._repository}"
        self.patience = patience
        if not re.fullmatch(r"[a-z0-9]+([._/-]+[a-z0-9]+)*", self._repository):
            raise ReleaseError(f"{self.address}: give a repository in lower case, with no tag.")
        is_local = url.scheme == "oci" and url.hostname in ("localhost", "127.0.0.1", "::1")
        is_plain_http = is_local or url.scheme == "oci+http"
        self._client = RegistryClient(url.netloc, self.address, is_plain_http, patience.timeout)

    def place(self, version: str, name: str) -> str:
        return f"{self.address}:{version}/{name}"

    def stream(self, version: str, name: str) -> Chunks:
        for layer in self._artifact(version)["layers"]:
            match layer:
                case {"annotations": dict(notes), "digest": str(digest)} if notes.get(
                    _TITLE
                ) == name and re.fullmatch("sha256:[0-9a-f]{64}", digest):
                    yield from self._get(self._reference(version).get_blob_url(digest))
                    return
        raise Missing(f"{self.place(version, name)}: it is missing.")

    def candidates(self) -> list[str]:
        def list_tags() -> list[str]:
            with self._client.explained():
                return list(self._client.get_tags(self._reference(LATEST)))

        return self.patience.retry(list_tags)

    def commit(self, manifest: Manifest, uploads: list[Upload], progress: Progress) -> bool:
        files = [(upload.entry.file, _TABLE_TYPE, upload.data) for upload in uploads]
        files.append((SUMS_NAME, "text/plain", manifest.sums()))
        files.append((MANIFEST_NAME, "application/json", manifest.encode()))
        layers = []
        for done, (name, media_type, data) in enumerate(files):
            progress(f"writing {name}", done / len(files))
            layers.append(self._add_blob(media_type, data) | {"annotations": {_TITLE: name}})
        # It holds no time, so the same files give the same artifact.
        artifact = {
            "schemaVersion": 2,
            "mediaType": _ARTIFACT_TYPE,
            "config": self._add_blob(_RELEASE_TYPE, b"{}"),
            "layers": layers,
        }
        # A registry cannot set a tag only if it is free, so look as late as possible.
        with suppress(Missing):
            self.patience.retry(partial(self._artifact, manifest.version))
            return False
        self._tag(manifest.version, artifact)
        return True

    def announce(self, versions: list[str]) -> None:
        highest = self.patience.retry(partial(self._artifact, versions[-1]))
        with suppress(Missing):
            present = self.patience.retry(partial(self._artifact, LATEST))
            if present == highest or not present["layers"]:
                return
        self._tag(LATEST, highest)

    def _reference(self, tag: str) -> Any:
        return oras.container.Container(f"{self._repository}:{tag}", self._client.hostname)

    def _artifact(self, tag: str) -> dict[str, Any]:
        """What the tag names. Anything but a release comes back without layers."""
        origin = f"{self.address}:{tag}"
        chunks = self._get(self._reference(tag).manifest_url(), Accept=", ".join(_ACCEPTED))
        try:
            found = decode_json(b"".join(self.patience.bounded(chunks, 4 << 20, origin)))
        except ValueError as error:
            raise ReleaseError(f"{origin}: {error}. Check the address.") from None
        match found:
            case {"config": {"mediaType": kind}, "layers": list()} if kind == _RELEASE_TYPE:
                return dict(found)
        return {"layers": []}

    def _get(self, location: str, **headers: str) -> Chunks:
        client = self._client
        url = f"{client.prefix}://{location}"
        with client.do_request(url, headers=headers, stream=True) as response, client.explained():
            yield from response.iter_content(CHUNK_BYTES)

    def _add_blob(self, media_type: str, data: bytes) -> dict[str, Any]:
        digest = f"sha256:{hashlib.sha256(data).hexdigest()}"
        blob = {"mediaType": media_type, "digest": digest, "size": len(data)}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "blob")
            path.write_bytes(data)
            reference = self._reference(LATEST)
            self.patience.retry(partial(self._client.upload_blob, str(path), reference, blob))
        return blob

    def _tag(self, tag: str, artifact: dict[str, Any]) -> None:
        self.patience.retry(partial(self._client.upload_manifest, artifact, self._reference(tag)))
