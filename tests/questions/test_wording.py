import pytest


@pytest.mark.parametrize(
    "question",
    [
        "Who invested in Tolvex?",
        "tolvex investors",
        "Tolvex's backers, please",
        "Tolvex is funded by whom?",
        "By whom was Tolvex financed?",
        "Who has a stake in Tolvex?",
        "From whom did Tolvex raise money?",
        "Who is on Tolvex's cap table?",
        "I am writing a memo. Could you remind me who put money into Tolvex? Thanks!",
        "I keep hearing about Tolvex. Who backs it?",
        "who invetsed in tolvex",
        "WHO INVESTED IN TOLVEX",
    ],
)
def test_one_question_in_many_wordings(answers_to, question):
    assert answers_to(question) == "norrow wen"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who manages Oren?", "ila"),
        ("Who does Oren manage?", "pia"),
        ("Who reports to Oren?", "pia"),
        ("Who does Oren report to?", "ila"),
        ("Who is managed by Oren?", "pia"),
        ("Who is Oren managed by?", "ila"),
        ("Oren's manager", "ila"),
        ("Whose manager is Oren?", "pia"),
        ("Who is Oren the manager of?", "pia"),
        ("Who has Oren as their manager?", "pia"),
        ("What does Beacon depend on?", "cellar"),
        ("What depends on Beacon?", "kiosk lantern"),
        ("Which services depend on Beacon?", "kiosk"),
        ("What is Beacon a dependency of?", "kiosk lantern"),
    ],
)
def test_word_order_settles_direction(answers_to, question, expected):
    assert answers_to(question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who is Pia's manager's manager?", "ila"),
        ("Pia's skip level", "ila"),
        ("Who founded the company Tolvex bought?", "wen"),
        ("Who is on the team that owns Cellar?", "oren pia"),
        ("Which team is the owner of Beacon on?", "storage"),
        ("Who manages the owner of Beacon?", "oren"),
        ("What does Oren's team own?", "cellar"),
        ("Who does the person who decided Snapshot hourly report to?", "ila"),
        ("Who was in the room when Buy Zibbet was decided?", "ila pia sam-b"),
        ("Who founded the company discussed at the Spring Offsite?", "wen"),
        ("Who is on the team that owns the service Beacon depends on?", "oren pia"),
        ("Tolvex bought a startup. Who founded it?", "wen"),
        ("Take the team that owns Cellar. Who manages its members?", "ila oren"),
        ("Which firm did Tolvex buy? List its founders.", "wen"),
        ("Beacon is down again. Who manages its owner?", "oren"),
        ("Which other companies did the investors in the company Ila founded invest in?", "quarn zibbet"),
    ],
)
def test_steps_nest_as_the_grammar_does(answers_to, question, expected):
    assert answers_to(question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who are Oren's teammates?", "pia"),
        ("Who has the same manager as Oren?", "sam-a"),
        ("Who invested alongside Wen?", "norrow"),
        ("Who else invested in the companies that Wen invested in?", "norrow"),
        ("Which companies share an investor with Zibbet?", "tolvex"),
    ],
)
def test_sharing_goes_there_and_back_and_leaves_out_the_start(answers_to, question, expected):
    assert answers_to(question) == expected
