"""The benchmark's command line."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from cyclopts import App, Parameter

from graphsvc.config import load_config
from graphsvc.errors import InvalidConfig
from graphsvc.evaluation.loading import load_suite
from graphsvc.evaluation.scratch import scratch_vault
from scripts.benchmark import floors, growth, indexing, load, operations, peer, report, scoped, tools
from scripts.benchmark.bench import Bench, Settings, noting_failure
from scripts.benchmark.repositories import commit_all
from scripts.benchmark.results import Results
from scripts.benchmark.vaults import PAGE_BYTES, write_vault

# In the order that they run: those that write come after those that should see the vault as it was made.
_SECTIONS: dict[str, Callable[[Bench], None]] = {
    "index": indexing.time_index,
    "floors": floors.time_floors,
    "peer": peer.time_peer,
    "embedding": indexing.time_embedding,
    "recall": indexing.measure_recall,
    "http": operations.time_http,
    "cli": operations.time_cli,
    "mcp": tools.time_mcp,
    "load": load.time_load,
    "scoped": scoped.time_scoped,
    "soak": load.time_soak,
}
_MIN_PAGES = 20  # enough for one of each kind
_GROWTH = "growth"
_EVERY_SECTION = [*_SECTIONS, _GROWTH]
_DEFAULT_SECTIONS = ("index", "floors", "embedding", "recall", "http", "cli", "mcp", "load", "scoped")
_Several = Parameter(consume_multiple=True, negative=())
_DEFAULTS = Settings()


def benchmark(
    *,
    pages: Annotated[tuple[int, ...], _Several] = (),
    folder: Annotated[tuple[Path, ...], _Several] = (),
    sections: Annotated[tuple[str, ...], _Several] = _DEFAULT_SECTIONS,
    page_bytes: int = PAGE_BYTES,
    work: Path | None = None,
    out: Path | None = None,
    settings: Annotated[Settings, Parameter(name="*")] = _DEFAULTS,
) -> int:
    """Time graphsvc, and print Markdown. Exits 1 if an operation fails or a target is missed.

    Parameters
    ----------
    pages
        Sizes of the vaults to generate. Default, unless --folder is given: 1000 10000 100000.
    folder
        Vaults or suites to time. Each is copied first.
    sections
        Any of the default ones, peer, soak and growth; or all.
    page_bytes
        The mean size of a generated page. 0 gives short pages.
    work
        Keep vaults, with their vectors, and the peer's environment here, and use them again.
    out
        A folder for benchmark.md and benchmark.json.
    """
    chosen = _EVERY_SECTION if "all" in sections else list(sections)
    if mistakes := list(_mistakes(pages, folder, chosen)):
        print(*mistakes, sep="\n", file=sys.stderr)
        return 2
    sources: list[int | Path] = [*pages, *folder] if pages or folder else [1000, 10_000, 100_000]
    runs = []
    with nullcontext(work) if work else TemporaryDirectory(prefix="graphsvc-benchmark-") as place:
        Path(place).mkdir(parents=True, exist_ok=True)
        for results in _run(sources, chosen, page_bytes, Path(place).resolve(), settings):
            runs.append(results)
            print(report.as_markdown(results, settings.vectors), flush=True)
            if out:
                out.mkdir(parents=True, exist_ok=True)
                markdown = "\n".join(report.as_markdown(each, settings.vectors) for each in runs)
                (out / "benchmark.md").write_text(markdown, "utf-8")
                (out / "benchmark.json").write_bytes(report.as_json(runs, settings.vectors))
    verdicts = [standing.met for each in runs for standing in report.standings(each, settings.vectors)]
    return int(False in verdicts or any(each.failures for each in runs))


def _mistakes(sizes: tuple[int, ...], folders: tuple[Path, ...], sections: list[str]) -> Iterator[str]:
    for name in sections:
        if name not in _EVERY_SECTION:
            yield f"There is no section {name!r}. Choose from {', '.join(_EVERY_SECTION)}."
    for size in sizes:
        if size < _MIN_PAGES:
            yield f"--pages {size}: a vault needs at least {_MIN_PAGES} pages."
    for folder in folders:
        try:
            if not folder.is_dir():
                yield f"{folder} is not a folder."
            elif load_config(folder).sources:
                yield f"{folder} mounts other folders, which a copy would share with it. Time each of them by itself."
        except InvalidConfig as error:
            yield f"{folder}: {error}"


def _run(
    sources: list[int | Path], chosen: list[str], page_bytes: int, work: Path, settings: Settings
) -> Iterator[Results]:
    sections = {name: section for name, section in _SECTIONS.items() if name in chosen}
    for source in sources if sections else ():
        vault = _vault(source, page_bytes, work, settings.seed)
        pages = source if isinstance(source, int) else sum(1 for _ in vault.rglob("*.md"))
        results = Results(
            f"{pages:,} pages" + ("" if isinstance(source, int) else f" of {source.resolve().name}"), pages
        )
        bench = Bench(vault, work, settings, results)
        for name, section in sections.items():
            print(f"{results.title}: {name}", file=sys.stderr)
            with noting_failure(results, name):
                section(bench)
        yield results
    if _GROWTH in chosen:
        yield growth.time_growth(work, settings)


def _vault(source: int | Path, page_bytes: int, work: Path, seed: int) -> Path:
    if isinstance(source, int):
        vault = work / f"pages-{source}-{page_bytes}-{seed}"
        if (vault / ".git").exists():
            return vault
        write_vault(vault, source, seed=seed, page_bytes=page_bytes)
    else:
        vault = work / f"copy-of-{source.resolve().name}"
        shutil.rmtree(vault, ignore_errors=True)
        pages = load_suite(source).pages if (source / "pages.jsonl").exists() else None
        with scratch_vault(pages or source, None) as copy:
            shutil.move(copy, vault)
    commit_all(vault)
    return vault


if __name__ == "__main__":
    App("python -m scripts.benchmark", default_command=benchmark, result_action="sys_exit")()
