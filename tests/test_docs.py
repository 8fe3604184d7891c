"""The manual cannot drift: its examples do what it says, its links lead somewhere, and it leaves nothing out."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import anyio
import httpx2
import msgspec
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from extractors.schema import UNTYPED, NodeType, Relation, load_schema
from graphsvc.cli.app import COMMANDS, build_app
from graphsvc.config import Config, load_config
from graphsvc.config.locating import MARKER_FILE, locate
from graphsvc.demo import DEMO_VAULT
from graphsvc.mcp.server import TOOLS
from graphsvc.records import Edge
from graphsvc.service.tokens import Tokens

CHECKOUT = Path(__file__).parent.parent
DOCS = {path.name: path.read_text("utf-8") for path in sorted((CHECKOUT / "docs").glob("*.md"))}
MANUAL = "\n".join(DOCS.values())
README = (CHECKOUT / "README.md").read_text("utf-8")
ENVIRONMENT_PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
# The pages that the examples of pages.md speak of.
CAST = {
    "Ila": "person",
    "Oren": "person",
    "Tolvex": "company",
    "Quarn": "company",
    "Payments": "team",
    "Pump": "service",
    "Hub": "service",
    "Ledger": "service",
}


def blocks(language, text):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def without_code(text):
    return re.sub(r"^```.*?^```|`[^`\n]*`", "", text, flags=re.DOTALL | re.MULTILINE)


def spans(text):
    return re.findall(r"`([^`\n]+)`", text)


def rows(name, header):
    """The cells of every table that has this header."""
    tables = re.findall(rf"^{re.escape(header)}.*\n.*\n((?:\|.*\n)+)", DOCS[name], re.MULTILINE)
    assert tables, header
    return [row.strip("| ").split(" | ") for table in tables for row in table.splitlines()]


def unmentioned(names):
    """Those that stand in no code span or block of the manual."""
    code = " ".join([*blocks(r"\w+", MANUAL), *spans(MANUAL)])
    return sorted(set(names) - set(re.findall(r"[\w-]+", code)))


def commands(app, *words):
    """Each command that can be run, as its words and its arguments."""
    if app.default_command:
        yield " ".join(words), app.assemble_argument_collection()
    for name in app:
        if not name.startswith("-"):
            yield from commands(app[name], *words, name)


@pytest.fixture
def demo(root):
    return shutil.copytree(DEMO_VAULT, root, dirs_exist_ok=True)


@pytest.fixture
def edges_given(open_client):
    """`edges_given("Ila", text)` gives the typed edges once that page holds the text, among the rest of the cast."""
    headers = {name: f"---\ntype: {kind}\n---\n" for name, kind in CAST.items()}
    client = open_client({f"{name}.md": header for name, header in headers.items()})

    def explain(slug, text):
        draft = text if text.startswith("---") else f"{headers.get(slug, '')}\n{text}\n"
        added = client.post(f"/v1/explain/{slug}", content=draft).json()["edges_added"]
        return [edge for edge in msgspec.convert(added, list[Edge]) if edge.type != UNTYPED]

    return explain


@pytest.mark.parametrize("name", [name for name, text in DOCS.items() if blocks("sh", text)])
def test_shell_examples_run_on_the_demo_vault(name, demo, start_server):
    """Commands that need something else, such as Docker or a remote, are fenced as `text`."""
    script = "".join(blocks("sh", DOCS[name]))
    if "localhost:8420" in script:
        script = script.replace("8420", str(start_server("--vault", demo, "--no-vectors").base_url.port))
    environment = os.environ | {"PATH": ENVIRONMENT_PATH}
    done = subprocess.run(["bash", "-euxc", script], cwd=demo, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]


def test_commands_that_cannot_be_run_here_at_least_parse():
    script = "".join([*blocks("sh", README), *blocks("text", MANUAL)])
    lines = re.findall(r"^(?:graphsvc|scripts/run|docker run .* graphsvc) (.+)", script, re.MULTILINE)
    assert lines
    for line in lines:
        build_app().parse_args(shlex.split(line, comments=True), exit_on_error=False)


def test_settings_examples_are_accepted(root, monkeypatch):
    monkeypatch.chdir(root)
    for example in blocks("toml", DOCS["pages.md"] + DOCS["questions.md"] + DOCS["operations.md"]):
        if "vault" in (settings := tomllib.loads(example)):
            (root / MARKER_FILE).write_text(example)
            assert locate(None).project == settings["project"]
        else:
            (root / "graphsvc.toml").write_text(example)
            assert load_config(root) != Config()


def test_pages_and_sentences_give_the_edges_that_they_claim(edges_given):
    pattern = r"On (?:the )?(\w+)(?:'s)? page:\n\n```markdown\n(.*?)```\n\nGives (.*?)\n\n"
    examples = re.findall(pattern, DOCS["pages.md"], re.DOTALL)
    assert len(examples) == len(blocks("markdown", MANUAL))
    examples += [("Ila", text.strip("`"), gives) for _, text, gives in rows("pages.md", "| Form | Example | Gives")]
    for slug, text, gives in examples:
        edges = [f"{edge.source} {edge.type} {edge.target} ({edge.timing})" for edge in edges_given(slug, text)]
        assert {edge.removesuffix(" ()") for edge in edges} == set(spans(gives)), text


def test_each_way_to_state_a_relation_is_read_by_its_rule(edges_given):
    for rule, examples in rows("pages.md", "| Rule | Example"):
        for text in spans(examples) if examples.startswith("`") else []:
            page = f"---\n{text}\n---\n" if rule == "`frontmatter`" else text
            edges = [edge for slug in ("Oren", "Pump", "meetings/kickoff") for edge in edges_given(slug, page)]
            assert rule.strip("`") in {each.rule for edge in edges for each in edge.evidence}, text


def test_the_table_of_relations_is_the_default_schema():
    listed = {row[0].strip("`"): row[2:] for row in rows("pages.md", "| Relation | From")}
    relations = load_schema().relations
    assert set(listed) == set(relations) - {UNTYPED}
    for name, cells in listed.items():
        assert set(spans(" ".join(cells))) <= {*relations[name].keys, *relations[name].inverse_keys}, name


def test_example_questions_and_requests_have_answers(demo, open_client):
    client = open_client()
    for _, examples in rows("questions.md", "| Kind | Examples"):
        for question in spans(examples):
            reply = client.post("/v1/query", json={"question": question}).json()
            assert reply["answers"] and not reply["warnings"], question
    for body in map(json.loads, blocks("json", DOCS["questions.md"])):
        assert client.post("/v1/query", json=body).json()["answers" if "plan" in body else "results"], body


def test_the_example_edge_is_what_the_example_page_gives(demo, open_client):
    client, edge = open_client(), json.loads(blocks("json", DOCS["api.md"])[0])
    text = re.search(r"--data-binary \$'(.*)'", DOCS["api.md"])[1].replace(r"\n", "\n")
    assert edge in client.put(f"/v1/pages/{edge['source']}", content=text).json()["edges_added"]


def test_the_example_suite_and_thresholds_gate_a_vault(demo, cli):
    (row,), (thresholds,) = (blocks(language, DOCS["evaluation.md"]) for language in ("json", "toml"))
    (demo / "eval").mkdir()
    (demo / "eval/questions.jsonl").write_text(row)
    report = cli("eval", "--no-vectors")
    assert report.returncode == 0 and re.search(r"owners +\| full .* 1\.000 \|$", report.stdout, re.MULTILINE)
    (demo / "gates.toml").write_text(thresholds)
    assert cli("eval", CHECKOUT / "eval", "--no-vectors", "--thresholds", "gates.toml").returncode == 0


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
    assert [name for name in DOCS if f"(docs/{name})" not in README] == []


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


def test_every_subcommand_and_flag_is_in_the_manual():
    arguments = dict(commands(build_app()))
    names = [name for listed in arguments.values() for argument in listed if argument.show for name in argument.names]
    assert unmentioned([*" ".join(arguments).split(), *(name for name in names if name.startswith("--"))]) == []


def test_every_setting_is_in_the_manual():
    _, tables = msgspec.json.schema_components([Config, NodeType, Relation])
    # One sentence covers the keys that take these prefixes.
    keys = {
        re.sub(r"^(inverse_)?(loose_)?(?=.*(phrases|roles|nouns|starts|ends|prepositions)$)", "", key)
        for table in tables.values()
        for key in table["properties"]
    }
    sources = "".join(path.read_text("utf-8") for path in (CHECKOUT / "graphsvc").rglob("*.py"))
    assert unmentioned([*keys, *re.findall(r"GRAPHSVC_[A-Z_]+", sources)]) == []


def test_the_git_settings_have_the_defaults_that_are_listed():
    for key, default, _ in rows("operations.md", "| Under `[git]`"):
        stated = json.loads(default.strip("`")) if default.startswith("`") else None
        assert getattr(Config().git, key.strip("`")) == stated, key


def test_the_list_of_commands_describes_them(cli):
    assert "Follow steps from a page." in cli("--help").stdout
