"""Deals for other programs: PBN 2.1, LIN and JSON."""

import datetime
import json
from collections.abc import Iterator

from pokerdat_bridge.deals import Deal, make_deal
from pokerdat_bridge.language.program import Program
from pokerdat_bridge.tables import SEATS, Deals, holdings_of

from . import Writer

_MAX_TAG_CHARACTERS = 110  # Escaped, that still fits PBN's line of 255.


class Export(Writer):
    """JSON is left open after the list of deals, for the figures that follow."""

    def __init__(self, form: str, program: Program, event: str) -> None:
        self._form, self._program, self._event = form, program, event
        self._start = {"pbn": "% PBN 2.1\r\n% EXPORT\r\n", "lin": "", "json": '{"deals": ['}[form]
        self._gap = ""

    def add(self, deals: Deals, first_board: int) -> list[str]:
        boards = _boards(deals, first_board, self._program)
        if self._form == "pbn":
            games = pbn_tags(deals, first_board, self._program, self._event, as_dealer=False)
            records, gap = [game.replace("\n", "\r\n") for game in games], "\r\n"
        elif self._form == "lin":
            records, gap = [deal.to_lin() + "\n" for deal in boards], ""
        else:
            records, gap = [f"\n{json.dumps(_record(deal))}" for deal in boards], ","
        text = self._start + self._gap + gap.join(records)
        self._start, self._gap = "", gap
        return [text]

    def finish(self) -> Iterator[str]:
        yield self._start + "\n]" * (self._form == "json")


def pbn_tags(
    deals: Deals, first_board: int, program: Program, event: str, as_dealer: bool
) -> Iterator[str]:
    """The export format adds `Scoring`, and starts each deal with the dealer's hand."""
    start = (
        f'[Event "{_tag_value(event)}"]\n[Site "-"]\n[Date "{datetime.date.today():%Y.%m.%d}"]\n'
    )
    players = "".join(f'[{seat} "-"]\n' for seat in ("West", "North", "East", "South"))
    end = '[Scoring "?"]\n' * (not as_dealer) + '[Declarer "?"]\n[Contract "?"]\n[Result "?"]\n'
    for deal in _boards(deals, first_board, program):
        yield (
            f'{start}[Board "{deal.board}"]\n{players}[Dealer "{deal.dealer[0].upper()}"]\n'
            f'[Vulnerable "{deal.vulnerable}"]\n'
            f'[Deal "{deal.to_pbn("north" if as_dealer else deal.dealer)}"]\n{end}'
        )


def _tag_value(text: str) -> str:
    """No file name can end the tag or the line. ASCII reads alike as Latin-1 and as UTF-8."""
    plain = "".join(char if " " <= char <= "~" else "?" for char in text)
    if len(plain) > _MAX_TAG_CHARACTERS:
        plain = f"{plain[:45]}...{plain[48 - _MAX_TAG_CHARACTERS :]}"
    return plain.replace("\\", "\\\\").replace('"', '\\"')


def _boards(deals: Deals, first_board: int, program: Program) -> Iterator[Deal]:
    for board, holdings in enumerate(holdings_of(deals).tolist(), start=first_board):
        yield make_deal(holdings, board, program.dealer, program.vulnerable)


def _record(deal: Deal) -> dict[str, object]:
    hands = {seat: str(hand) for seat, hand in zip(SEATS, deal.hands, strict=True)}
    return {"board": deal.board, "dealer": deal.dealer, "vulnerable": deal.vulnerable, **hands}
