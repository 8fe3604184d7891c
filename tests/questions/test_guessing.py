from itertools import product

import pytest

from graphsvc.retrieval.planning.english import is_slip, slips_of
from graphsvc.retrieval.planning.wording import Wording


class NoModel:
    def __init__(self):
        self.asked = []

    def embed(self, texts, *, keep=False):
        self.asked += [] if keep else texts


@pytest.mark.parametrize(
    ("question", "embedded"),
    [
        ("Who chaperones Pia?", ["chaperones"]),
        ("norrow chaperones", ["chaperones"]),
        ("freight pallets squeak", []),
        ("Who are the people behind snapshot hourly?", []),
    ],
)
def test_only_words_that_could_be_a_step_are_embedded(company, question, embedded):
    with company.reading() as graph:
        assert Wording(graph, question, model := NoModel()).mentions
    assert model.asked == embedded


def test_a_slip_is_told_without_listing_them_all():
    words = ["".join(letters) for size in range(1, 5) for letters in product("abc", repeat=size)]
    for typed in words:
        assert {meant for meant in words if is_slip(typed, meant)} == slips_of(typed).intersection(words)
