"""The names of releases, and their order."""

import re

from pokerdat_gen.errors import ReleaseError

LATEST = "latest"
INDEX_NAME = "index.json"


def is_version(text: object) -> bool:
    """A version is a folder's name and an OCI tag alike."""
    return (
        isinstance(text, str)
        and re.fullmatch(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,126}[A-Za-z0-9])?", text) is not None
        and text.lower() not in (LATEST, INDEX_NAME)
    )


def check_version(text: str) -> None:
    if not is_version(text):
        raise ReleaseError(
            f"{text!r} cannot name a release. Use up to 128 letters, digits and inner . _ -, "
            f"such as 1.4.0, and neither {LATEST!r} nor {INDEX_NAME!r}."
        )


def is_stable(version: str) -> bool:
    """A pre-release has a letter after its first number, or no number at all."""
    return re.fullmatch(r"\D*\d[^A-Za-z]*", version) is not None


def version_order(version: str) -> tuple[list[tuple[int, int, str]], str]:
    """Numbers count as numbers, and a word comes before the end: 1.9 < 1.10rc1 < v1.10 < 1.10.1."""
    parts = re.findall(r"\d+|[a-z]+", re.sub(r"^v(?=\d)", "", version.lower()))
    keys = [(2, int(part), "") if part.isdigit() else (0, 0, part) for part in parts]
    return [*keys, (1, 0, "")], version
