import pytest

from graphsvc.errors import InvalidInput


def page(header):
    return f"---\n{header}\n---\nA lantern."


PAGES = {
    "pub/a.md": page("type: person\ntags: [Ops/Night]\ndate: 2025-03-14\nsize: 9\nowner: '[[Wren Ash]]'\nlive: true"),
    "pub/deep/b.md": page("type: company\ntags: ops\ndate: 2026-01-02\nsize: 10.0\ncities: [Oslo, Faro]"),
    "public/c.md": page("status: Draft\nsize: -9\nDue Date: 3 March 2026\nlimits:\n  cpu: 4"),
    "old.md": page("status: accepted\ntags: opsec"),
    "new.md": page("status: accepted\nsupersedes: '[[old]]'\nstale_after: 2001-01-01"),
}


@pytest.mark.parametrize(
    ("filters", "slugs"),
    [
        ({"path": "pub"}, "pub/a pub/deep/b"),
        ({"path": ["./pub/deep/", "old.md"]}, "old pub/deep/b"),
        ({"type": "People"}, "pub/a"),
        ({"tag": "#ops"}, "pub/a pub/deep/b"),
        ({"tag": "ops/night"}, "pub/a"),
        ({"status": "draft"}, "public/c"),
        ({"status": "superseded"}, "old"),
        ({"status": "stale"}, "new"),
        ({"status": "accepted"}, ""),
        ({"date": "2025"}, "pub/a"),
        ({"date": {"min": "14 March 2025", "max": "2026-01"}}, "pub/a pub/deep/b"),
        ({"date": {"min": 2026}}, "pub/deep/b"),
        ({"fields": {"size": 10}}, "pub/deep/b"),
        ({"fields": {"size": "9"}}, "pub/a"),
        ({"fields": {"size": {"min": 9}}}, "pub/a pub/deep/b"),
        ({"fields": {"size": {"max": "9.5"}}}, "pub/a public/c"),
        ({"fields": {"cities": "faro"}}, "pub/deep/b"),
        ({"fields": {"cities": ["Rome", "Oslo"]}}, "pub/deep/b"),
        ({"fields": {"owner": "wren ash", "live": True}}, "pub/a"),
        ({"fields": {"due-date": {"min": "2026-03", "max": "2026-03-03"}}}, "public/c"),
        ({"fields": {"due_date": "2026-03-03"}}, "public/c"),
        ({"fields": {"due_date": {"min": 2026, "max": 2026}}}, "public/c"),
        ({"fields": {"limits.cpu": 4}}, "public/c"),
        ({"fields": {"' OR 1=1 --": "%"}}, ""),
        ({"path": "pub", "type": "company"}, "pub/deep/b"),
    ],
)
def test_filters(open_vault, search, filters, slugs):
    assert sorted(search(open_vault(PAGES), "lantern", filters=filters).slugs) == slugs.split()


def test_filters_apply_before_the_cut_in_every_arm(open_vault, search, endpoint):
    pages = {f"loud/{n}.md": "doctor doctor" for n in range(80)} | {"quiet/q.md": "We saw a doctor among other things."}
    service = open_vault(pages | endpoint.config, vectors=True)
    service.wait_for_vectors()
    [result] = search(service, "doctor", answers=["loud/1"], limit=1, filters={"path": "quiet"})
    assert (result.slug, result.ranks) == ("quiet/q", {"text": 1, "vector": 1})


@pytest.mark.parametrize(
    ("filters", "named"),
    [({"date": "soon"}, "filters.date: 'soon'"), ({"fields": {"size": {"min": "big"}}}, "filters.fields.size: 'big'")],
)
def test_a_bound_that_cannot_be_compared_is_named(open_vault, search, filters, named):
    with pytest.raises(InvalidInput, match=named):
        search(open_vault(PAGES), "lantern", filters=filters)
