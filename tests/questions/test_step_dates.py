"""Each date of a question limits the step that it speaks of."""

import pytest

from graphsvc.errors import InvalidInput
from graphsvc.retrieval.planning.plan import Plan
from graphsvc.retrieval.walk_steps import Step


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who left Quarn in 2019 and joined Tolvex in 2020?", "ila"),
        ("Who left Quarn in 2019 and joined Tolvex in 2024?", ""),
        ("Who left Quarn in 2019 or joined Tolvex in 2022?", "ila oren"),
        ("Who left Quarn before 2020 and joined Tolvex after 2019?", "ila"),
        ("Who joined Quarn in 2018 and Tolvex in 2024?", "pia"),
        ("Who joined Tolvex in 2022 and reports to Ila?", "oren"),
        ("Who attended the Spring Offsite but did not leave Quarn in 2024?", "ila sam-b"),
        ("Who works at Tolvex and attended a meeting in 2025?", "ila pia"),
        ("Who worked at Tolvex in 2023 but never worked at Quarn?", "oren sam-a"),
        ("In 2024, who left Quarn and joined Tolvex?", "pia"),
        ("Who joined or left Quarn in 2018?", "pia"),
    ],
)
def test_each_of_two_conditions_has_its_own_date(answers_to, question, expected):
    assert answers_to(question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who manages the people who left Quarn in 2024?", "oren"),
        ("Who manages the people who left Quarn in 2019?", ""),
        ("Who manages the people who joined Tolvex after 2023?", "oren"),
        ("Who reports to the people who worked at Quarn before 2016?", "oren sam-a"),
        ("Who attended the meetings that Ila attended in 2025?", "pia sam-b"),
        ("Who attended meetings about Zibbet in 2025?", "ila pia sam-b"),
        ("What did the people who joined Tolvex in 2020 decide in 2025?", "buy"),
        ("Which decisions did the people who left Quarn make in 2025?", "buy"),
        ("Who joined the company that Ila founded in 2022?", "oren"),
    ],
)
def test_a_date_in_a_chain_stays_with_its_verb(answers_to, question, expected):
    assert answers_to(question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who joined Quarn or Tolvex in 2020?", "ila"),
        ("Which companies did members of the Storage Team join in 2024?", "tolvex"),
        ("Who worked at Quarn after 2020?", "pia"),
        ("Who joined Tolvex after 2019 and before 2023?", "ila oren"),
    ],
)
def test_any_tie_that_fits_the_date_will_do(answers_to, question, expected):
    assert answers_to(question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who reported to Ila in 2025 but not in 2026?", "pia"),
        ("Who reported to Ila in 2025 but no longer does?", "pia"),
        ("Who works at Tolvex now but didn't work there in 2021?", "oren pia"),
        ("Who left Quarn, but not in 2019?", "pia"),
        ("Which meetings did Ila attend, but not in 2025?", "review"),
    ],
)
def test_a_date_that_is_denied_rules_answers_out(answers_to, question, expected):
    assert answers_to(question) == expected


def test_a_dated_step_is_told_and_runs_again(reply_to):
    reply = reply_to("Who manages the person who joined Tolvex in 2024?")
    assert "Tolvex (began in 2024)" in reply.plan.sentence
    assert reply_to(plan=reply.plan).answers == reply.answers != []


@pytest.mark.parametrize(("limit", "expected"), [({"dated": "2018"}, "pia"), ({"ended": "..2020"}, "ila")])
def test_a_plan_may_date_its_answers_in_place_of_a_step(answers_to, limit, expected):
    assert answers_to("", plan=Plan(start=["quarn"], steps=["<works_at"], when="ever", **limit)) == expected
    assert answers_to("", plan=Plan(start=["quarn"], steps=[Step("<works_at", "ever", **limit)])) == expected


def test_a_bad_date_in_a_step_is_named(reply_to):
    with pytest.raises(InvalidInput, match=r"steps\[0\].ended: 'soon' is not a date"):
        reply_to(plan=Plan(start=["quarn"], steps=[Step("<works_at", ended="soon")]))
