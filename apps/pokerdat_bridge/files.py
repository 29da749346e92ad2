"""Write boards as whole files."""

import os
import shutil
import tempfile
from collections.abc import Iterable
from typing import TextIO

from .deals import Deal, DealIterator
from .errors import ScriptError
from .output.exports import FORMATS, Document

Destination = str | os.PathLike[str] | TextIO


def write_pbn(deals: Iterable[Deal], file: Destination, *, title: str = "") -> None:
    """Write a PBN 2.1 file in the export format, for dealing machines and bridge programs.

    Args:
        deals: The boards, as from `Script.deals`.
        file: A path, or a text file opened with newline="". A path is left as it was if dealing
            fails.
        title: Each board's `Event`, spelt in ASCII. A `ScriptWarning` tells of any loss.

    Raises:
        ScriptError: `Script.deals` gave fewer boards than were asked for.
        TypeError: An item is not a `Deal`.
        OSError: The file cannot be written.

    >>> import io
    >>> from pokerdat_bridge import Script
    >>> file = io.StringIO()
    >>> write_pbn(Script("hcp(north) >= 20").deals(16), file, title="Strong hands")
    >>> file.getvalue().splitlines()[:3]
    ['% PBN 2.1', '% EXPORT', '[Event "Strong hands"]']
    """
    _write("pbn", deals, file, title)


def write_lin(deals: Iterable[Deal], file: Destination) -> None:
    """Write a LIN file, for Bridge Base Online. The arguments and errors are those of `write_pbn`.

    >>> import io
    >>> from pokerdat_bridge import Script
    >>> file = io.StringIO()
    >>> write_lin(Script("hcp(north) >= 20").deals(16), file)
    >>> len(file.getvalue().splitlines())
    16
    """
    _write("lin", deals, file, "")


def write_html(deals: Iterable[Deal], file: Destination, *, title: str = "") -> None:
    """Write a handout to print, with `title` as its heading.

    The arguments and errors are those of `write_pbn`.

    >>> import io
    >>> from pokerdat_bridge import Script
    >>> file = io.StringIO()
    >>> write_html(Script("hcp(north) >= 20").deals(16), file, title="Slams & games")
    >>> "<h1>Slams &amp; games</h1>" in file.getvalue()
    True
    """
    _write("html", deals, file, title)


def _write(form: str, deals: Iterable[Deal], file: Destination, title: str) -> None:
    document = Document(FORMATS[form], title, event=title or "?")
    with tempfile.SpooledTemporaryFile(1 << 22, "w+", encoding="utf-8", newline="") as whole:
        for deal in deals:
            if not isinstance(deal, Deal):
                raise TypeError(
                    f"a board is a Deal, as from Script.deals, not {type(deal).__name__}"
                )
            whole.write(document.add([deal]))
        if isinstance(deals, DealIterator) and deals.missing:
            raise ScriptError(
                f"nothing was written, since the run is short of {deals.missing:,} of its boards. "
                "Raise `generate`, or pass a list of the deals to write those that were found."
            )
        whole.write(document.finish())
        whole.seek(0)
        if isinstance(file, str | os.PathLike):
            with open(file, "w", encoding="utf-8", newline="") as opened:
                shutil.copyfileobj(whole, opened)
        else:
            shutil.copyfileobj(whole, file)
