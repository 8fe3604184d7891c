"""A tiny suite whose pages state their edges outright, so that its scores do not hang on the prose rules."""

import json

import pytest

PAGES = {
    "people/ila.md": '---\ntitle: Ila Brook\ncompany: "[[orgs/tolvex]]"\n---\n\nShe restores harpsichords.\n',
    "people/oren.md": '---\ntitle: Oren Vale\ncompany: "[[orgs/quarn]]"\n---\n\nHe had lunch at [[orgs/tolvex]].\n',
    "orgs/tolvex.md": "# Tolvex\n\nMakes pumps.\n",
    "orgs/quarn.md": "# Quarn\n\nMakes valves.\n",
}
EDGES = [
    {"source": "people/ila", "type": "works_at", "target": "orgs/tolvex"},
    {"source": "people/oren", "type": "works_at", "target": "orgs/tolvex"},
]
QUESTIONS = [
    {"id": "q1", "family": "staff", "question": "Who works at Tolvex?", "answers": ["people/ila"]},
    {"id": "q2", "family": "lookup", "question": "harpsichords", "answers": ["people/ila"]},
]


@pytest.fixture
def make_suite(tmp_path):
    """`make_suite(edges=rows)` writes `edges.jsonl`; None leaves a file out. Half of the default edges are right."""

    def make(name="tiny", files=None, **rows):
        folder = tmp_path / name
        folder.mkdir(exist_ok=True)
        pages = [{"path": path, "text": text} for path, text in PAGES.items()]
        for stem, listed in ({"pages": pages, "edges": EDGES, "questions": QUESTIONS} | rows).items():
            if listed is not None:
                (folder / f"{stem}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in listed))
        for path, text in (files or {}).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        return folder

    return make


@pytest.fixture
def pages():
    return PAGES


@pytest.fixture
def score(cli):
    """`score(suite, ...)` gives the JSON report of a run without vectors."""

    def run(*arguments):
        done = cli("eval", *arguments, "--no-vectors", "--json")
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)["suites"][0]

    return run
