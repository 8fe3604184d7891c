"""PageRank, against the matrix that defines it."""

import random

import networkx
import numpy as np
import pytest

from graphsvc.service.centrality import pagerank


@pytest.mark.parametrize("seed", range(3))
def test_ranks_are_the_stationary_distribution(seed):
    chance, network = random.Random(seed), networkx.Graph()
    for _ in range(40):
        network.add_edge(*chance.sample(range(0, 90, 3), 2), weight=chance.choice([0.3, 1]))
    rank = pagerank(network)
    stationary = np.linalg.matrix_power(networkx.google_matrix(network), 500)[0]
    assert [rank[node] for node in network] == pytest.approx(stationary, abs=1e-6)
