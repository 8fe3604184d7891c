import pytest

from graphsvc.service.questions import Query, ask


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who attended both the Spring Offsite and the Capacity Review?", "ila pia"),
        ("Who attended the Capacity Review but not the Spring Offsite?", "oren"),
        ("Which meetings did Oren and Ila both attend?", "review"),
        ("Who is on the Storage Team and used to work at Quarn?", "pia"),
        ("Which Storage Team members were at the Spring Offsite?", "pia"),
        ("What did Ila decide at the Spring Offsite?", "buy"),
        ("Who is on the Storage Team or the Apps Team?", "oren pia sam-a"),
        ("Who founded or advises Tolvex?", "ila sam-b"),
        ("Who besides Wen invested in Tolvex?", "norrow"),
        ("Who manages the people who attended both the Spring Offsite and the Capacity Review?", "oren"),
        ("Which advisers attended the Spring Offsite?", "sam-b"),
    ],
)
def test_two_conditions(answers_to, question, expected):
    assert answers_to(question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which of Ila's reports is in Lisbon?", "oren"),
        ("Who on the Storage Team restores harpsichords?", "oren"),
        ("Who at Tolvex speaks Welsh?", "sam-a"),
        ("Who at Tolvex writes C++?", "pia"),
        ("Who leads the Storage Team?", "oren"),
        ("Which of Ila's reports is in Oslo?", ""),
        ("Who is the CFO of Tolvex?", ""),
    ],
)
def test_a_condition_in_text_or_frontmatter(answers_to, question, expected):
    assert answers_to(question) == expected


def test_an_answer_quotes_the_sentence_that_meets_the_condition(reply_to):
    [answer] = reply_to("Who on the Storage Team restores harpsichords?").answers
    assert (answer.quote.page, answer.quote.text) == ("oren", "Restores harpsichords at weekends.")


def test_a_word_that_may_be_mere_wording_is_reported_and_not_applied(reply_to):
    reply = reply_to("Who reports to Ila organisationally?")
    assert sorted(answer.slug for answer in reply.answers) == ["oren", "sam-a"]
    assert "'organisationally'" in reply.warnings[0]


@pytest.mark.parametrize(
    "question",
    [
        "Which of Ila's reports is in Oslo?",
        "Who in oslo reports to Ila?",
        "Ila's reports from oslo",
        "Which wizards report to Ila?",
        "Ila's vegetarian reports",
        "Which of Ila's reports knits?",
        "Which of Oren's reports juggles?",
    ],
)
def test_a_condition_that_nobody_meets_gives_no_answers(answers_to, question):
    assert answers_to(question) == ""


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which of Tolvex's investors has founded a company?", "wen"),
        ("Which of Ila's reports manages anyone?", "oren"),
        ("Which of Ila's reports has never attended a meeting?", "sam-a"),
        ("Which employee of Tolvex attended the Spring Offsite?", "ila pia"),
        ("Who attended the Capacity Review but skipped the Spring Offsite?", "oren"),
        ("Common investors of Tolvex and Zibbet", "norrow"),
    ],
)
def test_a_second_relation_picks_among_the_answers(answers_to, question, expected):
    assert answers_to(question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("people with an advisory role at Tolvex", "sam-b"),
        ("Who has invested money in Quarn?", "wen"),
        ("I want to meet the founder of Zibbet", "wen"),
        ("Who is above Pia's manager?", "ila"),
        ("Pia has a manager. Who does that person report to?", "ila"),
        ("Wen backs several firms. Who advises those?", "sam-b"),
        ("Other companies funded by the same people as Quarn", "tolvex"),
        ("Who advises the firms Ila sued?", None),
    ],
)
def test_each_step_is_taken_once(answers_to, question, expected):
    assert answers_to(question) == expected


@pytest.mark.parametrize(
    ("question", "total"),
    [("How many people report to Ila?", 2), ("How big is the Storage Team?", 2), ("How many services are there?", 3)],
)
def test_counts(reply_to, question, total):
    reply = reply_to(question, max_answers=1)
    assert (reply.plan.form, reply.total, reply.truncated, len(reply.answers)) == ("count", total, True, 1)


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("Does Oren report to Ila?", "yes"),
        ("Does Ila report to Oren?", "no"),
        ("Is Ila Oren's manager?", "yes"),
        ("Does Pia work at Quarn?", "no"),
        ("Did Pia ever work at Quarn?", "yes"),
        ("Is Pia on the team that owns Cellar?", "yes"),
        ("Does anyone advise Quarn?", "no"),
        ("Do Oren and Sam Arden have the same manager?", "yes"),
        ("Is Pia's manager an astronaut?", "no"),
    ],
)
def test_yes_or_no(reply_to, question, verdict):
    reply = reply_to(question)
    assert reply.verdict == verdict
    assert bool(reply.answers) == (verdict == "yes")


def test_direct_against_transitive(answers_to):
    assert answers_to("What depends directly on Cellar?") == "beacon"
    assert answers_to("What ultimately depends on Cellar?") == "beacon kiosk lantern"
    assert answers_to("Who reports to Ila, directly or indirectly?") == "oren pia sam-a"


def test_a_connection_is_answered_with_paths(reply_to):
    reply = reply_to("How are Wen and Oren connected?")
    assert (reply.plan.form, reply.plan.start) == ("connection", ["wen", "oren"])
    best = [(edge.source, edge.type, edge.target) for edge in reply.answers[0].path]
    assert best == [("wen", "invested_in", "tolvex"), ("oren", "works_at", "tolvex")]


def test_a_decision_that_minutes_restate_is_listed_once(open_vault):
    service = open_vault(
        {
            "decisions/tape.md": "---\ntype: decision\ndate: 2026-05-11\n---\n# Copy to tape\n",
            "meetings/sync.md": "---\ntype: meeting\ndate: 2026-05-11\n---\n## Decisions\n\n- Adopt [[tape]]\n",
        }
    )
    reply = ask(service, Query(question="What was decided on 11 May 2026?"))
    assert [answer.slug for answer in reply.answers] == ["decisions/tape"]
