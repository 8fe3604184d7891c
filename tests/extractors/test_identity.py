"""A page's title, type, role, names and text."""

import pytest

from extractors.model import Role


@pytest.mark.parametrize(
    ("slug", "text", "kind", "known"),
    [
        ("People/ila", "", "person", True),
        ("02 People/ila", "", "person", True),
        ("people/ila", "---\nType: Organisation\n---", "company", True),
        ("x", "---\ntype: Film Star\n---", "film_star", True),
        ("x", "type:: [[Person]]", "person", True),
        ("meetings/2031/04/x", "", "meeting", True),
        ("services/ledger/README", "", "service", True),
        ("people/sales/ila", "", "person", False),
        ("projects/apollo/todo", "", "note", False),
        ("people/README", "", "note", False),
        ("x", "Attendees: Ila", "meeting", False),
        ("text/0012-x", "- Status: accepted", "decision", False),
        ("ideas/x", "", "note", False),
    ],
)
def test_type(read, slug, text, kind, known):
    node = read(text, slug).nodes[0]
    assert (node.type, node.type_known) == (kind, known)


@pytest.mark.parametrize(
    ("text", "title"),
    [("---\ntitle: Stated\n---\n# Heading", "Stated"), ("## Sub\n# *The* [[x|one]]", "The one"), ("Text", "Pump 2.0")],
)
def test_title(read, text, title):
    assert read(text, "specs/Pump 2.0").nodes[0].title == title


@pytest.mark.parametrize(
    ("slug", "text", "numbers"),
    [
        ("docs/ADR012-x", "", ["#12", "adr#12"]),
        ("adr/2031-04-09_012-x", "", ["#12", "adr#12"]),
        ("text/0012-x", "", ["#12", "?#12"]),
        ("keps/storage/1209-x/README", "", ["#1209", "kep#1209"]),
        ("decisions/x", "# 12. Use queues", ["#12", "?#12"]),
        ("x", "---\npep: 12\n---", ["#12", "pep#12"]),
        ("decisions/30-Day Trials", "", []),
        ("adr/20310409-x", "", []),
        ("years/2031", "", []),
        ("step-2", "", []),
    ],
)
def test_record_numbers(read, slug, text, numbers):
    assert read(text, slug).nodes[0].numbers == numbers


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("---\nstatus: Deprecated\n---", "deprecated"),
        ("## Status\n\n**Superceded** by ADR-9", "superseded"),
        ("## Status\n\n~~Accepted~~ Superseded", "superseded"),
        ("## Status\n\nAccepted\n\nSuperseded by ADR-9", "superseded"),
        ("## Status\n\nPartly superseded by ADR-9", "partly superseded"),
        ("- Status: On hold", "on hold"),
        ("| Status | Accepted |\n|-|-|", "accepted"),
    ],
)
def test_status(read, text, status):
    assert read(text, "adr/0001-x").nodes[0].status == status


@pytest.mark.parametrize(
    ("slug", "text"),
    [("x", "---\ndate: 9 April 2031\n---"), ("2031-04-09 Sync", ""), ("20310409-x", ""), ("x", "Date: Apr 9, 2031")],
)
def test_date(read, slug, text):
    assert read(text, slug).nodes[0].date == "2031-04-09"


def test_aliases_tags_and_summary(read):
    node = read("---\nalias: A, B\ntags: '#x #y, z'\n---\nOwner: Ila\n\nDr. Vask runs [[a/b|it]]. More.").nodes[0]
    assert (node.aliases, node.tags, node.summary) == (["A", "B"], ["x", "y", "z"], "Dr. Vask runs it.")


@pytest.mark.parametrize(
    ("slug", "text", "role"),
    [
        ("MEMORY", "# All\n- part_of [[a]]\n- [[b]] works at [[c]]", Role.CATALOGUE),
        ("Templates/person", "---\ncompany: '[[c]]'\n---", Role.TEMPLATE),
        ("adr/adr-template", "- part_of [[a]]", Role.TEMPLATE),
        ("index", "---\ntype: project\n---\n- part_of [[a]]", Role.CONTENT),
        ("log", "One day.\n\nAnother day.\n\n- part_of [[a]]", Role.CONTENT),
    ],
)
def test_catalogues_and_templates_give_only_mentions(read, slug, text, role):
    page = read(text, slug)
    assert page.nodes[0].role is role
    assert ({claim.relation for claim in page.claims} == {"mentions"}) == (role is not Role.CONTENT)


def test_passages_hold_what_a_reader_sees(read):
    text = "---\na: b\n---\nSee [[x|this]] <!-- no -->%%no%%\n\n## Code\n\n```mermaid\n%% kept\n```\n\n## Empty"
    passages = [(each.line, each.heading, each.text.strip()) for each in read(text).nodes[0].passages]
    assert passages == [(4, "", "See this"), (8, "Code", "%% kept"), (12, "Empty", "Empty")]


def test_a_long_paragraph_is_split_and_loses_nothing(read):
    text = " ".join(f"Sentence {number} ends." for number in range(900))
    passages = read(text).nodes[0].passages
    assert max(len(each.text) for each in passages) <= 1500
    assert " ".join(each.text for each in passages) == text


def test_a_link_cites_its_own_line_and_sentence(read):
    (claim,) = read("---\na: é\n---\n\nÉtude one.\nLook\nfor [[x]] now. Three.").claims
    assert (claim.line, claim.text) == (7, "Look for x now.")
