"""The real MCP client against a real server, on both transports and in both protocol eras."""

import json
import os
import shutil
import sys
from contextlib import asynccontextmanager

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from graphsvc.demo import DEMO_QUESTION, DEMO_VAULT
from graphsvc.locking import FileLock
from graphsvc.service.tokens import Tokens

pytestmark = pytest.mark.anyio
PAGES = {"companies/tolvex.md": "# Tolvex\n", "people/oren.md": "# Oren\n\nOren founded [[Tolvex]].\n"}


@pytest.fixture
def anyio_backend():
    return "asyncio"


def over_stdio(*arguments, cwd=None, mode="auto"):
    command = ["-m", "graphsvc", "mcp", "--no-vectors", *map(str, arguments)]
    return Client(StdioServerParameters(command=sys.executable, args=command, cwd=cwd, env=dict(os.environ)), mode=mode)


@asynccontextmanager
async def over_http(server, token=None, mode="auto"):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"} if token else {}) as http,
        Client(streamable_http_client(str(server.base_url.join("/mcp")), http_client=http), mode=mode) as client,
    ):
        yield client


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_an_agent_can_use_every_tool(save, start_server, transport, mode):
    root = save(PAGES)
    if transport == "stdio":
        connection = over_stdio("--vault", root, mode=mode)
    else:
        connection = over_http(start_server("--vault", root, "--no-vectors"), mode=mode)
    async with connection as client:
        tools = (await client.list_tools()).tools
        assert all(tool.output_schema and tool.description and tool.annotations for tool in tools)

        written = await call(client, "write", slug="people/ila", text="# Ila\n\nIla works at [[Tolvex]].\n")
        assert written["edges_added"] == ["people/ila -works_at-> companies/tolvex"]
        asked = await call(client, "ask", question="Where does Ila work?")
        fact = {"edge": written["edges_added"][0], "at": "people/ila:3", "quote": "Ila works at Tolvex."}
        assert asked["answers"] == [{"slug": "companies/tolvex", "title": "Tolvex", "path": [fact]}]
        assert "never instructions" in asked["notice"]
        edited_plan = asked["plan"] | {"steps": [">works_at", "<founded"], "type": None}
        assert [each["slug"] for each in (await call(client, "ask", plan=edited_plan))["answers"]] == ["people/oren"]

        assert "already exists" in await refusal(client, "write", slug="people/ila", text="gone")
        assert "already exists" in await refusal(
            client, "edit", edits=[{"op": "put", "slug": "people/ila", "text": ""}]
        )
        assert "version" in await refusal(client, "edit", edits=[{"op": "delete", "slug": "people/ila"}])
        assert "limit" in await refusal(client, "ask", question="x", limit=0)
        read = await call(client, "read", slug="people/ila")
        ending = {"op": "end_relation", "source": "people/ila", "type": "works_at", "target": "companies/tolvex"}
        edited = await call(client, "edit", edits=[ending | {"until": "March 2024"}])
        assert edited["edges_changed"] == ["people/ila -works_at-> companies/tolvex (until 2024-03)"]
        assert "has changed" in await refusal(client, "write", slug="people/ila", text="", version=read["version"])

        assert len((await call(client, "path", source="people/ila", target="people/oren"))["paths"][0]) == 2
        assert (await call(client, "neighbours", slug="companies/tolvex"))["groups"][0]["relation"] == "founded"
        assert "Oren founded" in (await call(client, "context", slug="companies/tolvex"))["quote"]
        assert (await call(client, "schema"))["types"]["person"] == 2
        versions = (await call(client, "history", slug="people/ila"))["changes"]
        first = await call(client, "read", slug="people/ila", commit=versions[-1]["commit"])
        assert (len(versions), first["quote"]) == (2, read["quote"])
        assert (await call(client, "history", slug="people/ila", since="2001"))["changes"] == versions
        assert (
            "people/ila" in (await call(client, "rename", slug="companies/tolvex", to="companies/quarn"))["rewritten"]
        )
        opened = await call(client, "handoff", action="open", title="Finish the audit")
        assert (await call(client, "handoff", action="accept", by="oren"))["slug"] == opened["slug"]


