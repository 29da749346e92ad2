"""The everyday `pokerodds score`, without typer's parser.

To build its first command, typer may import pydantic, which takes longer than all else together.
"""

import sys
from typing import Any, NamedTuple

import typer

from .scores import score


class PlainScore(NamedTuple):
    hands: list[str]
    board: str | None
    as_json: bool


class App(typer.Typer):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        reads_argv = not args and "args" not in kwargs
        plain = read_plain_score(sys.argv[1:]) if reads_argv else None
        if plain is None:
            return super().__call__(*args, **kwargs)
        return score(plain.hands, board=plain.board, as_json=plain.as_json)


def read_plain_score(words: list[str]) -> PlainScore | None:
    """`score` with hands, and no options but a board and --json. All else is left to typer."""
    if words[:1] != ["score"]:
        return None
    hands: list[str] = []
    board, as_json = None, False
    rest = iter(words[1:])
    for word in rest:
        if word == "--json":
            as_json = True
        elif word in ("--board", "-b"):
            board = next(rest, None)
            if board is None or board.startswith("-"):
                return None
        elif word.startswith("-"):
            return None
        else:
            hands.append(word)
    return PlainScore(hands, board, as_json) if hands else None
