"""Name what went wrong on the network, in words that cannot hold a credential."""

import time
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus

from pokerdat_gen.errors import ReleaseError

from .base import Denied, Missing, Rejected, Transient


def status_fault(
    origin: str, status: int, retry_after: str | None = None, detail: str = ""
) -> ReleaseError:
    """The server's own words are left out, since they may repeat a credential."""
    phrase = next((known.phrase for known in HTTPStatus if known == status), "")
    cause = f"{origin}: the server answered {status} {detail or phrase}".rstrip()
    if status in (404, 410):
        return Missing(f"{cause}.")
    if status in (401, 403):
        denial = Denied(f"{cause}. Check the address, the credentials and their rights.")
        denial.may_be_absence = status == 403
        return denial
    if status in (408, 429) or status >= 500:
        fault = Transient(cause)
        fault.wait = _seconds(retry_after or "")
        return fault
    return Rejected(f"{cause}.")


def connection_fault(origin: str, error: BaseException) -> ReleaseError:
    """Name the root cause without the library's message, which may hold a signed URL."""
    while inner := error.__cause__ or error.__context__:
        if isinstance(error, TimeoutError):
            break
        error = inner
    if reason := getattr(error, "verify_message", None):
        return ReleaseError(f"{origin}: its TLS certificate is not trusted ({reason}).")
    reason = getattr(error, "strerror", None) or type(error).__name__
    if isinstance(error, TimeoutError):
        reason = "it timed out"
    elif reason in ("IncompleteRead", "ContentLengthError", "RemoteDisconnected"):
        reason = "it was cut off"
    return Transient(f"{origin}: the connection failed ({reason})")


def _seconds(retry_after: str) -> float:
    """The header gives seconds or a date. Anything else asks for nothing."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        date = parsedate_tz(retry_after)
        return mktime_tz(date) - time.time() if date else 0
    except (ValueError, OverflowError):
        return 0
