"""The part of the OCI distribution API that releases need, with Docker's way of signing in."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests

from pokerdat_gen.errors import ReleaseError

from .base import CHUNK_BYTES, Chunks, Denied, Missing, StoreOptions
from .docker_login import Login, find_login
from .faults import connection_fault, status_fault

_PARAMETER = re.compile(r'(\w+)=(?:"([^"]*)"|([^\s,]+))')


class RegistryClient:
    """For one repository. Each method makes one attempt, and may raise Transient."""

    def __init__(
        self, scheme: str, host: str, repository: str, origin: str, options: StoreOptions
    ) -> None:
        self._scheme, self._host = scheme, host
        self._base = f"{scheme}://{host}/v2/{repository}/"
        self._origin, self._options = origin, options
        self._authorization: dict[str, str] = {}
        self._session = _Session(options.timeout)

    def get(self, path: str, accept: str = "*/*") -> Chunks:
        response = self._request("GET", self._base + path, {"Accept": accept}, stream=True)
        with response, self._connection_errors():
            yield from response.iter_content(CHUNK_BYTES)

    def tags(self) -> list[str]:
        tags: list[str] = []
        url, visited = f"{self._base}tags/list", set()
        while url not in visited:
            visited.add(url)
            response = self._request("GET", url)
            try:
                tags += response.json()["tags"] or []
            except (ValueError, TypeError, KeyError):
                cause = "the answer is not a list of tags"
                raise ReleaseError(f"{self._origin}: {cause}. Check the address.") from None
            if "next" not in response.links:
                return tags
            url = urljoin(response.url, response.links["next"]["url"])
        raise ReleaseError(f"{self._origin}: the pages of its list of tags form a loop.")

    def put_blob(self, digest: str, data: bytes) -> None:
        with suppress(Missing):
            self._request("HEAD", f"{self._base}blobs/{digest}")
            return
        started = self._request("POST", f"{self._base}blobs/uploads/")
        if "Location" not in started.headers:
            raise ReleaseError(f"{self._origin}: the server gave no address for an upload.")
        url = urljoin(started.url, started.headers["Location"])
        headers = {"Content-Type": "application/octet-stream"}
        self._request("PUT", url, headers, params={"digest": digest}, data=data)

    def put_manifest(self, tag: str, manifest: dict[str, Any]) -> None:
        headers = {"Content-Type": manifest["mediaType"]}
        self._request("PUT", f"{self._base}manifests/{tag}", headers, json=manifest)

    def _request(
        self, method: str, url: str, headers: dict[str, str] | None = None, **options: Any
    ) -> requests.Response:
        def send() -> requests.Response:
            # An upload may be sent on to another host, which has no claim to the credentials.
            sent = (headers or {}) | (self._authorization if self._is_registry(url) else {})
            return self._session.request(method, url, headers=sent, **options)

        with self._connection_errors():
            response = send()
            # A first token may turn out too narrow, and the registry then challenges once more.
            for _ in range(2):
                if not self._sign_in(response):
                    break
                response = send()
        if response.status_code == 401 and not (self._options.use_oras_variables or self._login):
            response.close()
            denial = Denied(
                f"{self._origin}: the server answered 401 Unauthorized. ORAS_USER and ORAS_PASS go "
                f"only to a mirror's destination, so give the source's credentials with "
                f"`docker login {self._host}` or in .netrc."
            )
            denial.may_be_absence = False
            raise denial
        if not response.ok:
            raise _fault(self._origin, response)
        return response

    def _is_registry(self, url: str) -> bool:
        return _server_of(url) == _server_of(self._base)

    @contextmanager
    def _connection_errors(self) -> Iterator[None]:
        try:
            yield
        except requests.RequestException as error:
            raise connection_fault(self._origin, error) from None

    @cached_property
    def _login(self) -> Login | None:
        return find_login(self._host, self._options.use_oras_variables)

    def _sign_in(self, response: requests.Response) -> bool:
        """Answer the registry's own challenge, if this is one. Return whether to try again."""
        if response.status_code not in (401, 403) or not self._is_registry(response.url):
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
            realm = f"{self._scheme}://{realm}"
        if login and urlsplit(realm).scheme not in ("https", self._scheme):
            raise ReleaseError(f"{origin}: it is not on HTTPS, so the login is not sent.")
        service, scope = asked.get("service"), asked.get("scope", "")
        if login and login.identity_token:
            form = {"service": service, "scope": scope, "client_id": "tablegen"}
            form |= {"grant_type": "refresh_token", "refresh_token": login.identity_token}
            response = self._session.post(realm, data=form, allow_redirects=False)
        else:
            headers = {"Authorization": login.basic} if login else {}
            query = {"service": service, "scope": scope.split()}
            response = self._session.get(realm, params=query, headers=headers)
        if not response.ok:
            fault = _fault(origin, response)
            # It must not pass for a file's absence.
            raise ReleaseError(str(fault)) if isinstance(fault, Missing) else fault
        return _token_in(response, origin)


def _server_of(url: str) -> tuple[str, str]:
    scheme, host = urlsplit(url.lower())[:2]
    return scheme, host.removesuffix(":443" if scheme == "https" else ":80")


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
        # Harbor takes a request with its session cookie for a browser's, and wants a CSRF token.
        request.headers.pop("Cookie", None)
        return super().send(request, **options)

    def rebuild_auth(self, prepared_request: Any, response: Any) -> None:
        if _server_of(response.request.url) != _server_of(prepared_request.url):
            prepared_request.headers.pop("Authorization", None)
