"""Random bridge scripts, legal and spoilt."""

import re

SEATS = ["north", "east", "south", "west"]
SUITS = ["spades", "hearts", "diamonds", "clubs"]
SHAPES = ["any 4333", "any 4432", "5xxx", "x6xx", "any 0xxx", "xx55", "any 54xx", "4x1x", "xx2x"]
PREDEALS = [
    "",
    "",
    "predeal north SAK, H52 east SQ, CJT9",
    "predeal south SAQ542, HKJ87, D32, CAK",
    "predeal spades(north)==5 hearts(west)==1 west DA",
    "pointcount 3 2 1 0 1 altcount 4 1 -1",
]
COUNTS = ["hcp", "hcp", "controls", "losers", "top3", "pt2", "c13"]


def pick(random, options):
    return options[random.integers(len(options))]


def number(random, seats, depth, simple):
    seat, suit, kind = (
        pick(random, seats),
        pick(random, SUITS),
        random.integers(3 + 6 * (depth > 0)),
    )
    if kind == 0:
        return f"{suit}({seat})"
    if kind == 1:
        return f"{'hcp' if simple else pick(random, COUNTS)}({seat})"
    if kind == 2:
        others = [
            f"hcp({seat},{suit})",
            f"quality({seat},{suit})/50",
            f"cccc({seat})/100",
            "rnd(9)",
        ]
        return f"{suit}({seat})" if simple else pick(random, others)
    a, b = (number(random, seats, depth - 1, simple) for _ in range(2))
    if kind == 3:
        return f"({condition(random, seats, depth - 1, simple)} ? {a} : {b})"
    if kind == 4:
        return pick(
            random, [f"({a}*{b}/3)", f"(({a}-9)/2+7)", f"(({a}-{b})%4+3)", f"imps({a}*9-{b})"]
        )
    if kind == 5:
        return pick(random, [f"({a}/({b}*2+1))", f"(score(nv,x2S,{a})/40+6)"])
    return f"({a}{pick(random, '++-')}{b})"


def condition(random, seats, depth, simple):
    """A simple one reads only shapes and points."""
    kind = random.integers(4 + 4 * (depth > 0))
    if kind == 0:
        terms = [pick(random, "++-") + pick(random, SHAPES) for _ in range(random.integers(3))]
        return f"shape({pick(random, seats)}, {pick(random, SHAPES)} {' '.join(terms)})"
    if kind == 1 and not simple:
        return f"hascard({pick(random, seats)}, {pick(random, 'AK2')}{pick(random, 'SH')})"
    if kind <= 3:
        sign = pick(random, [">=", ">=", ">", "<", "<=", "==", "!="])
        limit = random.integers(14) if random.random() < 0.8 else number(random, seats, 0, simple)
        return f"{number(random, seats, depth, simple)}{sign}{limit}"
    a, b = (condition(random, seats, depth - 1, simple) for _ in range(2))
    return pick(
        random, [f"({a} and {b})", f"({a} or {b})", f"({a} && not ({b}))", f"!({a} || {b})"]
    )


def random_script(random, seat_count=None, simple=False):
    seats = list(random.permutation(SEATS)[: seat_count or random.integers(1, 5)])
    clauses = [condition(random, seats, random.integers(3), simple) for _ in range(2)]
    clauses += [condition(random, [seat], 0, simple) for seat in seats]
    rest = " and ".join(clauses[1:])
    return f"{pick(random, PREDEALS)}\nfirst = {clauses[0]}\ncondition first and {rest}"


def partnership_script(random):
    """Points that only two seats together make rare."""
    first, second, *_ = random.permutation(SEATS)
    points = f"hcp({first})+hcp({second}){pick(random, ['>=34', '==37', '<=6'])}"
    shape = f"shape({first}, {pick(random, SHAPES)}) and {pick(random, SUITS)}({second})==4"
    return f"{pick(random, PREDEALS)} condition {points} and {pick(random, ['1', shape])}"


def mutated_script(random):
    actions = ' action printes("a", 1, \\n), frequency "f" (1, 0, 2), print(north), average 2'
    actions += ', csvrpt(NS, score(nv, z4Sx, 8)), printside(EW) title "t" seed 1'
    words = re.findall(r"\w+|\S", random_script(random) + actions)
    strays = [
        *'$().{"#?:=/*-,\0\udc80\u201c²',
        "0",
        "9" * 30,
        "2147483647",
        "predeal",
        "SAKQJT987",
        "/*",
    ]
    for _ in range(random.integers(4)):
        at = random.integers(len(words))
        words[at : at + random.integers(3)] = [pick(random, pick(random, [words, strays]))]
    return re.sub(r"([<>=!&|\\]) ([=&|]|n\b)", r"\1\2", " ".join(words))
