"""Listing pages, and the generated index.md and log.md."""

from itertools import product

import pytest

from graphsvc.retrieval.search.options import Filters
from graphsvc.service.catalogue import catalogue, write_catalogue
from graphsvc.service.listing import select_nodes
from graphsvc.service.pages import put_page

PAGES = {
    "people/mirela dask.md": "---\ntitle: 'Mirela [[x]] *D*'\ntags: [core]\n---\nShe works at [[brume]]. Yes.\n",
    "orgs/brume.md": "# Brume\n",
    "decisions.md": "## D-1: Use queues\n",
}


def test_pages_are_listed_in_order_by_filter_and_by_page(open_client):
    client = open_client(PAGES)

    def slugs(**query):
        return [page["slug"] for page in client.get("/v1/pages", params=query).json()["pages"]]

    assert slugs() == ["decisions", "orgs/brume", "people/mirela dask"]
    assert slugs(type="people") == slugs(tag="core") == slugs(prefix="people") == ["people/mirela dask"]
    assert slugs(type="decision", entries=True) == ["decisions#D-1"]
    cursor = client.get("/v1/pages", params={"limit": 2}).json()["next_cursor"]
    assert slugs(cursor=cursor) == ["people/mirela dask"]


@pytest.mark.parametrize("after", ["", "orgs", "orgs/brume", "z"])
def test_one_folder_or_type_selects_what_a_list_of_one_does(open_vault, after):
    names = ("orgs", "orgs-old/a", "orgs.b/a", "orgs0", "orgs/sub/c", "orgsa/a")
    with open_vault(PAGES | {f"{name}.md": "" for name in names}).reading() as graph:
        for path, kind in product(["orgs", "./orgs/", ".", "decisions.md", ()], ["company", "Decisions", "x", ()]):
            listed = Filters(path and (path,), kind and (kind,))
            found = [select_nodes(graph, each, entries=True, after=after) for each in (Filters(path, kind), listed)]
            assert found[0] == found[1]


def test_the_catalogue_has_one_line_a_page(open_client):
    text = open_client(PAGES).get("/v1/catalogue", params={"type": "person"}).text
    assert text == "# Catalogue\n\n## person\n\n- [Mirela x \\*D\\*](people/mirela%20dask.md) - She works at brume.\n"


def test_the_catalogue_is_the_callers_own(open_vault, scoped):
    assert "irela" not in catalogue(scoped(open_vault(PAGES), "orgs"))


def test_the_written_files_give_no_typed_edges_and_settle(open_vault, triples, root):
    service = open_vault(PAGES)
    put_page(service, "orgs/okko", b"# Okko\n")
    typed = {each for each in triples(service) if each[1] != "mentions"}
    assert write_catalogue(service).written == ["index.md", "log.md"]
    assert {each for each in triples(service) if each[1] != "mentions"} == typed
    assert "[orgs/okko](orgs/okko.md)" in (root / "log.md").read_text()
    assert write_catalogue(service).commit is None


def test_private_pages_are_not_written_into_the_files(open_vault, root):
    service = open_vault(PAGES)
    put_page(service, "people/whisper", b"---\nvisibility: Private\n---\n")
    write_catalogue(service)
    assert "whisper" not in (root / "index.md").read_text() + (root / "log.md").read_text()


def test_a_persons_own_file_is_kept(cli, save, root):
    save(PAGES | {"index.md": "Mine\n"})
    assert "Kept index.md" in cli("catalog").stdout
    assert (root / "index.md").read_text() == "Mine\n"
    assert (root / "log.md").exists()
