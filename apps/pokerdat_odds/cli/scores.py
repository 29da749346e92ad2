"""`pokerodds score`."""

import json
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

import pokerdat
from pokerdat import CardError, Evaluator, format_cards, parse_cards
from pokerdat_io.text import input_is_typed, printable
from pokerdat_odds.games import GAMES
from pokerdat_odds.scoring import Scored, score_hands
from pokerdat_odds.showdowns import Made, showdown


def score(
    hands: Annotated[
        list[str] | None,
        typer.Argument(help='Such as AsKsQsJsTs or "As Kd".', show_default="standard input"),
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--file", "-f", help="One hand a line; - for standard input.")
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(help="Of a CSV file: its name in the header, or its number. Repeat to join."),
    ] = None,
    board: Annotated[
        str | None, typer.Option("--board", "-b", help="Shared cards. Names the winners.")
    ] = None,
    game: Annotated[
        str | None,
        typer.Option("--game", "-g", help=f"Share out a pot in one of {', '.join(GAMES)}."),
    ] = None,
    rules: Annotated[str | None, typer.Option(help="A table to score with, by name.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a line.")] = False,
    table: Annotated[Path | None, typer.Option(help="A table file to score with.")] = None,
    source: Annotated[str | None, typer.Option(help="file, embedded, cache or generate.")] = None,
    digest: Annotated[str | None, typer.Option(help="Refuse a table with another digest.")] = None,
) -> None:
    """Print each hand's score, its description and the cards that play. Higher wins."""
    if hands and file:
        raise typer.BadParameter("give hands or --file, not both")
    if not hands and not file and input_is_typed():
        raise typer.BadParameter("give hands, --file, or hands on standard input")
    entries = _read_entries(hands or [], file, column or [])
    if game:
        if rules or table or source or digest:
            raise typer.BadParameter("a game has its own tables, so --game takes no other")
        _print_pot([text for _, text in islice(entries, 53)], board or "", game, as_json)
        return
    if rules in ("omaha", "omaha-low"):
        raise typer.BadParameter("for Omaha, give --game omaha or omaha-hilo, and --board")
    poker = pokerdat.load(table, rules=rules, source=source, digest=digest)
    if board is not None:
        _print_showdown(poker, entries, _read_board(board), as_json)
        return

    # Whoever writes to a pipe may be waiting for each answer.
    flush = not (file and file.is_file())
    sizes = set()
    for scored in score_hands(poker, entries):
        record = _record(poker, scored)
        print(
            json.dumps(record) if as_json else _line(record, 20, len(str(poker.top_score))),
            flush=flush,
        )
        sizes.add(len(scored.hand))
    if not sizes:
        print("The input holds no hands.", file=sys.stderr)
    elif hands and len(hands) > 1 and sizes == {1}:
        print("Each argument is a hand of its own. Quote cards to join them.", file=sys.stderr)


def _print_showdown(
    poker: Evaluator, entries: Iterator[tuple[str, str]], board: tuple[int, ...], as_json: bool
) -> None:
    records = [_record(poker, scored) for scored in score_hands(poker, entries, board)]
    if not records:
        raise CardError("a showdown needs at least one hand")
    best = max(record["score"] for record in records)
    width = max(len(record["hand"]) for record in records)
    for record in records:
        record |= {"board": format_cards(board), "winner": record["score"] == best}
        print(json.dumps(record) if as_json else _line(record, width))
    if not as_json:
        winners = [record["hand"] for record in records if record["winner"]]
        print("winner:" if len(winners) == 1 else "winners, splitting:", ", ".join(winners))


def _print_pot(texts: list[str], board: str, game: str, as_json: bool) -> None:
    from fractions import Fraction

    result, hands = showdown(texts, board, game), [format_cards(text) for text in texts]

    def described(made: Made) -> dict[str, Any]:
        cards = format_cards(made.cards)
        return {"score": made.score, "description": made.description, "best_hand": cards}

    for player, (hand, share) in enumerate(zip(hands, result.shares, strict=True)):
        record = {"hand": hand, **described(result.hands[player])}
        lines = [_line(record, len(hand))]
        if result.lows:
            record["low"] = described(result.lows[player])
            lines.append(_line({"hand": "", **record["low"]}, len(hand)))
        record |= {"board": format_cards(board), "winner": share > 0, "share": share}
        print(json.dumps(record) if as_json else "\n".join(lines))
    if not as_json:
        shares = [Fraction(share).limit_denominator(1000) for share in result.shares]
        paid = [f"{hands[player]} ({shares[player]})" for player in result.winners]
        print(
            "winners, splitting:" if paid[1:] else "winner:", ", ".join(paid).removesuffix(" (1)")
        )


def _read_board(text: str) -> tuple[int, ...]:
    try:
        board = parse_cards(text)
    except CardError as error:
        raise CardError(f"board: {error}") from None
    if not 1 <= len(board) <= 5:
        raise CardError(f"a board has 1 to 5 cards, not {len(board)}")
    return board


def _read_entries(
    hands: list[str], file: Path | None, columns: list[str]
) -> Iterator[tuple[str, str]]:
    """Each hand's place, for messages, and its text."""
    if columns and hands and hands != ["-"]:
        from pokerdat_odds.hand_files import hands_in_table

        yield from hands_in_table(enumerate(hands, start=1), columns, "the arguments")
    elif not hands or hands == ["-"]:
        yield from _read_file(file or "-", columns)
    else:
        for number, text in enumerate(hands, start=1):
            if text == "-":
                yield from _read_file("-", [])
            else:
                yield f"hand {number}", text


def _read_file(path: Path | str, columns: list[str]) -> Iterator[tuple[str, str]]:
    from pokerdat_odds.hand_files import read_hands

    return read_hands(path, columns)


def _record(poker: Evaluator, scored: Scored) -> dict[str, Any]:
    return {
        "hand": format_cards(scored.hand),
        "score": scored.score,
        "category": poker.category(scored.score),
        "description": poker.describe(scored.score),
        "best_hand": format_cards(scored.best_hand),
    }


def _line(record: dict[str, Any], width: int, digits: int = 4) -> str:
    form = "{hand:{0}}  {score:{1}}  {best_hand:14}  {description}"
    return printable(form.format(width, digits, **record))
