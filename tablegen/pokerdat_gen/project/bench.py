"""Run the gate on a project's tables, and leave its reports."""

import filecmp
import os
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from pokerdat import tablefile
from pokerdat_gen.bench import against, baseline, host, reports
from pokerdat_gen.bench.limits import matches
from pokerdat_gen.bench.probe.tables import HandKind, loader_of, shared_hands
from pokerdat_gen.bench.subjects import Subject
from pokerdat_gen.bench.verdicts import Findings, did_not_run
from pokerdat_gen.errors import GateError
from pokerdat_gen.files.atomic import write_if_changed
from pokerdat_gen.files.names import file_name
from pokerdat_gen.progress import Progress, quiet

from .settings import Settings
from .stale import require_fresh

_REPORTS = {"md": reports.as_markdown, "json": reports.as_json, "xml": reports.as_junit}


def bench(
    settings: Settings,
    *,
    accept: bool = False,
    old_tables: Path | None = None,
    old_code: Path | None = None,
    counts: bool = True,
    times: bool = True,
    progress: Progress = quiet,
) -> Findings:
    """Against old tables or code if any is given, and otherwise against the baseline."""
    if settings.root is None:
        raise GateError("there is no project here or above. Start one with `tablegen init`.")
    if accept and (old_tables or old_code):
        raise GateError("--against needs no baseline, so it cannot be combined with --accept.")
    if not times and (not counts or old_tables or old_code):
        raise GateError(
            "--count-only cannot be combined with --time-only or --against, which only time."
        )
    _remove_reports(settings)
    recipes, options = settings.choose(), settings.bench
    require_fresh(settings, recipes)
    paths = {recipe.name: settings.path_of(recipe) for recipe in recipes}
    subject = Subject(settings.root, options.tests, paths, settings.out)

    if accept:
        findings = baseline.accept(subject, options.baseline, counts, times, progress)
    elif old_tables or old_code:
        findings = _compare(settings, subject, old_tables, old_code, progress)
    else:
        findings = baseline.check(
            subject, options.baseline, options.limits, counts, times, progress
        )
    findings.machine = {"processor": host.processor(), "toolchain": host.toolchain()}
    for pattern in options.limits.by_pattern:
        if not any(matches(verdict.name, pattern) for verdict in findings.verdicts):
            findings.note(f"The limits for {pattern!r} match no benchmark.")
    for name, cause in findings.not_compared.items():
        findings.note(f"{name} is not compared: {cause}.")
    if findings.refusal:
        findings.verdicts.insert(0, did_not_run("the comparison", findings.refusal))

    for suffix, report in _REPORTS.items():
        write_if_changed(settings.out / f"bench.{suffix}", report(findings).encode())
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(reports.as_markdown(findings))
    if findings.refusal:
        failures = [f"FAIL {reports.sentence(verdict)}" for verdict in findings.failures[1:]]
        raise GateError("\n".join([findings.refusal, *findings.notes, *failures]))
    return findings


def _remove_reports(settings: Settings) -> None:
    """An earlier run's report must not pass for that of one which fails early."""
    paths = [settings.out / f"bench.{suffix}" for suffix in _REPORTS]
    for path in paths:
        if path.resolve() == settings.bench.baseline.resolve():
            raise GateError(f"{path}: a report goes there. Give the baseline another name.")
        if path.exists() and not reports.is_report(path):
            raise GateError(f"{path}: tablegen did not write it. Move it away, and run this again.")
    for path in paths:
        path.resolve().unlink(missing_ok=True)


def _compare(
    settings: Settings, new: Subject, tables: Path | None, code: Path | None, progress: Progress
) -> Findings:
    if code and not code.is_dir():
        raise GateError(f"{code}: it is not a folder of older code.")
    earlier = _tables_by_name(tables) if tables else new.tables
    if not earlier.keys() & new.tables.keys():
        raise GateError(
            f"{tables}: it has none of the project's tables, so nothing can be compared."
        )
    shared = {name: earlier[name] for name in new.tables if name in earlier}
    hands = _hands_for_both(shared, new.tables)
    new = replace(new, has_a_rival=tables is not None, hands=hands)
    # Both get a copy, under paths of one length. A workload may need a table that only one has.
    with tempfile.TemporaryDirectory() as scratch:
        old_copies = _copied({**new.tables, **shared}, Path(scratch, "old"))
        new_copies = _copied(new.tables, Path(scratch, "new"))
        measured = {name: old_copies[name] for name in shared}
        old = replace(new, tables=measured, folder=Path(scratch, "old"), code=code)
        new = replace(new, tables=new_copies, folder=Path(scratch, "new"))
        label = " and ".join(str(place) for place in (tables, code) if place)
        findings = against.compare(old, new, label, settings.bench.limits, progress)
    _tell_what_code_was_compared(findings, code, is_all=tables is None)
    for name in (name for name, kind in hands.items() if kind is None):
        findings.not_compared[f"{name}'s look-ups"] = "its two versions take no hand in common"
    if gone := [name for name in earlier if name not in settings.recipes]:
        findings.note(f"Only the old side has {', '.join(gone)}.")
    return findings


def _hands_for_both(old: Mapping[str, Path], new: Mapping[str, Path]) -> dict[str, HandKind | None]:
    """For each table with look-ups whose file differs, so that both sides do the same work."""
    return {
        name: shared_hands(str(path), str(new[name]))
        for name, path in old.items()
        if loader_of(str(new[name])) and not filecmp.cmp(path, new[name], shallow=False)
    }


def _tell_what_code_was_compared(findings: Findings, code: Path | None, is_all: bool) -> None:
    if findings.older_packages:
        findings.note(
            f"From {code}, the old side took {', '.join(sorted(findings.older_packages))}."
        )
    elif code is None:
        findings.note("Both sides ran today's code. To compare code too, add --against-code.")
    elif is_all and not findings.failures:
        raise GateError(f"{code}: the benchmarks import nothing from it, so nothing was compared.")
    else:
        findings.note(f"The benchmarks import nothing from {code}, so no code was compared.")


def _tables_by_name(folder: Path) -> dict[str, Path]:
    """Whatever the files are called, so that a release's own folder will do."""
    found: dict[str, Path] = {}
    for path in sorted(folder.glob("[!.]*.dat")):
        name = tablefile.read(path).info.name
        if found.setdefault(name, path) != path:
            raise GateError(f"{path}: {found[name].name} also holds {name}. Keep one.")
    if not found:
        way_out = (
            "Give an earlier build, one release's folder, or what `tablegen fetch --out` wrote"
        )
        raise GateError(f"{folder}: it is not a folder of .dat files. {way_out}.")
    return found


def _copied(tables: Mapping[str, Path], folder: Path) -> dict[str, Path]:
    folder.mkdir()
    return {
        name: Path(shutil.copyfile(path, folder / file_name(name))) for name, path in tables.items()
    }
