import pytest

from extractors.page import extract
from extractors.schema import load_schema

SCHEMA = load_schema()


@pytest.fixture(scope="session")
def read():
    """`read(text)` extracts one page with the default schema."""
    return lambda text, slug="page": extract(slug, text, SCHEMA)


@pytest.fixture
def edges_of():
    """Every edge of a service's graph, as `source type target`."""

    def list_edges(service):
        with service.reading() as graph:
            edges = graph.edges(list(graph.db.execute("SELECT source, type, target FROM edges")))
        return sorted(f"{edge.source} {edge.type} {edge.target}" for edge in edges.values())

    return list_edges


@pytest.fixture
def edges(open_vault, edges_of):
    """`edges(files)` indexes the files and gives their edges."""
    return lambda files: edges_of(open_vault(files))
