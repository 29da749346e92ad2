"""The two loops over a file's bytes, in C where there is C."""

from __future__ import annotations

import os
import sys

try:
    from . import _native
except ImportError:
    _native = None  # type: ignore[assignment]

Bytes = bytes | bytearray | memoryview

# Importing hashlib takes about as long as plain C takes to hash this much.
_WORTH_OPENSSL_BYTES = 4 << 20


def sha256(head: Bytes, body: Bytes) -> bytes:
    """Of a head of under 64 bytes, and then a body."""
    if _native:
        # A forced kernel stands for a processor that has its instructions and no others.
        kernel = os.environ.get("POKERDAT_KERNEL") or None
        is_openssl_cheap = "hashlib" in sys.modules or len(body) > _WORTH_OPENSSL_BYTES
        if (_native.HAS_SHA and not kernel) or not is_openssl_cheap:
            return _native.sha256(head, body, kernel)
    import hashlib

    checksum = hashlib.sha256(head)
    checksum.update(body)
    return checksum.digest()


def join_planes(planes: bytes, item_bytes: int) -> bytearray:
    """From byte 0 of every item, then byte 1 of every item and so on, to the items."""
    if _native:
        return _native.join_planes(planes, item_bytes)
    joined = bytearray(len(planes))
    count = len(planes) // item_bytes
    for plane in range(item_bytes):
        joined[plane::item_bytes] = planes[plane * count : (plane + 1) * count]
    return joined
