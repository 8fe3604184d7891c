"""`explain`: each claim, and what became of it."""

import json

import pytest

from graphsvc.errors import InvalidInput, NotAllowed, NotFound
from graphsvc.index.indexer import PageFilter
from graphsvc.service.core import Service
from graphsvc.service.explain import explain, explain_draft
from graphsvc.service.grant import Grant

ILA = """---
company: "[[Tolvex]]"
manager: "[[Tolvex]]"
team: "[[Nowhere]]"
---
Advises: [[Quarn]] (planned)

Investments: [[Quarn]], [[Twin]]
"""
FILES = {
    "people/ila.md": ILA,
    "orgs/tolvex.md": "",
    "orgs/quarn.md": "- [[ila]] not invested_in [[quarn]]",
    "a/twin.md": "",
    "b/twin.md": "",
}


def test_every_claim_has_an_outcome_and_a_reason(open_vault):
    claims = explain(open_vault(FILES), "people/ila").claims
    assert [(each.line, each.type, each.outcome, each.reason) for each in claims if each.type != "mentions"] == [
        (2, "works_at", "edge", ""),
        (3, "reports_to", "wrong_types", "reports_to runs from person to person, but orgs/tolvex is of type company"),
        (4, "member_of", "missing", "no page is called 'Nowhere'"),
        (6, "advises", "withheld", "the note beside it says 'planned'"),
        (8, "invested_in", "denied", "it is denied at orgs/quarn:1"),
        (8, "invested_in", "ambiguous", "'Twin' fits a/twin, b/twin: link it by its path"),
    ]
    assert [each.outcome for each in claims if each.rule == "link"] == ["covered", "missing", "edge", "ambiguous"]


def test_unsaved_text_shows_the_edges_it_would_gain_and_lose(open_client, root):
    client = open_client(FILES)
    before = client.get("/v1/explain/people/ila").json()
    reply = client.post("/v1/explain/people/ila", content="Employer: [[Quarn]]").json()
    assert [(edge["type"], edge["target"]) for edge in reply["edges_added"]] == [("works_at", "orgs/quarn")]
    assert ("works_at", "orgs/tolvex") in [(edge["type"], edge["target"]) for edge in reply["edges_removed"]]
    assert (root / "people/ila.md").read_text() == ILA
    assert client.get("/v1/explain/people/ila").json() == before


@pytest.mark.parametrize(
    ("slug", "body", "status"),
    [(".git/x", b"", 400), ("x", b"\xff", 400), ("x", b"---\na: " + b"{b: " * 99 + b"\n---", 422)],
)
def test_a_draft_that_could_not_be_saved_is_refused(open_client, slug, body, status):
    assert open_client().post(f"/v1/explain/{slug}", content=body).status_code == status


def test_an_unreadable_page_says_why(open_vault):
    with pytest.raises(InvalidInput, match="UTF-8"):
        explain(open_vault({"bad.md": b"\xff"}), "bad")


def test_a_scoped_caller_learns_nothing_of_hidden_pages(open_vault):
    pages = PageFilter.of(["people/"], private=False)
    service = Service(open_vault(FILES).workspace, Grant("reader", pages, pages))
    assert {each.outcome for each in explain(service, "people/ila").claims} == {"missing", "withheld"}
    with pytest.raises(NotFound):
        explain(service, "orgs/quarn")
    with pytest.raises(NotAllowed):
        explain_draft(service, "orgs/quarn", b"")


def test_the_command_takes_a_file_and_a_draft(save, cli, tmp_path):
    save(FILES)
    assert "edge        people/ila -works_at-> orgs/tolvex  [frontmatter]" in cli("explain", "people/ila.md").stdout
    assert json.loads(cli("explain", "people/ila", "--json").stdout)["type"] == "person"
    (tmp_path / "draft.md").write_text("Employer: [[Quarn]] (since 2021)")
    printed = cli("explain", "people/ila", "--draft", tmp_path / "draft.md").stdout
    assert "Saving it would add:\n  people/ila -works_at-> orgs/quarn since 2021" in printed
    assert cli("explain", "nobody").returncode == 2
