"""Prose read as users meet it: through a page's claims, or through the edges of a small vault."""

import pytest

from extractors.model import Stance
from extractors.page import extract
from extractors.schema import UNTYPED, load_schema
from graphsvc.service.edges import EdgeQuery, list_edges

SCHEMA = load_schema()

CAST = {
    "people": ["Ila Brandt", "Oren Vask", "Mira Holt"],
    "companies": ["Tolvex", "Quarn", "Brill"],
    "teams": ["Platform", "Growth"],
    "services": ["Pump", "Hub", "Vault"],
    "decisions": ["Flat Fees", "Tiered Fees"],
    "meetings": ["Sync"],
    "notes": ["Survey", "Digest"],
}
FOLDERS = {name: folder for folder, names in CAST.items() for name in names}


@pytest.fixture
def claims():
    """The typed claims of a page that holds this text."""

    def read(text, kind="person", schema=SCHEMA):
        page = extract("page", f"---\ntype: {kind}\ntitle: Ila Brandt\n---\n{text}\n", schema)
        return [claim for claim in page.claims if claim.relation != UNTYPED]

    return read


@pytest.fixture
def asserted(claims):
    """Those claims that are asserted whatever the ends' types, as `source relation target`. The page is `@`."""

    def read(*arguments, **options):
        return {
            f"{claim.source.name or '@'} {claim.relation} {claim.target.name or '@'}"
            for claim in claims(*arguments, **options)
            if claim.stance is Stance.ASSERTED and not claim.needs_types
        }

    return read


@pytest.fixture
def graph(open_vault):
    """`graph(text, on=name)` writes text on one page of the cast, and gives the typed edges by first names."""

    def build(text, on="Ila Brandt"):
        pages = {f"{folder}/{name}.md": text if name == on else "" for name, folder in FOLDERS.items()}
        edges = list_edges(open_vault(pages), EdgeQuery(when="ever", limit=500)).edges
        return {
            f"{_short(each.source)} {each.type} {_short(each.target)}": each for each in edges if each.type != UNTYPED
        }

    return build


def _short(slug):
    return slug.rpartition("/")[2].split()[0]
