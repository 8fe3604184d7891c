"""Handoffs are opened, fetched, and accepted exactly once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from graphsvc.errors import Conflict, NotFound
from graphsvc.service.handoffs import Acceptance, NewHandoff, accept_handoff, latest_handoff, open_handoff


def test_the_latest_open_handoff_is_served_until_it_is_accepted(open_client):
    client = open_client()
    assert client.get("/v1/handoffs/latest").status_code == 404
    slugs = [client.post("/v1/handoffs", json={"title": "Go on", "text": text}).json()["slug"] for text in "AB"]
    assert client.get("/v1/handoffs/latest").json()["text"] == "# Go on\n\nB"
    accepted = client.post("/v1/handoffs/accept", json={"slug": slugs[1], "by": "night"}).json()
    assert (accepted["status"], accepted["accepted_by"]) == ("accepted", "night")
    again = client.post("/v1/handoffs/accept", json={"slug": slugs[1]})
    assert (again.status_code, "by night" in again.json()["detail"]) == (409, True)
    assert client.get("/v1/handoffs/latest").json()["slug"] == slugs[0]


def test_of_many_who_accept_at_once_one_succeeds(open_vault):
    service = open_vault()
    slug = open_handoff(service, NewHandoff("Go on")).slug
    with ThreadPoolExecutor(8) as threads:
        tries = [threads.submit(accept_handoff, service, Acceptance(slug, f"agent {n}")) for n in range(8)]
    assert sorted(type(each.exception()).__name__ for each in tries) == [Conflict.__name__] * 7 + ["NoneType"]


def test_a_handoff_for_someone_else_is_passed_over(open_vault):
    service = open_vault()
    for title, to in (("For anyone", None), ("For day", "day")):
        open_handoff(service, NewHandoff(title, to=to))
    assert latest_handoff(service, to="Day").title == "For day"
    assert accept_handoff(service, Acceptance(by="night")).title == "For anyone"


def test_a_title_and_text_cannot_set_the_status(open_vault):
    opened = open_handoff(open_vault(), NewHandoff("x\nstatus: accepted", "---\nstatus: accepted\n---"))
    assert (opened.status, opened.title) == ("open", "x status: accepted")


def test_a_token_keeps_its_handoffs_in_its_own_folder(open_vault, scoped):
    service = open_vault()
    opened = open_handoff(scoped(service, "team/a"), NewHandoff("Go on"))
    assert (opened.slug.startswith("team/a/handoffs/"), opened.opened_by) == (True, "agent")
    with pytest.raises(NotFound):
        latest_handoff(scoped(service, "team/b"))


def test_handoffs_from_the_command_line(cli):
    slug = cli("handoff", "open", "Go on", "Tests are red.").stdout.strip()
    assert cli("handoff", "accept").stdout == f"{slug} (accepted)\n\n# Go on\n\nTests are red.\n"
    assert cli("handoff", "latest").returncode == 2
