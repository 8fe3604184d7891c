"""Each edit changes what it is about and no other byte."""

from datetime import date

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from extractors.page import extract
from extractors.schema import load_schema
from graphsvc.editing import decisions, fields, sections
from graphsvc.editing.document import Document
from graphsvc.errors import Conflict, InvalidInput
from graphsvc.service.edit_kinds import AppendDecision, AppendEvent, Observe, RemoveField, SetField, SetSummary
from graphsvc.service.edits import apply_edits

PAGE = """\
---
# who this is
Role: engineer  # as of spring
tags:
  - a
  - b

# where
city: Porto
---
# Mirela Dask

Old summary.

## Relations

- advises [[Brume]]

## Timeline

- **2025-01-05** | call — Said hello.

## See also

Nothing yet.
"""
SAVED_AS = {
    "plain": lambda text: text.encode(),
    "windows": lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    "carriage returns": lambda text: text.replace("\n", "\r").encode(),
    "unterminated": lambda text: text.rstrip("\n").encode(),
}
SCHEMA = load_schema()


@pytest.fixture
def edited(open_vault, root):
    def apply(text, *edits, slug="p"):
        apply_edits(open_vault({f"{slug}.md": text}), edits)
        return (root / f"{slug}.md").read_bytes()

    return apply


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (AppendEvent("p", "Moved.", "3 Feb 2025", "mail"), "hello.\n", "hello.\n- **2025-02-03** | mail — Moved.\n"),
        (SetSummary("p", "New.\n\n## State\n\nFine."), "Old summary.", "New.\n\n## State\n\nFine."),
        (SetField("p", "role", "lead"), "engineer", "lead"),
        (SetField("p", "tags", ["c", "no"]), "tags:\n  - a\n  - b", 'tags: [c, "no"]'),
        (SetField("p", "level", 3), "Porto\n", "Porto\nlevel: 3\n"),
        (RemoveField("p", "TAGS"), "tags:\n  - a\n  - b\n", ""),
    ],
)
def test_other_bytes_stay(edited, saved, edit, old, new):
    assert edited(saved(PAGE), edit) == saved(PAGE.replace(old, new))


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_missing_parts_are_made(edited, saved):
    after = edited(saved("# P\n"), SetField("p", "a", "b"), AppendEvent("p", "Met.", "2025"), SetSummary("p", "Hi."))
    assert after == saved("---\na: b\n---\n# P\n\nHi.\n\n## Timeline\n\n- **2025** — Met.\n")


def test_mixed_line_endings_stay(edited):
    assert edited("---\na: 1\r\nb: 2\n---\nText\r\n", SetField("p", "a", 5)) == b"---\na: 5\r\nb: 2\n---\nText\r\n"


@pytest.mark.parametrize("marker", ["<!-- timeline -->", "--- timeline ---", "---\n\n## History"])
def test_every_timeline_marker_ends_the_summary(edited, marker):
    page = f"# P\n\nOld.\n\n## Old part\n\nMore.\n\n{marker}\n\n- **2024-01-01** - First.\n"
    after = edited(page, SetSummary("p", "New."), AppendEvent("p", "Second.", "2024-02-02")).decode()
    assert after == f"# P\n\nNew.\n\n{marker}\n\n- **2024-01-01** - First.\n- **2024-02-02** — Second.\n"


def test_with_no_timeline_the_sections_are_not_the_summary(edited):
    assert edited("# P\n\nOld.\n\n## Use\n\nKeep.\n", SetSummary("p", "New.")) == b"# P\n\nNew.\n\n## Use\n\nKeep.\n"


def test_a_timeline_heading_in_code_is_not_the_timeline(edited):
    page = "```\n## Timeline\n```\n"
    assert edited(page, AppendEvent("p", "Met.", "2025")).decode() == page + "\n## Timeline\n\n- **2025** — Met.\n"


def test_an_entry_that_would_land_in_open_code_is_refused(edited):
    with pytest.raises(Conflict, match="still open"):
        edited("## Timeline\n\n```\nunclosed\n", AppendEvent("p", "Met."))