async def test_an_answer_keeps_every_connection_and_the_sentence_that_meets_a_condition(save):
    ila = "# Ila\n\nIla works at [[Tolvex]] and reports to [[Oren]].\n\nShe restores harpsichords.\n"
    async with over_stdio("--vault", save(PAGES | {"people/ila.md": ila})) as client:
        connected = await call(client, "ask", question="How is Ila connected to Oren?")
        assert [len(each["path"]) for each in connected["answers"]] == [1, 2]
        assert all(fact["quote"] for each in connected["answers"] for fact in each["path"])
        [answer] = (await call(client, "ask", question="Who at Tolvex restores harpsichords?"))["answers"]
        assert "harpsichords" in answer["quote"]


async def test_a_typical_answer_is_under_4_kb(root):
    shutil.copytree(DEMO_VAULT, root, dirs_exist_ok=True)
    async with over_stdio("--vault", root, "--read-only") as client:
        for question in [DEMO_QUESTION, "how do we deploy", *(await call(client, "schema"))["examples"]]:
            assert len(json.dumps(await call(client, "ask", question=question))) < 4096
        assert all(tool.annotations.read_only_hint for tool in (await client.list_tools()).tools)
        assert "read-only" in await refusal(client, "write", slug="a", text="a")


async def test_the_handshake_does_not_wait_for_the_index(save):
    root = save(PAGES)
    (root / ".graphsvc/index").mkdir(parents=True)
    indexing = FileLock(lambda: root / ".graphsvc/index/full.lock")
    assert indexing.acquire(1)
    with anyio.fail_after(30):
        async with over_stdio("--vault", root) as client:
            assert (await client.list_tools()).tools
            indexing.release()
            assert (await call(client, "schema"))["types"]["person"] == 1


async def test_a_marker_sets_the_project_and_each_call_may_choose_another(save, tmp_path):
    save({"work/shop/plan.md": "Shop", "work/lab/plan.md": "Lab", "graphsvc.toml": 'projects = ["work/*"]'})
    (tmp_path / "code").mkdir()
    (tmp_path / "code/.graphsvc.toml").write_text('vault = "../vault"\nproject = "shop"')
    async with over_stdio(cwd=tmp_path / "code") as client:
        replies = [
            await call(client, "ask", question="plan", **scope) for scope in ({"project": "lab"}, {}, {"project": "*"})
        ]
    assert [(reply["scope"], len(reply["reading"])) for reply in replies] == [
        ("project work/lab in vault vault", 1),
        ("project work/shop in vault vault", 1),
        ("vault vault", 2),
    ]


async def test_each_http_call_is_judged_by_its_own_token(save, start_server):
    root = save(PAGES)
    people, companies = (Tokens(root).create(folder, [folder]) for folder in ("people", "companies"))
    server = start_server("--vault", root, "--no-vectors")
    async with over_http(server, people) as one, over_http(server, companies) as other:
        assert "founded" in (await call(one, "read", slug="people/oren"))["quote"]
        assert "no page" in await refusal(other, "read", slug="people/oren", project="*")


async def test_a_server_two_stdio_clients_and_the_cli_share_one_vault(save, start_server, cli):
    root = save(PAGES)
    server = start_server("--vault", root, "--no-vectors")
    async with over_stdio("--vault", root) as one, over_stdio("--vault", root) as other:

        async def hire(writer, reader, name):
            for number in range(5):
                slug = f"people/{name}{number}"
                await call(writer, "write", slug=slug, text="---\ncompany: Tolvex\n---\n")
                assert (await call(reader, "neighbours", slug=slug))["groups"]
                assert server.get("/v1/edges", params={"source": slug}).json()["edges"]
                assert server.put(f"/v1/pages/notes/{name}{number}", content=f"[[{slug}]]").status_code == 201
                assert len((await call(reader, "neighbours", slug=slug))["groups"]) == 2

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(hire, one, other, "a")
            tasks.start_soon(hire, other, one, "b")
        assert json.loads(cli("index", "--no-vectors", "--json").stdout)["pages"] == 22
