"""Decisions as nodes of their own, and timeline entries as events."""

import pytest


def entries(page):
    return [(node.anchor, node.title, node.date) for node in page.nodes[1:]]


@pytest.mark.parametrize(
    ("text", "anchor"),
    [
        ("## D-12: Use queues\nDate: 2031-04-09\n\nThey are cheap.", "D-12"),
        ("## D-12 (2031-04-09): Use queues\nThey are cheap.", "D-12"),
        ("## 2031-04-09\n### 12. Use queues\nThey are cheap.", "12"),
        ("## 9 April 2031 - Use queues\nThey are cheap.", "use-queues"),
        ("## Decision 12: Use queues (2031-04-09)\nThey are cheap.", "Decision-12"),
        ("- **D-12** (2031-04-09): Use queues. They are cheap.", "D-12"),
        ("12. 2031-04-09 — Use queues\n    - They are cheap.", "12"),
        ("## 2031-04-09\n- Use queues. They are cheap.", "use-queues"),
        ("| ID | Date | Decision | Why |\n|-|-|-|-|\n| D-12 | 2031-04-09 | Use queues | They are cheap. |", "D-12"),
    ],
)
def test_an_entry_of_a_log(read, text, anchor):
    page = read(f"# Decision log\n\nRead this first.\n\n{text}", "docs/choices")
    assert entries(page) == [(anchor, "Use queues", "2031-04-09")]
    assert [node.type for node in page.nodes] == ["note", "decision"]
    assert ["cheap" in " ".join(each.text for each in node.passages) for node in page.nodes] == [False, True]


@pytest.mark.parametrize(
    ("slug", "text"),
    [
        ("decisions", "## How to use this page\n- 12 seats are enough\n- Q3 budget"),
        ("decisions", "1. [Use queues](adr/0001-queues.md)\n2. [[Bill by the crate]]"),
        ("adr/0001-x", "## Decisions\n1. Use queues"),
        ("meetings/m", "## Decisions\n| Option | Cost |\n|-|-|\n| Queues | 4 |"),
        ("meetings/m", "## Related decisions\n- Use queues"),
    ],
)
def test_what_is_not_an_entry(read, slug, text):
    assert entries(read(text, slug)) == []


@pytest.mark.parametrize(
    "table",
    [
        "| Decision | Decided by |\n|-|-|\n| Move to [[Pump]] | [[Ila]] |",
        "| # | Topic | Decision | Decided by |\n|-|-|-|-|\n| 1 | Hosting | Move to [[Pump]]. | [[Ila]] |",
        "| Decided by | Outcome |\n|-|-|\n| [[Ila]] | Move to [[Pump]] |\n| | Deferred |\n| | - |\n| | ~~Stay~~ |",
    ],
)
def test_a_row_of_a_meetings_table_needs_no_id(edges, table):
    assert edges({"meetings/m.md": f"## Decisions\n{table}", "people/Ila.md": "", "services/Pump.md": ""}) == [
        "meetings/m#move-to-pump decided_by people/Ila",
        "meetings/m#move-to-pump decided_in meetings/m",
        "meetings/m#move-to-pump mentions services/Pump",
    ]


def test_a_row_that_links_the_decisions_own_page_is_that_page(edges):
    files = {"meetings/m.md": "## Decisions\n| Decision | Why |\n|-|-|\n| [[Flat fees]] | Simple |"}
    assert "decisions/Flat fees decided_in meetings/m" in edges(files | {"decisions/Flat fees.md": ""})


def test_entries_of_a_meeting_take_its_date_and_differ_in_anchor(read):
    page = read("- Decisions:\n  - Ship it\n  - Ship it", "meetings/2031-04-09 Sync")
    assert entries(page) == [("ship-it", "Ship it", "2031-04-09"), ("ship-it-2", "Ship it", "2031-04-09")]


@pytest.mark.parametrize(
    "citation",
    [
        "D-12",
        "decision #12",
        "[[decisions#D-12]]",
        "[[D12]]",
        "[t](decisions.md#d-12-use-queues)",
        "[[decisions#Use queues]]",
    ],
)
def test_an_entry_can_be_cited(edges, citation):
    files = {"decisions.md": "## D-11: Other\n## D-12: Use queues", "a.md": f"See {citation}."}
    assert edges(files) == ["a mentions decisions#D-12"]


@pytest.mark.parametrize(
    ("line", "date", "source"),
    [
        ("- **2031-04-09** | call — Met Oren", "2031-04-09", "call"),
        ("- **2031-04-09** - Met Oren", "2031-04-09", ""),
        ("### 2031-04-09 — Met Oren", "2031-04-09", ""),
        ("- 2031-04-09 Met Oren", "2031-04-09", ""),
        ("- Apr 2031: Met Oren", "2031-04", ""),
        ("- 03/04/2031 - Met Oren\n- 25/04/2031 - Again", "2031-04-03", ""),
        ("| When | What |\n|-|-|\n| 2031 | Met Oren |", "2031", ""),
    ],
)
def test_a_timeline_entry(read, line, date, source):
    page = read(f"Summary.\n\n<!-- timeline -->\n\n{line}")
    event = page.events[0]
    assert (event.date, event.source, event.text, page.timeline_line, page.warnings) == (
        date,
        source,
        "Met Oren",
        3,
        [],
    )


@pytest.mark.parametrize("mark", ["--- timeline ---", "## Timeline", "## history"])
def test_where_the_timeline_starts(read, mark):
    assert read(f"Summary.\n\n{mark}\n\n- 2031-04-09: Met").timeline_line == 3


@pytest.mark.parametrize("line", ["2031 was a good year.", "- 2019–2022: cook", "- 2031 units were sold"])
def test_what_is_not_an_event(read, line):
    assert read(line).events == []


def test_an_ambiguous_date_keeps_its_year_with_a_warning(read):
    page = read("Text\n\n- 03/04/2031: Met Oren")
    assert (page.events[0].date, page.warnings[0].line) == ("2031", 3)
    assert "03/04/2031" in page.warnings[0].message