@pytest.mark.parametrize(
    "text",
    ["---\ntype: x\n---\nHi", "Hi\n\n## Timeline", "Hi\n<!-- timeline -->", "# Other", "```\nHi", "<!-- a", "%% a"],
)
def test_a_summary_cannot_reshape_the_page(edited, text):
    with pytest.raises(InvalidInput, match="the summary"):
        edited(PAGE, SetSummary("p", text))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (AppendEvent("p", "Met.", "03/04/2025"), "day or the month"),
        (AppendEvent("p", "Met.", "2025-02-30"), "not a date"),
        (AppendEvent("p", " \n"), "empty"),
        (SetField("p", "a: b\nc", "d"), "frontmatter key"),
        (AppendDecision("p", "Use queues"), "not a decision log"),
    ],
)
def test_bad_input_names_its_cause(edited, root, edit, cause):
    with pytest.raises(InvalidInput, match=cause):
        edited("# P\n", edit)
    assert (root / "p.md").read_text() == "# P\n"


TABLE_LOG = "| ID | Date | Decision | Why |\n|---|---|---|---|\n| D-1 | 2025-01-01 | A | B |\n"
PIECES = [
    "\n",
    "\r",
    "\n\n",
    "---",
    "## ",
    "- ",
    "1. ",
    "```",
    "`",
    "<!--",
    "%%",
    "===",
    " — ",
    " | ",
    "\u2028",
    "\x85",
]
PIECES += ["[visibility:: private]", "visibility:: private", "D-9: x", "Timeline", "word", ": ", '"', "'", "#", " "]
awkward = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map(lambda pieces: "".join(pieces) + "z")


@settings(max_examples=80)
@given(awkward, awkward)
def test_text_in_an_entry_stays_text(text, source):
    document = Document("p", PAGE.encode())
    sections.append_event(document, "2025-06-01", text, source)
    sections.append_event(document, "2025-06-02", text)
    sections.append_event(document, "2025-06-03", "Last.")
    page, before = extract("p", document.text, SCHEMA), extract("p", PAGE, SCHEMA)
    assert len(document) == PAGE.count("\n") + 3
    assert [event.date for event in page.events] == ["2025-01-05", "2025-06-01", "2025-06-02", "2025-06-03"]
    assert page.nodes[0].fields == before.nodes[0].fields


@settings(max_examples=80)
@given(awkward, awkward, st.sampled_from(["## D-1: First\n", "- D-1 (2025-01-01): First\n", TABLE_LOG]))
def test_text_in_a_decision_stays_text(title, text, first):
    document = Document("decisions", first.encode())
    for decision in (decisions.Decision(title, "2025-06-01", text), decisions.Decision("Last", "2025-06-02")):
        decisions.append_decision(document, extract("decisions", document.text, SCHEMA).nodes[1:], decision, SCHEMA)
    page = extract("decisions", document.text, SCHEMA)
    assert [node.anchor for node in page.nodes] == ["", "D-1", "D-2", "D-3"]
    assert page.timeline_line is None
    assert not page.private


@settings(max_examples=80)
@given(awkward | st.text(max_size=20) | st.sampled_from(["no", "0012", "null", "1e3", "[[A]], [[B]]", "2025-13-45"]))
def test_a_value_reads_back_as_it_was_set(value):
    document = Document("p", PAGE.encode())
    fields.set_field(document, "role", value)
    assert fields.field_value(document, "role") == value
    assert yaml.safe_load(document.text.split("\n---\n")[0]) == {"Role": value, "tags": ["a", "b"], "city": "Porto"}


@pytest.mark.parametrize(
    ("log", "added"),
    [
        ("# Log\n\n## D-1: A\n\n## D-7: B\n\nWhy.\n", "\n## D-8 (2025-06-01): Use queues\n\nThey are simple.\n"),
        ("### ADR-009: A\n", "\n### ADR-010 (2025-06-01): Use queues\n\nThey are simple.\n"),
        ("- D-1 (2025-01-01): A\n", "- D-2 (2025-06-01): Use queues\n  They are simple.\n"),
        (TABLE_LOG, "| D-2 | 2025-06-01 | Use queues | They are simple. |\n"),
        (
            "| # | Status | Title | Date |\r\n|-|-|-|-|\r\n| 7 | Accepted | A | 2025-01-01 |\r\n",
            "| 8 |  | Use queues. They are simple. | 2025-06-01 |\r\n",
        ),
        ("| Day | Choice |\n|-|-|\n| 2025-01-01 | A |\n", "| 2025-06-01 | Use queues. They are simple. |\n"),
        ("| ID | Decision | Notes |\n|-|-|-|\n", "| D-1 | Use queues (2025-06-01) | They are simple. |\n"),
    ],
)
def test_a_decision_takes_the_next_number_in_the_style_of_the_log(edited, log, added):
    decision = AppendDecision("decisions", "Use queues", "They are simple.", "2025-06-01")
    assert edited(log, decision, slug="decisions").decode() == log + added


