"""Deal, and carry out a script's actions."""

import json
import sys
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from pokerdat_bridge.dealer import Run
from pokerdat_bridge.errors import ScriptError
from pokerdat_bridge.language.program import Action, Program
from pokerdat_io.text import keep_line_ends

from . import Writer
from .exports import Export
from .layouts import EachDeal, KeptDeals, Pages
from .statistics import Average, Frequency

EXPORTS = ("pbn", "lin", "json")
LAYOUTS = ("all", "ew", "compact", "oneline")

_STATISTICS = {"average": Average, "frequency": Frequency}


@dataclass
class Report:
    program: Program
    run: Run
    source: str
    form: str | None
    """One of EXPORTS or LAYOUTS, which takes the place of the script's print actions."""
    is_quiet: bool
    has_summary: bool

    def __post_init__(self) -> None:
        actions = self.program.actions
        if self.form:
            actions = [action for action in actions if action.name in _STATISTICS]
            actions = [Action(f"print{self.form}")] * (self.form in LAYOUTS) + actions
        # A script of statistics alone may run to millions of deals, which JSON then leaves out.
        asked = self.program.actions if self.form == "json" else actions
        self.prints_deals = self.form in ("pbn", "lin") or any(
            a.name not in _STATISTICS for a in asked
        )
        self._actions = [a for a in actions if not (self.is_quiet and a.name == "printpbn")]

    def write(
        self,
        wanted: int,
        attempts: int,
        patience: float | None,
        progress: Callable[[float], object],
    ) -> None:
        """`patience` is how many seconds to wait for the first deal."""
        run, started = self.run, time.perf_counter()
        if self.form in EXPORTS:
            keep_line_ends()
        with closing(KeptDeals()) as kept:
            deals_out, closing_writers = self._deal_writer(), self._closing_writers(kept)
            writers = [deals_out, *closing_writers] if self.prints_deals else closing_writers
            for deals in run.batches(wanted, attempts):
                if len(deals):
                    for writer in writers:
                        sys.stdout.writelines(writer.add(deals, run.produced - len(deals) + 1))
                elif patience and not run.produced and time.perf_counter() - started > patience:
                    raise ScriptError(f"no deal met the condition in {patience:g} seconds")
                progress(max(run.produced / wanted, run.attempts / attempts))
            sys.stdout.writelines(deals_out.finish())
            self._finish(closing_writers, started)

    def _closing_writers(self, kept: KeptDeals) -> list[Writer]:
        """Of the actions that print only at the end."""
        writers: list[Writer] = []
        for action in self._actions:
            if action.name == "print":
                writers.append(Pages(action, kept))
            elif action.name in _STATISTICS:
                writers.append(_STATISTICS[action.name](action, self.run))
        return writers

    def _finish(self, writers: list[Writer], started: float) -> None:
        run = self.run
        if self.form == "json":
            figures = {
                key: getattr(run, key) for key in ("generated", "produced", "attempts", "seed")
            }
            figures["statistics"] = [
                w.record() for w in writers if isinstance(w, Average | Frequency)
            ]
            print(",", json.dumps(figures)[1:])
            return
        # An export is all that standard output holds.
        rest = sys.stderr if self.form in EXPORTS else sys.stdout
        for writer in writers:
            rest.writelines(writer.finish())
        if self.has_summary:
            rest.write(
                f"Generated {run.generated} hands\nProduced {run.produced} hands\n"
                f"Initial random seed {run.seed}\n"
                f"Time needed {time.perf_counter() - started:8.3f} sec\n"
            )

    def _deal_writer(self) -> Writer:
        event = f"Hand simulated by dealer with file {self.source}, seed {self.run.seed}"
        if self.form in EXPORTS:
            return Export(self.form, self.program, event.replace("dealer", "bridgedeal", 1))
        each = [action for action in self._actions if action.name not in ("print", *_STATISTICS)]
        return EachDeal(each, self.program, self.run, event)
