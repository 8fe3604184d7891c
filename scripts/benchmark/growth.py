"""The `growth` section: awkward cases at a tenth of their size and at full size, to show how their cost grows."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from scripts.benchmark.bench import Settings, noting_failure
from scripts.benchmark.language import sentences
from scripts.benchmark.meter import metering, time_calls
from scripts.benchmark.processes import GRAPHSVC, Server, run, serving
from scripts.benchmark.repositories import add_commits, commit_all
from scripts.benchmark.results import Results, Timing
from scripts.benchmark.vaults import write_vault

_Case = Callable[[Path, int], Iterator[Timing]]
_REPEATS = 20


def _once(name: str, server: Server, method: str, path: str, body: object = None) -> Timing:
    client = server.client()
    return time_calls(name, server.process, lambda _: client.send(method, path, body), [None], seconds=0)


def _writes(server: Server, folder: str) -> Timing:
    client = server.client()
    text = "# Latecomer\n\nThey work at [[Hubwright]].\n"
    client.put(f"{folder}/first", text)
    return time_calls("write", server.process, lambda at: client.put(f"{folder}/new-{at}", text), range(_REPEATS), 60)


def _people(vault: Path, pages: int, employer: str, folders: int) -> None:
    for number in range(pages):
        file = vault / "people" / (str(number % folders) if folders > 1 else "") / f"person-{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"---\ntype: person\n---\n\nThey work at {employer}.\n", "utf-8")
    commit_all(vault)


def _hub(vault: Path, pages: int) -> Iterator[Timing]:
    _people(vault, pages, "[[companies/hubwright]]", folders=100)
    with serving(vault, vectors=False) as server:
        _writes(server, "notes")
        yield _once("create", server, "PUT", "/v1/pages/companies/hubwright", "# Hubwright\n")
        yield _once("edit", server, "PUT", "/v1/pages/companies/hubwright", "# Hubwright\n\nIt makes hubs.\n")
        yield _once("rename", server, "POST", "/v1/rename", {"slug": "companies/hubwright", "to": "companies/spoke"})


def _named_without_links(vault: Path, pages: int) -> Iterator[Timing]:
    _people(vault, pages, "Hubwright", folders=100)
    with serving(vault, vectors=False) as server:
        _writes(server, "notes")
        yield _once("create", server, "PUT", "/v1/pages/companies/hubwright", "# Hubwright\n")


def _crowded_folder(vault: Path, pages: int) -> Iterator[Timing]:
    _people(vault, pages, "[[Hubwright]]", folders=1)
    with metering() as meter:
        run([*GRAPHSVC, "index", "--no-vectors"], vault, meter)
    yield meter.timing("index")
    with serving(vault, vectors=False) as server:
        yield _writes(server, "people")


def _large_page(vault: Path, size: int) -> Iterator[Timing]:
    entities = write_vault(vault, 200).entities
    random = Random(0)
    paragraphs = (
        f"{' '.join(sentences(random, 5))} They work at [[{random.choice(entities).slug}]].\n\n"
        for _ in range(size // 300 + 1)
    )
    text = "".join(paragraphs)[:size]
    commit_all(vault)
    with serving(vault, vectors=False) as server:
        _writes(server, "notes")
        yield _once("create", server, "PUT", "/v1/pages/people/large", text)
        yield _once("edit", server, "PUT", "/v1/pages/people/large", text[:-20] + " Changed.")
        yield _once("question", server, "POST", "/v1/query", {"question": "large budget review"})


def _long_history(vault: Path, commits: int) -> Iterator[Timing]:
    slugs = [entity.slug for entity in write_vault(vault, 500, page_bytes=0).entities]
    commit_all(vault)
    add_commits(vault, slugs, commits)
    with serving(vault, vectors=False) as server:
        client = server.client()
        yield _once("first history", server, "GET", f"/v1/history/{slugs[0]}")
        yield time_calls(
            "history", server.process, lambda slug: client.get(f"/v1/history/{slug}"), slugs[:_REPEATS], 60
        )
        yield _writes(server, "notes")


_CASES: dict[str, tuple[_Case, int]] = {
    "page that {} others link to": (_hub, 10_000),
    "page that {} others name": (_named_without_links, 10_000),
    "{} files in a folder": (_crowded_folder, 30_000),
    "page of {} bytes": (_large_page, 5_000_000),
    "{} commits": (_long_history, 50_000),
}


def time_growth(work: Path, settings: Settings) -> Results:
    results = Results("Growth")
    for label, (case, full_size) in _CASES.items():
        small_times: dict[str, float] = {}
        for share in (0.1, 1):
            size = max(1, round(full_size * settings.growth_scale * share))
            name = label.format(f"{size:,}")
            with TemporaryDirectory(dir=work) as scratch, noting_failure(results, name):
                for timing in case(Path(scratch), size):
                    step, timing.name = timing.name, f"{name}: {timing.name}"
                    results.timings.append(timing)
                    if step in small_times:
                        results.add(f"{timing.name}, against a tenth the size", timing.p50_ms / small_times[step], "x")
                    small_times[step] = timing.p50_ms
    return results
