"""Build what is stale, compare it with the lock, and write it."""

import shutil
import time
import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from pokerdat_gen.errors import BuildError
from pokerdat_gen.files import atomic
from pokerdat_gen.files.names import is_table_file
from pokerdat_gen.inputs import Inputs
from pokerdat_gen.progress import Progress, quiet
from pokerdat_gen.recipe import Recipe

from .embed import embedding_faults
from .lock import Lock
from .settings import Settings
from .stale import Record, Records, shard_stamp

if TYPE_CHECKING:
    from concurrent.futures import Future

    from pokerdat_gen.job import Job

_SHARDS = ".shards"


@dataclass
class Build:
    """One run. Nothing but shards is written until every table has passed the lock."""

    settings: Settings
    force: bool = False
    update_lock: bool = False
    locked: bool = False
    workers: int | None = None
    """By default one for each core."""
    scheduler: str | None = None
    progress: Progress = quiet

    def __post_init__(self) -> None:
        if self.locked and self.update_lock:
            raise BuildError("--locked forbids a change to the lock, so leave out --update-lock.")
        self.records: dict[str, Record] = {}
        """Of every table of the run, built now or earlier."""
        self._stored = Records(self.settings)
        self._known: dict[str, Inputs] = {}
        self._staged: dict[str, Path] = {}
        self._unsure: set[str] = set()

    def run(self, recipes: Sequence[Recipe]) -> list[str]:
        """Build these tables, and the project's that they need. Return those that were stale."""
        self._forced = {recipe.name for recipe in recipes if self.force}
        self._lock = self.settings.read_lock(self.update_lock)
        self.recipes = self.settings.with_needs(recipes)
        if self.locked:
            self.settings.require_locked(self._lock, self.recipes)
        atomic.remove_partials(self.settings.out, "*.dat", before=time.time())
        atomic.remove_abandoned_folders(self.settings.out)

        for recipe in self.recipes:
            if reason := self._stored.blind_spot(recipe):
                self._unsure.add(recipe.name)
                warnings.warn(f"{recipe.name}: {reason}.", stacklevel=1)
        waiting = [recipe for recipe in self.recipes if not self._take_if_fresh(recipe)]
        with ExitStack() as stack:
            if waiting:
                self._make_all(waiting, stack.enter_context(atomic.staging(self.settings.out)))
            if self.update_lock:
                # Another build may have changed the lock meanwhile.
                lock = stack.enter_context(Lock.updating(self._lock.path))
                for recipe in self.recipes:
                    self._compare(lock, recipe, self.records[recipe.name])
            built = [recipe for recipe in self.recipes if recipe.name in self._staged]
            for recipe in built:
                self._install(recipe)
        return [recipe.name for recipe in built]

    def _is_ready(self, recipe: Recipe) -> bool:
        unfinished = {other.name for other in self.recipes} - self.records.keys()
        return unfinished.isdisjoint(recipe.needs)

    def _take_if_fresh(self, recipe: Recipe) -> bool:
        """A table is fresh even if one that it needs was built again, to the same digest."""
        if not self._is_ready(recipe):
            return False
        record = self._stored.of(recipe)
        digests = {name: done.content["digest"] for name, done in self.records.items()}
        known = self._known[recipe.name] = self._stored.known_inputs(recipe, digests)
        if not record or recipe.name in self._forced or self._stored.reasons(recipe, known):
            return False
        if recipe.name in self._unsure:
            return False
        self._take(recipe, record)
        return True

    def _make_all(self, waiting: list[Recipe], staging: Path) -> None:
        """Each table gets a fresh process. All else happens in this thread, as `events`."""
        from concurrent.futures import ThreadPoolExecutor

        from pokerdat_gen.run import Processes, cores

        from .make import make_file

        workers, running = self.workers or cores(), set[str]()
        events: SimpleQueue[Callable[[], None]] = SimpleQueue()

        def report(step: str, done: float) -> None:
            events.put(partial(self.progress, step, done))

        def start(recipe: Recipe) -> None:
            job, path = self._job(recipe, workers), self.settings.path_of(recipe)
            staged = self._staged[recipe.name] = staging.absolute() / path.name
            process = Processes(make_file, f"{recipe.name}: its process")
            processes.callback(process.close)
            future = threads.submit(process, job, path, staged, progress=report)
            future.add_done_callback(lambda _: events.put(partial(finish, recipe, process, future)))
            running.add(recipe.name)

        def finish(recipe: Recipe, process: Processes[Record], future: "Future[Record]") -> None:
            running.remove(recipe.name)
            record = future.result()
            process.close()
            record.inputs |= self._known[recipe.name]
            self.progress(f"{recipe.name}: done", 1)
            self._take(recipe, record)

        with ThreadPoolExecutor(workers) as threads, ExitStack() as processes:
            while waiting or running:
                ready = next(filter(self._is_ready, waiting), None)
                if ready and len(running) < workers:
                    waiting.remove(ready)
                    if not self._take_if_fresh(ready):
                        start(ready)
                    continue
                # With a limit, since a wait without one hears no Ctrl-C on Windows.
                with suppress(Empty):
                    events.get(timeout=1)()

    def _job(self, recipe: Recipe, workers: int) -> "Job":
        from pokerdat_gen.job import Job

        settings, path = self.settings, self.settings.path_of(recipe)
        if path.exists() and not (self._stored.of(recipe) or is_table_file(path)):
            raise BuildError(f"{path}: cannot write it, as it is not a table file. Move it away.")
        if recipe.name in self._forced:
            self._discard_shards(recipe)
        files = {
            name: (self._staged.get(name) or settings.path_of(settings.find(name))).read_bytes()
            for name in recipe.needs
            if name in self.records
        }
        # The large tables that are still to come share the cores.
        large = sum(other.is_sharded for other in self.recipes if other.name not in self.records)
        return Job(
            recipe,
            settings.definition_of(recipe),
            files,
            shard_stamp(self._known[recipe.name]),
            folder=settings.out.absolute() / _SHARDS / recipe.name,
            workers=max(1, workers // max(1, large)),
            scheduler=self.scheduler,
        )

    def _take(self, recipe: Recipe, record: Record) -> None:
        """A table that the lock refuses ends the build at once."""
        self._compare(self._lock, recipe, record)
        self.records[recipe.name] = record

    def _compare(self, lock: Lock, recipe: Recipe, record: Record) -> None:
        if self.update_lock:
            lock.accept(recipe, record.content)
        lock.check(recipe, record.content, record.file_bytes, self.settings.build_command(recipe))

    def _install(self, recipe: Recipe) -> None:
        """The file goes first, so that a kill before its record leaves the table stale."""
        staged, path = self._staged[recipe.name], self.settings.path_of(recipe)
        with atomic.writing(path):
            atomic.put_in_place(staged, path)
        if self.settings.is_listed(recipe):
            with atomic.writing(path := self._stored.path_of(recipe)):
                staged.write_bytes(self._stored.encode(recipe, self.records[recipe.name]))
                atomic.put_in_place(staged, path)
        self._discard_shards(recipe)

    def _discard_shards(self, recipe: Recipe) -> None:
        shutil.rmtree(self.settings.out / _SHARDS / recipe.name, ignore_errors=True)
        with suppress(OSError):
            (self.settings.out / _SHARDS).rmdir()


def rebuild_blind_spots(settings: Settings) -> None:
    """Before embedding, build the tables that may be stale without any sign of it."""
    records = Records(settings)
    unsure = [one for one in settings.recipes.values() if one.embedded and records.blind_spot(one)]
    if unsure:
        Build(settings).run(unsure)


def status(settings: Settings, recipes: Sequence[Recipe]) -> dict[str, list[str]]:
    """The reasons for each table that a build would make or refuse, or that must be embedded."""
    records, lock = Records(settings), settings.read_lock()
    found, recipes = records.stale(recipes), settings.with_needs(recipes)
    for recipe in recipes:
        if recipe.name not in found and (record := records.of(recipe)):
            difference = lock.difference(recipe, record.content, settings.build_command(recipe))
            if fault := difference or lock.excess(recipe.name, record.file_bytes, recipe):
                found[recipe.name] = [fault]
            elif reason := records.blind_spot(recipe):
                found[recipe.name] = [reason]
    for name, fault in embedding_faults(settings, recipes).items():
        found.setdefault(name, []).append(fault)
    return found
