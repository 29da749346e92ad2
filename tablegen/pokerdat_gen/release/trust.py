"""Whose releases are taken. With no key, anyone's are, and the extra `sign` is not needed."""

from collections.abc import Sequence
from pathlib import Path

from .reading import Release


class Trust:
    def __init__(self, sources: Sequence[str] = (), folder: Path = Path()) -> None:
        """The arguments are those of `Trusted.read`."""
        self._trusted = None
        if sources:
            from .keys import Trusted

            self._trusted = Trusted.read(sources, folder)

    @property
    def has_keys(self) -> bool:
        return self._trusted is not None

    def check(self, release: Release) -> str | None:
        """Raise unless a trusted key signed it, and return that key's ID."""
        if self._trusted is None:
            return None
        return self._trusted.check(release.data, release.signature, release.origin)
