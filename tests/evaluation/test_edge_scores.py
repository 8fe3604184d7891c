"""Which edges count as right, wrong or neither."""

from extractors.schema import load_schema
from graphsvc.evaluation.edges import score_edges
from graphsvc.evaluation.suite import Label, Suite
from graphsvc.records import Edge


def edge(triple, since=None, until=None, ended=False):
    return Edge(*triple.split(), since, until, ended, [], [])


def label(triple, **time):
    return Label(*triple.split(), **time)


def scored(found, **labels):
    return score_edges(Suite("tiny", {}, **labels), found, load_schema())


def kinds(report):
    return [(miss.kind, miss.source) for miss in report.misses]


def test_direction_matters_and_unlabelled_types_do_not():
    found = [edge("b reports_to a"), edge("c reports_to d"), edge("a advises x")]
    report = scored(found, edges=[label("a reports_to b"), label("c reports_to d")])
    assert report.rows["all"].scores == {"precision": 0.5, "recall": 0.5, "f1": 0.5}
    assert kinds(report) == [("wrong", "b"), ("missing", "a")]
    assert report.misses[1].found == [found[0]]


def test_ignored_and_implied_edges_count_neither_way():
    found = [edge(each) for each in ("a founded x", "a works_at x", "b works_at x", "c works_at x", "a works_at y")]
    report = scored(found, edges=[label("a founded x"), label("b works_at x")], ignored=[label("c works_at x")])
    assert (report.rows["works_at"].gold, report.rows["works_at"].found) == (1, 2)
    assert [(miss.source, miss.target) for miss in report.misses] == [("a", "y")]


def test_a_trap_is_hit_even_by_an_ended_edge_of_an_unlabelled_type():
    traps = [label("a advises x", why="a rumour"), label("b advises x")]
    report = scored([edge("a advises x", ended=True)], traps=traps)
    assert report.rows["all"].scores == {"traps_hit": 0.5}
    assert [(miss.kind, miss.note) for miss in report.misses] == [("trap", "a rumour")]


def test_time_is_scored_on_the_gold_edges_that_were_found():
    gold = [
        label("a works_at x", since="2020", until="2024-03", ended=True),
        label("b works_at x", since="2021-05"),
        label("c works_at x"),
        label("unfound works_at x", ended=True),
    ]
    found = [
        edge("a works_at x", "2020-02", "2024-03", ended=True),
        edge("b works_at x", "2021"),
        edge("c works_at x", ended=True),
    ]
    report = scored(found, edges=gold)
    scores = report.rows["all"].scores
    assert (scores["ended"], scores["since"], scores["until"]) == (2 / 3, 0.5, 1)
    assert kinds(report) == [("missing", "unfound"), ("time", "b"), ("time", "c")]


def test_endings_are_not_scored_where_none_is_labelled():
    report = scored([edge("a works_at x", ended=True)], edges=[label("a works_at x")])
    assert "ended" not in report.rows["all"].scores
    assert report.misses == []
