"""The `floors` section: what the libraries take for the bare job, with none of graphsvc's work."""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import apsw
import psutil
import pygit2
import pyromark
import yaml
from frontmatter.default_handlers import YAMLHandler
from pygit2.enums import FileMode

from scripts.benchmark.bench import Bench
from scripts.benchmark.meter import metering, time_calls
from scripts.benchmark.processes import run
from scripts.benchmark.workload import Sample


def time_floors(bench: Bench) -> None:
    """On one core, in this process."""
    files = list(bench.vault.rglob("*.md"))
    started = time.perf_counter()
    for file in files:
        _parse(file.read_text("utf-8", "replace"))
    bench.results.add("floor: read and parse", len(files) / (time.perf_counter() - started), "pages/s")
    with TemporaryDirectory(dir=bench.work) as scratch:
        _full_text(bench, files, Path(scratch, "floor.db"))
        _commits(bench, Path(scratch, "repository"))
    with metering() as meter:
        for _ in range(5):
            run([sys.executable, "-c", "pass"], bench.work, meter)
    bench.results.timings.append(meter.timing("floor: start Python"))


def _parse(text: str) -> None:
    handler = YAMLHandler()
    try:
        if handler.detect(text):
            header, text = handler.split(text)
            handler.load(header, Loader=yaml.CBaseLoader)
    except (ValueError, yaml.YAMLError):
        pass  # a real folder has some broken frontmatter, and its body still counts
    pyromark.events(text)


def _full_text(bench: Bench, files: list[Path], path: Path) -> None:
    db = apsw.Connection(str(path))
    db.execute("CREATE VIRTUAL TABLE pages USING fts5(text, tokenize = 'porter unicode61')")
    started = time.perf_counter()
    with db:
        db.executemany("INSERT INTO pages VALUES (?)", ((file.read_text("utf-8", "replace"),) for file in files))
    bench.results.add("floor: read and insert into FTS5", len(files) / (time.perf_counter() - started), "pages/s")

    def search(sample: Sample) -> None:
        terms = " OR ".join('"{}"'.format(word.replace('"', "")) for word in sample["keywords"].split())
        db.execute("SELECT rowid FROM pages WHERE pages MATCH ? ORDER BY rank LIMIT 10", (terms,)).fetchall()

    samples = bench.workload.samples(bench.settings.calls)
    timing = time_calls("floor: FTS5 query", psutil.Process(), search, samples, bench.settings.seconds)
    bench.results.timings.append(timing)
    db.close()


def _commits(bench: Bench, folder: Path) -> None:
    pygit2.settings.enable_fsync_gitdir(True)
    repository = pygit2.init_repository(str(folder))
    author = pygit2.Signature("benchmark", "benchmark@localhost")

    def commit(sample: Sample) -> None:
        data = sample["text"].encode()
        with (folder / "page.md").open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        tree = repository.TreeBuilder()
        tree.insert("page.md", repository.create_blob(data), FileMode.BLOB)
        parents = [] if repository.head_is_unborn else [repository.head.target]
        repository.create_commit("HEAD", author, author, "Write", tree.write(), parents)

    samples = bench.workload.samples(bench.settings.calls)
    timing = time_calls("floor: synced commit", psutil.Process(), commit, samples, bench.settings.seconds)
    bench.results.timings.append(timing)
