import msgspec
import pytest

from graphsvc.service.questions import Query, ask


@pytest.mark.parametrize(
    ("question", "start"),
    [
        ("Who reports to Ila?", "ila"),
        ("who reports to marrek", "ila"),
        ("Who reports to Captain?", "ila"),
        ("who is pia dunmore's manager", "pia"),
        ("Who manages Oren Vasqith?", "oren"),
        ("Who manages Oern Vasquith?", "oren"),
        ("who founded tolvx", "tolvex"),
        ("who founded tlovex", "tolvex"),
        ("Who invested in Quarn?", "quarn"),
        ("What did Norrow Gate invest in?", "norrow"),
        ("What does Lantern depend on?", "lantern"),
        ("Who attended the Capacity Review?", "review"),
        ("Who attended the May offsite?", "offsite"),
        ("Who attended the 3 February 2026 meeting?", "review"),
        ("What replaced ADR-1?", "adr/0001-tape"),
        ("who decided adr 3", "adr/0003-cloud"),
        ("Who decided Buy Zibbet?", "buy"),
        ("When did Tolvex buy Zibbet?", "tolvex"),
    ],
)
def test_a_page_is_found_however_it_is_named(reply_to, question, start):
    plan = reply_to(question).plan
    assert plan.start == [start]


def test_a_name_that_fits_several_pages_gives_candidates_and_no_answers(reply_to):
    reply = reply_to("Where does Sam work?")
    assert [(each.name, each.slug) for each in reply.plan.candidates] == [("Sam", "sam-a"), ("Sam", "sam-b")]
    assert reply.answers == []
    assert "'Sam' may mean several pages" in reply.plan.sentence

    chosen = reply_to(plan=msgspec.structs.replace(reply.plan, start=["sam-b"]))
    assert [answer.slug for answer in chosen.answers] == ["norrow"]
    assert chosen.plan.candidates == []


def test_type_settles_a_name(open_vault):
    service = open_vault(
        {
            "services/mercury.md": "# Mercury\n",
            "companies/mercury.md": "# Mercury\n",
            "people/ila.md": "- owns [[services/mercury]]\n- founded [[companies/mercury]]\n",
        }
    )
    assert ask(service, Query(question="Who maintains Mercury?")).plan.start == ["services/mercury"]
    assert ask(service, Query(question="Who founded Mercury?")).plan.start == ["companies/mercury"]


def test_a_first_name_with_another_surname_is_somebody_else(reply_to):
    reply = reply_to("Who manages Oren Whitlock?")
    assert reply.plan is None
    assert "No page is named 'Oren Whitlock'" in reply.warnings[0]


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("Professor Vasquith", "oren"),
        ("Dr. Oren Vasquith", "oren"),
        ("dr vasquith", "oren"),
        ("Ms Dunmore", "pia"),
        ("O. Vasquith", "oren"),
        ("Sam A.", "sam-a"),
        ("Sammy Arden", "sam-a"),
    ],
)
def test_a_person_is_found_with_a_title_or_an_initial(reply_to, name, start):
    reply = reply_to(f"Who does {name} report to?")
    assert (reply.plan.start, reply.plan.steps, reply.plan.having or None) == ([start], [">reports_to"], None)
    assert reply.answers


def test_a_short_first_name_is_understood_and_the_guess_is_told(open_vault):
    service = open_vault(
        {
            "people/fen.md": "# Fenella Oakes\n\nCall me Fene.\n\n- reports_to [[people/robert]]\n",
            "people/robert.md": "# Robert Ashby\n",
        }
    )
    for question in ("Who manages Fene?", "who manages fene"):
        assert [each.slug for each in ask(service, Query(question=question)).answers] == ["people/robert"]
    reply = ask(service, Query(question="Who reports to Bob?"))
    assert [each.slug for each in reply.answers] == ["people/fen"]
    assert "No page is named 'Bob'. It was taken to mean Robert Ashby." in reply.warnings
    for question in ("Who reports to Bob Whitlock?", "Who reports to Dr Whitlock?", "who reports to rob"):
        assert ask(service, Query(question=question)).plan is None
