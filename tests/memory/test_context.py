"""A cited pack that descends only as far as its budget allows."""

import pytest

from graphsvc.errors import InvalidInput
from graphsvc.service.context import ContextQuery, context

PAGES = {
    "services/ledger.md": "---\nowner: '[[people/mirela]]'\n---\n# Ledger\n\nLedger keeps the books. It is old.\n\n"
    "## Timeline\n\n- **2025-03-04** | pager — Ran out of disk. 仓库\n",
    "people/mirela.md": "# Mirela Dask\n\nMirela lives in Porto.\n",
    "adr/0001-flat-files.md": "---\nabout: '[[ledger]]'\ndate: 2024-01-01\n---\n# Use flat files\n\nThey are simple.\n",
    "adr/0002-postgres.md": "---\nabout: [[ledger]]\nsupersedes: [[0001-flat-files]]\n---\n# Use Postgres\n\nSafer.\n",
    "hr/review.md": "# Review\n\nThe owner of [[ledger]] wants a sabbatical.\n",
}
LAYERS = ["catalogue", "summaries", "decisions", "evidence"]
ASKED = [{"slug": "services/ledger"}, {"question": "Who owns Ledger?"}]


@pytest.mark.parametrize("asked", ASKED)
def test_a_pack_is_never_over_budget_and_descends_in_order(open_vault, asked):
    service = open_vault(PAGES)
    depths = []
    for budget in range(1, 600, 13):
        pack = context(service, ContextQuery(budget=budget, **asked))
        assert len(pack.text.encode()) <= 3 * pack.tokens <= 3 * budget
        layers = [LAYERS.index(citation.layer) for citation in pack.citations]
        assert layers == sorted(layers)
        assert len(layers) == pack.text.count("\n- ")
        depths.append(max(layers, default=-1))
    assert depths == sorted(depths)
    assert set(depths) == {-1, 0, 1, 2, 3}
    assert not pack.truncated


def test_a_page_comes_with_its_current_decisions_and_its_evidence(open_client):
    text = open_client(PAGES).post("/v1/context", json={"slug": "services/ledger"}).json()["text"]
    assert text.startswith("## Catalogue\n- Ledger (service): Ledger keeps the books. [services/ledger]\n")
    decided = text.partition("## Decisions")[2]
    assert decided.index("Use Postgres") < decided.index("Use flat files (decision, 2024-01-01, superseded by adr/0002")
    assert "- 2025-03-04 (pager): Ran out of disk. 仓库 [services/ledger:10]\n" in decided


def test_the_answer_leads_with_its_edge(open_vault):
    pack = context(open_vault(PAGES), ContextQuery("Who owns Ledger?", budget=40))
    assert pack.text == "## Catalogue\n- Mirela Dask (person): people/mirela owns services/ledger [people/mirela]\n"


@pytest.mark.parametrize("asked", ASKED)
def test_a_pack_holds_only_what_the_caller_may_read(open_vault, scoped, asked):
    service = open_vault(PAGES)
    assert "hr/review" in context(service, ContextQuery(**asked)).text
    assert "hr/" not in repr(context(scoped(service, "services", "people", "adr"), ContextQuery(**asked)))


def test_it_takes_a_question_or_a_page(open_vault):
    with pytest.raises(InvalidInput, match="either"):
        context(open_vault(), ContextQuery())


def test_context_from_the_command_line(cli, save):
    save(PAGES)
    assert "[people/mirela:3]" in cli("context", "--page", "people/mirela", "--budget", "300").stdout
