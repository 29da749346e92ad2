"""Build published tables again from the project, and compare their digests."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from pokerdat import tablefile
from pokerdat_gen.errors import BuildError
from pokerdat_gen.progress import Progress, quiet
from pokerdat_gen.tables import BUILT_IN
from pokerdat_io.text import printable

from .build import Build
from .provenance import changes_since
from .settings import Settings


@contextmanager
def rebuilt(
    settings: Settings,
    digests: Mapping[str, str],
    provenance: Mapping[str, Any],
    progress: Progress = quiet,
) -> Iterator[Settings]:
    """Raise unless each table comes out with its digest. Yield the project, as built apart.

    Nothing that the project built before is used, and neither its output nor its lock is touched.
    """
    known = {**BUILT_IN, **settings.recipes}
    if unknown := [name for name in digests if name not in known]:
        lacks = f"{settings.file} does not list it" if settings.file else "there is no project here"
        way_out = "Give --project, or its definition with --rules, --values, --machine or --arrays"
        raise BuildError(f"Cannot rebuild {', '.join(unknown)}: {lacks}. {way_out}.")

    with tempfile.TemporaryDirectory() as folder:
        apart = replace(settings, out=Path(folder))
        unlocked = replace(apart, lock_path=Path(folder, tablefile.LOCK_NAME))
        build = Build(unlocked, update_lock=True, progress=progress)
        build.run([known[name] for name in digests])
        faults = []
        for name, record in build.records.items():
            digest = record.content["digest"]
            if digests.get(name, digest) != digest:
                faults.append(f"\n  {name}: published as {digests[name]}, but rebuilt as {digest}")
                changed = changes_since(provenance, known[name], record.inputs, settings)
                faults += [f"\n    {change}" for change in changed]
        if faults:
            cause = f"The project does not build these tables:{''.join(faults)}"
            raise BuildError(printable(cause + _source_hint(provenance)))
        yield apart


def _source_hint(provenance: Mapping[str, Any]) -> str:
    match provenance.get("source"):
        case {"commit": str(commit), "clean": is_clean}:
            state = "" if is_clean else ", with changes that were not committed"
            return f"\nThe manifest says that they came from commit {commit[:64]}{state}."
    return ""
