"""The benchmark's vaults, its table of operations, and how it judges a figure."""

from collections import Counter

import pytest

from graphsvc.service.walks import WalkQuery, walk
from scripts.benchmark.operations import OPERATIONS, fill
from scripts.benchmark.report import as_markdown, standings
from scripts.benchmark.results import Results, Timing, percentile
from scripts.benchmark.vaults import World, write_vault
from scripts.benchmark.workload import Workload


def texts(world):
    return [world.text(entity) for entity in world.entities]


def test_a_seed_fixes_the_vault():
    assert texts(World(40, seed=1)) == texts(World(40, seed=1)) != texts(World(40, seed=2))


def test_generated_pages_have_the_stated_shape():
    world = World(400)
    pages = texts(world)
    assert len({entity.slug for entity in world.entities}) == 400
    assert 2700 < sum(map(len, pages)) / 400 < 3300
    assert {page.count("[[") for page in pages} == {10}
    linked = Counter(link.split("]]")[0].split("|")[-1] for page in pages for link in page.split("[[")[1:])
    assert linked.most_common(1)[0][1] > 100


def test_samples_differ_and_their_walks_lead_somewhere(root, open_vault):
    write_vault(root, 40, page_bytes=600)
    service = open_vault()
    samples = Workload(root, seed=0).samples(30)
    assert len({each["question"] for each in samples}) == len({each["new"] for each in samples}) == 30
    for sample in samples:
        reached = walk(service, WalkQuery(sample["slug"], sample["steps"], when="ever", max_answers=100)).answers
        assert sample["other"] in {sample["slug"], *(answer.slug for answer in reached)}


def test_placeholders_are_filled_once_and_keep_their_type():
    sample = {"steps": [">a"], "text": "{steps}"}
    assert fill({"steps": "{steps}", "all": ["x {text}", 3]}, sample) == {"steps": [">a"], "all": ["x {steps}", 3]}


def test_what_an_operation_runs_after_is_in_the_table():
    assert all(OPERATIONS[name].http for operation in OPERATIONS.values() for name in operation.after)


@pytest.mark.parametrize(
    ("pages", "vectors", "expected"),
    [(10_000, True, [True, False, None]), (100_000, True, [True, True, None]), (10_000, False, [True, None, None])],
)
def test_targets_go_by_size_and_an_unmeasured_one_is_not_met(pages, vectors, expected):
    results = Results("run", pages, [Timing("http question", 5, 9, 9, 1, 100)])
    results.add("index rate", 1000, "pages/s")
    met = {each.says: each.met for each in standings(results, vectors)}
    starts = ("Index,", "Question, all three arms, p50", "Resync")
    assert [value for start in starts for says, value in met.items() if says.startswith(start)] == expected
    assert ("MISSED" in as_markdown(results, vectors)) == (False in expected)


def test_percentiles_are_values_that_occurred():
    assert [percentile(list(range(100, 0, -1)), share) for share in (0.5, 0.95)] == [50, 95]
    assert percentile([7], 0.95) == 7
