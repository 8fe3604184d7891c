"""The forms that a suite can take, and what is said about a bad one."""

import json

import pytest

from graphsvc.evaluation.loading import load_suite

QUESTION = {"id": "q", "question": "pumps", "answers": []}


def test_pages_as_rows_a_folder_a_pointer_or_the_vault_score_alike(make_suite, score, save, pages):
    expected = score(make_suite())["metrics"]
    own = make_suite("own", {f"pages/{path}": text for path, text in pages.items()}, pages=None)
    pointing = make_suite("pointing", {"suite.toml": 'pages = "../own/pages"'}, pages=None)
    assert score(own)["metrics"] == score(pointing)["metrics"] == expected
    assert not (own / "pages/.graphsvc").exists()
    assert score(make_suite("bare", pages=None), "--vault", save(pages))["metrics"] == expected


def test_the_default_is_eval_here_or_else_the_bundled_suite(make_suite, score, root):
    assert score("--only", "edges", "--no-gate")["edges"]["rows"]["all"]["gold"] > 50
    make_suite().rename(root / "eval")
    assert score()["edges"]["rows"]["all"]["gold"] == 2


def test_a_bom_crlf_and_blank_lines_change_nothing(make_suite, score):
    suite = make_suite()
    expected = score(suite)
    for file in suite.iterdir():
        file.write_bytes(b"\xef\xbb\xbf\r\n" + file.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert score(suite) == expected


def test_the_suites_settings_apply_unless_others_are_given(make_suite, score, tmp_path):
    suite = make_suite(files={"graphsvc.toml": 'exclude = ["people/oren.md"]'})
    (tmp_path / "plain.toml").write_text("")
    report = score(suite)
    assert report["metrics"]["edges.all.precision"] == 1
    assert "not in the vault (1): people/oren" in report["warnings"][0]
    assert score(suite, "--config", tmp_path / "plain.toml")["metrics"]["edges.all.precision"] == 0.5


def test_other_settings_leave_the_users_vault_alone(make_suite, score, save, pages, tmp_path):
    vault = save(pages | {"graphsvc.toml": "# mine\n"})
    (tmp_path / "other.toml").write_text('exclude = ["people/oren.md"]')
    report = score(make_suite(pages=None), "--config", tmp_path / "other.toml")
    assert report["metrics"]["edges.all.precision"] == 1
    assert (vault / "graphsvc.toml").read_text() == "# mine\n"


@pytest.mark.parametrize("path", ["../out.md", "a/../../out.md", "..\\out.md", "C:/out.md", ".git/x.md", "ABSOLUTE"])
def test_page_paths_stay_in_the_scratch_folder(make_suite, cli, tmp_path, path):
    path = path.replace("ABSOLUTE", str(tmp_path / "out.md"))
    done = cli("eval", make_suite(pages=[{"path": "a.md", "text": ""}, {"path": path, "text": "x"}]))
    assert done.returncode == 2
    assert "pages.jsonl:2: the path" in done.stderr
    assert not (tmp_path / "out.md").exists()


@pytest.mark.parametrize(
    ("rows", "files", "message"),
    [
        ({}, {"edges.jsonl": '\n{"source": "a",\n'}, "edges.jsonl:2: "),
        ({"edges": [{"source": "a", "type": "t"}]}, {}, "edges.jsonl:1: Object missing required field `target`"),
        ({"edges": [{"source": "a", "type": "t", "target": "b", "since": "May"}]}, {}, "`since`"),
        ({"questions": [QUESTION | {"answers": "a"}]}, {}, "questions.jsonl:1: Expected `array`, got `str`"),
        ({"questions": [QUESTION, QUESTION]}, {}, "questions.jsonl:2: the id 'q' is used twice"),
        ({"questions": [QUESTION | {"family": "all"}]}, {}, "rename the family 'all'"),
        ({"pages": [{"path": "a.md", "text": ""}] * 2}, {}, "pages.jsonl:2: the page 'a.md' is given twice"),
        ({"pages": [{"path": "graphsvc.toml", "text": ""}]}, {}, "must end in .md"),
        ({}, {"pages/a.md": ""}, "both pages.jsonl and pages"),
        ({"pages": None}, {"suite.toml": 'pages = "nowhere"'}, "nowhere is not a folder"),
        ({"edges": None, "questions": []}, {}, "nothing to score"),
    ],
)
def test_a_bad_suite_is_named(make_suite, cli, rows, files, message):
    done = cli("eval", make_suite(files=files, **rows), "--no-vectors")
    assert done.returncode == 2
    assert message in done.stderr


def test_a_brainbench_world_becomes_pages_edges_and_questions(tmp_path, score):
    facts = {
        "founders": ["people/ila"],
        "employees": ["people/oren", "people/no-page"],
        "advisors": [],
        "motto": "hush",
    }
    records = [
        {"slug": "companies/tolvex", "type": "company", "title": 'Tolvex: "pumps"', "_facts": facts},
        {"slug": "people/ila", "type": "person", "title": "Ila", "timeline": ["- one", "- two"]},
        {"slug": "people/oren", "type": "person", "title": "Oren", "timeline": "- one\n- two"},
    ]
    world = tmp_path / "world-v1"
    world.mkdir()
    (world / "_ledger.json").write_text("[]")
    for number, record in enumerate(records):
        truth = "" if number != 2 else "- works_at [[companies/tolvex]]"
        (world / f"{number}.json").write_text(json.dumps(record | {"compiled_truth": truth}))
    suite = load_suite(world)
    assert all(suite.pages[f"people/{name}.md"].endswith("## Timeline\n\n- one\n- two\n") for name in ("ila", "oren"))
    assert "hush" not in suite.pages["companies/tolvex.md"]
    assert [(each.question, each.answers) for each in suite.questions] == [
        ('Who works at Tolvex: "pumps"?', ["people/ila", "people/oren"])
    ]
    metrics = score(world)["metrics"]
    assert (metrics["edges.works_at.f1"], metrics["edges.founded.f1"]) == (1, 0)
