"""Every wording that the default schema declares states its relation, the right way round."""

import re

import pytest

from extractors.model import Stance
from extractors.prose.inflect import VerbForm, verb_forms
from extractors.schema import load_schema

RELATIONS = load_schema().relations
VERB_KEYS = ("phrases", "loose_phrases", "starts", "ends")
ROLE_KEYS = ("roles", "loose_roles")
NOUN_KEYS = ("nouns", "loose_nouns", "starting_nouns", "ending_nouns")
# No one sentence suits a stake, a seed round and an advisory capacity alike.
NOUN_FRAMES = (
    "[[Holder]] has a {} [[Other]].",
    "[[Holder]]'s {} [[Other]] was noted.",
    "[[Holder]] led [[Other]]'s {}.",
    "[[Holder]] is on [[Other]]'s {}.",
    "[[Holder]] serves [[Other]] in an {}.",
    "[[Other]] received {} from [[Holder]].",
)


def spellings(wording):
    """`put * in/into` gives `put * in` and `put * into`."""
    head, _, last = wording.rpartition(" ")
    return [f"{head} {each}".strip() for each in last.split("/")]


def in_the_past(phrase):
    if phrase.split()[0] == "be":
        return "was" + phrase[2:]
    return next(text for text, form in verb_forms(phrase).items() if form & VerbForm.PAST)


def sentences(key, wording):
    """For each spelling, the sentences that it may stand in."""
    for each in spellings(wording):
        if key in VERB_KEYS:
            yield [f"[[Holder]] {in_the_past(each).replace('*', thing)} [[Other]]." for thing in ("logistics", "$2M")]
        elif key in ROLE_KEYS:
            yield [f"[[Holder]] is the {each} of [[Other]]."]
        elif key in NOUN_KEYS:
            yield [frame.format(re.sub(r"\S*\.\S*", lambda short: short[0].title(), each)) for frame in NOUN_FRAMES]
        else:
            yield [f"[[Holder]] is an engineer {each} [[Other]]."]


CASES = [
    (name, prefix, key)
    for name, relation in RELATIONS.items()
    for prefix in ("", "inverse_")
    for key in (*VERB_KEYS, *ROLE_KEYS, *NOUN_KEYS, "title_prepositions", "loose_title_prepositions")
    if getattr(relation, prefix + key, ())
]


@pytest.mark.parametrize(("name", "prefix", "key"), CASES)
def test_each_wording_states_its_relation(claims, name, prefix, key):
    wanted = ("Other", "Holder") if prefix else ("Holder", "Other")

    def is_stated(text):
        found = [each for each in claims(text, "note") if each.stance is Stance.ASSERTED]
        return {(each.source.name, each.target.name) for each in found if each.relation == name} == {wanted}

    choices = [texts for wording in getattr(RELATIONS[name], prefix + key) for texts in sentences(key, wording)]
    assert [texts[0] for texts in choices if not any(map(is_stated, texts))] == []
