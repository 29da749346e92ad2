"""The `bridgedeal` command. Its one-letter flags are `dealer`'s."""

import json
import os
import re
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, TextIO

import typer

from pokerdat_io import launch
from pokerdat_io.options import version_option
from pokerdat_io.text import input_is_typed

from .boards import Seating
from .dealer import Dealer
from .errors import ScriptError
from .language.program import Program
from .language.statements import MAX_DEALS
from .mix import read_shares
from .output.report import EXPORTS, LAYOUTS, Report, Style
from .run import DEFAULT_ATTEMPTS, shortfall
from .script import DEFAULT_DEALS, Script

# A line of \b keeps the next paragraph as it is typed.
_EXAMPLES = """\b
Examples:
  echo "hcp(north) >= 22 and spades(south) >= 6" | bridgedeal -p 4
  bridgedeal lesson.dl -p 16 --format pbn > boards.pbn
  bridgedeal lesson.dl -p 16 --mix stayman,transfer:3 --rotate
  bridgedeal lesson.dl -p 12 --first-board 17 --format html > handout.html
  bridgedeal lesson.dl --explain
"""

app = typer.Typer(pretty_exceptions_enable=False, rich_markup_mode=None)


def _option(*flags: str, takes: str | None = None, text: str) -> Any:
    return typer.Option(*flags, metavar=takes, help=text, show_default=False)


def _hidden(*flags: str) -> Any:
    return typer.Option(*flags, hidden=True)


@app.command(context_settings={"help_option_names": ["-h", "--help"]}, epilog=_EXAMPLES)
def deal(
    path: Annotated[
        str | None,
        typer.Argument(metavar="SCRIPT", hidden=True),
    ] = None,
    produce: Annotated[
        int,
        _option("-p", "--produce", takes="N", text="Stop after N deals; 40 if deals are printed."),
    ] = 0,
    generate: Annotated[
        int, _option("-g", "--generate", takes="N", text="Stop after N attempts, or 10,000,000.")
    ] = 0,
    seed: Annotated[int | None, _option("-s", "--seed", takes="N", text="Repeat a run.")] = None,
    mix: Annotated[
        list[str] | None,
        _option(
            "--mix",
            takes="NAME,NAME:2,...",
            text="Fill a share of the deals with each of these variables, and shuffle them.",
        ),
    ] = None,
    rotate: Annotated[
        bool, _option("--rotate", text="Move the hands one seat round the table with each board.")
    ] = False,
    first_board: Annotated[
        int, _option("--first-board", takes="N", text="Number the boards from N.")
    ] = 1,
    form: Annotated[
        str | None,
        _option(
            "--format",
            takes="FORMAT",
            text=f"In place of the print actions: {', '.join(EXPORTS + LAYOUTS)}.",
        ),
    ] = None,
    as_json: Annotated[bool, _option("--json", text="The same as --format json.")] = False,
    title: Annotated[
        str | None, _option("-T", "--title", takes="TEXT", text="In place of the script's title.")
    ] = None,
    parameters: Annotated[
        list[str] | None,
        _option("--param", takes="N=TEXT", text="What stands for one of $0 to $9 in the script."),
    ] = None,
    csv: Annotated[
        str | None,
        _option("-C", "--csv", takes="FILE", text="Add the rows of csvrpt to this file."),
    ] = None,
    explain: Annotated[
        bool, _option("--explain", text="Show the plan and the probability, and stop.")
    ] = False,
    plain: Annotated[bool, _option("--plain", text="Deal all four hands, then test.")] = False,
    toggles: Annotated[
        int, typer.Option("-v", count=True, help="Leave out the summary.", show_default=False)
    ] = 0,
    quiet: Annotated[bool, _option("-q", text="Leave out what printpbn prints.")] = False,
    meter: Annotated[bool, _option("-m", text="Show progress, terminal or not.")] = False,
    patience: Annotated[
        float | None, _option("-t", takes="SECONDS", text="Give up after so long with no deal.")
    ] = None,
    two_ways: Annotated[bool, _option("-2", text="Also swap East and West.")] = False,
    six_ways: Annotated[bool, _option("-3", text="Also permute East, South and West.")] = False,
    ignored: Annotated[bool, _hidden("-0", "-u")] = False,
    # DealerV2's flags for its parameters, apart from the three that dealer has taken.
    one: Annotated[str | None, _hidden("-1")] = None,
    four: Annotated[str | None, _hidden("-4")] = None,
    five: Annotated[str | None, _hidden("-5")] = None,
    six: Annotated[str | None, _hidden("-6")] = None,
    seven: Annotated[str | None, _hidden("-7")] = None,
    eight: Annotated[str | None, _hidden("-8")] = None,
    nine: Annotated[str | None, _hidden("-9")] = None,
    version: Annotated[bool, version_option("bridgedeal", "-V")] = False,
) -> None:
    """Deal bridge hands that meet a script in the language of `dealer`.

    SCRIPT is a file. Without one, the script is read from standard input.
    """
    form = "json" if as_json else form and form.lower()
    swaps = 6 if six_ways else 2 if two_ways else 1
    if form not in (None, *EXPORTS, *LAYOUTS):
        raise typer.BadParameter(f"--format must be one of {', '.join(EXPORTS + LAYOUTS)}")
    if not 0 <= min(produce, generate) <= max(produce, generate) <= MAX_DEALS:
        raise typer.BadParameter(f"-p and -g must be from 0 to {MAX_DEALS:,}")
    if patience is not None and patience < 0:
        raise typer.BadParameter("-t must not be negative")
    if mix and swaps > 1:
        raise typer.BadParameter("--mix would shuffle the deals that -2 and -3 keep together")
    if path is None and input_is_typed():
        raise typer.BadParameter("give a script's file, or a script on standard input")

    by_flag = {1: one, 4: four, 5: five, 6: six, 7: seven, 8: eight, 9: nine}
    given = [f"{digit}={text}" for digit, text in by_flag.items() if text is not None]
    texts = _read_parameters(given + (parameters or []))
    script = Script.from_file(path or "-", plain=plain or swaps > 1, parameters=texts)
    program, shares = script._program, ",".join(mix) if mix else None
    _check_swaps(program, swaps)
    if explain:
        _explain(script, shares, seed, form == "json")
        return

    style = Style(
        source=path or "(null)",
        title=script.title if title is None else title,
        form=form,
        is_quiet=quiet,
        has_summary=toggles % 2 == 0,
        open_csv=None if csv is None else _csv_opener(csv, program, path),
    )
    run = script._run(seed, shares, swaps)
    report = Report(program, run, Seating(program, first_board, rotate), style)
    asked = produce or program.produce or (DEFAULT_DEALS if report.prints_deals or mix else 0)
    attempts = generate or program.generate or DEFAULT_ATTEMPTS
    # On a terminal that also shows the deals, they are the progress.
    is_watched = sys.stderr.isatty() and not (report.prints_deals and sys.stdout.isatty())
    with _Meter(meter or is_watched) as progress:
        report.write(asked or attempts, attempts, patience, progress)
    if run.produced < asked:
        print(f"bridgedeal: {shortfall(run.produced, asked, run.attempts)}", file=sys.stderr)


