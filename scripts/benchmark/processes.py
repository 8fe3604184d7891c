"""Starting commands and servers. Requests go only to a server that was started here, on loopback."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psutil

from scripts.benchmark.meter import Meter
from scripts.benchmark.results import BenchmarkError

GRAPHSVC = (sys.executable, "-P", "-m", "graphsvc")  # -P: commands run in the vault, and must import nothing from it
LOOPBACK = "127.0.0.1"
_PATIENCE_SECONDS = 3600
_IDLE_SECONDS = 2


def run(
    command: Sequence[str | Path], folder: Path, meter: Meter | None = None, variables: Mapping[str, str] = {}
) -> str:
    """What the command prints. The doctor's exit code 1 is a finding, not a failure."""
    meter = meter or Meter()
    environment = {**os.environ, "GRAPHSVC_VAULT": str(folder), **variables}
    pipes: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with meter.call(), psutil.Popen(list(map(str, command)), cwd=folder, env=environment, **pipes) as process:
        meter.processes = [process]
        try:
            output, errors = process.communicate(timeout=_PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            raise BenchmarkError(f"{command} took more than {_PATIENCE_SECONDS} s") from None
    is_finding = process.returncode == 1 and "doctor" in command and b"Traceback" not in errors
    if process.returncode and not is_finding:
        raise BenchmarkError(f"exit {process.returncode}: {_ending(errors or output)}")
    return str(output.decode(errors="replace"))


def vector_flags(vectors: bool) -> list[str]:
    return [] if vectors else ["--no-vectors"]


def _ending(printed: bytes) -> str:
    return " ".join(printed.decode(errors="replace").split())[-300:]


class Client:
    """One kept-alive connection. The standard library's client adds far less to a timing than httpx does."""

    def __init__(self, port: int, token: str | None) -> None:
        self._connection = HTTPConnection(LOOPBACK, port, timeout=_PATIENCE_SECONDS)
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._last_used = 0.0

    def send(self, method: str, path: str, body: object = None) -> bytes:
        """A string is sent as Markdown, and any other body as JSON."""
        if time.monotonic() - self._last_used > _IDLE_SECONDS:
            self._connection.close()  # the server may have hung up; the next request reconnects
        is_text = isinstance(body, str)
        data = None if body is None else (str(body) if is_text else json.dumps(body)).encode()
        headers = self._headers | {"Content-Type": "text/markdown" if is_text else "application/json"}
        try:
            self._connection.request(method, path, data, headers)
            response = self._connection.getresponse()
            reply = response.read()
        except (OSError, HTTPException) as error:
            self._connection.close()
            raise BenchmarkError(f"{method} {path}: {error!r}") from error
        self._last_used = time.monotonic()
        if response.status >= 300:
            raise BenchmarkError(f"{method} {path}: {response.status} {reply[:300].decode(errors='replace')}")
        return reply

    def get(self, path: str) -> Any:
        return json.loads(self.send("GET", path))

    def ask(self, question: str) -> bytes:
        return self.send("POST", "/v1/query", {"question": question})

    def put(self, slug: str, text: str) -> bytes:
        return self.send("PUT", f"/v1/pages/{quote(slug)}", text)


@dataclass(frozen=True)
class Server:
    process: psutil.Process
    port: int

    def client(self, token: str | None = None) -> Client:
        return Client(self.port, token)


@contextmanager
def serving(vault: Path, *, vectors: bool) -> Iterator[Server]:
    """A server on a free port, once its graph and text are current."""
    flags = ["--vault", str(vault), "--host", LOOPBACK, "--port", "0", *vector_flags(vectors)]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen([*GRAPHSVC, "serve", *flags], stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            announced = re.search(rf"{re.escape(LOOPBACK)}:(\d+)", process.stdout.readline() if process.stdout else "")
            server = Server(psutil.Process(process.pid), int(announced[1])) if announced else None
            if server is None or not _becomes_ready(server, process):
                raise BenchmarkError("The server did not start.")
            yield server
        except BenchmarkError as error:
            log.seek(0)
            raise BenchmarkError(f"{error} The server's log ends: {_ending(log.read())}") from error
        finally:
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()


def _becomes_ready(server: Server, process: "subprocess.Popen[str]") -> bool:
    client, deadline = server.client(), time.monotonic() + _PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return bool(client.send("GET", "/readyz"))
        except BenchmarkError:
            time.sleep(0.05)
    return False
