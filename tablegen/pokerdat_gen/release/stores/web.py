"""Releases on a static web server. They can only be read."""

import base64
import http.client
import urllib.error
import urllib.request
from functools import partial
from typing import Any
from urllib.parse import SplitResult, quote, unquote, urlsplit

import pokerdat
from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.release.versions import INDEX_NAME

from .base import CHUNK_BYTES, Chunks, Patience, Store, connection_fault, read_index, status_fault


class WebStore(Store):
    def __init__(self, url: SplitResult, patience: Patience) -> None:
        path = quote(url.path.rstrip("/"), safe="/%:+=,~")
        self.address = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{path}"
        self.patience = patience
        self._url = url
        self._opener = urllib.request.build_opener(_SafeRedirects)

    def stream(self, version: str, name: str) -> Chunks:
        return self._get(f"{self.address}/{version}/{name}")

    def candidates(self) -> list[str]:
        return read_index(self, partial(self._get, f"{self.address}/{INDEX_NAME}"))

    def _get(self, origin: str) -> Chunks:
        url = self._url
        request = urllib.request.Request(f"{origin}?{url.query}" if url.query else origin)
        request.add_header("User-Agent", f"tablegen/{pokerdat.__version__}")
        if url.username is not None:
            pair = f"{unquote(url.username)}:{unquote(url.password or '')}".encode()
            # Not passed on to wherever a redirect leads.
            request.add_unredirected_header(
                "Authorization", f"Basic {base64.b64encode(pair).decode()}"
            )
        try:
            with self._opener.open(request, timeout=self.patience.timeout) as response:
                while chunk := response.read1(CHUNK_BYTES):
                    yield chunk
                # Reading in parts does not notice that the server promised more.
                if response.length:
                    raise http.client.IncompleteRead(b"")
        except urllib.error.HTTPError as error:
            error.close()
            raise status_fault(origin, error.code) from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise connection_fault(origin, error) from None


class _SafeRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, request: urllib.request.Request, *details: Any) -> Any:
        scheme = urlsplit(details[-1]).scheme
        if scheme not in ("https", request.type):
            details[0].close()
            cause = f"{request.host} redirects from {request.type} to {scheme}"
            raise ReleaseError(f"{cause}, which is not followed.")
        return super().redirect_request(request, *details)
