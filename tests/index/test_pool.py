"""From the claims about one pair to edges with periods."""

from itertools import permutations

import pytest

from extractors.model import THIS_PAGE, Claim, Stance, Strength
from extractors.schema import load_schema
from graphsvc.index.pool import Statement, pool
from graphsvc.records import Period

SCHEMA = load_schema()
STRUCTURED = {"strength": Strength.STRUCTURED}


def pooled(claims):
    statements = [
        Statement(
            number,
            "page",
            1,
            2,
            Claim(THIS_PAGE, target=THIS_PAGE, line=1, text="", rule="", **({"relation": "works_at"} | claim)),
        )
        for number, claim in enumerate(claims)
    ]
    return {edge.type: edge for edge in pool(statements, SCHEMA)}


def ended(until=None, since=None, **more):
    return {"since": since, "until": until, "ended": True, **more}


@pytest.mark.parametrize(
    ("claims", "periods"),
    [
        ([STRUCTURED, ended("2024-03")], [Period(None, "2024-03", True)]),
        ([{}, ended()], [Period(ended=True)]),
        ([STRUCTURED, ended()], [Period()]),
        ([STRUCTURED, ended(**STRUCTURED)], [Period(ended=True)]),
        ([{}, ended(strength=Strength.HINT)], [Period()]),
        (
            [{"since": "2020"}, {"since": "2020-05"}, ended("2022"), ended("2022-03")],
            [Period("2020-05", "2022-03", True)],
        ),
        ([{"since": "2020"}, {"since": "2022"}], [Period("2020")]),
        ([{"since": "2020"}, ended("2020")], [Period("2020", "2020", True)]),
        (
            [{"since": "2015"}, ended("2018"), {"since": "2021"}, ended()],
            [Period("2015", "2018", True), Period("2021")],
        ),
        ([ended("2022", "2019"), {"since": "2022"}], [Period("2019", "2022", True), Period("2022")]),
        ([ended("2018"), {"as_of": "2021-01-01"}], [Period(None, "2018", True), Period()]),
        ([ended("2018"), {"as_of": "2017-01-01"}], [Period(None, "2018", True)]),
        ([ended("2018"), {"relation": "founded", "as_of": "2021"}], [Period(None, "2018", True)]),
        ([{"relation": "founded", **STRUCTURED}, ended(strength=Strength.HINT)], [Period(ended=True)]),
        ([{"until": "2099"}], [Period(None, "2099")]),
    ],
)
def test_periods_are_the_same_in_any_order(claims, periods):
    for order in permutations(claims):
        assert pooled(order)["works_at"].periods == periods


def test_what_cannot_end_keeps_only_its_first_date():
    edges = pooled([ended("2020", "2015", relation="founded"), {"relation": "founded", "since": "2015-06"}])
    assert edges["founded"].periods == [Period("2015-06")]
    assert edges["works_at"].periods == [Period("2015-06", "2020", True)]


def test_a_typed_edge_takes_the_place_of_a_mention():
    assert set(pooled([{"relation": "mentions"}, {"relation": "advises"}, {}])) == {"advises", "works_at"}


def test_a_denial_removes_its_triple_and_what_that_implied():
    claims = [{"relation": "mentions"}, {"relation": "founded"}]
    assert set(pooled([*claims, {"relation": "founded", "stance": Stance.DENIED}])) == {"mentions"}
    assert set(pooled([*claims, {"stance": Stance.DENIED}])) == {"founded"}


def test_the_evidence_for_an_ended_edge_starts_with_its_end():
    assert pooled([STRUCTURED, {}, ended("2024")])["works_at"].evidence == [2, 0, 1]
