"""A relation declared with a few phrases gets the whole grammar."""

import pytest

from extractors.errors import InvalidSchema
from extractors.schema import load_schema

SCHEMA = load_schema(
    relations={
        "supplies": {
            "phrases": ["supply", "ship * to", "be a source for"],
            "inverse_phrases": ["order from"],
            "roles": ["provider"],
            "nouns": ["supply deal with"],
            "can_end": True,
        }
    }
)


@pytest.mark.parametrize(
    "text",
    [
        "[[Tolvex]] supplies [[Quarn]].",
        "[[Tolvex]] has been supplying [[Quarn]] for years.",
        "[[Quarn]] is supplied by [[Tolvex]].",
        "[[Tolvex]] shipped valves to [[Quarn]].",
        "[[Tolvex]] is a source for [[Quarn]].",
        "[[Quarn]] orders from [[Tolvex]].",
        "[[Tolvex]], a provider to [[Quarn]], grew.",
        "[[Quarn]]'s main provider is [[Tolvex]].",
        "We toured [[Quarn]], which [[Tolvex]] supplies.",
        "[[Tolvex]] has a supply deal with [[Quarn]].",
        "Tolvex quietly supplies Quarn.",
    ],
)
def test_every_form_states_it(asserted, text):
    assert {claim for claim in asserted(text, "note", SCHEMA) if "supplies" in claim} == {"Tolvex supplies Quarn"}


def test_it_is_withheld_and_ended_as_any_other(claims):
    [planned] = claims("It may supply [[Quarn]].", "company", SCHEMA)
    [over] = claims("It stopped supplying [[Quarn]] in 2021.", "company", SCHEMA)
    assert planned.reason
    assert (over.until, over.ended) == ("2021", True)


def test_wording_that_two_relations_share_needs_types(claims):
    schema = load_schema(relations={"coaches": {"phrases": ["advise"], "to": ["person"]}})
    found = claims("She advises [[Oren]].", schema=schema)
    assert {(claim.relation, claim.needs_types) for claim in found} == {("advises", True), ("coaches", True)}


@pytest.mark.parametrize("phrase", ["be ", "the", "on", "C++ to", "供给"])
def test_an_odd_phrase_harms_no_other(asserted, phrase):
    schema = load_schema(relations={"odd": {"phrases": [phrase], "roles": [phrase], "nouns": [phrase]}})
    assert asserted("She advises [[Tolvex]].", schema=schema) == {"@ advises Tolvex"}


@pytest.mark.parametrize("phrase", ["", "  ", "* at", "at/in", "!!"])
def test_a_phrase_without_a_word_is_refused_by_its_key(phrase):
    with pytest.raises(InvalidSchema, match=r"relations\.odd\.loose_phrases"):
        load_schema(relations={"odd": {"loose_phrases": [phrase]}})


def test_end_types_may_be_spelled_as_on_a_page():
    schema = load_schema(relations={"stars_in": {"from": ["People", "person"], "to": ["Short Film"]}})
    relation = schema.relations["stars_in"]
    assert (relation.sources, relation.targets) == (("person",), ("short_film",))
