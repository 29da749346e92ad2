"""Real servers on loopback, and a proxy that makes any of them misbehave."""

import contextlib
import functools
import http.client
import http.server
import json
import os
import socket
import subprocess
import threading
import time

from helpers import program

S3_KEY, S3_SECRET = "dummy-access-key", "dummy-secret-key"
REGISTRY_USER, REGISTRY_PASSWORD = "dummy-user", "dummy-registry-password"
REGISTRY_PASSWORD_HASH = "$2b$04$kRSbPxhnBf2UY1FAd/FNr.nDje/7YgobCaUSmuUi0jqkJpGeN35oO"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def running(arguments, port, health_path, folder, env=None):
    with (folder / "log").open("wb") as log:
        process = subprocess.Popen(arguments, stdout=log, stderr=log, env=os.environ | (env or {}))
    try:
        deadline = time.monotonic() + 60
        while not answers(port, health_path):
            assert process.poll() is None, (folder / "log").read_text()
            assert time.monotonic() < deadline, "the server did not start"
            time.sleep(0.05)
        yield port
    finally:
        process.kill()
        process.wait()


def answers(port, path):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
        try:
            connection.request("GET", path)
            return connection.getresponse().status in (200, 401)
        except OSError:
            return False


def minio(folder):
    port = free_port()
    (folder / "data/bucket").mkdir(parents=True)
    settings = {"MINIO_ROOT_USER": S3_KEY, "MINIO_ROOT_PASSWORD": S3_SECRET, "HOME": str(folder)}
    settings |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_CI_CD": "1"}
    arguments = [program("minio"), "server", "--address", f"127.0.0.1:{port}", folder / "data"]
    return running(arguments, port, "/minio/health/cluster", folder, settings)


def registry(folder):
    port = free_port()
    (folder / "users").write_text(f"{REGISTRY_USER}:{REGISTRY_PASSWORD_HASH}\n")
    config = {
        "version": "0.1",
        "storage": {"filesystem": {"rootdirectory": str(folder / "data")}},
        "http": {"addr": f"127.0.0.1:{port}"},
        "auth": {"htpasswd": {"realm": "tests", "path": str(folder / "users")}},
    }
    (folder / "config.yml").write_text(json.dumps(config))
    arguments = [program("docker-registry"), "serve", folder / "config.yml"]
    return running(arguments, port, "/v2/", folder)


@contextlib.contextmanager
def serving(handler, tls=None):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.handle_error = lambda *_: None  # Clients hang up on purpose.
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


class Static(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def static(folder, tls=None):
    return serving(functools.partial(Static, directory=folder), tls)


class Proxy(http.server.BaseHTTPRequestHandler):
    """Passes each request to `server.upstream`, unless `server.meddle(self)` answers it."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    log_message = Static.log_message

    def handle_any(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not self.server.meddle(self):
            self.answer(*self.forward())

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = handle_any

    def forward(self):
        connection = http.client.HTTPConnection("127.0.0.1", self.server.upstream, timeout=30)
        with contextlib.closing(connection):
            connection.request(self.command, self.path, self.body or None, dict(self.headers))
            response = connection.getresponse()
            return response.status, dict(response.getheaders()), response.read()

    def answer(self, status, headers=None, body=b"", length=None):
        headers = {name.lower(): value for name, value in (headers or {}).items()}
        headers.pop("transfer-encoding", None)
        if self.command != "HEAD":
            headers["content-length"] = len(body) if length is None else length
        self.send_response_only(status)
        for name, value in (headers | {"connection": "close"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
        return True


@contextlib.contextmanager
def proxy(upstream):
    with serving(Proxy) as server:
        server.upstream, server.meddle = upstream, lambda request: False
        yield server
