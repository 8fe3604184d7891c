"""Questions, plans and walks over HTTP and on the command line."""

import json

import pytest


@pytest.fixture
def client(open_client, company_files):
    return open_client(company_files)


def test_a_plan_can_be_edited_and_sent_back(client):
    reply = client.post("/v1/query", json={"question": "Who founded the company Tolvex bought?"}).json()
    [answer] = reply["answers"]
    assert [(edge["type"], edge["evidence"][0]["page"]) for edge in answer["path"]] == [
        ("acquired", "tolvex"),
        ("founded", "wen"),
    ]
    assert [result["slug"] for result in reply["results"][:3]] == ["wen", "tolvex", "zibbet"]

    edited = client.post("/v1/query", json={"plan": reply["plan"] | {"steps": [">acquired", "<invested_in"]}}).json()
    assert [answer["slug"] for answer in edited["answers"]] == ["norrow"]
    assert edited["plan"]["sentence"] == "Find what Tolvex bought, then who invested in that."


def test_filters_apply_to_answers(client):
    body = {"question": "Who invested in Tolvex?", "filters": {"type": "company"}}
    assert [answer["slug"] for answer in client.post("/v1/query", json=body).json()["answers"]] == ["norrow"]


def test_a_mistake_is_refused_with_its_field(client):
    plan = {"start": ["ila"], "steps": [">founded"]}
    mistakes = [
        ("query", {"question": " "}, 400, "question"),
        ("query", {"question": "x" * 1001}, 422, "limit of 1,000"),
        ("query", {"question": "Who?", "when": "soon"}, 400, "when"),
        ("query", {"plan": {}}, 400, "plan.start"),
        ("query", {"plan": plan | {"start": ["nobody"]}}, 404, "plan.start"),
        ("query", {"plan": plan | {"steps": [">fonded"]}}, 400, "Did you mean 'founded'"),
        ("query", {"plan": plan | {"also": [{"start": ["ila"], "steps": ["owns"]}]}}, 400, "plan.also[0].steps[0]"),
        ("query", {"plan": plan | {"type": "persn"}}, 400, "plan.type"),
        ("query", {"plan": plan | {"dated": "May"}}, 400, "plan.dated"),
        ("query", {"plan": plan | {"before": "nobody"}}, 400, "plan.before"),
        ("query", {"plan": plan | {"having": "of the"}}, 400, "plan.having"),
        ("query", {"plan": plan | {"form": "connection"}}, 400, "two pages"),
        ("query", {"plan": plan | {"stpes": []}}, 400, "stpes"),
        ("walk", {"start": "nobody", "steps": ["<>"]}, 404, "nobody"),
        ("walk", {"start": "ila", "steps": ["<>"] * 9}, 422, "at most 8"),
        ("walk", {"start": "ila", "steps": [">x' OR 1"]}, 400, "not a step"),
        ("walk", {"start": "ila", "steps": ["<>"], "max_answers": 5001}, 400, "max_answers"),
        ("path", {"source": "ila", "target": "nobody"}, 404, "nobody"),
    ]
    for route, body, status, words in mistakes:
        response = client.post(f"/v1/{route}", json=body)
        assert (response.status_code, words in response.text) == (status, True), response.text


def test_walk_path_and_neighbours(client):
    walked = client.post("/v1/walk", json={"start": "pia", "steps": [{"step": ">works_at", "when": "past"}]}).json()
    assert [answer["slug"] for answer in walked["answers"]] == ["quarn"]
    found = client.post("/v1/path", json={"source": "kiosk", "target": "cellar", "limit": 1}).json()
    assert [page["slug"] for page in found["pages"]] == ["beacon", "cellar", "kiosk"]
    [group] = client.get("/v1/neighbours/adr/0001-tape").json()["groups"]
    assert (group["type"], group["direction"], group["neighbours"][0]["slug"]) == ("supersedes", "in", "adr/0002-disk")


def test_the_schema_has_counts_and_examples_that_have_answers(client):
    schema = client.get("/v1/schema").json()
    assert schema["types"][0] | {"description": ""} == {
        "name": "person",
        "description": "",
        "declared": True,
        "count": 6,
    }
    [acquired] = [relation for relation in schema["relations"] if relation["name"] == "acquired"]
    assert acquired["signatures"] == [{"source": "company", "target": "company", "count": 1}]
    assert len(schema["examples"]) >= 4
    assert all(client.post("/v1/query", json={"question": each}).json()["answers"] for each in schema["examples"])


def test_the_commands(save, company_files, cli, tmp_path):
    save(company_files)
    printed = cli("ask", "Where did Pia use to work?", "--no-vectors").stdout
    assert "Read as: Find what Pía Dunmore is employed by (formerly)." in printed
    assert "pia -works_at-> quarn  (2018 to 2024-05)" in printed
    assert "pia.md:" in printed

    plan = json.loads(cli("ask", "who", "founded", "tolvex", "--no-vectors", "--json").stdout)["plan"]
    (tmp_path / "plan.json").write_text(json.dumps(plan | {"start": ["zibbet"]}))
    assert "Wen Halloran" in cli("ask", "--plan", tmp_path / "plan.json", "--no-vectors").stdout

    filtered = json.loads(cli("ask", "Ila's reports", "--where", "city=Lisbon", "--no-vectors", "--json").stdout)
    assert [answer["slug"] for answer in filtered["answers"]] == ["oren"]

    assert "Kiosk" in cli("walk", "cellar", "<depends_on+").stdout
    assert "Kiosk" in cli("walk", "cellar.md", "<depends_on+").stdout
    assert "company -> company" in cli("schema").stdout
    refused = cli("walk", "cellar", "depends_on")
    assert (refused.returncode, "is not a step" in refused.stderr) == (2, True)
