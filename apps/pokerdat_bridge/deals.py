"""Deals as objects."""

from typing import NamedTuple

from .tables import RANKS, SEATS, holding_names

VULNERABILITIES = ("None", "NS", "EW", "All")


class Hand(NamedTuple):
    """Each suit's ranks, from the highest: "AQ5"."""

    spades: str
    hearts: str
    diamonds: str
    clubs: str

    def __str__(self) -> str:
        return ".".join(self)

    @property
    def hcp(self) -> int:
        """On the scale 4-3-2-1, whatever `pointcount` says."""
        return sum(points * str(self).count(rank) for points, rank in enumerate("JQKA", start=1))

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self))

    @property
    def cards(self) -> tuple[int, ...]:
        """Numbered as everywhere in pokerdat: 4 * rank + suit, with clubs as suit 0."""
        return tuple(
            4 * RANKS.index(r) + 3 - suit for suit, ranks in enumerate(self) for r in ranks
        )


class Deal(NamedTuple):
    north: Hand
    east: Hand
    south: Hand
    west: Hand
    board: int
    dealer: str
    """One of "north", "east", "south" and "west"."""
    vulnerable: str
    """One of "None", "NS", "EW" and "All"."""

    @property
    def hands(self) -> tuple[Hand, Hand, Hand, Hand]:
        return self.north, self.east, self.south, self.west

    def to_pbn(self, first: str = "north") -> str:
        """The value of a PBN `Deal` tag: the hands clockwise from `first`."""
        start = SEATS.index(first)
        hands = self.hands[start:] + self.hands[:start]
        return f"{first[0].upper()}:{' '.join(map(str, hands))}"

    def to_lin(self) -> str:
        """One board of a LIN file, as Bridge Base Online reads it."""
        south_first = self.south, self.west, self.north, self.east
        hands = ",".join("S{}H{}D{}C{}".format(*hand) for hand in south_first)
        dealer = "3412"[SEATS.index(self.dealer)]
        vulnerable = "oneb"[VULNERABILITIES.index(self.vulnerable)]
        return (
            f"pn|South,West,North,East|qx|o{self.board}|md|{dealer}{hands}|rh||"
            f"ah|Board {self.board}|sv|{vulnerable}|pg||"
        )


def make_deal(
    holdings: list[list[int]], board: int, dealer: int | None, vulnerable: int | None
) -> Deal:
    """What the script leaves open follows the rotation of duplicate boards."""
    names, turn = holding_names(), board - 1
    north, east, south, west = (
        Hand(names[s], names[h], names[d], names[c]) for s, h, d, c in holdings
    )
    seat = SEATS[turn % 4 if dealer is None else dealer]
    side = VULNERABILITIES[(turn + turn // 4) % 4 if vulnerable is None else vulnerable]
    return Deal(north, east, south, west, board, seat, side)
