"""The command that checks tables, and the releases that hold them."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pokerdat import Table, TableError
from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.progress import Progress
from pokerdat_gen.project.embed import require_embedded
from pokerdat_gen.project.settings import Settings
from pokerdat_gen.project.stale import Records, require_fresh
from pokerdat_gen.release import RETRIES, TIMEOUT_SECONDS
from pokerdat_io.options import AsJson
from pokerdat_io.text import printable

from .display import progress_bar
from .inspecting import read_table
from .options import (
    ArraysFiles,
    LockPath,
    MachineFiles,
    ProjectPath,
    RulesFiles,
    ValuesFiles,
    settings_for,
    with_definitions,
)
from .release_options import Keys, NoKey, Retries, Timeout, store_at, trust_for, warn_if_yanked

if TYPE_CHECKING:
    from pokerdat_gen.project.verify import Checker
    from pokerdat_gen.release.reading import Release
    from pokerdat_gen.release.trust import Trust
    from pokerdat_gen.verify import Report

_ONLY_CHECKSUMS = "only the checksums were checked"


def verify(
    path: Annotated[
        str | None,
        typer.Argument(
            help="A table file, - for stdin, a folder of tables, a release, or a store's address.",
            show_default="the project's out",
        ),
    ] = None,
    version: Annotated[
        str | None, typer.Option(help="Only this release of a store.", show_default="all")
    ] = None,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Check every hand and every transition.")
    ] = False,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Build the tables again, and compare the digests.")
    ] = False,
    key: Keys = None,
    no_key: NoKey = False,
    rules: RulesFiles = None,
    values: ValuesFiles = None,
    machine: MachineFiles = None,
    arrays: ArraysFiles = None,
    lock: LockPath = None,
    project: ProjectPath = None,
    timeout: Timeout = TIMEOUT_SECONDS,
    retries: Retries = RETRIES,
    as_json: AsJson = False,
) -> None:
    """Check tables or releases. That covers checksums, scores, manifests and signatures.

    \b
    Examples:
      tablegen verify
      tablegen verify artifacts/poker.dat --exhaustive
      tablegen verify releases --version 1.0.0 --key release.key.pub
    """
    from pokerdat_gen.project.verify import require_present
    from pokerdat_gen.release.auditing import releases_to_check
    from pokerdat_gen.release.versions import LATEST

    settings, given = with_definitions(
        settings_for(project, lock), rules=rules, values=values, machine=machine, arrays=arrays
    )
    address = path or str(settings.out)
    store, failures = store_at(address, timeout, retries), dict[str, TableError]()
    # The project as it stands can give only one release, so that is not asked of them all.
    releases = releases_to_check(store, version, LATEST if rebuild else None, failures.__setitem__)
    is_loose = not (releases or failures)
    if is_loose and (key or version):
        raise ReleaseError(
            f"{address}: it is not a release, so it has no signature and no version."
        )
    trust = trust_for(key, no_key, project) if releases else None

    with progress_bar() as progress:
        run = _Run(settings, exhaustive, rebuild, progress, as_json)
        if is_loose:
            run.check_tables(_loose_tables(Path(store.address)), {}, must_be_current=bool(given))
        for release in releases:
            assert trust is not None
            try:
                run.check_release(release, trust)
            except TableError as error:
                failures[release.version] = error
    found = {"path": store.address, "ok": not failures, "tables": run.results}
    found |= {"releases": run.releases}
    if failures:
        if as_json:
            causes = {name: str(error) for name, error in failures.items()}
            print(json.dumps(found | {"failures": causes}, indent=2))
        lines = "".join(f"\nrelease {name}: {error}" for name, error in failures.items())
        count = f"{len(failures)} of {len(failures) + len(run.releases)}"
        raise ReleaseError(f"{store.address}: {count} releases failed.{lines}")
    results = run.results
    require_present(given, [result["name"] for result in results], store.address)
    if not (releases or given or rebuild) and Path(address).resolve() == settings.out.resolve():
        usual = [recipe for recipe in settings.recipes.values() if not recipe.on_request]
        lost = [recipe for recipe in usual if not settings.path_of(recipe).exists()]
        require_fresh(settings, list(filter(Records(settings).of, lost)))
        require_embedded(settings, list(settings.recipes.values()))
    unchecked = {result["name"]: None for result in results if result["level"] == "checksums"}
    if unchecked and (releases or len(results) > 1):
        run.say(f"{', '.join(unchecked)}: {_ONLY_CHECKSUMS}")
    if as_json:
        is_one_file = not releases and not Path(store.address).is_dir()
        print(json.dumps((results[0] if is_one_file else found) | {"rebuilt": rebuild}, indent=2))


@dataclass
class _Run:
    """Does the checks, and tells of each as it passes."""

    settings: Settings
    exhaustive: bool
    rebuild: bool
    progress: Progress
    is_silent: bool

    def __post_init__(self) -> None:
        self.releases: list[dict[str, Any]] = []
        self.results: list[dict[str, Any]] = []
        # Releases share most of their tables, and the check of one can take a minute.
        self._reports: dict[tuple[str, int], Report] = {}

    def say(self, line: str) -> None:
        if not self.is_silent:
            print(printable(line), flush=True)

    def passed(self, line: str) -> None:
        self.say(f"ok  {line}")

    def check_release(self, release: "Release", trust: "Trust") -> None:
        from pokerdat_gen.release.reading import checked_tables

        if trust.has_keys:
            release.require_fitting_name()
        if signer := trust.check(release):
            self.passed(f"signature: release {release.version}, by the key {signer}")
        elif release.signature:
            self.say(f"not checked  signature of release {release.version}: give --key")
        warn_if_yanked(release)
        self.check_tables(checked_tables(release), release.manifest.provenance)
        self.say(f"release {release.version}: the manifest, SHA256SUMS and the files agree")
        summary = {"version": release.version, "signed_by": signer, "yanked": release.yanked}
        self.releases.append(summary)

    def check_tables(
        self,
        tables: Iterable[tuple[Table, int]],
        provenance: Mapping[str, Any],
        must_be_current: bool = False,
    ) -> None:
        """Each table comes with its file's size."""
        from pokerdat_gen.project.rebuild import rebuilt
        from pokerdat_gen.project.verify import Checker

        settings, progress = self.settings, self.progress
        with ExitStack() as stack:
            if self.rebuild:
                tables = list(tables)
                digests = {table.info.name: table.info.digest for table, _ in tables}
                settings = stack.enter_context(rebuilt(settings, digests, provenance, progress))
                self.passed(f"rebuild: the same digests for {', '.join(digests)}")
            checker = Checker(settings, self.exhaustive, must_be_current, progress, self.passed)
            self.results += [self._check(checker, *table) for table in tables]

    def _check(self, checker: "Checker", table: Table, file_bytes: int) -> dict[str, Any]:
        from pokerdat_gen.verify import check_sections

        started, key = time.perf_counter(), (table.info.digest, file_bytes)
        if report := self._reports.get(key):
            check_sections(table)
            self.passed("checksums: the same content as a table that was checked above")
        else:
            report = self._reports[key] = checker.check(table, file_bytes)
        seconds = time.perf_counter() - started
        for line in report.unchecked:
            self.say(f"not checked  {line}")
        outcome = _ONLY_CHECKSUMS if report.level == "checksums" else f"verified in {seconds:.1f} s"
        self.say(f"{table.origin}: {outcome}")
        identity = {"path": table.origin, "name": table.info.name, "digest": table.info.digest}
        return {**identity, "ok": True, **report._asdict(), "seconds": seconds}


def _loose_tables(path: Path) -> Iterator[tuple[Table, int]]:
    from pokerdat_gen.release.publish import table_files

    return map(read_table, table_files(path) if path.is_dir() else [path])
