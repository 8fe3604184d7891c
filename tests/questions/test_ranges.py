import pytest

from graphsvc.errors import InvalidInput
from graphsvc.retrieval.planning.plan import Plan
from graphsvc.retrieval.ranges import During
from graphsvc.service.questions import Query, ask
from graphsvc.service.walks import WalkQuery, walk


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


def test_a_plan_with_a_range_says_so_and_runs_again(reply_to):
    reply = reply_to("Who worked at Quarn between 2015 and 2017?")
    assert "between 2015 and 2017" in reply.plan.sentence
    assert reply_to(plan=reply.plan).answers == reply.answers


def test_a_range_matches_the_same_edges_in_sql_and_in_python(company):
    with company.reading() as graph:
        during = During("2015..2019-06")
        rows = list(graph.db.execute(f"SELECT periods, {during.sql()} FROM edges"))
    assert {matched for _, matched in rows} == {0, 1}
    assert all(during.matches(periods) == matched for periods, matched in rows)


@pytest.mark.parametrize("when", ["2024..2023", "..", "2024..soon", "2023..2024' OR 1"])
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
