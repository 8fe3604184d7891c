"""`graphsvc export --format okf`."""

import pytest
import yaml

from graphsvc.service.core import Service

PAGES = {
    "people/Mirela Dask.md": "\ufeff\r\n---\r\ncompany: [[brume]], [[Okko]]\r\ntags: a, b\r\nmood: fine\r\n---\r\n"
    "See [[brume#Staff|the staff]], ![[brume]], ![[p 1.png]], [[Nowhere]], `[[brume]]` and [it](../orgs/brume).\r\n",
    "orgs/brume.md": "---\nType: Company\ntitle: Brume: the firm\nsources: https://brume.example\n---\n",
    "orgs/Okko.md": "| a |\n|---|\n| [[brume\\|b]] |\n",
    "adr/cron.md": "---\nstatus: accepted\nsuperseded_by: '[[adr/index]]'\n---\n",
    "adr/index.md": "# Queues\n\nA real page.\n",
    "index.md": "- [[brume]]\n",
}


@pytest.fixture
def bundle(cli, save, tmp_path):
    save(PAGES)
    assert cli("export", "--format", "okf", "--output", tmp_path / "bundle").returncode == 0
    return tmp_path / "bundle"


def header(path):
    text = path.read_text()
    assert text.startswith("---\n")
    return yaml.safe_load(text.split("---\n")[1])


def test_every_page_has_plain_frontmatter_with_a_type(bundle):
    pages = {str(path.relative_to(bundle)): path for path in bundle.rglob("*.md")}
    assert header(pages.pop("index.md")) == {"okf_version": "0.2"}
    assert pages.pop("log.md").read_text().startswith("# Log")
    assert {name: header(path)["type"] for name, path in pages.items()} == {
        "adr/cron.md": "decision",
        "adr/index-page.md": "note",
        "orgs/brume.md": "company",
        "orgs/Okko.md": "company",
        "people/Mirela Dask.md": "person",
    }
    assert header(pages["adr/cron.md"]).items() >= {"status": "deprecated", "original_status": "accepted"}.items()
    assert header(pages["orgs/brume.md"])["sources"] == [{"resource": "https://brume.example"}]
    assert [header(pages["people/Mirela Dask.md"])[key] for key in ("tags", "mood")] == [["a", "b"], "fine"]


def test_links_are_markdown_from_the_root(bundle):
    assert (bundle / "people/Mirela Dask.md").read_text().splitlines()[-1] == (
        "See [the staff](/orgs/brume.md#Staff), [brume](/orgs/brume.md), ![p 1.png](p%201.png),"
        " [Nowhere](/Nowhere.md), `[[brume]]` and [it](/orgs/brume.md)."
    )


def test_the_bundle_gives_the_same_graph(bundle, open_vault, triples):
    with Service.open(bundle, vectors=False) as copy:
        exported = {tuple(end.removesuffix("-page") for end in edge) for edge in triples(copy) if edge[0] != "index"}
    assert exported == {edge for edge in triples(open_vault()) if edge[0] != "index"}


def test_the_output_is_new_and_outside_the_vault(cli, bundle):
    assert "not an empty folder" in cli("export", "--format", "okf", "--output", bundle).stderr
    assert "in the vault" in cli("export", "--format", "okf", "--output", "copy").stderr
    assert "go together" in cli("export", "--format", "okf").stderr
