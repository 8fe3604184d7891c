import tempfile
from itertools import permutations
from pathlib import Path

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphsvc.errors import LimitExceeded
from graphsvc.retrieval import walk as walking
from graphsvc.retrieval.walk_steps import Step
from graphsvc.service.core import Service
from graphsvc.service.walks import NeighbourQuery, PathQuery, WalkQuery, find_paths, neighbours, walk

NAMES = [f"n{number}" for number in range(7)]
RELATIONS = ["depends_on", "part_of"]
edges = st.sets(st.tuples(st.sampled_from(NAMES), st.sampled_from(RELATIONS), st.sampled_from(NAMES)), max_size=18)
steps = st.tuples(st.sampled_from([">", "<", "<>"]), st.sampled_from([*RELATIONS, ""]), st.sampled_from(["", "+"]))


def files_of(triples, names=NAMES):
    lines = {name: [f"- {kind} [[{end}]]\n" for start, kind, end in sorted(triples) if start == name] for name in names}
    return {f"{name}.md": f"# {name}\n\n{''.join(lines[name])}" for name in names}


def twin(triples, start, route):
    """The same walk in networkx."""
    reached = {start}
    for arrows, relation, repeat in route:
        network = networkx.DiGraph()
        network.add_nodes_from(NAMES)
        pairs = [(source, target) for source, kind, target in triples if relation in ("", kind)]
        network.add_edges_from(pair if arrow == ">" else pair[::-1] for pair in pairs for arrow in arrows)
        reached = {far for near in reached for far in network.successors(near)}
        if repeat:
            reached |= {far for near in reached for far in networkx.descendants(network, near)}
    return reached


def slugs(walked):
    return [answer.slug for answer in walked.answers]


@settings(max_examples=25)
@given(edges, st.lists(st.lists(steps, min_size=1, max_size=3), min_size=4, max_size=4))
def test_walks_agree_with_networkx_and_each_path_is_a_proof(triples, routes):
    triples = {triple for triple in triples if triple[0] != triple[2]}
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files_of(triples).items():
            Path(folder, name).write_text(text)
        with Service.open(Path(folder), vectors=False) as service:
            for start, route in ((start, route) for start in NAMES for route in routes):
                walked = walk(service, WalkQuery(start, ["".join(step) for step in route]))
                assert sorted(slugs(walked)) == sorted(twin(triples, start, route))
                for answer in walked.answers:
                    here = start
                    for edge in answer.path:
                        assert (edge.source, edge.type, edge.target) in triples
                        [here] = {edge.source, edge.target} - {here}
                    assert here == answer.slug


def test_nothing_depends_on_the_order_of_writes(tmp_path):
    files = files_of({(near, "depends_on", far) for near, far in permutations(NAMES[:5], 2)})
    replies = []
    for number, order in enumerate((sorted(files), sorted(files, reverse=True))):
        (root := tmp_path / str(number)).mkdir()
        with Service.open(root, vectors=False) as service:
            for name in order:
                (root / name).write_text(files[name])
                service.refresh()
            cut = walk(service, WalkQuery("n2", ["<>", "<>"], max_edges=5))
            replies.append(
                (walk(service, WalkQuery("n2", ["<>"] * 3)), cut, find_paths(service, PathQuery("n0", "n4")))
            )
    assert replies[0] == replies[1]


@pytest.fixture
def clique(open_vault):
    names = [f"p{number:02}" for number in range(30)]
    return open_vault(files_of({(near, "related_to", far) for near, far in permutations(names, 2)}, names))


def test_a_page_is_visited_once_a_step(clique, monkeypatch):
    monkeypatch.setattr(walking, "MAX_WALK_EDGES", 8 * 30 * 60)
    assert walk(clique, WalkQuery("p00", ["<>"] * 8)).total == 30
    monkeypatch.setattr(walking, "MAX_WALK_EDGES", 31 * 60)
    assert walk(clique, WalkQuery("p00", ["<>+"])).total == 30
    with pytest.raises(LimitExceeded, match="set max_edges"):
        walk(clique, WalkQuery("p00", ["<>"] * 3))


@pytest.mark.parametrize("max_edges", [None, 7, 100])
def test_edges_read_for_many_pages_at_once_give_the_same_walk(clique, monkeypatch, max_edges):
    query = WalkQuery("p00", ["<>", ">related_to"], max_edges=max_edges)
    together = walk(clique, query)
    monkeypatch.setattr(walking, "_BATCH", 1)
    assert together.answers and walk(clique, query) == together


def test_a_cut_walk_says_so(clique):
    cut = walk(clique, WalkQuery("p00", ["<>"], max_answers=2))
    assert (slugs(cut), cut.total, cut.truncated) == (["p01", "p02"], 29, True)
    stopped = walk(clique, WalkQuery("p00", [">related_to"], max_edges=3))
    assert slugs(stopped) == ["p01", "p02", "p03"]
    assert stopped.truncated and "max_edges" in stopped.warnings[0]


def test_a_step_may_have_its_own_time_type_and_alternatives(company):
    def reach(start, *route, **options):
        return slugs(walk(company, WalkQuery(start, list(route), **options)))

    assert reach("pia", Step(">reports_to", "past"), ">works_at") == ["tolvex"]
    assert reach("pia", ">works_at", when="2020") == ["quarn"]
    assert reach("beacon", Step("<depends_on", type="project")) == ["lantern"]
    assert reach("tolvex", "<founded|<advises") == ["ila", "sam-b"]
    assert reach("adr/0001-tape", "<supersedes!") == reach("adr/0003-cloud", "<supersedes!") == ["adr/0003-cloud"]


def test_a_catalogue_is_no_shortcut(open_vault):
    names = [f"topic-{number}" for number in range(25)]
    catalogue = "# Index\n\n" + "".join(f"- [[{name}]]\n" for name in names)
    service = open_vault({"index.md": catalogue, **{f"{name}.md": "Text.\n" for name in names}})
    assert slugs(walk(service, WalkQuery("topic-0", ["<>", "<>"]))) == []
    assert find_paths(service, PathQuery("topic-0", "topic-1")).paths == []


def test_paths_prefer_stated_relations_and_go_around_hubs(open_vault):
    crowd = [f"c{number}" for number in range(40)]
    triples = {(name, "part_of", "hub") for name in ("a", "b", *crowd)} | {(name, "part_of", "nook") for name in "ab"}
    files = files_of(triples, ["a", "b", "hub", "nook", *crowd]) | {"diary.md": "Saw [[a]]. Later, [[b]].\n"}
    paths = find_paths(open_vault(files), PathQuery("a", "b")).paths
    assert [({path[0].source, path[0].target} - {"a"}).pop() for path in paths] == ["nook", "hub", "diary"]


def test_neighbours_are_counted_by_relation_in_both_directions(company):
    groups = neighbours(company, NeighbourQuery("zibbet", limit=1)).groups
    assert {(group.type, group.direction, group.count) for group in groups} >= {
        ("acquired", "in", 1),
        ("founded", "in", 1),
    }
    [staff] = neighbours(company, NeighbourQuery("tolvex", type="works_at", limit=2, offset=1)).groups
    assert (staff.count, [each.slug for each in staff.neighbours]) == (4, ["oren", "pia"])
    assert neighbours(company, NeighbourQuery("zibbet", direction="out")).groups == []
