import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphsvc.service.questions import MAX_QUESTION_LENGTH, Query, ask


@pytest.mark.parametrize(
    ("question", "sentence"),
    [
        ("Who advises Quarn?", "Find who is an adviser to Quarn - Freight Software."),
        ("Who reports to Pia?", "Find who is managed by Pía Dunmore."),
        ("What did Zibbet acquire?", "Find what Zibbet bought."),
        ("What does Cellar depend on?", "Find what Cellar needs."),
    ],
)
def test_when_nobody_fits_the_plan_says_what_was_looked_for(reply_to, question, sentence):
    reply = reply_to(question)
    assert (reply.answers, reply.plan.sentence) == ([], sentence)


def test_a_verb_is_not_turned_round_to_find_answers(answers_to):
    assert answers_to("Who does Tolvex advise?") == ""


@pytest.mark.parametrize(
    "question",
    [
        "Tell me about Tolvex",
        "Who is Ila Marrek?",
        "What does Quarn do?",
        "Who sued Tolvex?",
        "Who sued the company Ila founded?",
        "Which companies did Wen sue?",
        "Who missed the Spring Offsite?",
        "Who wants to buy Quarn?",
        "When was Tolvex founded?",
        "Why did Tolvex buy Zibbet?",
        "routing software for hauliers",
    ],
)
def test_a_question_about_no_relation_gets_no_plan(reply_to, question):
    reply = reply_to(question)
    assert (reply.plan, reply.answers) == (None, [])


def test_with_no_plan_the_results_are_those_of_search(reply_to):
    question = "routing software for hauliers"
    plain = reply_to(question, arms=("text",)).results
    assert plain and [each.slug for each in reply_to(question).results] == [each.slug for each in plain]


def test_a_page_that_is_only_linked_is_offered_for_reading_and_not_as_an_answer(open_vault):
    files = {f"notes/{number}.md": "Who advises Tolvex? Nobody knows who advises." for number in range(8)}
    files |= {"companies/tolvex.md": "Lunch with [[oren]].\n", "people/oren.md": "# Oren\n"}
    reply = ask(open_vault(files), Query(question="Who advises Tolvex?"))
    assert (reply.answers, reply.results[0].slug) == ([], "people/oren")


WORDS = """
who what which when how many is was did not the of and or both in at on by with 's ? . , Ila Oren Sam Tolvex Zibbet
Beacon Storage Team Buy manager founded owns depends attended decision current former before after same other her it
2024 May 11 ADR-1 backups ultimately except last connected co- teammates replaced we C++ 仓库 '
"""
jumbles = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=12).map(" ".join)


@settings(max_examples=400)
@given(jumbles | st.text(min_size=1).filter(str.strip))
def test_any_question_gets_a_reply_whose_plan_gives_the_same_answers(company, question):
    reply = ask(company, Query(question=question))
    if reply.plan:
        assert ask(company, Query(plan=reply.plan)).answers == reply.answers


@pytest.mark.parametrize("phrase", ["Ila's manager and ", "who owns Beacon or ", "in on at by ", "Sam Zibbet Oren "])
def test_the_longest_question_is_still_quick(company, phrase):
    started = time.process_time()
    ask(company, Query(question=(phrase * MAX_QUESTION_LENGTH)[:MAX_QUESTION_LENGTH]))
    assert time.process_time() - started < 2
