import os
import subprocess
import time
from datetime import date, timedelta

import pytest

DAY = 24 * 3600
LINKED = {
    "people/wren.md": "---\nworks_at: '[[Ostrel]]'\n---\n# Wren\n\nShe keeps bees. See [[Honey]].",
    "orgs/Ostrel.md": "---\ntype: company\n---\nMakes hives. See [[Wax]].",
    "Honey.md": "Sweet.",
    "Wax.md": "Soft.",
}


def dated(days):
    return f"---\ndate: {date.today() - timedelta(days)}\n---\nquince"


def shares(search, service, **options):
    """What decay leaves of each score."""
    plain = {each.slug: each.score for each in search(service, "quince", decay=False)}
    return {each.slug: round(each.score / plain[each.slug], 2) for each in search(service, "quince", **options)}


def test_answers_come_first_then_their_paths_and_scores_fall(open_vault, search):
    found = search(open_vault(LINKED), "sweet", answers=["Wax"], along=["Wax", "orgs/Ostrel"])
    assert found.slugs == ["Wax", "orgs/Ostrel", "Honey"]
    assert [each.ranks for each in found] == [{"graph": 1}, {"graph": 2}, {"text": 1}]
    assert found[0].score > 2 >= found[1].score > 1 > found[2].score
    assert search(open_vault(), "sweet", answers=["Wax"], arms=["text"]).slugs == ["Honey"]


def test_the_graph_arm_ranks_a_named_page_and_then_its_neighbours(open_vault, search):
    found = search(open_vault(LINKED), "", named=["people/wren"], arms=["graph"])
    assert found.slugs == ["people/wren", "orgs/Ostrel", "Honey"]


def test_the_type_that_a_question_opens_with_is_favoured(open_vault, search, endpoint):
    service = open_vault(endpoint.config | {"people/a.md": "kayak", "meetings/b.md": "kayak"}, vectors=True)
    service.wait_for_vectors()
    assert search(service, "the colleague with a kayak").slugs[0] == "people/a"
    assert search(service, "that standup with a kayak").slugs[0] == "meetings/b"


def test_decay_is_off_until_it_is_asked_for(open_vault, search):
    service = open_vault({"a.md": dated(180), "b.md": dated(90), "c.md": dated(-5)})
    assert shares(search, service) == {"a": 1, "b": 1, "c": 1}
    assert list(shares(search, service, decay=True).items()) == [("c", 1), ("b", 0.5), ("a", 0.25)]
    assert shares(search, service, decay={"half_life_days": 180})["a"] == 0.5


def test_configured_decay_covers_what_is_included_and_not_excluded(open_vault, search):
    config = '[decay]\nenabled = true\nhalf_life_days = 30\ninclude = ["log/"]\nexclude = ["log/kept"]'
    service = open_vault({"graphsvc.toml": config} | dict.fromkeys(["log/a.md", "log/kept/b.md", "c.md"], dated(30)))
    assert shares(search, service) == {"log/a": 0.5, "log/kept/b": 1, "c": 1}
    assert shares(search, service, decay={"exclude": []})["log/kept/b"] == 0.5


def test_age_is_from_the_date_else_the_last_commit_else_the_mtime(save, open_client):
    root = save({"dated.md": dated(90), "committed.md": "quince"})
    when = f"{int(time.time()) - 180 * DAY} +0000"
    for command in (["init"], ["add", "."], ["-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-m."]):
        dates = {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
        subprocess.run(["git", *command], cwd=root, env=os.environ | dates, check=True, capture_output=True)
    os.utime(save({"loose.md": "quince"}) / "loose.md", (time.time() - 270 * DAY,) * 2)
    client = open_client()
    plain, decayed = (
        {each["slug"]: each["score"] for each in client.post("/v1/query", json=body).json()["results"]}
        for body in ({"question": "quince"}, {"question": "quince", "decay": True})
    )
    left = {slug: decayed[slug] / plain[slug] for slug in plain}
    assert left == pytest.approx({"dated": 0.5, "committed": 0.25, "loose": 0.125}, rel=0.01)


def test_link_boost_lifts_a_page_that_a_leader_links(open_vault, search):
    service = open_vault({f"{name}.md": "fig x" for name in "bcde"} | {"a.md": "fig fig [[e]]"})
    assert search(service, "fig").slugs[3:] == ["d", "e"]
    assert search(service, "fig", link_boost=True).slugs[-1] == "d"


def test_populate_gives_typed_relations_in_both_directions(open_vault, search):
    service = open_vault(LINKED)
    assert search(service, "bees")[0].relations is None
    [related] = search(service, "bees", populate=True)[0].relations
    assert (related.step, related.slug, related.summary) == (">works_at", "orgs/Ostrel", "Makes hives.")
    assert [each.step for each in search(service, "hives", populate=["Works at"])[0].relations] == ["<works_at"]
    assert search(service, "hives", populate=["owns"])[0].relations == []


def test_expand_gives_neighbours_with_the_way_to_them(open_vault, search):
    [result] = search(open_vault(LINKED), "bees", expand=2)
    assert [(each.slug, each.via) for each in result.neighbours] == [
        ("orgs/Ostrel", None),
        ("Honey", None),
        ("Wax", "orgs/Ostrel"),
    ]


def test_a_hub_is_cut_short_with_a_warning(open_vault, search):
    found = search(open_vault({f"{n}.md": "[[hub]]" for n in range(40)} | {"hub.md": "centre"}), "centre", expand=3)
    assert len(found[0].neighbours) == 25
    assert found.warnings == ["Only 25 related pages are listed for hub. /v1/edges gives them all."]
