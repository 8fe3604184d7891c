"""The measures, against ir_measures and by example."""

from random import Random

import ir_measures
import pytest
from ir_measures import RR, P, R, Success, nDCG

from graphsvc.evaluation.loading import bundled_suite
from graphsvc.evaluation.metrics import answer_f1, ranking_scores, set_scores
from graphsvc.evaluation.running import Options, run_suite
from graphsvc.evaluation.trec import trec_files

MEASURES = {"P@5": P @ 5, "R@5": R @ 5, "hit@1": Success @ 1, "MRR": RR @ 10, "nDCG@10": nDCG @ 10}


def test_ranking_metrics_agree_with_ir_measures():
    random = Random(0)
    slugs = [f"page{number}" for number in range(25)]
    rankings = {f"q{number}": random.sample(slugs, random.randint(1, 14)) for number in range(200)}
    gold = {question: set(random.sample(slugs, random.randint(1, 13))) for question in rankings}
    qrels = {question: dict.fromkeys(answers, 1) for question, answers in gold.items()}
    run = {question: {slug: -float(at) for at, slug in enumerate(ranking)} for question, ranking in rankings.items()}
    theirs = {
        (each.query_id, each.measure): each.value for each in ir_measures.iter_calc(MEASURES.values(), qrels, run)
    }
    for question, ranking in rankings.items():
        ours = ranking_scores(ranking, gold[question], set())
        for name, measure in MEASURES.items():
            assert ours[name] == pytest.approx(theirs[question, measure]), (question, name)


def test_trec_files_reproduce_the_reported_means():
    report = run_suite(bundled_suite(), None, Options(only="questions", model=False))
    files = trec_files(report)
    for arm in ("text", "full"):
        qrels = ir_measures.read_trec_qrels(files["eval.qrels"])
        theirs = ir_measures.calc_aggregate(
            MEASURES.values(), qrels, ir_measures.read_trec_run(files[f"eval.{arm}.run"])
        )
        for name, measure in MEASURES.items():
            assert report.metrics[f"questions.all.{arm}.{name}"] == pytest.approx(theirs[measure])


def test_an_empty_ranking_scores_nothing():
    assert set(ranking_scores([], {"a"}, set()).values()) == {0}


def test_all_at_ten_needs_the_support_pages_too():
    assert ranking_scores(["a", "b"], {"a"}, {"b"})["all@10"] == 1
    assert ranking_scores(["a", *"cdefghijk", "b"], {"a"}, {"b"})["all@10"] == 0


def test_a_repeated_result_counts_once():
    assert ranking_scores(["a", "a"], {"a", "b"}, set())["R@5"] == 0.5


def test_set_scores():
    assert set_scores({"a", "b", "c", "d"}, {"a", "z"}) == {
        "precision": 0.25,
        "recall": 0.5,
        "f1": pytest.approx(1 / 3),
    }
    assert set_scores(set(), {"a"}) == {"precision": 0, "recall": 0, "f1": 0}


@pytest.mark.parametrize(("found", "planned", "expected"), [(set(), True, 1), (set(), False, 0), ({"a"}, True, 0)])
def test_nobody_is_right_only_with_a_plan(found, planned, expected):
    assert answer_f1(found, set(), planned) == expected
