"""What `tablegen inspect` shows of a table of buckets."""

from pathlib import Path
from typing import Any

from pokerdat import CardError, Table, format_cards
from pokerdat_gen.verify import wrong_table
from pokerdat_io.extras import how_to_install

from .display import print_columns


def has_buckets(table: Table) -> bool:
    return table.description.kind == "hand-values" and "buckets" in table.description.facts


def summarise_buckets(table: Table) -> dict[str, Any]:
    from pokerdat_gen.tables.buckets.contents import read_buckets

    buckets = read_buckets(table)
    each = [
        {
            "bucket": bucket,
            "size": size,
            "strength": float(buckets.strengths[bucket]),
            "examples": _written(buckets.examples[bucket].tolist(), table),
            "centre": buckets.centres[bucket].tolist(),
        }
        for bucket, size in enumerate(buckets.sizes.tolist())
    ]
    return {"game": buckets.game, "seed": buckets.seed, "buckets": each}


def print_buckets(summary: dict[str, Any]) -> None:
    print("\nbuckets for {game}, from the seed {seed}".format_map(summary))
    buckets = summary["buckets"]
    hands = max(1, sum(one["size"] for one in buckets))
    rows = [
        [
            str(one["bucket"]),
            one["size"],
            f"{one['size'] / hands:.3%}",
            f"{one['strength']:.4f}",
            " | ".join(one["examples"]),
        ]
        for one in buckets
    ]
    print_columns(["bucket", "hands", "share", "strength", "examples, from the centre out"], rows)


def plot_buckets(table: Table, path: Path) -> None:
    if not has_buckets(table):
        raise ValueError(f"{table.origin}: --plot draws buckets, and {table.info.name} has none")
    from pokerdat_gen.tables.buckets.contents import read_buckets

    try:
        from pokerdat_gen.tables.buckets.plot import plot_centres
    except ImportError:
        raise ValueError(f"--plot needs matplotlib. {how_to_install('plot')}") from None
    plot_centres(read_buckets(table), table.info.name, path)


def _written(hands: list[list[int]], table: Table) -> list[str]:
    """The hole cards, and then the board, each from the highest card."""
    try:
        return [
            " ".join(format_cards(sorted(part, reverse=True), "") for part in (hand[:2], hand[2:]))
            for hand in hands
        ]
    except CardError as error:
        raise wrong_table(table.origin, f"an example is not a hand ({error})") from None
