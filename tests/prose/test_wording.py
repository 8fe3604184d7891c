"""Sentences, and exactly the edges that they give in a vault whose types are known."""

import pytest

from graphsvc.service.edges import EdgeQuery, list_edges

ON_ILA = {
    "Her prints hang at [[Tolvex]].": "",
    "Oren Vask invested in [[Tolvex]].": "Oren invested_in Tolvex",
    "Ila works at [[Tolvex]] and advises [[Quarn]]. Had lunch at [[Quarn]].": "Ila works_at Tolvex; Ila advises Quarn",
    "- Phoned [[Oren Vask]] about [[Tolvex]]": "",
    "Brandt advises Tolvex, Quarn and Brill.": "Ila advises Tolvex; Ila advises Quarn; Ila advises Brill",
    "She and [[Oren Vask]] back [[Quarn]].": "Ila invested_in Quarn; Oren invested_in Quarn",
    "She works at [[Tolvex]] and [[Oren Vask]] advises [[Quarn]].": "Ila works_at Tolvex; Oren advises Quarn",
    "Head of Sales at [[Tolvex]], on the [[Growth]] team.": "Ila works_at Tolvex; Ila member_of Growth",
    "Her manager is [[Oren Vask]].": "Ila reports_to Oren",
    "She manages [[Oren Vask]] and [[Pump]].": "Oren reports_to Ila; Ila owns Pump",
    "She joined [[Tolvex]] as an advisor.": "Ila advises Tolvex",
    "She joined [[Tolvex]] as a board observer.": "",
    "She is a pastry decorator at [[Tolvex]].": "Ila works_at Tolvex",
    "She is a regular at [[Tolvex]].": "",
    "She was at [[Tolvex]] on Tuesday for a workshop.": "",
    "She holds a PhD in physics from [[Quarn]].": "Ila studied_at Quarn",
    "She led [[Tolvex]]'s $3M seed round.": "Ila invested_in Tolvex",
    "She found [[Tolvex]] dull.": "",
    "She took [[Pump]] over in May, and keeps [[Hub]] running.": "Ila owns Pump; Ila owns Hub",
    "[[Pump]] is hers.": "Ila owns Pump",
    "She advises a few startups, among them [[Quarn]] and [[Brill]].": "Ila advises Quarn; Ila advises Brill",
    "She backed a firm called [[Quarn]].": "Ila invested_in Quarn",
    "She backed [[Quarn]] alongside [[Oren Vask]].": "Ila invested_in Quarn; Oren invested_in Quarn",
    "[[Oren Vask]] is who she reports to.": "Ila reports_to Oren",
    "Ila K. Brandt was born in Leeds. She graduated from [[Quarn]].": "Ila studied_at Quarn",
    "She joined [[Tolvex]] in an advisory capacity.": "Ila advises Tolvex",
    "She informally advises [[Quarn]].": "",
    "She advises [[Quarn]], though that is unofficial.": "",
    "She works at [[Tolvex]] and informally advises [[Quarn]].": "Ila works_at Tolvex",
    "She likes [[Tolvex]], which she led for [[Quarn]].": "Ila works_at Quarn",
    "She works at [[Tolvex]], but the dress code is informal.": "Ila works_at Tolvex",
    "Besides her role at [[Tolvex]], she paints.": "",
    "She is the account manager for [[Quarn]].": "",
    "She joined the [[Quarn|Quarn Party]].": "",
    "She might put her own money into [[Quarn]].": "",
    "She went on to found [[Tolvex]].": "Ila founded Tolvex; Ila works_at Tolvex",
    "Her sister, an engineer at [[Tolvex]], lives nearby.": "",
    "Her husband, [[Oren Vask]], is an engineer at [[Tolvex]].": "Oren works_at Tolvex",
    "She knows the founder of [[Tolvex]].": "",
    "[[Oren Vask]] is a neighbour. He advises [[Quarn]]. She pays her rent early.": "Oren advises Quarn",
    "[[Mira Holt]] hired her. She advises [[Quarn]].": "Ila advises Quarn",
    "She met [[Oren Vask]] in May. Vask advises [[Quarn]].": "Oren advises Quarn",
    "She loves [[Tolvex]]. She used to work there.": "Ila works_at Tolvex",
    "She is CTO of [[Tolvex]], a subsidiary of [[Quarn]].": "Ila works_at Tolvex; Tolvex part_of Quarn",
    "[[Tolvex]] named [[Oren Vask]] as its finance chief.": "Oren works_at Tolvex",
    "She set up [[Tolvex]].": "Ila founded Tolvex; Ila works_at Tolvex",
    "' . She advises [[Tolvex]].": "Ila advises Tolvex",
    "Educated at [[Quarn]].": "Ila studied_at Quarn",
    "She replaced [[Oren Vask]].": "",
    "I work at [[Tolvex]].": "Ila works_at Tolvex",
    "Met Ila at a fair. I work at [[Tolvex]].": "",
}