def test_a_log_that_runs_backwards_is_added_to_at_the_top(edited):
    after = edited("# Log\n\n## D-2: B\n\n## D-1: A\n", AppendDecision("decisions", "C", date="2025"), slug="decisions")
    assert after == b"# Log\n\n## D-3 (2025): C\n\n## D-2: B\n\n## D-1: A\n"


def test_a_row_states_its_edges_in_their_columns_or_below(open_vault, triples, root):
    header, rows = "| ID | Decision | Supersedes |\n|-|-|-|\n", "| D-2 | B | |\n| D-1 | A | |\n\nKept by ops.\n"
    service = open_vault({"people/mirela.md": "", "decisions.md": header + rows})
    relations = {"supersedes": ["decisions#D-1"], "decided_by": ["people/mirela"]}
    assert apply_edits(service, [AppendDecision("decisions", "C | D", "", "2025", relations)]).created == [
        "decisions#D-3"
    ]
    row = "| D-3 | C \\| D (2025) | [[decisions#D-1]] |\n"
    assert (root / "decisions.md").read_text().startswith(header + row + rows)
    assert {triple for triple in triples(service) if triple[1] != "mentions"} == {
        ("decisions#D-3", "supersedes", "decisions#D-1"),
        ("decisions#D-3", "decided_by", "people/mirela"),
    }


def test_a_missing_log_is_made_and_its_entries_have_edges(open_vault, triples):
    service = open_vault({"people/mirela.md": ""})
    relations = {"supersedes": ["ops/choices#D-1"], "decided_by": ["people/mirela"]}
    edits = [
        AppendDecision("ops/choices", "Use cron"),
        AppendDecision("ops/choices", "Use queues", relations=relations),
    ]
    assert apply_edits(service, edits).created == ["ops/choices", "ops/choices#D-1", "ops/choices#D-2"]
    assert triples(service) == {
        ("ops/choices#D-2", "supersedes", "ops/choices#D-1"),
        ("ops/choices#D-2", "decided_by", "people/mirela"),
    }


def test_observations_make_a_session_page(open_vault, scoped, root):
    agent, today = scoped(open_vault(), "runs"), date.today()
    apply_edits(agent, [Observe("runs/one", "The cache is cold.", "risk"), Observe("runs/one", "Warmed it.")])
    assert (root / "runs/one.md").read_text() == (
        f"---\ntype: session\ndate: {today}\n---\n\n## Timeline\n\n"
        f"- **{today}** | agent — [risk] The cache is cold.\n- **{today}** | agent — Warmed it.\n"
    )


def test_edits_from_the_command_line(cli, save, root):
    save({"people/mirela.md": "# Mirela\n", "orgs/brume.md": ""})
    assert "+ people/mirela advises orgs/brume" in cli("edit", "state", "people/mirela", "advises", "orgs/brume").stdout
    assert cli("edit", "set", "people/mirela", "codes", "007", "8").returncode == 0
    assert cli("edit", "event", "people/mirela", "Met.", "--date", "May 2025", "--source", "call").returncode == 0
    assert (root / "people/mirela.md").read_text() == (
        '---\ncodes: ["007", 8]\n---\n# Mirela\n\n## Relations\n\n- advises [[orgs/brume]]\n\n'
        "## Timeline\n\n- **2025-05** | call — Met.\n"
    )
    assert cli("edit", "summary", "people/nobody", "Hi").returncode == 2


def test_commands_take_a_file_for_its_slug(save, cli):
    root = save({"a.md": "# A\n", "b.md": "# B\n"})
    for command in (
        "edit event a.md Met --source notes.md",
        "edit state a.md depends_on b.md",
        "timeline a.md",
        "context --page a.md",
        "export --around a.md",
        "rename b.md c.md",
    ):
        assert cli(*command.split()).returncode == 0, command
    text = (root / "a.md").read_text()
    assert "| notes.md — Met" in text and "depends_on [[c]]" in text
