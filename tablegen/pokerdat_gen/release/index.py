"""The list of a store's releases, for readers that cannot list the store."""

import json
from typing import NamedTuple

from pokerdat_gen.errors import ReleaseError

from .manifest import decode_json
from .versions import is_version


class Index(NamedTuple):
    """Both lists rise. They are apart, so that a reader that knows no yanks passes them over."""

    versions: list[str]
    yanked: list[str]

    @property
    def latest(self) -> str | None:
        return self.versions[-1] if self.versions else None

    @property
    def everything(self) -> list[str]:
        return self.versions + self.yanked

    def encode(self) -> bytes:
        return json.dumps({"latest": self.latest, **self._asdict()}, indent=2).encode() + b"\n"

    @classmethod
    def decode(cls, data: bytes, origin: str) -> "Index":
        try:
            found = decode_json(data)
            if isinstance(found, dict):
                match found.get("versions"), found.get("yanked", []):
                    case list(versions), list(yanked) if all(map(is_version, versions + yanked)):
                        return cls(versions, yanked)
            raise ValueError("it is no list of releases")
        except ValueError as error:
            raise ReleaseError(f"{origin}: {error}. Check the address.") from None
