"""Thresholds, baselines and exit codes."""

import pytest


@pytest.fixture
def gate(make_suite, cli):
    return lambda thresholds, *flags, **rows: cli(
        "eval", make_suite(files={"thresholds.toml": thresholds}, **rows), "--no-vectors", *flags
    )


@pytest.mark.parametrize(
    ("thresholds", "code"),
    [
        ("edges.all.f1 = 0.5", 0),
        ("edges.all.f1 = 0.51", 1),
        ("edges.works_at.recall = 1", 1),
        ("edges.all.traps_hit = 1", 0),
        ("edges.all.traps_hit = 0.9", 1),
        ("questions.staff.full.answer_f1 = 1", 0),
        ('questions."lookup+staff".full."hit@1" = 1', 0),
        ('questions.staff.full.MRR = ["text"]', 0),
        ('questions.staff.text.MRR = ["full"]', 1),
    ],
)
def test_thresholds_set_the_exit_code(gate, thresholds, code):
    done = gate(thresholds, traps=[{"source": "people/oren", "type": "works_at", "target": "orgs/quarn"}])
    assert done.returncode == code, done.stdout + done.stderr
    assert ("FAILED" in done.stdout) == bool(code)


@pytest.mark.parametrize(
    ("thresholds", "flags", "message"),
    [
        ("edges.all.F1 = 0", [], "edges.all has precision, recall, f1"),
        ("edges.all.traps_hit = 1", [], "did not measure"),
        ("edges.all.f1 = 0", ["--only", "questions"], "did not measure"),
        ("questions.all.vector.MRR = 0", [], "did not measure"),
        ('questions.all.full.MRR = ["vector"]', [], "questions.all.vector.MRR"),
        ("questions.all.full.MRR = 0", ["--family", "staff"], "did not measure"),
        ('questions."staff+other".full.MRR = 0', [], "did not measure"),
        ("questions.lookup.full.answer_f1 = 0", [], "did not measure"),
        ("edges.all.f1 = 90", [], "thresholds.toml: Expected `float` <= 1"),
        ("edge.all.f1 = 0.9", [], "unknown field `edge`"),
        ("[edges.all]", [], "sets no threshold"),
    ],
)
def test_a_threshold_that_cannot_be_checked_is_an_error(gate, thresholds, flags, message):
    done = gate(thresholds, *flags)
    assert done.returncode == 2
    assert message in done.stderr


def test_the_suites_thresholds_can_be_replaced_or_left_out(gate, tmp_path):
    (tmp_path / "tiny.toml").write_text("edges.all.f1 = 0.1")
    for flags in (["--thresholds", tmp_path / "tiny.toml"], ["--thresholds", tmp_path], ["--no-gate"]):
        assert gate("edges.all.f1 = 1", *flags).returncode == 0


def test_a_drop_from_the_baseline_fails_and_is_not_saved(make_suite, cli, save, pages, tmp_path):
    saved = tmp_path / "baseline.json"
    command = ("eval", make_suite(pages=None), "--no-vectors", "--only", "edges")
    save(pages)
    assert cli(*command, "--save-baseline", saved).returncode == 0
    assert cli(*command, "--baseline", saved).returncode == 0
    before = saved.read_text()
    save({"people/ila.md": "# Ila Brook\n"})
    dropped = cli(*command, "--baseline", saved, "--save-baseline", saved)
    assert dropped.returncode == 1
    assert "| FAILED | edges.all.recall" in dropped.stdout
    assert saved.read_text() == before
    assert cli(*command, "--baseline", saved, "--tolerance", "0.5").returncode == 0
    assert "no baseline for 'other'" in cli("eval", make_suite("other"), "--baseline", saved).stderr
