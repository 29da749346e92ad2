"""The figures of `pokerodds equity`: a record for each player, and tables of them."""

from typing import TYPE_CHECKING, Any

from pokerdat import format_cards

from . import shared

if TYPE_CHECKING:
    from pokerdat_odds.equities import Equity

_FIGURES = ("equity", "win", "tie")
_ERRORS = ("stderr", "win_stderr", "tie_stderr")


def money(
    result: "Equity", seat: int, is_hi_lo: bool, committed: list[float] | None
) -> dict[str, float]:
    keys = ["high", "low", "high_stderr", "low_stderr"] if is_hi_lo else []
    keys += ["chips", "chips_stderr"] if committed else []
    put_in = {"committed": committed[seat]} if committed else {}
    return put_in | {key: getattr(result, key)[seat] for key in keys}


def record_of(
    result: "Equity", seat: int, name: str, categories: bool, outs: bool, combos: bool
) -> dict[str, Any]:
    import numpy as np

    from pokerdat_odds.combos import combo_name

    record: dict[str, Any] = {"hand": name}
    record |= {key: getattr(result, key)[seat] for key in (*_FIGURES, *_ERRORS)}
    if categories:
        record["categories"] = result.categories[seat]
        record["categories_stderr"] = result.categories_stderr[seat]
    if outs:
        if result.outs is None:
            raise ValueError("--outs needs a board of 3 or 4 cards")
        record["outs"] = format_cards(result.outs[seat]).split()
    if combos:
        shares, errors = result.combo_equity[seat], result.combo_stderr[seat]
        best_first = np.argsort(-shares, kind="stable")[: np.isfinite(shares).sum()]
        record["combos"] = {combo_name(combo): shares[combo] for combo in best_first}
        record["combo_stderr"] = {combo_name(combo): errors[combo] for combo in best_first}
    return record


def print_shares(records: list[dict[str, Any]], is_sampled: bool) -> None:
    errors = _ERRORS if is_sampled else ()
    rows = [["", *_FIGURES, *(key.replace("_", " ") for key in errors)]]
    for record in records:
        figures = [f"{record[key]:.2%}" for key in _FIGURES]
        figures += [_error(record[key]) for key in errors]
        rows.append([shared.shortened(record["hand"], 20 if is_sampled else 40), *figures])
    shared.print_table(rows)


def print_halves(records: list[dict[str, Any]], is_sampled: bool) -> None:
    if "low" not in records[0]:
        return
    rows = [["", "high", "low", *(["high stderr", "low stderr"] if is_sampled else [])]]
    for record in records:
        rows.append([shared.shortened(record["hand"], 30)])
        rows[-1] += [f"{record[half]:.2%}" for half in ("high", "low")]
        if is_sampled:
            rows[-1] += [_error(record["high_stderr"]), _error(record["low_stderr"])]
    print()
    shared.print_table(rows)


def print_chips(records: list[dict[str, Any]], is_sampled: bool) -> None:
    if "chips" not in records[0]:
        return
    rows = [["", "put in", "gets back", "gain", *(["stderr"] if is_sampled else [])]]
    for record in records:
        put_in, back = record["committed"], record["chips"]
        rows.append([shared.shortened(record["hand"], 30)])
        rows[-1] += [f"{put_in:,.2f}", f"{back:,.2f}", f"{back - put_in:+z,.2f}"]
        if is_sampled:
            rows[-1].append(f"{record['chips_stderr']:,.2f}")
    print()
    shared.print_table(rows)


def print_details(records: list[dict[str, Any]], is_sampled: bool) -> None:
    def cells(figure: str, error: str) -> list[str]:
        return [figure, error] if is_sampled else [figure]

    names = [shared.shortened(record["hand"], 20) for record in records]
    if "categories" in records[0]:
        rows = [["", *(cell for name in names for cell in cells(name, "stderr"))]]
        for category in records[0]["categories"]:
            shares = [record["categories"][category] for record in records]
            errors = [record["categories_stderr"][category] for record in records]
            if any(shares):
                rows.append([category])
                for share, error in zip(shares, errors, strict=True):
                    rows[-1] += cells(f"{share:.2%}", _error(error))
        print()
        shared.print_table(rows)
    if "outs" in records[0]:
        print()
        for name, record in zip(names, records, strict=True):
            count = len(record["outs"])
            print(f"{name}: {count} out{'s' * (count != 1)}", *record["outs"])
    for name, record in zip(names, records, strict=True):
        if "combos" in record:
            rows = [[name, *cells("equity", "stderr")]]
            for combo, share in record["combos"].items():
                rows.append([combo, *cells(f"{share:.2%}", _error(record["combo_stderr"][combo]))])
            print()
            shared.print_table(rows)


def _error(error: float) -> str:
    return f"{error:.3%}" if error >= 1e-4 else f"{error:.5%}"
