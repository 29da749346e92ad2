"""One attempt to GET a file, with the standard library alone."""

import base64
import http.client
import urllib.error
import urllib.request
import zlib
from collections.abc import Iterator
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

import pokerdat
from pokerdat_gen.errors import ReleaseError

from .base import CHUNK_BYTES, Chunks, Transient
from .faults import connection_fault, status_fault

_USUAL_PORTS = {"http": 80, "https": 443}
_GZIP_WINDOW = 16 + zlib.MAX_WBITS


class WebClient:
    def __init__(self, url: SplitResult, timeout: float) -> None:
        """The password and the query of `url` go with each request."""
        self._url, self._timeout = url, timeout
        self._opener = urllib.request.build_opener(_SafeRedirects)

    def get(self, origin: str) -> Chunks:
        try:
            with self._opener.open(self._request(origin), timeout=self._timeout) as response:
                encoding = response.headers.get("Content-Encoding", "").strip().lower()
                if encoding in ("gzip", "x-gzip"):
                    yield from _unzipped(_body(response), origin)
                elif encoding in ("br", "compress", "deflate", "zstd"):
                    cause = f"the server sends it with Content-Encoding {encoding}"
                    raise ReleaseError(f"{origin}: {cause}. Serve it uncompressed, or with gzip.")
                else:
                    yield from _body(response)
        except urllib.error.HTTPError as error:
            error.close()
            raise status_fault(origin, error.code, error.headers.get("Retry-After")) from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise connection_fault(origin, error) from None

    def _request(self, origin: str) -> urllib.request.Request:
        url = self._url
        request = urllib.request.Request(f"{origin}?{url.query}" if url.query else origin)
        request.add_header("User-Agent", f"tablegen/{pokerdat.__version__}")
        if url.username is not None:
            pair = f"{unquote(url.username)}:{unquote(url.password or '')}".encode()
            authorization = f"Basic {base64.b64encode(pair).decode()}"
            request.add_unredirected_header("Authorization", authorization)
        return request


def _body(response: http.client.HTTPResponse) -> Iterator[bytes]:
    while chunk := response.read1(CHUNK_BYTES):
        yield chunk
    # Reading in parts does not notice that the server promised more.
    if response.length:
        raise http.client.IncompleteRead(b"")


def _unzipped(chunks: Iterator[bytes], origin: str) -> Iterator[bytes]:
    """A chunk at a time, so that the reader's limits stop a bomb before it is unpacked."""
    member = zlib.decompressobj(_GZIP_WINDOW)
    try:
        for packed in chunks:
            while packed:
                if member.eof:
                    member = zlib.decompressobj(_GZIP_WINDOW)
                yield member.decompress(packed, CHUNK_BYTES)
                packed = member.unused_data if member.eof else member.unconsumed_tail
    except zlib.error:
        raise ReleaseError(f"{origin}: the server calls it gzip, but it is not.") from None
    if not member.eof:
        raise Transient(f"{origin}: its gzip is cut off")


class _SafeRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, request: urllib.request.Request, *details: Any) -> Any:
        response, target = details[0], urlsplit(details[-1])
        if target.scheme not in ("https", request.type):
            response.close()
            cause = f"{request.host} redirects from {request.type} to {target.scheme}"
            raise ReleaseError(f"{cause}, which is not followed.")
        moved = super().redirect_request(request, *details)
        authorization = request.get_header("Authorization")
        if moved and authorization and _is_same_server(urlsplit(request.full_url), target):
            moved.add_unredirected_header("Authorization", authorization)
        return moved


def _is_same_server(start: SplitResult, target: SplitResult) -> bool:
    """Another port may be another's. The step from 80 up to 443 is the one exception."""
    ports = tuple(url.port or _USUAL_PORTS[url.scheme] for url in (start, target))
    return start.hostname == target.hostname and (ports[0] == ports[1] or ports == (80, 443))
