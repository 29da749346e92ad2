"""The list of a store's releases, for readers that cannot list the store."""

import json
from typing import NamedTuple

from pokerdat_gen.errors import ReleaseError

from .manifest import decode_json
from .versions import is_stable, is_version
from .yanks import Yank

MAX_INDEX_BYTES = 16 << 20


class InvalidIndex(ReleaseError):
    """The file is damaged, or is another program's."""


class Index(NamedTuple):
    """Both lists ascend. They are separate, so that a reader that knows no yanks skips them."""

    versions: list[str]
    yanked: list[str]
    yank_records: dict[str, Yank]
    """A copy of each release's record, for a host on which a release's files cannot change."""

    @property
    def latest(self) -> str | None:
        return next(filter(is_stable, reversed(self.versions)), None)

    @property
    def everything(self) -> list[str]:
        return self.versions + self.yanked

    def encode(self) -> bytes:
        fields = {"latest": self.latest, **self._asdict()}
        fields["yank_records"] = {name: yank.as_dict() for name, yank in self.yank_records.items()}
        return json.dumps(fields, indent=2).encode() + b"\n"

    @classmethod
    def decode(cls, data: bytes, origin: str) -> "Index":
        try:
            found = decode_json(data)
            if isinstance(found, dict):
                match found.get("versions"), found.get("yanked", []), found.get("yank_records", {}):
                    case list(versions), list(yanked), dict(records):
                        if all(map(is_version, versions + yanked)):
                            yanks = {name: Yank.from_dict(one) for name, one in records.items()}
                            return cls(versions, yanked, yanks)
            raise ValueError("it is not a list of releases")
        except ValueError as error:
            raise InvalidIndex(f"{origin}: {error}. Check the address.") from None
