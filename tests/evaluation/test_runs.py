"""Choosing what to run, and what is written about it."""

import json
from html.parser import HTMLParser

import pyromark
import pytest

from graphsvc.demo import DEMO_QUESTION
from graphsvc.evaluation.loading import bundled_suite, load_suite
from graphsvc.evaluation.running import Options, run_suite
from graphsvc.service import edges
from graphsvc.service.core import Service
from graphsvc.service.status import status

HOSTILE = "<script>alert(1)</script> ![x](y.png) | *a*"


def test_every_arm_runs_with_the_model(make_suite):
    question = {"id": 1, "family": "concept", "question": "antique keyboard instruments", "answers": ["people/ila"]}
    report = run_suite(load_suite(make_suite(questions=[question])), None, Options())
    if "vector" not in report.arms:
        pytest.skip(f"the embedding model cannot be had: {report.warnings}")
    hits = {arm: report.metrics[f"questions.concept.{arm}.hit@1"] for arm in report.arms}
    assert hits == {"text": 0, "vector": 1, "text+vector": 1, "full": 1}


def test_a_missing_model_is_not_scored_as_bad_vector_search(make_suite, tmp_path):
    (tmp_path / "no-model").mkdir()
    suite = make_suite(files={"graphsvc.toml": f"embedding.model = {json.dumps(str(tmp_path / 'no-model'))}"})
    for arms, measured in (((), ["text", "full"]), (("text+vector", "full"), ["full"])):
        report = run_suite(load_suite(suite), None, Options(arms=arms))
        assert report.arms == measured
        assert "graph and text alone" in report.warnings[0]


@pytest.mark.parametrize(("rows", "flags"), [({"questions": None}, []), ({}, ["--arm", "text"])])
def test_no_vectors_are_computed_unless_an_arm_needs_them(make_suite, cli, save, pages, rows, flags):
    save(pages)
    assert cli("eval", make_suite(pages=None, **rows), *flags).returncode == 0
    assert vectors_pending(save({})) > 0


def vectors_pending(vault):
    with Service.open(vault) as service:
        return status(service).vectors_pending


def test_a_page_that_was_skipped_is_named(make_suite, score, save, pages):
    save(pages | {"notes/garbled.md": b"\xff"})
    assert score(make_suite(pages=None))["warnings"][0].startswith("notes/garbled.md was skipped")


def test_parts_arms_and_families_can_be_chosen(make_suite, score):
    suite = make_suite()
    assert score(suite, "--only", "edges")["attempts"] == []
    report = score(suite, "--only", "questions", "--arm", "text", "--family", "lookup")
    assert report["edges"] is None
    assert [(row["family"], row["arm"]) for row in report["families"]] == [("lookup", "text")]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--arm", "vector"], "needs page vectors"),
        (["--arm", "graph"], "does not exist"),
        (["--family", "staff,nope"], "has no family 'nope'. It has staff, lookup"),
        (["--config", "nowhere.toml"], "Cannot read nowhere.toml"),
    ],
)
def test_a_bad_choice_is_named(make_suite, cli, flags, message):
    done = cli("eval", make_suite(), "--no-vectors", *flags)
    assert done.returncode == 2
    assert message in done.stderr


def test_edges_beyond_the_first_page_of_the_listing_are_scored(make_suite, score):
    people = [f"people/p{number}" for number in range(edges.MAX_EDGES + 5)]
    pages = [{"path": f"{slug}.md", "text": "- works_at [[orgs/tolvex]] (ended)\n"} for slug in people]
    gold = [{"source": slug, "type": "works_at", "target": "orgs/tolvex", "ended": True} for slug in people]
    suite = make_suite(pages=[*pages, {"path": "orgs/tolvex.md", "text": ""}], edges=gold, questions=None)
    metrics = score(suite)["metrics"]
    assert metrics["edges.all.f1"] == metrics["edges.all.ended"] == 1


def test_a_refused_question_scores_nothing_and_the_rest_go_on(make_suite, score):
    rows = [{"id": at, "question": text, "answers": ["orgs/tolvex"]} for at, text in enumerate((" ", "pumps"))]
    report = score(make_suite(questions=rows))
    assert report["metrics"]["questions.all.full.hit@1"] == 0.5
    assert "refused" in report["warnings"][0]


def test_misses_show_the_sentence_the_rule_and_the_plan(make_suite, cli):
    question = {"id": "q9", "question": "Who works at Quarn?", "answers": ["people/ila"]}
    printed = cli("eval", make_suite(questions=[question]), "--no-vectors").stdout
    wrong, missing, asked = printed.split("\n## ")[1:4]
    assert "people/oren -works_at-> orgs/quarn\n      people/oren.md:3 [" in wrong
    assert "found instead: people/oren -mentions-> orgs/tolvex" in missing
    assert "He had lunch at" in missing
    assert "quarn" in asked.split("plan: ")[1].splitlines()[0].lower()
    assert "missing answers: people/ila\n      extra answers: people/oren" in asked


def test_reports_are_written_and_a_suites_text_stays_text(make_suite, cli, tmp_path):
    question = {"id": "q 1", "family": HOSTILE, "question": f"pumps\n{HOSTILE}", "answers": [f"a b\n{HOSTILE}"]}
    out = tmp_path / "out"
    cli("eval", make_suite(questions=[question]), "--no-vectors", "--out", out, "--html", out / "report.html")
    assert json.loads((out / "report.json").read_text())["suites"][0]["metrics"]["edges.all.f1"] == 0.5
    assert len((out / "tiny.qrels").read_text().split()) == 4
    assert (out / "tiny.full.run").read_text().split()[:4] == ["q%201", "Q0", "orgs/tolvex", "1"]
    rendered = pyromark.html((out / "summary.md").read_text(), options=pyromark.Options.ENABLE_TABLES)
    for page in (rendered, (out / "report.html").read_text()):
        tags, texts = parsed(page)
        assert "table" in tags
        assert not tags & {"script", "img", "em"}
        assert HOSTILE in texts


def parsed(page):
    tags, texts = set(), set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.handle_data = texts.add
    parser.feed(page)
    return tags, texts


def test_the_demo_question_is_answered_and_every_label_names_a_demo_page():
    suite = bundled_suite()
    suite.questions = [each for each in suite.questions if each.question == DEMO_QUESTION]
    report = run_suite(suite, None, Options(model=False))
    assert report.metrics["questions.all.full.answer_f1"] == 1
    assert bundled_suite().labelled_slugs() <= {
        path.relative_to(suite.pages).with_suffix("").as_posix() for path in suite.pages.rglob("*.md")
    }
