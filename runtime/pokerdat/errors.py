"""The two ways in which input can be wrong."""


class CardError(ValueError):
    """A card is unknown or repeated, or a hand has the wrong number of cards.

    >>> import pokerdat
    >>> pokerdat.parse_cards("As As")
    Traceback (most recent call last):
    pokerdat.errors.CardError: repeated card As (51)
    """


class TableError(Exception):
    """A table is missing, damaged, or not the one asked for.

    >>> import pokerdat
    >>> pokerdat.load(data=b"")
    Traceback (most recent call last):
    pokerdat.errors.TableError: the given data: it is empty. Get a fresh copy, ...
    """


class TableNotFound(TableError):
    """No place that was searched has the table."""


def table_fault(origin: str, cause: str, way_out: str = "") -> TableError:
    """Every fault in a table names the file, the cause and the way out."""
    way_out = way_out or "Get a fresh copy, or rebuild it with `tablegen build`"
    return TableError(f"{origin}: {cause}. {way_out}.")
