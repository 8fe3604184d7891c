RECORDS = {
    "adr/0002-broker.md": "# Which message broker we use\n\nWe use the Hare message broker.",
    "adr/0005-log.md": "---\nsupersedes: '[[0002-broker]]'\n---\n# A log\n\nIt takes over from the broker.",
    "adr/0009-tables.md": "---\nsupersedes: '[[0005-log]]'\n---\n# Plain tables\n\nRows are polled.",
}
OLD, MIDDLE, NEW = (name.removesuffix(".md") for name in RECORDS)
QUESTION = "which message broker do we use?"


def test_the_newest_comes_first_though_it_shares_no_word(open_vault, search):
    found = search(open_vault(RECORDS), QUESTION)
    assert [(each.slug, each.status, each.successor) for each in found] == [
        (NEW, None, None),
        (MIDDLE, "superseded", NEW),
        (OLD, "superseded", NEW),
    ]
    assert search(open_vault(), QUESTION, limit=1).slugs == [NEW]


def test_a_question_about_the_past_keeps_its_order(open_vault, search):
    assert search(open_vault(RECORDS), QUESTION, about_past=True).slugs == [OLD, MIDDLE]


def test_answers_stay_first_and_are_ordered_among_themselves(open_vault, search):
    service = open_vault(RECORDS)
    assert search(service, "x", answers=[OLD, NEW]).slugs == [NEW, OLD]
    assert search(service, "rows", answers=[OLD]).slugs == [OLD, NEW]
    assert search(service, "x", along=[OLD]).slugs == [NEW, OLD]


def test_a_cycle_lists_each_page_once(open_vault, search):
    pages = {"a.md": "---\nsupersedes: '[[b]]'\n---\nplum", "b.md": "---\nsupersedes: '[[a]]'\n---\nplum"}
    found = search(open_vault(pages), "plum")
    assert sorted((each.slug, each.successor) for each in found) == [("a", None), ("b", None)]


def test_any_relation_of_succession_counts(open_vault, search):
    config = {"graphsvc.toml": "[relations.retires]\nsuccession = true\n"}
    service = open_vault(config | {"a.md": "plum", "b.md": "---\nretires: '[[a]]'\n---\npear"})
    assert search(service, "plum").slugs == ["b", "a"]


def test_results_show_status_confidence_and_stale_after(open_vault, search):
    pages = {
        "a.md": "---\nconfidence: 0.8\nstale_after: 5 May 2001\n---\nplum",
        "b.md": "---\nconfidence: High\nstale_after: 2999-01-01T10:00:00Z\nstatus: Deprecated\n---\nplum",
    }
    assert sorted((r.slug, r.status, r.confidence, r.stale_after) for r in search(open_vault(pages), "plum")) == [
        ("a", "stale", 0.8, "2001-05-05"),
        ("b", "deprecated", "high", "2999-01-01"),
    ]
