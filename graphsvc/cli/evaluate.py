"""`graphsvc eval`."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from cyclopts import Parameter, validators

from graphsvc.cli.common import JsonOption, NoVectorsOption, VaultOption, print_json, say
from graphsvc.cli.progress import progress_bar
from graphsvc.config.locating import find_vault
from graphsvc.errors import InvalidInput
from graphsvc.evaluation import gates
from graphsvc.evaluation.html import html_report
from graphsvc.evaluation.loading import default_suite, load_suite
from graphsvc.evaluation.report import Report
from graphsvc.evaluation.running import Options, run_suite
from graphsvc.evaluation.suite import Suite
from graphsvc.evaluation.summary import summary
from graphsvc.evaluation.trec import trec_files

_Flag = Annotated[bool, Parameter(negative=())]
_Names = Annotated[tuple[str, ...], Parameter(negative=(), consume_multiple=False, show_default=False)]


def evaluate(
    *suites: Path,
    only: Literal["edges", "questions"] | None = None,
    arm: _Names = (),
    family: _Names = (),
    no_vectors: NoVectorsOption = False,
    no_page_vectors: _Flag = False,
    config: Path | None = None,
    thresholds: Path | None = None,
    baseline: Path | None = None,
    tolerance: Annotated[float, Parameter(validator=validators.Number(gte=0, lte=1))] = 0.0,
    no_gate: _Flag = False,
    save_baseline: Path | None = None,
    misses: Annotated[int, Parameter(validator=validators.Number(gte=0))] = 5,
    out: Path | None = None,
    html: Path | None = None,
    vault: VaultOption = None,
    as_json: JsonOption = False,
) -> int:
    """Score edges and answers against labelled suites. Exits 1 below a threshold or a baseline.

    Parameters
    ----------
    suites
        Folders of labels. Default: eval/ here, else the bundled suite. One with no pages is run on the vault.
    only
        Score only this part.
    arm
        Run only these of text, vector, text+vector and full. Repeat it, or use commas.
    family
        Ask only these families of questions. Repeat it, or use commas.
    no_page_vectors
        Use the model to read questions, but embed no pages. For large suites.
    config
        A graphsvc.toml to score with, in place of the suite's or the vault's.
    thresholds
        A TOML file, or a folder with one named after each suite. Default: the suite's thresholds.toml.
    baseline
        Fail on any drop from the scores saved in this file.
    tolerance
        How far a score may drop from the baseline.
    no_gate
        Ignore the suite's own thresholds.toml.
    save_baseline
        Save the scores to this file, if every check passes.
    misses
        How many misses of each kind to list.
    out
        A folder for report.json, summary.md, and TREC runs and qrels.
    html
        A file for a report with charts.
    """
    if no_gate and (thresholds or baseline):
        raise InvalidInput("--no-gate contradicts --thresholds and --baseline. Leave one out.")
    options = Options(only, _split(arm), _split(family), not no_vectors, not no_page_vectors, config)
    chosen = _load(suites)
    # Read first, so that a mistake in one of these files does not wait for a long run.
    limits = [gates.NO_THRESHOLDS if no_gate else gates.thresholds_for(suite, thresholds) for suite in chosen]
    saved = [gates.load_baseline(baseline, suite.name) if baseline else {} for suite in chosen]
    reports = []
    for suite, own_limits, own_saved in zip(chosen, limits, saved, strict=True):
        report = run_suite(suite, find_vault(vault) if suite.pages is None else None, options, progress_bar)
        try:
            report.checks = gates.check_thresholds(report, own_limits) + gates.check_baseline(
                report, own_saved, tolerance
            )
        finally:
            if not as_json:
                say(summary(report, misses))
        reports.append(report)
    passed = all(report.passed for report in reports)
    document = {"passed": passed, "suites": reports}
    if as_json:
        print_json(document)
    if out:
        _write(out / "report.json", msgspec.json.encode(document).decode())
        _write_details(out, reports, misses)
    if html:
        _write(html, html_report(reports))
    if save_baseline and passed:
        _write(save_baseline, gates.encode_baseline(reports))
    return 0 if passed else 1


def _split(values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.strip() for value in values for name in value.split(","))


def _load(folders: tuple[Path, ...]) -> list[Suite]:
    suites = [load_suite(folder) for folder in folders] or [default_suite()]
    if len({suite.name for suite in suites}) < len(suites):
        raise InvalidInput("Two suites have the same folder name, which reports go by. Run them one at a time.")
    return suites


def _write_details(folder: Path, reports: list[Report], max_misses: int) -> None:
    _write(folder / "summary.md", "\n".join(summary(report, max_misses) for report in reports))
    for report in reports:
        for name, text in trec_files(report).items():
            _write(folder / name, text)


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    except OSError as error:
        raise InvalidInput(f"Cannot write {path}: {error.strerror}.") from error
