from datetime import date

import pytest

from graphsvc.retrieval.planning.times import find_moments
from graphsvc.retrieval.planning.words import split_words
from graphsvc.service.questions import Query, ask


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Where does Pia work?", "tolvex"),
        ("Where did Pia use to work?", "quarn"),
        ("Where has Pia worked?", "quarn tolvex"),
        ("Where did Pia work in 2020?", "quarn"),
        ("Where was Pia in 2020?", "quarn"),
        ("Who managed Pia on March 4, 2025?", "ila"),
        ("ex-Quarn people", "ila pia"),
        ("Who no longer reports to Ila?", "pia"),
        ("Who joined Tolvex in 2022?", "oren"),
        ("Who left Quarn in 2024?", "pia"),
        ("Where did Pia work before Tolvex?", "quarn"),
        ("Who was Pia's first manager?", "ila"),
        ("Which meetings did Pia attend in 2025?", "offsite"),
        ("What was the last meeting Ila attended?", "review"),
    ],
)
def test_time_in_a_question(answers_to, question, expected):
    assert answers_to(question) == expected


def test_each_step_has_its_own_time(answers_to):
    assert answers_to("Where does Pia's former manager work now?") == "tolvex"
    assert answers_to("Where did Pia's former manager formerly work?") == "quarn"
    assert answers_to("Who is on the team that owned Beacon in 2024?") == "oren pia"


def test_when_is_the_default_and_the_question_comes_first(answers_to):
    assert answers_to("Pia's employer", when="2020") == "quarn"
    assert answers_to("Pia's current employer", when="2020") == "tolvex"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the current decision on backups?", "adr/0003-cloud"),
        ("our backup policy", "adr/0003-cloud"),
        ("What did we decide about backups?", "adr/0003-cloud"),
        ("Is Copy to tape still in force?", "adr/0003-cloud"),
        ("What replaced Copy to tape?", "adr/0002-disk"),
        ("What was the original decision on backups?", "adr/0001-tape"),
        ("What was our backup policy in 2024?", "adr/0002-disk"),
        ("Who made the current decision on backups?", "oren"),
        ("What was decided on 11 May 2025?", "buy"),
        ("What was decided in February 2026?", "adr/0003-cloud"),
        ("What is the current decision on parking?", ""),
        ("What was decided last week?", ""),
        ("Can you list the people who decided snapshot hourly?", "oren"),
    ],
)
def test_decisions_by_topic_and_date(answers_to, question, expected):
    assert answers_to(question) == expected


def test_a_superseded_page_leads_the_results_only_if_it_was_asked_for(reply_to):
    assert reply_to("What is the current decision on backups?").results[0].slug == "adr/0003-cloud"
    assert reply_to("What did Mirror to disk replace?").results[0].slug == "adr/0001-tape"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("on 11 May", "2030-05-11"),
        ("on March 2nd", "2031-03-02"),
        ("on the 29th of February", "2028-02-29"),
        ("in June", "2030-06"),
        ("last year", "2030"),
        ("last month", "2031-03"),
        ("yesterday", "2031-04-08"),
        ("two years ago", "2029-04"),
        ("who may know", None),
        ("last week", "2031-03-31..2031-04-06"),
        ("last quarter", "2031-01..2031-03"),
        ("in the past ten days", "2031-03-30..2031-04-09"),
        ("over the last year", "2030-04-09..2031-04-09"),
        ("4 months ago", "2030-12"),
        ("in Q3 2025", "2025-07..2025-09"),
        ("in the second half of 2025", "2025-07..2025-12"),
        ("what was agreed today", "2031-04-09"),
        ("who joined this week", "2031-04-07..2031-04-13"),
        ("who runs it today", None),
        ("where did we land, as of today", None),
    ],
)
def test_a_time_is_read_by_the_calendar_and_from_today(text, value):
    moments = find_moments(text, split_words(text), [], date(2031, 4, 9))
    assert [moment.value for moment in moments] == ([value] if value else [])


def test_a_daily_note_does_not_hide_the_date_that_it_is_named_for(open_vault, company_files):
    service = open_vault(company_files | {"journal/2025-03-04.md": "Rain all day.\n"})
    [answer] = ask(service, Query(question="Who managed Pia on 2025-03-04?")).answers
    assert answer.slug == "ila"


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("Who stopped reporting to Ila?", "pia"),
        ("Who stopped working at Quarn in 2019?", "ila"),
        ("Who began working at Tolvex in 2022?", "oren"),
        ("Where did Pia work before joining us?", "quarn"),
        ("Quarn alumni", "ila pia"),
    ],
)
def test_one_end_of_a_stint_is_asked_for_in_other_words(answers_to, question, answers):
    assert answers_to(question) == answers


@pytest.mark.parametrize(
    "question", ["How are backups supposed to be taken?", "Point me to the ADR that now governs backups."]
)
def test_a_question_of_what_ought_to_be_done_finds_the_decision_in_force(answers_to, question):
    assert answers_to(question) == "adr/0003-cloud"
