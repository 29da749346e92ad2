"""Where a compiler finds pokerdat.h."""

import os


def get_include() -> str:
    """The folder of pokerdat.h, for a Cython or C extension that uses an evaluator's `capsule`.

    >>> os.path.isfile(os.path.join(get_include(), "pokerdat.h"))
    True
    """
    return os.path.join(os.path.dirname(os.path.abspath(__file__)), "native")
