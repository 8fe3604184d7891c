"""A token gets the same replies as if the vault held only what it may read.

Each seed makes a vault, a grant, and a twin that never had the hidden pages. PROMISE_SEEDS=n runs more of them.
"""

import os
import random
import re
from contextlib import ExitStack
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from litestar.testing import TestClient

from graphsvc.api.app import create_app
from graphsvc.index import database
from graphsvc.mcp.server import TOOLS
from graphsvc.service import handoffs
from graphsvc.service.core import Service
from tests.access import probes

FOLDERS = ["pub", "pub/team", "hr", "ops"]
KINDS = {"person": ["ila", "oren", "mira", "tovan"], "company": ["tolvex", "quarn"], "decision": ["queues", "brokers"]}
LINES = [
    "{0} works at [[{1}]].",
    "{0} reports to [[{2}]] and founded [[{1}]].",
    "- **2024-03-01** - Left [[{1}]] over the quarterly budget.",
    "- [[{2}]] not works_at [[{1}]]",
    "- [[{2}]] works_at [[{1}]] (2019 to 2021)",
    "sponsor:: [[{2}]]",
    "supersedes:: [[{3}]]",
    "We moved the queues after [a talk](/{2}.md) about the budget.",
]
CANARY = "zyzzyva"
# Commit ids hash the whole tree, and the rest tell when the test ran or how many writes an index has seen.
INCIDENTAL = re.compile(r'\b[0-9a-f]{40}\b|\d{4}-\d\d-\d\d[T-]\d\d[-:.\dZ+]*|"generation":\d+')
ROUNDS = 3


def make_pages(rng):
    """Names recur across folders, so that hidden pages compete for the names of visible ones."""
    named = [(kind, name) for kind, names in KINDS.items() for name in names]
    kinds = {f"{folder}/{name}": kind for folder in FOLDERS for kind, name in named if rng.random() < 0.5}

    def link(kind):
        slug = rng.choice([slug for slug in kinds if kinds[slug] == kind] or list(kinds))
        return rng.choice([slug, slug.rpartition("/")[2]])

    pages = {}
    for slug, kind in kinds.items():
        title = slug.rpartition("/")[2].title()
        header = [f"type: {kind}", f"title: {title}", *(["visibility: private"] if rng.random() < 0.15 else [])]
        lines = [line.format(title, link("company"), link("person"), link("decision")) for line in rng.sample(LINES, 4)]
        pages[slug] = "\n".join(["---", *header, "---", "\n\n".join(lines), ""])
    handoff = "---\ntype: handoff\nstatus: open\nopened_at: 2026-0{}-01T00:00:00Z\n---\nGo on.\n"
    return pages | {f"{folder}/handoffs/next": handoff.format(n + 1) for n, folder in enumerate(FOLDERS)}


def serve(stack, folder, pages, batches, token, vectors):
    """A client for a vault that got these pages in several commits, each of them mixing hidden and visible ones."""
    folder.mkdir(parents=True)
    with Service.open(folder, vectors=False) as owner:
        first = owner.write(lambda: {"pub/team/start": b"", "hr/start": b""}, "Start")
        for batch in batches:
            if changes := {slug: pages[slug].encode() for slug in batch if slug in pages}:
                owner.write(lambda changes=changes: changes, "Import")
    workspace = stack.enter_context(Service.open(folder, vectors=vectors)).workspace
    client = stack.enter_context(TestClient(create_app(workspace), base_url="http://127.0.0.1"))
    client.headers["Authorization"] = f"Bearer {workspace.tokens.create('agent', **token)}"
    client.workspace, client.first_commit = workspace, first.commit
    return client


def send(client, name, request):
    if request.get("params") == {"before": probes.FIRST_COMMIT}:
        request = {"params": {"before": client.first_commit}}
    reply = probes.send(client, name, request)
    return reply.status_code, INCIDENTAL.sub("", reply.text)


def settle(client):
    client.get("/v1/status")
    for index in client.workspace.open_indexes():
        client.workspace.semantics.wait(index)


@pytest.mark.parametrize("seed", range(int(os.environ.get("PROMISE_SEEDS", "4"))))
def test_a_token_cannot_tell_that_hidden_pages_exist(tmp_path, monkeypatch, seed):
    # A handoff's slug holds the time, and twins made a second apart would rank theirs differently.
    moment = datetime(2027, 1, 2, 12, tzinfo=UTC)
    monkeypatch.setattr(handoffs, "datetime", SimpleNamespace(now=lambda _: moment))
    rng = random.Random(seed)
    pages, readable = make_pages(rng), rng.choice([["pub/"], ["pub/team", "ops/"], ["hr", "pub"], ["/"]])
    token = {"read": readable, "write": readable[:1], "private": readable != ["/"] and rng.random() < 0.3}
    visible = {
        slug: text
        for slug, text in pages.items()
        if slug.startswith(tuple(prefix.lstrip("/") for prefix in readable))
        and (token["private"] or "private" not in text)
    }
    pages = {slug: visible.get(slug, f"{text}\n{CANARY}\n") for slug, text in pages.items()}
    order = rng.sample(list(pages), len(pages))
    batches, draw, vectors = [order[0::3], order[1::3], order[2::3]], probes.Draw(rng, order), seed % 4 == 0
    with ExitStack() as stack:
        real = serve(stack, tmp_path / "real/vault", pages, batches, token, vectors)
        twin = serve(stack, tmp_path / "twin/vault", visible, batches, token, vectors)
        opened, connect = set(), database.connect
        monkeypatch.setattr(database, "connect", lambda path, **how: opened.add(path.stem) or connect(path, **how))
        answered = set()
        for _ in range(ROUNDS):
            for name, make in probes.ALL.items():
                request = make(draw)
                if vectors:
                    # The first call opens the index of any project that it names.
                    for client in (real, twin) * (name == "ask"):
                        send(client, name, request)
                    settle(real), settle(twin)
                status, text = send(real, name, request)
                assert (status, text) == send(twin, name, request), (name, request)
                assert CANARY not in text
                answered |= {name} if status == 200 else set()
        assert {"POST /v1/query", "GET /v1/diff", "GET /v1/log", "GET /v1/export", "ask"} <= answered
        assert opened and "full" not in opened


def test_every_route_and_tool_is_probed(open_client):
    app = open_client().app
    routes = {
        f"{method} {route.path_format}"
        for route in app.routes
        for method in route.methods - {"OPTIONS"} or {"ANY"}
        if route.path_format not in probes.NO_PAGE_DATA and not route.path.startswith("/openapi.json")
    }
    assert routes == {*probes.READS, *probes.WRITES}
    assert set(TOOLS) == {*probes.READING_TOOLS, *probes.WRITING_TOOLS}
