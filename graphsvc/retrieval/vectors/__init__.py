"""Search by meaning: the models, the cache of their vectors, and nearest neighbours within one index."""

from graphsvc.retrieval.vectors.embedder import Embedder
from graphsvc.retrieval.vectors.loading import Unavailable
from graphsvc.retrieval.vectors.nearest import Match
from graphsvc.retrieval.vectors.view import Vectors

__all__ = ["Embedder", "Match", "Unavailable", "Vectors"]
