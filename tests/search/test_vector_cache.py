import shutil

import apsw
import pytest

from graphsvc.retrieval.vectors import filling
from graphsvc.service import embedding
from graphsvc.service.core import Service
from graphsvc.service.status import status


def sections(*words):
    return "\n\n".join(f"## {word}\n\n" + f"Much about {word}. " * 40 for word in words)


PAGES = {"a.md": sections("oats", "rye", "barley"), "b.md": sections("hens", "doctor")}


@pytest.fixture
def until_embedded(eventually):
    return lambda service: eventually(lambda: not status(service).vectors_pending)


def test_a_question_warns_of_pending_vectors_and_they_follow_in_the_background(
    open_vault, search, endpoint, until_embedded
):
    service = open_vault(PAGES | endpoint.config, vectors=True)
    [warning] = search(service, "physician").warnings
    assert "pending" in warning
    until_embedded(service)
    found = search(service, "physician")
    assert (found.slugs[0], found[0].ranks, found.warnings) == ("b", {"vector": 1}, [])
    assert found[0].snippet.startswith("Much about doctor.")


def test_leads_go_first_and_only_a_changed_passage_goes_again(open_vault, endpoint, until_embedded):
    service = open_vault(PAGES | endpoint.config, vectors=True)
    service.wait_for_vectors()
    assert [text[:8] for text in endpoint.texts()[:2]] == ["a (note)", "b (note)"]
    service.write(lambda: {"a": sections("oats", "spelt", "barley").encode()}, "edit")
    until_embedded(service)
    [text] = endpoint.texts()
    assert "spelt" in text


def test_vectors_outlive_the_process_and_the_index(open_vault, root, endpoint):
    open_vault(PAGES | endpoint.config, vectors=True).wait_for_vectors()
    assert endpoint.texts()
    with Service.open(root) as again:
        again.index.rebuild()
        assert status(again).vectors_pending == 0
    assert endpoint.texts() == []


def test_another_model_does_not_see_them(open_vault, save, endpoint):
    service = open_vault(PAGES | endpoint.config, vectors=True)
    service.wait_for_vectors()
    first = endpoint.texts()
    save({"graphsvc.toml": endpoint.config["graphsvc.toml"].replace("small", "larger")})
    service.wait_for_vectors()
    assert endpoint.texts() == first


def test_a_cache_that_is_deleted_damaged_or_outgrown_is_made_again(open_vault, root, search, endpoint):
    service = open_vault(PAGES | endpoint.config, vectors=True)
    service.wait_for_vectors()
    shutil.rmtree(root / ".graphsvc")
    service.wait_for_vectors()
    assert search(service, "physician").slugs[0] == "b"

    endpoint.dimensions = 90
    assert "changed length" in search(service, "a physician").warnings[0]
    service.wait_for_vectors()
    assert search(service, "physician").slugs[0] == "b"

    service.workspace.close()
    [file] = root.glob(".graphsvc/vectors/*.sqlite")
    shutil.rmtree(file.parent)
    file.parent.mkdir()
    file.write_bytes(b"not a database" * 500)
    with Service.open(root) as again:
        assert "damaged" in search(again, "physician").warnings[0]
        again.wait_for_vectors()
        assert search(again, "physician").slugs[0] == "b"


def test_vectors_of_old_text_do_not_pile_up(open_vault, save, root, endpoint, monkeypatch):
    monkeypatch.setattr(filling, "SPARE_VECTORS", 3)
    service = open_vault(PAGES | endpoint.config, vectors=True)
    for version in range(40):
        save({"c.md": f"version {version}"})
        service.refresh()
        service.wait_for_vectors()
    [file] = root.glob(".graphsvc/vectors/*.sqlite")
    assert apsw.Connection(str(file)).execute("SELECT count(*) FROM vectors").get < 20
    service.index.rebuild()
    assert status(service).vectors_pending == 0


def test_a_command_that_asks_once_embeds_a_small_vault_but_not_a_large_one(save, cli, endpoint, monkeypatch):
    save(PAGES | endpoint.config)
    with monkeypatch.context() as patch:
        patch.setattr(embedding, "_SMALL_BACKLOG", 2)
        assert "pending" in cli("ask", "physician", "--json").stdout
    printed = cli("ask", "physician", "--json").stdout
    assert "pending" not in printed
    assert "Much about doctor" in printed


def test_kept_phrases_are_read_back_from_disk(open_vault, root, endpoint):
    service = open_vault(endpoint.config, vectors=True)
    first = service.workspace.semantics.vectors().embed(["one", "two", "one"], keep=True)
    assert endpoint.texts() == ["one", "two"]
    with Service.open(root) as again:
        assert (again.workspace.semantics.vectors().embed(["two"], keep=True) == first[1]).all()
    assert endpoint.texts() == []
