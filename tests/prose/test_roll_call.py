"""Lists of people in the opening paragraph of a meeting's page."""

import pytest

from graphsvc.service.edges import EdgeQuery, list_edges

OPENINGS = {
    "[[Ila]] chaired, with [[Oren]] and [[Mira]] on the sofa.": {"Ila", "Oren", "Mira"},
    "[[Ila]] pitched to [[Oren]] and [[Mira]].": {"Ila", "Oren", "Mira"},
    "We were three: [[Ila]], [[Oren]] and [[Mira]].": {"Ila", "Oren", "Mira"},
    "[[Ila]] chaired, with [[Oren]] and [[Mira]] absent.": {"Ila"},
    "[[Ila]] gave credit to [[Oren]] and [[Mira]].": {"Ila"},
}


@pytest.mark.parametrize(("text", "present"), OPENINGS.items())
def test_a_list_that_shares_the_scene_was_there(open_vault, text, present):
    pages = {f"people/{name}.md": "" for name in ("Ila", "Oren", "Mira")} | {"meetings/Sync.md": text}
    edges = list_edges(open_vault(pages), EdgeQuery()).edges
    assert {edge.source.removeprefix("people/") for edge in edges if edge.type == "attended"} == present
