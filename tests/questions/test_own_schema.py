"""Relations that are known only from frontmatter keys."""

import numpy as np

from graphsvc.retrieval.planning.planner import plan_question
from graphsvc.service.questions import Query, ask


def paper(title, authors, reviewer, venue, cites=""):
    listed = ", ".join(f'"[[{author}]]"' for author in authors)
    cited = f'cites: "[[{cites}]]"\n' if cites else ""
    keys = f'written_by: [{listed}]\nreviewer: "[[{reviewer}]]"\npublished_in: "[[{venue}]]"\n{cited}'
    return f"---\ntype: paper\ntitle: {title}\n{keys}---\n"


LIBRARY = {
    "tides.md": paper("Slow Tides", ["ila", "oren"], "wen", "annals"),
    "moss.md": paper("Counting Moss", ["oren"], "ila", "letters", cites="tides"),
    "salt.md": paper("Salt Roads", ["wen"], "oren", "annals", cites="moss"),
    **{f"{name}.md": f"---\ntype: person\ntitle: {name.title()}\n---\n" for name in ("ila", "oren", "wen")},
    **{f"{name}.md": f"---\ntype: journal\ntitle: Marsh {name.title()}\n---\n" for name in ("annals", "letters")},
}


class Synonyms:
    """Stands in for the model: two texts are alike if they hold words of one group."""

    def __init__(self, *groups):
        self.groups = groups

    def embed(self, texts, keep=False):
        rows = [[float(any(word in text for word in group)) for group in self.groups] for text in texts]
        return np.array(rows)


def slugs(service, question):
    reply = ask(service, Query(question=question))
    return reply.plan and " ".join(sorted(answer.slug for answer in reply.answers))


def test_keys_are_asked_about_with_no_configuration(open_vault):
    service = open_vault(LIBRARY)
    expected = {
        "Who wrote Slow Tides?": "ila oren",
        "authors of Slow Tides": "ila oren",
        "What did Oren write?": "moss tides",
        "Who reviewed Salt Roads?": "oren",
        "Which papers did Ila review?": "moss",
        "the papers of the reviewer Oren": "salt",
        "Which journal is Counting Moss in?": "letters",
        "What does Counting Moss cite?": "tides",
        "Which papers cite Counting Moss?": "salt",
        "Who co-wrote papers with Ila?": "oren",
        "Which papers share a writer with Counting Moss?": "tides",
        "Which journals were the papers written by the reviewer of Slow Tides published in?": "annals",
    }
    assert {question: slugs(service, question) for question in expected} == expected


def test_a_few_phrases_add_to_what_the_key_says(open_vault):
    question = "Who refereed Salt Roads?"
    service = open_vault(LIBRARY | {"graphsvc.toml": '[relations.reviewer]\ninverse_asks = ["referee"]\n'})
    assert (slugs(service, question), slugs(service, "Who reviewed Salt Roads?")) == ("oren", "oren")


def test_the_model_reads_a_word_that_no_list_holds(open_vault):
    question = "Who refereed Salt Roads?"
    with open_vault(LIBRARY).reading() as graph:
        assert plan_question(graph, question, None, None).plan is None
        assert plan_question(graph, question, None, Synonyms(("refereed", "reviewer"))).plan.steps == [">reviewer"]


def test_the_model_reads_an_idiom_as_a_whole(company):
    question = "Who has skin in the game at Tolvex?"
    with company.reading() as graph:
        assert plan_question(graph, question, None, Synonyms(("nothing alike",))).plan is None
        plan = plan_question(graph, question, None, Synonyms(("skin in the game", "who invest in the company"))).plan
    assert (plan.start, plan.steps) == (["tolvex"], ["<invested_in"])


def test_a_type_and_a_relation_can_be_asked_about_as_soon_as_they_are_written(open_vault):
    service = open_vault({"osprey.md": "---\ntype: vessel\n---\n# Osprey\n", "brill.md": "# Brill\n"})
    question = Query(question="Which harbour is the berth of Osprey?")
    assert ask(service, question).answers == []
    for name, fields in (("osprey", "type: vessel\nberth: '[[brill]]'"), ("brill", "type: harbour")):
        (service.workspace.root / f"{name}.md").write_text(f"---\n{fields}\n---\n# {name.title()}\n")
        service.refresh()
        reply = ask(service, question)
    assert [(answer.slug, answer.type) for answer in reply.answers] == [("brill", "harbour")]
