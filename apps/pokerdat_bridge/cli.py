"""The `bridgedeal` command. Its one-letter flags are those of `dealer` and DealerV2."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Annotated, TextIO

import typer
from typer import Option

from pokerdat_io.options import version_option
from pokerdat_io.text import input_is_typed

from .boards import Seating
from .dealer import Dealer
from .errors import ScriptError
from .explanation import explanation, probability
from .language.program import Program
from .language.statements import MAX_DEALS
from .mix import read_shares
from .output.report import EXPORTS, LAYOUTS, OutputOptions, Report
from .run import DEFAULT_ATTEMPTS, shortfall
from .script import DEFAULT_DEALS, Script

_FORMATS = ", ".join(EXPORTS + LAYOUTS)

app = typer.Typer(pretty_exceptions_enable=False, rich_markup_mode=None)


@app.command(context_settings={"help_option_names": ["-h", "--help"], "allow_extra_args": True})
def bridgedeal(
    context: typer.Context,
    path: Annotated[str | None, typer.Argument(metavar="SCRIPT", hidden=True)] = None,
    produce: Annotated[
        int | None,
        Option(
            "-p", "--produce", metavar="N", help="Stop after N deals; by default 40, if printed."
        ),
    ] = None,
    generate: Annotated[
        int | None,
        Option(
            "-g", "--generate", metavar="N", help="Stop after N attempts; by default 10,000,000."
        ),
    ] = None,
    seed: Annotated[int | None, Option("-s", "--seed", metavar="N", help="Repeat a run.")] = None,
    mixes: Annotated[
        list[str] | None,
        Option(
            "--mix",
            metavar="NAME,NAME:2,...",
            help="Mix deals that meet these variables, in these shares.",
        ),
    ] = None,
    rotate: Annotated[
        bool, Option("--rotate", help="Move the hands one seat on with each board.")
    ] = False,
    first_board: Annotated[int, Option(metavar="N", help="Number the boards from N.")] = 1,
    form: Annotated[
        str | None,
        Option("--format", metavar="FORMAT", help=f"Override the print actions: {_FORMATS}."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="The same as --format json.")] = False,
    title: Annotated[
        str | None, Option("-T", "--title", metavar="TEXT", help="Override the script's title.")
    ] = None,
    params: Annotated[
        list[str] | None,
        Option("--param", metavar="N=TEXT", help="The text for one of $0 to $9."),
    ] = None,
    csv: Annotated[
        str | None,
        Option("-C", "--csv", metavar="FILE", help="Add the rows of csvrpt to this file."),
    ] = None,
    explain: Annotated[
        bool, Option("--explain", help="Show the plan and the probability, and stop.")
    ] = False,
    plain: Annotated[
        bool, Option("--plain", help="Always deal all four hands, then test.")
    ] = False,
    summary_toggles: Annotated[
        int, Option("-v", count=True, show_default=False, help="Leave out the summary.")
    ] = 0,
    quiet: Annotated[bool, Option("-q", help="Leave out what printpbn prints.")] = False,
    meter: Annotated[bool, Option("-m", help="Show progress, even without a terminal.")] = False,
    timeout: Annotated[
        float | None,
        Option("-t", metavar="SECONDS", help="Give up after this long without a deal."),
    ] = None,
    swap_two: Annotated[bool, Option("-2", help="Also swap East and West.")] = False,
    swap_three: Annotated[bool, Option("-3", help="Also permute East, South and West.")] = False,
    # These two flags of dealer ask for what is the default here.
    swap_none: Annotated[bool, Option("-0", hidden=True)] = False,
    upper_case: Annotated[bool, Option("-u", hidden=True)] = False,
    # DealerV2's flags for its parameters, apart from the three digits that dealer uses.
    param_1: Annotated[str | None, Option("-1", hidden=True)] = None,
    param_4: Annotated[str | None, Option("-4", hidden=True)] = None,
    param_5: Annotated[str | None, Option("-5", hidden=True)] = None,
    param_6: Annotated[str | None, Option("-6", hidden=True)] = None,
    param_7: Annotated[str | None, Option("-7", hidden=True)] = None,
    param_8: Annotated[str | None, Option("-8", hidden=True)] = None,
    param_9: Annotated[str | None, Option("-9", hidden=True)] = None,
    version: Annotated[bool, version_option("bridgedeal", "-V")] = False,
) -> None:
    """Deal bridge hands that meet a script in the language of `dealer`.

    SCRIPT is a file. Without one, standard input is read.

    \b
    Examples:
      echo "hcp(north) >= 22 and spades(south) >= 6" | bridgedeal -p 4
      bridgedeal lesson.dl -p 16 --format pbn > boards.pbn
      bridgedeal lesson.dl -p 16 --mix stayman,transfer:3 --rotate
      bridgedeal lesson.dl -p 12 --first-board 17 --format html > handout.html
      bridgedeal lesson.dl --explain
    """
    _check_arguments(path, context.args, {0: swap_none, 2: swap_two, 3: swap_three})
    parameters = _parse_parameters(
        params or (),
        {1: param_1, 4: param_4, 5: param_5, 6: param_6, 7: param_7, 8: param_8, 9: param_9},
    )
    mix = ",".join(mixes) if mixes else None
    if as_json and form and form.lower() != "json":
        raise typer.BadParameter("give --json or --format, not both")
    form = "json" if as_json else form and form.lower()
    swaps = 6 if swap_three else 2 if swap_two else 1
    if form not in (None, *EXPORTS, *LAYOUTS):
        raise typer.BadParameter(f"--format must be one of {_FORMATS}")
    if not all(0 <= (count or 0) <= MAX_DEALS for count in (produce, generate)):
        raise typer.BadParameter(f"-p and -g must be from 0 to {MAX_DEALS:,}")
    if timeout is not None and not timeout >= 0:
        raise typer.BadParameter("-t must be 0 seconds or more")
    if mix is not None and swaps > 1:
        raise typer.BadParameter("--mix would shuffle the deals that -2 and -3 keep together")

    script = Script.from_file(
        "-" if path is None else path, plain=plain or swaps > 1, parameters=parameters
    )
    program, seed = script._program, script._seed(seed)
    _check_swaps(program, swaps)
    if explain:
        _explain(script, mix, seed, form == "json")
        return

    output = OutputOptions(
        source=path or "(null)",
        title=script.title if title is None else title,
        form=form,
        is_quiet=quiet,
        has_summary=summary_toggles % 2 == 0,
        is_seeded=seed is not None,
        open_csv=None if csv is None else _csv_opener(csv, program, path),
    )
    run = script._run(seed, mix, swaps)
    report = Report(program, run, Seating(program, first_board, rotate), output)
    wanted = produce or program.produce or (DEFAULT_DEALS if report.prints_deals or mix else 0)
    attempts = generate or program.generate or DEFAULT_ATTEMPTS
    # Deals that are printed on a terminal show the progress themselves.
    is_watched = sys.stderr.isatty() and not (report.prints_deals and sys.stdout.isatty())
    with _ProgressMeter(meter or is_watched) as progress:
        report.write(wanted or attempts, attempts, timeout, progress)
    if run.produced < wanted:
        cause = shortfall(run.produced, wanted, run.attempts)
        if report.writes_board_file or csv is not None:
            raise ScriptError(cause)
        # Scripts for dealer often let `generate` end the run, and expect status 0.
        print(f"bridgedeal: {cause}", file=sys.stderr)


def _check_arguments(path: str | None, extra: list[str], swap_flags: Mapping[int, bool]) -> None:
    """Require one script. DealerV2's `-2 west` gets a better message than "no such file"."""
    digits = [digit for digit, is_given in swap_flags.items() if is_given]
    missing = [word for word in (path, *extra) if word and word != "-" and not os.path.exists(word)]
    if digits and missing:
        raise ScriptError(
            f"there is no script {missing[0]!r}. If it is the text for ${digits[0]}, write "
            f"--param {digits[0]}=TEXT, since -{digits[0]} is dealer's flag and takes no value"
        )
    if extra:
        raise typer.BadParameter(f"give one script, not both {path!r} and {extra[0]!r}")
    if path is None and input_is_typed():
        raise typer.BadParameter("give a script's file, or a script on standard input")


