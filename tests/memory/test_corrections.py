"""Stating, ending, denying and retyping edges."""

import pytest

from graphsvc.errors import InvalidInput, NotAllowed, NotFound
from graphsvc.service.edges import EdgeQuery, list_edges
from graphsvc.service.edit_kinds import DenyRelation, EndRelation, Put, RetypeRelation, StateRelation, Supersede
from graphsvc.service.edits import apply_edits
from graphsvc.service.listing import PageQuery, list_pages

WORKS = ("people/mirela", "works_at", "orgs/brume")
ADVISES = ("people/mirela", "advises", "orgs/brume")
PAGES = {"people/mirela.md": "# Mirela\n", "orgs/brume.md": "---\nkey_people: [Mirela]\n---\n", "orgs/okko.md": ""}


def tenure(service, triple):
    [edge] = list_edges(service, EdgeQuery(triple[0], triple[2], triple[1], "ever")).edges
    return edge.since, edge.until, edge.ended


def test_a_denied_edge_goes_and_stating_it_brings_it_back(open_vault, triples, root):
    service = open_vault(PAGES)
    denied = apply_edits(service, [DenyRelation(*WORKS, page="orgs/okko")])
    assert [edge.type for edge in denied.edges_removed] == ["works_at"]
    assert apply_edits(service, [StateRelation(*WORKS)]).warnings == []
    assert WORKS in triples(service)
    assert "not" not in (root / "orgs/okko.md").read_text()


def test_taking_back_one_denial_keeps_the_others_on_its_line(open_vault, triples):
    page = "---\ncompanies: [brume, okko]\n---\n- not works_at [[brume]], [[okko]]\n"
    service = open_vault(PAGES | {"people/mirela.md": page})
    apply_edits(service, [StateRelation(*WORKS)])
    assert {each for each in triples(service) if each[1] == "works_at"} == {WORKS}


def test_ending_keeps_the_start_and_rejoining_adds_a_period(open_vault):
    service = open_vault(PAGES)
    apply_edits(service, [StateRelation(*WORKS, since="March 2021")])
    ended = apply_edits(service, [EndRelation(*WORKS, until="2024-05-01")])
    assert [edge.ended for edge in ended.edges_changed] == [True]
    assert tenure(service, WORKS) == ("2021-03", "2024-05-01", True)
    apply_edits(service, [StateRelation(*WORKS, since="2026")])
    assert tenure(service, WORKS) == ("2026", None, False)
    assert list_edges(service, EdgeQuery(type="works_at", when="2022")).edges


def test_an_end_with_no_date_outweighs_another_page_until_it_is_taken_back(open_vault):
    service = open_vault(PAGES)
    apply_edits(service, [EndRelation(*WORKS)])
    assert tenure(service, WORKS) == (None, None, True)
    apply_edits(service, [StateRelation(*WORKS)])
    assert tenure(service, WORKS) == (None, None, False)


def test_ending_again_corrects_the_date(open_vault):
    service = open_vault(PAGES)
    apply_edits(service, [StateRelation(*WORKS, since="2020"), EndRelation(*WORKS, until="2025")])
    apply_edits(service, [EndRelation(*WORKS, until="2023")])
    assert tenure(service, WORKS) == ("2020", "2023", True)


def test_retyping_keeps_the_dates_and_can_be_undone(open_vault, triples):
    service = open_vault(PAGES | {"people/mirela.md": "# Mirela\n\n- works_at [[brume]] (2019 to 2022)\n"})
    apply_edits(service, [RetypeRelation(*WORKS, new_type="advises")])
    assert WORKS not in triples(service)
    assert tenure(service, ADVISES) == ("2019", "2022", True)
    apply_edits(service, [RetypeRelation(*ADVISES, new_type="works_at")])
    assert ADVISES not in triples(service)
    assert tenure(service, WORKS) == ("2019", "2022", True)


def test_an_authors_own_words_are_not_taken_back(open_vault, root):
    lines = ["- works_at [[brume]] (since 2021, as chef)", "- **2021-01-01** - Started works_at [[brume]]"]
    apply_edits(open_vault(PAGES | {"people/mirela.md": "\n".join(lines)}), [EndRelation(*WORKS), DenyRelation(*WORKS)])
    assert (root / "people/mirela.md").read_text().splitlines()[:2] == lines


def test_stating_twice_writes_one_line(open_vault, root):
    service = open_vault(PAGES)
    for _ in range(2):
        apply_edits(service, [StateRelation(*ADVISES)])
    assert (root / "people/mirela.md").read_text() == "# Mirela\n\n## Relations\n\n- advises [[orgs/brume]]\n"


def test_an_edge_may_reach_a_page_from_the_same_batch(open_vault, triples):
    service = open_vault(PAGES)
    apply_edits(service, [Put("orgs/new [co]", ""), StateRelation("people/mirela", "advises", "orgs/new [co]")])
    assert ("people/mirela", "advises", "orgs/new [co]") in triples(service)


def test_an_undeclared_relation_is_written_with_a_warning(open_vault):
    written = apply_edits(open_vault(PAGES), [StateRelation("people/mirela", "audits", "orgs/okko")])
    assert [edge.type for edge in written.edges_added] == ["audits"]
    assert "not a declared relation" in written.warnings[0]


@pytest.mark.parametrize(
    ("edit", "error", "cause"),
    [
        (StateRelation("people/mirela", "reports_to", "orgs/brume"), InvalidInput, "must be a person"),
        (StateRelation("people/mirela", "x]]\n# y", "orgs/brume"), InvalidInput, "snake_case"),
        (StateRelation(*WORKS, since="2024", until="2020"), InvalidInput, "before the start"),
        (StateRelation("people/mirela", "advises", "orgs/nowhere"), NotFound, "no page"),
        (EndRelation(*ADVISES), NotFound, "no edge"),
        (EndRelation("people/mirela", "founded", "orgs/brume"), InvalidInput, "cannot end"),
    ],
)
def test_a_statement_that_could_give_no_edge_is_refused(open_vault, edit, error, cause):
    with pytest.raises(error, match=cause):
        apply_edits(open_vault(PAGES), [edit])


def test_a_denial_outside_the_grant_is_not_taken_back(open_vault, scoped):
    service = open_vault(PAGES | {"orgs/okko.md": "- [[people/mirela]] not works_at [[orgs/brume]]\n"})
    with pytest.raises(NotAllowed):
        apply_edits(scoped(service, "people", read=["orgs"]), [StateRelation(*WORKS)])


def test_superseding_marks_the_old_page_and_refuses_a_cycle(open_vault, root):
    service = open_vault({"adr/cron.md": "---\nstatus: accepted\n---\n# Cron\n", "adr/queues.md": "# Queues\n"})
    apply_edits(service, [Supersede("adr/cron", "adr/queues")])
    old = list_pages(service, PageQuery()).pages[0]
    assert (old.status, old.successor) == ("superseded", "adr/queues")
    assert "status: superseded" in (root / "adr/cron.md").read_text()
    with pytest.raises(InvalidInput, match="already taken the place"):
        apply_edits(service, [Supersede("adr/queues", "adr/cron")])
