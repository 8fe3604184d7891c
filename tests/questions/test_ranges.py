import pytest

from graphsvc.errors import InvalidInput
from graphsvc.retrieval.planning.plan import Plan
from graphsvc.retrieval.ranges import During
from graphsvc.service.context import ContextQuery, context
from graphsvc.service.edges import EdgeQuery, list_edges
from graphsvc.service.export import ExportQuery, export_graph
from graphsvc.service.questions import Query, ask
from graphsvc.service.walks import NeighbourQuery, PathQuery, WalkQuery, find_paths, neighbours, walk


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who worked at Quarn between 2015 and 2017?", "ila"),
        ("Who worked at Quarn from 2019 to 2030?", "ila pia"),
        ("Who worked at Quarn between 2025 and 2026?", ""),
        ("Who joined Tolvex between 2022 and 2024?", "oren pia"),
        ("Who was hired by Tolvex in 2020-2022?", "ila oren"),
        ("Who left Quarn between March and June 2024?", "pia"),
        ("Which meetings were held between April 2025 and January 2026?", "offsite"),
        ("Which meetings were held between Q2 2025 and Q1 2026?", "offsite review"),
        ("Who joined Tolvex in 2021-24?", "oren pia"),
        ("Who left Quarn since 2020?", "pia"),
        ("Who left Quarn after 2018 but before 2024?", "ila"),
    ],
)
def test_a_range_includes_both_ends(answers_to, question, expected):
    assert answers_to(question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who worked at Quarn in 2015 or 2023?", "ila pia"),
        ("Who worked at Quarn in 2013 or in 2025?", ""),
        ("Who worked at Quarn in 2010, 2015 and 2030?", "ila"),
        ("Who worked at Quarn in both 2015 and 2019?", "ila"),
        ("Who worked at Quarn in both 2019 and 2020?", "pia"),
        ("Who left Quarn in 2019 or 2024?", "ila pia"),
        ("Who left Quarn in May or September 2024?", "pia"),
        ("Who left Quarn in April or June 2024?", ""),
        ("Who left Quarn before 2020 or after 2023?", "ila pia"),
        ("Who worked at Quarn before 2015 or after 2024?", "ila"),
        ("Who worked at Quarn in 2015 or at Tolvex in 2000?", "ila sam-a"),
        ("Who worked at Quarn in 2018 and at Tolvex in 2021?", "ila"),
        ("Who joined in 2014 and left Quarn in 2019?", "ila"),
        ("Who joined in 2010 and left Quarn in 2019?", ""),
        ("Who joined Quarn in 2018 and left in 2024?", "pia"),
    ],
)
def test_several_dates_count_and_the_time_between_them_does_not(answers_to, question, expected):
    assert answers_to(question) == expected


@pytest.mark.parametrize(("joint", "verdict"), [("or", "yes"), ("and", "no")])
def test_whether_a_tie_held_at_two_times(reply_to, joint, verdict):
    assert reply_to(f"Did Ila work at Quarn in 2015 {joint} 2023?").verdict == verdict


@pytest.mark.parametrize(("when", "held"), [("2010..2014", True), ("2020..", False), ("2013,2021", False)])
def test_every_read_takes_a_range(company, when, held):
    edges = list_edges(company, EdgeQuery("ila", "quarn", "works_at", when)).edges
    groups = neighbours(company, NeighbourQuery("quarn", "works_at", when=when)).groups
    paths = find_paths(company, PathQuery("ila", "quarn", when, max_length=1)).paths
    exported = "".join(export_graph(company, ExportQuery(around="quarn", types=["works_at"], when=when)))
    pack = context(company, ContextQuery(slug="quarn", when=when)).text
    answers = ask(company, Query(question="Quarn's employees", when=when)).answers
    slugs = [[each.slug for group in groups for each in group.neighbours], [each.slug for each in answers]]
    found = [bool(edges), bool(paths), '"ila"' in exported, "Ila" in pack, *("ila" in each for each in slugs)]
    assert found == [held] * 6


def test_a_plan_with_a_range_says_so_and_runs_again(reply_to):
    reply = reply_to("Who worked at Quarn between 2015 and 2017?")
    assert "between 2015 and 2017" in reply.plan.sentence
    assert reply_to(plan=reply.plan).answers == reply.answers


@pytest.mark.parametrize("period", ["2015..2019-06", "..2014,2023", "2015&2019"])
def test_a_range_matches_the_same_edges_in_sql_and_in_python(company, period):
    with company.reading() as graph:
        during = During(period)
        rows = list(graph.db.execute(f"SELECT periods, {during.sql()} FROM edges"))
    assert {matched for _, matched in rows} == {0, 1}
    assert all(during.matches(periods) == matched for periods, matched in rows)


@pytest.mark.parametrize(
    "when", ["2024..2023", "..", "2024..soon", "2023..2024' OR 1", "2020,", "2020,2021&2022", "2020..x..2022"]
)
def test_a_bad_range_is_refused(reply_to, when):
    with pytest.raises(InvalidInput, match="not a date"):
        reply_to(plan=Plan(start=["quarn"], steps=["<works_at"], when=when))


@pytest.mark.parametrize(("when", "slugs"), [("2015..2017", ["ila"]), ("2020..", ["pia"]), ("..2013", [])])
def test_a_walk_takes_a_range(company, when, slugs):
    assert [answer.slug for answer in walk(company, WalkQuery("quarn", ["<works_at"], when)).answers] == slugs


def test_formerly_does_not_apply_to_a_tie_that_cannot_end(answers_to):
    assert answers_to("Where did Tolvex's founder previously work?") == "quarn"


def test_somebody_who_came_back_is_no_former_employee(open_vault):
    service = open_vault(
        {
            "companies/quarn.md": "# Quarn\n",
            "people/ila.md": "- works_at [[quarn]] (2014 to 2019)\n- works_at [[quarn]] (since 2022)\n",
            "people/pia.md": "- works_at [[quarn]] (2014 to 2019)\n",
        }
    )
    reply = ask(service, Query(question="Who no longer works at Quarn?"))
    assert [answer.slug for answer in reply.answers] == ["people/pia"]
