"""A small company's vault, stated in frontmatter and statement lines so that no test here rests on prose rules."""

import pytest

from graphsvc.service.core import Service
from graphsvc.service.questions import Query, ask


def page(kind, title, *statements, text="", **fields):
    header = "".join(f"{key}: {value}\n" for key, value in fields.items())
    lines = "".join(f"- {statement}\n" for statement in statements)
    return f'---\ntype: {kind}\ntitle: "{title}"\n{header}---\n{text}\n\n## Relations\n\n{lines}'


PAGES = {
    "ila": page(
        "person",
        "Ila Marrek",
        "founded [[tolvex]]",
        "works_at [[tolvex]] (since 2020)",
        "works_at [[quarn]] (2014 to 2019)",
        "attended [[offsite]]",
        "attended [[review]]",
        aliases="[Captain]",
    ),
    "oren": page(
        "person",
        "Oren Vasquith",
        "works_at [[tolvex]] (since 2022-03)",
        "reports_to [[ila]]",
        "member_of [[storage]]",
        "attended [[review]]",
        text="Leads the group. Restores harpsichords at weekends.",
        city="Lisbon",
    ),
    "pia": page(
        "person",
        "Pía Dunmore",
        "works_at [[tolvex]] (since 2024-06)",
        "works_at [[quarn]] (2018 to 2024-05)",
        "reports_to [[ila]] (2024-06 to 2025-08)",
        "reports_to [[oren]] (since 2025-09)",
        "member_of [[storage]]",
        "owns [[beacon]]",
        "attended [[offsite]]",
        "attended [[review]]",
        text="Does not speak Welsh. Writes C++ all day.",
    ),
    "sam-a": page(
        "person", "Sam Arden", "works_at [[tolvex]]", "reports_to [[ila]]", "member_of [[apps]]", text="Speaks Welsh."
    ),
    "sam-b": page("person", "Sam Brightwell", "works_at [[norrow]]", "advises [[tolvex]]", "attended [[offsite]]"),
    "wen": page("person", "Wen Halloran", "founded [[zibbet]]", "invested_in [[tolvex]]", "invested_in [[quarn]]"),
    "tolvex": page("company", "Tolvex", "acquired [[zibbet]]"),
    "quarn": page("company", "Quarn - Freight Software", text="Sells routing software to hauliers."),
    "norrow": page("company", "Norrow Gate Capital", "invested_in [[tolvex]]", "invested_in [[zibbet]]"),
    "zibbet": page("company", "Zibbet"),
    "storage": page("team", "Storage Team", "owns [[cellar]]", "owns [[beacon]] (2023 to 2025)"),
    "apps": page("team", "Apps Team", "owns [[kiosk]]"),
    "cellar": page("service", "Cellar"),
    "beacon": page("service", "Beacon", "depends_on [[cellar]]"),
    "kiosk": page("service", "Kiosk", "depends_on [[beacon]]"),
    "lantern": page("project", "Project Lantern", "depends_on [[beacon]]"),
    "offsite": page("meeting", "2025-05-11 Spring Offsite", "about [[zibbet]]", date="2025-05-11"),
    "review": page("meeting", "2026-02-03 Capacity Review", date="2026-02-03"),
    "buy": page("decision", "Buy Zibbet", "decided_by [[ila]]", "decided_in [[offsite]]", date="2025-05-11"),
    "adr/0001-tape": page("decision", "Copy to tape", text="Backups go to tape each week.", date="2023-01-09"),
    "adr/0002-disk": page(
        "decision", "Mirror to disk", "supersedes [[adr/0001-tape]]", text="Backups go to disk.", date="2024-04-02"
    ),
    "adr/0003-cloud": page(
        "decision",
        "Snapshot hourly",
        "supersedes [[adr/0002-disk]]",
        "decided_by [[oren]]",
        "decided_in [[review]]",
        text="Snapshots are kept for a month.",
    ),
}


@pytest.fixture
def company_files():
    return {f"{slug}.md": text for slug, text in PAGES.items()}


@pytest.fixture(scope="session")
def company(tmp_path_factory):
    """The owner's service over `PAGES`, for tests that only read."""
    root = tmp_path_factory.mktemp("company")
    (root / "adr").mkdir()
    for slug, text in PAGES.items():
        (root / f"{slug}.md").write_text(text, encoding="utf-8")
    with Service.open(root, vectors=False) as service:
        service.refresh()
        yield service


@pytest.fixture
def reply_to(company):
    return lambda question="", **options: ask(company, Query(question=question, **options))


@pytest.fixture
def answers_to(reply_to):
    """The answers' slugs in one string, sorted. None if there is no plan."""

    def answers(question, **options):
        reply = reply_to(question, **options)
        return reply.plan and " ".join(sorted(answer.slug for answer in reply.answers))

    return answers
