"""The oras client, with time-outs, and with errors that name a cause and hide credentials."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import oras.auth
import oras.provider
import requests

from .base import connection_fault, status_fault


class RegistryClient(oras.provider.Registry):  # type: ignore[misc]
    def __init__(self, host: str, origin: str, is_plain_http: bool, timeout: float) -> None:
        super().__init__(hostname=host, insecure=is_plain_http)
        self._origin = origin
        self._authorization: dict[str, str] = {}
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, _TimedAdapter(timeout))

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
            if response.status_code == 401 and is_registry and self._sign_in(response):
                response.close()
                response = send()
        if not response.ok and (method, response.status_code) != ("HEAD", 404):
            response.close()
            raise status_fault(self._origin, response.status_code)
        return response

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except requests.RequestException as error:
            raise connection_fault(self._origin, error) from None

    def _sign_in(self, challenge: requests.Response) -> bool:
        """Start afresh each time: a token is good for one scope, and expires."""
        asked = challenge.headers.get("WWW-Authenticate", "").lower()
        if not asked.startswith(("basic", "bearer")) or "realm=" not in asked:
            return False
        kind = "basic" if asked.startswith("basic") else "token"
        backend = oras.auth.get_auth_backend(kind, self.session, self.prefix == "http")
        config = os.path.join(os.environ.get("DOCKER_CONFIG", "~/.docker"), "config.json")
        configs = list(filter(os.path.exists, [os.path.expanduser(config)]))
        backend.load_configs(self.get_container(f"{self.hostname}/any"), configs)
        if os.environ.get("ORAS_USER") and os.environ.get("ORAS_PASS"):
            backend.set_basic_auth(os.environ["ORAS_USER"], os.environ["ORAS_PASS"])
        if kind == "basic" and not hasattr(backend, "_basic_auth"):
            return False
        self._authorization, is_answered = backend.authenticate_request(challenge, {})
        return bool(is_answered)


class _TimedAdapter(requests.adapters.HTTPAdapter):
    def __init__(self, timeout: float) -> None:
        super().__init__()
        self._timeout = timeout

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> Any:
        options["timeout"] = self._timeout
        return super().send(request, *args, **options)