def _parse_parameters(params: Sequence[str], by_flag: Mapping[int, str | None]) -> dict[int, str]:
    """Merge each `--param N=TEXT` with the texts given by `-1` to `-9`."""
    texts = {digit: text for digit, text in by_flag.items() if text is not None}
    for param in params:
        found = re.fullmatch(r"\$?([0-9])=(.*)", param, re.DOTALL)
        if not found:
            raise typer.BadParameter(f"--param takes a digit and a text, as 1=west, not {param!r}")
        if int(found[1]) in texts:
            raise typer.BadParameter(f"${found[1]} is given twice")
        texts[int(found[1])] = found[2]
    return texts


def _check_swaps(program: Program, swaps: int) -> None:
    """Refuse `-2` and `-3` if a seat that they move has a predeal."""
    swapped = {1: [], 2: [1, 3], 6: [1, 2, 3]}[swaps]
    if program.held[swapped].any() or any(seat in swapped for seat, _ in program.lengths):
        raise ScriptError("-2 and -3 would move predealt cards to another seat")


def _csv_opener(
    name: str, program: Program, script_path: str | None
) -> Callable[[], TextIO] | None:
    """A function that opens the `--csv` file, or None for standard output.

    As in DealerV2, rows are appended unless the name starts with `w:`. On Windows that is a drive.
    """
    if not any(action.name == "csvrpt" for action in program.actions):
        raise ScriptError("--csv is for the action csvrpt, which this script does not have")
    if name == "-":
        return None
    mode = "a"
    if name.startswith("w:") and sys.platform != "win32":
        mode, name = "w", name.removeprefix("w:")
    if not name:
        raise ScriptError("--csv needs a file's name")
    if (
        script_path not in (None, "-")
        and os.path.exists(name)
        and os.path.samefile(name, script_path)
    ):
        raise ScriptError(f"--csv names the script itself, {name}")
    return partial(open, name, mode, encoding="utf-8")


def _explain(script: Script, mix: str | None, seed: int | None, as_json: bool) -> None:
    kinds = script._dealers(read_shares(mix, script._program)) if mix is not None else {}
    if as_json:
        record = _probability_record(script._dealer, seed)
        if kinds:
            record["kinds"] = {
                name: _probability_record(dealer, seed) for name, dealer in kinds.items()
            }
        print(json.dumps(record))
    elif kinds:
        print("\n\n".join(f"{name}:\n{explanation(kinds[name], seed)}" for name in kinds))
    else:
        print(explanation(script._dealer, seed))


def _probability_record(dealer: Dealer, seed: int | None) -> dict[str, object]:
    value, exact, stderr = probability(dealer, seed)
    fraction = str(value) if exact else None
    return {"probability": float(value), "exact": exact, "fraction": fraction, "stderr": stderr}


class _ProgressMeter:
    """A percentage on standard error. Call it with the fraction that is done."""

    def __init__(self, is_shown: bool) -> None:
        self._due = time.monotonic() + 0.2 if is_shown else float("inf")
        self._width = 0

    def __enter__(self) -> "_ProgressMeter":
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
