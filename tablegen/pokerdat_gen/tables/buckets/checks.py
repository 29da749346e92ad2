"""Hold a table of buckets against its recipe, its own sections and the plain route."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

import pokerdat
from pokerdat import CardError, Table, format_cards
from pokerdat_gen.bucket_recipes import RULES_BY_GAME
from pokerdat_gen.job import Job
from pokerdat_gen.verify import wrong_table
from pokerdat_gen.verify.rows import row_blocks, rows_at

from .contents import Buckets, read_buckets
from .plain import PlainBuckets

# By the board's size. One hand takes a million showdowns on the flop, and a thousand on the river.
_SAMPLES = {3: 100, 4: 500, 5: 2000}
_TIMES_MORE_IF_EXHAUSTIVE = 10


def check(job: Job, table: Table, exhaustive: bool) -> Iterator[str]:
    options, buckets = job.recipe.options, read_buckets(table)
    poker = pokerdat.load(rules=options["rules"])
    ranks = pokerdat.open_table(options["rules"]).description.facts["ranks"]
    _check_recipe(job, table, buckets, ranks)

    deck = [card for card in range(52) if card // 4 in ranks]
    plain = PlainBuckets(poker, deck, buckets.centres, buckets.opponents, buckets.turn_centres)
    count = _SAMPLES[options["board"]] * (_TIMES_MORE_IF_EXHAUSTIVE if exhaustive else 1)
    decks = np.tile(np.array(deck, np.uint8), (count, 1))
    hands = np.random.default_rng(0).permuted(decks, axis=1)[:, : 2 + options["board"]]
    stored = rows_at(table, "values", buckets.index.index(hands))
    for done, (hand, given) in enumerate(zip(hands.tolist(), stored.tolist(), strict=True)):
        job.progress("playing out random hands", done / count)
        if (right := plain.bucket(hand)) != given:
            cause = f"it puts {format_cards(hand)} in bucket {given}, not {right}"
            raise wrong_table(table.origin, cause)
    yield f"sample: {count:,} random hands, played out in full, have their nearest centres"

    sizes = _counted_sizes(job, table, buckets)
    for bucket in np.flatnonzero((sizes != buckets.sizes) | (sizes == 0))[:1]:
        cause = (
            f"bucket {bucket} has {sizes[bucket]:,} hands, and a size of {buckets.sizes[bucket]:,}"
        )
        raise wrong_table(table.origin, cause)
    _check_examples(table, buckets)
    counted = "1 bucket" if len(sizes) == 1 else f"{len(sizes):,} buckets"
    yield f"sizes: {sizes.sum():,} hands in {counted}, and none is empty"

    _check_strengths(table, buckets)
    yield "order: the strengths rise, and their mean is one half"


def _check_recipe(job: Job, table: Table, buckets: Buckets, ranks: tuple[int, ...]) -> None:
    options, facts = job.recipe.options, table.description.facts
    found_and_wanted = {
        "street": (buckets.index.rounds[1], options["board"]),
        "deck": (buckets.index.ranks, ranks),
        "game": (RULES_BY_GAME[buckets.game], options["rules"]),
        "count": (facts["buckets"][0], options["count"]),
        "seed": (buckets.seed, options["seed"]),
        "potential": (buckets.turn_centres is not None, "potential" in options),
    }
    for key, (found, wanted) in found_and_wanted.items():
        if found != wanted:
            raise wrong_table(table.origin, f"its {key} is not that of {job.name}")


def _counted_sizes(job: Job, table: Table, buckets: Buckets) -> NDArray[np.uint64]:
    count = len(buckets.sizes)
    sizes = np.zeros(count, np.uint64)
    for run, values in row_blocks(table, "values"):
        job.progress("counting the hands", run.start / len(buckets.index))
        if values.max() >= count:
            raise wrong_table(table.origin, f"it gives bucket {values.max()}, of only {count:,}")
        weights = buckets.index.multiplicity(np.arange(run.start, run.stop))
        sizes += np.bincount(values, weights, count).astype(np.uint64)
    return sizes


def _check_examples(table: Table, buckets: Buckets) -> None:
    count, each, cards = buckets.examples.shape
    hands = buckets.examples.reshape(-1, cards)
    try:
        stored = rows_at(table, "values", buckets.index.index(hands))
    except CardError as error:
        raise wrong_table(table.origin, f"an example is not a hand ({error})") from None
    for row in np.flatnonzero(stored != np.arange(count).repeat(each))[:1]:
        cause = f"{format_cards(hands[row])} is an example of bucket {row // each}, but not in it"
        raise wrong_table(table.origin, cause)


def _check_strengths(table: Table, buckets: Buckets) -> None:
    for bucket in np.flatnonzero(np.diff(buckets.strengths) < 0)[:1]:
        raise wrong_table(table.origin, f"bucket {bucket} is stronger than the next")
    mean = np.average(buckets.strengths, weights=buckets.sizes)
    # Each is rounded by at most half a step.
    if abs(mean - 0.5) > 0.501 / 0xFFFF:
        raise wrong_table(table.origin, f"its mean strength is {mean}, not one half")
