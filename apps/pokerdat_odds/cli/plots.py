"""Pictures, on matplotlib. The file's suffix chooses the format."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pokerdat import format_cards
from pokerdat_odds.combos import CELL_NAMES, Floats
from pokerdat_odds.equities import Equity
from pokerdat_odds.equities.strength import Strength

_GRIDS_A_ROW = 3


def histogram(found: Strength[float], title: str, path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes, bins = figure.subplots(), len(found.histogram)
    edge = "white" if bins <= 100 else None
    axes.bar(np.arange(bins) / bins, found.histogram, 1 / bins, align="edge", edgecolor=edge)
    axes.axvline(found.hs, color="black", linestyle=":", label=f"now: {found.hs:.3f}")
    axes.axvline(found.expected_hs, color="tab:red", label=f"expected: {found.expected_hs:.3f}")
    axes.set(xlim=(0, 1), xlabel="strength on the river", ylabel="chance", title=title)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend()
    _save(figure, path)


def equity_grids(
    result: Equity, names: Sequence[str], board: str, path: Path, seats: Sequence[int] = ()
) -> None:
    """By default, of the players with more than one combo, or else of all."""
    counts = np.isfinite(result.combo_equity).sum(axis=1)
    chosen = seats or np.flatnonzero(counts > 1).tolist() or range(len(names))
    where = f"on {format_cards(board)}" if board else "preflop"
    by_title = {}
    for seat in chosen:
        title = f"{seat + 1}. {names[seat]}: {result.equity[seat]:.1%} {where}"
        if not result.exact:
            worst = np.nanmax(result.grid_stderr(seat))
            title += f"\nsampled: a cell's standard error is at most {worst:.2%}"
        by_title[title] = result.grid(seat)
    grids(by_title, path)


def grids(equities: Mapping[str, Floats], path: Path) -> None:
    """13 x 13 equities, by title."""
    columns, rows = min(len(equities), _GRIDS_A_ROW), -(-len(equities) // _GRIDS_A_ROW)
    figure = Figure(figsize=(6 * columns + 1, 6.2 * rows), layout="constrained")
    colours = colormaps["RdYlBu"].with_extremes(bad="0.95")
    for place, (title, grid) in enumerate(equities.items(), start=1):
        axes = figure.add_subplot(rows, columns, place)
        mesh = axes.pcolormesh(grid, cmap=colours, vmin=0, vmax=1, edgecolors="white")
        axes.set(title=title, aspect="equal", ylim=(13, 0))
        axes.set_axis_off()
        for cell, (name, share) in enumerate(zip(CELL_NAMES, grid.flat, strict=True)):
            text = name if np.isnan(share) else f"{name}\n{share:.0%}"
            ink = "0.65" if np.isnan(share) else "white" if abs(share - 0.5) > 0.32 else "black"
            x, y = cell % 13 + 0.5, cell // 13 + 0.5
            axes.text(x, y, text, ha="center", va="center", fontsize=8, color=ink)
    figure.colorbar(mesh, ax=figure.axes, label="equity", format=PercentFormatter(1), shrink=0.8)
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    try:
        figure.savefig(path, format=path.suffix[1:] or "png", dpi=120)
    except OSError as error:
        raise ValueError(f"{path}: cannot write it ({error.strerror})") from None
