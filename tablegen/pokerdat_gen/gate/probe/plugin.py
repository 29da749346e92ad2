"""The pytest plugin: collect the benchmarks, and run each one when the gate names it."""

import os
import sys
from collections import Counter
from typing import Any

import pytest

from .channel import Channel, Message
from .fixture import GatedBenchmark, Measurement
from .tables import kernel_name, table_benchmarks


class Probe:
    def __init__(self, channel: Channel, orders: Message) -> None:
        self._channel, self._orders = channel, orders
        self._faults: dict[str, str] = {}
        self._measurement = Measurement(channel, orders, {})
        self._foreign_file = ""
        self._table_files = set(map(os.path.basename, orders["tables"].values()))
        if orders.get("is_alone") is False:
            sys.addaudithook(self._watch_files)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self._faults[report.nodeid] = _cause(report)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        items[:] = [item for item in items if "benchmark" in getattr(item, "fixturenames", ())]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        items = {
            name: pytest.Function.from_parent(session, name=name, callobj=function)
            for name, function in table_benchmarks(self._orders["tables"])
        }
        items |= _by_name(session.items)
        order = self._channel.ask(
            names=list(items), faults=self._faults, kernel=kernel_name(self._orders["tables"])
        )
        while "run" in order:
            item = items[order["run"]]
            self._measurement = Measurement(self._channel, self._orders, order)
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
            order = self._channel.ask(**self._outcome())
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_call(self, item: pytest.Function) -> None:
        GatedBenchmark.take_over(item.funcargs["benchmark"], self._measurement)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.passed:
            self._measurement.fault = self._measurement.fault or _cause(report)

    def _outcome(self) -> Message:
        outcome = self._measurement.outcome()
        if self._foreign_file and not outcome["fault"]:
            outcome["fault"] = (
                f"the workloads read {self._foreign_file}, so both sides would measure one table. "
                "Load it by name, with pokerdat.load(rules=NAME)"
            )
        return outcome

    def _watch_files(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Each side must read its own copy of a table, and not one that a path or a package has."""
        if event == "open" and isinstance(arguments[0], (str, os.PathLike)):
            path = os.path.abspath(arguments[0])
            is_ours = os.path.basename(path) in self._table_files
            if is_ours and os.path.dirname(path) != os.environ.get("POKERDAT_PATH"):
                self._foreign_file = path


def _by_name(items: list[Any]) -> dict[str, Any]:
    """Without its file, unless that is needed to tell two apart."""
    short = [item.nodeid.partition("::")[2] for item in items]
    counts = Counter(short)
    pairs = zip(short, items, strict=True)
    return {name if counts[name] == 1 else item.nodeid: item for name, item in pairs}


def _cause(report: pytest.CollectReport | pytest.TestReport) -> str:
    if report.skipped:
        reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else "expected to fail"
        return f"it was skipped ({reason.removeprefix('Skipped: ')})"
    lines = report.longreprtext.splitlines()
    errors = [line[1:].strip() for line in lines if line.startswith("E ")]
    return f"it failed ({(errors or lines or [''])[0][:300]})"
