"""What an export's files and functions are called."""

import re
from pathlib import PurePath

from pokerdat import Table
from pokerdat_gen.errors import BuildError
from pokerdat_gen.files.names import file_name

_MAX_LENGTH = 80
_LIBRARY_PREFIXES = ("pd_", "pokerdat_")
# With the export's folder among its include paths, a compiler would take ours for one of these.
_SYSTEM_HEADERS = """
    alloca assert complex ctype endian errno features fenv float inttypes iso646 limits locale math
    setjmp signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string
    strings tgmath threads time uchar unistd wchar wctype
"""


def default_prefix(table: Table, file: PurePath) -> str:
    """The file's name as an identifier or, if it has no words, as "-", the table's usual one."""
    stem = file.stem.lower().removesuffix(f"-{table.info.digest}")
    words = re.findall("[a-z0-9]+", stem)
    if not words:
        words = re.findall("[a-z0-9]+", file_name(table.info.name).removesuffix(".dat"))
    prefix = "_".join(words)
    if prefix[0].isdigit() or _is_taken(prefix):
        prefix = f"table_{prefix}"
    return prefix[:_MAX_LENGTH].rstrip("_")


def check_prefix(prefix: str) -> None:
    # C and C++ keep names with two underscores in a row, or one in front, for themselves.
    # Macros have the prefix in capitals, so two prefixes must differ in more than their case.
    if len(prefix) > _MAX_LENGTH or not re.fullmatch("[a-z](_?[a-z0-9])*", prefix):
        raise BuildError(
            f"the prefix {prefix[:200]!r} is not valid in C. Give up to {_MAX_LENGTH} small "
            "letters and digits, a letter first, with single underscores between, as in short_deck."
        )
    if _is_taken(prefix):
        cause = f"the prefix {prefix!r} would clash with libpokerdat or a system header"
        raise BuildError(f"{cause}. Choose another, such as table_{prefix}.")


def _is_taken(prefix: str) -> bool:
    return prefix in _SYSTEM_HEADERS.split() or f"{prefix}_".startswith(_LIBRARY_PREFIXES)
