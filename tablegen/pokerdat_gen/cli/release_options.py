"""The options of the commands that reach a store, and what they lead to."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pokerdat_gen.project.config import find_file, read_trusted_keys

if TYPE_CHECKING:
    from pokerdat_gen.release.reading import Release
    from pokerdat_gen.release.stores.base import Store
    from pokerdat_gen.release.trust import Trust

_PLACES = "A folder, s3://BUCKET/PREFIX or oci://HOST/REPOSITORY"
Dest = Annotated[str, typer.Argument(help=f"{_PLACES}.")]
Source = Annotated[str, typer.Argument(help=f"{_PLACES}, or an HTTP(S) address.")]
Timeout = Annotated[float, typer.Option(min=0.01, max=3600, help="Seconds to wait for a server.")]
Retries = Annotated[
    int, typer.Option(min=0, max=20, help="How often to retry after a temporary failure.")
]
Pre = Annotated[
    bool | None,
    typer.Option(
        "--pre/--stable",
        help="Let latest be a pre-release, such as 2.0rc1; or leave pre-releases out altogether.",
        show_default="latest is stable",
    ),
]
AllowUnconditionalWrites = Annotated[
    bool,
    typer.Option(
        "--allow-unconditional-writes",
        help="Write to an S3 service that cannot stop two publishers of one version.",
    ),
]
Keys = Annotated[
    list[str] | None,
    typer.Option(
        "--key",
        help="Require a signature by this public key: its file, its text, or env:NAME. "
        "Repeat it to allow several.",
        show_default="the project's trusted-keys",
    ),
]
NoKey = Annotated[bool, typer.Option("--no-key", help="Ignore the project's trusted-keys.")]


def store_at(
    address: str, timeout: float, retries: int, allow_unconditional_writes: bool = False
) -> "Store":
    from pokerdat_gen.release.stores import open_store
    from pokerdat_gen.release.stores.base import StoreOptions

    options = StoreOptions(timeout, retries, allow_unconditional_writes=allow_unconditional_writes)
    return open_store(address, options)


def trust_for(keys: list[str] | None, no_key: bool, project: Path | None) -> "Trust":
    from pokerdat_gen.release.trust import Trust

    if keys and no_key:
        raise typer.BadParameter("give --key or --no-key, not both")
    if keys or no_key:
        return Trust(keys or ())
    file = project or find_file(Path())
    return Trust(*read_trusted_keys(file)) if file else Trust()


def warn_if_yanked(release: "Release") -> None:
    if release.yanked:
        warnings.warn(f"release {release.version} is yanked: {release.yanked}", stacklevel=1)


def warn_if_unlisted(store: "Store") -> None:
    if store.unlisted:
        warnings.warn(f"{store.address}: {store.unlisted}", stacklevel=1)
