"""The C loops, which an install without a compiler lacks."""

from typing import TYPE_CHECKING, Any

from pokerdat_io.endings import MissingPart


class _Missing:
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        raise MissingPart("dealing needs the C extension: reinstall pokerdat with a C compiler")


if TYPE_CHECKING:
    from . import _native as loops
else:
    try:
        from . import _native as loops
    except ImportError:
        loops = _Missing()

__all__ = ["loops"]
