"""Questions, walks and pages to write, drawn from the vault that is being timed and different for every call."""

import re
import time
import tomllib
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

from extractors.schema import UNTYPED
from graphsvc.index.graph import Graph
from graphsvc.service.core import Service
from scripts.benchmark.language import sentences
from scripts.benchmark.results import BenchmarkError

Sample = dict[str, Any]  # the values that the placeholders of operations.toml stand for
WRITE_FOLDER = "benchmark"
_SAMPLES = 8000
_HOPS = (0, 1, 1, 2, 3)  # of successive questions; 0 is a search for a few words of a page
_WORDINGS = tomllib.loads(Path(__file__).with_name("wordings.toml").read_text("utf-8"))


class Workload:
    def __init__(self, vault: Path, seed: int) -> None:
        random = Random(seed)
        with Service.open(vault, vectors=False) as service, service.reading() as graph:
            slugs = [slug for (slug,) in graph.db.execute("SELECT DISTINCT page FROM nodes ORDER BY page")]
            if not slugs:
                raise BenchmarkError(f"{vault} has no pages.")
            chosen = random.sample(slugs, min(len(slugs), _SAMPLES))
            # A small vault's pages are gone through again, with other walks from them.
            starts = (chosen[at % len(chosen)] for at in range(min(_SAMPLES, 8 * len(slugs))))
            self._reads = [
                _read(graph, slug, service.read_file(slug) or b"", _HOPS[at % len(_HOPS)], random)
                for at, slug in enumerate(starts)
            ]
        self._seed = seed
        self._run = f"{int(time.time()):x}"  # a kept vault holds the pages that earlier runs wrote
        self._numbers = count()

    def sample(self) -> Sample:
        number = next(self._numbers)
        random = Random(f"{self._seed} {number}")
        read = self._reads[number % len(self._reads)]
        name = f"{self._run}-{number}"
        links = " ".join(f"See [[{each['slug']}]]." for each in random.choices(self._reads, k=8))
        body = "\n\n".join(" ".join(sentences(random, 6)) for _ in range(6))
        text = (
            f'---\ntype: person\nrelated: "[[{read["slug"]}]]"\n---\n\n# Visitor {name}\n\n'
            f"They work at [[{read['other']}]]. {links}\n\n{body}\n"
        )
        sentence = sentences(random, 1)[0]
        return read | {"name": name, "new": f"{WRITE_FOLDER}/{name}", "text": text, "sentence": sentence}

    def samples(self, how_many: int) -> list[Sample]:
        return [self.sample() for _ in range(how_many)]

    def questions(self) -> Iterator[str]:
        while True:
            yield self._reads[next(self._numbers) % len(self._reads)]["question"]


def _read(graph: Graph, slug: str, data: bytes, hops: int, random: Random) -> Sample:
    page = graph.node(slug)
    steps, end = _random_walk(graph, page.id, random)
    words = re.findall(r"[^\W\d_]{4,20}", data.decode(errors="replace")) or [page.title]
    start = random.randrange(len(words))
    question = keywords = " ".join(words[start : start + random.randint(3, 6)])
    if hops and steps[0][1:] != UNTYPED:
        question = page.title[:200]
        for step in steps[:hops]:
            question = _wording(step).format(question)
        question = random.choice(_WORDINGS["frames"]).format(question)
    other = graph.nodes([end])[end].page
    return {
        "slug": slug,
        "other": other,
        "steps": steps,
        "question": question,
        "keywords": keywords,
        "typed": page.title[:4],
    }


def _random_walk(graph: Graph, node: int, random: Random) -> tuple[list[str], int]:
    """Three steps that lead somewhere, typed wherever there is a typed edge, and the node they end at."""
    steps = []
    for _ in range(3):
        query = (
            "SELECT '>' || type, target FROM edges WHERE source = ?1 AND type {0} ?2"
            " UNION ALL SELECT '<' || type, source FROM edges WHERE target = ?1 AND type {0} ?2 LIMIT 200"
        )
        choices = (list(graph.db.execute(query.format(test), (node, UNTYPED))) for test in ("!=", "="))
        step, node = random.choice(next(filter(None, choices), [(f">{UNTYPED}", node)]))
        steps.append(step)
    return steps, node


def _wording(step: str) -> str:
    relation, plain = step[1:], step[1:].replace("_", " ")
    known = _WORDINGS["relations"].get(relation, {"along": f"what {{}} is {plain}", "against": f"what is {plain} {{}}"})
    return str(known["along" if step[0] == ">" else "against"])
