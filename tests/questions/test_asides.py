import pytest


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("Which of Ila's reports, the one in Lisbon, is on the Storage Team?", "oren"),
        ("Which of Ila's reports, the one in Lisbon, is on the Apps Team?", ""),
        ("Who reports to Ila, in Lisbon?", "oren"),
        ("Ila's reports (based in Lisbon)", "oren"),
        ("Ila's reports based in Lisbon", "oren"),
        ("Ila's reports, only those who speak Welsh", "sam-a"),
        ("Which team is Ila's report, the one in Lisbon, on?", "storage"),
        ("Which team is Ila's report, the one in Oslo, on?", ""),
        ("Who manages Sam, the one who speaks Welsh?", "ila"),
    ],
)
def test_a_condition_that_is_set_apart_is_applied(answers_to, question, answers):
    assert answers_to(question) == answers


def test_other_words_that_are_set_apart_are_named_in_a_warning(reply_to):
    reply = reply_to("Who reports to Ila, ideally bilingual?")
    assert len(reply.answers) == 2
    assert any("'ideally bilingual' was not taken as a condition" in each for each in reply.warnings)


def test_politeness_is_no_cause_for_a_warning(reply_to):
    assert reply_to("Who reports to Ila, please?").warnings == reply_to("Who reports to Ila?").warnings
