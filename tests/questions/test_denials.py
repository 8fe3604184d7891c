"""What a "not" applies to."""

import pytest


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who works at Tolvex but does not speak Welsh?", "ila oren pia"),
        ("Which of Ila's reports isn't in Lisbon?", "sam-a"),
        ("Which of Ila's reports is outside Lisbon?", "sam-a"),
        ("Ila's reports except those in Lisbon", "sam-a"),
        ("Who at Tolvex does not speak Welsh but restores harpsichords?", "oren"),
        ("Which of Ila's reports who don't speak Welsh attended the Capacity Review?", "oren"),
        ("Which team is Ila's report, the one not in Lisbon, on?", "apps"),
        ("Who at Tolvex did not bother to attend the Spring Offsite?", "oren sam-a"),
    ],
)
def test_a_condition_that_is_denied_rules_answers_out(answers_to, question, expected):
    assert answers_to(question) == expected


@pytest.mark.parametrize(
    "question",
    [
        "I don't know, who reports to Ila?",
        "I can't remember who reports to Ila",
        "Can't recall who reports to Ila",
        "Not sure who reports to Ila",
        "Who reports to Ila, I'm not sure anymore",
    ],
)
def test_the_doubt_of_the_one_who_asks_denies_nothing(answers_to, question):
    assert answers_to(question) == "oren sam-a"


def test_a_denied_condition_is_told_and_runs_again(reply_to):
    reply = reply_to("Which of Ila's reports is not in Lisbon?")
    assert "does not bear out 'Lisbon'" in reply.plan.sentence
    assert reply_to(plan=reply.plan).answers == reply.answers != []


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("Does Oren report to Ila and live in Lisbon?", "yes"),
        ("Does Oren report to Ila but not live in Lisbon?", "no"),
        ("Does Sam Arden report to Ila and live in Lisbon?", "no"),
        ("Does Pia report to Oren and live in Lisbon?", "no"),
    ],
)
def test_a_second_predicate_is_about_the_subject(reply_to, question, verdict):
    assert reply_to(question).verdict == verdict
