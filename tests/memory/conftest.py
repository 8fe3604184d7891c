import subprocess
from dataclasses import replace

import pytest

from graphsvc.index.indexer import PageFilter
from graphsvc.service.edges import EdgeQuery, list_edges
from graphsvc.service.grant import Grant


@pytest.fixture
def triples():
    """`triples(service)` is every edge that has ever held."""

    def every_edge(service):
        edges = list_edges(service, EdgeQuery(when="ever", limit=500)).edges
        return {(edge.source, edge.type, edge.target) for edge in edges}

    return every_edge


@pytest.fixture
def scoped():
    """`scoped(service, "pub")` reads and writes that folder alone, and reads `read` too."""

    def narrow(service, *write, read=()):
        reads, writes = (PageFilter.of(prefixes, private=False) for prefixes in ((*write, *read), write))
        return replace(service, grant=Grant("agent", reads, writes))

    return narrow


@pytest.fixture
def git(root):
    def run(*arguments):
        return subprocess.run(["git", *arguments], cwd=root, check=True, capture_output=True, text=True).stdout

    return run
