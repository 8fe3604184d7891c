"""The manual cannot drift: its examples run, its links lead somewhere, and it names every command, route and tool."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from graphsvc.cli.app import COMMANDS
from graphsvc.config import load_config
from graphsvc.demo import DEMO_VAULT
from graphsvc.mcp.server import TOOLS
from graphsvc.service.tokens import Tokens

CHECKOUT = Path(__file__).parent.parent
DOCS = {path.name: path.read_text("utf-8") for path in sorted((CHECKOUT / "docs").glob("*.md"))}
ENVIRONMENT_PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def blocks(language, text):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def without_code(text):
    return re.sub(r"^```.*?^```|`[^`\n]*`", "", text, flags=re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("name", [name for name, text in DOCS.items() if blocks("sh", text)])
def test_shell_examples_run_on_the_demo_vault(name, root, start_server):
    """Commands that need something else, such as Docker or a remote, are fenced as `text`."""
    shutil.copytree(DEMO_VAULT, root, dirs_exist_ok=True)
    script = "".join(blocks("sh", DOCS[name]))
    if "localhost:8420" in script:
        script = script.replace("8420", str(start_server("--vault", root, "--no-vectors").base_url.port))
    environment = os.environ | {"PATH": ENVIRONMENT_PATH}
    done = subprocess.run(["bash", "-euxc", script], cwd=root, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]


@pytest.mark.parametrize("name", sorted(set(DOCS) - {"api.md", "evaluation.md"}))
def test_settings_examples_are_accepted(name, root):
    for example in blocks("toml", DOCS[name]):
        (root / "graphsvc.toml").write_text(example)
        assert load_config(root) != load_config(root / "elsewhere")


def test_mcp_client_settings_connect(save, start_server, monkeypatch):
    root = save({"people/ila.md": "# Ila"})
    token, port = Tokens(root).create("reader", ["/"]), start_server("--vault", root, "--no-vectors").base_url.port
    text = DOCS["api.md"].partition("\n## MCP\n")[2]
    text = text.replace("/path/to/vault", str(root)).replace("TOKEN", token).replace("8420", str(port))
    files = [*map(json.loads, blocks("json", text)), *map(tomllib.loads, blocks("toml", text))]
    monkeypatch.setenv("PATH", ENVIRONMENT_PATH)

    async def read_with(setting):
        async with httpx2.AsyncClient(headers=setting.get("headers")) as http:
            if "url" in setting:
                server = streamable_http_client(setting["url"], http_client=http)
            else:
                server = StdioServerParameters(command=setting["command"], args=setting["args"], env=dict(os.environ))
            async with Client(server) as client:
                return (await client.call_tool("read", {"slug": "people/ila"})).structured_content["quote"]

    assert [anyio.run(read_with, servers["graphsvc"]) for file in files for servers in file.values()] == ["# Ila"] * 4


def test_links_lead_to_a_file_and_a_heading():
    for page in [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *(CHECKOUT / "docs").glob("*.md")]:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", without_code(page.read_text("utf-8"))):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                    page.name
                )


def test_the_readme_lists_every_page():
    assert [name for name in DOCS if f"(docs/{name})" not in (CHECKOUT / "README.md").read_text("utf-8")] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_a_place_in_the_guide(command, cli):
    assert f"`{command}`" in DOCS["guide.md"]
    shown = cli(command, "--help")
    assert shown.returncode == 0 and "Usage" in shown.stdout


def test_every_route_and_tool_is_in_the_manual(open_client):
    paths = open_client().get("/openapi.json").json()["paths"]
    routes = [f"{method.upper()} {path}" for path, methods in paths.items() for method in methods]
    assert [route for route in routes if f"`{route}`" not in DOCS["api.md"]] == []
    assert [tool for tool in TOOLS if f"`{tool}`" not in DOCS["api.md"]] == []
