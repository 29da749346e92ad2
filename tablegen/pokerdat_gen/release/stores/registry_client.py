"""The oras client, with time-outs, Docker's way of signing in, and errors that name a cause."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import oras.provider
import requests

from pokerdat_gen.errors import ReleaseError

from .base import Missing
from .docker_login import Login, find_login
from .faults import connection_fault, status_fault

_PARAMETER = re.compile(r'(\w+)=(?:"([^"]*)"|([^\s,]+))')


class RegistryClient(oras.provider.Registry):  # type: ignore[misc]
    def __init__(self, host: str, origin: str, is_plain_http: bool, timeout: float) -> None:
        super().__init__(hostname=host, insecure=is_plain_http)
        self._origin = origin
        self._authorization: dict[str, str] = {}
        self.session = _Session(timeout)

    def do_request(
        self, url: str, method: str = "GET", headers: dict[str, str] | None = None, **options: Any
    ) -> requests.Response:
        """One attempt. The inherited method retries for minutes, even a wrong password."""
        # An upload may be sent on to another host, which has no claim to the credentials.
        is_registry = urlsplit(url).netloc == self.hostname

        def send() -> requests.Response:
            sent = (headers or {}) | (self._authorization if is_registry else {})
            response: requests.Response = self.session.request(method, url, headers=sent, **options)
            return response

        with self.explained():
            response = send()
            # A first token may turn out too narrow, and the registry then challenges once more.
            for _ in range(2):
                if not self._sign_in(response):
                    break
                response = send()
        if not response.ok and (method, response.status_code) != ("HEAD", 404):
            raise _fault(self._origin, response)
        return response

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except requests.RequestException as error:
            raise connection_fault(self._origin, error) from None

    @cached_property
    def _login(self) -> Login | None:
        return find_login(self.hostname)

    def _sign_in(self, response: requests.Response) -> bool:
        """Answer the registry's own challenge, if this is one. Return whether to try again."""
        if response.status_code not in (401, 403) or urlsplit(response.url).netloc != self.hostname:
            return False
        response.close()
        scheme, _, rest = response.headers.get("WWW-Authenticate", "").partition(" ")
        asked = {name.lower(): quoted or bare for name, quoted, bare in _PARAMETER.findall(rest)}
        if response.status_code == 403 and asked.get("error") != "insufficient_scope":
            return False
        if scheme.lower() == "bearer" and "realm" in asked:
            # Afresh each time: a token is good for one scope, and expires.
            answer = f"Bearer {self._token(asked)}"
        elif scheme.lower() == "basic" and self._login:
            answer = self._login.basic
        else:
            return False
        self._authorization = {"Authorization": answer}
        return answer != response.request.headers.get("Authorization")

    def _token(self, asked: dict[str, str]) -> str:
        origin = f"{self._origin}, at its token server"
        realm, login = asked["realm"], self._login
        if "://" not in realm:
            realm = f"{self.prefix}://{realm}"
        if login and urlsplit(realm).scheme not in ("https", self.prefix):
            raise ReleaseError(f"{origin}: it is not on HTTPS, so the login is not sent.")
        service, scope = asked.get("service"), asked.get("scope", "")
        if login and login.identity_token:
            form = {"service": service, "scope": scope, "client_id": "tablegen"}
            form |= {"grant_type": "refresh_token", "refresh_token": login.identity_token}
            response = self.session.post(realm, data=form, allow_redirects=False)
        else:
            headers = {"Authorization": login.basic} if login else {}
            query = {"service": service, "scope": scope.split()}
            response = self.session.get(realm, params=query, headers=headers)
        if not response.ok:
            fault = _fault(origin, response)
            # It must not pass for a file's absence.
            raise ReleaseError(str(fault)) if isinstance(fault, Missing) else fault
        return _token_in(response, origin)


def _token_in(response: requests.Response, origin: str) -> str:
    try:
        found = response.json()
        token = found.get("token") or found.get("access_token")
    except (ValueError, AttributeError):
        token = None
    if not isinstance(token, str):
        raise ReleaseError(f"{origin}: the answer holds no token.")
    return token


def _fault(origin: str, response: requests.Response) -> ReleaseError:
    response.close()
    return status_fault(origin, response.status_code, response.headers.get("Retry-After"))


class _Session(requests.Session):
    """Left alone, requests waits for ever, and puts a password from .netrc over any other."""

    def __init__(self, timeout: float) -> None:
        super().__init__()
        self._timeout = timeout
        self.auth = lambda request: request

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        options["timeout"] = self._timeout
        return super().send(request, **options)

    def rebuild_auth(self, prepared_request: Any, response: Any) -> None:
        start, target = urlsplit(response.request.url), urlsplit(prepared_request.url)
        if (start.scheme, start.netloc) != (target.scheme, target.netloc):
            prepared_request.headers.pop("Authorization", None)
