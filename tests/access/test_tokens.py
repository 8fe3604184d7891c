"""Tokens, and the gate that checks them."""

import json
import shutil
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from graphsvc.service.tokens import token_file

PAGES = {
    "pub/ila.md": '---\ntype: person\ncompany: "[[pub/tolvex]]"\n---\n',
    "pub/tolvex.md": "---\ntype: company\n---\n",
    "pub/diary.md": "---\nVisibility: Private\n---\nAbout [[pub/ila]].",
    "public/x.md": "x",
    "hr/exit.md": "- [[pub/ila]] works_at [[pub/tolvex]] (until 2024-03-01)\n",
}


@pytest.fixture
def client(open_client):
    return open_client(PAGES)


@pytest.fixture
def bearer(cli):
    def create(*arguments):
        made = cli("token", "create", *arguments)
        assert made.returncode == 0 and len(made.stdout.split()) == 1, made
        return {"Authorization": f"Bearer {made.stdout.strip()}"}

    return create


def test_the_first_token_closes_every_route_but_health_for_good(client, bearer, cli, root):
    assert client.get("/v1/status").status_code == 200
    token = bearer("ci", "--read", "/")
    for path in ("/v1/status", "/openapi.json", "/metrics", "/mcp", "/no-such-route"):
        assert (client.get(path).status_code, client.get(path).headers["www-authenticate"]) == (401, "Bearer")
    assert [client.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]
    assert client.get("/v1/status", headers=token).status_code == 200
    assert cli("token", "revoke", "ci").returncode == 0
    assert client.get("/v1/status", headers=token).status_code == 401
    shutil.rmtree(root / ".graphsvc")
    assert client.get("/v1/status").status_code == 401
    shutil.rmtree(token_file(root).parent)
    assert client.get("/v1/status").status_code == 401


def test_only_a_hash_is_kept_and_git_never_sees_it(client, bearer, root, cli):
    token = bearer("Ila Venn", "--write", "pub/")
    assert client.put("/v1/pages/pub/new", content="x", headers=token).status_code == 201
    assert token["Authorization"].split()[1] not in token_file(root).read_text() + cli("token", "list", "--json").stdout
    git = subprocess.run("git status -uall --short; git log --format=%an", shell=True, cwd=root, capture_output=True)
    assert b"token" not in git.stdout and git.stdout.endswith(b"Ila Venn\n")


def test_a_token_file_of_format_1_opens(client, root):
    token_file(root).parent.mkdir()
    token = {"name": "old", "read": ["pub/"], "write": [], "private": False, "created": "2027-01-02T10:00:00Z"}
    sha256_of_abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    token_file(root).write_text(json.dumps({"format": 1, "tokens": {sha256_of_abc: token}}))
    assert client.get("/v1/status", headers={"Authorization": "Bearer abc"}).json()["pages"] == 2


def test_a_hidden_page_is_a_404_like_any_other(client, bearer, root):
    token = bearer("reader", "--read", "pub")
    slugs = ("hr/exit", "pub/diary", "public/x")
    hidden = [client.get(f"/v1/pages/{slug}", headers=token) for slug in slugs]
    for slug in slugs:
        (root / f"{slug}.md").unlink()
    assert {reply.status_code for reply in hidden} == {404}
    assert [reply.text for reply in hidden] == [client.get(f"/v1/pages/{slug}", headers=token).text for slug in slugs]


def test_a_hidden_page_cannot_end_a_visible_edge(client, bearer):
    def ended(token):
        return client.get("/v1/edges?when=ever&type=works_at", headers=token).json()["edges"][0]["ended"]

    assert ended(bearer("all", "--read", "pub/", "hr/"))
    assert not ended(bearer("some", "--read", "pub/"))


def test_writes_stay_inside_the_grant_and_off_private_pages(client, bearer, root):
    token = bearer("writer", "--read", "/", "--write", "pub/")
    private = "---\nvisibility: private\n---\n"
    for slug, text in (("hr/new", "x"), ("public/x", "y"), ("pub/diary", "x"), ("pub/new", private)):
        assert client.put(f"/v1/pages/{slug}", content=text, headers=token).status_code == 403
    assert client.delete("/v1/pages/pub/diary", headers=token).status_code == 404
    assert (root / "pub/diary.md").read_text() == PAGES["pub/diary.md"]
    trusted = bearer("trusted", "--write", "pub/", "--private")
    assert client.put("/v1/pages/pub/ila", content=private, headers=trusted).status_code == 200
    assert client.get("/v1/edges?source=pub/ila&when=ever", headers=token).json()["edges"] == []


def test_a_project_narrows_a_grant_and_never_widens_it(client, bearer):
    token = bearer("reader", "--read", "pub/", "public/")
    replies = [client.get("/v1/status", headers=token | {"Graphsvc-Project": name}) for name in ("pub", "*", "hr")]
    assert [reply.json().get("pages") for reply in replies] == [2, 3, None]
    assert replies[2].status_code == 404


def test_a_grant_follows_a_renamed_source(client, bearer, save, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/a.md").write_text("a")
    token = bearer("reader", "--read", "wiki/")
    save({"graphsvc.toml": '[sources.handbook]\npath = "../other"\nformer_names = ["wiki"]\n'})
    assert client.get("/v1/pages/handbook/a", headers=token).text == "a"


def test_an_expired_token_is_told_so(client):
    secret = client.workspace.tokens.create("old", ["/"], expires=datetime.now(UTC) - timedelta(seconds=1))
    assert "expired" in client.get("/v1/status", headers={"Authorization": f"Bearer {secret}"}).json()["detail"]


def test_each_token_has_its_own_rate(client, bearer):
    slow, other = bearer("slow", "--read", "/", "--rate", "0.01"), bearer("other", "--read", "/")
    replies = [client.get("/v1/status", headers=token) for token in (slow, slow, other)]
    assert [reply.status_code for reply in replies] == [200, 429, 200]
    assert int(replies[1].headers["retry-after"]) > 0


@pytest.mark.parametrize(
    "headers", [{"Host": "evil.example"}, {"Host": "["}, {"Origin": "http://evil.example"}, {"Origin": "null"}]
)
@pytest.mark.parametrize("path", ["/healthz", "/v1/status", "/mcp", "/no-such-route"])
def test_another_site_is_refused(client, headers, path):
    assert client.get(path, headers=headers).status_code == 403


def test_metrics_take_a_token_for_the_whole_vault(client, bearer):
    client.get("/v1/pages/pub/ila")
    assert client.get("/metrics", headers=bearer("some", "--read", "/")).status_code == 403
    text = client.get("/metrics", headers=bearer("all", "--read", "/", "--private")).text
    assert "graphsvc_pages 5.0" in text and 'route="/v1/pages/{slug}",status="200"' in text and "ila" not in text


def test_binding_beyond_loopback_without_a_token_is_refused(cli):
    refused = cli("serve", "--host", "0.0.0.0", "--no-vectors")
    assert refused.returncode == 2 and "token" in refused.stderr


@pytest.mark.parametrize(
    "arguments",
    [("a",), ("a", "--read", "../x"), ("a<b>", "--read", "/"), ("a", "--read", "/", "--expires", "2001-01-01")],
)
def test_a_bad_token_is_not_made(cli, root, arguments):
    assert cli("token", "create", *arguments).returncode == 2
    assert not token_file(root).exists()


def test_a_private_page_does_not_show_as_an_obstacle_on_a_path(client, bearer):
    token = bearer("reader", "--read", "pub")
    assert [client.get(f"/v1/pages/pub/{name}.md/x", headers=token).status_code for name in ("diary", "no")] == [
        404
    ] * 2
