"""Events and dated pages across the vault."""

import pytest

PAGES = {
    "people/mirela.md": "# Mirela\n\n## Timeline\n\n- **2024** - A slow year.\n- **2025-03-04** | call — Said hello.\n",
    "orgs/brume.md": "Ask [[mirela]].\n## Timeline\n\n- **2025-01-10** - Opened.\n"
    "- **2025-06-01** - Had a talk\n  by [[mirela]].\n",
    "meetings/2025-03-20-review.md": "---\nattendees: [Mirela]\n---\n# Review\n\nWe looked back.\n",
    "meetings/2025-04-01-other.md": "# Other\n",
    "templates/person.md": "## Timeline\n\n- **2025-03-05** - Sample.\n",
}


@pytest.fixture
def client(open_client):
    return open_client(PAGES)


def dates(client, **query):
    return [entry["date"] for entry in client.get("/v1/timeline", params=query).json()["entries"]]


def test_a_range_includes_both_ends_and_the_vague_dates_that_overlap_it(client):
    assert dates(client, since="2024-12", until="March 2025") == ["2025-03-20", "2025-03-04", "2025-01-10", "2024"]
    assert dates(client, since="2025-04-01", order="oldest") == ["2025-04-01", "2025-06-01"]


def test_an_entity_has_its_own_events_and_those_that_name_it(client):
    entries = client.get("/v1/timeline", params={"entity": "people/mirela", "since": "2025"}).json()["entries"]
    assert [(entry["slug"], entry["line"], entry["kind"], entry["source"]) for entry in entries] == [
        ("orgs/brume", 5, "event", ""),
        ("meetings/2025-03-20-review", 1, "page", ""),
        ("people/mirela", 6, "event", "call"),
    ]


def test_paging_gives_each_entry_once(client):
    first = client.get("/v1/timeline", params={"limit": 4}).json()
    assert dates(client, limit=4) + dates(client, offset=first["next_offset"]) == dates(client)
    assert len(dates(client)) == 6


def test_refusals(client):
    cases = [({"since": "soon"}, 400), ({"since": "2025", "until": "2024"}, 400), ({"entity": "x"}, 404)]
    for query, status in cases:
        assert client.get("/v1/timeline", params=query).status_code == status


def test_timeline_from_the_command_line(cli, save):
    save(PAGES)
    assert cli("timeline", "--since", "2025-03-04", "--until", "2025-03-04").stdout == (
        "2025-03-04  people/mirela  Said hello. (call)\n"
    )
