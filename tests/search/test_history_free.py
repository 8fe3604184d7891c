"""A ranking depends on the pages in the index, and neither on how they got there nor on pages outside it."""

from random import Random

import pytest

from graphsvc.index.indexer import PageFilter
from graphsvc.retrieval.search.postings import Postings
from graphsvc.retrieval.search.text import TextSearch
from graphsvc.service.core import Service
from graphsvc.service.grant import Grant

WORDS = ["ash", "beech", "cedar", "elm", "fir", "hazel", "larch", "maple", "oak", "pine", "rowan", "yew", "机房", "C++"]
QUESTIONS = ["ash", "the person with oak pine", "机房 yew elm", "C++ maple"]


def text(random):
    parts = [f"## {n}\n\n" + " ".join(random.choices(WORDS, k=2)) for n in range(random.choice([0, 1, 1, 1, 2, 20]))]
    return f"---\ntitle: T\ntype: {random.choice(['person', 'note'])}\n---\n" + "\n\n".join(parts)


def rankings(service, search):
    service.wait_for_vectors()
    with service.reading() as graph:
        bm25 = [list(TextSearch(graph, question).best(50, None).values()) for question in QUESTIONS]
    return bm25, [search(service, question, limit=20) for question in QUESTIONS]


@pytest.mark.parametrize("seed", range(3))
def test_a_scoped_index_that_has_lived_ranks_like_a_fresh_vault(open_vault, save, search, endpoint, tmp_path, seed):
    random = Random(seed)
    owner = open_vault(endpoint.config, vectors=True)
    scoped = Service(owner.workspace, Grant("reader", PageFilter(("pub",)), PageFilter(())))
    root = owner.workspace.root
    for _ in range(6):
        save({f"{random.choice(['pub', 'hr'])}/{random.randrange(25)}.md": text(random) for _ in range(14)})
        random.choice(sorted(root.glob("*/*.md"))).unlink()
        for service in (owner, scoped):
            service.refresh()
            lived = rankings(service, search)
    for file in [root / "graphsvc.toml", *root.glob("pub/*.md")]:
        copy = tmp_path / "fresh" / file.relative_to(root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(file.read_bytes())
    with Service.open(tmp_path / "fresh") as fresh:
        assert all(lived[1])
        assert rankings(fresh, search) == lived


def test_kept_postings_are_those_of_each_snapshot(open_vault, save):
    random = Random(0)
    service = open_vault({"0.md": "ash"})
    for _ in range(25):
        with service.reading() as before:
            save({f"{random.randrange(30)}.md": text(random) for _ in range(3)})
            random.choice(sorted(service.workspace.root.glob("*.md"))).unlink()
            service.refresh()
            with service.reading() as after:
                for graph in random.choices([before, after], k=4):
                    postings, word, count = Postings(graph), random.choice(WORDS[:3]), random.choice([2, 5, 1000])
                    assert list(postings.first(word, count)) == list(postings.read(word)[:count])
