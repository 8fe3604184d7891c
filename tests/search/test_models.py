"""The real models. They are downloaded once, and the tests that need them are skipped where that cannot be done."""

import shutil
import subprocess
import sys
import threading

import numpy as np
import pytest

from graphsvc.config.retrieval import EmbeddingConfig, RerankConfig
from graphsvc.retrieval.vectors.encoder import MODEL_FILES
from graphsvc.retrieval.vectors.loading import ModelFiles
from graphsvc.retrieval.vectors.reranker import RERANKER_FILES, Reranker
from graphsvc.service.core import Service
from graphsvc.service.status import status

PAGES = {
    "vet.md": "She treats sick dogs and cats at her clinic.",
    "tax.md": "The annual return is due in April, with receipts.",
    "boat.md": "We sailed round the island in a strong wind.",
}


def files_of(tmp_path, name, wanted):
    files = ModelFiles(tmp_path, name, wanted)
    try:
        return files.on_disk() or files.download()
    except Exception as error:
        pytest.skip(f"{name} cannot be downloaded: {error}")


@pytest.fixture
def model(tmp_path):
    return files_of(tmp_path, EmbeddingConfig().model, MODEL_FILES)


@pytest.fixture
def reranker(tmp_path):
    return files_of(tmp_path, RerankConfig().model, RERANKER_FILES)


def test_a_model_in_a_folder_finds_a_page_by_meaning(model, root, open_vault, search):
    (root / "model").mkdir()
    for file in model:
        shutil.copy(file, root / "model")
    service = open_vault(PAGES | {"graphsvc.toml": '[embedding]\nmodel = "model"'}, vectors=True)
    service.wait_for_vectors()
    found = search(service, "animal doctor")
    assert (found.slugs[0], found[0].ranks, found.warnings) == ("vet", {"vector": 1}, [])


def test_a_vector_does_not_depend_on_its_companions(model, open_vault):
    alone, together = (
        service.workspace.semantics.vectors().embed(texts)
        for service, texts in [
            (open_vault(vectors=True), ["a pear"]),
            (open_vault(vectors=True), ["a pear", "x " * 99]),
        ]
    )
    assert (alone[0] == together[0]).all()
    assert np.linalg.norm(together, axis=1) == pytest.approx(1)


def test_a_cached_model_needs_no_hub_and_reports_to_nobody(model, save):
    script = (
        "import os, sys; from graphsvc.cli.app import run; run(['ask', 'animal doctor']);"
        "assert 'huggingface_hub' not in sys.modules and os.environ['ORT_DISABLE_TELEMETRY'] == '1'"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=save(PAGES), capture_output=True, text=True, check=True)
    assert "sick dogs" in done.stdout


def test_without_a_model_the_text_works_and_everyone_is_told(open_vault, search, cli):
    service = open_vault(PAGES | {"graphsvc.toml": '[embedding]\nmodel = "./absent"'}, vectors=True)
    found = search(service, "island")
    assert found.slugs == ["boat"]
    assert "the folder ./absent has no" in found.warnings[0]
    assert status(service).leads_pending == 3
    indexed = cli("index")
    assert indexed.returncode == 0
    assert "cannot be had" in " ".join(indexed.stderr.split())


def test_a_question_does_not_wait_for_a_download(model, open_vault, search, monkeypatch):
    arrived = threading.Event()
    monkeypatch.setattr(ModelFiles, "on_disk", lambda _: None)
    monkeypatch.setattr(ModelFiles, "download", lambda _: arrived.wait(30) and model)
    service = open_vault(PAGES, vectors=True)
    found = search(service, "island")
    assert found.slugs == ["boat"]
    assert "still being downloaded" in found.warnings[0]
    arrived.set()
    service.wait_for_vectors()
    assert search(service, "animal doctor").slugs[0] == "vet"


def test_the_reranker_tells_an_answer_from_the_same_words(reranker):
    relevance = Reranker(*reranker).relevance
    assert relevance("How tall is the lighthouse?", "The lighthouse is 41 metres tall.") > 0.9
    assert relevance("How tall is the lighthouse?", "A tall man asked how to paint.") < 0.1


def test_reranking_is_by_request(model, reranker, open_vault, search):
    pages = {
        "a.md": "# Lighthouse\n\nA tall man paints the lighthouse. The lighthouse is white.",
        "b.md": "# Harbour\n\nThe lighthouse stands 41 metres high.",
    }
    service = open_vault(pages, vectors=True)
    assert search(service, "How tall is the lighthouse?", arms=["text"]).slugs == ["a", "b"]
    found = search(service, "How tall is the lighthouse?", arms=["text"], rerank=True)
    assert (found.slugs, found[0].ranks) == (["b", "a"], {"text": 2, "rerank": 1})
    assert "not reranked" in search(open_vault(), "lighthouse", rerank=True).warnings[0]


def test_a_sketch_finds_a_page_until_its_whole_lead_takes_over(model, open_vault, search):
    padding = "It is mentioned again here. " * 12
    pages = {name: f"{text} {padding}" for name, text in PAGES.items()}
    pages["late.md"] = f"{padding} {PAGES['vet.md'] * 6}"
    service = open_vault(pages, vectors=True)
    semantics = service.workspace.semantics
    semantics._embedder.encoder(patience=None)
    pending = semantics._count_pending(service.index)
    semantics._filler.step(service.index, map, sketching=True)
    assert (pending.leads, semantics._count_pending(service.index)) == (len(pages), (0, pending.vectors))
    sketched = search(service, "animal doctor", arms=["vector"])
    assert sketched.slugs[0] == "vet" and "pending" in sketched.warnings[0]
    assert search(open_vault(vectors=True), "animal doctor", arms=["vector"]) == sketched
    service.wait_for_vectors()
    whole = search(service, "animal doctor", arms=["vector"])
    assert (set(whole.slugs[:2]), whole.warnings) == ({"vet", "late"}, [])
    assert whole == search(open_vault(vectors=True), "animal doctor", arms=["vector"])


def test_an_idle_process_embeds_in_the_background_and_stops_when_closed(model, save, eventually):
    with Service.open(save(PAGES)) as service:
        eventually(lambda: not status(service).vectors_pending)
    assert not service.workspace.semantics._worker.is_alive()
