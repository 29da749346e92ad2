"""One table name and version have one content, in all the releases of a store."""

from collections.abc import Iterable

from pokerdat_gen.errors import ReleaseError

from .manifest import Manifest


def require_one_content(
    address: str, manifest: Manifest, others: Iterable[Manifest], advice: str
) -> None:
    digests = {(entry.name, entry.table_version): entry.digest for entry in manifest.tables}
    for other in others:
        for entry in other.tables:
            ours = digests.get((entry.name, entry.table_version), entry.digest)
            if ours != entry.digest:
                raise ReleaseError(
                    f"{address}: version {entry.table_version} of the table {entry.name} has one "
                    f"content in release {other.version} ({entry.digest[:12]}) and another in "
                    f"{manifest.version} ({ours[:12]}). {advice}"
                )
