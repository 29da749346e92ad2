"""The commands that write to a store, and the one that makes a key for them."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from pokerdat_gen.errors import ReleaseError
from pokerdat_gen.release import RETRIES, TIMEOUT_SECONDS
from pokerdat_io.options import AsJson
from pokerdat_io.text import printable

from .display import print_columns, progress_bar
from .options import (
    ArraysFiles,
    BuiltFolder,
    LockPath,
    MachineFiles,
    ProjectPath,
    RulesFiles,
    ValuesFiles,
    settings_for,
    with_definitions,
)
from .release_options import (
    AllowUnconditionalWrites,
    Dest,
    Keys,
    NoKey,
    Pre,
    Retries,
    Source,
    Timeout,
    store_at,
    trust_for,
    warn_if_unlisted,
)

Version = Annotated[str, typer.Option(help="The release's name, such as 1.4.0.")]


def keygen(
    key: Annotated[Path, typer.Argument(help="The secret key's file. KEY.pub is the public one.")],
    no_password: Annotated[
        bool, typer.Option("--no-password", help="Leave the secret key unencrypted.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Make a pair of minisign keys. The password is TABLEGEN_KEY_PASSWORD, or is asked for.

    \b
    Examples:
      tablegen keygen ~/release.key
    """
    from pokerdat_gen.release import keys

    key = key.expanduser()
    public_key, ignored_in = keys.generate(key, has_password=not no_password)
    text, key_id, file = (
        public_key.to_base64().decode(),
        keys.id_of(public_key),
        keys.public_path(key),
    )
    if as_json:
        files = {"secret_file": str(key), "public_file": str(file)}
        print(json.dumps({"id": key_id, "public_key": text, **files}, indent=2))
        return
    print(f"{key}: the secret key, for `tablegen publish --sign`")
    for gitignore in ignored_in:
        print(f"{gitignore}: a line was added, by which git and Hatchling ignore the secret key")
    print(f"{file}: the public key {key_id}, for `tablegen fetch --key`")
    print(f'To trust it, begin tablegen.toml, or [tool.tablegen], with: trusted-keys = ["{text}"]')


def publish(
    dest: Dest,
    version: Version,
    built: BuiltFolder = None,
    sign: Annotated[
        str | None, typer.Option(help="Sign with this secret key: its file, or env:NAME.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check, and write nothing.")] = False,
    exhaustive: Annotated[bool, typer.Option("--exhaustive", help="Verify every hand.")] = False,
    rules: RulesFiles = None,
    values: ValuesFiles = None,
    machine: MachineFiles = None,
    arrays: ArraysFiles = None,
    lock: LockPath = None,
    project: ProjectPath = None,
    allow_unconditional_writes: AllowUnconditionalWrites = False,
    timeout: Timeout = TIMEOUT_SECONDS,
    retries: Retries = RETRIES,
    as_json: AsJson = False,
) -> None:
    """Verify the built tables, and release them. A release never changes.

    \b
    Examples:
      tablegen publish releases --version 1.0.0 --dry-run
      tablegen publish s3://bucket/tables --version 1.0.0 --sign ~/release.key
    """
    from pokerdat_gen.project import publish as publishing

    settings, given = with_definitions(
        settings_for(project, lock), rules=rules, values=values, machine=machine, arrays=arrays
    )
    store = store_at(dest, timeout, retries, allow_unconditional_writes)
    # Before the progress bar, which would draw over the question for a password.
    signer = publishing.signer_for(settings, sign)
    with progress_bar() as progress:
        outcome, release, unchecked = publishing.publish(
            settings,
            store,
            version,
            folder=built,
            required=given,
            signer=signer,
            dry_run=dry_run,
            exhaustive=exhaustive,
            progress=progress,
        )
    manifest, signed_by = release.manifest, signer and signer.id
    if as_json:
        result = {"outcome": outcome, "address": store.address, "unchecked": unchecked}
        print(json.dumps(result | {"signed_by": signed_by} | manifest.as_dict(), indent=2))
        return
    for line in unchecked:
        print(f"not checked  {line}", file=sys.stderr)
    signed = f", with the key {signed_by}" if signed_by else ""
    print(f"{outcome}: {version} at {store.address}{signed}\nrelease digest {manifest.digest}")
    rows = [[e.name, e.table_version, e.file_bytes, e.digest] for e in manifest.tables]
    print_columns(["table", "version", "bytes", "digest"], rows)


def yank(
    dest: Dest,
    version: Version,
    reason: Annotated[
        str | None, typer.Option(help="The reason, shown to all who list or fetch it.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Undo the yank.")] = False,
    timeout: Timeout = TIMEOUT_SECONDS,
    retries: Retries = RETRIES,
    as_json: AsJson = False,
) -> None:
    """Withdraw a release. It is never the latest, and is fetched only by name, with a warning.

    \b
    Examples:
      tablegen yank releases --version 1.0.0 --reason "Wheels score too low"
      tablegen yank releases --version 1.0.0 --undo
    """
    from pokerdat_gen.release.writing import set_yank, writable
    from pokerdat_gen.release.yanks import Yank

    if undo == (reason is not None):
        raise typer.BadParameter("give --reason to yank, or --undo to take a yank back")
    record = Yank(None) if reason is None else Yank.because(reason)
    store = writable(store_at(dest, timeout, retries))
    is_change, latest = set_yank(store, version, record)
    outcome = ("restored" if undo else "yanked") if is_change else "unchanged"
    if as_json:
        result = {"outcome": outcome, "address": store.address, "version": version}
        print(json.dumps(result | {"yanked": record.reason, "latest": latest}, indent=2))
        return
    print(f"{outcome}: {version} at {store.address}")
    print(f"the latest is {latest}" if latest else "every release there is yanked or a pre-release")


def mirror(
    source: Source,
    dest: Dest,
    version: Annotated[
        list[str] | None,
        typer.Option(
            metavar="V", help="Only this release, or latest. May be repeated.", show_default="all"
        ),
    ] = None,
    pre: Pre = None,
    key: Keys = None,
    no_key: NoKey = False,
    project: ProjectPath = None,
    allow_unconditional_writes: AllowUnconditionalWrites = False,
    timeout: Timeout = TIMEOUT_SECONDS,
    retries: Retries = RETRIES,
    as_json: AsJson = False,
) -> None:
    """Copy the releases that DEST lacks. Signatures and yanks are updated too.

    \b
    Examples:
      tablegen mirror releases backup
      tablegen mirror s3://my-bucket/tables backup --version latest
    """
    from pokerdat_gen.release import mirror as mirroring
    from pokerdat_gen.release.stores import open_mirror_source
    from pokerdat_gen.release.stores.base import StoreOptions
    from pokerdat_gen.release.writing import writable

    trust = trust_for(key, no_key, project)
    target = writable(store_at(dest, timeout, retries, allow_unconditional_writes))
    origin = open_mirror_source(source, dest, StoreOptions(timeout, retries))
    versions = mirroring.versions_to_copy(origin, target, version or (), pre)
    warn_if_unlisted(origin)
    with progress_bar() as progress:
        results = mirroring.mirror(origin, target, versions, trust, progress)
    if as_json:
        print(json.dumps([result._asdict() for result in results], indent=2))
    else:
        for result in results:
            detail = f" ({result.detail})" if result.outcome == "updated" else ""
            print(printable(f"{result.version}: {result.outcome}{detail}"))
    if refused := [result for result in results if result.outcome == "refused"]:
        lines = "".join(f"\n  {result.version}: {result.detail}" for result in refused)
        raise ReleaseError(f"Not mirrored:{lines}")
