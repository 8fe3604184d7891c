"""Fixtures that every area shares."""

import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack

import httpx
import pytest
from hypothesis import HealthCheck, settings
from litestar.testing import TestClient

from graphsvc.cli.app import run
from graphsvc.service.core import Service

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_settings(tmp_path_factory, monkeypatch):
    """No test sees the vault, tokens or git settings of whoever runs it."""
    monkeypatch.delenv("GRAPHSVC_VAULT", raising=False)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def eventually():
    def wait_until(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "it did not happen"
            time.sleep(0.02)

    return wait_until


@pytest.fixture
def root(tmp_path):
    """An empty vault folder."""
    folder = tmp_path / "vault"
    folder.mkdir()
    return folder


@pytest.fixture
def save(root):
    """`save({"people/ila.md": "text"})` writes files as an editor would, and returns the vault folder."""

    def save_files(files):
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return root

    return save_files


@pytest.fixture
def open_vault(save):
    """`open_vault(files)` gives the owner's service over those files, indexed."""
    with ExitStack() as stack:

        def open_service(files=None, vectors=False):
            service = stack.enter_context(Service.open(save(files or {}), vectors=vectors))
            service.refresh()
            return service

        yield open_service


@pytest.fixture
def open_client(open_vault):
    """`open_client(files)` gives an HTTP client on the application, in this process."""
    from graphsvc.api.app import create_app

    with ExitStack() as stack:

        def connect(files=None, vectors=False):
            workspace = open_vault(files, vectors).workspace
            client = stack.enter_context(TestClient(create_app(workspace), base_url="http://127.0.0.1"))
            client.workspace = workspace
            return client

        yield connect


@pytest.fixture
def cli(root, capsys, monkeypatch):
    """`cli("ask", "...")` runs a command in the vault folder, and gives its exit code, output and errors."""
    monkeypatch.chdir(root)

    def run_command(*arguments):
        code = run([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        return subprocess.CompletedProcess(arguments, code, printed.out, printed.err)

    return run_command


@pytest.fixture
def start_server():
    """`start_server("--vault", folder)` runs `graphsvc serve`, and gives a client once it is ready."""
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "graphsvc", "serve", "--port", "0", *map(str, arguments)]
            process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
            stack.callback(process.terminate)
            address = re.search(r"http://\S+", process.stdout.readline()).group()
            client = stack.enter_context(httpx.Client(base_url=address, timeout=60))
            client.process = process
            deadline = time.monotonic() + 60
            while client.get("/readyz").status_code != 200:
                assert time.monotonic() < deadline, "the server did not become ready"
                time.sleep(0.05)
            return client

        yield start
