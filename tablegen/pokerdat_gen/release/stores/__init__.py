"""The places where releases are kept."""

import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from pokerdat_gen.errors import ReleaseError

from .base import Patience, Store
from .folder import FolderStore
from .web import WebStore


def open_store(address: str, patience: Patience | None = None) -> Store:
    patience = patience or Patience()
    if not address:
        raise ReleaseError("The address is empty. Give a folder or a URL.")
    found = re.match(r"([A-Za-z][A-Za-z0-9+.-]*)://", address)
    if not found:
        return FolderStore(Path(address).expanduser())
    scheme = found[1].lower()
    try:
        url = urlsplit(address)
        _ = url.port
        # An @ past the host is the end of a password that holds a / ? or #.
        if scheme != "file" and (not url.hostname or "@" in url.path + url.query + url.fragment):
            raise ValueError
    except ValueError:
        # Neither the address nor the parser's message is shown: both may hold a password.
        cause = f"The {scheme}:// address is malformed"
        raise ReleaseError(f"{cause}. Check its host and port, and escape @ / ? #.") from None

    if scheme == "file" and url.netloc in ("", "localhost"):
        return FolderStore(Path(url2pathname(url.path)))
    if scheme in ("http", "https"):
        return WebStore(url, patience)
    if scheme not in ("s3", "oci", "oci+http", "oci+https"):
        raise ReleaseError(f"Cannot use this {scheme}:// address. Give a folder, s3, oci or https.")
    if "@" in url.netloc or url.query or url.fragment:
        raise ReleaseError(f"An {scheme}:// address takes no credentials and no options.")
    extra = "s3" if scheme == "s3" else "oci"
    try:
        if extra == "s3":
            from .s3 import S3Store

            return S3Store(url, patience)
        from .oci import OciStore

        return OciStore(url, patience)
    except ImportError as error:
        cause = f"{scheme}:// needs the extra '{extra}' ({error})"
        raise ReleaseError(f"{cause}. In pokerdat's clone: pip install '.[{extra}]'") from None
