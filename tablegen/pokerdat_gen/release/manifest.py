"""What a release holds."""

import hashlib
import json
import re
import reprlib
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from pokerdat import Table, tablefile
from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.files.names import name_with_digest

from .versions import is_version

MANIFEST_NAME = "manifest.json"
SIGNATURE_NAME = f"{MANIFEST_NAME}.minisig"
SUMS_NAME = "SHA256SUMS"
MANIFEST_VERSION = 1
MAX_MANIFEST_BYTES = 1 << 20


@dataclass(frozen=True)
class Entry:
    """One table of a release."""

    name: str
    kind: str
    table_version: int
    format_version: int
    digest: str
    file: str
    file_sha256: str
    file_bytes: int
    raw_bytes: int
    facts: dict[str, list[int]]
    """From the table's description: its layouts, hand sizes and state counts."""

    @classmethod
    def of(cls, table: Table, data: bytes) -> "Entry":
        info, description = table.info, table.description
        return cls(
            name=info.name,
            kind=description.kind,
            table_version=info.table_version,
            format_version=info.format_version,
            digest=info.digest,
            file=name_with_digest(info.name, info.digest),
            file_sha256=hashlib.sha256(data).hexdigest(),
            file_bytes=len(data),
            raw_bytes=description.raw_bytes,
            facts={key: list(values) for key, values in description.facts.items()},
        )


@dataclass(frozen=True)
class Manifest:
    version: str
    generator: dict[str, Any]
    tables: tuple[Entry, ...]
    provenance: dict[str, Any] = field(default_factory=dict)
    """What the publisher says of how the tables were made. Older releases have none."""

    @property
    def digests(self) -> dict[str, str]:
        return {entry.name: entry.digest for entry in self.tables}

    @property
    def digest(self) -> str:
        """The identity of the whole content, however it was packed."""
        lines = sorted(f"{entry.name} {entry.digest}\n" for entry in self.tables)
        return hashlib.sha256("".join(lines).encode()).hexdigest()

    def sums(self) -> bytes:
        return "".join(f"{entry.file_sha256}  {entry.file}\n" for entry in self.tables).encode()

    def as_dict(self) -> dict[str, Any]:
        return {"manifest_version": MANIFEST_VERSION, "digest": self.digest, **asdict(self)}

    def encode(self) -> bytes:
        data = json.dumps(self.as_dict(), indent=2).encode() + b"\n"
        if len(data) > MAX_MANIFEST_BYTES:
            cause = f"The manifest would have {len(data):,} bytes, over {MAX_MANIFEST_BYTES:,}"
            raise ReleaseError(f"{cause}. Publish fewer tables in one release.")
        return data

    @classmethod
    def decode(cls, data: bytes, origin: str) -> "Manifest":
        """Trust nothing: a manifest that passes names only files beside itself."""
        try:
            found = decode_json(data)
            if _field(found, "manifest_version", int) != MANIFEST_VERSION:
                number = found["manifest_version"]
                raise ReleaseError(f"{origin}: it has manifest version {number}. Upgrade pokerdat.")
            tables = tuple(map(_entry, _field(found, "tables", list)))
            version, generator = _field(found, "version", str), _field(found, "generator", dict)
            provenance = _field(found, "provenance", dict) if "provenance" in found else {}
            manifest = cls(version, generator, tables, provenance)
            if not is_version(manifest.version):
                raise ValueError(f"{reprlib.repr(manifest.version)} is not a version")
            if not 0 < len(tables) == len({entry.name for entry in tables}):
                raise ValueError("it lists no table, or one twice")
            if _field(found, "digest", str) != manifest.digest:
                raise ValueError("its digest is not that of its tables")
        except ValueError as error:
            cause = f"{origin}: it is not a valid manifest ({error})"
            raise ReleaseError(f"{cause}. Check the address, or restore the release.") from None
        return manifest


def with_lf(text: bytes) -> bytes:
    """A release's text files are written with LF, and git may check them out with CRLF."""
    return text.replace(b"\r\n", b"\n")


def is_signature(data: bytes) -> bool:
    """Whether it has minisign's form, which can be told without the extra `sign`."""
    form = rb"untrusted comment: .*\n\S{100}\ntrusted comment: .*\n\S{88}\s*"
    return re.fullmatch(form, with_lf(data)) is not None


def is_sums(data: bytes) -> bool:
    """Whether it lists nothing but tables, under their names in a release."""
    return re.fullmatch(rb"([0-9a-f]{64}  \S+-[0-9a-f]{64}\.dat(\s+|\Z))+", data) is not None


def decode_json(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise ValueError(f"it is not JSON, and begins {data[:20]!r}") from None


def _entry(found: object) -> Entry:
    types = {one.name: getattr(one.type, "__origin__", one.type) for one in fields(Entry)}
    entry = Entry(**{key: _field(found, key, kind) for key, kind in types.items()})
    digests = entry.digest, entry.file_sha256
    if not tablefile.is_name(entry.name) or not all(map(tablefile.is_digest, digests)):
        raise ValueError(f"the name or a digest of {reprlib.repr(entry.name)} is malformed")
    if entry.file != name_with_digest(entry.name, entry.digest):
        raise ValueError(f"{reprlib.repr(entry.file)} is not the file name of {entry.name}")
    if entry.file_bytes <= 0:
        raise ValueError(f"{entry.name} has no size")
    return entry


def _field(found: object, key: str, kind: object) -> Any:
    if not isinstance(found, dict) or type(found.get(key)) is not kind:
        raise ValueError(f"{key} is missing or of the wrong type")
    return found[key]
