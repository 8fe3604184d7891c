"""A way to search without the planner, and an embedding endpoint on this machine whose vectors are predictable."""

import json
import re
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import msgspec
import numpy as np
import pytest

from graphsvc.retrieval.search.options import SearchOptions
from graphsvc.retrieval.search.reading import Leads, reading_list


class Found(list):
    """Results, with their `slugs` and the `warnings`."""


@pytest.fixture
def search():
    """`search(service, "question", limit=3)` takes options as JSON would give them, and leads as slugs."""

    def run(service, question, answers=(), along=(), named=(), about_past=False, commit_times=None, **options):
        vectors = service.workspace.semantics.vectors()
        with service.reading() as graph:
            leads = Leads(*([graph.node(slug).id for slug in slugs] for slugs in (answers, along, named)), about_past)
            asked = msgspec.convert(options, SearchOptions)
            results, warnings = reading_list(graph, question, asked, leads, vectors, commit_times)
        found = Found(results)
        found.slugs, found.warnings = [result.slug for result in results], warnings
        return found

    return run


class Embeddings(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append({"path": self.path, "key": self.headers["Authorization"], **body})
        status = server.failures.pop(0) if server.failures else server.status
        data = [{"index": at, "embedding": self.vector(text)} for at, text in enumerate(body["input"])]
        reply = server.reply or json.dumps({"data": data[::-1]}).encode()
        self.send_response(status)
        self.send_header("Retry-After", "0")
        self.send_header("Location", "/moved")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def vector(self, text):
        """A sum of one random direction for each word, where `synonyms` share theirs."""
        words = [self.server.synonyms.get(word, word) for word in re.findall(r"\w+", text.lower())] or ["?"]
        size = self.server.dimensions
        return sum(np.random.default_rng(zlib.crc32(word.encode())).normal(size=size) for word in words).tolist()

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    """It is approved. `config` is the file that selects it, and `texts()` what it was sent since the last call."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Embeddings)
    server.requests, server.failures, server.status, server.reply = [], [], 200, None
    server.synonyms, server.dimensions = {"physician": "doctor"}, 200
    server.url = f"http://127.0.0.1:{server.server_port}/v1"
    server.config = {"graphsvc.toml": f'[embedding]\nurl = "{server.url}"\nmodel = "small"\n'}

    def texts():
        requests, server.requests = server.requests, []
        return [text for request in requests for text in request["input"]]

    server.texts = texts
    monkeypatch.setenv("GRAPHSVC_EMBEDDING_URL", server.url)
    monkeypatch.delenv("GRAPHSVC_EMBEDDING_KEY", raising=False)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
