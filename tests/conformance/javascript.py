"""Write Python's answers to seeded random input, for the npm package's tests to match."""

import json
import random
import sys
from pathlib import Path

import pokerdat
import pokerdat_odds

CARDS = ["As", "kD", "10h", "Tc", "2♣", "7♡", "9S", "qc", "3d", "Jh", "4♠\ufe0f", "8c", "6h", "5s"]
JOKERS = ["X", "Xx", "XX", "xx", "jk", "🃏"]
GAPS = [*" ,;|/-[](){}'\"\t\n\x1c\x85\xa0\u2003\u200b\u2019\ufeff", "", "", ", "]
JUNK = [*"1A0s.\\\x00\x7fé\u0141\u0173\u212a\u202e\ud83c😀", "11c", "a longer run of nonsense" * 2]


def random_text(rng):
    gaps = rng.choice([GAPS, [" "], [""]])
    pools = rng.choices([CARDS, JOKERS, JUNK], [20, 2, 1], k=rng.randrange(9))
    return "".join(rng.choice(pool) + rng.choice(gaps) for pool in pools)


def random_items(rng):
    pools = [range(52), CARDS, [-1, 52, 53, 54, 64, 256, 2**32, "", "3", "As Kd", *JOKERS]]
    return [rng.choice(pool) for pool in rng.choices(pools, [12, 8, 1], k=rng.randrange(11))]


def typed_hands(rng):
    for name in ("standard", "short-deck", "joker", "two-jokers"):
        poker = pokerdat.load(rules=name)
        for make in [random_text, random_items] * 1500:
            cards = make(rng)
            try:
                answer = poker.score(cards)
            except pokerdat.CardError as error:
                answer = str(error)
            yield {"table": name, "cards": cards, "answer": answer}


def best_hands(rng):
    """Half come from a few ranks and the wild cards, so that ties among the choices turn up."""
    for path in sorted(Path(pokerdat.tablefile.DATA_FOLDER).glob("poker*.dat")):
        is_omaha = "omaha" in path.name
        poker = (pokerdat.load_omaha if is_omaha else pokerdat.load)(path)
        dense = [card for card in poker.deck if not 4 <= card < 32]
        for deck in [poker.deck, dense] * 400:
            size, shown = rng.choice(poker.sizes), rng.randint(3, 5) * is_omaha
            cards = rng.sample(deck, size + shown)
            parts = [cards[:size], cards[size:]][: 1 + is_omaha]
            stands_for = None if is_omaha else list(poker.stands_for(cards).items())
            found = {"best": poker.best_hand(*parts), "standsFor": stands_for}
            yield {"table": poker.info.name, "parts": parts, **found}


def spots(rng):
    """Each names the tables that must give its answers."""
    for game, tables, size, board_size in [
        ("holdem", ["holdem", "standard", "standard-nine"], 2, 5),
        ("short-deck", ["short-deck"], 2, 5),
        ("short-deck-trips", ["short-deck-trips"], 2, 5),
        ("omaha", ["omaha"], 4, 5),
        ("omaha", ["omaha"], 6, 5),
        ("badugi", ["badugi"], 4, 0),
        (pokerdat.load(rules="two-jokers"), ["two-jokers"], 2, 5),
    ]:
        deck = range(16 * str(game).startswith("short"), 52)
        for turn in range(24):
            players, shown = rng.randint(2, 5), min(board_size, (0, 3, 4, 5)[turn % 4])
            cards = iter(pokerdat.format_cards(rng.sample(deck, len(deck))).split())
            hands = [[next(cards) for _ in range(size)] for _ in range(players)]
            board, dead = ([next(cards) for _ in range(n)] for n in (shown, turn % 3))
            is_whole = shown == board_size
            winners = pokerdat_odds.winners(hands, board, game) if is_whole else None
            options = {"board": board, "dead": dead}
            if turn >= 16:
                hands[0][0] = hands[1][0] = hands[1][1] = "*"
                options |= {"trials": rng.choice([1, 5000, 70_000]), "seed": rng.getrandbits(48)}
            elif turn >= 8 and shown:
                hands[-1][0] = "*"
            odds = pokerdat_odds.equity(hands, game=game, **options)
            fields = "equity", "win", "tie", "stderr", "exact", "deals", "seed"
            answer = {field: getattr(odds, field) for field in fields}
            is_known = not any("*" in hand for hand in hands)
            spot = {"tables": tables, "hands": hands, "options": options}
            yield spot | {"odds": answer, "winners": winners if is_known else None}


if __name__ == "__main__":
    seeded = random.Random(1)
    answers = {
        "version": pokerdat.__version__,
        "hands": list(typed_hands(seeded)),
        "best": list(best_hands(seeded)),
        "spots": list(spots(seeded)),
    }
    Path(sys.argv[1]).write_text(json.dumps(answers), encoding="ascii")
