"""However a command ends, it ends with one clear message at most, and a status that is true."""

import errno
import io
import os
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn, TextIO

from pokerdat import TableError

from .text import printable

# As a shell reports a program that SIGINT or SIGPIPE has ended.
INTERRUPTED, READER_GONE = 130, 141

_WRITE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EBADF)


class MissingPart(RuntimeError):
    """A C extension or an extra is not installed."""


def run_command(name: str, command: Callable[[], object], failure_status: int = 1) -> NoReturn:
    """Run a command, and exit. A mistake or a fault of the system exits with `failure_status`."""
    warnings.formatwarning = lambda message, *_, **__: _line(f"{name}: warning", message)
    try:
        _prepare_streams()
        status = _status_of(command)
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except BrokenPipeError:
        status = READER_GONE
    except (TableError, MissingPart, ImportError, ValueError, OSError) as error:
        # Results first, so that the message is the last thing shown.
        _flush_or_drop(sys.stdout)
        with suppress(OSError):
            sys.stderr.write(_line(name, _cause(error)))
        status = failure_status
    _flush_or_drop(sys.stdout)
    _flush_or_drop(sys.stderr)
    sys.exit(status)


def _prepare_streams() -> None:
    # With no stderr, `print` would send messages to stdout, among the results.
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    if sys.stdout is None:
        raise ValueError("standard output is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _status_of(command: Callable[[], object]) -> str | int | None:
    try:
        command()
    except SystemExit as ending:
        # Typer turns a closed pipe into status 1, which some commands keep for an answer.
        return READER_GONE if isinstance(ending.__context__, BrokenPipeError) else ending.code
    return 0


def _cause(error: Exception) -> str:
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    if error.errno in _WRITE_FAULTS:
        return f"cannot write the output ({error.strerror})"
    return error.strerror


def _line(speaker: str, message: object) -> str:
    return printable(f"{speaker}: {message}\n")


def _flush_or_drop(stream: TextIO | None) -> None:
    """What cannot be written must go, or Python tries again as it exits, and reports that."""
    if stream is None:
        return
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
