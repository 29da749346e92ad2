"""`pokerodds score`."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

import pokerdat
from pokerdat import CardError, Evaluator, format_cards, parse_cards
from pokerdat.cards import FIRST_JOKER
from pokerdat_io.text import input_is_typed, printable
from pokerdat_odds.cards import read_beside
from pokerdat_odds.games import GAMES
from pokerdat_odds.games.showdowns import MadeHand, showdown

from .hand_files import hands_in_sheet, read_hands

_RULES_BY_JOKERS = {
    0: ("standard-nine", (8, 9)),
    1: ("joker", (5, 6, 7)),
    2: ("two-jokers", (5, 6, 7)),
}
"""A table, and the numbers of cards that it scores."""


class Scored(NamedTuple):
    hand: tuple[int, ...]
    score: int
    best_hand: tuple[int, ...]
    stands_for: dict[int, int]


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
        typer.Option(help="The CSV column of the hands, by name or number. Repeat to join."),
    ] = None,
    board: Annotated[
        str | None,
        typer.Option("--board", "-b", metavar="CARDS", help="Shared cards. Names the winners."),
    ] = None,
    game: Annotated[
        str | None,
        typer.Option(
            "--game", "-g", help=f"Divide a pot by the rules of one of {', '.join(GAMES)}."
        ),
    ] = None,
    rules: Annotated[str | None, typer.Option(help="A table to score with, such as joker.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON object a line.")] = False,
    table: Annotated[Path | None, typer.Option(help="A table file to score with.")] = None,
    source: Annotated[str | None, typer.Option(help="file, embedded, cache or generate.")] = None,
    digest: Annotated[str | None, typer.Option(help="Refuse a table with another digest.")] = None,
) -> None:
    """Score hands, and show the cards that play. Higher wins.

    \b
    Examples:
      pokerodds score "As Ks Qs Js Ts"
      pokerodds score AhKh QsQd --board 2h7hJc3s9h
      pokerodds score AsQd4d2s AhKhQs2c --board 7h4c8cJd9h --game omaha-hilo
      pokerodds score --file hands.csv --column cards --json
    """
    if hands and file:
        raise typer.BadParameter("give hands or --file, not both")
    if not hands and not file and input_is_typed():
        raise typer.BadParameter("give hands, --file, or hands on standard input")
    if game:
        if rules or table or source or digest:
            raise typer.BadParameter(
                "a game has its own tables, so --game takes no other table option"
            )
        entries = _read_entries(hands or [], file, column or [])
        _print_pot([text for _, text in islice(entries, 53)], board or "", game, as_json)
        return
    if rules in ("omaha", "omaha-low"):
        raise typer.BadParameter("for Omaha, give --game omaha or omaha-hilo, and --board")
    poker = pokerdat.load(table, rules=rules, source=source, digest=digest)
    _print_scores(poker, hands or [], file=file, columns=column or [], board=board, as_json=as_json)


def _print_scores(
    poker: Evaluator,
    hands: list[str],
    *,
    board: str | None,
    as_json: bool,
    file: Path | None = None,
    columns: Sequence[str] = (),
) -> None:
    entries = _read_entries(hands, file, columns, poker.jokers)
    if board is not None:
        _print_showdown(poker, entries, _read_board(board, poker), as_json)
        return

    # Whoever writes to a pipe may be waiting for each answer.
    flush = not (file and file.is_file())
    width, sizes = max(20, 3 * poker.sizes[-1] - 1), set()
    for scored in score_hands(poker, entries):
        record = _record(poker, scored)
        print(
            json.dumps(record) if as_json else _line(record, width, len(str(poker.top_score))),
            flush=flush,
        )
        sizes.add(len(scored.hand))
    if not sizes:
        print("The input holds no hands.", file=sys.stderr)
    elif len(hands) > 1 and sizes == {1}:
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
    result, hands = showdown(texts, board, game), [format_cards(text) for text in texts]

    def described(made: MadeHand) -> dict[str, Any]:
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


def _read_board(text: str, poker: Evaluator) -> tuple[int, ...]:
    try:
        board = parse_cards(text, jokers=poker.jokers)
    except CardError as error:
        raise CardError(f"board: {error}") from None
    most = max(5, poker.sizes[-1] - 2)
    if not 1 <= len(board) <= most:
        raise CardError(f"a board has 1 to {most} cards, not {len(board)}")
    return board


def _read_entries(
    hands: list[str], file: Path | None, columns: Sequence[str], jokers: int = 0
) -> Iterator[tuple[str, str]]:
    """Each hand's place, for messages, and its text."""
    if columns and hands and hands != ["-"]:
        yield from hands_in_sheet(enumerate(hands, start=1), columns, "the arguments", jokers)
    elif not hands or hands == ["-"]:
        yield from read_hands(file or "-", columns, jokers)
    else:
        for number, text in enumerate(hands, start=1):
            if text == "-":
                yield from read_hands("-", [], jokers)
            else:
                yield f"hand {number}", text


