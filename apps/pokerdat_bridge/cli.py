"""The `bridgedeal` command. Its one-letter flags are `dealer`'s."""

import json
import sys
import time
from typing import Annotated

import typer

from pokerdat_io import launch
from pokerdat_io.options import version_option
from pokerdat_io.text import input_is_typed

from .dealer import DEFAULT_ATTEMPTS, Run
from .errors import ScriptError
from .language.statements import MAX_DEALS
from .output.report import EXPORTS, LAYOUTS, Report
from .script import DEFAULT_DEALS, Script, shortfall

app = typer.Typer(pretty_exceptions_enable=False)


@app.command(context_settings={"help_option_names": ["-h", "--help"]})
def deal(
    path: Annotated[
        str | None, typer.Argument(metavar="[SCRIPT]", show_default="standard input")
    ] = None,
    produce: Annotated[
        int,
        typer.Option(
            "-p",
            "--produce",
            help="Stop after so many deals.",
            show_default="40, if deals are printed",
        ),
    ] = 0,
    generate: Annotated[
        int,
        typer.Option(
            "-g",
            "--generate",
            help="Stop after so many attempts.",
            show_default="10,000,000",
        ),
    ] = 0,
    seed: Annotated[int | None, typer.Option("-s", "--seed", help="Repeat a run.")] = None,
    form: Annotated[
        str | None,
        typer.Option("--format", help=f"Instead of print actions: {', '.join(EXPORTS + LAYOUTS)}."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the plan and the probability, and stop.")
    ] = False,
    plain: Annotated[bool, typer.Option("--plain", help="Deal all four hands, then test.")] = False,
    toggles: Annotated[
        int, typer.Option("-v", count=True, help="Leave out the summary.", show_default=False)
    ] = 0,
    quiet: Annotated[bool, typer.Option("-q", help="Leave out what printpbn prints.")] = False,
    meter: Annotated[bool, typer.Option("-m", help="Show progress, terminal or not.")] = False,
    patience: Annotated[
        float | None, typer.Option("-t", min=0, help="Give up after so many seconds with no deal.")
    ] = None,
    two_ways: Annotated[bool, typer.Option("-2", help="Also swap East and West.")] = False,
    six_ways: Annotated[bool, typer.Option("-3", help="Also permute East, South, West.")] = False,
    ignored: Annotated[bool, typer.Option("-0", "-u", hidden=True)] = False,
    version: Annotated[bool, version_option("bridgedeal", "-V")] = False,
) -> None:
    """Deal bridge hands that meet a script in the language of `dealer`."""
    form = "json" if as_json else form and form.lower()
    if form not in (None, *EXPORTS, *LAYOUTS):
        raise typer.BadParameter(f"--format must be one of {', '.join(EXPORTS + LAYOUTS)}")
    if not 0 <= min(produce, generate) <= max(produce, generate) <= MAX_DEALS:
        raise typer.BadParameter(f"-p and -g must be from 0 to {MAX_DEALS:,}")
    if path is None and input_is_typed():
        raise typer.BadParameter("give a script's file, or a script on standard input")
    swaps, swapped = (6, [1, 2, 3]) if six_ways else (2, [1, 3]) if two_ways else (1, [])
    script = Script.from_file(path or "-", plain=plain or swaps > 1)
    program = script._program
    if program.held[swapped].any() or any(seat in swapped for seat, _ in program.lengths):
        raise ScriptError("-2 and -3 would move predealt cards to another seat")
    if explain:
        _explain(script, seed, form == "json")
        return

    run = Run(script._engine, seed, swaps)
    report = Report(program, run, path or "(null)", form, quiet, has_summary=toggles % 2 == 0)
    asked = produce or program.produce or DEFAULT_DEALS * report.prints_deals
    attempts = generate or program.generate or DEFAULT_ATTEMPTS
    # On a terminal that also shows the deals, they are the progress.
    is_watched = sys.stderr.isatty() and not (report.prints_deals and sys.stdout.isatty())
    with _Meter(meter or is_watched) as progress:
        report.write(asked or attempts, attempts, patience, progress)
    if run.produced < asked:
        print(f"bridgedeal: {shortfall(run, asked)}", file=sys.stderr)


def _explain(script: Script, seed: int | None, as_json: bool) -> None:
    if not as_json:
        print(script.explain(seed=seed))
        return
    value, exact, stderr = script.probability(seed=seed)
    fraction = str(value) if exact else None
    print(
        json.dumps(
            {"probability": float(value), "exact": exact, "fraction": fraction, "stderr": stderr}
        )
    )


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
