"""A meeting's item that links a decision's own page gives that page the edge, and is no node."""

from graphsvc.service.export import ExportQuery, export_graph
from graphsvc.service.pages import delete_page, put_page
from graphsvc.service.questions import Query, ask
from graphsvc.service.timeline import TimelineQuery, timeline

MEETING = {
    "meetings/sync.md": "Date: 2031-05-11\n\n## Decisions\n- We adopt [[Crates]] for plums.\n  - Decided by: [[Dagny]]",
    "people/Dagny.md": "",
}
ITEM = "meetings/sync#we-adopt-crates-for-plums"
OF_THE_PAGE = ["adr/Crates decided_by people/Dagny", "adr/Crates decided_in meetings/sync"]


def test_the_page_takes_the_place_of_the_item_whenever_it_is_written(open_vault, edges_of):
    service = open_vault(MEETING)
    of_the_item = edges_of(service)
    assert f"{ITEM} decided_in meetings/sync" in of_the_item
    put_page(service, "adr/Crates", b"")
    assert edges_of(service) == [*OF_THE_PAGE, "meetings/sync mentions people/Dagny"]
    delete_page(service, "adr/Crates")
    assert edges_of(service) == of_the_item


def test_a_link_to_a_page_of_another_type_leaves_the_item(edges):
    assert f"{ITEM} decided_in meetings/sync" in edges(MEETING | {"services/Crates.md": ""})


def test_the_item_is_not_shown_and_its_words_find_the_meeting(open_vault):
    service = open_vault(MEETING | {"adr/Crates.md": ""})
    assert ITEM not in "".join(export_graph(service, ExportQuery()))
    assert [each.slug for each in timeline(service, TimelineQuery()).entries] == ["meetings/sync"]
    assert [each.slug for each in ask(service, Query(question="plums")).results] == ["meetings/sync"]
