"""How long work tells its caller what it is doing."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Takes the step under way, and the share of that step that is done, from 0 to 1."""


def quiet(step: str, done: float) -> None:
    """Progress that nobody watches."""
