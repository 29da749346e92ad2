"""A project, from Python."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from pokerdat import tablefile
from pokerdat_gen.progress import quiet

from .build import Build, rebuild_blind_spots, status
from .config import read_project
from .embed import embed, require_embedded
from .stale import require_fresh


class Project:
    """The tables that a `tablegen.toml` lists, or `[tool.tablegen]` in a `pyproject.toml`.

    The file is read once, here. Each method does what the `tablegen` command of its name does.

    Args:
        path: The file, or its folder.

    Raises:
        pokerdat.TableError: The file is missing or has a mistake, which is named with its line.

    >>> import pokerdat, tempfile
    >>> scratch = tempfile.TemporaryDirectory()
    >>> project = Project.init(scratch.name)
    >>> project.status()
    {'teen-patti': ['it is not built']}
    >>> project.build(update_lock=True)
    ['teen-patti']
    >>> pokerdat.load(project.path_of("teen-patti")).score("As Ah Ad")
    741
    >>> scratch.cleanup()
    """

    def __init__(self, path: str | os.PathLike[str] = ".") -> None:
        self._settings = read_project(Path(os.path.abspath(path)))

    def __repr__(self) -> str:
        return f"Project({str(self._settings.file)!r})"

    @classmethod
    def init(cls, folder: str | os.PathLike[str] = ".") -> "Project":
        """Write a working project, overwriting nothing, and open it.

        Args:
            folder: Where. It is made if need be.

        Raises:
            pokerdat.TableError: A file cannot be written.

        Example: `Project.init("my-game").build()`
        """
        from .scaffold import scaffold

        scaffold(Path(folder))
        return cls(folder)

    @property
    def tables(self) -> tuple[str, ...]:
        """The names of its tables, each after those that it needs."""
        return tuple(self._settings.recipes)

    def path_of(self, table: str) -> Path:
        """Where a table's file is built.

        Args:
            table: Its name.

        Raises:
            pokerdat.TableError: There is no such table.

        Example: `pokerdat.load(project.path_of("teen-patti"))`
        """
        return self._settings.path_of(self._settings.find(table))

    def status(self, tables: str | Iterable[str] = ()) -> dict[str, list[str]]:
        """The reasons for each table that is stale, or that differs from the lock or package.

        Args:
            tables: By default all, except those that are built only on request.

        Raises:
            pokerdat.TableError: A name is unknown, or the lock cannot be read.

        Example: `assert not project.status()`
        """
        return status(self._settings, self._settings.choose(_names(tables)))

    def build(
        self,
        tables: str | Iterable[str] = (),
        *,
        force: bool = False,
        update_lock: bool = False,
        locked: bool = False,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Callable[[str, float], None] | None = None,
    ) -> list[str]:
        """Build the stale tables, and return their names.

        Args:
            tables: As for `status`. Those that they need are built too.
            force: Build them even if they are up to date.
            update_lock: Accept new tables and versions into the lock.
            locked: Refuse a table that the lock does not pin.
            workers: How many cores to use. By default, all of them.
            scheduler: The address of a Dask cluster for the shards of large tables.
            progress: Is told each step, and the share of it that is done.

        Raises:
            pokerdat.TableError: A definition fails, or a table differs from the lock or is too
                large. No table is then written.

        Example: `project.build("teen-patti", force=True)`
        """
        if workers is not None and workers < 1:
            raise ValueError(f"workers must be at least 1, not {workers}")
        settings = self._settings
        run = Build(settings, force, update_lock, locked, workers, scheduler, progress or quiet)
        return run.run(settings.choose(_names(tables)))

    def verify(
        self, tables: str | Iterable[str] = (), *, exhaustive: bool = False
    ) -> dict[str, list[str]]:
        """Check the built tables against their definitions, and return the checks of each.

        Args:
            tables: As for `status`.
            exhaustive: Check every hand, and not a sample.

        Raises:
            pokerdat.TableError: A table is stale, missing or wrong, or not embedded as locked.

        Example: `project.verify(exhaustive=True)`
        """
        from .verify import Checker

        recipes = self._settings.choose(_names(tables))
        require_fresh(self._settings, recipes)
        require_embedded(self._settings, recipes)
        checker = Checker(self._settings, exhaustive=exhaustive)
        paths = {recipe.name: self._settings.path_of(recipe) for recipe in recipes}
        return {
            name: checker.check(tablefile.scan(path), path.stat().st_size).passed
            for name, path in paths.items()
        }

    def embed(self, to: str | os.PathLike[str] | None = None, *, prune: bool = False) -> list[Path]:
        """Put the tables and their pins into a package, and return the tables' files.

        Args:
            to: The package's folder. By default it is the project's `embed`.
            prune: Remove the tables that the project does not list.

        Raises:
            pokerdat.TableError: A table is stale or differs from the lock, or there is no folder.

        Example: `project.embed()`, and then `pokerdat.load(package="myapp.tables")`
        """
        rebuild_blind_spots(self._settings)
        return list(embed(self._settings, to=None if to is None else Path(to), prune=prune))

    def bench(
        self, *, accept: bool = False, against: str | os.PathLike[str] | None = None
    ) -> list[str]:
        """Run the benchmark gate, write its reports, and return a line for all that got worse.

        Args:
            accept: Record the figures as the baseline.
            against: A folder of earlier tables to measure in turns with, in place of the baseline.

        Raises:
            pokerdat.TableError: A table is stale, the benchmarks cannot be run, or the baseline
                allows no reliable comparison on this machine.

        Example: `assert not project.bench(against="last-release")`
        """
        from pokerdat_gen.bench.reports import sentence

        from .bench import bench

        old_tables = None if against is None else Path(against)
        findings = bench(self._settings, accept=accept, old_tables=old_tables)
        return list(map(sentence, findings.failures))

    def publish(
        self,
        dest: str | os.PathLike[str],
        version: str,
        *,
        sign: str | os.PathLike[str] | None = None,
        dry_run: bool = False,
        exhaustive: bool = False,
    ) -> str:
        """Verify the tables, write them as a release that never changes, and return its digest.

        Args:
            dest: A folder, `s3://BUCKET/PREFIX` or `oci://HOST/REPOSITORY`.
            version: The release's name, such as "1.4.0".
            sign: A secret key's file, or `env:NAME`. Its password is `TABLEGEN_KEY_PASSWORD`.
            dry_run: Check, and write nothing.
            exhaustive: Verify every hand.

        Raises:
            pokerdat.TableError: A table is stale, unlocked or wrong, the version is taken by other
                content, the key cannot be used, or the store cannot be written.

        Example: `digest = project.publish("releases", "1.0.0")`
        """
        from pokerdat_gen.release.stores import open_store

        from .publish import publish, signer_for

        store = open_store(os.fspath(dest))
        signer = signer_for(self._settings, None if sign is None else os.fspath(sign))
        published = publish(
            self._settings, store, version, signer=signer, dry_run=dry_run, exhaustive=exhaustive
        )
        return published.release.manifest.digest


def _names(tables: str | Iterable[str]) -> Iterable[str]:
    return [tables] if isinstance(tables, str) else tables
