"""Stating, ending and denying an edge from any page."""

import pytest

from extractors.statements import statement_line
from graphsvc.service.explain import explain_draft

FILES = {"people/ila.md": "---\ncompany: Tolvex\n---", "orgs/tolvex.md": "", "orgs/quarn.md": ""}


def test_a_third_page_denies_and_retypes_an_edge(edges):
    lines = [
        statement_line("works_at", "orgs/tolvex", source="people/ila", denied=True),
        statement_line("advises", "orgs/tolvex", source="people/ila"),
    ]
    found = edges(FILES | {"fixes.md": "\n".join(lines)})
    assert [edge for edge in found if not edge.startswith("fixes")] == ["people/ila advises orgs/tolvex"]


def test_a_denial_makes_no_mention_and_can_remove_one(edges):
    text = "[[quarn]]\n\n" + statement_line("mentions", "orgs/quarn", denied=True)
    text += "\n" + statement_line("owns", "orgs/tolvex", denied=True)
    assert edges(FILES | {"a.md": text}) == ["people/ila works_at orgs/tolvex"]


@pytest.mark.parametrize("time", [{"ended": True}, {"until": "2021-05"}, {"since": "2019", "until": "2021-05-02"}])
def test_a_third_page_ends_an_edge(open_vault, time):
    line = statement_line("works_at", "orgs/tolvex", source="people/ila", **time)
    (edge,) = explain_draft(open_vault(FILES), "fixes", line.encode()).edges_changed
    assert (edge.since, edge.until, edge.ended) == (time.get("since"), time.get("until"), True)


@pytest.mark.parametrize("slug", ["odd [1] | 100% `x`", "_a_ *b* ~~c~~", "C# and more", "report.pdf", "Node.md"])
@pytest.mark.parametrize("relation", ["part_of", "reviewer"])
def test_any_slug_survives_the_line(edges, slug, relation):
    files = {f"{slug}.md": "", "a.md": f"## Relations\n{statement_line(relation, slug)}"}
    assert edges(files) == [f"a {relation} {slug}"]


def test_an_untrusted_page_neither_states_nor_denies(edges):
    text = "## Relations\n- [[ila]] not works_at [[tolvex]]\n- [[ila]] mentions [[quarn]]\n- [[ila]] advises [[quarn]]"
    found = edges(FILES | {"graphsvc.toml": "untrusted = ['inbox']", "inbox/a.md": text})
    assert [edge for edge in found if not edge.startswith("inbox/a mentions")] == ["people/ila works_at orgs/tolvex"]


def test_a_declared_relation_gets_every_structured_form(edges):
    files = {
        "graphsvc.toml": "[relations.mentors]\nfrom = ['person']\nto = ['person']\ninverse_keys = ['mentored_by']",
        "people/a.md": "---\nmentored_by: b\n---\nMentors: [[c]]\n\n## Mentors\n- [[d]]\n- [[tolvex]]",
    }
    found = edges(files | {f"people/{name}.md": "" for name in "bcd"} | {"orgs/tolvex.md": ""})
    assert found == [
        "people/a mentions orgs/tolvex",
        "people/a mentors people/c",
        "people/a mentors people/d",
        "people/b mentors people/a",
    ]


def test_prose_does_not_turn_round_what_the_record_rule_reads(read):
    claims = read("This ADR has been deprecated in favor of [streams](0009-stream.md).", "adr/0002-poll").claims
    assert {each.source.name for each in claims if each.relation == "supersedes"} == {"0009-stream"}


def test_a_choice_of_statuses_is_not_left_for_prose_to_read(read):
    claims = read("Status: [proposed | accepted | … | superseded by [ADR-9](0009-x.md)]", "adr/0002-poll").claims
    assert [each.stance for each in claims if each.relation == "supersedes"] == ["withheld"]
