"""`tablegen bench`."""

from pathlib import Path
from typing import Annotated

import typer

from pokerdat_io.options import AsJson

from .display import progress_bar
from .options import ProjectPath, settings_for


def bench(
    accept: Annotated[
        bool, typer.Option("--accept", help="Record the figures as the baseline, to commit.")
    ] = False,
    against: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Compare with the earlier tables in this folder."),
    ] = None,
    against_code: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Compare with the earlier Python packages in this folder."
        ),
    ] = None,
    time_only: Annotated[
        bool, typer.Option("--time-only", help="Judge speed by time only, even with valgrind.")
    ] = False,
    count_only: Annotated[
        bool, typer.Option("--count-only", help="Judge speed by instruction counts only.")
    ] = False,
    project: ProjectPath = None,
    as_json: AsJson = False,
) -> None:
    """Gate on size, speed and results. Exits 0 if none got worse, 1 if any did, 2 on an error.

    \b
    Examples:
      tablegen bench --accept
      tablegen bench
      tablegen bench --against earlier-tables
    """
    from pokerdat_gen.bench import reports
    from pokerdat_gen.project import bench as benching

    settings = settings_for(project)
    with progress_bar() as progress:
        findings = benching.bench(
            settings,
            accept=accept,
            old_tables=against,
            old_code=against_code,
            counts=not time_only,
            times=not count_only,
            progress=progress,
        )
    if as_json:
        print(reports.as_json(findings))
    else:
        print(reports.as_text(findings), end="")
        if accept:
            print(f"Wrote {settings.bench.baseline}. Commit it.")
    raise typer.Exit(1 if findings.failures else 0)
