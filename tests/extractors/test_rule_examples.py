"""Every structured rule reads its examples as they say, through a real index."""

import tomllib
from importlib.resources import files

import pytest

from extractors.structure.rules import Rule
from graphsvc.service.core import Service
from graphsvc.service.explain import explain_draft

EXAMPLES = tomllib.loads(files("extractors.structure").joinpath("examples.toml").read_text("utf-8"))
RULES = EXAMPLES["rules"]


def cases(kind):
    return [pytest.param(rule, *each, id=f"{rule}-{at}") for rule in RULES for at, each in enumerate(RULES[rule][kind])]


@pytest.fixture(scope="module")
def cast(tmp_path_factory):
    root = tmp_path_factory.mktemp("cast")
    for slug in EXAMPLES["cast"]:
        (root / slug).parent.mkdir(parents=True, exist_ok=True)
        (root / f"{slug}.md").write_text("Text.\n")
    with Service.open(root, vectors=False) as service:
        service.refresh()
        yield service


def structured_edges(service, slug, text):
    """Each edge as the examples spell it, with the rules behind it."""

    def name(end):
        return "." + end.removeprefix(slug) if end.partition("#")[0] == slug else end.rpartition("/")[2]

    found = {}
    for edge in explain_draft(service, slug, text.encode()).edges_added:
        dates = f" {edge.since or ''}..{edge.until or ''}" if edge.since or edge.until else ""
        if rules := {each.rule for each in edge.evidence} & RULES.keys():
            found[f"{name(edge.source)} {edge.type} {name(edge.target)}{dates}{' ended' * edge.ended}"] = rules
    return found


@pytest.mark.parametrize(("rule", "slug", "text", "edges"), cases("matches"))
def test_a_rule_matches(cast, rule, slug, text, edges):
    found = structured_edges(cast, slug, text)
    assert sorted(found) == sorted(edges.split("; "))
    assert rule in set().union(*found.values())


@pytest.mark.parametrize(("rule", "slug", "text"), cases("refuses"))
def test_a_rule_refuses(cast, rule, slug, text):
    assert structured_edges(cast, slug, text) == {}


def test_every_rule_has_examples():
    assert set(Rule) - {Rule.LINK} == {rule for rule in RULES if RULES[rule]["matches"] and RULES[rule]["refuses"]}