def _read_parameters(given: list[str]) -> dict[int, str]:
    texts: dict[int, str] = {}
    for parameter in given:
        if not (found := re.fullmatch(r"\$?([0-9])=(.*)", parameter, re.DOTALL)):
            raise typer.BadParameter(
                f"--param takes a digit and a text, as 1=west, not {parameter!r}"
            )
        if int(found[1]) in texts:
            raise typer.BadParameter(f"${found[1]} is given twice")
        texts[int(found[1])] = found[2]
    return texts


def _check_swaps(program: Program, swaps: int) -> None:
    swapped = {1: [], 2: [1, 3], 6: [1, 2, 3]}[swaps]
    if program.held[swapped].any() or any(seat in swapped for seat, _ in program.lengths):
        raise ScriptError("-2 and -3 would move predealt cards to another seat")


def _csv_opener(
    name: str, program: Program, script_path: str | None
) -> Callable[[], TextIO] | None:
    """As in DealerV2, the file is added to, unless `w:` comes first and names no drive."""
    if not any(action.name == "csvrpt" for action in program.actions):
        raise ScriptError("--csv is for the action csvrpt, which this script does not have")
    if name == "-":
        return None
    mode = "a"
    if name.startswith("w:") and sys.platform != "win32":
        mode, name = "w", name.removeprefix("w:")
    if (
        script_path not in (None, "-")
        and os.path.exists(name)
        and os.path.samefile(name, script_path)
    ):
        raise ScriptError(f"--csv names the script itself, {name}")
    return partial(open, name, mode, encoding="utf-8")


def _explain(script: Script, mix: str | None, seed: int | None, as_json: bool) -> None:
    from .chances import explanation

    seed = script._seed(seed)
    kinds = script._dealers(read_shares(mix, script._program)) if mix is not None else {}
    if as_json:
        record = _chance(script._dealer, seed)
        if kinds:
            record["kinds"] = {name: _chance(dealer, seed) for name, dealer in kinds.items()}
        print(json.dumps(record))
    elif kinds:
        print("\n\n".join(f"{name}:\n{explanation(kinds[name], seed)}" for name in kinds))
    else:
        print(explanation(script._dealer, seed))


def _chance(dealer: Dealer, seed: int | None) -> dict[str, object]:
    from .chances import probability

    value, exact, stderr = probability(dealer, seed)
    fraction = str(value) if exact else None
    return {"probability": float(value), "exact": exact, "fraction": fraction, "stderr": stderr}


class _Meter:
    def __init__(self, is_shown: bool) -> None:
        self._due = time.monotonic() + 0.2 if is_shown else float("inf")
        self._width = 0

    def __enter__(self) -> "_Meter":
        return self

    def __call__(self, done: float) -> None:
        if done >= 1:
            self.__exit__()
        elif time.monotonic() >= self._due:
            self._due = time.monotonic() + 0.2
            self._width = sys.stderr.write(f"Calculating... {int(100 * done):2}% complete\r")
            sys.stderr.flush()

    def __exit__(self, *_: object) -> None:
        if self._width:
            print(" " * self._width, end="\r", file=sys.stderr, flush=True)
            self._width = 0


main = launch.bridgedeal