def _record(poker: Evaluator, scored: Scored) -> dict[str, Any]:
    record: dict[str, Any] = {
        "hand": format_cards(scored.hand),
        "score": scored.score,
        "category": poker.category(scored.score),
        "description": poker.describe(scored.score),
        "best_hand": format_cards(scored.best_hand),
    }
    if scored.stands_for:
        record["wild"] = [
            {"card": format_cards([card]), "stands_for": format_cards([meant])}
            for card, meant in scored.stands_for.items()
        ]
    return record


def _line(record: dict[str, Any], width: int, digits: int = 4) -> str:
    form = "{hand:{0}}  {score:{1}}  {best_hand:14}  {description}"
    wilds = ", ".join("{card} as {stands_for}".format_map(one) for one in record.get("wild", ()))
    return printable(form.format(width, digits, **record) + (wilds and f" ({wilds})"))


def score_hands(
    poker: Evaluator, hands: Iterable[tuple[str, str]], board: tuple[int, ...] = ()
) -> Iterator[Scored]:
    """Take (place, text) pairs, and name the place in any error.

    With a board the hands are one showdown, so no two may hold the same card.
    """
    holders = dict.fromkeys(board, "the board")
    for number, (place, text) in enumerate(hands):
        try:
            hand = read_beside(holders, text, poker.jokers)
            if not hand:
                raise CardError("the hand is empty")
            for card in hand if board else ():
                if card in holders:
                    raise CardError(f"repeated card {format_cards([card])}: see {holders[card]}")
                holders[card] = place
            score, best = poker.score(hand + board), poker.best_hand(board + hand)
            yield Scored(hand, score, best, _stands_for(poker, best, board + hand))
        except CardError as error:
            is_first_line = not number and ", line " in place and "unknown card" in str(error)
            hint = ". If this is a header, or has other columns, give --column" * is_first_line
            hint = _other_rules(poker, text, board) or hint
            raise CardError(f"{place}: {error}{hint}") from None


def _stands_for(poker: Evaluator, best: tuple[int, ...], cards: tuple[int, ...]) -> dict[int, int]:
    """Ask with only the cards that play, which avoids searching for them again."""
    try:
        if len(best) not in poker.sizes:
            return poker.stands_for(cards)
        found = poker.stands_for([card for card in cards if card in best])
        # The unused cards matter only because a wild card should not duplicate one of them.
        is_held = any(card in cards and card not in best for card in found.values())
        return poker.stands_for(cards) if is_held else found
    except ValueError:
        return {}  # The table's rules do not say.


def _other_rules(poker: Evaluator, text: str, board: tuple[int, ...]) -> str:
    """For a hand that the standard table refuses, the advice that names one which scores it."""
    try:
        cards = parse_cards(chain(board, [text]), jokers=2)
    except CardError:
        return ""
    jokers = sum(card >= FIRST_JOKER for card in cards)
    name, sizes = _RULES_BY_JOKERS[jokers]
    is_of_use = poker.info.name == "standard" and len(cards) in sizes
    return f". Give --rules {name}" if is_of_use else ""
