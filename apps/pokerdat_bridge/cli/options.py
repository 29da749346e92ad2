"""The command's options: one list, from which typer and the quick reader both work."""

import getopt
import os
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from pokerdat_bridge.language.statements import MAX_DEALS
from pokerdat_bridge.output.report import EXPORTS, LAYOUTS
from pokerdat_io.text import input_is_typed

_FORMATS = EXPORTS + LAYOUTS
# DealerV2's flags for its parameters, apart from the three that dealer has taken.
_PARAMETER_DIGITS = (1, 4, 5, 6, 7, 8, 9)


class Flag(NamedTuple):
    name: str
    spellings: str
    kind: type
    """bool, int, float, str, or list for a text that may be given more than once."""
    takes: str | None = None
    """What the help calls its value. An int that takes none counts how often it is given."""
    help: str = ""
    """Without any, the flag is hidden."""


FLAGS = [
    Flag("produce", "-p --produce", int, "N", "Stop after N deals; by default 40, if printed."),
    Flag("generate", "-g --generate", int, "N", "Stop after N attempts; by default 10,000,000."),
    Flag("seed", "-s --seed", int, "N", "Repeat a run."),
    Flag("mix", "--mix", list, "NAME,NAME:2,...", "Give each of these variables its share."),
    Flag("rotate", "--rotate", bool, help="Move the hands one seat on with each board."),
    Flag("first_board", "--first-board", int, "N", "Number the boards from N."),
    Flag("form", "--format", str, "FORMAT", f"In place of print actions: {', '.join(_FORMATS)}."),
    Flag("as_json", "--json", bool, help="The same as --format json."),
    Flag("title", "-T --title", str, "TEXT", "In place of the script's title."),
    Flag("parameters", "--param", list, "N=TEXT", "What stands for one of $0 to $9."),
    Flag("csv", "-C --csv", str, "FILE", "Add the rows of csvrpt to this file."),
    Flag("explain", "--explain", bool, help="Show the plan and the probability, and stop."),
    Flag("plain", "--plain", bool, help="Always deal all four hands, then test."),
    Flag("toggles", "-v", int, help="Leave out the summary."),
    Flag("quiet", "-q", bool, help="Leave out what printpbn prints."),
    Flag("meter", "-m", bool, help="Show progress, terminal or not."),
    Flag("patience", "-t", float, "SECONDS", "Give up after so long with no deal."),
    Flag("two_ways", "-2", bool, help="Also swap East and West."),
    Flag("six_ways", "-3", bool, help="Also permute East, South and West."),
    Flag("ignored", "-0 -u", bool),
    *(Flag(f"parameter_{digit}", f"-{digit}", str, "TEXT") for digit in _PARAMETER_DIGITS),
]


class Mistake(ValueError):
    """The options do not make sense."""


class Options:
    """`given` has the values of some flags by name, and perhaps a `path`."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        given = {name: value for name, value in given.items() if value is not None}
        self.path: str | None = given.get("path")
        self.produce: int = given.get("produce", 0)
        self.generate: int = given.get("generate", 0)
        self.seed: int | None = given.get("seed")
        self.mix = ",".join(given["mix"]) if given.get("mix") else None
        self.rotate: bool = given.get("rotate", False)
        self.first_board: int = given.get("first_board", 1)
        self.form: str | None = given["form"].lower() if "form" in given else None
        if given.get("as_json"):
            self.form = "json"
        self.title: str | None = given.get("title")
        self.parameters = _read_parameters(given)
        self.csv: str | None = given.get("csv")
        self.explain: bool = given.get("explain", False)
        self.has_summary: bool = given.get("toggles", 0) % 2 == 0
        self.quiet: bool = given.get("quiet", False)
        self.meter: bool = given.get("meter", False)
        self.patience: float | None = given.get("patience")
        self.swaps = 2 if given.get("two_ways") else 1
        if given.get("six_ways"):
            self.swaps = 6
        self.plain: bool = given.get("plain", False) or self.swaps > 1
        self._check()

    def _check(self) -> None:
        if self.form not in (None, *_FORMATS):
            raise Mistake(f"--format must be one of {', '.join(_FORMATS)}")
        if not all(0 <= count <= MAX_DEALS for count in (self.produce, self.generate)):
            raise Mistake(f"-p and -g must be from 0 to {MAX_DEALS:,}")
        if self.patience is not None and not self.patience >= 0:
            raise Mistake("-t must be 0 seconds or more")
        if self.mix is not None and self.swaps > 1:
            raise Mistake("--mix would shuffle the deals that -2 and -3 keep together")
        if self.path is None and input_is_typed():
            raise Mistake("give a script's file, or a script on standard input")


def _read_parameters(given: Mapping[str, Any]) -> dict[int, str]:
    by_flag = {digit: f"parameter_{digit}" for digit in _PARAMETER_DIGITS}
    texts = {digit: given[name] for digit, name in by_flag.items() if name in given}
    for parameter in given.get("parameters", ()):
        found = re.fullmatch(r"\$?([0-9])=(.*)", parameter, re.DOTALL)
        if not found:
            raise Mistake(f"--param takes a digit and a text, as 1=west, not {parameter!r}")
        if int(found[1]) in texts:
            raise Mistake(f"${found[1]} is given twice")
        texts[int(found[1])] = found[2]
    return texts


def refuse_parameters_by_taken_flags(words: Sequence[str]) -> None:
    """DealerV2's `-2 west` would otherwise end in a message about a file called west."""
    for flag, word in pairwise(words):
        if flag in ("-0", "-2", "-3") and not word.startswith("-") and not os.path.exists(word):
            raise Mistake(
                f"there is no script {word!r}. If it is the text for ${flag[1]}, write "
                f"--param {flag[1]}=TEXT, since {flag} is dealer's flag and takes no value"
            )


def read_quickly(words: Sequence[str]) -> Options | None:
    """None for anything unusual or wrong, which is left to typer."""
    flags = {spelling: flag for flag in FLAGS for spelling in flag.spellings.split()}
    # getopt would take the start of a long flag for the whole.
    if any(word.startswith("--") and word.partition("=")[0] not in flags for word in words):
        return None
    short = "".join(s[1] + ":" * bool(flag.takes) for s, flag in flags.items() if s[1] != "-")
    long = [s[2:] + "=" * bool(flag.takes) for s, flag in flags.items() if s[1] == "-"]
    try:
        pairs, paths = getopt.gnu_getopt(list(words), short, long)
        given: dict[str, Any] = {"path": paths[0] if paths else None}
        for spelling, text in pairs:
            flag = flags[spelling]
            given[flag.name] = _value(flag, text, given.get(flag.name))
        return Options(given) if len(paths) <= 1 else None
    except (getopt.GetoptError, ValueError):
        return None


def _value(flag: Flag, text: str, so_far: Any) -> Any:
    if flag.kind is bool:
        return True
    if flag.kind is list:
        return [*(so_far or ()), text]
    if not flag.takes:
        return (so_far or 0) + 1
    return flag.kind(text)
