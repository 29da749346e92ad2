"""Evaluators and Omaha tables in C.

The runtime opens each one first. That proves the bounds, on which the templates rely.
"""

from collections.abc import Callable, Collection
from itertools import accumulate
from math import comb

import numpy as np

from pokerdat import Evaluator, Omaha, Table, tablefile
from pokerdat_gen.errors import BuildError
from pokerdat_gen.rules.definition import JOKER_RANK

from .code import Code, bit_mask, check_size
from .hashed import add_hash

_WHOLE_DECK = 54


def add_evaluator(
    code: Code, table: Table, layout: str | None, sizes: Collection[int] | None
) -> Evaluator:
    scorer = tablefile.evaluator(table, layout)
    layout = str(scorer.info.layout)
    chosen = sorted(set(sizes or scorer.sizes))
    if lacking := [size for size in chosen if size not in scorer.sizes]:
        cause = f"its {layout} layout scores {_one_of(scorer.sizes)} cards, not {_one_of(lacking)}"
        raise BuildError(f"{table.origin}: {cause}.")
    sections = tuple(f"{layout}.{size}." for size in chosen)
    check_size(table, sections, "Choose fewer --sizes, or read the file with libpokerdat")

    _add_scale(code, scorer)
    calls = _LAYOUTS[layout](code, table, scorer, chosen)
    code.declare("evaluator", size_bits=bit_mask(chosen), sizes=_one_of(chosen), layout=layout)
    _add_choice_of_size(code, calls)
    return scorer


def add_omaha(code: Code, table: Table) -> Omaha:
    scorer = tablefile.omaha(table)
    check_size(table, ("omaha.",), "Read the file with libpokerdat")
    _add_scale(code, scorer)
    code.define_deck(scorer.deck)
    for part in ("steps", "state-rows", "flush-rows", "scores"):
        code.section(part.replace("-", "_"), table, f"omaha.{part}")
    code.declare("omaha")
    code.define("omaha")
    return scorer


def add_points(code: Code, scorer: Evaluator | Omaha) -> None:
    points = scorer.points(range(scorer.top_score + 1))
    narrowest = next(t for t in ("i1", "i2", "i4", "i8") if (points.astype(t) == points).all())
    code.array("points_by_score", points, narrowest)
    code.declare("points")
    code.define("points")


def _add_scale(code: Code, scorer: Evaluator | Omaha) -> None:
    code.declare("scale", top_score=scorer.top_score)
    code.define("scale")


def _add_choice_of_size(code: Code, calls: dict[int, str]) -> None:
    *smaller, largest = calls
    otherwise = "-1"
    if smaller:
        cases = [code.fill("case.c", size=size, call=calls[size]) for size in smaller]
        code.define("smaller", cases="\n".join(cases))
        otherwise = f"{code.prefix}_score_smaller(cards, count)"
    code.define("evaluator", size=largest, call=calls[largest], otherwise=otherwise)


def _add_machine(code: Code, table: Table, scorer: Evaluator, sizes: list[int]) -> dict[int, str]:
    code.define_deck(scorer.deck)
    code.define("machine")
    return {size: _add_layers(code, table, "machine", size) for size in sizes}


def _add_sorted(code: Code, table: Table, scorer: Evaluator, sizes: list[int]) -> dict[int, str]:
    code.define_deck(scorer.deck)
    code.array("places", np.searchsorted(scorer.deck, range(_WHOLE_DECK)), "uint8")
    code.define("sorted")
    return {size: _add_layers(code, table, "sorted", size) for size in sizes}


def _add_layers(code: Code, table: Table, layout: str, size: int) -> str:
    """They share one array, since a list of pointers would be written to when a program loads."""
    scores = code.section(f"scores_{size}", table, f"{layout}.{size}.{size - 1}")
    inner = [table.view(f"{layout}.{size}.{depth}") for depth in range(size - 1)]
    if not inner:
        return code.look_up(size, "NULL", "NULL", scores)
    layers = code.array(f"layers_{size}", np.concatenate(inner))
    starts = code.array(f"starts_{size}", [0, *accumulate(map(len, inner[:-1]))], "uint32")
    return code.look_up(size, layers, starts, scores)


def _add_prime(code: Code, table: Table, scorer: Evaluator, sizes: list[int]) -> dict[int, str]:
    code.define_deck(scorer.deck)
    code.section("primes", table, "prime.primes")
    code.define("prime")
    calls = {}
    for size in sizes:
        products = code.section(f"products_{size}", table, f"prime.{size}.products")
        scores = code.section(f"scores_{size}", table, f"prime.{size}.scores")
        (length,) = table.description.sections[f"prime.{size}.scores"].shape
        calls[size] = code.look_up(size, products, scores, length - 1)
    return calls


def _add_multiset(code: Code, table: Table, scorer: Evaluator, sizes: list[int]) -> dict[int, str]:
    facts = table.description.facts
    (flush_size,) = facts["multiset.flush-size"]
    # What a card adds to the number of its hand's ranks, by how many of the hand are under it.
    terms = [
        [comb(rank + under, under + 1) for rank in range(JOKER_RANK + 1)]
        for under in range(max(sizes))
    ]
    code.define_deck(scorer.deck)
    code.array("terms", terms, "uint32")
    wild_ranks = bit_mask(facts.get("wild-ranks", ()))
    code.define("multiset", wild_ranks=wild_ranks, jokers=scorer.jokers, flush_size=flush_size)
    calls = {}
    for size in sizes:
        by_ranks = code.section(f"ranks_{size}", table, f"multiset.{size}.ranks")
        flushes = "NULL"
        if size >= flush_size:
            flushes = code.section(f"flushes_{size}", table, f"multiset.{size}.flushes")
        calls[size] = code.look_up(size, by_ranks, flushes)
    return calls


def _one_of(sizes: Collection[int]) -> str:
    *most, last = map(str, sizes)
    return f"{', '.join(most)} or {last}" if most else last


# Each adds its arrays and functions, and returns for each size the call that scores such a hand.
_LAYOUTS: dict[str, Callable[[Code, Table, Evaluator, list[int]], dict[int, str]]] = {
    "hash": add_hash,
    "machine": _add_machine,
    "prime": _add_prime,
    "multiset": _add_multiset,
    "sorted": _add_sorted,
}
