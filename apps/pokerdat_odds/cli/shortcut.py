"""The everyday `pokerodds score`, without typer.

Importing typer takes longer than all else that it does, and building a command longer still.
"""

import sys
from typing import Any, NamedTuple

import pokerdat

from .score_lines import print_scores


class PlainScore(NamedTuple):
    hands: list[str]
    board: str | None
    as_json: bool


class App:
    """Stands for the Typer of `commands`, which is imported only if it is needed."""

    def __call__(self, **options: Any) -> None:
        plain = read_plain_score(options.get("args", sys.argv[1:]))
        if plain is None:
            from .commands import app

            app(**options)
        else:
            print_scores(pokerdat.load(), plain.hands, board=plain.board, as_json=plain.as_json)

    def __getattr__(self, name: str) -> Any:
        from .commands import app

        return getattr(app, name)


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
