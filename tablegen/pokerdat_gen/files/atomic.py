"""Replace a file whole or not at all."""

import os
import secrets
from pathlib import Path

from pokerdat_gen.errors import BuildError


def write_atomically(path: Path, data: bytes) -> None:
    """After a kill, a crash or a full disk, `path` holds the old content or the new."""
    partial = path.with_name(f".{path.name}.{secrets.token_hex(8)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        reason = "its folder is a file" if isinstance(error, FileExistsError) else error.strerror
        raise BuildError(f"{path}: cannot write it ({reason}). Nothing was replaced.") from None