ELSEWHERE = [
    (
        "Tolvex",
        "Started by two engineers, [[Oren Vask]] and Mira Holt.",
        "Oren founded Tolvex; Mira founded Tolvex; Oren works_at Tolvex; Mira works_at Tolvex",
    ),
    ("Tolvex", "The company was sold to [[Quarn]].", "Quarn acquired Tolvex"),
    ("Tolvex", "Tolvex's acquisition by [[Quarn]] fell through.", ""),
    (
        "Tolvex",
        "It raised a Series A led by [[Quarn]], with participation from [[Brill]].",
        "Quarn invested_in Tolvex; Brill invested_in Tolvex",
    ),
    ("Tolvex", "It raised $4M from [[Quarn]], and raised concerns from [[Brill]].", "Quarn invested_in Tolvex"),
    ("Tolvex", "We bought [[Quarn]].", "Tolvex acquired Quarn"),
    ("Tolvex", "They sell us pumps. We bought [[Quarn]].", ""),
    (
        "Tolvex",
        "It owns [[Quarn]], and [[Brill]] is a wholly owned subsidiary.",
        "Quarn part_of Tolvex; Brill part_of Tolvex",
    ),
    ("Tolvex", "[[Quarn]], a unit of [[Brill]], and [[Growth]] are rivals.", "Quarn part_of Brill"),
    ("Platform", "We own [[Pump]]. We do not own [[Hub]].", "Platform owns Pump"),
    ("Platform", "The team is [[Oren Vask]] and [[Mira Holt]].", "Oren member_of Platform; Mira member_of Platform"),
    (
        "Pump",
        "It relies on [[Hub]] for logins and on [[Vault]] for keys.",
        "Pump depends_on Hub; Pump depends_on Vault",
    ),
    ("Pump", "It can't start without [[Hub]].", "Pump depends_on Hub"),
    ("Pump", "It used to depend on [[Hub]].", ""),
    ("Pump", "It uses [[Hub]] for queues and [[Vault]] for keys.", "Pump depends_on Hub; Pump depends_on Vault"),
    ("Pump", "Backup owner: [[Oren Vask]]", ""),
    ("Pump", "Proposed owner: [[Oren Vask]]", ""),
    ("Tiered Fees", "This has been deprecated in favor of [[Flat Fees]].", "Flat supersedes Tiered"),
    ("Tolvex", "It was praised by President [[Oren Vask]].", ""),
    (
        "Sync",
        "Attendees: [[Ila Brandt]]\n\n[[Oren Vask]] sat in for a bit. [[Mira Holt]] said no.",
        "Ila attended Sync; Oren attended Sync",
    ),
    ("Sync", "[[Oren Vask]] spoke first. Oren was tired but not burned out.", "Oren attended Sync"),
    ("Pump", "It is [[Platform]]'s.", "Platform owns Pump"),
    ("Flat Fees", "Agreed in [[meetings/Sync]]. Ask [[people/Ila Brandt]].", "Flat decided_in Sync"),
    ("Flat Fees", "[[Oren Vask]] made the call at the [[Sync]].", "Flat decided_by Oren; Flat decided_in Sync"),
    ("Flat Fees", "This overrides [[Tiered Fees]].", "Flat supersedes Tiered"),
    ("Flat Fees", "It has since given way to [[Tiered Fees]].", "Tiered supersedes Flat"),
    ("Digest", "The figures are drawn from the findings of the [[Survey]].", "Digest derived_from Survey"),
    ("Digest", "Nothing here was taken from the [[Survey]].", ""),
    ("Sync", "[[Ila Brandt]] chaired, and Oren Vask dialled in.", "Ila attended Sync; Oren attended Sync"),
    ("Sync", "A call between [[Ila Brandt]] and [[Oren Vask]].", "Ila attended Sync; Oren attended Sync"),
    ("Sync", "[[Ila Brandt]] said [[Oren Vask]] disagreed. [[Mira Holt]] will follow up.", "Ila attended Sync"),
    ("Sync", "[[Oren Vask]] couldn't make it. Oren asked for the slides. [[Mira Holt]] sent her regrets.", ""),
    ("Sync", "[[Oren Vask]] raised this last week. We talked about [[Mira Holt]].", ""),
]


@pytest.mark.parametrize(("page", "text", "edges"), [("Ila Brandt", *each) for each in ON_ILA.items()] + ELSEWHERE)
def test_a_sentence_gives_its_edges_and_no_others(graph, page, text, edges):
    found = {edge for edge in graph(text, on=page) if " about " not in edge}
    assert found == set(filter(None, edges.split("; ")))


def test_plain_wording_needs_no_types(open_vault):
    pages = {"Ila.md": "She advises [[Tolvex]], and joined [[Quarn]].", "Tolvex.md": "", "Quarn.md": ""}
    edges = list_edges(open_vault(pages), EdgeQuery()).edges
    assert {(edge.type, edge.target) for edge in edges} == {("advises", "Tolvex"), ("mentions", "Quarn")}


def test_a_claim_cites_its_own_sentence_and_line(claims):
    [claim] = claims(
        "Dr. Brandt lives by the sea in a house that she built\nherself. She advises\n[[Tolvex Inc.]] on pumps."
    )
    assert (claim.line, claim.text) == (6, "She advises Tolvex Inc. on pumps.")


def test_notes_written_one_to_a_line_are_separate_sentences(asserted):
    assert asserted("Friend of [[Oren]]\nAdvises [[Tolvex]]") == {"@ advises Tolvex"}


def test_a_noun_after_be_is_a_role_and_not_a_deed(asserted):
    assert asserted("[[Quarn]] is an acquisition of [[Tolvex]].", "note") == {"Tolvex acquired Quarn"}
