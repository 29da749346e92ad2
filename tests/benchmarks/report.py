"""Print the figures of docs/reference/performance.md as Markdown. Nothing is judged."""

import argparse
from importlib import import_module
from importlib.metadata import version

import pytest

import pokerdat
from pokerdat_gen.bench import host

# Each part's module and functions. A module is imported only for its parts, with its peers.
PARTS = {
    "evaluators": "evaluators against_peers",
    "javascript": "evaluators javascript",
    "kernels": "kernels by_kernel other_decks columns_of_text small_calls",
    "batches": "kernels by_input scaling",
    "layouts": "evaluators layouts",
    "start-up": "kernels start_up sources",
    "odds": "odds everyday_odds payouts holdem",
    "games": "odds other_games other_rules",
    "bridge": "bridge rare_deals lessons plans partnership",
    "hand-indexes": "odds hand_indexes",
    "solvers": "solvers board_vectors whole_boards compiled_loops single_calls waits_for_rows",
    "machines": "machines examples",
    "readers": "growth readers",
}
LONG_PARTS = {
    "dealer-examples": "bridge examples",
    "gate": "trials error_rate",
    "workers": "large_tables workers",
    "three-way": "large_tables three_way",
    "video-poker": "large_tables video_poker",
    "memory": "large_tables memory",
    "buckets": "large_tables buckets",
    "potential": "large_tables potential",
}
PEERS = ["holdem-hand-evaluator", "phevaluator", "pkrbot", "poker-equity", "pokerfast"]


def main():
    every = PARTS | LONG_PARTS
    parser = argparse.ArgumentParser(description=__doc__)
    choice = f"of {', '.join(every)}; or all. By default, those up to readers."
    parser.add_argument("parts", nargs="*", help=choice)
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - {*every, "all"}:
        parser.error(f"no part is named {min(unknown)}: choose {choice}")

    peers = [f"{name} {version(name)}" for name in PEERS]
    print("; ".join([host.processor(), host.toolchain(), pokerdat.load().info.kernel, *peers]))
    for part in every if "all" in chosen else chosen:
        print(f"\n## {part}", flush=True)
        module, *functions = every[part].split()
        for function in functions:
            try:
                table = getattr(import_module(f"benchmarks.{module}"), function)()
            except pytest.skip.Exception as absent:
                table = f"Not measured: {absent}.\n"
            print(f"\n{table}", end="", flush=True)


if __name__ == "__main__":
    main()
